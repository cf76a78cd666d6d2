"""Python and NumPy data as tensors."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..base.dtype import BY_NUMPY, DType, bfloat16, complex_of, default_dtype
from ..base.errors import invalid_argument
from ..base.place import Place
from ..base.residence import resident
from .tensor import Tensor, constant


def host_array(data: Any, dtype: DType | None = None) -> np.ndarray[Any, Any]:
    """A private copy of `data`, with the dtype that `paddle.to_tensor` would give it."""
    if isinstance(data, np.ndarray | np.generic):
        array = np.array(data, order="C", dtype=data.dtype.newbyteorder("="))
        if array.dtype == np.uint16 and dtype in (None, bfloat16):
            array = array.view(bfloat16.np)
    elif isinstance(data, bool | int | float | complex | list | tuple):
        array = np.array(data)
        if array.dtype == np.uint16 and dtype in (None, bfloat16):
            array = array.view(bfloat16.np)
        elif dtype is None and array.dtype.kind in "fc":
            dtype = default_dtype() if array.dtype.kind == "f" else complex_of(default_dtype())
    else:
        raise TypeError(
            f"cannot make a Tensor from {type(data).__name__}: "
            "give a number, a list, a tuple, a NumPy array or a Tensor"
        )
    if dtype is not None:
        array = array.real if array.dtype.kind == "c" and dtype.kind in "iuf" else array
        with np.errstate(over="ignore", invalid="ignore"):
            return array.astype(dtype.np, copy=False)
    if array.dtype not in BY_NUMPY:
        raise invalid_argument(f"cannot make a Tensor from data of dtype {array.dtype}")
    return array


def from_host(data: Any, dtype: DType | None = None, place: Place | None = None) -> Tensor:
    """A new tensor from numbers, nested lists or a NumPy array."""
    tensor = constant(resident(host_array(data, dtype), place and place.device))
    if place is not None and place.is_cuda_pinned_place():
        tensor._pinned = tensor._value
    return tensor


def as_tensor(data: Any, dtype: DType | None = None) -> Tensor:
    """A Tensor as it is; anything else as `from_host` makes it."""
    return data if isinstance(data, Tensor) else from_host(data, dtype)
