"""Writing elements by index."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import api, write_out
from ..._core.authoring.args import (
    Name,
    Operand,
    ShapeLike,
    axis_index,
    check_index,
    check_same_dtype,
    one_of,
)
from ..._core.backends.forms import NUMBERS, PLAIN, Form
from ..._core.base.dtype import INEXACT, int64
from ..._core.base.errors import out_of_range, require
from ..._core.base.faults import fault
from ..._core.base.late_faults import raise_late_faults
from ..._core.engine.convert import as_tensor
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..creation.filled import zeros
from ..forms import assigned, assignment_gradients
from ..indexing import checked_indices, true_positions
from .gathering import along_in_numpy, along_index, axis_before_index, nd_index

_REDUCTIONS = {
    "assign": "assign",
    "add": "add",
    "sum": "add",
    "mul": "mul",
    "multiply": "mul",
    "prod": "mul",
    "mean": "mean",
    "amax": "max",
    "amin": "min",
}


def _assign_last(x: Array, index: tuple[Any, ...], values: Array) -> Array:
    """`x` with values put at coordinates in its leading axes; of duplicates, the last wins."""
    lead, rest = x.shape[: len(index)], x.shape[len(index) :]
    flat = jnp.ravel_multi_index(index, lead, mode="clip").ravel()
    order, slots = jnp.arange(flat.size), math.prod(lead)
    last = jnp.full(slots, -1).at[flat].max(order)
    flat = jnp.where(last[flat] == order, flat, slots + order)
    rows = (
        x.reshape(slots, *rest)
        .at[flat]
        .set(values.reshape(flat.size, *rest), mode="drop", unique_indices=True)
    )
    return rows.reshape(x.shape)


@jax.custom_jvp
def _multiply_at(x: Array, values: Array, index: tuple[Array, ...]) -> Array:
    return x.at[index].multiply(values)


@_multiply_at.defjvp
def _multiply_at_jvp(primals: Any, tangents: Any) -> Any:
    """JAX has no rule for duplicates. A factor's slope is the product of the other factors."""
    (x, values, index), (dx, dvalues, _) = primals, tangents
    zero = values == 0
    safe = jnp.where(zero, 1, values)
    zeros = jnp.zeros(x.shape, int).at[index].add(zero.astype(int))
    others = jnp.where(zeros[index] > zero, 0, _multiply_at(x, safe, index)[index] / safe)
    slope = (dx * _multiply_at(jnp.ones_like(x), values, index)).at[index].add(others * dvalues)
    return _multiply_at(x, values, index), slope


def reduce_at(
    x: Array, index: tuple[Any, ...], values: Array, how: str, include_self: bool = True
) -> Array:
    """In a kernel: combine `values` into `x[index]` by "add", "mul", "mean", "max" or "min"."""
    if not (x.size and values.size):
        return x
    if how == "assign":
        return _assign_last(x, index, values)
    if x.dtype == bool:
        return reduce_at(x.astype(int), index, values.astype(int), how, include_self) != 0
    counts = jnp.zeros(x.shape, int).at[index].add(1)
    if not include_self:
        limits = (
            (-jnp.inf, jnp.inf)
            if x.dtype in INEXACT
            else (jnp.iinfo(x.dtype).min, jnp.iinfo(x.dtype).max)
        )
        x = jnp.where(counts > 0, {"mul": 1, "max": limits[0], "min": limits[1]}.get(how, 0), x)
    if how == "mul":
        return _multiply_at(x, values, index)
    if how == "mean":
        total, count = (
            x.at[index].add(values),
            jnp.maximum(counts + include_self, 1).astype(x.dtype),
        )
        return total / count if x.dtype in INEXACT else total // count
    return getattr(x.at[index], how)(values)


