"""DataLoader workers, and computing in other forked children."""

import itertools
import multiprocessing
import os
import random
import select
import signal
import subprocess
import sys
import threading
import time
import warnings

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness import run_on_jax

import paddle_jax as paddle
from paddle_jax._core.backends import forks, tiers
from paddle_jax._core.engine.dispatch import apply
from paddle_jax._core.engine.op import Op
from paddle_jax._core.engine.state import state
from paddle_jax.io import DataLoader, IterableDataset, get_worker_info

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux")
SECONDS = 60
SCALE = 1


def loader_of(make, count=4, framework=paddle, **options):
    members = {"__getitem__": lambda _, index: make(index), "__len__": lambda _: count}
    dataset = type("Samples", (framework.io.Dataset,), members)()
    return framework.io.DataLoader(dataset, **{"num_workers": 2, "timeout": SECONDS} | options)


def items(loader):
    return [batch.item() for batch in loader]


def in_a_fork(function):
    """What the function returns or raises in a child."""

    def run():
        try:
            theirs.send(function())
        except Exception as error:
            theirs.send(error)

    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=run)
    with forks.without_warning():
        child.start()
    try:
        assert ours.poll(SECONDS), "the child hangs"
        return ours.recv()
    finally:
        child.kill()
        child.join()


def doubled_in_xla(x):
    return apply(Op("doubled_in_xla", lambda x: 2 * x, xla_only=True), [x])


def test_workers_start_from_the_parent_as_it_is_and_without_a_warning(monkeypatch):
    lock = threading.Lock()

    def scaled(index):
        with lock:
            return index * SCALE

    loader = loader_of(scaled)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert items(loader) == [0, 1, 2, 3]
    monkeypatch.setitem(globals(), "SCALE", 10)
    assert (items(loader), caught) == ([0, 10, 20, 30], [])


@pytest.mark.parametrize("shared", [True, False])
def test_large_batches_keep_their_values(shared):
    data = np.random.default_rng(0).random((12, 100, 600), np.float32)
    loader = loader_of(
        lambda index: {"x": data[index], "y": paddle.to_tensor(data[index, 0]), "name": "a"},
        12,
        batch_size=2,
        use_shared_memory=shared,
    )
    batches = list(loader)
    np.testing.assert_array_equal(np.concatenate([each["x"].numpy() for each in batches]), data)
    assert batches[5]["y"].tolist() == data[10:, 0].tolist() and batches[5]["name"] == ["a", "a"]


def test_workers_draw_paddles_random_numbers(real_paddle):
    def drawn(framework):
        def draw(_):
            info = framework.io.get_worker_info()
            return np.int64([info.seed, np.random.randint(1000), random.randrange(1000)])

        np.random.seed(5)
        with forks.without_warning():
            return [each.tolist() for each in loader_of(draw, framework=framework)]

    assert drawn(paddle) == drawn(real_paddle)


def test_workers_draw_different_tensors_while_the_generator_is_locked():
    with paddle._core.random.generator.default_generator.streaming():
        batches = iter(loader_of(lambda _: paddle.rand([])))
    assert len(set(items(batches))) == 4


def test_workers_read_pending_tensors_and_do_not_record():
    with paddle.jit.fuse():
        weights = paddle.arange(4) * 3
        loader = loader_of(lambda index: weights[index] + (state.mode is not None))
        assert items(loader) == [0, 3, 6, 9]


def test_workers_transform_tensors():
    transforms = paddle.vision.transforms
    steps = transforms.Compose(
        [
            transforms.ToTensor(),
            transforms.Resize(6),
            transforms.CenterCrop(4),
            transforms.RandomHorizontalFlip(1),
            transforms.Normalize([0.5] * 3, [0.2] * 3),
        ]
    )
    image = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)
    loader = loader_of(lambda _: steps(image), 1, num_workers=1)
    [batch] = loader
    np.testing.assert_allclose(batch.numpy()[0], steps(image).numpy(), atol=1e-5)
    assert not loader._spawns_workers


def test_persistent_workers_outlive_an_unfinished_epoch():
    loader = loader_of(lambda index: np.int64([index, os.getpid()]), 8, persistent_workers=True)
    first = next(iter(loader)).tolist()
    rows = paddle.concat(list(loader)).tolist()
    assert [index for index, _ in rows] == list(range(8)) and rows[:1] == first
    del loader
    with pytest.raises(ProcessLookupError):
        os.kill(first[0][1], 0)


def test_leaving_early_does_not_strand_a_shared_lock():
    lock, entered = multiprocessing.Lock(), multiprocessing.Event()

    def slow(index):
        with lock:
            entered.set()
            time.sleep(0.1)
        return index

    batches = iter(loader_of(slow, 100, num_workers=1))
    assert entered.wait(SECONDS)
    del batches
    assert lock.acquire(False)


class Unpicklable(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} {second}")


def fail(error):
    raise error


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (lambda i: os.kill(os.getpid(), 9) if i else time.sleep(SECONDS), {}, "status -9"),
        (lambda _: time.sleep(SECONDS), {"timeout": 0.1}, "timed out"),
        (lambda _: fail(Unpicklable(1, 2)), {}, "Unpicklable: 1 2"),
        (abs, {"worker_init_fn": lambda _: fail(RuntimeError("no start"))}, "no start"),
    ],
)
def test_a_failure_ends_all_workers(make, options, message):
    before = set(multiprocessing.active_children())
    with pytest.raises(RuntimeError, match=message):
        list(loader_of(make, **options))
    assert set(multiprocessing.active_children()) <= before


