import contextlib

import chex
import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paddle_jax as paddle
from paddle_jax import nn


def leaf(value):
    return paddle.to_tensor(value, "float64", stop_gradient=False)


@given(st.floats(-3, 3))
def test_the_fourth_derivative_of_sine_is_sine(value):
    x = leaf(value)
    y = x.sin()
    for _ in range(4):
        [y] = paddle.grad(y, x, create_graph=True)
    assert y.item() == pytest.approx(np.sin(value), abs=1e-12)


def test_gradients_accumulate_and_hooks_change_them():
    x = leaf([1.0, 2.0])
    (x * x).sum().backward()
    x.register_hook(lambda gradient: gradient * 10)
    x.sum().backward()
    assert x.grad.tolist() == [12, 14]


def test_a_second_backward_needs_retain_graph():
    y = leaf(1.0).exp()
    y.backward()
    with pytest.raises(RuntimeError, match="retain_graph"):
        y.backward()


def test_overwriting_what_the_gradient_needs_is_an_error():
    y = leaf([1.0]).tanh()
    y.scale_(2.0)
    with pytest.raises(RuntimeError, match="inplace"):
        y.backward()


def test_a_long_chain():
    x = y = leaf(0.0)
    for _ in range(20_000):
        y = y + 1
    y.backward()
    assert (y.item(), x.grad.item()) == (20_000, 1)


def test_a_pylayer_has_its_own_gradient():
    class Reverse(paddle.autograd.PyLayer):
        forward = staticmethod(lambda ctx, x: x.clone())
        backward = staticmethod(lambda ctx, gradient: -gradient)

    x = leaf(2.0)
    (Reverse.apply(x) * 3).backward()
    assert x.grad.item() == -3


def test_functional_derivatives():
    derivatives, x = paddle.incubate.autograd, leaf([1.0, 2.0])
    assert derivatives.jvp(lambda x: x**2, x, leaf([1.0, 10.0]))[1].tolist() == [2, 40]
    assert derivatives.Hessian(lambda x: (x**3).sum(), x)[:].tolist() == [[6, 0], [0, 12]]
    assert paddle.autograd.jacobian(x * x[0], x)[:].tolist() == [[2, 0], [2, 1]]


@pytest.mark.parametrize("compiled", [False, True])
def test_recompute_has_the_same_gradients_and_masks(compiled):
    from paddle_jax.distributed.fleet.utils import recompute

    block, found = nn.Sequential(nn.Linear(4, 4), nn.Dropout(), nn.Tanh()), []
    for call in (block, lambda x: recompute(block, x)):
        paddle.seed(1)
        block.clear_gradients()
        x = paddle.ones([3, 4]).requires_grad_()
        with paddle.jit.fuse() if compiled else contextlib.nullcontext():
            call(call(x)).sum().backward()
        found.append([x.grad.numpy(), block[0].weight.grad.numpy()])
    chex.assert_trees_all_close(*found, atol=1e-6)


@pytest.mark.usefixtures("always_compiled")
def test_recompute_frees_the_activations():
    from paddle_jax.distributed.fleet.utils import recompute

    block = nn.Sequential(*(each for _ in range(6) for each in (nn.Linear(16, 16), nn.Tanh())))
    x, held = paddle.ones([777, 16]).requires_grad_(), []
    for call in (block, lambda x: recompute(block, x)):
        y = call(x)
        held.append(sum(each.shape == (777, 16) for each in jax.live_arrays()))
        del y
    assert held[1] <= 2 < held[0]


@pytest.mark.usefixtures("always_compiled")
def test_recompute_lowers_the_memory_of_a_compiled_step(monkeypatch):
    from paddle_jax._core.engine.op import Op
    from paddle_jax.distributed.fleet.utils import recompute

    launch, needed = Op.launch, []

    def measuring(op, values):
        if op.name == "deferred":
            with jax.enable_x64(True):
                compiled = op.launcher.compiled.lower(*values).compile()
            needed.append(compiled.memory_analysis().temp_size_in_bytes)
        return launch(op, values)

    monkeypatch.setattr(Op, "launch", measuring)
    blocks = [nn.Sequential(*[nn.Linear(16, 16), nn.Tanh()] * 3) for _ in range(8)]
    for call in (lambda block, x: block(x), recompute):
        y = paddle.ones([4096, 16]).requires_grad_()
        with paddle.jit.fuse():
            for block in blocks:
                y = call(block, y)
            y = y.sum()
            y.backward()
    assert needed[1] < 0.7 * needed[0]


def test_hooks_are_refused_with_paddles_errors():
    frozen, leaf = paddle.ones([1]), paddle.to_tensor([1.0], stop_gradient=False)
    with pytest.raises(RuntimeError, match="stop_gradient"):
        frozen.register_hook(print)
    for tensor, cause in ((frozen, "stop_gradient"), (leaf * 2, "leaf")):
        with pytest.raises(ValueError, match=cause):
            tensor._register_backward_hook(print)