def _plain_put(x: Any, index: Any, values: Any, axis: int, how: str, broadcast: bool) -> Any:
    """The coordinates of an assignment in which the index needs no broadcasting; or else None."""
    others = [each.shape[:axis] + each.shape[axis + 1 :] for each in (x, index)]
    fits = x.ndim and values.shape in ((), index.shape) and values.dtype == x.dtype
    if how != "assign" or not fits or (broadcast and others[0] != others[1]):
        return None
    return along_in_numpy(index, axis)


def _put_in_numpy(
    x: Any, index: Any, values: Any, *, axis: int, how: str, broadcast: bool, **_: Any
) -> Any:
    at = _plain_put(x, index, values, axis, how, broadcast)
    return at and assigned(x, at, values)


def _put_gradient(
    wanted: Any,
    dy: Any,
    x: Any,
    index: Any,
    values: Any,
    *,
    axis: int,
    how: str,
    broadcast: bool,
    **_: Any,
) -> Any:
    at = _plain_put(x, index, values, axis, how, broadcast)
    if at is None:
        return None
    dx, dvalues = assignment_gradients(wanted[::2], dy, at, values)
    return dx, None, dvalues


@kernel(in_numpy=Form(_put_in_numpy, _put_gradient, dtypes=PLAIN))
def _put_along_axis(
    x: Array,
    index: Array,
    values: Array,
    *,
    axis: int,
    how: str,
    include_self: bool,
    broadcast: bool,
) -> Array:
    shape = x.shape
    x, index, values = jnp.atleast_1d(x), jnp.atleast_1d(index), jnp.asarray(values).astype(x.dtype)
    if broadcast and all(size <= whole for size, whole in zip(index.shape, x.shape, strict=True)):
        index = jnp.broadcast_to(index, (*x.shape[:axis], index.shape[axis], *x.shape[axis + 1 :]))
    if not broadcast and values.size != 1:
        require(
            values.ndim == index.ndim,
            f"values {list(values.shape)} and indices {list(index.shape)} differ in rank",
        )
        values = values[tuple(map(slice, index.shape))]
    at = along_index(x, index, axis, "put_along_axis")
    return reduce_at(x, at, jnp.broadcast_to(values, index.shape), how, include_self).reshape(shape)


@api(method=True, inplace=True)
def put_along_axis(
    arr: Tensor,
    indices: Tensor,
    values: Any,
    axis: int,
    reduce: str = "assign",
    include_self: bool = True,
    broadcast: bool = True,
) -> Tensor:
    """`arr` with `values` put, or combined, at the positions that `indices` names along `axis`."""
    require(arr.ndim == indices.ndim, f"shapes {arr.shape} and {indices.shape} differ in rank")
    require(indices.dtype.is_integer, f"indices cannot be {indices.dtype.label}", TypeError)
    how = _REDUCTIONS[one_of(reduce, _REDUCTIONS, "reduce")]
    return _put_along_axis(
        arr,
        indices,
        as_tensor(values, arr.dtype),
        axis=axis_index(axis, arr.ndim),
        how=how,
        include_self=bool(include_self),
        broadcast=bool(broadcast),
    )


@api(method=True, inplace=True)
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """`input` with `src` added at the positions that `index` names along `dim`."""
    return put_along_axis(input, index, src, dim, "add", broadcast=False)


@api(method=True, inplace=True)
def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """`input` combined with `src` by "sum", "prod", "mean", "amax" or "amin"."""
    return put_along_axis(input, index, src, dim, reduce, include_self, broadcast=False)


def _has_a_row_each(x: Any, index: Any, updates: Any) -> bool:
    return index.shape in ((index.size,), (index.size, 1)) and updates.shape == (
        index.size,
        *x.shape[1:],
    )


def _scatter_in_numpy(x: Any, index: Any, updates: Any, *, overwrite: bool) -> Any:
    if not _has_a_row_each(x, index, updates):
        return None
    out = assigned(x, index.ravel(), updates if overwrite else 0)
    if not overwrite:
        np.add.at(out, index.ravel(), updates)
    return out


