"""The arrays of an operator test: its slots, its lengths, and bfloat16 as uint16."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ... import tensor as ops
from ..._core.base.hints import Hint
from ..._core.engine.tensor import Tensor

Array = np.ndarray[Any, Any]


def convert_float_to_uint16(float_list: Any, data_format: Hint[str] = "NCHW") -> Array:
    """The bits of bfloat16, by truncation."""
    return np.asarray(np.array(float_list, np.float32).view(np.uint32) >> 16, np.uint16)


def convert_uint16_to_float(in_list: Any) -> Array:
    return np.asarray(np.asarray(in_list).astype(np.uint32) << 16).view(np.float32)


def copy_bits_from_float_to_uint16(f: float) -> int:
    return int(convert_float_to_uint16(f))


def is_named_list(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(each, tuple) and isinstance(each[0], str) for each in value
    )


def flat(slots: Mapping[str, Any]) -> dict[str, Array]:
    """Arrays by their own names. A slot holds one, one with its LoD, or a list of named ones."""
    pairs = [
        pair
        for slot, value in slots.items()
        for pair in (value if is_named_list(value) else [(slot, value)])
    ]
    return {
        name: np.asarray(value[0] if isinstance(value, tuple) else value)
        for name, value in pairs
        if value is not None
    }


def lengths_of(slots: Mapping[str, Any]) -> dict[str, Any]:
    """The innermost level of each slot's LoD, as the attribute that the operator table reads."""
    found = {}
    for slot, value in slots.items():
        if isinstance(value, tuple) and len(value[1]):
            found[f"{slot}@LOD"] = value[1][-1]
        elif is_named_list(value) and value and isinstance(value[0][1], tuple):
            found[f"{slot}@LOD"] = [each[1][-1] for _, each in value]
    return found


def as_floats(array: Array) -> Array:
    return convert_uint16_to_float(array) if array.dtype == np.uint16 else array


def widened(array: Array) -> Array:
    array = as_floats(array)
    return array.astype({"f": np.float64, "c": np.complex128}.get(array.dtype.kind, array.dtype))


def as_tensor(array: Array) -> Tensor:
    return ops.to_tensor(as_floats(array), "bfloat16" if array.dtype == np.uint16 else array.dtype)


def rounding(array: Array) -> float:
    """What a different order of summation may leave in an element that should be zero."""
    if array.dtype.kind not in "fc":
        return 0
    return (
        4
        * float(np.finfo(array.dtype).eps)
        * float(np.abs(array[np.isfinite(array)]).max(initial=0))
    )


def noise(gradient: Array) -> float:
    """What rounding may leave of a gradient that is zero."""
    return 1e-9 if gradient.dtype in (np.float64, np.complex128) else 1e-6


def smallest(array: Array) -> float:
    return float(np.finfo(as_floats(array).dtype).smallest_normal)
