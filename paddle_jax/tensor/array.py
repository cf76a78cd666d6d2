"""Tensor arrays: lists of tensors, which a graph may index with a tensor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp

from .._core.api import api
from .._core.args import IntLike, as_int, as_number
from .._core.basics import filled_like
from .._core.convert import from_host
from .._core.dispatch import kernel
from .._core.dtype import DTypeLike, as_dtype
from .._core.errors import require, unsupported
from .._core.state import in_dynamic_mode
from .._core.tensor import Tensor
from .._core.writes import snapshot


class TensorArray(list[Any]):
    """A list whose length, in a graph, must be known while the graph is built."""

    stop_gradient = True

    def copy(self) -> TensorArray:
        return TensorArray(self)


_stack = kernel(lambda *rows: jnp.stack(rows), name="stack")


def _known(index: Any) -> int | None:
    position = as_int(index)
    return position if isinstance(position, int) else None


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

    return len(array) if in_dynamic_mode() else from_host([len(array)])


@api
def array_read(array: Sequence[Tensor], i: IntLike) -> Tensor:
    """`array[i]`."""
    position = _known(i)
    if position is None:
        return _stack(*array)[as_number(i)]
    return array[position]


@api
def array_write(x: Tensor, i: IntLike, array: Any = None) -> Any:
    """Set `array[i]`, which may be one past the end, and return the array."""
    array = TensorArray() if array is None else array
    position = _known(i)
    if position is None:
        raise unsupported(
            "writing to a tensor array at an index that is computed when the graph runs",
            "XLA's shapes are fixed; write rows of a preallocated tensor instead",
        )
    require(
        0 <= position <= len(array) or not in_dynamic_mode(),
        f"index {position} is past the end of an array of {len(array)}",
        AssertionError,
    )
    array.extend([filled_like(x, value=0)] * (position - len(array)))
    array[position : position + 1] = [snapshot(x)]
    return array
