"""Norms and distances."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import api, write_out
from ..._core.authoring.args import AxesLike, Name, as_axes, as_ints, one_of, reduced_axes
from ..._core.backends.arrays import total
from ..._core.backends.forms import Form
from ..._core.base.dtype import DTypeLike, as_dtype
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.engine.basics import cast_to, floating
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..math.elementwise import magnitude
from ..math.reduction import p_norm
from .decompositions import check_square


def _length(x: Any, *, p: float, axes: tuple[int, ...] | None, keepdim: bool) -> Any:
    return np.sqrt(total(x * x, reduced_axes(axes, x.ndim), keepdim)) if p == 2 and x.ndim else None


def _length_gradient(_: Any, dy: Any, x: Any, *, p: float, axes: Any, keepdim: Hint[bool]) -> Any:
    length = _length(x, p=p, axes=axes, keepdim=True)
    if length is None:
        return None
    return [x * np.where(length == 0, 0, dy.reshape(length.shape) / length)]


@kernel(name="p_norm", autocast="float32", saves="inputs", in_numpy=Form(_length, _length_gradient))
def _vector_norm(x: Array, *, p: float, axes: tuple[int, ...] | None, keepdim: bool) -> Array:
    return p_norm(x, p, reduced_axes(axes, x.ndim), keepdim)


@api(out=True, alias={"ord": "p"})
def vector_norm(
    x: Tensor,
    p: float = 2.0,
    axis: AxesLike = None,
    keepdim: bool = False,
    name: Name = None,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor:
    """The p-norm over `axis`."""
    require(isinstance(p, int | float), f"p must be a number, got {p!r}")
    return _vector_norm(
        floating(cast_to(x, as_dtype(dtype, x.dtype))),
        p=float(p),
        axes=as_axes(axis),
        keepdim=bool(keepdim),
    )


def _matrix_norm_of(x: Array, p: Any) -> Array:
    if p == "fro":
        return p_norm(x, 2, (-2, -1), False)
    if p in ("nuc", 2, -2):
        values = jnp.linalg.svdvals(x) if x.size else jnp.zeros((*x.shape[:-2], 0), x.real.dtype)
    else:
        values = magnitude(x).sum(-2 if p in (1, -1) else -1)
    if p == "nuc" or values.shape[-1] == 0:
        return values.sum(-1)
    return values.max(-1) if p > 0 else values.min(-1)


@kernel
def _matrix_norm(x: Array, *, p: Any, axes: tuple[int, ...], keepdim: bool) -> Array:
    axes = reduced_axes(axes, x.ndim)
    result = _matrix_norm_of(jnp.moveaxis(x, axes, (-2, -1)), p)
    return jnp.expand_dims(result, axes) if keepdim else result


_ORDERS = ("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf)


@api(out=True, alias={"ord": "p"})
def matrix_norm(
    x: Tensor,
    p: float | str = "fro",
    axis: Sequence[int] = [-2, -1],
    keepdim: bool = False,
    name: Name = None,
) -> Tensor:
    """A norm of the matrices over two axes."""
    require(
        isinstance(axis, list | tuple) and len(axis) == 2,
        f"a matrix norm takes two axes, got {axis}",
    )
    return _matrix_norm(x, p=one_of(p, _ORDERS, "p"), axes=as_ints(axis), keepdim=bool(keepdim))


@api(method=True, alias={"ord": "p", "A": "x"})
def norm(
    x: Tensor,
    p: float | str | None = None,
    axis: AxesLike = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DTypeLike | None = None,
    name: Name = None,
) -> Tensor:
    """`matrix_norm` over two axes, and otherwise `vector_norm`."""
    x, axes = cast_to(x, as_dtype(dtype, x.dtype)), as_axes(axis)
    if p == "nuc" or (axes is not None and len(axes) == 2):
        result = matrix_norm(x, "fro" if p is None else p, axes or list(range(x.ndim)), keepdim)
    else:
        require(axes is None or len(axes) == 1, f"norm takes one axis or two, got {axis}")
        result = vector_norm(x, 2.0 if p in (None, "fro") else p, axes, keepdim)  # type: ignore[arg-type]
    return result if out is None else write_out(out, result)


@kernel
def _cond(x: Array, *, p: Any) -> Array:
    if not x.size:
        return jnp.zeros(x.shape[:-2], x.dtype)
    if p in (2, -2):
        values = jnp.linalg.svdvals(x)
        return (values[..., 0] / values[..., -1]) ** (p // 2)
    check_square(x, "cond")
    return _matrix_norm_of(x, p) * _matrix_norm_of(jnp.linalg.inv(x), p)


@api(method=True)
def cond(x: Tensor, p: float | str | None = None, name: Name = None) -> Tensor:
    """The condition number of each matrix."""
    require(x.ndim >= 2, f"cond takes matrices, got shape {x.shape}")
    return _cond(x, p=one_of(2 if p is None else p, _ORDERS, "p"))


@api(method=True)
def dist(x: Tensor, y: Tensor, p: float = 2, name: Name = None) -> Tensor:
    """The p-norm of `x - y`."""
    return vector_norm(x - y, p)


@kernel
def _cdist(x: Array, y: Array, *, p: float, by_product: bool) -> Array:
    require(
        x.shape[-1] == y.shape[-1],
        f"the points of {list(x.shape)} and {list(y.shape)} differ in size",
        AssertionError,
    )
    if not by_product:
        return p_norm(x[..., :, None, :] - y[..., None, :, :], p, (-1,), False)
    squares = (x * x).sum(-1)[..., :, None] + (y * y).sum(-1)[..., None, :] - 2 * x @ y.mT
    return jnp.where(squares > 0, jnp.sqrt(jnp.where(squares > 0, squares, 1)), 0)


@api(method=True, alias={"x1": "x", "x2": "y"})
def cdist(
    x: Tensor,
    y: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
    name: Name = None,
) -> Tensor:
    """The distance from each row of `x` to each row of `y`."""
    require(
        min(x.ndim, y.ndim) >= 2 and p >= 0,
        f"cdist cannot take {x.shape}, {y.shape} and p={p}",
        AssertionError,
    )
    modes = {
        "use_mm_for_euclid_dist_if_necessary": max(x.shape[-2], y.shape[-2]) > 25,
        "use_mm_for_euclid_dist": True,
        "donot_use_mm_for_euclid_dist": False,
    }
    return _cdist(
        x, y, p=float(p), by_product=modes[one_of(compute_mode, modes, "compute_mode")] and p == 2
    )
