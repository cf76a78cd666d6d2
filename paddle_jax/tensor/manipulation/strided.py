"""Views that reinterpret memory: other strides, windows, diagonals and dtypes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api, method
from ..._core.authoring.args import (
    Name,
    as_ints,
    as_shape,
    axis_index,
    check_kind,
    check_same_dtype,
)
from ..._core.authoring.view_kernels import dense_layout, layout_of, view_kernel
from ..._core.base.dtype import as_dtype
from ..._core.base.errors import out_of_range, require
from ..._core.base.hints import Hint
from ..._core.engine.convert import from_host
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor, wrap
from ..._core.engine.views import share
from ..._core.engine.writes import become, overwrite, snapshot
from .shape import reshape_kernel, shape_of


def _offsets(shape: Sequence[int], strides: Sequence[int], start: int) -> Array:
    positions = jnp.full(shape, start, int)
    for axis, stride in enumerate(strides):
        positions += stride * lax.broadcasted_iota(positions.dtype, tuple(shape), axis)
    return positions


@view_kernel(
    lambda array, shape, strides, start: np.lib.stride_tricks.as_strided(array, shape, strides)
)
def _as_strided(x: Array, *, shape: tuple[int, ...], strides: tuple[int, ...], start: int) -> Array:
    if 0 in shape:
        return jnp.zeros(shape, x.dtype)
    last = start + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    require(
        min(start, *strides, 0) >= 0 and last < x.size,
        f"shape {list(shape)} with strides {list(strides)} leaves {x.size} elements",
    )
    return x.ravel()[_offsets(shape, strides, start)]


def _whole_storage(x: Tensor) -> Tensor:
    if x._view is None or x._storage is None:
        return x
    whole = wrap(x._storage._value, None if x.stop_gradient else x._storage.edge)
    share(x, whole, None, detached=False)
    return whole


@api(method=True)
def as_strided(
    x: Tensor, shape: Sequence[int], stride: Sequence[int], offset: int = 0, name: Name = None
) -> Tensor:
    """A view of the storage of `x`. Strides count elements, and `offset` bytes."""
    require(len(shape) == len(stride), f"shape {shape} and stride {stride} differ in length")
    return _as_strided(
        _whole_storage(x),
        shape=as_ints(shape),
        strides=as_ints(stride),
        start=offset // x.dtype.itemsize,
    )


def _slide(array: Any, axis: int, size: int, step: int) -> Any:
    windows = np.lib.stride_tricks.sliding_window_view(array, size, axis)
    return windows[(slice(None),) * axis + (slice(None, None, step),)]


@view_kernel(_slide)
def _tensor_unfold(x: Array, *, axis: int, size: int, step: int) -> Array:
    require(
        step > 0 and 0 <= size <= x.shape[axis],
        f"cannot take windows of {size} with step {step} from {x.shape[axis]}",
    )
    count = (x.shape[axis] - size) // step + 1
    return jnp.moveaxis(jnp.take(x, _offsets((count, size), (step, 1), 0), axis), axis + 1, -1)


@api(method=True, alias={"dimension": "axis"})
def unfold(x: Tensor, axis: int, size: int, step: int, name: Name = None) -> Tensor:
    """A view of the windows along `axis`; their elements make a new last axis."""
    return _tensor_unfold(x, axis=axis_index(axis, x.ndim), size=size, step=step)


@view_kernel(lambda array, offset, axes: array.diagonal(offset, *axes), name="diagonal")
def diagonal_kernel(x: Array, *, offset: int, axes: tuple[int, int]) -> Array:
    return jnp.diagonal(x, offset, *axes)


@api(method=True, alias={"dim1": "axis1", "dim2": "axis2"})
def diagonal(
    x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None
) -> Tensor:
    """A view of a diagonal, as the last axis."""
    axes = axis_index(axis1, x.ndim, out_of_range), axis_index(axis2, x.ndim, out_of_range)
    require(
        x.ndim >= 2 and axes[0] != axes[1],
        f"axes {axis1} and {axis2} of {x.shape} have no diagonal",
    )
    return diagonal_kernel(x, offset=offset, axes=axes)


@api(method=True, inplace=True)
def fill_diagonal_tensor(
    x: Tensor, y: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1, name: Name = None
) -> Tensor:
    """`x` with `y` on a diagonal."""
    check_same_dtype("fill_diagonal_tensor", x, y)
    wanted = diagonal(x, offset, dim1, dim2).shape
    require(
        y.shape in (wanted, [1, *wanted]) or -1 in wanted,
        f"the diagonal has shape {wanted}, but y has {y.shape}",
        AssertionError,
    )
    return diagonal_kernel.inverse(
        x, y.reshape(wanted) if y.ndim > len(wanted) else y, offset=offset, axes=(dim1, dim2)
    )


@api(method=True, alias={"src": "y", "dim1": "axis1", "dim2": "axis2"})
def diagonal_scatter(
    x: Tensor, y: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None
) -> Tensor:
    """`x` with `y` on a diagonal."""
    require(x.ndim >= 2, f"a diagonal needs two axes, got shape {x.shape}", AssertionError)
    return fill_diagonal_tensor(x, y, offset, axis1, axis2)


@kernel
def _fill_diagonal(x: Array, value: Array, *, offset: int, wrap: bool) -> Array:
    step, width = sum(x.shape[-1] ** power for power in range(x.ndim)), x.shape[-1]
    positions = np.arange(0, x.size if wrap or x.ndim > 2 else min(x.size, width * width), step)
    columns = positions % width + offset
    positions = positions[(columns >= 0) & (columns < width)] + offset
    return x.ravel().at[positions].set(jnp.asarray(value).astype(x.dtype)).reshape(x.shape)


@method
def fill_diagonal_(
    x: Tensor, value: float, offset: int = 0, wrap: bool = False, name: Name = None
) -> Tensor:
    """Set a diagonal to `value`. With `wrap`, it starts again below in a tall matrix."""
    require(
        x.ndim == 2 or (x.ndim > 2 and len(set(x.shape)) == 1),
        f"shape {x.shape} has no main diagonal",
    )
    return overwrite(x, _fill_diagonal(snapshot(x), value, offset=offset, wrap=bool(wrap)))


def _fresh_layout(shape: Sequence[int]) -> Any:
    return np.lib.stride_tricks.as_strided(np.empty(1, np.uint8), *dense_layout(shape))


def _pairs(x: Array) -> Array:
    return jnp.stack([x.real, x.imag], -1)


def _from_pairs(x: Array) -> Array:
    require(x.shape[-1:] == (2,), f"the last axis must have size 2, got shape {list(x.shape)}")
    return lax.complex(x[..., 0], x[..., 1])


_as_real = view_kernel(
    lambda array: _fresh_layout((*array.shape, 2)), lambda _, new: _from_pairs(new), name="as_real"
)(_pairs)
_as_complex = view_kernel(
    lambda array: _fresh_layout(array.shape[:-1]), lambda _, new: _pairs(new), name="as_complex"
)(_from_pairs)


@api(method=True)
def as_real(x: Tensor, name: Name = None) -> Tensor:
    """A view of complex numbers as pairs, along a new last axis."""
    check_kind(x, "c", "as_real")
    return _as_real(x)


@api(method=True)
def as_complex(x: Tensor, name: Name = None) -> Tensor:
    """A view of the pairs along the last axis as complex numbers."""
    check_kind(x, "f", "as_complex")
    return _as_complex(x)


@api(method=True)
def view_as_real(input: Tensor) -> Tensor:
    """`as_real`, by PyTorch's name."""
    return as_real(input)