def _scatter_gradient(
    wanted: Any, dy: Any, x: Any, index: Any, updates: Any, *, overwrite: bool
) -> Any:
    if not _has_a_row_each(x, index, updates):
        return None
    rows = index.ravel()
    dx, last = assignment_gradients((wanted[0], wanted[2] and overwrite), dy, rows, updates)
    return dx, None, last if overwrite else dy[rows]


@kernel(
    autocast="float32_always", in_numpy=Form(_scatter_in_numpy, _scatter_gradient, dtypes=NUMBERS)
)
def _scatter(x: Array, index: Array, updates: Array, *, overwrite: bool) -> Array:
    updates = updates if index.ndim else updates.reshape(1, *x.shape[1:])
    require(
        index.ndim <= 1 or index.shape[1:] == (1,),
        f"the index must be 1-D, got shape {list(index.shape)}",
    )
    if not (index.size and x.size and updates.size):
        return x
    require(
        updates.shape[1:] == x.shape[1:] and len(updates) >= index.size,
        f"cannot scatter {list(updates.shape)} into {index.size} rows of {list(x.shape)}",
    )
    rows, updates = (
        checked_indices(index.ravel(), len(x), f"scatter into {list(x.shape)}"),
        updates[: index.size],
    )
    return (
        _assign_last(x, (rows,), updates) if overwrite else x.at[rows].set(0).at[rows].add(updates)
    )


