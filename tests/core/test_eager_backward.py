"""A long eager backward pass is one recording, and nothing but its speed shows that."""

import numpy as np
import pytest
import ways
from harness import compilations, compiles_nothing, floats

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax._core.backends import tiers
from paddle_jax._core.backends.rewriting.permuted import Permuted, in_order
from paddle_jax._core.deferred import choice, recorded_backward
from paddle_jax.nn import functional as F

LENGTH = recorded_backward.FEWEST_NODES


def sines(x, count=LENGTH):
    for _ in range(count):
        x = x.sin()
    return x


def slope_of_sines(x, count=LENGTH):
    slope = 1
    for _ in range(count):
        x, slope = np.sin(x), slope * np.cos(x)
    return slope


def leaf(size):
    return paddle.to_tensor(floats(size), stop_gradient=False)


def test_a_repeated_pass_compiles_once_and_its_gradients_add_up():
    x = leaf(37)
    with ways.soon_hot(), compilations() as names:
        for _ in range(5):
            sines(x).sum().backward()
    assert names.count("jit(deferred)") == 1
    np.testing.assert_allclose(x.grad, 5 * slope_of_sines(x.numpy()), 1e-6)


def test_a_hook_gets_its_gradient_at_once_and_runs_eagerly():
    x, seen = leaf(38), []

    def hook(grad):
        with pytest.raises((IndexError, ValueError)):
            paddle.gather(grad, paddle.to_tensor([99]))
        seen.append(grad.numpy())
        return 2 * grad

    with ways.soon_hot():
        for _ in range(4):
            x.clear_gradient()
            middle = sines(x, 2)
            middle.register_hook(hook)
            sines(middle).sum().backward()
    np.testing.assert_allclose(seen, [slope_of_sines(middle.numpy())] * 4, 1e-6)
    np.testing.assert_allclose(x.grad, 2 * slope_of_sines(x.numpy(), LENGTH + 2), 1e-6)


def test_an_overwritten_operand_and_a_second_pass_are_refused():
    x = leaf(39)
    middle = x * 1
    loss = sines(middle).sum()
    middle.add_(x)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()
    loss = sines(x).sum()
    loss.backward(retain_graph=True)
    loss.backward()
    np.testing.assert_allclose(x.grad, 2 * slope_of_sines(x.numpy()), 1e-6)
    with pytest.raises(RuntimeError, match="retain_graph"):
        loss.backward()


def test_a_short_run_does_not_compile_a_pass_that_has_lost_its_price():
    x, compiled_at = leaf(71), []
    for call in range(tiers.LEAST_CALLS_UNASKED + 3):
        with compilations() as names:
            sines(x).sum().backward()
        if call == 1:
            heat = next(reversed(choice._cold.heats.values()))
            heat.lost = heat.price
        compiled_at += [call] * names.count("jit(deferred)")
    assert compiled_at == [tiers.LEAST_CALLS_UNASKED]


def test_changing_shapes_compile_nothing():
    with compiles_nothing():
        for size in range(40, 70):
            sines(leaf(size)).sum().backward()


@pytest.mark.parametrize("model_as", [lambda model: model, paddle.jit.to_static])
def test_the_forward_pass_compiles_first_when_the_backward_one_is_hot(model_as):
    paddle.seed(0)
    model = nn.Sequential(*[e for _ in range(LENGTH // 2) for e in (nn.Conv2D(8, 8, 1), nn.Tanh())])
    x = paddle.to_tensor(floats(4, 8, 12, 12 + (model_as is paddle.jit.to_static), dtype="float32"))
    run = model_as(model)

    def gradient():
        model.clear_gradients()
        run(x).backward()
        return model[0].weight.grad.numpy()

    expected = gradient()
    for _ in range(3):
        gradient()
    heats = reversed(choice._cold.heats.items())
    next(heat for each, heat in heats if each.ops[-1].name == "conv_grad").hasten()
    with compiles_nothing():
        gradient()
    with compilations() as names:
        gradient()
        gradient()
    with compiles_nothing():
        found = gradient()
    assert len(names) > 1
    assert names.count("jit(deferred)") == (2 if model_as is paddle.jit.to_static else 1)
    np.testing.assert_allclose(found, expected, 1e-4, 1e-4 * abs(expected).max())


def test_a_compiled_recording_takes_other_orders_of_axes_until_they_are_worth_compiling():
    array = floats(3, 8, 16, 17, dtype="float32")
    plain, permuted = paddle.to_tensor(array), paddle.to_tensor(array)
    permuted._value = in_order(array, (0, 2, 3, 1))
    assert type(permuted._value) is Permuted
    function = paddle.jit.to_static(lambda x: F.relu(x).sum([0, 2]))
    with ways.soon_hot():
        for _ in range(6):
            function(plain)
        counts = []
        for _ in range(4):
            with compilations() as names:
                found = function(permuted)
            counts.append(names.count("jit(deferred)"))
            np.testing.assert_allclose(found, np.maximum(array, 0).sum((0, 2)), 1e-5)
    assert counts == [0, 0, 1, 0]
