"""The gamma distribution, its special cases, and those made of its normalized draws."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np

from .. import tensor as ops
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.convert import as_tensor
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from . import constraint
from .base import ExponentialFamily, Shape, parameters


def log_beta(concentration: Tensor) -> Tensor:
    return concentration.lgamma().sum(-1) - concentration.sum(-1).lgamma()


def _gamma_draws(concentration: Tensor) -> Tensor:
    return ops.standard_gamma(concentration).clip(min=float(jnp.finfo(concentration.dtype.np).tiny))


@export
class Gamma(ExponentialFamily):
    _constraints = {"concentration": constraint.positive, "rate": constraint.positive}
    _support = constraint.positive

    def __init__(self, concentration: Any, rate: Any, validate_args: bool | None = None) -> None:
        self.concentration, self.rate = parameters(concentration, rate)
        self.dtype = self.rate.dtype
        super().__init__(self.rate.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.rate

    @property
    def variance(self) -> Tensor:
        return self.concentration / self.rate.square()

    def rsample(self, shape: Shape = []) -> Tensor:
        return (
            _gamma_draws(self.concentration.expand(self._drawn_shape(shape, self.rate))) / self.rate
        )

    def log_prob(self, value: Any) -> Tensor:
        value, shape = self._observed(value, self.rate), self.concentration
        return (
            shape * self.rate.log() + (shape - 1) * value.log() - self.rate * value - shape.lgamma()
        )

    def cdf(self, value: Tensor) -> Tensor:
        shape, scaled = ops.broadcast_tensors([self.concentration, self.rate * value])
        return ops.gammainc(shape, scaled)

    def entropy(self) -> Tensor:
        shape = self.concentration
        return shape - self.rate.log() + shape.lgamma() + (1 - shape) * shape.digamma()


@export
class Chi2(Gamma):
    def __init__(self, df: Any, validate_args: bool | None = None) -> None:
        (self.df,) = parameters(df)
        require(
            not in_dynamic_mode() or bool((self.df > 0).all()), "df must be positive", ValueError
        )
        super().__init__(self.df / 2, 0.5, validate_args)


@export
class Exponential(ExponentialFamily):
    _constraints = {"rate": constraint.positive}
    _support = constraint.positive

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        (self.rate,) = parameters(rate)
        self.dtype = self.rate.dtype
        super().__init__(self.rate.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return self.rate.reciprocal()

    @property
    def variance(self) -> Tensor:
        return self.rate.pow(-2)

    def rsample(self, shape: Shape = []) -> Tensor:
        tiny = float(np.finfo("float32").tiny)
        return (
            -ops.uniform(self._drawn_shape(shape, self.rate), self.dtype, tiny, 1.0).log()
            / self.rate
        )

    def log_prob(self, value: Any) -> Tensor:
        return self.rate.log() - self.rate * self._observed(value, self.rate)

    def entropy(self) -> Tensor:
        return 1 - self.rate.log()

    def cdf(self, value: Any) -> Tensor:
        return -ops.expm1(-self.rate * value)

    def icdf(self, value: Any) -> Tensor:
        return -ops.log1p(-as_tensor(value)) / self.rate


@export
class Dirichlet(ExponentialFamily):
    _constraints = {"concentration": constraint.positive}
    _support = constraint.simplex

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        (self.concentration,) = parameters(concentration)
        shape = self.concentration.shape
        require(
            len(shape) > 0 and 0 not in shape,
            "concentration must have at least one dimension, and elements",
            ValueError,
        )
        super().__init__(shape[:-1], shape[-1:], validate_args)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.concentration.sum(-1, keepdim=True)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.mean) / (self.concentration.sum(-1, keepdim=True) + 1)

    def rsample(self, shape: Shape = []) -> Tensor:
        draws = _gamma_draws(
            self.concentration.expand(self._drawn_shape(shape, self.concentration))
        )
        return draws / draws.sum(-1, keepdim=True)

    def log_prob(self, value: Tensor) -> Tensor:
        return (self._observed(value, self.concentration).log() * (self.concentration - 1)).sum(
            -1
        ) - log_beta(self.concentration)

    def _mean_log(self) -> Tensor:
        return self.concentration.digamma() - self.concentration.sum(-1, keepdim=True).digamma()

    def entropy(self) -> Tensor:
        return log_beta(self.concentration) - ((self.concentration - 1) * self._mean_log()).sum(-1)


@export
class Beta(ExponentialFamily):
    _constraints = {"alpha": constraint.positive, "beta": constraint.positive}
    _support = constraint.unit_interval

    def __init__(self, alpha: Any, beta: Any, validate_args: bool | None = None) -> None:
        self.alpha, self.beta = parameters(alpha, beta)
        self._dirichlet = Dirichlet(ops.stack([self.alpha, self.beta], -1), False)
        super().__init__(self.alpha.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return self._dirichlet.mean[..., 0]

    @property
    def variance(self) -> Tensor:
        return self._dirichlet.variance[..., 0]

    def rsample(self, shape: Shape = []) -> Tensor:
        return self._dirichlet.rsample(shape if isinstance(shape, Sequence) else [shape])[..., 0]

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._observed(value, self.alpha)
        return self._dirichlet.log_prob(ops.stack([value, 1 - value], -1))

    def entropy(self) -> Tensor:
        return self._dirichlet.entropy()
