import gc
import weakref

import pytest

import paddle_jax as paddle


@pytest.fixture(autouse=True)
def usual():
    before = gc.get_threshold()
    yield before
    gc.set_threshold(*before)


def chain(length):
    x = paddle.ones([2])
    for _ in range(length):
        x = x + 1
    return x


def test_nothing_is_collected_in_the_middle_of_a_recording(usual):
    with paddle.jit.fuse():
        chain(2).numpy()
        x, before = chain(1), gc.get_stats()
        for _ in range(1500):
            x = x + 1
        assert gc.get_stats() == before
        assert x.tolist() == [1502, 1502]
        assert gc.get_threshold() == usual


def test_a_failed_recording_lets_the_collector_go_on(usual):
    table, ids = paddle.nn.Embedding(3, 2), paddle.to_tensor([1])
    with paddle.jit.fuse():
        table(ids + 1).numpy()
        with pytest.raises(ValueError, match="3"):
            table(ids + 5).numpy()
        assert gc.get_threshold() == usual


@pytest.mark.parametrize("chosen", [0, 123, 1_000_000])
def test_a_threshold_of_the_users_stays(chosen):
    with paddle.jit.fuse():
        x = chain(3)
        gc.set_threshold(chosen)
        x.numpy()
        chain(3).numpy()
    assert gc.get_threshold()[0] == chosen


def test_cycles_are_freed_between_recordings():
    class Cycle:
        pass

    alive = weakref.WeakSet()
    with paddle.jit.fuse():
        for _ in range(3000):
            each = Cycle()
            each.itself, each.tensor = each, chain(1).numpy()
            alive.add(each)
    assert len(alive) < 1500
