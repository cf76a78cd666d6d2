"""A compiled step that is cut short leaves what eager code would have left."""

import concurrent.futures
import contextlib
import itertools
import signal
import sys
import threading

import chex
import numpy as np
import pytest
from harness import floats

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax.nn import functional as F

pytestmark = pytest.mark.usefixtures("in_both_tiers")


def look_up(index):
    return F.embedding(paddle.to_tensor([index]), paddle.ones([2, 1]))


def train_through(labels, mode, *, every=1, set_to_zero=True):
    """The state after the label 7 has stopped training, and after one more step."""
    paddle.seed(0)
    model = nn.Sequential(nn.Linear(2, 3, bias_attr=False), nn.BatchNorm1D(3))
    optimizer = paddle.optimizer.Adam(parameters=model.parameters())
    x, losses = paddle.to_tensor(floats(2, 2, dtype="float32")), []

    def steps(labels):
        for count, label in enumerate(labels, 1):
            losses.append(F.cross_entropy(model(x), paddle.to_tensor([0, label])))
            losses[-1].backward()
            if count % every == 0:
                optimizer.step()
                optimizer.clear_grad(set_to_zero)

    def held():
        grads = [each.grad for each in model.parameters()]
        state = [*model.state_dict().values(), *optimizer.state_dict().values(), *grads]
        return [None if each is None else each.numpy() for each in state]

    steps([1] * every)
    with pytest.raises((ValueError, IndexError), match="7"), mode():
        steps(labels)
    stopped = held(), [each.item() for each in losses[: every + labels.index(7)]]
    with mode():
        steps([1] * every)
    return stopped, held()


@pytest.mark.parametrize(
    ("labels", "options"),
    [([7, 1], {}), ([1, 7], {}), ([1, 7], {"every": 2, "set_to_zero": False})],
)
@pytest.mark.parametrize("mode", [paddle.jit.fuse, paddle._core.deferred.recorder.deferring])
def test_a_bad_label_stops_training_where_eager_code_would(labels, options, mode):
    expected = train_through(labels, contextlib.nullcontext, **options)
    chex.assert_trees_all_close(train_through(labels, mode, **options), expected, atol=1e-5)


def test_writes_stand_up_to_the_failed_op_and_no_further():
    look_up(0)  # At new shapes it would run, and fail, at once.
    x, other, later = paddle.zeros([2]), paddle.zeros([1]), []
    first, alias = x[:1], other.data
    with pytest.raises(ValueError, match="7"), paddle.jit.fuse():
        x[0] = 1
        early = x + 1
        look_up(7)
        later.append(first * 2)
        x[0] = 5
        other.data = first + 1
        later.append(x * 2)
        later[-1].scale_(2.0)
    assert (x.tolist(), first.tolist(), early.tolist()) == ([1, 0], [1], [2, 1])
    alias.fill_(3)
    assert other.tolist() == [3]
    for each in later:
        with pytest.raises(ValueError, match="7"):
            each.numpy()


def test_a_failure_that_another_thread_meets_is_raised_in_ours():
    look_up(0), paddle.ones([1]) * 2
    with concurrent.futures.ThreadPoolExecutor(1) as pool, paddle.jit.fuse():
        good = paddle.ones([1]) * 2
        look_up(7)
        assert pool.submit(good.tolist).result() == [2]
        with pytest.raises(ValueError, match="7"):
            good + 1


@contextlib.contextmanager
def signalled_at(event, handler, sent):
    """Send a signal at the `event`th call or return of a function. `sent` notes that it came."""
    events = itertools.count()

    def watch(frame, kind, argument):
        if kind != "c_call" and next(events) == event:  # Python looks for signals at the others.
            sys.setprofile(None)
            sent.append(True)
            signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, handler)
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("raises", [True, False], ids=["ctrl-c", "handler returns"])
def test_a_signal_at_any_moment_finds_whole_steps(raises):
    weights = [nn.Parameter(paddle.zeros([size])) for size in (2, 3)]
    optimizer = paddle.optimizer.SGD(1.0, weights)
    seen = []

    def step():
        optimizer.clear_grad()
        (weights[0].sum() + weights[1].sum()).backward()
        optimizer.step()

    def taken():
        [steps] = {-value for each in weights for value in each.tolist()}
        return steps

    def handler(*_):
        assert (weights[0] * 0 + 1).tolist() == [1, 1]
        seen.append(taken())
        if raises:
            raise KeyboardInterrupt

    def run(event):
        sent = []
        # An interrupt can skip the exit of a `with`, which leaves a switch off, as in Paddle.
        with (
            contextlib.suppress(KeyboardInterrupt),
            paddle.enable_grad(),
            paddle.jit.fuse(),
            signalled_at(event, handler, sent),
        ):
            step()
            taken()
        return sent

    run(-1), run(-1)
    for event in itertools.count(0, 3):
        before = taken()
        if not run(event):
            break
        assert before <= seen[-1] <= taken() <= before + 1
        assert raises or taken() == before + 1
    assert len(seen) > 50


def test_a_thread_that_reads_the_weights_costs_no_update():
    weight, done = nn.Parameter(paddle.zeros([4])), threading.Event()
    optimizer, interval = paddle.optimizer.SGD(1.0, [weight]), sys.getswitchinterval()

    def evaluate():
        with paddle.no_grad():
            while not done.is_set():
                assert len(set((weight[1:] * 2).tolist())) == 1

    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        reader = pool.submit(evaluate)
        sys.setswitchinterval(1e-5)
        try:
            with paddle.jit.fuse():
                for _ in range(200):
                    weight.sum().backward()
                    optimizer.step()
                    optimizer.clear_grad()
        finally:
            done.set()
            sys.setswitchinterval(interval)
        reader.result()
    np.testing.assert_array_equal(weight, [-200] * 4)


def test_a_scope_guard_holds_for_its_own_thread():
    default, own = paddle.static.global_scope(), paddle.static.Scope()
    with concurrent.futures.ThreadPoolExecutor(1) as pool, paddle.static.scope_guard(own):
        assert pool.submit(paddle.static.global_scope).result() is default
        assert paddle.static.global_scope() is own