def test_workers_end_when_their_parent_is_killed():
    code = (
        "import time, paddle_jax as paddle\n"
        "def stall(_): print(flush=True); time.sleep(600)\n"
        "list(paddle.io.DataLoader([1], collate_fn=stall, num_workers=2))"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"\n"
        parent.send_signal(signal.SIGKILL)
        # The pipe ends only when every worker has closed it.
        assert select.select([parent.stdout], [], [], SECONDS)[0] and not parent.stdout.read()


def test_workers_are_spawned_on_request(monkeypatch):
    monkeypatch.setenv("PADDLE_JAX_WORKERS", "spawn")
    loader = loader_of(lambda i: i + 10 * ("pytest" in sys.modules), num_workers=1)
    assert items(loader) == items(loader) == [0, 1, 2, 3]
    monkeypatch.setenv("PADDLE_JAX_WORKERS", "thread")
    with pytest.raises(ValueError, match="fork or spawn"):
        iter(loader_of(abs))


@pytest.mark.parametrize("way", ["jit", "compiled", "put"])
def test_a_dataset_that_needs_xla_goes_on_in_a_spawned_worker(way):
    large = np.ones((600, 600), np.float32)
    square = jax.jit(lambda x: x @ x)
    on_device = square(large)

    def use_xla():
        if way == "put":
            return jax.device_put(large[1:, 1:]).block_until_ready()
        return (square if way == "jit" else compiled.get(os.getppid(), square))(on_device)

    class Forgotten(dict):
        def __reduce__(self):
            return dict, ()

    compiled = Forgotten({os.getpid(): square.lower(on_device).compile()})

    def make(index):
        try:
            index >= 2 and np.asarray(use_xla())
        except BaseException:
            return -1
        return np.random.randint(1000)

    np.random.seed(0)
    expected = items(loader_of(lambda _: np.random.randint(1000), num_workers=1))
    np.random.seed(0)
    with pytest.warns(UserWarning, match="needs XLA"):
        assert items(loader_of(make, num_workers=1)) == expected


def test_a_stream_keeps_its_place_when_its_worker_is_replaced():
    class Stream(IterableDataset):
        def __iter__(self):
            numbers = itertools.count(get_worker_info().id)
            yield from itertools.islice(numbers, 3)
            yield np.int64(jnp.add(next(numbers), 10))

    loader = DataLoader(Stream(), num_workers=1, timeout=SECONDS)
    with pytest.warns(UserWarning, match="needs XLA"):
        assert items(loader) == [0, 1, 2, 13]
    assert items(loader) == [0, 1, 2, 13]


def test_a_dataset_that_needs_xla_and_cannot_be_pickled_is_explained():
    lock = threading.Lock()
    with pytest.raises(RuntimeError, match=r"doubled_in_xla needs XLA.*num_workers=0"):
        list(loader_of(lambda _: lock and doubled_in_xla(paddle.ones([1]))))


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "bool"])
def test_a_forked_child_reads_and_makes_large_tensors(dtype):
    def compute():
        with tiers.compiling("always"):
            made = paddle.to_tensor(np.ones((700, 700), np.float32))
            return np.asarray(unfinished._array()).all(), (made + made).sum().item()

    with tiers.compiling("always"):
        ones = paddle.ones([700, 700])
        unfinished = (ones @ ones @ ones @ ones).astype(dtype)
        assert in_a_fork(compute) == (True, 2 * 700 * 700)


@pytest.mark.parametrize(
    ("use", "name"),
    [(doubled_in_xla, "doubled_in_xla"), (lambda x: jnp.arcsinh(x.numpy()), "arcsinh")],
)
def test_a_forked_child_refuses_what_needs_xla(use, name):
    x = paddle.ones([3, 17])
    error = in_a_fork(lambda: use(x))
    assert isinstance(error, RuntimeError) and name in str(error) and "spawn" in str(error)


def test_a_fork_waits_for_a_lock():
    lock, entered, steps = forks.lock(), threading.Event(), []

    def hold():
        with lock:
            entered.set()
            time.sleep(0.1)
            steps.append("done")

    threading.Thread(target=hold).start()
    entered.wait()
    assert in_a_fork(lambda: (lock.acquire(False), steps)) == (True, ["done"])


ON_ANOTHER_DEVICE = """
import os, signal, sys, jax, paddle

def forked(function):
    if not os.fork():
        signal.alarm(60)
        print(function())
        sys.exit()
    assert not os.wait()[1]

forked(lambda: jax.jit(abs)(-1))
paddle.set_device("cpu:1")
forked(lambda: (paddle.ones([1]) + 1).place)
where = lambda _: str((paddle.ones([1]) + 1).place)
print(*paddle.io.DataLoader([0], collate_fn=where, num_workers=1), paddle.get_device())
unfinished = iter(paddle.io.DataLoader([0], num_workers=1, persistent_workers=True))
"""


def test_an_early_fork_keeps_xla_and_later_ones_compute_on_the_host():
    done = run_on_jax("-c", ON_ANOTHER_DEVICE, JAX_NUM_CPU_DEVICES="2")
    assert done.stdout.splitlines() == ["1", "Place(cpu)", "Place(cpu) cpu:1"]
    assert "Traceback" not in done.stderr
