"""Running sums, products and extremes; differences and integrals."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import (
    IntLike,
    Name,
    as_int,
    as_number,
    axis_index,
    check_same_dtype,
    one_of,
)
from ..._core.backends.forms import NUMBERS, Form
from ..._core.base.dtype import DType, DTypeLike, as_dtype, int32, int64
from ..._core.base.errors import out_of_range, require
from ..._core.engine.basics import cast_to, widened
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor


def along(x: Array, axis: int | None) -> tuple[Array, int]:
    """In a kernel: `x` with at least one axis, and that axis. None flattens."""
    if axis is None:
        return x.ravel(), 0
    return jnp.atleast_1d(x), axis_index(axis, x.ndim)


def optional_int(value: Any) -> Any:
    return None if value is None else as_int(value)


def _scan(name: str, function: Callable[[Array, int], Array], **traits: Any) -> Kernel:
    def scanned(x: Array, *, axis: int | None) -> Array:
        values, at = along(widened(x), axis)
        result = function(values, at).astype(x.dtype) if x.size else values.astype(x.dtype)
        return result if axis is None else result.reshape(x.shape)

    return Kernel(scanned, name, **traits)


def _cumsum_in_numpy(x: Any, *, axis: int | None) -> Any:
    if not x.ndim:
        return None
    wide = np.float64 if x.dtype.kind == "f" else x.dtype  # NumPy adds one after another.
    return np.cumsum(x, axis, wide).astype(x.dtype, copy=False)


def _cumsum_gradient(_: Any, dy: Any, _x: Any, *, axis: int | None) -> Any:
    return (np.flip(_cumsum_in_numpy(np.flip(dy, axis), axis=axis), axis),)


_cumsum = _scan(
    "cumsum",
    jnp.cumsum,
    autocast="float32",
    in_numpy=Form(_cumsum_in_numpy, _cumsum_gradient, dtypes=NUMBERS),
)
_cumprod = _scan("cumprod", jnp.cumprod, autocast="float32")
_logcumsumexp = _scan(
    "logcumsumexp", lambda x, axis: lax.associative_scan(jnp.logaddexp, x, axis=axis)
)


@api(method=True, inplace="any_shape", out=True)
def cumsum(
    x: Tensor, axis: IntLike | None = None, dtype: DTypeLike | None = None, name: Name = None
) -> Tensor:
    """Running sums along `axis`, or of the flattened tensor. Integers are summed as int64."""
    dtype = as_dtype(dtype, x.dtype if x.dtype.is_inexact else int64)
    return _cumsum(cast_to(x, dtype), axis=optional_int(axis))


@api(method=True, inplace="any_shape", out=True)
def cumprod(
    x: Tensor, dim: int | None = None, dtype: DTypeLike | None = None, name: Name = None
) -> Tensor:
    """Running products along `dim`, or of the flattened tensor."""
    return _cumprod(cast_to(x, as_dtype(dtype, x.dtype)), axis=optional_int(dim))


@api(method=True, out=True)
def logcumsumexp(
    x: Tensor, axis: int | None = None, dtype: DTypeLike | None = None, name: Name = None
) -> Tensor:
    """log(cumsum(exp(x))), without overflow."""
    return _logcumsumexp(cast_to(x, as_dtype(dtype, x.dtype)), axis=optional_int(axis))


@kernel
def _running_extreme(
    x: Array, *, axis: int | None, largest: bool, dtype: np.dtype[Any]
) -> tuple[Array, Array]:
    if axis is not None:
        axis_index(axis, x.ndim, out_of_range)
    values, at = along(x, axis)
    shape = values.shape if axis is None else x.shape
    if not x.size:
        return values, jnp.zeros(shape, dtype)
    frozen = lax.stop_gradient(values)
    best = (lax.cummax if largest else lax.cummin)(frozen, at)
    positions = lax.broadcasted_iota(dtype, values.shape, at)
    index = lax.cummax(jnp.where((frozen == best) | jnp.isnan(frozen), positions, 0), at)
    return jnp.take_along_axis(values, index, at).reshape(shape), index.reshape(shape)


def index_dtype(dtype: DTypeLike | None) -> DType:
    """The dtype of returned indices."""
    require(dtype is not None, "the dtype of indices cannot be None")
    return one_of(as_dtype(dtype), (int32, int64), "the dtype of indices")


@api(method=True, out=True)
def cummax(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = "int64", name: Name = None
) -> tuple[Tensor, Tensor]:
    """Running maxima, and the last index at which each occurs."""
    return _running_extreme(x, axis=optional_int(axis), largest=True, dtype=index_dtype(dtype))


@api(method=True, out=True)
def cummin(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = "int64", name: Name = None
) -> tuple[Tensor, Tensor]:
    """Running minima, and the last index at which each occurs."""
    return _running_extreme(x, axis=optional_int(axis), largest=False, dtype=index_dtype(dtype))


@kernel
def _diff(x: Array, prepend: Array | None, append: Array | None, *, n: int, axis: int) -> Array:
    return jnp.diff(x, n, axis, prepend, append)


@api(method=True, out=True)
def diff(
    x: Tensor,
    n: int = 1,
    axis: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """Differences of neighbours along `axis`, taken `n` times."""
    require(n >= 1, f"n must be at least 1, got {n}")
    check_same_dtype("diff", x, prepend, append)
    return _diff(x, prepend, append, n=n, axis=axis)


@kernel
def _trapezoids(y: Array, x: Array | None, dx: Array, *, axis: int, running: bool) -> Array:
    axis = axis_index(axis, y.ndim)
    if x is not None and x.ndim == 1:
        x = x.reshape([x.size if each == axis else 1 for each in range(y.ndim)])
    widths = dx if x is None else jnp.diff(x, axis=axis)
    before = (slice(None),) * axis
    areas = (y[(*before, slice(1, None))] + y[(*before, slice(-1))]) * widths
    return 0.5 * (jnp.cumsum if running else jnp.sum)(areas, axis)


def _integral(y: Tensor, x: Tensor | None, dx: Any, axis: int, running: bool) -> Tensor:
    require(x is None or dx is None, "give x or dx, not both")
    require(y.dtype.is_floating_point, f"y must hold floats, got {y.dtype.label}", TypeError)
    return _trapezoids(y, x, 1.0 if dx is None else as_number(dx), axis=axis, running=running)


@api(method=True)
def trapezoid(
    y: Tensor, x: Tensor | None = None, dx: float | None = None, axis: int = -1, name: Name = None
) -> Tensor:
    """The integral of `y` by the trapezoid rule, at the points `x` or with spacing `dx`."""
    return _integral(y, x, dx, axis, False)


@api(method=True)
def cumulative_trapezoid(
    y: Tensor, x: Tensor | None = None, dx: float | None = None, axis: int = -1, name: Name = None
) -> Tensor:
    """The running integral of `y` by the trapezoid rule."""
    return _integral(y, x, dx, axis, True)