@api(method=True)
def view_as_complex(input: Tensor) -> Tensor:
    """`as_complex`, by PyTorch's name."""
    return as_complex(input)


@view_kernel(
    lambda array, dtype, width: _fresh_layout((*array.shape[:-1], width) if array.ndim else ()),
    lambda parent, new, dtype, width: new.view(parent.dtype),
    differentiable=False,
)
def _view_dtype(x: Array, *, dtype: np.dtype[Any], width: Hint[int]) -> Array:
    return x.view(dtype)


@api(
    method=True,
    varargs="shape_or_dtype",
    alias={"size": "shape_or_dtype", "dtype": "shape_or_dtype"},
)
def view(x: Tensor, shape_or_dtype: Any, name: Name = None) -> Tensor:
    """A view with another shape, or of the same bytes as another dtype."""
    if isinstance(shape_or_dtype, list | tuple):
        result = reshape_kernel(x, shape=as_ints(shape_or_dtype))
        require(
            result._storage is x._storage,
            f"these strides have no view of shape {shape_or_dtype}; use reshape",
        )
        return result
    dtype = as_dtype(shape_or_dtype)
    if dtype is x.dtype:
        return x
    return _view_dtype(
        x, dtype=dtype, width=x.shape[-1] * x.dtype.itemsize // dtype.itemsize if x.ndim else 1
    )


@api(method=True)
def view_as(x: Tensor, other: Tensor, name: Name = None) -> Tensor:
    """A view with the shape of `other`."""
    return view(x, shape_of(other))


@method
def set_(
    x: Tensor,
    source: Tensor | None = None,
    shape: Sequence[int] | None = None,
    stride: Sequence[int] | None = None,
    offset: int = 0,
    name: Name = None,
) -> Tensor:
    """Make `x` a view of the storage of `source`; without one, make it empty."""
    if source is None:
        return become(x, from_host([], x.dtype))
    require(isinstance(source, Tensor), f"source must be a Tensor, got {type(source).__name__}")
    layout = layout_of(source) if shape is None else dense_layout(shape)
    return become(x, as_strided(source, layout[0], layout[1] if stride is None else stride, offset))


@kernel
def _resize(x: Array, *, shape: tuple[int, ...]) -> Array:
    count = math.prod(shape)
    return jnp.pad(x.ravel()[:count], (0, max(count - x.size, 0))).reshape(shape)


@method
def resize_(
    x: Tensor, shape: Sequence[int], fill_zero: Hint[bool] = False, name: Name = None
) -> Tensor:
    """Give `x` another shape, cut short or extended. New elements are always zero."""
    return overwrite(x, _resize(snapshot(x), shape=as_shape(shape)))
