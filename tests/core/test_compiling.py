import contextlib
import json

import chex
import numpy as np
import pytest
import scipy
import ways
from harness import compiles_nothing, floats, ints
from hypothesis import given
from hypothesis import strategies as st

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax._core.deferred import recorder as deferred
from paddle_jax.nn import functional as F


@pytest.mark.usefixtures("always_compiled")
def test_a_fused_loop_is_one_executable_a_step_even_if_nothing_is_read():
    weights = []
    for mode in (contextlib.nullcontext, paddle.jit.fuse):
        paddle.seed(0)
        layer = nn.Linear(2, 1)
        optimizer = paddle.optimizer.SGD(0.1, layer.parameters())
        with mode():
            for count in range(8):
                with compiles_nothing() if count > 2 else contextlib.nullcontext():
                    layer(paddle.ones([3, 2])).square().mean().backward()
                    optimizer.step()
                    optimizer.clear_grad()
        weights.append(layer.weight.numpy())
    np.testing.assert_allclose(*weights, rtol=1e-5)


@pytest.mark.usefixtures("always_compiled")
def test_pending_work_is_bounded(monkeypatch):
    monkeypatch.setattr(deferred, "MOST_PENDING_OPS", 10)
    with paddle.jit.fuse():
        x = first = paddle.zeros([]) + 1
        for _ in range(30):
            x = x + 1
        assert first._value.recording is None
    assert x.item() == 31


@pytest.mark.usefixtures("always_compiled")
def test_graphs_that_never_repeat_warn_once_and_stop_compiling():
    def grow(x, times):
        for _ in range(times):
            x = x + 1.0
        return x

    compiled, x = paddle.jit.to_static(grow), paddle.zeros([2]) + 0.0
    with pytest.warns(
        RuntimeWarning, match="keeps compiling, because its graph went from"
    ) as caught:
        for times in range(1, 20):
            with compiles_nothing() if times > 12 else contextlib.nullcontext():
                assert compiled(x, times).tolist() == [times, times]
    assert len(caught) == 1
    assert "compiled(x, times)" in paddle.jit.report()


def test_ever_new_shapes_stop_compiling_and_keep_their_values():
    layer = nn.Linear(4, 5)
    for size in range(2, 60):
        x, labels = floats(60, 4, dtype="float32"), ints(60)
        with compiles_nothing() if size > 50 else contextlib.nullcontext():
            logits = layer(paddle.to_tensor(x[:size]))
            chosen = paddle.to_tensor(np.arange(size) > 0)
            loss = F.cross_entropy(logits[chosen], paddle.to_tensor(labels[1:size]))
            [gradient] = paddle.grad(loss, layer.bias)
        shares = scipy.special.softmax(logits.numpy()[1:], 1)
        np.testing.assert_allclose(
            gradient, (shares - np.eye(5)[labels[1:size]]).mean(0), atol=1e-5
        )


@pytest.mark.parametrize(
    "code",
    [
        "x + y[0], x - 2, 0.1 * x, 3 / x, x / (y - y), F.relu(x)",
        "paddle.matmul(x, y, transpose_y=True), x @ y[0, 0], F.linear(x, y[0].T, y[0, :, 0])",
        "paddle.concat([x, y], 1), x.transpose([2, 0, 1]).flatten(1), x.reshape([0, -1])",
        "x.unsqueeze(0).squeeze(), x.unflatten(2, [2, -1]), x.triu(1), (x > 0).tril(-1)",
        "F.gelu(x), F.sigmoid(x), paddle.concat([x.argmax(1), y.argmin(1)])",
        "[F.scaled_dot_product_attention(x[None], y[None], y[None] + 1, mask, is_causal=causal) "
        "for mask in (None, x[None, :1, :2, :2], y[:1, :2, :2] - np.inf) for causal in (0, 1)]",
        "F.softmax(x * 100, 1), F.layer_norm(x, [3, 4], y[0]), F.layer_norm(x, 4, None, y[0, 0])",
        "paddle.where(x > 0, x, y[0]), paddle.where(x > 0, x, 2.0), paddle.where(x > 0, 1, 0)",
        "F.embedding(paddle.to_tensor([[2, 0]]), x[0], padding_idx=2), x + y.astype('float64')",
    ],
)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_ops_give_the_same_in_numpy(code, dtype):
    x, y = (paddle.to_tensor(floats(2, 3, 4, dtype=dtype, seed=seed)) for seed in (0, 1))
    names = {"x": x, "y": y, "paddle": paddle, "F": F, "np": np}
    with ways.op_by_op():
        expected = eval(code, names)
    for found, wanted in zip(eval(code, names), expected, strict=True):
        assert isinstance(found._value, np.ndarray)
        np.testing.assert_allclose(found.numpy(), wanted.numpy(), 1e-5, 1e-5, strict=True)


