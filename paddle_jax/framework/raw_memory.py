"""Tensors from raw bytes, which is how the safetensors library reads a file."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from .._core.base.dtype import DTypeLike, as_dtype
from .._core.base.errors import require, unsupported
from .._core.base.residence import resident
from .._core.engine.tensor import Tensor, wrap


def frombuffer(buffer: Any, dtype: DTypeLike, count: int = -1, offset: int = 0) -> Tensor:
    """A copy of `count` elements, which start `offset` bytes into the buffer."""
    return wrap(resident(np.frombuffer(buffer, as_dtype(dtype).np, count, offset).copy()))


class MmapStorage:
    """The first `nbytes` of a file."""

    def __init__(self, filename: str | os.PathLike[str], nbytes: int) -> None:
        require(0 < nbytes <= os.path.getsize(filename), f"{filename} lacks {nbytes} bytes")
        self._bytes = np.memmap(filename, np.uint8, "r", shape=nbytes)

    def get_slice(
        self, dtype: DTypeLike = "uint8", start: int = 0, stop: int = -1, step: int = 1
    ) -> Tensor:
        """A copy of these bytes."""
        if as_dtype(dtype).np != np.uint8 or step != 1:
            raise unsupported("get_slice with a dtype or a step", "call view(dtype) on the bytes")
        return frombuffer(self._bytes[start : None if stop == -1 else stop], "uint8")
