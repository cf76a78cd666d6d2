"""Distinct values. Their number depends on the data, so the host finds them."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, as_ints, axis_index
from ..._core.base.dtype import DTypeLike
from ..._core.base.hints import Hint
from ..._core.base.spec import Spec
from ..._core.engine.kernel import Kernel, host_kernel
from ..._core.engine.tensor import Tensor
from ..math.cumulative import index_dtype


def _specs(x: Spec, *, axis: int | None, dtype: np.dtype[Any]) -> tuple[Spec, ...]:
    shape = (
        (-1,)
        if axis is None
        else tuple(-1 if at == axis % x.ndim else size for at, size in enumerate(x.shape))
    )
    return Spec(shape, x.dtype), *[Spec((-1,), dtype)] * 3


@host_kernel(_specs)
def _unique(x: Any, *, axis: int | None, dtype: np.dtype[Any]) -> tuple[Any, ...]:
    values, *rest = np.unique(x, True, True, True, axis, equal_nan=False)
    return values, *(each.ravel().astype(dtype) for each in rest)


@host_kernel(_specs)
def _unique_consecutive(x: Any, *, axis: int | None, dtype: np.dtype[Any]) -> tuple[Any, ...]:
    rows = x.ravel() if axis is None else np.moveaxis(x, axis, 0)
    starts = np.ones(len(rows), bool)
    starts[1:] = (rows[1:] != rows[:-1]).any(tuple(range(1, rows.ndim)))
    first = np.flatnonzero(starts)
    rest = first, np.cumsum(starts) - 1, np.diff(first, append=len(rows))
    return np.take(x, first, axis), *(each.astype(dtype) for each in rest)


def _chosen(find: Kernel, x: Tensor, axis: int | None, dtype: DTypeLike, *wanted: bool) -> Any:
    axis = None if axis is None else axis_index(as_ints(axis)[0], x.ndim)
    values, *rest = find(x, axis=axis if x.ndim else None, dtype=index_dtype(dtype))
    extras = list(itertools.compress(rest, wanted))
    return (values, *extras) if extras else values


@api(method=True, in_graphs="int float")
def unique(
    x: Tensor,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: DTypeLike = "int64",
    sorted: Hint[bool] = True,
    name: Name = None,
) -> Any:
    """The distinct values or slices, always sorted, with first indices, inverse and counts."""
    return _chosen(_unique, x, axis, dtype, return_index, return_inverse, return_counts)


@api(method=True)
def unique_consecutive(
    x: Tensor,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: DTypeLike = "int64",
    name: Name = None,
) -> Any:
    """`x` with each run of equal values or slices cut to one."""
    return _chosen(_unique_consecutive, x, axis, dtype, False, return_inverse, return_counts)
