"""The domain or codomain of a transform: a constraint, and the rank of one event."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import tensor as ops
from .._core.base.errors import require
from .._core.engine.tensor import Tensor
from . import constraint as constraints


class Variable:
    def __init__(
        self, is_discrete: bool = False, event_rank: int = 0, constraint: Any = None
    ) -> None:
        self.is_discrete, self.event_rank, self._constraint = is_discrete, event_rank, constraint

    def constraint(self, value: Tensor) -> Tensor:
        return self._constraint(value)


class Real(Variable):
    def __init__(self, event_rank: int = 0) -> None:
        super().__init__(False, event_rank, constraints.real)


class Positive(Variable):
    def __init__(self, event_rank: int = 0) -> None:
        super().__init__(False, event_rank, constraints.positive)


class Independent(Variable):
    def __init__(self, base: Variable, reinterpreted_batch_rank: int) -> None:
        super().__init__(base.is_discrete, base.event_rank + reinterpreted_batch_rank)
        self._base, self._rank = base, reinterpreted_batch_rank

    def constraint(self, value: Tensor) -> Tensor:
        holds = self._base.constraint(value)
        require(
            holds.ndim >= self._rank,
            f"the value needs at least {self._rank} dimensions",
            ValueError,
        )
        return holds.all(list(range(-self._rank, 0))) if self._rank else holds


class Stack(Variable):
    def __init__(self, vars: Sequence[Variable], axis: int = 0) -> None:
        rank = max(each.event_rank for each in vars)
        super().__init__(any(each.is_discrete for each in vars), rank + (axis + rank < 0))
        self._vars, self._axis = vars, axis

    def constraint(self, value: Tensor) -> Tensor:
        parts = zip(self._vars, ops.unstack(value, self._axis), strict=True)
        return ops.stack([each.constraint(part) for each, part in parts], self._axis)


real, positive = Real(), Positive()
