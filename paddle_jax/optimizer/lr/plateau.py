"""A schedule that follows a metric."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np

from ..._core.authoring.args import one_of
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from .scheduler import LRScheduler, check_rate


@export
class ReduceOnPlateau(LRScheduler):
    """Scales the rate by `factor` once the metric has not improved for `patience` steps."""

    def __init__(
        self,
        learning_rate: float,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 0.0001,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float = 0,
        epsilon: float = 1e-08,
        verbose: bool = False,
    ) -> None:
        self.mode, self.threshold_mode = mode.lower(), threshold_mode.lower()
        one_of(self.mode, ("min", "max"), "mode")
        one_of(self.threshold_mode, ("rel", "abs"), "threshold_mode")
        require(factor < 1, f"factor must be less than 1, got {factor}", ValueError)
        check_rate(learning_rate, "learning_rate")
        self.factor, self.patience, self.threshold, self.cooldown = (
            factor,
            patience,
            threshold,
            cooldown,
        )
        self.min_lr, self.epsilon, self.verbose = min_lr, epsilon, verbose
        self.base_lr = self.last_lr = float(learning_rate)
        self.last_epoch = self.cooldown_counter = self.num_bad_epochs = 0
        self.best: float | None = None

    def state_keys(self) -> None:
        self.keys = ["cooldown_counter", "best", "num_bad_epochs", "last_epoch", "last_lr"]

    def _is_better(self, current: float, best: float) -> bool:
        margin = self.threshold * (best if self.threshold_mode == "rel" else 1)
        return current < best - margin if self.mode == "min" else current > best + margin

    def step(self, metrics: Any, epoch: int | None = None) -> None:  # type: ignore[override]
        require(
            isinstance(metrics, Tensor | np.ndarray | numbers.Real),
            f"metrics must be a number, an array or a Tensor, got {type(metrics).__name__}",
            TypeError,
        )
        require(np.size(metrics) == 1, "metrics must have one element", AssertionError)
        current = float(np.asarray(metrics).item())
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        if self.cooldown_counter > 0:
            self.cooldown_counter -= 1
            return
        if self.best is None or self._is_better(current, self.best):
            self.best, self.num_bad_epochs = current, 0
        else:
            self.num_bad_epochs += 1
        if self.num_bad_epochs > self.patience:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
            reduced = max(self.last_lr * self.factor, self.min_lr)
            if self.last_lr - reduced > self.epsilon:
                self._set(reduced)
