"""Initializers that draw nothing."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ... import tensor as ops
from ..._core.authoring.args import Name
from ..._core.base.dtype import DType
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.convert import from_host
from ..._core.engine.state import in_dynamic_mode
from ..._core.engine.tensor import Tensor
from .initializer import Initializer


@export
class Constant(Initializer):
    def __init__(self, value: float = 0.0) -> None:
        require(value is not None, "value cannot be None")
        self._value = value

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        if isinstance(self._value, Tensor) or not in_dynamic_mode():
            return ops.full(shape, self._value, dtype)
        return from_host(np.full(shape, self._value), dtype)  # No kernel to compile for each shape.


@export
class Assign(Initializer):
    def __init__(self, value: Any, name: Name = None) -> None:
        require(
            isinstance(value, np.ndarray | list | tuple | Tensor),
            f"Assign takes an array, a list or a Tensor, got {type(value).__name__}",
            TypeError,
        )
        self._value = np.array(value._array() if isinstance(value, Tensor) else value)

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        return from_host(self._value, dtype)


@export
class Dirac(Initializer):
    """A convolution filter that passes its input channels through."""

    def __init__(self, groups: int = 1, name: Name = None) -> None:
        require(
            isinstance(groups, int) and groups > 0,
            f"groups must be positive, got {groups}",
            AssertionError,
        )
        self._groups = groups

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        require(
            len(shape) in (3, 4, 5) and shape[0] % self._groups == 0,
            f"shape {list(shape)} is not a filter in {self._groups} groups",
            AssertionError,
        )
        weight = np.zeros((self._groups, shape[0] // self._groups, *shape[1:]))
        channels = np.arange(min(weight.shape[1:3]))
        weight[(slice(None), channels, channels, *(size // 2 for size in shape[2:]))] = 1  # type: ignore[index]
        return from_host(weight.reshape(shape), dtype)


@export
class Bilinear(Initializer):
    """The filter with which a transposed convolution interpolates."""

    def __init__(self) -> None:
        super().__init__()

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        require(
            len(shape) == 4 and shape[2] == shape[3],
            f"Bilinear needs a square 4-D filter, got shape {list(shape)}",
        )
        size, at = shape[3], np.arange(math.prod(shape))
        half = math.ceil(size / 2)
        centre = (2 * half - 1 - half % 2) / (2 * half)
        # The row is a true quotient, as in Paddle.
        weight = (1 - abs(at % size / half - centre)) * (1 - abs(at / size % size / half - centre))
        return from_host(weight.reshape(shape), dtype)


ConstantInitializer, NumpyArrayInitializer = Constant, Assign
