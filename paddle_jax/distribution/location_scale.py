"""Distributions that shift and stretch one standard shape."""

from __future__ import annotations

import math
from typing import Any

import jax.numpy as jnp
import numpy as np

from .. import tensor as ops
from .._core.authoring.args import Name
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from . import constraint
from .base import Distribution, Shape, check_scalar_or_tensor, parameters

_LOG_ROOT_TAU = 0.5 * math.log(math.tau)


class _LocationScale(Distribution):
    _constraints = {"loc": constraint.real, "scale": constraint.positive}
    _support = constraint.real

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        self.loc, self.scale = parameters(loc, scale)
        self.dtype = self.loc.dtype
        super().__init__(self.loc.shape, (), validate_args)

    def _standard(self, value: Any) -> Tensor:
        return (self._observed(value, self.loc) - self.loc) / self.scale

    def _uniform(self, shape: Shape, low: float = 0, high: float = 1) -> Tensor:
        return ops.uniform(self._drawn_shape(shape, self.loc), self.dtype, low, high)

    @property
    def mean(self) -> Tensor:
        return self.loc


@export
class Normal(_LocationScale):
    """With a complex `loc`, the circularly symmetric complex normal."""

    def __init__(
        self, loc: Any, scale: Any, name: Any = None, validate_args: bool | None = None
    ) -> None:
        if isinstance(name, bool):  # PyTorch's third argument
            name, validate_args = None, name
        self.loc, scale = parameters(loc, scale, complex_ok=True)
        self._complex = self.loc.is_complex()
        self.scale = scale.real() if scale.is_complex() else scale
        self.name, self.dtype = name or "Normal", self.loc.dtype
        Distribution.__init__(self, self.loc.shape, (), validate_args and not self._complex)

    @property
    def variance(self) -> Tensor:
        return self.scale.square()

    def sample(self, shape: Shape = [], seed: int = 0) -> Tensor:
        noise = ops.gaussian(
            self._drawn_shape(shape, self.loc), 0j if self._complex else 0.0, 1.0, seed, self.dtype
        )
        return noise * self.scale + self.loc  # Paddle's `sample` keeps the gradient too.

    def rsample(self, shape: Shape = []) -> Tensor:
        return self.sample(shape)

    def entropy(self) -> Tensor:
        if self._complex:
            return 1 + math.log(math.pi) + 2 * self.scale.log()
        return 0.5 + _LOG_ROOT_TAU + self.scale.log()

    def log_prob(self, value: Tensor) -> Tensor:
        gap = self._observed(value, self.loc) - self.loc
        if self._complex:
            return -(gap.conj() * gap) / self.variance - 2 * self.scale.log() - math.log(math.pi)
        return -(gap * gap) / (2 * self.variance) - (self.scale.log() + _LOG_ROOT_TAU)

    def probs(self, value: Tensor) -> Tensor:
        return self.prob(value)

    def cdf(self, value: Tensor) -> Tensor:
        return 0.5 * (1 + ops.erf(self._standard(value) / math.sqrt(2)))

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * math.sqrt(2) * ops.erfinv(2 * value - 1)


@export
class Laplace(_LocationScale):
    @property
    def variance(self) -> Tensor:
        return 2 * self.scale.square()

    def rsample(self, shape: Shape = []) -> Tensor:
        eps = float(jnp.finfo(self.dtype.np).eps)
        uniform = self._uniform(shape, eps / 2 - 1, 1 - eps / 2)
        return self.loc - self.scale * uniform.sign() * ops.log1p(-uniform.abs())

    def entropy(self) -> Tensor:
        return 1 + ops.log(2 * self.scale)

    def log_prob(self, value: Any) -> Tensor:
        return -ops.log(2 * self.scale) - self._standard(value).abs()

    def cdf(self, value: Any) -> Tensor:
        z = self._standard(value)
        return 0.5 - 0.5 * z.sign() * ops.expm1(-z.abs())

    def icdf(self, value: Any) -> Tensor:
        gap = self._observed(value, self.loc) - 0.5
        return self.loc - self.scale * gap.sign() * ops.log1p(-2 * gap.abs())


