"""Schedules that rise or fall once."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..._core.base.errors import require
from ..._core.base.namespace import export
from .scheduler import LRScheduler, check_count


@export
class NoamDecay(LRScheduler):
    def __init__(
        self,
        d_model: int,
        warmup_steps: int,
        learning_rate: float = 1.0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(d_model > 0, f"d_model must be positive, got {d_model}", ValueError)
        self.d_model, self.warmup_steps = d_model, warmup_steps
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        falling = self.last_epoch**-0.5 if self.last_epoch else 1
        return (
            self.base_lr
            * self.d_model**-0.5
            * min(falling, self.warmup_steps**-1.5 * self.last_epoch)
        )


@export
class PiecewiseDecay(LRScheduler):
    def __init__(
        self,
        boundaries: Sequence[int],
        values: Sequence[float],
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(
            0 < len(boundaries) < len(values),
            "boundaries must not be empty, and values must be one longer",
            ValueError,
        )
        self.boundaries, self.values = boundaries, values
        super().__init__(last_epoch=last_epoch, verbose=verbose)

    def get_lr(self) -> float:
        return self.values[
            next((at for at, end in enumerate(self.boundaries) if self.last_epoch < end), -1)
        ]


class _WithGamma(LRScheduler):
    def __init__(
        self, learning_rate: float, gamma: float, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        self.gamma = gamma
        self._check()
        super().__init__(learning_rate, last_epoch, verbose)

    def _check(self) -> None:
        require(self.gamma < 1, f"gamma must be less than 1, got {self.gamma}", ValueError)


@export
class NaturalExpDecay(_WithGamma):
    def _check(self) -> None:
        require(self.gamma > 0, f"gamma must be positive, got {self.gamma}", AssertionError)

    def get_lr(self) -> float:
        return self.base_lr * math.exp(-self.gamma * self.last_epoch)


@export
class InverseTimeDecay(_WithGamma):
    def _check(self) -> None:
        """Any gamma will do."""

    def get_lr(self) -> float:
        return self.base_lr / (1 + self.gamma * self.last_epoch)


@export
class ExponentialDecay(_WithGamma):
    def _check(self) -> None:
        require(0 < self.gamma < 1, f"gamma must be in (0, 1), got {self.gamma}", AssertionError)

    def get_lr(self) -> float:
        return self.base_lr * self.gamma**self.last_epoch


@export
class MultiStepDecay(_WithGamma):
    def __init__(
        self,
        learning_rate: float,
        milestones: Sequence[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(
            isinstance(milestones, list | tuple), "milestones must be a list or a tuple", TypeError
        )
        require(
            all(a < b for a, b in itertools.pairwise(milestones)),
            f"milestones must increase, got {milestones}",
            ValueError,
        )
        self.milestones = milestones
        super().__init__(learning_rate, gamma, last_epoch, verbose)

    def get_lr(self) -> float:
        return self.base_lr * self.gamma ** bisect.bisect(self.milestones, self.last_epoch)


@export
class StepDecay(_WithGamma):
    def __init__(
        self,
        learning_rate: float,
        step_size: int,
        gamma: float = 0.1,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        check_count(step_size, "step_size", AssertionError)
        self.step_size = step_size
        super().__init__(learning_rate, gamma, last_epoch, verbose)

    def get_lr(self) -> float:
        return self.base_lr * self.gamma ** (self.last_epoch // self.step_size)


@export
class PolynomialDecay(LRScheduler):
    def __init__(
        self,
        learning_rate: float,
        decay_steps: int,
        end_lr: float = 0.0001,
        power: float = 1.0,
        cycle: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(
            isinstance(decay_steps, int) and decay_steps > 0 and power > 0,
            "decay_steps must be a positive int, and power positive",
            AssertionError,
        )
        self.decay_steps, self.end_lr, self.power, self.cycle = decay_steps, end_lr, power, cycle
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        span = self.decay_steps * (
            max(1, math.ceil(self.last_epoch / self.decay_steps)) if self.cycle else 1
        )
        return (self.base_lr - self.end_lr) * (
            1 - min(self.last_epoch, span) / span
        ) ** self.power + self.end_lr


@export
class LinearWarmup(LRScheduler):
    """Rises from `start_lr` to `end_lr`, then follows `learning_rate`."""

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        warmup_steps: int,
        start_lr: float,
        end_lr: float,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(
            isinstance(learning_rate, int | float | LRScheduler),
            "learning_rate must be a number or an LRScheduler",
            TypeError,
        )
        require(
            isinstance(warmup_steps, int) and warmup_steps > 0,
            f"warmup_steps must be a positive int, got {warmup_steps}",
            AssertionError,
        )
        require(
            end_lr > start_lr,
            f"end_lr {end_lr} must be greater than start_lr {start_lr}",
            AssertionError,
        )
        self.learning_rate, self.warmup_steps, self.start_lr, self.end_lr = (
            learning_rate,
            warmup_steps,
            start_lr,
            end_lr,
        )
        super().__init__(start_lr, last_epoch, verbose)

    def get_lr(self) -> float:
        if self.last_epoch < self.warmup_steps:
            return (
                self.end_lr - self.start_lr
            ) * self.last_epoch / self.warmup_steps + self.start_lr
        if not isinstance(self.learning_rate, LRScheduler):
            return self.learning_rate
        self.learning_rate.step(self.last_epoch - self.warmup_steps)
        return self.learning_rate()

    def state_dict(self) -> dict[str, Any]:
        inner = self.learning_rate
        return super().state_dict() | (
            {"LinearWarmup_LR": inner.state_dict()} if isinstance(inner, LRScheduler) else {}
        )

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        super().set_state_dict(state_dict)
        if isinstance(self.learning_rate, LRScheduler):
            self.learning_rate.set_state_dict(state_dict["LinearWarmup_LR"])


@export
class LambdaDecay(LRScheduler):
    def __init__(
        self,
        learning_rate: float,
        lr_lambda: Callable[[int], float],
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(
            callable(lr_lambda),
            f"lr_lambda must be a function, got {type(lr_lambda).__name__}",
            TypeError,
        )
        self.lr_lambda = lr_lambda
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        return self.base_lr * self.lr_lambda(self.last_epoch)


@export
class MultiplicativeDecay(LambdaDecay):
    def get_lr(self) -> float:
        return math.prod(map(self.lr_lambda, range(1, self.last_epoch + 1)), start=self.base_lr)


@export
class LinearLR(LRScheduler):
    def __init__(
        self,
        learning_rate: float,
        total_steps: int,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(
            0 < start_factor <= 1 and 0 <= end_factor <= 1,
            "start_factor must be in (0, 1], and end_factor in [0, 1]",
            ValueError,
        )
        require(total_steps > 0, f"total_steps must be positive, got {total_steps}", ValueError)
        self.total_steps, self.start_factor, self.end_factor = total_steps, start_factor, end_factor
        super().__init__(learning_rate, last_epoch, verbose)

    def _factor(self, epoch: int) -> float:
        return self.start_factor + (self.end_factor - self.start_factor) * epoch / self.total_steps

    def get_lr(self) -> float:
        if self.last_epoch == 0:
            return self.base_lr * self.start_factor
        if self.last_epoch > self.total_steps:
            return self.last_lr
        return self.last_lr * self._factor(self.last_epoch) / self._factor(self.last_epoch - 1)