def _scatter_along(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """PyTorch's form, `scatter(input, dim, index, src, reduce)`."""
    if "dim" not in kwargs and not (len(args) > 1 and isinstance(args[1], int)):
        return args
    kwargs.update(zip(("dim", "index", "src", "reduce"), args[1:], strict=False))
    kwargs["updates"] = kwargs.pop("src" if "src" in kwargs else "value")
    return args[:1]


@api(method=True, inplace=True, overload=_scatter_along)
def scatter(
    x: Tensor,
    index: Tensor,
    updates: Any,
    overwrite: bool = True,
    name: Name = None,
    out: Tensor | None = None,
    *,
    dim: int | None = None,
    reduce: str | None = None,
) -> Tensor:
    """`x` with the rows at `index` replaced: by the last update, or by the sum of them all."""
    if dim is None:
        check_index(index, "scatter")
        check_same_dtype("scatter", x, updates)
        result = _scatter(x, index, updates, overwrite=bool(overwrite))
    else:
        result = put_along_axis(x, index, updates, dim, reduce or "assign", broadcast=False)
    return result if out is None else write_out(out, result)


@kernel
def _scatter_nd_add(x: Array, index: Array, updates: Array) -> Array:
    at = nd_index(x, index, "scatter_nd_add")
    wanted = index.shape[:-1] + x.shape[len(at) :]
    if not (x.size and updates.size):
        return x
    require(
        updates.shape == wanted,
        f"the updates must have shape {list(wanted)}, got {list(updates.shape)}",
    )
    return x.at[at].add(updates) if at else x + updates.reshape(-1, *x.shape).sum(0, x.dtype)


@api(method=True)
def scatter_nd_add(x: Tensor, index: Tensor, updates: Tensor, name: Name = None) -> Tensor:
    """`x` with `updates` added at the coordinates that the last axis of `index` holds."""
    check_index(index, "scatter_nd_add")
    check_same_dtype("scatter_nd_add", x, updates)
    return _scatter_nd_add(x, index, updates)


@api(method=True)
def scatter_nd(index: Tensor, updates: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """`scatter_nd_add` into zeros of `shape`."""
    return scatter_nd_add(zeros(shape, updates.dtype), index, updates)


@kernel
def _update_slices(x: Array, index: Array, value: Array, *, axis: int, how: str) -> Array:
    front = jnp.moveaxis(jnp.atleast_1d(x), axis, 0)
    rows = checked_indices(index.ravel(), len(front), f"axis {axis} of {list(x.shape)}")
    value, shape = jnp.asarray(value).astype(x.dtype), (rows.size, *front.shape[1:])
    value = jnp.moveaxis(value, axis, 0) if value.ndim else jnp.broadcast_to(value, shape)
    require(
        value.shape == shape or not value.size,
        f"the values do not fit {rows.size} slices along axis {axis} of {list(x.shape)}",
    )
    return jnp.moveaxis(reduce_at(front, (rows,), value, how), 0, axis).reshape(x.shape)


@api(method=True, inplace=True, out=True, alias={"source": "value"}, overload=axis_before_index)
def index_add(
    x: Tensor, index: Tensor, axis: int, value: Tensor, alpha: float = 1, name: Name = None
) -> Tensor:
    """`x` with `alpha * value` added to the slices at `index`."""
    check_index(index, "index_add")
    check_same_dtype("index_add", x, value)
    return _update_slices(
        x, index, value if alpha == 1 else value * alpha, axis=axis_index(axis, x.ndim), how="add"
    )


@api(method=True, inplace=True, overload=axis_before_index)
def index_fill(x: Tensor, index: Tensor, axis: int, value: Operand, name: Name = None) -> Tensor:
    """`x` with the slices at `index` set to `value`."""
    check_index(index, "index_fill")
    require(
        not isinstance(value, Tensor) or value.ndim == 0,
        "the value must be a number or a 0-D tensor",
    )
    return _update_slices(x, index, value, axis=axis_index(axis, x.ndim), how="assign")


@api(method=True, inplace=True)
def index_copy(x: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """`x` with the slices at `index` replaced by those of `source`."""
    axis = axis_index(dim, x.ndim, out_of_range)
    require(index.ndim <= 1, f"the index must be 0-D or 1-D, got shape {index.shape}", out_of_range)
    require(index.dtype is int64, f"the index must be int64, got {index.dtype.label}", RuntimeError)
    require(x.dtype is source.dtype, f"index_copy got {x.dtype} and {source.dtype}", RuntimeError)
    require(
        source.ndim == x.ndim or 0 in (x.ndim, source.ndim),
        f"shapes {x.shape} and {source.shape} differ in rank",
        out_of_range,
    )
    count = source.shape[axis] if source.ndim else 1
    require(count == index.size, f"there are {index.size} indices for {count} slices", out_of_range)
    others = [[size for at, size in enumerate(each.shape) if at != axis] for each in (x, source)]
    require(
        others[0] == others[1],
        f"slices of shape {others[1]} do not fit those of {others[0]}",
        RuntimeError,
    )
    result = _update_slices(x, _not_negative(index), source, axis=axis, how="assign")
    raise_late_faults()  # Paddle reads these indices on the host, so on a GPU too it raises here.
    return result


@kernel(differentiable=False)
def _not_negative(index: Array) -> Array:
    fault(index < 0, "index {} is out of bounds", index, out_of_range)
    return index


@kernel
def _index_put(x: Array, value: Array, *indices: Array, how: str) -> Array:
    at = jnp.broadcast_arrays(
        *(
            checked_indices(index, size, f"index_put into {list(x.shape)}")
            for index, size in zip(indices, x.shape, strict=False)
        )
    )
    return reduce_at(x, tuple(at), jnp.broadcast_to(value, at[0].shape + x.shape[len(at) :]), how)


@api(method=True, inplace=True, alias={"values": "value"})
def index_put(
    x: Tensor, indices: Sequence[Tensor], value: Tensor, accumulate: bool = False, name: Name = None
) -> Tensor:
    """`x` with `value` put in, or added to, `x[indices]`."""
    check_same_dtype("index_put", x, value)
    arrays = [
        each
        for index in indices
        for each in (true_positions(index) if index.dtype.kind == "b" else [index])
    ]
    require(0 < len(arrays) <= x.ndim, f"cannot index shape {x.shape} by {len(arrays)} tensors")
    return _index_put(x, value, *arrays, how="add" if accumulate else "assign")
