"""Views that change a tensor's shape or the order of its axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from jax import Array

from ..._core.api import api
from ..._core.args import ShapeLike, as_ints, axis_index
from ..._core.dispatch import kernel
from ..._core.errors import require
from ..._core.spec import Spec
from ..._core.tensor import Tensor
from ..._core.views import view_kernel


def _copied_zeros(old: Sequence[int], shape: tuple[int, ...]) -> list[int]:
    """A 0 copies the old size, unless the tensor is empty."""
    if 0 in old:
        return list(shape)
    require(0 not in shape[len(old) :], f"a 0 in {list(shape)} has no size of {list(old)} to copy")
    return [old[axis] if size == 0 else size for axis, size in enumerate(shape)]


def _new_shape(old: tuple[int, ...], shape: tuple[int, ...]) -> list[int]:
    sizes, count = _copied_zeros(old, shape), math.prod(old)
    problem = f"reshape cannot make shape {list(shape)} from {list(old)}"
    require(sizes.count(-1) <= 1, f"{problem}: only one size may be -1")
    if -1 in sizes:
        rest = math.prod(size for size in sizes if size != -1)
        require(rest != 0, f"{problem}: -1 beside a size of 0 is ambiguous")
        sizes[sizes.index(-1)] = count // rest
    require(all(size >= 0 for size in sizes) and math.prod(sizes) == count, problem)
    return sizes


@view_kernel(
    restride=lambda array, shape: array.reshape(_new_shape(array.shape, shape), copy=False),
    inverse=lambda parent, new, shape: new.reshape(parent.shape),
    may_copy=True,
    infer=lambda x, shape: Spec(tuple(_copied_zeros(x.shape, shape)), x.dtype),
)
def _reshape(x: Array, *, shape: tuple[int, ...]) -> Array:
    return x.reshape(_new_shape(x.shape, shape))


@api(method=True, inplace="view", varargs="shape")
def reshape(x: Tensor, shape: ShapeLike, name: str | None = None) -> Tensor:
    """A view with another shape, or a copy if strides cannot express it."""
    return _reshape(x, shape=as_ints(shape))


@view_kernel(
    restride=lambda array, perm: array.transpose(perm),
    inverse=lambda parent, new, perm: new.transpose(np.argsort(perm).tolist()),
)
def _transpose(x: Array, *, perm: tuple[int, ...]) -> Array:
    return x.transpose(perm)


@api(method=True, inplace="view")
def transpose(x: Tensor, perm: Sequence[int], name: str | None = None) -> Tensor:
    """A view with its axes in the order `perm`."""
    axes = tuple(axis_index(axis, x.ndim) for axis in as_ints(perm))
    require(sorted(axes) == list(range(x.ndim)), f"{perm} does not permute the axes of {x.shape}")
    return _transpose(x, perm=axes)


@kernel(shape_only=True, differentiable=False)
def _shape(x: Any) -> Any:
    return np.array(x.shape, np.int64)


@api
def shape(input: Tensor) -> Tensor:
    """The shape as an int64 tensor. In a graph it has the real sizes where `.shape` has -1."""
    return _shape(input)
