"""Work starts below XLA, and is compiled once it is hot."""

import contextlib
import time
import weakref
from concurrent.futures import Future
from types import SimpleNamespace

import chex
import jax
import numpy as np
import pytest
import ways
from harness import compilations, compiles_nothing, floats, ints, run_on_jax, static_mode

import paddle_jax as paddle
from paddle_jax import interop, nn
from paddle_jax._core.backends import arrays, threads, tiers
from paddle_jax._core.deferred import pieces
from paddle_jax._core.engine.kernel import kernel
from paddle_jax._core.engine.tensor import wrap
from paddle_jax.nn import functional as F


class Net(nn.Layer):
    def __init__(self, width):
        super().__init__()
        self.conv, self.norm = nn.Conv1D(2, width, 3, bias_attr=False), nn.BatchNorm1D(width)
        self.head = nn.Linear(width, 5)

    def forward(self, x):
        x = F.relu(self.norm(self.conv(x))).transpose([0, 2, 1]).unsqueeze(2)
        x = F.scaled_dot_product_attention(x, x, x).mean([1, 2])
        if x.sum() > 0:  # noqa: SIM108
            x = x * 2
        else:
            x = x - 1
        return self.head(x)


def in_dynamic_mode(model_as=lambda model: model, step_as=lambda step: step):
    def build(width):
        model = model_as(Net(width))
        optimizer = paddle.optimizer.Momentum(0.01, parameters=model.parameters())

        @step_as
        def step(x, labels):
            loss = F.cross_entropy(model(x), labels)
            loss.backward()
            optimizer.step()
            optimizer.clear_grad()
            return loss

        return lambda *batch: step(*map(paddle.to_tensor, batch)).item()

    return build


def as_a_program(width):
    with static_mode() as (main, startup):
        x, labels = paddle.static.data("x", [3, 2, 6]), paddle.static.data("y", [3], "int64")
        loss = F.cross_entropy(paddle.jit.to_static(Net(width), full_graph=True)(x), labels)
        paddle.optimizer.Momentum(0.01).minimize(loss)
    executor = paddle.static.Executor()
    executor.run(startup)
    return lambda x, y: executor.run(main, {"x": x, "y": y}, [loss])[0].item()


WAYS = {
    "eager": in_dynamic_mode(),
    "model": in_dynamic_mode(model_as=paddle.jit.to_static),
    "whole model": in_dynamic_mode(lambda model: paddle.jit.to_static(model, full_graph=True)),
    "step": in_dynamic_mode(step_as=paddle.jit.to_static),
    "program": as_a_program,
}
BATCH = floats(3, 2, 6, dtype="float32"), ints(3)


@pytest.mark.parametrize("way", WAYS)
def test_training_starts_below_xla_and_ends_in_it_with_the_same_losses(way):
    width = 3 + list(WAYS).index(way)  # Shapes that no other test has made hot.
    paddle.seed(0)
    with compiles_nothing():
        step = WAYS[way](width)
        cold = [step(*BATCH) for _ in range(12)]
    paddle.seed(0)
    with ways.soon_hot():
        step = WAYS[way](width)
        warming = [step(*BATCH) for _ in range(11)]
        with compiles_nothing(), ways.wholly_in_xla():
            warming.append(step(*BATCH))
    assert cold[-1] < cold[0]
    np.testing.assert_allclose(warming, cold, 1e-4)


def test_a_loop_of_a_graph_compiles_its_body_while_it_runs():
    def count_down(n):
        while n > 0:
            n = n - 1
        return n

    whole = paddle.jit.to_static(count_down, full_graph=True)
    with compiles_nothing():
        assert whole(paddle.to_tensor(20)).item() == 0
    with ways.soon_hot(), compilations() as names:
        assert whole(paddle.to_tensor([20])).item() == 0
    assert "jit(graph)" in names


def test_the_predictor_starts_below_xla_and_ends_in_it(tmp_path):
    model, path = nn.Sequential(nn.Linear(2, 7), nn.Tanh()), str(tmp_path / "model")
    paddle.jit.save(model, path, [paddle.static.InputSpec([None, 2])])
    x = floats(3, 2, dtype="float32")
    with compiles_nothing():
        config = paddle.inference.Config(f"{path}.json", f"{path}.pdiparams")
        predictor = paddle.inference.create_predictor(config)
        found = [predictor.run([paddle.to_tensor(x)])[0].numpy()]
    with ways.soon_hot():
        for _ in range(4):
            predictor.run([paddle.to_tensor(x[:2])])
        with ways.wholly_in_xla():
            found.append(predictor.run([paddle.to_tensor(x[:2])])[0].numpy())
    expected = model(paddle.to_tensor(x)).numpy()
    chex.assert_trees_all_close(found, [expected, expected[:2]], atol=1e-6)


