"""Sorting, and what follows from it."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import IntLike, Name, as_int, axis_index, one_of
from ..._core.base.dtype import DTypeLike, int32, int64
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.base.spec import Spec
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..math.cumulative import along, index_dtype, optional_int
from .sorting_forms import ARG_EXTREME, SORT, TOPK


class ValuesAndIndices(NamedTuple):
    values: Tensor
    indices: Tensor


@kernel(differentiable=False, in_numpy=ARG_EXTREME)
def _arg_extreme(
    x: Array, *, axis: int | None, keepdim: bool, largest: bool, dtype: np.dtype[Any]
) -> Array:
    at = None if axis is None else axis_index(axis, x.ndim)
    found = (jnp.argmax if largest else jnp.argmin)(x, at if x.ndim else None, keepdims=keepdim)
    return found.astype(dtype)


@api(method=True)
def argmax(
    x: Tensor,
    axis: IntLike | None = None,
    keepdim: bool = False,
    dtype: DTypeLike = "int64",
    name: Name = None,
) -> Tensor:
    """The first index of the largest value along `axis`, or in the flattened tensor."""
    return _arg_extreme(
        x, axis=optional_int(axis), keepdim=bool(keepdim), largest=True, dtype=index_dtype(dtype)
    )


@api(method=True)
def argmin(
    x: Tensor,
    axis: IntLike | None = None,
    keepdim: bool = False,
    dtype: DTypeLike = "int64",
    name: Name = None,
) -> Tensor:
    """The first index of the smallest value along `axis`, or in the flattened tensor."""
    return _arg_extreme(
        x, axis=optional_int(axis), keepdim=bool(keepdim), largest=False, dtype=index_dtype(dtype)
    )


@kernel(name="argsort", in_numpy=SORT)
def sort_kernel(x: Array, *, axis: int, descending: bool) -> tuple[Array, Array]:
    values, axis = along(x, axis)
    order = jnp.argsort(values, axis, descending=descending, stable=True).astype(int)
    return jnp.take_along_axis(values, order, axis).reshape(x.shape), order.reshape(x.shape)


@api(method=True)
def sort(
    x: Tensor,
    axis: int = -1,
    descending: bool = False,
    stable: Hint[bool] = False,
    name: Name = None,
) -> Tensor:
    """The values in order, with NaN as the largest. The sort is always stable."""
    return sort_kernel(x, axis=axis, descending=bool(descending))[0]


@api(method=True)
def argsort(
    x: Tensor,
    axis: int = -1,
    descending: bool = False,
    stable: Hint[bool] = False,
    name: Name = None,
) -> Tensor:
    """The indices that sort `x`. The sort is always stable."""
    return sort_kernel(x.detach(), axis=axis, descending=bool(descending))[1]


@api(method=True, out=True)
def msort(input: Tensor) -> Tensor:
    """`sort` along the first axis."""
    return sort(input, 0)


def _top_spec(x: Spec, *, k: int, axis: int, largest: Hint[bool]) -> tuple[Spec, Spec]:
    shape = tuple(k if at == axis % x.ndim else size for at, size in enumerate(x.shape))
    return Spec(shape, x.dtype), Spec(shape, int64.np)


@kernel(infer=_top_spec, in_numpy=TOPK)
def _topk(x: Array, *, k: int, axis: int, largest: bool) -> tuple[Array, Array]:
    values, axis = along(x, axis)
    require(
        k >= 0 and (k <= values.shape[axis] or not x.size),
        f"k is {k}, but axis {axis} has {values.shape[axis]} elements",
    )
    keys = jnp.moveaxis(lax.stop_gradient(values), axis, -1)
    if largest and x.dtype == jnp.float32 and x.size:
        keys = jnp.where(keys == 0, 0, keys)  # `top_k` minds the signs of zeros and of NaN.
        order = lax.top_k(jnp.where(jnp.isnan(keys), jnp.nan, keys), k)[1]
    else:
        order = jnp.argsort(keys, -1, descending=largest, stable=True)[..., :k]
    order = jnp.moveaxis(order, -1, axis).astype(int)
    found = jnp.take_along_axis(values, order, axis)
    return (found, order) if x.ndim else (found[0], order[0])


@api(method=True, out=True)
def topk(
    x: Tensor,
    k: IntLike,
    axis: int | None = None,
    largest: bool = True,
    sorted: Hint[bool] = True,
    name: Name = None,
) -> ValuesAndIndices:
    """The `k` largest or smallest values, always in order, and their indices."""
    return ValuesAndIndices(
        *_topk(x, k=as_int(k), axis=-1 if axis is None else axis, largest=bool(largest))
    )


def _taken(values: Array, index: Array, axis: int, keep: bool) -> tuple[Array, Array]:
    pair = jnp.take_along_axis(values, index, axis), index.astype(int)
    return pair if keep else (pair[0].squeeze(axis), pair[1].squeeze(axis))


@kernel
def _kthvalue(x: Array, *, k: int, axis: int, keepdim: bool) -> tuple[Array, Array]:
    values, axis = along(x, axis)
    require(1 <= k <= values.shape[axis], f"k must be in [1, {values.shape[axis]}], got {k}")
    index = lax.slice_in_dim(jnp.argsort(values, axis), k - 1, k, axis=axis)
    return _taken(values, index, axis, keepdim and x.ndim > 0)


@api(method=True, out=True)
def kthvalue(
    x: Tensor, k: int, axis: int | None = None, keepdim: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    """The k-th smallest value, counted from 1, and its index."""
    return _kthvalue(x, k=as_int(k), axis=-1 if axis is None else axis, keepdim=bool(keepdim))


@kernel
def _mode(x: Array, *, axis: int, keepdim: bool) -> tuple[Array, Array]:
    values, axis = along(x, axis)
    order = jnp.argsort(values, axis)
    ordered = jnp.take_along_axis(lax.stop_gradient(values), order, axis)
    position = lax.broadcasted_iota(order.dtype, order.shape, axis)
    run_start = lax.cummax(jnp.where(ordered != jnp.roll(ordered, 1, axis), position, 0), axis)
    run_end = jnp.argmax(position - run_start, axis, keepdims=True)
    return _taken(values, jnp.take_along_axis(order, run_end, axis), axis, keepdim and x.ndim > 0)


@api(method=True, out=True)
def mode(
    x: Tensor, axis: int = -1, keepdim: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    """The smallest of the most frequent values, and its last index."""
    return _mode(x, axis=axis, keepdim=bool(keepdim))


@kernel(differentiable=False)
def _searchsorted(rows: Array, values: Array, *, side: str, dtype: np.dtype[Any]) -> Array:
    search = functools.partial(jnp.searchsorted, side=side)
    if rows.ndim > 1:
        require(
            rows.shape[:-1] == values.shape[:-1],
            f"the leading sizes of {list(rows.shape)} and {list(values.shape)} differ",
        )
    for _ in range(rows.ndim - 1):
        search = jax.vmap(search)
    return search(rows, values).astype(dtype)


@api(out=True, alias={"input": "values"}, in_graphs="sorted_sequence values: int float")
def searchsorted(
    sorted_sequence: Tensor,
    values: Tensor,
    out_int32: bool = False,
    right: bool = False,
    name: Name = None,
    *,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """Where each value would go in the sorted last axis."""
    if sorter is not None:
        sorted_sequence = sorted_sequence.take_along_axis(sorter, -1)
    side = one_of(side or ("right" if right else "left"), ("left", "right"), "side")
    return _searchsorted(sorted_sequence, values, side=side, dtype=int32 if out_int32 else int64)


@api(method=True, out=True, alias={"boundaries": "sorted_sequence"})
def bucketize(
    x: Tensor,
    sorted_sequence: Tensor,
    out_int32: bool = False,
    right: bool = False,
    name: Name = None,
) -> Tensor:
    """The bucket of each value, given the sorted boundaries."""
    require(
        sorted_sequence.ndim == 1, f"the boundaries must be 1-D, got shape {sorted_sequence.shape}"
    )
    return searchsorted(sorted_sequence, x, out_int32, right)
