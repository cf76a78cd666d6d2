"""The few operations that `formulas` needs, for NumPy arrays, JAX arrays and Tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from ... import tensor as ops
from ..._core.backends import arrays
from ..._core.base.dtype import float32
from ..._core.base.place import computes_as_on_cpu
from ..._core.engine.basics import cast_to, widened

Reduction = Callable[[Any, Any], Any]
LOWEST_SCORE = -64
"""On a CPU, Paddle's softmax counts no score as further below the peak. So a cross-entropy stays
near 64 at most, and the logarithm of a masked class is finite."""

_floored = jax.custom_jvp(lambda x: jnp.maximum(x, LOWEST_SCORE))
_floored.defjvps(lambda tangent, *_: tangent)  # Paddle's gradients know nothing of the floor.


class Namespace(NamedTuple):
    """Reductions take an array and a tuple of axes, and give what broadcasts against the array."""

    exp: Callable[[Any], Any]
    log: Callable[[Any], Any]
    rsqrt: Callable[[Any], Any]
    square: Callable[[Any], Any]
    widened: Callable[[Any], Any]
    """Half precision as float32."""
    fill_outside: Callable[[Any, Any, float], Any]
    """(x, kept, value): `value` wherever `kept` is false."""
    sum: Reduction
    mean: Reduction
    any: Reduction
    peak: Reduction
    """The maximum, without a gradient."""
    row_products: Callable[[Any, Any], Any]
    """x @ y.mT"""
    matmul: Callable[[Any, Any], Any]
    floored: Callable[[Any], Any] = lambda shifted: shifted
    """A softmax's scores less their peak, no lower than Paddle's kernel lets them be."""
    fused_softmax: Callable[[Any], Any] | None = None
    """Over the last axis, for attention that must record it as one op."""


def _numpy_mean(x: Any, axes: tuple[int, ...]) -> Any:
    total = arrays.total(x, axes, True)  # np.mean takes several times as long on small arrays.
    return total / (x.size // total.size)


NUMPY = Namespace(
    exp=np.exp,
    log=np.log,
    rsqrt=lambda x: 1 / np.sqrt(x),
    square=np.square,
    widened=lambda x: x,  # NumPy forms get only float32 and float64.
    fill_outside=lambda x, kept, value: np.where(kept, x, value),
    sum=lambda x, axes: arrays.total(x, axes, True),
    mean=_numpy_mean,
    any=lambda x, axes: np.logical_or.reduce(x, axes, keepdims=True),
    peak=lambda x, axes: np.maximum.reduce(x, axes, keepdims=True),
    row_products=lambda x, y: arrays.matmul(x, y.mT),
    matmul=arrays.matmul,
    floored=lambda x: np.maximum(x, LOWEST_SCORE) if computes_as_on_cpu() else x,
)

JAX = Namespace(
    exp=jnp.exp,
    log=jnp.log,
    rsqrt=lax.rsqrt,
    square=jnp.square,
    widened=widened,
    fill_outside=lambda x, kept, value: jnp.where(kept, x, value),
    sum=lambda x, axes: x.sum(axes, keepdims=True),
    mean=lambda x, axes: x.mean(axes, keepdims=True),
    any=lambda x, axes: x.any(axes, keepdims=True),
    peak=lambda x, axes: lax.stop_gradient(x.max(axes, keepdims=True, initial=-np.inf)),
    row_products=lambda x, y: x @ y.mT,
    matmul=jnp.matmul,
    floored=lambda x: _floored(x) if computes_as_on_cpu() else x,
)

TENSORS = Namespace(
    exp=lambda x: x.exp(),
    log=lambda x: x.log(),
    rsqrt=lambda x: x.rsqrt(),
    square=lambda x: x * x,  # A decomposed Program has no `square`.
    widened=lambda x: cast_to(x, float32) if x.dtype.np.itemsize < 4 else x,
    fill_outside=lambda x, kept, value: x.masked_fill(~kept, value),
    sum=lambda x, axes: x.sum(axes, keepdim=True),
    mean=lambda x, axes: x.mean(axes, keepdim=True),
    any=lambda x, axes: x.any(axes, keepdim=True),
    peak=lambda x, axes: x.max(axes, keepdim=True).detach(),
    row_products=lambda x, y: ops.matmul(x, y, transpose_y=True),
    matmul=ops.matmul,
)
