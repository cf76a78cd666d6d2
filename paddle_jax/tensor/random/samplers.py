"""New tensors of uniform, normal and gamma noise."""

from __future__ import annotations

import math
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, Operand, ShapeLike, as_shape
from ..._core.base.dtype import DTypeLike, as_dtype, complex64, real_of
from ..._core.base.errors import require
from ..._core.base.place import PlaceLike
from ..._core.engine.basics import cast_to, widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..._core.random.generator import as_key, next_key
from ..creation.from_data import placed
from ..manipulation.shape import shape_of
from .noise import draw

Device = PlaceLike | None


def _real_noise(
    kind: str, shape: ShapeLike, dtype: DTypeLike | None, a: Any, b: Any, seed: int = 0
) -> Tensor:
    wanted = as_dtype(dtype)
    require(wanted.is_inexact, f"{kind} noise cannot be {wanted.label}", TypeError)
    if not wanted.is_complex:
        return draw(kind, shape, wanted, a, b, seed)
    if kind == "normal":
        a, b = a.real, b / math.sqrt(2)
    return draw(kind, [*as_shape(shape), 2], real_of(wanted), a, b, seed).as_complex()


@api(out=True)
def uniform(
    shape: ShapeLike,
    dtype: DTypeLike | None = None,
    min: Operand = 0,
    max: Operand = 1.0,
    seed: int = 0,
    name: Name = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
) -> Tensor:
    """Uniform values in [min, max)."""
    return placed(_real_noise("uniform", shape, dtype, min, max, seed), device, requires_grad)


@api(out=True)
def gaussian(
    shape: ShapeLike,
    mean: complex = 0.0,
    std: float = 1.0,
    seed: int = 0,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
) -> Tensor:
    """Normal values."""
    return placed(_real_noise("normal", shape, dtype, mean, std, seed), device, requires_grad)


@api(out=True, varargs="shape")
def rand(
    shape: ShapeLike,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """Uniform values in [0, 1)."""
    return placed(uniform(shape, dtype), device, requires_grad, pin_memory)


@api(out=True, varargs="shape", also="standard_normal")
def randn(
    shape: ShapeLike,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """Standard normal values."""
    return placed(gaussian(shape, dtype=dtype), device, requires_grad, pin_memory)


@api
def rand_like(
    input: Tensor,
    name: Name = None,
    *,
    dtype: DTypeLike | None = None,
    device: Device = None,
    requires_grad: bool = False,
) -> Tensor:
    """`rand` with the shape of `input`, and by default its dtype."""
    return rand(shape_of(input), dtype or input.dtype, device=device, requires_grad=requires_grad)


@api
def randn_like(
    x: Tensor,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
) -> Tensor:
    """`randn` with the shape of `x`, and by default its dtype."""
    return randn(shape_of(x), dtype or x.dtype, device=device, requires_grad=requires_grad)


@api(out=True)
def normal(
    mean: Any = 0.0, std: Any = 1.0, shape: ShapeLike | None = None, name: Name = None
) -> Tensor:
    """Normal values, in `shape` or in the shape of a Tensor `mean` or `std`."""
    like = mean if isinstance(mean, Tensor) else std
    if not isinstance(like, Tensor):
        require(shape is not None, "normal needs a shape when mean and std are numbers", TypeError)
        return gaussian(shape, mean, std, dtype=complex64 if isinstance(mean, complex) else None)  # type: ignore[arg-type]
    if isinstance(std, Tensor) and std is not like:
        std = cast_to(std, real_of(like.dtype))
        std = std.reshape_as(like) if std.size == like.size else std
    return (randn_like(like) * std + mean).detach()


@api
def log_normal(
    mean: Any = 1.0, std: Any = 2.0, shape: ShapeLike | None = None, name: Name = None
) -> Tensor:
    """Values whose logarithm is normal."""
    return normal(mean, std, shape).exp()


@kernel(differentiable=True)
def _standard_gamma(key: Array, x: Array) -> Array:
    return jnp.maximum(
        jax.random.gamma(as_key(key), widened(x), dtype=widened(x).dtype).astype(x.dtype),
        jnp.finfo(x.dtype).tiny,
    )


@api
def standard_gamma(x: Tensor, name: Name = None) -> Tensor:
    """Gamma values of concentration `x`, differentiable with respect to it."""
    return _standard_gamma(next_key(), x)
