"""Continuous distributions on an interval."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from .. import tensor as ops
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from . import constraint
from .base import Distribution, Shape, clip_probs, parameters


@export
class Uniform(Distribution):
    _constraints = {"low": constraint.real, "high": constraint.real}

    def __init__(
        self, low: Any, high: Any, name: str | None = None, validate_args: bool | None = None
    ) -> None:
        self.low, self.high = parameters(low, high)
        self.name, self.dtype = name or "Uniform", self.low.dtype
        super().__init__(self.low.shape, (), validate_args)

    @property
    def support(self) -> constraint.Constraint:
        return constraint.Range(self.low, self.high)

    @property
    def mean(self) -> Tensor:
        return (self.low + self.high) / 2

    @property
    def variance(self) -> Tensor:
        return (self.high - self.low).square() / 12

    def sample(self, shape: Shape = [], seed: int = 0) -> Tensor:
        return self.icdf(
            ops.uniform(self._drawn_shape(shape, self.low), self.dtype, 0.0, 1.0, seed)
        )

    def rsample(self, shape: Shape = []) -> Tensor:
        return self.sample(shape)

    def entropy(self) -> Tensor:
        return ops.log(self.high - self.low)

    def _inside(self, value: Tensor) -> Tensor:
        value = self._observed(value, self.low)
        return ((self.low < value) & (value < self.high)).astype(self.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._inside(value).log() - self.entropy()

    def probs(self, value: Tensor) -> Tensor:
        return self._inside(value) / (self.high - self.low)

    def cdf(self, value: Tensor) -> Tensor:
        return ((value - self.low) / (self.high - self.low)).clip(0, 1)

    def icdf(self, value: Tensor) -> Tensor:
        return value * (self.high - self.low) + self.low


@export
class ContinuousBernoulli(Distribution):
    """Between `lims` the closed forms lose all precision, and series take their place."""

    _constraints = {"probs": constraint.unit_interval}
    _support = constraint.unit_interval

    def __init__(
        self,
        probs: Any,
        lims: tuple[float, float] = (0.499, 0.501),
        validate_args: bool | None = None,
    ) -> None:
        self.probs, self.lims = clip_probs(parameters(probs)[0]), lims
        self.dtype = self.probs.dtype
        super().__init__(self.probs.shape, (), validate_args)

    def _either(self, closed: Callable[[Tensor, Tensor], Tensor], near_half: Any) -> Tensor:
        """`closed(probs, logits)` away from one half."""
        far = (self.probs <= self.lims[0]) | (self.probs > self.lims[1])
        probs = ops.where(far, self.probs, self.lims[0])
        return ops.where(far, closed(probs, probs.log() - ops.log1p(-probs)), near_half)

    def _log_constant(self) -> Tensor:
        x = (self.probs - 0.5).square()
        return self._either(
            lambda p, logit: ops.log(logit / (2 * p - 1)), math.log(2) + (4 / 3 + 104 / 45 * x) * x
        )

    @property
    def mean(self) -> Tensor:
        x = self.probs - 0.5
        return self._either(
            lambda p, logit: p / (2 * p - 1) - 1 / logit, 0.5 + (1 / 3 + 16 / 45 * x.square()) * x
        )

    @property
    def variance(self) -> Tensor:
        x = (self.probs - 0.5).square()
        return self._either(
            lambda p, logit: p * (p - 1) / (1 - 2 * p).square() + 1 / logit.square(),
            1 / 12 - (1 / 15 - 128 / 945 * x) * x,
        )

    def rsample(self, shape: Shape = []) -> Tensor:
        return self.icdf(ops.uniform(self._drawn_shape(shape, self.probs), self.dtype, 0.0, 1.0))

    def _log_density(self, value: Tensor) -> Tensor:
        return (
            value * self.probs.log() + (1 - value) * ops.log1p(-self.probs) + self._log_constant()
        )

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_density(self._observed(value, self.probs))

    def entropy(self) -> Tensor:
        return -self._log_density(self.mean)

    def cdf(self, value: Tensor) -> Tensor:
        value = value.astype(self.dtype).clip(0, 1)
        return self._either(lambda p, logit: ops.expm1(logit * value) / ops.expm1(logit), value)

    def icdf(self, value: Tensor) -> Tensor:
        value = value.astype(self.dtype)
        return self._either(lambda p, logit: ops.log1p(value * ops.expm1(logit)) / logit, value)
