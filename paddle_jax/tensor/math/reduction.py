"""Reductions over axes."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import jax.scipy.special as jsp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api, declared, write_out
from ..._core.authoring.args import AxesLike, Name, as_axes, reduced_axes
from ..._core.base.dtype import INEXACT, DTypeLike, as_dtype, int64
from ..._core.base.errors import require
from ..._core.engine.basics import cast_kernel, cast_to, widened
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor
from .elementwise import magnitude
from .reduction_forms import ALL, ANY, MAX, MIN, PROD, SUM

Axes = tuple[int, ...] | None


def reducer(name: str, function: Callable[..., Array], **traits: Any) -> Callable[..., Tensor]:
    """From `function(x, axes, keepdims=)` on arrays, a `reduce(x, axis, keepdim)` on Tensors."""

    def over_axes(x: Array, *, axes: Axes, keepdim: bool) -> Array:
        return function(x, reduced_axes(axes, x.ndim), keepdims=keepdim)

    compiled = Kernel(over_axes, name, **traits)
    return lambda x, axis, keepdim: compiled(x, axes=as_axes(axis), keepdim=bool(keepdim))


def _reduction(
    name: str, function: Callable[..., Array], doc: str, **traits: Any
) -> Callable[..., Tensor]:
    in_graphs = traits.pop("in_graphs", "")
    reduce = reducer(name, function, **traits)

    def public(
        x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None
    ) -> Tensor:
        return reduce(x, axis, keepdim)

    return declared(public, name, __name__, doc, method=True, out=True, in_graphs=in_graphs)


def _extreme(function: Callable[..., Array]) -> Callable[..., Array]:
    def reduce(x: Array, axes: tuple[int, ...], keepdims: bool) -> Array:
        if x.size:
            return function(x, axes, keepdims=keepdims)
        sizes = [size and (1 if axis in axes else size) for axis, size in enumerate(x.shape)]
        kept = [size for axis, size in enumerate(sizes) if keepdims or axis not in axes]
        require(0 in kept, f"an empty tensor of shape {list(x.shape)} has no extreme there")
        return jnp.zeros(kept, x.dtype)

    return reduce


def _rounded_extreme(x: Array, extreme: Array, axes: tuple[int, ...], keepdims: bool) -> Array:
    """`extreme`, with a gradient that finds its elements even if XLA rounds `x` anew."""
    fixed, extreme = lax.stop_gradient((x, extreme))
    chosen = jnp.isfinite(fixed) & jnp.isclose(fixed, extreme, 4 * jnp.finfo(x.dtype).eps, 0)
    change = jnp.where(chosen, x - fixed, 0).sum(axes, keepdims=True)
    y = extreme + change / jnp.maximum(chosen.sum(axes, keepdims=True), 1).astype(x.dtype)
    return y if keepdims else y.squeeze(axes)


def p_norm(x: Array, p: float, axes: tuple[int, ...], keepdims: bool) -> Array:
    """In a kernel: a vector norm whose gradient is 0 at the origin."""
    size = widened(magnitude(x))
    dtype = jnp.real(x).dtype
    if p in (math.inf, -math.inf):
        extreme, initial = (jnp.max, 0) if p > 0 else (jnp.min, math.inf)
        if jnp.iscomplexobj(x):
            return _rounded_extreme(
                size, extreme(size, axes, keepdims=True, initial=initial), axes, keepdims
            )
        return extreme(size, axes, keepdims=keepdims, initial=initial).astype(dtype)
    if p in (0, 1):
        return jnp.sum(size if p else size != 0, axes, keepdims=keepdims).astype(dtype)
    if p == 2:
        powers = size * size if jnp.iscomplexobj(x) else jnp.square(widened(x))
    else:
        powers = jnp.where(
            size == 0, 0.0**p if p > 0 else math.inf, jnp.where(size == 0, 1, size) ** p
        )
    total = jnp.sum(powers, axes, keepdims=keepdims)
    safe = jnp.where(total == 0, 1, total)
    return jnp.where(total == 0, 0, jnp.sqrt(safe) if p == 2 else safe ** (1 / p)).astype(dtype)


def _logsumexp(x: Array, axes: tuple[int, ...], keepdims: bool) -> Array:
    x = x if x.dtype in INEXACT else x.astype(jnp.float32)
    return jsp.logsumexp(widened(x), axes, keepdims=keepdims).astype(x.dtype)


max = _reduction(
    "max",
    _extreme(jnp.max),
    "The largest value; ties share the gradient.",
    saves="inputs",
    in_numpy=MAX,
)
min = _reduction(
    "min",
    _extreme(jnp.min),
    "The smallest value; ties share the gradient.",
    saves="inputs",
    in_numpy=MIN,
)
amax = _reduction(
    "amax",
    _extreme(jnp.max),
    "The largest value; ties share the gradient.",
    saves="inputs",
    in_numpy=MAX,
)
amin = _reduction(
    "amin",
    _extreme(jnp.min),
    "The smallest value; ties share the gradient.",
    saves="inputs",
    in_numpy=MIN,
)
all = _reduction(
    "all",
    lambda x, axes, keepdims: jnp.all(x != 0, axes, keepdims=keepdims),
    "Whether no value is zero.",
    in_numpy=ALL,
    differentiable=False,
)
any = _reduction(
    "any",
    lambda x, axes, keepdims: jnp.any(x != 0, axes, keepdims=keepdims),
    "Whether some value is not zero.",
    in_numpy=ANY,
    differentiable=False,
)
logsumexp = _reduction(
    "logsumexp", _logsumexp, "log(sum(exp(x))), without overflow.", saves="inputs"
)
count_nonzero = _reduction(
    "count_nonzero", jnp.count_nonzero, "How many values are not zero.", differentiable=False
)
nanmean = _reduction(
    "nanmean", jnp.nanmean, "The mean of the values that are not NaN.", in_graphs="float"
)


@kernel(autocast="float32", in_numpy=SUM)
def _sum(x: Array, *, axes: Axes, keepdim: bool, dtype: np.dtype[Any]) -> Array:
    x = cast_kernel.function(x, dtype=dtype) if x.dtype != dtype else x
    wide = widened(x)
    return jnp.sum(wide, reduced_axes(axes, x.ndim), wide.dtype, keepdims=keepdim).astype(dtype)


@api(method=True, out=True)
def sum(
    x: Tensor,
    axis: AxesLike = None,
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
    name: Name = None,
) -> Tensor:
    """The sum over `axis`. Booleans and integers are summed as int64."""
    if isinstance(dtype, bool):  # PyTorch's order: sum(x, dim, keepdim).
        dtype, keepdim = None, dtype
    default = x.dtype if x.dtype.is_inexact else int64
    return _sum(x, axes=as_axes(axis), keepdim=bool(keepdim), dtype=as_dtype(dtype, default))


_without_nan = kernel(lambda x: jnp.where(jnp.isnan(x), 0, x), name="without_nan", elementwise=True)


@api(method=True, in_graphs="int float")
def nansum(
    x: Tensor,
    axis: AxesLike = None,
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
    name: Name = None,
) -> Tensor:
    """The sum of the values that are not NaN."""
    return sum(_without_nan(x), axis, dtype, keepdim)


_prod = reducer(
    "prod",
    lambda x, axes, keepdims: jnp.prod(x, axes, x.dtype, keepdims=keepdims),
    saves="inputs",
    autocast="float32",
    in_numpy=PROD,
)


@api(method=True)
def prod(
    x: Tensor,
    axis: AxesLike = None,
    keepdim: bool = False,
    dtype: DTypeLike | None = None,
    out: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """The product over `axis`."""
    result = _prod(cast_to(x, as_dtype(dtype, x.dtype)), axis, keepdim)
    return result if out is None else write_out(out, result)


@kernel
def _reduce_as(x: Array, target: Array) -> Array:
    extra = x.ndim - target.ndim
    require(
        extra >= 0 and jnp.broadcast_shapes(x.shape, target.shape) == x.shape,
        f"shape {list(x.shape)} does not reduce to {list(target.shape)}",
    )
    axes = [axis for axis in range(x.ndim) if axis < extra or target.shape[axis - extra] == 1]
    return jnp.sum(x, axes).reshape(target.shape)


@api(method=True)
def reduce_as(x: Tensor, target: Tensor, name: Name = None) -> Tensor:
    """`x` summed to the shape of `target`, which undoes broadcasting."""
    require(x.dtype is target.dtype, f"reduce_as got {x.dtype} and {target.dtype}", TypeError)
    return _reduce_as(x, target.detach())


@kernel
def _trace(x: Array, *, offset: int, axis1: int, axis2: int) -> Array:
    return jnp.trace(x, offset, axis1, axis2, x.dtype)


@api(method=True, in_graphs="int float complex")
def trace(x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None) -> Tensor:
    """The sum of a diagonal."""
    return _trace(x, offset=offset, axis1=axis1, axis2=axis2)
