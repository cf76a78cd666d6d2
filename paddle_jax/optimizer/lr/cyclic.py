"""Schedules that go up and down."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

from ..._core.authoring.args import one_of
from ..._core.base.errors import require
from ..._core.base.namespace import export
from .scheduler import LRScheduler, check_count, check_rate


def _cosine(start: float, end: float, progress: float) -> float:
    return end + (start - end) * (1 + math.cos(math.pi * progress)) / 2


def _linear(start: float, end: float, progress: float) -> float:
    return start + (end - start) * progress


@export
class CosineAnnealingDecay(LRScheduler):
    def __init__(
        self,
        learning_rate: float,
        T_max: int,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        check_count(T_max, "T_max", AssertionError)
        require(isinstance(eta_min, int | float), "eta_min must be a number", TypeError)
        self.T_max, self.eta_min = T_max, float(eta_min)
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        """Each rate is scaled from the last one, so a rate that was set by hand carries on."""
        if self.last_epoch == 0:
            return self.base_lr
        before, now = (_cosine(1, 0, (self.last_epoch - back) / self.T_max) for back in (1, 0))
        if (self.last_epoch - 1) % (2 * self.T_max) == self.T_max:
            return self.last_lr + (self.base_lr - self.eta_min) * now
        return self.eta_min + (self.last_lr - self.eta_min) * now / before

    def _get_closed_form_lr(self) -> float:
        return _cosine(self.base_lr, self.eta_min, self.last_epoch / self.T_max)


@export
class CosineAnnealingWarmRestarts(LRScheduler):
    def __init__(
        self,
        learning_rate: float,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(
            all(isinstance(each, int) and each > 0 for each in (T_0, T_mult)),
            "T_0 and T_mult must be positive ints",
            ValueError,
        )
        self.T_0, self.T_mult, self.eta_min = T_0, T_mult, eta_min
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        return _cosine(self.base_lr, self.eta_min, self.T_cur / self.T_i)

    def step(self, epoch: float | None = None) -> None:
        epoch = self.last_epoch + 1 if epoch is None else epoch
        require(epoch >= 0, f"epoch must not be negative, got {epoch}", ValueError)
        self.T_i: int = self.T_0
        self.T_cur: float = epoch % self.T_0 if self.T_mult == 1 else epoch
        while self.T_cur >= self.T_i:
            self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult
        self.last_epoch = math.floor(epoch)
        self._set(self.get_lr())


@export
class OneCycleLR(LRScheduler):
    def __init__(
        self,
        max_learning_rate: float,
        total_steps: int,
        divide_factor: float = 25.0,
        end_learning_rate: float = 0.0001,
        phase_pct: float = 0.3,
        anneal_strategy: str = "cos",
        three_phase: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        check_rate(max_learning_rate, "max_learning_rate")
        check_rate(end_learning_rate, "end_learning_rate")
        check_count(total_steps, "total_steps")
        require(isinstance(phase_pct, float), "phase_pct must be a float", TypeError)
        require(
            0 <= phase_pct <= 1 and not (three_phase and phase_pct >= 0.5),
            "phase_pct must be in [0, 1], and under 0.5 with three_phase",
            ValueError,
        )
        one_of(anneal_strategy, ("cos", "linear"), "anneal_strategy")
        first, peak = max_learning_rate / divide_factor, phase_pct * total_steps - 1
        self._knots = [
            (0, first),
            (peak, max_learning_rate),
            *[(2 * peak, first)] * three_phase,
            (total_steps - 1, end_learning_rate),
        ]
        self.total_steps, self.anneal_func = (
            total_steps,
            _cosine if anneal_strategy == "cos" else _linear,
        )
        super().__init__(first, last_epoch, verbose)

    def get_lr(self) -> float:
        require(
            self.last_epoch <= self.total_steps,
            f"stepped {self.last_epoch} times, but total_steps is {self.total_steps}",
            ValueError,
        )
        phases = list(itertools.pairwise(self._knots))
        (start, first), (end, last) = next(
            (each for each in phases if self.last_epoch <= each[1][0]), phases[-1]
        )
        return self.anneal_func(first, last, (self.last_epoch - start) / (end - start))


@export
class CyclicLR(LRScheduler):
    def __init__(
        self,
        base_learning_rate: float,
        max_learning_rate: float,
        step_size_up: int,
        step_size_down: int | None = None,
        mode: str = "triangular",
        exp_gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        down = step_size_up if step_size_down is None else step_size_down
        check_rate(max_learning_rate, "max_learning_rate")
        check_count(step_size_up, "step_size_up")
        check_count(down, "step_size_down")
        require(isinstance(exp_gamma, float), "exp_gamma must be a float", TypeError)
        one_of(scale_mode, ("cycle", "iterations"), "scale_mode")
        if scale_fn is None:
            one_of(mode, ("triangular", "triangular2", "exp_range"), "mode")
            scale_mode = "iterations" if mode == "exp_range" else "cycle"
        self.mode, self.gamma, self.scale_fn, self.scale_mode = (
            mode,
            exp_gamma,
            scale_fn or self._scale,
            scale_mode,
        )
        self.max_lr, self._up, self._down = float(max_learning_rate), step_size_up, down
        super().__init__(base_learning_rate, last_epoch, verbose)

    def _scale(self, count: float) -> float:
        return (
            self.gamma**count
            if self.mode == "exp_range"
            else 0.5 ** (count - 1)
            if self.mode == "triangular2"
            else 1.0
        )

    def get_lr(self) -> float:
        done, position = divmod(self.last_epoch, self._up + self._down)
        height = min(position / self._up, 1 - (position - self._up) / self._down)
        scale = self.scale_fn(done + 1 if self.scale_mode == "cycle" else self.last_epoch)
        return _linear(self.base_lr, self.max_lr, height * scale)
