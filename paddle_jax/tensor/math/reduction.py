"""Reductions over axes."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.api import api
from ..._core.args import AxesLike, as_axes, reduced_axes
from ..._core.dispatch import kernel
from ..._core.dtype import DTypeLike, as_dtype, int64
from ..._core.tensor import Tensor


@kernel
def _sum(x: Array, *, axes: tuple[int, ...] | None, keepdim: bool, dtype: np.dtype[Any]) -> Array:
    return jnp.sum(x.astype(dtype), reduced_axes(axes, x.ndim), dtype, keepdims=keepdim)


@api(method=True, out=True)
def sum(
    x: Tensor,
    axis: AxesLike = None,
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """The sum over `axis`. Booleans and integers are summed as int64."""
    default = x.dtype if x.dtype.is_inexact else int64
    return _sum(x, axes=as_axes(axis), keepdim=bool(keepdim), dtype=as_dtype(dtype, default))
