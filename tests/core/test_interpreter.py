import chex
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness import floats
from jax import lax

from paddle_jax._core.backends.interpreter.evaluation import evaluator


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x[jnp.array([2, -1, 9]), 1:],
        lambda x: x.at[jnp.array([0, 9, 0])].get(mode="fill", fill_value=1),
        lambda x: jnp.take_along_axis(x, jnp.argmax(x, 1, keepdims=True), 1),
        lambda x: jax.nn.softmax(jnp.einsum("ijk,ilk->ijl", x, x)),
        lambda x: lax.pad(x, 1.0, [(1, -1, 1), (0, 0, 0), (-1, 2, 0)])[::-1, ::2],
        lambda x: lax.dynamic_update_slice(x, jnp.concatenate([x[:1, :1]] * 2), (5, 1, 0)),
        lambda x: jnp.tanh(x) / lax.rsqrt(1 + x**2),
    ],
)
def test_numpy_evaluates_as_xla_does(function):
    def with_gradient(x):
        return [function(x), jax.grad(lambda x: jnp.sin(function(x)).sum())(x)]

    x = jnp.asarray(floats(3, 4, 2, dtype="float32"))
    chex.assert_trees_all_close(
        evaluator(jax.make_jaxpr(with_gradient)(x))(x), with_gradient(x), atol=1e-5
    )


def test_numpy_sums_a_long_column_as_well_as_xla():
    x = np.float32(1e4 + floats(100_000, 2))
    [variance] = evaluator(jax.make_jaxpr(lambda x: x.var(0))(x))(x)
    np.testing.assert_allclose(variance, x.var(0, np.float64), 1e-4)
