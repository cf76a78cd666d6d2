"""Reading elements by index."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import api, write_out
from ..._core.authoring.args import Name, as_int, axis_index, check_index, check_tensor, one_of
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..forms import gathering
from ..indexing import checked_indices, pick


def taken(x: Array, index: Array, axis: int, op: str) -> Array:
    """In a kernel: the slices along `axis`. An index out of range is an error."""
    index = checked_indices(index, x.shape[axis], f"{op} along axis {axis} of {list(x.shape)}")
    return pick(x, tuple(index if each == axis else slice(None) for each in range(x.ndim)))


def _gather_in_numpy(x: Any, index: Any, *, axis: int) -> Any:
    if index.ndim > 1 and index.shape[1:] != (1,):
        return None
    return np.take(np.atleast_1d(x), index.ravel() if index.ndim else index, axis)


@kernel(in_numpy=gathering(_gather_in_numpy))
def _gather(x: Array, index: Array, *, axis: int) -> Array:
    require(
        index.ndim <= 1 or index.shape[1:] == (1,) or not index.size,
        f"the index must be 0-D or 1-D, got shape {list(index.shape)}",
    )
    return taken(
        jnp.atleast_1d(x),
        index.ravel() if index.ndim else index,
        axis_index(axis, x.ndim),
        "gather",
    )


@api(method=True)
def gather(
    x: Any = None,
    index: Any = None,
    axis: Any = None,
    name: Name = None,
    out: Tensor | None = None,
    *,
    input: Tensor | None = None,
    dim: int | None = None,
) -> Tensor:
    """The slices at `index` along `axis`; or PyTorch's form, `gather(input, dim, index)`."""
    require(x is None or input is None, "Cannot specify both 'x' and its alias 'input' in gather()")
    x = input if x is None else x
    if isinstance(index, int):
        dim, index = index, axis
    check_tensor(x, "x", "gather")
    check_tensor(index, "index", "gather")
    check_index(index, "gather")
    if dim is None:
        result = _gather(x, index, axis=0 if axis is None else as_int(axis))
    else:
        result = take_along_axis(x, index, dim, broadcast=False)
    return result if out is None else write_out(out, result)


