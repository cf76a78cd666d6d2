"""Tensor arrays: lists of tensors, which a graph may index with a tensor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from .._core.authoring.api import api
from .._core.authoring.args import IntLike, as_int, as_number, axis_index
from .._core.backends.forms import PLAIN, Form
from .._core.base.dtype import DTypeLike, as_dtype
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.spec import Spec
from .._core.engine.basics import filled_like
from .._core.engine.convert import from_host
from .._core.engine.kernel import Kernel, host_kernel, kernel
from .._core.engine.state import in_dynamic_mode, running, state
from .._core.engine.tensor import Tensor
from .._core.engine.writes import overwrite, snapshot
from .._core.graph.control import shaped_like
from .._core.graph.variable import Variable
from .forms import cut


def _rows_after_write(rows: Hint[Spec], x: Spec, index: Hint[Spec]) -> Spec:
    return Spec((-1, *x.shape), x.dtype)


def _write_row_in_numpy(rows: Any, x: Any, index: Any) -> Any:
    position = int(np.reshape(index, ()))
    if position < 0 or rows.shape[1:] != x.shape or rows.dtype != x.dtype:
        return None
    out = np.zeros((max(position + 1, len(rows)), *x.shape), rows.dtype)
    out[: len(rows)], out[position] = rows, x
    return out


def _write_row_gradient(_: Any, dy: Any, rows: Any, x: Any, index: Any) -> Any:
    position, drows = int(np.reshape(index, ())), dy.reshape(-1, *x.shape).copy()
    dx = drows[position].copy()
    drows[position] = 0
    return drows[: len(rows)], dx


@host_kernel(
    _rows_after_write,
    differentiable=True,
    name="array_write",
    in_numpy=Form(_write_row_in_numpy, _write_row_gradient, dtypes=PLAIN),
)
def write_row(rows: Array, x: Array, index: Any) -> Array:
    position = int(np.reshape(index, ()))
    rows = jnp.asarray(rows) if len(rows) else jnp.zeros((0, *x.shape), x.dtype)
    require(position >= 0, f"a tensor array cannot be written at {position}")
    require(
        rows.shape[1:] == x.shape,
        "a tensor array that a loop or a computed index writes to holds tensors of one shape, "
        f"got {list(rows.shape[1:])} and {list(x.shape)}",
    )
    padding = jnp.zeros((max(position + 1 - len(rows), 0), *x.shape), x.dtype)
    return jnp.concatenate([rows, padding]).at[position].set(x)


@kernel(
    name="stack",
    on_sizes="moves_all",
    in_numpy=Form(
        lambda *parts, axis: np.stack(parts, axis, casting="no"),
        lambda _, dy, *__, axis: np.unstack(dy, axis=axis),
        dtypes=PLAIN,
    ),
)
def stack_kernel(*parts: Array, axis: int) -> Array:
    return jnp.stack(parts, axis_index(axis, parts[0].ndim + 1))


def _joined(join: Callable[..., Any], *parts: Array, axis: int) -> Array:
    ranks = max(part.ndim for part in parts)
    present = [part for part in parts if part.shape != (0,) or ranks == 1]
    require(all(part.ndim for part in parts), "concat cannot take 0-D tensors; use stack")
    return join(present, axis_index(axis, ranks))


def _concat_gradient(_: Any, dy: Any, *parts: Any, axis: int) -> Any:
    return cut(dy, [part.shape[axis] for part in parts], axis % dy.ndim)


concat_kernel = Kernel(
    partial(_joined, jnp.concatenate),
    "concat",
    in_numpy=Form(partial(_joined, np.concatenate), _concat_gradient, dtypes=PLAIN),
    on_sizes="moves_all",
)


_length = kernel(
    lambda rows: np.array(rows.shape[:1]),
    name="array_length",
    shape_only=True,
    differentiable=False,
)


class TensorArray(list[Any]):
    """A list, or `rows` of one tensor once its length depends on a run of the graph."""

    stop_gradient = True
    rows: Tensor | None = None

    def __init__(self, items: Iterable[Tensor] = ()) -> None:
        super().__init__(items)
        self._home = state.mode

    def copy(self) -> TensorArray:
        twin = TensorArray(self)
        twin.rows = None if self.rows is None else snapshot(self.rows)
        return twin

    def write_row(self, x: Tensor, index: Any) -> None:
        if self.rows is None:
            with running(self._home):
                self.rows = as_rows(self, x)
            self.clear()
        overwrite(self.rows, write_row(self.rows, x, as_number(index)))


def as_rows(items: Sequence[Tensor], like: Tensor) -> Tensor:
    """The items as one tensor, whose number of rows a graph may change."""
    empty = np.zeros([0, *(max(size, 0) for size in like.shape)], like.dtype.np)
    return shaped_like(
        stack_kernel(*items, axis=0) if items else from_host(empty, like.dtype),
        Variable(Spec((-1, *like.shape), like.dtype.np)),
    )


def _known(index: Any) -> int | None:
    position = as_int(index)
    return position if isinstance(position, int) else None


def _rows(array: Any) -> Tensor | None:
    return array.rows if isinstance(array, TensorArray) else None


@api
def create_array(dtype: DTypeLike, initialized_list: Sequence[Tensor] | None = None) -> TensorArray:
    """A new tensor array."""
    as_dtype(dtype)
    items = initialized_list or ()
    valid = isinstance(items, list | tuple) and all(isinstance(each, Tensor) for each in items)
    require(valid, "initialized_list must be a list of Tensors", TypeError)
    return TensorArray(items)


@api
def array_length(array: Sequence[Tensor]) -> Any:
    """The number of tensors: an int, or in a graph a tensor."""
    if (rows := _rows(array)) is not None:
        return _length(rows)
    return len(array) if in_dynamic_mode() else from_host([len(array)])


@api
def array_read(array: Sequence[Tensor], i: IntLike) -> Tensor:
    """`array[i]`."""
    position, rows = _known(i), _rows(array)
    if rows is None and position is not None:
        return array[position]
    return (stack_kernel(*array, axis=0) if rows is None else rows)[as_number(i)]


@api
def array_write(x: Tensor, i: IntLike, array: Any = None) -> Any:
    """Set `array[i]`, which may be one past the end, and return the array."""
    array = TensorArray() if array is None else array
    position = _known(i)
    if position is None or (
        not in_dynamic_mode()
        and isinstance(array, TensorArray)
        and (array.rows is not None or array._home is not state.mode)
    ):
        array.write_row(x, i)
        return array
    require(
        0 <= position <= len(array) or not in_dynamic_mode(),
        f"index {position} is past the end of an array of {len(array)}",
        AssertionError,
    )
    array.extend([filled_like(x, value=0)] * (position - len(array)))
    array[position : position + 1] = [snapshot(x)]
    return array
