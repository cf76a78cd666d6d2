"""The sets that parameters and samples must lie in."""

from __future__ import annotations

import math
from typing import Any

from .. import linalg
from .. import tensor as ops
from .._core.engine.tensor import Tensor


class Constraint:
    def __call__(self, value: Tensor) -> Tensor:
        raise NotImplementedError

    def check(self, value: Tensor) -> Tensor:
        """For each event in `value`, whether it lies in the set."""
        return self(value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(str, vars(self).values()))})"


class Real(Constraint):
    def __call__(self, value: Tensor) -> Tensor:
        return value == value


class Range(Constraint):
    def __init__(self, lower: Any, upper: Any) -> None:
        self._lower, self._upper = lower, upper

    def __call__(self, value: Tensor) -> Tensor:
        return (value >= self._lower) & (value <= self._upper)


class IntegerInterval(Range):
    def __call__(self, value: Tensor) -> Tensor:
        return super().__call__(value.astype("float64")) & (value % 1 == 0)


class Positive(Constraint):
    """Zero is included, as in Paddle."""

    def __call__(self, value: Tensor) -> Tensor:
        return value >= 0


class Simplex(Constraint):
    def __call__(self, value: Tensor) -> Tensor:
        return (value >= 0).all(-1) & ((value.sum(-1) - 1).abs() < 1e-6)


class Square(Constraint):
    def __call__(self, value: Tensor) -> Tensor:
        if value.ndim < 2 or value.shape[-1] != value.shape[-2]:
            return ops.full(value.shape[:-2], False, "bool")
        return self._holds(value)

    def _holds(self, matrix: Tensor) -> Tensor:
        return ops.full(matrix.shape[:-2], True, "bool")


class Symmetric(Square):
    def _holds(self, matrix: Tensor) -> Tensor:
        return ops.isclose(matrix, matrix.mT, atol=1e-6).all([-2, -1])


class PositiveDefinite(Symmetric):
    def _holds(self, matrix: Tensor) -> Tensor:
        return super()._holds(matrix) & (linalg.eigvalsh(matrix) > 0).all(-1)


class LowerCholesky(Square):
    def _holds(self, matrix: Tensor) -> Tensor:
        return (ops.tril(matrix) == matrix).all([-2, -1]) & (
            ops.diagonal(matrix, 0, -2, -1) > 0
        ).all(-1)


real, positive, simplex, unit_interval = Real(), Positive(), Simplex(), Range(0, 1)
square, symmetric = Square(), Symmetric()
positive_definite, lower_cholesky = PositiveDefinite(), LowerCholesky()
nonnegative_integer = IntegerInterval(0, math.inf)