def calls_until_compiled(shape, between=lambda: None):
    x = paddle.to_tensor(np.ones(shape, "float32"))
    for count in range(1, 100_000):
        between()
        if isinstance((x - x)._value, jax.Array):
            return count


def test_only_its_own_calls_and_shapes_choose_the_tier_of_an_op(monkeypatch):
    alone = calls_until_compiled((500, 1001))
    monkeypatch.setattr(time, "perf_counter", None)
    sizes = iter(range(1, 100_000))
    busy = calls_until_compiled((1001, 500), lambda: paddle.ones([next(sizes)]) - 1)
    assert tiers.LEAST_CALLS < alone == busy < calls_until_compiled((100, 1001))


@pytest.mark.parametrize("wrap", [lambda layer: layer, paddle.jit.to_static])
def test_weights_follow_their_ops_to_xla_and_are_not_copied_for_each_call(wrap):
    layer, x = nn.Linear(3, 17 + (wrap is paddle.jit.to_static)), paddle.ones([2, 3])
    run, before = wrap(layer), layer.weight.numpy()
    with ways.soon_hot(), paddle.no_grad():
        run(x).numpy()
        assert isinstance(layer.weight._value, np.ndarray)
        for _ in range(4):
            run(x).numpy()
    assert isinstance(layer.weight._value, jax.Array) and isinstance(x._value, np.ndarray)
    np.testing.assert_array_equal(layer.weight, before)


def test_weights_stay_in_numpy_while_xla_reads_them_only_now_and_then():
    layer, x = nn.Linear(3, 23), paddle.ones([2, 3])
    with paddle.no_grad():
        for when in ["always", "never"] * 3:
            with tiers.compiling(when):
                layer(x)
    assert isinstance(layer.weight._value, np.ndarray)


def test_the_kernels_that_are_listed_as_only_in_xla_do_need_it():
    x = paddle.to_tensor([[1.0, 2.0], [0.5, 3.0]], stop_gradient=False)
    with ways.below_xla() as names:
        paddle.standard_gamma(x.detach())
        for y in (x.digamma(), x.polygamma(1), paddle.gammaincc(x, x), paddle.linalg.eig(x)[0]):
            y.abs().sum().backward()
    assert names == ways.ONLY_IN_XLA


def test_never_keeps_hot_work_below_xla():
    x = paddle.to_tensor(np.ones((3, 13)))
    double = paddle.jit.to_static(lambda x: x + x)
    with ways.soon_hot():
        assert isinstance([double(x) for _ in range(6)][-1]._array(), jax.Array)
        with tiers.compiling("never"):
            assert isinstance(double(x)._array(), np.ndarray)


def test_a_bad_setting_is_refused_by_name():
    done = run_on_jax("-c", "pass", check=False, PADDLE_JAX_COMPILE="sometimes")
    assert "PADDLE_JAX_COMPILE must be auto, always or never" in done.stderr


def test_jax_code_gets_a_jax_array_from_a_result_of_numpy():
    x = paddle.to_tensor([2**40]) + 1
    assert isinstance(x._value, np.ndarray)
    array = interop.to_jax(x)
    assert isinstance(array, jax.Array) and array.dtype == np.int64 and array.item() == 2**40 + 1


def test_a_view_in_numpy_survives_the_donation_of_what_it_looks_at():
    weight = nn.Parameter(paddle.zeros([4, 64]))
    optimizer, kept = paddle.optimizer.SGD(1.0, [weight]), []
    for _ in range(3):
        with tiers.compiling("always"), paddle.jit.fuse():
            weight.sum().backward()
            optimizer.step()
            optimizer.clear_grad()
        with paddle.no_grad():
            kept.append(weight.clone().reshape([-1]))
    assert [set(each.tolist()) for each in kept] == [{-1}, {-2}, {-3}]


def test_a_seed_of_another_shape_reaches_no_numpy_form():
    x = paddle.to_tensor(floats(3, 1), stop_gradient=False)
    (x * x).backward(paddle.to_tensor([1.0, 2.0, 3.0], "float64"))
    np.testing.assert_allclose(x.grad, 2 * x.numpy() * [[1], [2], [3]])


def test_the_backward_pass_may_be_compiled_though_the_forward_pass_was_not():
    def gradient(when):
        x = paddle.to_tensor(floats(1, 3, 2, 2), stop_gradient=False)
        y = F.scaled_dot_product_attention(x, x, x)
        with tiers.compiling(when):
            return paddle.grad(y * y, x)[0].numpy()

    np.testing.assert_allclose(gradient("always"), gradient("never"))


