"""Medians and quantiles."""

from __future__ import annotations

import math
from typing import Any

import jax.numpy as jnp
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import AxesLike, Name, as_axes, one_of, reduced_axes
from ..._core.base.dtype import float32, float64
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.engine.basics import cast_to
from ..._core.engine.convert import as_tensor
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor

Axes = tuple[int, ...] | None


def _gathered(x: Array, axes: Axes, keepdim: bool) -> tuple[Array, list[int]]:
    """`x` with the reduced axes merged into a last one, and the shape of the result."""
    axes = reduced_axes(axes, x.ndim)
    kept = [size for axis, size in enumerate(x.shape) if axis not in axes]
    merged = jnp.moveaxis(x, axes, range(-len(axes), 0)).reshape(
        *kept, math.prod(x.shape[a] for a in axes)
    )
    return merged, [1 if a in axes else size for a, size in enumerate(x.shape)] if keepdim else kept


def _pick(x: Array, index: Array) -> Array:
    return jnp.take_along_axis(x, index[..., None], -1)[..., 0]


@kernel
def _median(
    x: Array, *, axes: Axes, keepdim: bool, lower: bool, skip_nan: bool
) -> tuple[Array, Array]:
    rows, shape = _gathered(x, axes, keepdim)
    if rows.shape[-1] == 0:
        return jnp.full(shape, jnp.nan).astype(x.dtype), jnp.zeros(shape, int)
    order, missing = jnp.argsort(rows, -1), jnp.isnan(rows)
    count = jnp.maximum(rows.shape[-1] - missing.sum(-1), 1)
    index, upper = _pick(order, (count - 1) // 2), _pick(order, count // 2)
    if not skip_nan:
        index, upper = (
            jnp.where(missing.any(-1), missing.argmax(-1), each) for each in (index, upper)
        )
    value = _pick(rows, index)
    if not lower:
        value = jnp.where(index == upper, value, ((value + _pick(rows, upper)) / 2).astype(x.dtype))
    if skip_nan and jnp.issubdtype(x.dtype, jnp.floating):  # A row of NaNs gets no gradient.
        value = jnp.where(missing.all(-1), jnp.nan, value)
        index = jnp.where(missing.all(-1), -1, index)
    return value.reshape(shape), index.astype(int).reshape(shape)


def _middle(x: Tensor, axis: Any, keepdim: bool, mode: str, skip_nan: bool) -> Any:
    require(not isinstance(axis, list | tuple) or axis, "the list of axes is empty")
    lower = one_of(mode, ("avg", "min"), "mode") == "min"
    value, index = _median(
        x, axes=as_axes(axis), keepdim=bool(keepdim), lower=lower, skip_nan=skip_nan
    )
    return (value, index) if lower and isinstance(axis, int) else value


def _lower_for_pytorch(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    if ("input" in kwargs or "dim" in kwargs) and len(args) < 4:
        kwargs.setdefault("mode", "min")
    return args


@api(method=True, out=True, overload=_lower_for_pytorch)
def median(
    x: Tensor, axis: int | None = None, keepdim: bool = False, mode: str = "avg", name: Name = None
) -> Any:
    """The median. Mode "min" takes the lower of two middle values, and with an axis its index."""
    require(axis is None or isinstance(axis, int), f"axis must be None or an int, got {axis!r}")
    return _middle(
        cast_to(x, float32) if mode == "avg" and x.dtype is not float64 else x,
        axis,
        keepdim,
        mode,
        False,
    )


@api(method=True, in_graphs="int float")
def nanmedian(
    x: Tensor, axis: AxesLike = None, keepdim: bool = False, mode: str = "avg", name: Name = None
) -> Any:
    """Like `median`, of the values that are not NaN."""
    return _middle(x, axis, keepdim, mode, True)


@kernel
def _quantile(
    x: Array, q: Array, *, axes: Axes, keepdim: bool, method: str, skip_nan: bool
) -> Array:
    fault((q < 0) | (q > 1), "q must be in [0, 1]")
    rows, shape = _gathered(x, axes, keepdim)
    shape = shape if q.size == 1 else [q.size, *shape]
    if rows.shape[-1] == 0:
        return jnp.full(shape, jnp.nan, x.dtype)
    missing = jnp.isnan(rows).sum(-1, keepdims=True)
    position = q.ravel().astype(x.dtype) * jnp.maximum(rows.shape[-1] - missing - 1, 0).astype(
        x.dtype
    )
    if not skip_nan:
        position = jnp.where(missing > 0, rows.shape[-1] - 1, position)
    ordered = jnp.sort(rows, -1)
    below, above, nearest = (
        jnp.take_along_axis(ordered, to_whole(position).astype(int), -1)
        for to_whole in (jnp.floor, jnp.ceil, jnp.round)
    )
    linear = below + (position - jnp.floor(position)) * (above - below)
    choices = {
        "linear": linear,
        "lower": below,
        "higher": above,
        "nearest": nearest,
        "midpoint": (below + above) / 2,
    }
    return jnp.moveaxis(choices[one_of(method, choices, "interpolation")], -1, 0).reshape(shape)


def _quantiles(x: Tensor, q: Any, axis: Any, keepdim: bool, method: str, skip_nan: bool) -> Tensor:
    require(
        isinstance(q, int | float | list | tuple | Tensor),
        f"q cannot be {type(q).__name__}",
        TypeError,
    )
    q = as_tensor(q, x.dtype)
    require(q.ndim <= 1 and q.size, f"q must be a number or a list of them, got shape {q.shape}")
    return _quantile(
        x, q, axes=as_axes(axis), keepdim=bool(keepdim), method=method, skip_nan=skip_nan
    )


@api(method=True, out=True)
def quantile(
    x: Tensor,
    q: Any,
    axis: AxesLike = None,
    keepdim: bool = False,
    interpolation: str = "linear",
    name: Name = None,
) -> Tensor:
    """Quantiles over `axis`; several make a new first axis."""
    return _quantiles(x, q, axis, keepdim, interpolation, False)


@api(method=True, out=True)
def nanquantile(
    x: Tensor,
    q: Any,
    axis: AxesLike = None,
    keepdim: bool = False,
    interpolation: str = "linear",
    name: Name = None,
) -> Tensor:
    """Like `quantile`, of the values that are not NaN."""
    return _quantiles(x, q, axis, keepdim, interpolation, True)
