"""Cutting tensors into parts, which are views or copies as they are in Paddle."""

from __future__ import annotations

import builtins
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api, method
from ..._core.authoring.args import IntLike, Name, ShapeLike, as_int, as_ints, axis_index
from ..._core.backends.forms import PLAIN, Form
from ..._core.base.errors import out_of_range, require
from ..._core.base.spec import Spec
from ..._core.engine.kernel import kernel
from ..._core.engine.state import in_dynamic_mode
from ..._core.engine.tensor import Tensor
from ..forms import cut
from ..indexing import alias_part, sliced, with_item


def _index(x: Tensor, by_axis: Iterable[tuple[int, Any]]) -> tuple[Any, ...]:
    index = [builtins.slice(None)] * x.ndim
    for axis, item in by_axis:
        index[axis_index(axis, x.ndim)] = item
    return tuple(index)


def _bounds(values: Any) -> list[Any]:
    return list(values) if isinstance(values, list | tuple) else list(as_ints(values))


def _slices(
    x: Tensor, axes: Sequence[int], starts: Any, ends: Any, strides: Any
) -> tuple[Any, ...]:
    columns = [_bounds(each) for each in (starts, ends, strides)]
    require(
        all(len(each) == len(axes) for each in columns),
        f"there must be a start and an end for each of the axes {axes}",
    )
    return _index(x, zip(axes, map(builtins.slice, *columns), strict=True))


@api(method=True)
def slice(input: Tensor, axes: Sequence[int], starts: ShapeLike, ends: ShapeLike) -> Tensor:
    """The part from `starts` to `ends` along `axes`."""
    require(isinstance(axes, list | tuple) and axes, f"axes must be a non-empty list, got {axes}")
    return sliced(input, _slices(input, axes, starts, ends, [1] * len(axes)))


@api(method=True)
def strided_slice(
    x: Tensor,
    axes: Sequence[int],
    starts: ShapeLike,
    ends: ShapeLike,
    strides: ShapeLike,
    name: Name = None,
) -> Tensor:
    """The part from `starts` to `ends` along `axes`, in steps of `strides`."""
    return sliced(x, _slices(x, axes, starts, ends, strides))


@api(method=True)
def slice_scatter(
    x: Tensor,
    value: Tensor,
    axes: Sequence[int],
    starts: ShapeLike,
    ends: ShapeLike,
    strides: ShapeLike,
    name: Name = None,
) -> Tensor:
    """`x` with `value` in place of a `strided_slice`."""
    return with_item(x, _slices(x, axes, starts, ends, strides), value)


@api(method=True, alias={"src": "values"})
def select_scatter(x: Tensor, values: Tensor, axis: int, index: int, name: Name = None) -> Tensor:
    """`x` with `values` at one index of `axis`."""
    if not x.size:
        return x.clone()
    at = _index(x, [(axis, index)])
    wanted = x[at].shape
    require(
        values.shape == wanted or -1 in wanted,
        f"the slice has shape {wanted}, but the values have {values.shape}",
        RuntimeError,
    )
    return with_item(x, at, values)


@api(method=True)
def narrow(input: Tensor, dim: int, start: IntLike, length: int) -> Tensor:
    """`length` elements from `start` along one axis."""
    size, start = input.shape[axis_index(dim, input.ndim, out_of_range)], as_int(start)
    require(
        size < 0 or -size <= start <= size,
        f"start {start} is outside an axis of {size}",
        AssertionError,
    )
    start += size if start < 0 else 0
    require(
        length >= 0 and (size < 0 or start + length <= size),
        f"{length} elements from {start} leave an axis of {size}",
        AssertionError,
    )
    return slice(input, [dim], [start], [start + length])


@kernel(infer=lambda x, shape, offsets: Spec(shape, x.dtype))
def _crop(x: Array, *, shape: tuple[int, ...], offsets: tuple[int, ...]) -> Array:
    ends = [
        whole if size == -1 else start + size
        for whole, size, start in zip(x.shape, shape, offsets, strict=True)
    ]
    return lax.slice(x, offsets, ends)


@api
def crop(
    x: Tensor, shape: ShapeLike | None = None, offsets: ShapeLike | None = None, name: Name = None
) -> Tensor:
    """The block of `shape` that starts at `offsets`; a size of -1 reaches the end."""
    return _crop(
        x,
        shape=(-1,) * x.ndim if shape is None else as_ints(shape),
        offsets=(0,) * x.ndim if offsets is None else as_ints(offsets),
    )