@export
class Cauchy(_LocationScale):
    def __init__(
        self, loc: Any, scale: Any, name: str | None = None, validate_args: bool | None = None
    ) -> None:
        check_scalar_or_tensor(loc=loc, scale=scale)
        super().__init__(loc, scale, validate_args)
        self.name = name or "Cauchy"

    @property
    def mean(self) -> Tensor:
        raise ValueError("the Cauchy distribution has no mean")

    @property
    def variance(self) -> Tensor:
        raise ValueError("the Cauchy distribution has no variance and no standard deviation")

    def sample(self, shape: Shape = [], name: Name = None) -> Tensor:
        return super().sample(shape)

    def rsample(self, shape: Shape = [], name: Name = None) -> Tensor:
        return self.icdf(self._uniform(shape))

    def entropy(self) -> Tensor:
        return math.log(4 * math.pi) + self.scale.log()

    def log_prob(self, value: Tensor) -> Tensor:
        return -ops.log1p(self._standard(value).square()) - (math.log(math.pi) + self.scale.log())

    def cdf(self, value: Tensor) -> Tensor:
        return ops.atan(self._standard(value)) / math.pi + 0.5

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * ops.tan(math.pi * (value - 0.5))


@export
class Gumbel(_LocationScale):
    @property
    def mean(self) -> Tensor:
        return self.loc + self.scale * np.euler_gamma

    @property
    def variance(self) -> Tensor:
        return self.scale.square() * (math.pi**2 / 6)

    def rsample(self, shape: Shape = []) -> Tensor:
        limits = jnp.finfo(self.dtype.np)
        return self.icdf(self._uniform(shape, float(limits.tiny), 1 - float(limits.eps)))

    def entropy(self) -> Tensor:
        return self.scale.log() + (1 + np.euler_gamma)

    def log_prob(self, value: Tensor) -> Tensor:
        z = self._standard(value)
        return -z - ops.exp(-z) - self.scale.log()

    def cdf(self, value: Tensor) -> Tensor:
        return ops.exp(-ops.exp(-self._standard(value)))

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc - self.scale * ops.log(-value.log())


@export
class StudentT(_LocationScale):
    def __init__(
        self,
        df: Any,
        loc: Any,
        scale: Any,
        name: str | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self.df, loc, scale = parameters(df, loc, scale)
        self.name = name or "StudentT"
        super().__init__(loc, scale, validate_args)
        if in_dynamic_mode():
            require(
                bool((self.df > 0).all() & (self.scale > 0).all()),
                "df and scale must be positive",
                ValueError,
            )

    @property
    def mean(self) -> Tensor:
        return ops.where(self.df > 1, self.loc, math.nan)

    @property
    def variance(self) -> Tensor:
        finite = self.scale.square() * self.df / ops.where(self.df > 2, self.df - 2, 1.0)
        return ops.where(
            self.df > 2, finite, ops.where(self.df > 1, ops.full_like(finite, math.inf), math.nan)
        )

    def rsample(self, shape: Shape = []) -> Tensor:
        size = self._drawn_shape(shape, self.loc)
        normal = ops.standard_normal(size, self.dtype)
        return self.loc + self.scale * normal * ops.rsqrt(
            2 * ops.standard_gamma((self.df / 2).expand(size)) / self.df
        )

    def _log_normalizer(self) -> Tensor:
        half = self.df / 2
        return (
            self.scale.log()
            + 0.5 * ops.log(self.df * math.pi)
            + half.lgamma()
            - (half + 0.5).lgamma()
        )

    def entropy(self) -> Tensor:
        half = self.df / 2
        return self._log_normalizer() + (half + 0.5) * ((half + 0.5).digamma() - half.digamma())

    def log_prob(self, value: Tensor) -> Tensor:
        return (
            -0.5 * (self.df + 1) * ops.log1p(self._standard(value).square() / self.df)
            - self._log_normalizer()
        )