@pytest.mark.parametrize(
    "code",
    [
        "F.embedding(paddle.to_tensor([-1]), x)",
        "x + x.T",
        "x @ x",
        "x.reshape([5])",
        "paddle.concat([x, x.T])",
        "F.softmax(x, 2)",
    ],
)
def test_ops_refuse_the_same_in_numpy(code):
    with pytest.raises(ValueError, match="InvalidArgument"):
        eval(code, {"x": paddle.ones([2, 3]), "paddle": paddle, "F": F})


def collatz_steps(n):
    count = paddle.zeros([], "int64")
    while True:
        if n == 1 or count > 200:
            break
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        count += 1
    return count


WHOLE = paddle.jit.to_static(collatz_steps, full_graph=True)


@given(st.integers(1, 30))
def test_a_whole_graph_converts_control_flow(start):
    assert WHOLE(paddle.to_tensor(start)).item() == collatz_steps(paddle.to_tensor(start)).item()
    assert WHOLE.get_traced_count() == 1


def test_a_whole_graph_points_at_a_line_that_needs_a_value():
    with pytest.raises(TypeError, match=r"x\.tolist\(\)"):
        paddle.jit.to_static(lambda x: x.tolist(), full_graph=True)(paddle.ones([1]))


def test_the_profile_has_layer_names(tmp_path):
    layer = nn.Linear(2, 2)
    with paddle.profiler.Profiler(on_trace_ready=paddle.profiler.export_chrome_tracing(tmp_path)):
        layer(paddle.ones([2]))
    [trace] = tmp_path.iterdir()
    assert layer.full_name() in {
        each.get("name") for each in json.loads(trace.read_text())["traceEvents"]
    }


@pytest.mark.parametrize("watched", [None, 0, 1, 2])
@pytest.mark.usefixtures("always_compiled")
def test_a_recorded_backward_pass_equals_the_eager_one(watched):
    def gradients():
        x = paddle.to_tensor(floats(3, 3), stop_gradient=False)
        first = x.tanh()
        halves = (first @ x + first).split([1, 2])
        values = [x, first, halves[1]]
        if watched is not None:
            values[watched].register_hook(lambda gradient: gradient * gradient.sum().item())
            values[watched].retain_grads()
        paddle.autograd.backward([halves[0] * halves[1], first], retain_graph=True)
        halves[1].sum().backward()
        return [each.grad.numpy() for each in values if each.grad is not None]

    chex.assert_trees_all_close(paddle.jit.to_static(gradients)(), gradients())


def test_a_parameter_that_sits_out_a_step_keeps_its_own_powers():
    first, second = (paddle.create_parameter([2], "float32") for _ in range(2))
    optimizer = paddle.optimizer.Adam(beta1=0.5, beta2=0.5, parameters=[first, second])
    for used in ([first, second], [first], [first, second], [first]):
        sum(used).sum().backward()
        optimizer.step()
        optimizer.clear_grad(set_to_zero=False)
    powers = [each.item() for key, each in optimizer.state_dict().items() if "pow" in key]
    assert powers == [0.5**5, 0.5**3] * 2


def test_a_groups_option_may_be_a_list():
    weight = paddle.create_parameter([2], "float32")
    before = weight.numpy()
    optimizer = paddle.optimizer.Rprop(0.1, parameters=[{"params": [weight], "etas": [0.5, 2.0]}])
    for _ in range(2):
        weight.sum().backward()
        optimizer.step()
    np.testing.assert_allclose(weight.numpy(), before - 0.1 - 0.2, atol=1e-6)