def unrolled(steps, when, bad_at=None):
    """The weights after three updates of a recurrence, of which the last may meet a bad id."""
    paddle.seed(0)
    table, cell = nn.Embedding(5, 3), nn.Linear(3, 3)
    parameters = [*table.parameters(), *cell.parameters()]
    optimizer, count = paddle.optimizer.Momentum(0.01, parameters=parameters), paddle.zeros([])
    refusal = contextlib.nullcontext() if bad_at is None else pytest.raises(ValueError, match="7")
    with refusal, tiers.compiling(when), paddle.jit.fuse():
        for update in range(3):
            state = paddle.zeros([1, 3])
            for step in range(steps):
                ids = paddle.to_tensor([7 if (update, step) == (2, bad_at) else step % 5])
                state = paddle.tanh(cell(state) + table(ids))
                count.add_(paddle.ones([]))
            state.sum().backward()
            optimizer.step()
            optimizer.clear_grad()
    return [each.numpy() for each in (*parameters, count)]


@pytest.fixture
def short_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "LONG", 50)
    monkeypatch.setattr(pieces, "SHORTEST_PIECE", 16)


@pytest.mark.usefixtures("short_pieces")
def test_a_long_recording_compiles_what_repeats_in_it_once():
    with compilations() as names:
        found = unrolled(150, "always")
    assert 2 < names.count("jit(deferred)") < 12
    chex.assert_trees_all_close(found, unrolled(150, "never"), atol=1e-5)


@pytest.mark.usefixtures("short_pieces")
def test_a_fault_in_a_piece_stops_where_eager_code_would():
    found = unrolled(150, "always", bad_at=100)
    assert found[-1] == 400
    chex.assert_trees_all_close(found, unrolled(150, "never", bad_at=100), atol=1e-5)


def test_products_have_the_same_bits_on_any_number_of_cores(monkeypatch):
    x, y = floats(700, 300, dtype="float32"), floats(300, 200, dtype="float32")
    shared = arrays.matmul(x, y)
    monkeypatch.setattr(threads, "_CORES", 1)
    np.testing.assert_array_equal(arrays.matmul(x, y), shared)
    np.testing.assert_allclose(shared, np.float64(x) @ y, atol=1e-3)


def test_blas_has_one_thread_in_our_work_and_its_own_number_after():
    def counts(*_):
        return {each.num_threads for each in threads._blas_libraries()}

    before = counts()
    assert threads.in_parallel(counts, range(4)) == [{1} if before else set()] * 4
    assert counts() == before


def test_an_error_in_shared_work_is_raised():
    with pytest.raises(ZeroDivisionError):
        threads.in_parallel(lambda each: 1 // (each - 40), range(50))


def test_a_helper_thread_that_never_started_keeps_no_array_alive(monkeypatch):
    queued = []

    def submit(work):
        queued.append(work)
        return Future()

    monkeypatch.setattr(threads, "_CORES", 2)
    monkeypatch.setattr(threads, "_pool", lambda: SimpleNamespace(submit=submit))
    array = np.zeros(4)
    alive = weakref.ref(array)
    threads.in_parallel(array.reshape, [(2, 2), (4, 1)])
    del array
    assert queued
    assert alive() is None


def test_equal_powers_of_the_betas_share_one_array(in_both_tiers):
    layer = paddle.nn.Linear(2, 3)
    optimizer = paddle.optimizer.Adam(parameters=layer.parameters())
    layer(paddle.ones([1, 2])).sum().backward()
    optimizer.step()
    layer.bias.clear_gradient(False)
    powers = [each for name, each in optimizer.state_dict().items() if "beta1_pow" in name]
    assert powers[0]._array() is powers[1]._array()
    optimizer.step()
    np.testing.assert_allclose([each.item() for each in powers], [0.9**3, 0.9**2], 1e-6)


def test_reading_an_old_result_of_xla_again_is_no_reason_to_compile():
    weight, x = wrap(jax.numpy.ones((7, 19), "float32")), paddle.ones([1, 7])
    with compiles_nothing():
        for _ in range(1000):
            F.linear(x, weight)


@pytest.mark.parametrize(
    ("size", "lengths", "every", "follows"),
    [(1 << 16, 1, 1, True), (3, 1, 1, False), (1 << 16, 40, 1, False), (1 << 16, 1, 50, False)],
    ids=["large producer", "tiny producer", "changing shapes", "rare wait"],
)
def test_a_tiny_op_follows_its_operand_to_xla_only_if_it_keeps_waiting(
    size, lengths, every, follows
):
    name = f"{size}_{lengths}_{every}"
    producer = kernel(lambda x: x.sum()[None], name=f"producer_{name}")
    reader = kernel(lambda x: x + 1, name=f"reader_{name}", elementwise=True)
    x, ready = paddle.ones([size]), paddle.ones([1])
    others = [paddle.ones([length]) for length in range(2, 1 + lengths)]
    producer(x)
    for case in producer._plain.launcher._cases.values():
        case.calls = tiers.LEAST_CALLS
        case.hasten()
    for at in range(300 * every):
        for each in others:
            reader(each)
        found = reader(ready if at % every else producer(x))
    assert isinstance(found._value, jax.Array) == follows
