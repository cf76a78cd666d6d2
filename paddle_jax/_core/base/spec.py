"""Shapes and dtypes without data, and the values that stand in for arrays in a graph."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import jax
import numpy as np


class Spec(NamedTuple):
    shape: tuple[int, ...]
    """-1 is a size that is not known yet."""
    dtype: np.dtype[Any]
    weak: bool = False
    """A Python number, which takes the dtype of the array that it meets."""

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return -1 if -1 in self.shape else math.prod(self.shape)

    def abstract(self) -> jax.ShapeDtypeStruct:
        return jax.ShapeDtypeStruct(self.shape, self.dtype, weak_type=self.weak)

    def __str__(self) -> str:
        return f"{self.dtype.name}{list(self.shape)}"


class Symbol:
    """An array that has not been computed."""

    __slots__ = ("__weakref__", "dtype", "shape", "spec")

    def __init__(self, spec: Spec) -> None:
        self.spec, self.shape, self.dtype = spec, spec.shape, spec.dtype

    def note_name(self, tensor: Any) -> None:
        """The Tensor around this symbol has been given a name."""

    def note_operands(self, operands: Any) -> None:
        """The op that makes this symbol reads weights that are NumPy arrays."""

    def computed(self) -> Any:
        """The value as an op's operand: like `force`, but in whatever layout it has."""
        return self.force()

    def force(self) -> Any:
        """The array, computed now; an error if that cannot be done."""
        raise NotImplementedError


NUMBER_SPECS = {
    kind: Spec((), np.dtype(kind), kind is not bool) for kind in (bool, int, float, complex)
}


def spec_of(value: Any) -> Spec:
    """The Spec of an array, a Symbol or a Python number."""
    if isinstance(value, Symbol):
        return value.spec
    return NUMBER_SPECS.get(type(value)) or Spec(value.shape, value.dtype)
