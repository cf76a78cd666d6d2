import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness import floats

import paddle_jax as paddle
from paddle_jax._core.backends.interpreter import fusion
from paddle_jax._core.backends.interpreter.elementwise import for_any_shape
from paddle_jax._core.base.faults import fault
from paddle_jax._core.base.spec import Spec

SINGLE = Spec((), np.dtype("float32"))


@pytest.fixture(params=["whole", "in blocks"])
def _either_way(request, monkeypatch):
    if request.param == "in blocks":
        for name, value in {"LEAST_FUSED": 2, "BLOCK": 8, "_LEAST_SHARED_WORK": 400}.items():
            monkeypatch.setattr(fusion, name, value)


def update(x, y, _absent, power, rate):
    power = power * 0.9
    slope = jax.grad(lambda x: (jax.nn.gelu(x, False) * jax.nn.relu(y)).sum())
    moved = jnp.where(x > y, x - rate * y / (1 - power[0]), jnp.exp(y) ** 3)
    x = jnp.broadcast_to(x, moved.shape)
    return moved, slope(x), power, jnp.ones_like(moved), x, moved > 0, moved


@pytest.mark.usefixtures("_either_way")
def test_one_trace_serves_every_shape():
    specs = SINGLE, SINGLE, None, SINGLE._replace(shape=(1,)), Spec((), np.dtype(float), True)
    spread = for_any_shape(update, specs, [True, True, False, False, False])
    for shapes in [(), ()], [(5, 7), (5, 7)], [(2, 3, 9), (3, 1)], [(4, 1), (5,)], [(), (3,)]:
        x, y = (np.asarray(floats(*shape, dtype="float32")) for shape in shapes)
        operands = x.T.copy().T, np.asarray(0.3 - y), None, np.float32([0.5]), 0.1
        for found, expected in zip(spread(*operands), jax.jit(update)(*operands), strict=True):
            assert type(found) is np.ndarray
            np.testing.assert_allclose(found, expected, 1e-5, 1e-6, strict=True)
        np.testing.assert_array_equal(operands[0], x)


def test_an_unused_operand_must_broadcast_too():
    spread = for_any_shape(lambda x, _: [x + 1], [SINGLE] * 2, [True] * 2)
    x = np.ones(3, "float32")
    assert spread(x, np.ones((2, 1), "float32"))[0].shape == (2, 3)
    with pytest.raises(ValueError, match="broadcast"):
        spread(x, x[:2])


def checking(x):
    fault(x < 0, "negative")
    return x


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x - x.mean(),
        lambda x: x[::-1],
        lambda x: x[None],
        lambda x: x + jnp.arange(x.shape[-1]),
        lambda x: x + np.arange(x.shape[-1]),
        lambda x: x / jnp.ones_like(x).sum(),
        lambda x: jnp.zeros(x.shape[0]),
        checking,
    ],
)
def test_what_depends_on_the_shape_or_faults_is_refused(function):
    assert for_any_shape(lambda x: [function(x)], [SINGLE], [True]) is None


def test_an_elementwise_op_keeps_all_its_outputs():
    x = np.array([3.0, -0.2, 0.0], "float32")
    np.testing.assert_array_equal(paddle.stack(paddle.frexp(paddle.to_tensor(x))), np.frexp(x))
