"""Distributions over whole numbers."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np

from .. import tensor as ops
from .._core.authoring.args import check_tensor
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from . import constraint
from .base import (
    Distribution,
    ExponentialFamily,
    Shape,
    check_scalar_or_tensor,
    clip_probs,
    parameters,
    xlogy,
)


def _summed_entropy(distribution: Distribution, largest: Tensor, like: Tensor) -> Tensor:
    """The entropy, from the probabilities of 0 to `largest`."""
    values = (
        ops.arange(largest.detach().astype("int64") + 1)
        .astype(like.dtype)
        .reshape([-1] + [1] * like.ndim)
    )
    log_prob = distribution.log_prob(values)
    return -(log_prob.exp() * ops.where(log_prob.isfinite(), log_prob, 0.0)).sum(0)


@export
class Bernoulli(ExponentialFamily):
    _support = constraint.IntegerInterval(0, 1)

    def __init__(
        self, probs: Any, name: str | None = None, validate_args: bool | None = None
    ) -> None:
        (given,) = parameters(probs)
        self.probs, self.name, self.dtype = clip_probs(given), name or "Bernoulli", given.dtype
        self.logits = self.probs.log() - ops.log1p(-self.probs)
        super().__init__(given.shape, (), validate_args)
        self._check(given, constraint.unit_interval, "the parameter probs")

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, shape: Shape = []) -> Tensor:
        return ops.bernoulli(self.probs.detach().expand(self._drawn_shape(shape, self.probs)))

    def rsample(self, shape: Shape = [], temperature: float = 1.0) -> Tensor:
        """The logits of a relaxed draw: their sigmoid tends to 0 or 1 as the temperature falls."""
        is_float = isinstance(temperature, float) or in_dynamic_mode()
        require(is_float, f"temperature must be a float, got {temperature!r}", TypeError)
        uniform = ops.rand(self._drawn_shape(shape, self.probs), self.dtype)
        return (uniform.log() - ops.log1p(-uniform) + self.logits) / temperature

    def cdf(self, value: Tensor) -> Tensor:
        check_tensor(value, "value", "cdf")
        value = value.astype(self.dtype)
        return ops.where(value < 0, 0.0, ops.where(value < 1, 1 - self.probs, 1.0))

    def log_prob(self, value: Tensor) -> Tensor:
        if not in_dynamic_mode():
            check_tensor(value, "value", "log_prob")
        return self._observed(value, self.probs) * self.logits + ops.log1p(-self.probs)

    def entropy(self) -> Tensor:
        return -(self.probs * self.logits + ops.log1p(-self.probs))


@export
class Binomial(Distribution):
    _constraints = {
        "total_count": constraint.nonnegative_integer,
        "probs": constraint.unit_interval,
    }
    _support = constraint.nonnegative_integer

    def __init__(self, total_count: Any, probs: Any, validate_args: bool | None = None) -> None:
        self.probs, count = parameters(probs, total_count)
        self.total_count, self.dtype = count.astype(self.probs.dtype), self.probs.dtype
        super().__init__(self.probs.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, shape: Shape = []) -> Tensor:
        size = self._drawn_shape(shape, self.probs)
        return ops.binomial(self.total_count.expand(size), self.probs.expand(size)).astype(
            self.dtype
        )

    def log_prob(self, value: Tensor) -> Tensor:
        hits, probs = self._observed(value, self.probs), clip_probs(self.probs)
        misses = self.total_count - hits
        ways = (self.total_count + 1).lgamma() - (hits + 1).lgamma() - (misses + 1).lgamma()
        return ways + hits * probs.log() + misses * ops.log1p(-probs)

    def entropy(self) -> Tensor:
        return _summed_entropy(self, self.total_count.max(), self.probs)


@export
class Geometric(Distribution):
    """The number of failures before the first success."""

    _constraints = {"probs": constraint.unit_interval}
    _support = constraint.nonnegative_integer

    def __init__(self, probs: Any, validate_args: bool | None = None) -> None:
        check_scalar_or_tensor(probs=probs)
        (self.probs,) = parameters(probs)
        super().__init__(self.probs.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return 1 / self.probs - 1

    @property
    def variance(self) -> Tensor:
        return self.mean / self.probs

    def _count(self, k: Any) -> Tensor:
        require(
            isinstance(k, numbers.Integral | Tensor),
            f"k must be an integer or a Tensor, got {k!r}",
            TypeError,
        )
        return self._observed(k, self.probs)

    def pmf(self, k: Any) -> Tensor:
        return (1 - self.probs) ** self._count(k) * self.probs

    def log_pmf(self, k: Any) -> Tensor:
        return xlogy(self._count(k), 1 - self.probs) + self.probs.log()

    def log_prob(self, value: Tensor) -> Tensor:
        return self.log_pmf(value)

    def rsample(self, shape: Shape = []) -> Tensor:
        uniform = ops.uniform(
            self._drawn_shape(shape, self.probs),
            self.probs.dtype,
            float(np.finfo("float32").tiny),
            1.0,
        )
        return ops.floor(uniform.log() / ops.log1p(-self.probs))

    def entropy(self) -> Tensor:
        return -(xlogy(1 - self.probs, 1 - self.probs) + xlogy(self.probs, self.probs)) / self.probs

    def cdf(self, k: Any) -> Tensor:
        return 1 - (1 - self.probs) ** (self._count(k) + 1)


@export
class Poisson(Distribution):
    _constraints = {"rate": constraint.positive}
    _support = constraint.nonnegative_integer

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        (self.rate,) = parameters(rate)
        self.dtype = self.rate.dtype
        super().__init__(self.rate.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return self.rate

    @property
    def variance(self) -> Tensor:
        return self.rate

    def sample(self, shape: Shape = []) -> Tensor:
        return ops.poisson(self.rate.detach().expand(self._drawn_shape(shape, self.rate)))

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._observed(value, self.rate)
        return xlogy(value, self.rate) - self.rate - (value + 1).lgamma()

    def entropy(self) -> Tensor:
        rate = self.rate.max().clip(min=1)
        return _summed_entropy(self, rate + 30 * rate.sqrt(), self.rate)
