"""Ops that move or merge the stored values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from .. import tensor as ops
from .._core.authoring.api import api
from .._core.authoring.args import Name, as_ints
from .._core.base.dtype import DTypeLike
from .._core.base.errors import require
from .._core.engine.tensor import Tensor
from .tensor import SparseTensor, coalesced, coordinates_of, flat_positions, merged, sparse_operand


@api
def coalesce(x: Tensor, name: Name = None) -> SparseTensor:
    """Sorted by index, with the values at equal indices added up."""
    return coalesced(sparse_operand(x, "coalesce"))


@api
def transpose(x: Tensor, perm: Sequence[int], name: Name = None) -> SparseTensor:
    """The axes in another order."""
    x = sparse_operand(x, "transpose")
    perm, count = [each % x.ndim for each in perm], x.sparse_dim()
    require(
        sorted(perm) == list(range(x.ndim)) and max(perm[:count]) < count,
        f"{perm} does not permute the {count} sparse axes among themselves",
    )
    entries = x.entries.transpose([0, *(each - count + 1 for each in perm[count:])])
    return merged(x.coordinates[perm[:count]], entries, [x.shape[each] for each in perm], x.csr)


@api
def reshape(x: Tensor, shape: Sequence[int], name: Name = None) -> SparseTensor:
    """Another shape, in which -1 is inferred and 0 keeps a size. Dense axes stay as they are."""
    x = sparse_operand(x, "reshape")
    sizes = [size or x.shape[axis] for axis, size in enumerate(shape)]
    sizes = [x.size // max(-math.prod(sizes), 1) if size == -1 else size for size in sizes]
    count = len(sizes) - x.dense_dim()
    require(
        math.prod(sizes) == x.size and sizes[count:] == x.entries.shape[1:],
        f"cannot reshape {x.shape} to {list(shape)}",
    )
    positions = flat_positions(x.coordinates, x.shape[: x.sparse_dim()])
    return SparseTensor(
        coordinates_of(positions, sizes[:count]), x.entries, sizes, x.csr, x.coalesced
    )


@api
def slice(x: Tensor, axes: Any, starts: Any, ends: Any, name: Name = None) -> SparseTensor:
    """The part from `starts` to `ends` along sparse axes."""
    x = sparse_operand(x, "slice")
    shape, corner = list(x.shape), [0] * x.sparse_dim()
    for axis, start, end in zip(as_ints(axes), as_ints(starts), as_ints(ends), strict=True):
        require(axis % x.ndim < len(corner), f"axis {axis} is not sparse")
        kept = range(shape[axis])[start:end]
        shape[axis], corner[axis % x.ndim] = len(kept), kept.start
    moved = x.coordinates - ops.to_tensor(corner, x.coordinates.dtype).unsqueeze(1)
    inside = (moved >= 0) & (moved < ops.to_tensor(shape[: len(corner)], moved.dtype).unsqueeze(1))
    chosen = inside.all(0).nonzero().flatten()
    return SparseTensor(moved[:, chosen], x.entries[chosen], shape, x.csr, x.coalesced)


@api
def sum(
    x: Tensor,
    axis: Any = None,
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
    name: Name = None,
) -> SparseTensor:
    """The sum along some axes, or all. A CSR result keeps its axes."""
    x = sparse_operand(x, "sum")
    axes = {each % x.ndim for each in as_ints(() if axis is None else axis)} or set(range(x.ndim))
    keepdim, count = keepdim or x.csr, x.sparse_dim()
    entries = x.entries.astype(
        dtype or ("int64" if x.dtype.kind == "b" or x.dtype.label == "int32" else x.dtype)
    )
    if dense := [each - count + 1 for each in axes if each >= count]:
        entries = entries.sum(dense, keepdim=keepdim)
    rows = [each for each in range(count) if keepdim or each not in axes]
    zeros = ops.zeros_like(x.coordinates[0])
    coordinates = ops.stack(
        [zeros if each in axes else x.coordinates[each] for each in rows] or [zeros]
    )
    shape = [1 if each in axes else x.shape[each] for each in rows] or [1]
    if x.csr and len(axes) == x.ndim:
        coordinates, shape = coordinates[-2:], [1, 1]
    return merged(coordinates, entries, [*shape, *entries.shape[1:]], x.csr)
