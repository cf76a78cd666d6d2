"""Distributions that are built on another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import tensor as ops
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from .base import Distribution, Shape, sum_rightmost
from .location_scale import Normal
from .transform import ChainTransform, ExpTransform, IndependentTransform, Transform, applied


def _check_base(base: Distribution) -> Distribution:
    require(
        isinstance(base, Distribution),
        f"base must be a Distribution, got {type(base).__name__}",
        TypeError,
    )
    return base


@export
class Independent(Distribution):
    """`base`, with its last batch axes taken as part of the event."""

    def __init__(
        self, base: Distribution, reinterpreted_batch_rank: int, validate_args: bool | None = None
    ) -> None:
        self._base, self._rank = _check_base(base), reinterpreted_batch_rank
        kept = len(base.batch_shape) - self._rank
        require(
            self._rank > 0 and kept >= 0,
            f"reinterpreted_batch_rank must be from 1 to {len(base.batch_shape)}, got {self._rank}",
            ValueError,
        )
        super().__init__(
            base.batch_shape[:kept], base.batch_shape[kept:] + base.event_shape, validate_args
        )

    @property
    def mean(self) -> Tensor:
        return self._base.mean

    @property
    def variance(self) -> Tensor:
        return self._base.variance

    def sample(self, shape: Shape = []) -> Tensor:
        return self._base.sample(shape)

    def rsample(self, shape: Shape = []) -> Tensor:
        return self._base.rsample(shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return sum_rightmost(self._base.log_prob(value), self._rank)

    def entropy(self) -> Tensor:
        return sum_rightmost(self._base.entropy(), self._rank)


@export
class TransformedDistribution(Distribution):
    def __init__(
        self, base: Distribution, transforms: Sequence[Transform], validate_args: bool | None = None
    ) -> None:
        self._base, self._chain, self._transforms = (
            _check_base(base),
            ChainTransform(transforms),
            transforms,
        )
        shape = self._chain.forward_shape(base.batch_shape + base.event_shape)
        self._base_rank = max(len(base.event_shape), self._chain._domain.event_rank)
        kept = len(shape) - (
            self._base_rank - self._chain._domain.event_rank + self._chain._codomain.event_rank
        )
        super().__init__(shape[:kept], shape[kept:], validate_args)

    def sample(self, shape: Shape = []) -> Tensor:
        return self._chain.forward(self._base.sample(shape))

    def rsample(self, shape: Shape = []) -> Tensor:
        return self._chain.forward(self._base.rsample(shape))

    def log_prob(self, value: Tensor) -> Tensor:
        x, extra = self._chain.inverse(value), self._base_rank - self._chain._domain.event_rank
        stretch = IndependentTransform(self._chain, extra) if extra else self._chain
        return sum_rightmost(
            self._base.log_prob(x), self._base_rank - len(self._base.event_shape)
        ) - stretch.forward_log_det_jacobian(x)


@export
class LogNormal(TransformedDistribution):
    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        normal = Normal(loc, scale, validate_args=validate_args)
        self.loc, self.scale = normal.loc, normal.scale
        super().__init__(normal, [ExpTransform()], validate_args)

    @property
    def mean(self) -> Tensor:
        return ops.exp(self.loc + self.scale.square() / 2)

    @property
    def variance(self) -> Tensor:
        return ops.expm1(self.scale.square()) * self.mean.square()

    def entropy(self) -> Tensor:
        return self._base.entropy() + self.loc

    def probs(self, value: Tensor) -> Tensor:
        return self.prob(value)

    def cdf(self, value: Tensor) -> Tensor:
        return self._base.cdf(value.log())

    def icdf(self, value: Tensor) -> Tensor:
        return self._base.icdf(value).exp()


@applied.register(Distribution)
def _transformed(input: Distribution, transform: Transform) -> TransformedDistribution:
    return TransformedDistribution(input, [transform])
