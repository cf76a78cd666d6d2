"""Making feeds, and the argument checks that libraries borrow."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .._core.base.dtype import as_dtype
from .._core.base.errors import require
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from ..static.program import default_main_program
from ..static.scope import DenseTensor


def convert_dtype(dtype: Any) -> str:
    """The dtype's name. As in Paddle, bfloat16 is "uint16"."""
    name = as_dtype(dtype).np.name
    return "uint16" if name == "bfloat16" else name


def check_type(
    input: Any, input_name: str, expected_type: Any, op_name: str, extra_message: str = ""
) -> None:
    if not in_dynamic_mode() and not isinstance(input, expected_type):
        raise TypeError(
            f"The type of '{input_name}' in {op_name} must be {expected_type}, but received "
            f"{type(input)}. {extra_message}"
        )


def check_dtype(
    input_dtype: Any, input_name: str, expected_dtype: Any, op_name: str, extra_message: str = ""
) -> None:
    if not in_dynamic_mode() and convert_dtype(input_dtype) not in expected_dtype:
        raise TypeError(
            f"The data type of '{input_name}' in {op_name} must be {expected_dtype}, "
            f"but received {convert_dtype(input_dtype)}. {extra_message}"
        )


def check_variable_and_dtype(
    input: Any, input_name: str, expected_dtype: Any, op_name: str, extra_message: str = ""
) -> None:
    check_type(input, input_name, Tensor, op_name, extra_message)
    check_dtype(input.dtype, input_name, expected_dtype, op_name, extra_message)


def create_lod_tensor(
    data: Any, recursive_seq_lens: Sequence[Sequence[int]], place: Any
) -> DenseTensor:
    """A feed whose rows are sequences of these lengths, one after another."""
    rows = np.concatenate(data).reshape(-1, 1) if isinstance(data, list) else np.array(data)
    require(
        sum(recursive_seq_lens[-1]) == len(rows),
        f"the lengths {recursive_seq_lens[-1]} do not add up to {len(rows)} rows",
        AssertionError,
    )
    tensor = DenseTensor()
    tensor.set(rows, place)
    tensor.set_recursive_sequence_lengths(recursive_seq_lens)
    return tensor


def _as_lodtensor(data: Any, place: Any, dtype: Any = None) -> DenseTensor:
    """A feed from an array, or from numbers and their dtype."""
    if not isinstance(data, np.ndarray):
        require(dtype is not None, "a feed that is not an array needs a dtype", AssertionError)
        require(np.asarray(data).dtype != object, f"{data!r} is not made of numbers", TypeError)
        data = np.asarray(data, as_dtype(dtype).np)
    tensor = DenseTensor()
    tensor.set(data, place)
    return tensor


class DataFeeder:
    """Turns a list of samples into a feed for `Executor.run`."""

    def __init__(self, feed_list: Sequence[Any], place: Any, program: Any = None) -> None:
        self.place = place
        block = (program or default_main_program()).global_block()
        self._inputs = [block.var(each) if isinstance(each, str) else each for each in feed_list]

    def feed(self, iterable: Iterable[Sequence[Any]]) -> dict[str, Any]:
        feed = {}
        for tensor, column in zip(self._inputs, zip(*iterable, strict=True), strict=True):
            if tensor.shape.count(-1) <= 1:  # Samples of several lengths follow one another.
                column = np.concatenate(list(map(np.ravel, column))).reshape(tensor.shape)  # type: ignore[assignment]
            feed[tensor.name] = _as_lodtensor(np.array(column, tensor.dtype.np), self.place)
        return feed
