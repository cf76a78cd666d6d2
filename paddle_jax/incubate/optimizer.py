"""Optimizers around other optimizers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._core.authoring.args import Name
from .._core.base.errors import require, unsupported
from .._core.base.namespace import inner_paths
from .._core.engine.state import in_dynamic_mode
from .._core.engine.writes import set_state
from ..optimizer import LBFGS, Optimizer

__all__ = ["LBFGS", "LookAhead"]


class LookAhead(Optimizer):
    """Every `k` steps, the weights go back to `alpha` of the way from where they were."""

    def __init__(
        self, inner_optimizer: Optimizer, alpha: float = 0.5, k: int = 5, name: Name = None
    ) -> None:
        require(
            0 <= alpha <= 1 and k > 0, "alpha must be in [0, 1], and k positive", AssertionError
        )
        super().__init__(float(alpha), inner_optimizer._all_parameters())
        self.inner_optimizer, self.alpha, self.k, self._steps = inner_optimizer, alpha, k, 0

    def _update(
        self, pairs: Sequence[Any], group: Mapping[str, Any], regularize: bool = True
    ) -> None:
        if not in_dynamic_mode():
            raise unsupported("LookAhead in a Program", "it counts steps in Python")
        self.inner_optimizer.apply_gradients(pairs)
        self._steps += 1
        for parameter, _ in pairs:
            slow = self._add_accumulator("slow", parameter)
            if self._steps == 1:
                set_state(slow, parameter)
            if self._steps % self.k == 0:
                set_state(slow, self.alpha * parameter + (1 - self.alpha) * slow)
                set_state(parameter, slow)


inner_paths(__name__, "lbfgs lookahead")
inner_paths(__name__, "line_search_dygraph", "paddle_jax.optimizer.lbfgs")
