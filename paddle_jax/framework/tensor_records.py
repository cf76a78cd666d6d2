"""Paddle's binary form of a tensor, as in .pdiparams files.

A record is a version, LoD levels, a version, a TensorDesc message with its size, and the data.
"""

from __future__ import annotations

import math
import os
import struct
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from .._core.base.dtype import DType, VarType, as_dtype

CODES = {each.label: int(each) for each in vars(VarType).values() if isinstance(each, DType)}
DTYPE_NAMES = {code: name for name, code in CODES.items()}


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _varints(data: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in data:
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield number
            number = shift = 0


def write_record(file: IO[bytes], array: Any) -> None:
    array = np.asarray(array, order="C")
    message = (
        b"\x08"
        + _varint(CODES[array.dtype.name])
        + b"".join(b"\x10" + _varint(size) for size in array.shape)
    )
    file.write(struct.pack("<IQIi", 0, 0, 0, len(message)) + message)
    file.write(array.reshape(-1).view(np.uint8).data)


def _exactly(file: IO[bytes], count: int) -> bytes:
    start = file.tell()
    if not 0 <= count <= file.seek(0, os.SEEK_END) - start:
        raise EOFError("it ends in the middle of a tensor")
    file.seek(start)
    return file.read(count)


def read_record(file: IO[bytes]) -> np.ndarray[Any, Any]:
    """The next tensor. EOFError or ValueError says what is wrong with the file."""
    version, levels = struct.unpack("<IQ", _exactly(file, 12))
    if version != 0:
        raise ValueError("it does not hold Paddle's tensors")
    for _ in range(levels):
        _exactly(file, *struct.unpack("<Q", _exactly(file, 8)))
    _, length = struct.unpack("<Ii", _exactly(file, 8))
    fields = list(_varints(_exactly(file, length)))[1::2]
    if not fields or fields[0] not in DTYPE_NAMES:
        raise ValueError("it holds a tensor of an unknown dtype")
    dtype, shape = as_dtype(DTYPE_NAMES[fields[0]]).np, fields[1:]
    return np.frombuffer(_exactly(file, math.prod(shape) * dtype.itemsize), dtype).reshape(shape)
