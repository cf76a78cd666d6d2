"""Scaling, clipping and blending."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, Operand, as_number, axis_index, check_same_dtype
from ..._core.base.errors import require
from ..._core.base.upward import from_above
from ..._core.engine.basics import cast_to, floating, widened
from ..._core.engine.kernel import kernel
from ..._core.engine.state import in_dynamic_mode, state, tracking
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import overwrite, snapshot
from .reduction import p_norm


def clipped(x: Array, low: Any, high: Any) -> Array:
    """In a kernel: `x` within its bounds, with the whole gradient at the bounds themselves."""
    if low is not None:
        x = jnp.where(x < low, jnp.asarray(low).astype(x.dtype), x)
    if high is not None:
        x = jnp.where(x > high, jnp.asarray(high).astype(x.dtype), x)
    return x


@kernel(saves="inputs", elementwise=True)
def _clip(x: Array, low: Array | None, high: Array | None) -> Array:
    return clipped(x, low, high)


@api(method=True, inplace=True, out=True, also="clamp", in_graphs="int float")
def clip(
    x: Tensor, min: Operand | None = None, max: Operand | None = None, name: Name = None
) -> Tensor:
    """`x`, limited to [min, max]."""
    bounds = [
        each if each is None or (isinstance(each, Tensor) and each.size != 1) else as_number(each)
        for each in (min, max)
    ]
    if all(isinstance(each, int | float) for each in bounds):
        require(bounds[0] <= bounds[1], f"clip needs min <= max, got {min} and {max}")  # type: ignore[operator]
    if any(
        isinstance(each, float) or (isinstance(each, Tensor) and each.dtype.is_inexact)
        for each in bounds
    ):
        x = floating(x)
    return _clip(x, *bounds)


@kernel(elementwise=True)
def _scale(x: Array, scale: Array, bias: Array, *, after: bool) -> Array:
    wide = widened(x)
    scale, bias = jnp.asarray(scale).astype(wide.dtype), jnp.asarray(bias).astype(wide.dtype)
    return (wide * scale + bias if after else (wide + bias) * scale).astype(x.dtype)


@api(method=True, inplace=True)
def scale(
    x: Tensor,
    scale: Operand = 1.0,
    bias: Operand = 0.0,
    bias_after_scale: bool = True,
    act: str | None = None,
    name: Name = None,
) -> Tensor:
    """`x * scale + bias` in the dtype of `x`, then the activation named by `act`."""
    return activated(
        _scale(x, as_number(scale), as_number(bias), after=bool(bias_after_scale)), act
    )


def activated(x: Tensor, act: str | None) -> Tensor:
    """Apply the function of `paddle.nn.functional` that an `act` argument names."""
    if act is None:
        return x
    return getattr(from_above(__name__, "functional"), act)(x)


@api(method=True)
def increment(x: Tensor, value: float = 1.0, name: Name = None) -> Tensor:
    """Add `value` to a one-element tensor, in place."""
    require(x.size in (0, 1), f"increment takes one element, got shape {x.shape}")
    with tracking(state.grad_enabled and not (x.is_leaf and in_dynamic_mode())):
        return overwrite(x, scale(snapshot(x), bias=value))


_stanh = kernel(lambda x, a, b: b * jnp.tanh(a * x), name="stanh", elementwise=True)


@api(method=True)
def stanh(x: Tensor, scale_a: float = 0.67, scale_b: float = 1.7159, name: Name = None) -> Tensor:
    """`scale_b * tanh(scale_a * x)`."""
    return _stanh(x, scale_a, scale_b)


_lerp = kernel(
    lambda x, y, weight: x + weight * (y - x), name="lerp", elementwise=True, saves="inputs"
)


@api(method=True, inplace=True, out=True, alias={"end": "y"})
def lerp(x: Tensor, y: Tensor, weight: Operand, name: Name = None) -> Tensor:
    """`x + weight * (y - x)`."""
    check_same_dtype("lerp", x, y)
    return _lerp(x, y, cast_to(weight, x.dtype) if isinstance(weight, Tensor) else weight)


@kernel(elementwise=True)
def _nan_to_num(x: Array, nan: Array, posinf: Array | None, neginf: Array | None) -> Array:
    return jnp.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)


@api(method=True, inplace=True, out=True)
def nan_to_num(
    x: Tensor,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    name: Name = None,
) -> Tensor:
    """`x` with NaN and infinities replaced; the latter by default with the dtype's extremes."""
    return _nan_to_num(x, nan, posinf, neginf)


@kernel(autocast="float32")
def _renorm(x: Array, *, p: float, axis: int, limit: float) -> Array:
    others = tuple(each for each in range(x.ndim) if each != axis_index(axis, x.ndim))
    norm = p_norm(x, p, others, True)
    return x * jnp.where(norm > limit, limit / jnp.where(norm > limit, norm, 1), 1)


@api(method=True, inplace=True, alias={"maxnorm": "max_norm"})
def renorm(x: Tensor, p: float, axis: int, max_norm: float) -> Tensor:
    """Each slice along `axis`, scaled down to a p-norm of at most `max_norm`."""
    return _renorm(x, p=float(p), axis=axis, limit=float(max_norm))