def _section_sizes(total: int, sections: Any) -> list[int]:
    if not isinstance(sections, tuple):
        require(
            sections > 0 and total % sections == 0,
            f"an axis of {total} does not split into {sections} equal parts",
        )
        return [total // sections] * sections
    require(sections.count(-1) <= 1, f"only one of the sections {list(sections)} may be -1")
    sizes = [total - sum(sections) - 1 if size == -1 else size for size in sections]
    require(
        sum(sizes) == total and all(size >= 0 for size in sizes),
        f"sections {list(sections)} do not add up to {total}",
    )
    return sizes


def _split_in_numpy(x: Any, *, sections: Any, axis: int) -> Any:
    return cut(x, _section_sizes(x.shape[axis], sections), axis % x.ndim)


def _split_gradient(_: Any, dys: Any, x: Any, *, sections: Any, axis: int) -> Any:
    dx = np.empty_like(x, order="C")
    for part, dy in zip(_split_in_numpy(dx, sections=sections, axis=axis), dys, strict=True):
        part[...] = 0 if dy is None else dy
    return (dx,)


@kernel(on_sizes="moves_first", in_numpy=Form(_split_in_numpy, _split_gradient, dtypes=PLAIN))
def _split(x: Array, *, sections: Any, axis: int) -> Sequence[Array]:
    axis = axis_index(axis, x.ndim)
    return lax.split(x, _section_sizes(x.shape[axis], sections), axis)


def _aliased(x: Tensor, parts: Sequence[Tensor], axis: int, items: Iterable[Any]) -> list[Tensor]:
    """Make the outputs of one kernel views of `x`, so that they share one backward step."""
    if in_dynamic_mode():
        for part, item in zip(parts, items, strict=True):
            alias_part(x, part, _index(x, [(axis, item)]))
    return list(parts)


@api(method=True)
def split(x: Tensor, num_or_sections: Any, axis: IntLike = 0, name: Name = None) -> list[Tensor]:
    """Copies of equal parts, or of parts of the given sizes, of which one may be -1."""
    require(
        isinstance(num_or_sections, int | np.integer | list | tuple),
        f"num_or_sections cannot be {type(num_or_sections).__name__}",
        TypeError,
    )
    sections = (
        as_ints(num_or_sections)
        if isinstance(num_or_sections, list | tuple)
        else int(num_or_sections)
    )
    return list(_split(x, sections=sections, axis=as_int(axis)))


@method
def split_with_sizes(self: Tensor, split_sizes: Sequence[int], dim: int = 0) -> list[Tensor]:
    """Views of parts of the given sizes."""
    require(all(size >= 0 for size in split_sizes), f"a size in {split_sizes} is negative")
    ends = list(itertools.accumulate(split_sizes))
    parts = split(self, list(split_sizes), dim)
    return _aliased(self, parts, dim, map(builtins.slice, [0, *ends], ends))


@api(method=True)
def chunk(x: Tensor, chunks: int, axis: IntLike = 0, name: Name = None) -> list[Tensor]:
    """`chunks` equal parts."""
    return split(x, chunks, axis)


@api(
    method=True,
    alias={
        "indices_or_sections": "num_or_indices",
        "indices": "num_or_indices",
        "sections": "num_or_indices",
    },
)
def tensor_split(x: Tensor, num_or_indices: Any, axis: int = 0, name: Name = None) -> list[Tensor]:
    """Copies of nearly equal parts, or views of the parts between the given indices."""
    require(x.ndim > 0, "a 0-D tensor cannot be split")
    cuts, total = num_or_indices, x.shape[axis_index(as_int(axis), x.ndim)]
    if isinstance(cuts, int):
        require(cuts > 0, f"cannot make {cuts} parts")
        sizes = [total // cuts + (part < total % cuts) for part in range(cuts)]
        return split(x, sizes if total >= 0 else cuts, axis)
    require(isinstance(cuts, list | tuple), f"expected a number or indices, got {cuts!r}")
    return [
        sliced(x, _index(x, [(as_int(axis), builtins.slice(*pair))]))
        for pair in itertools.pairwise([0, *cuts, None])
    ]


@api(method=True)
def vsplit(x: Tensor, num_or_indices: Any, name: Name = None) -> list[Tensor]:
    """`tensor_split` along axis 0."""
    require(x.ndim >= 2, f"vsplit needs 2 axes, got shape {x.shape}")
    return tensor_split(x, num_or_indices, 0)


@api(method=True)
def hsplit(x: Tensor, num_or_indices: Any, name: Name = None) -> list[Tensor]:
    """`tensor_split` along axis 1, or 0 for a vector."""
    return tensor_split(x, num_or_indices, int(x.ndim > 1))


@api(method=True)
def dsplit(x: Tensor, num_or_indices: Any, name: Name = None) -> list[Tensor]:
    """`tensor_split` along axis 2."""
    return tensor_split(x, num_or_indices, 2)


def _unstack_gradient(wanted: Any, dys: Any, x: Any, *, axis: int, count: int) -> Any:
    parts = [None if dy is None else np.expand_dims(dy, axis) for dy in dys]
    return _split_gradient(wanted, parts, x, sections=count, axis=axis)


@kernel(
    on_sizes="moves_first",
    in_numpy=Form(
        lambda x, axis, count: np.unstack(x, axis=axis) if x.shape[axis] == count else None,
        _unstack_gradient,
        dtypes=PLAIN,
    ),
)
def _unstack(x: Array, *, axis: int, count: int) -> Sequence[Array]:
    require(x.shape[axis] == count, f"axis {axis} has {x.shape[axis]} elements, not {count}")
    return jnp.unstack(x, axis=axis)


@api(method=True)
def unstack(x: Tensor, axis: int = 0, num: int | None = None) -> list[Tensor]:
    """Copies of the slices along `axis`. In a graph, `num` gives a size that is -1."""
    require(x.ndim > 0, "a 0-D tensor has no slices")
    axis = axis_index(axis, x.ndim)
    count = x.shape[axis] if num is None else num
    require(count >= 0, f"the size of axis {axis} is not known yet; give num")
    return list(_unstack(x, axis=axis, count=count)) if count else []


@api(method=True)
def unbind(input: Tensor, axis: int = 0) -> list[Tensor]:
    """Views of the slices along `axis`."""
    parts = unstack(input, axis)
    return _aliased(input, parts, axis, range(len(parts)))