def axis_before_index(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """PyTorch's order, `f(input, dim, index, ...)`."""
    if len(args) < 2 or not isinstance(args[1], int):
        return args
    return (args[0], args[2] if len(args) > 2 else kwargs.pop("index"), args[1], *args[3:])


@api(method=True, out=True, overload=axis_before_index)
def index_select(x: Tensor, index: Tensor, axis: int = 0, name: Name = None) -> Tensor:
    """The slices at `index` along `axis`."""
    check_index(index, "index_select")
    return _gather(x, index if index.ndim else index.reshape([1]), axis=axis)


def nd_index(x: Array, index: Array, op: str) -> tuple[Array, ...]:
    """In a kernel: the coordinates in the last axis of `index`, checked against `x`."""
    require(
        index.ndim > 0 and index.shape[-1] <= x.ndim,
        f"{op} cannot index shape {list(x.shape)} by shape {list(index.shape)}",
    )
    return tuple(
        checked_indices(
            index[..., axis], x.shape[axis], f"{op} along axis {axis} of {list(x.shape)}"
        )
        for axis in range(index.shape[-1])
    )


@kernel(in_numpy=gathering(lambda x, index: x[np.unstack(index, axis=-1)]))
def _gather_nd(x: Array, index: Array) -> Array:
    at = nd_index(x, index, "gather_nd")
    if not at:
        return jnp.broadcast_to(x, index.shape[:-1] + x.shape)
    return pick(x, at + (slice(None),) * (x.ndim - len(at)))


@api(method=True)
def gather_nd(x: Tensor, index: Tensor, name: Name = None) -> Tensor:
    """The slices at the coordinates that the last axis of `index` holds."""
    check_index(index, "gather_nd")
    return _gather_nd(x, index)


def along_index(x: Array, index: Array, axis: int, op: str) -> tuple[Array, ...]:
    """In a kernel: full coordinates, with `index` for `axis` and its own positions elsewhere."""
    fits = all(at == axis or size <= x.shape[at] for at, size in enumerate(index.shape))
    require(
        fits, f"{op} cannot index shape {list(x.shape)} by shape {list(index.shape)}", RuntimeError
    )
    grid = list(jnp.indices(index.shape, sparse=True))
    grid[axis] = checked_indices(index, x.shape[axis], f"{op} along axis {axis} of {list(x.shape)}")
    return tuple(grid)


def along_in_numpy(index: Any, axis: int) -> tuple[Any, ...]:
    """`along_index`, for a form. NumPy checks the coordinates when it uses them."""
    grid = np.indices(index.shape, sparse=True)
    return (*grid[:axis], index, *grid[axis + 1 :])


def _take_along_in_numpy(x: Any, index: Any, *, axis: int, broadcast: bool) -> Any:
    return np.take_along_axis(x, index, axis) if broadcast else x[along_in_numpy(index, axis)]


@kernel(in_numpy=gathering(_take_along_in_numpy))
def _take_along_axis(x: Array, index: Array, *, axis: int, broadcast: bool) -> Array:
    if x.ndim == 0:
        return x
    if not broadcast:
        return pick(x, along_index(x, index, axis, "take_along_axis"))
    index = checked_indices(
        index, x.shape[axis], f"take_along_axis along axis {axis} of {list(x.shape)}"
    )
    return jnp.take_along_axis(x, index, axis, mode="promise_in_bounds")


@api(method=True, out=True, also="take_along_dim", alias={"input": "arr"})
def take_along_axis(arr: Tensor, indices: Tensor, axis: int, broadcast: bool = True) -> Tensor:
    """For each position, the element that `indices` names along `axis`."""
    require(arr.ndim == indices.ndim, f"shapes {arr.shape} and {indices.shape} differ in rank")
    require(indices.dtype.is_integer, f"indices cannot be {indices.dtype.label}", AssertionError)
    return _take_along_axis(
        arr, indices, axis=axis_index(axis, arr.ndim), broadcast=bool(broadcast)
    )


@api(method=True)
def index_sample(x: Tensor, index: Tensor) -> Tensor:
    """For each row of a matrix, the columns in that row of `index`."""
    require(x.ndim == 2, f"index_sample takes a matrix, got shape {x.shape}")
    return take_along_axis(x, index, 1)


@kernel(in_numpy=gathering(lambda x, index, mode: np.take(x, index) if mode == "raise" else None))
def _take(x: Array, index: Array, *, mode: str) -> Array:
    if mode != "raise" and x.size:
        index = index % x.size if mode == "wrap" else jnp.clip(index, 0, x.size - 1)
    return taken(x.ravel(), index, 0, "take")


@api(method=True, takes="index: small int")
def take(x: Tensor, index: Tensor, mode: str = "raise", name: Name = None) -> Tensor:
    """Elements of the flattened `x`. An index out of range may "raise", "wrap" or "clip"."""
    return _take(x, index, mode=one_of(mode, ("raise", "wrap", "clip"), "mode"))


@kernel(differentiable=False)
def _shard_index(x: Array, *, count: int, size: int, shard: int, ignore: int) -> Array:
    fault((x < 0) | (x >= count), f"index {{}} is outside [0, {count})", x)
    return jnp.where(x // size == shard, x % size, ignore)


@api(method=True)
def shard_index(
    input: Tensor, index_num: int, nshards: int, shard_id: int, ignore_value: int = -1
) -> Tensor:
    """Each index relative to shard `shard_id`, or `ignore_value` if it lies in another."""
    require(0 <= shard_id < nshards, f"shard_id must be in [0, {nshards}), got {shard_id}")
    return _shard_index(
        input, count=index_num, size=-(-index_num // nshards), shard=shard_id, ignore=ignore_value
    )
