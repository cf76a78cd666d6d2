"""Distributions over categories."""

from __future__ import annotations

import math
from typing import Any

from .. import tensor as ops
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from ..nn.functional import formulas
from ..nn.functional.namespaces import TENSORS
from . import constraint
from .base import Distribution, Shape, parameters, xlogy
from .counts import Binomial


def normalized_logits(logits: Tensor) -> Tensor:
    """`log_softmax`, without the floor that it has on a CPU."""
    return formulas.log_softmax(TENSORS, logits, (-1,)).astype(logits.dtype)


def draw_categories(probs: Tensor, shape: Shape) -> Tensor:
    """Indices into the last axis of `probs`, of shape `shape + probs.shape[:-1]`."""
    rows = probs.detach().reshape([-1, probs.shape[-1]])
    drawn = ops.multinomial(rows, int(math.prod(shape)), True)
    return drawn.t().reshape([*map(int, shape), *probs.shape[:-1]])


@export
class Categorical(Distribution):
    """As in Paddle, `probs` and `log_prob` divide the logits by their sum, and the rest use
    softmax.
    """

    def __init__(
        self, logits: Any, name: str | None = None, validate_args: bool | None = None
    ) -> None:
        (self.logits,) = parameters(logits)
        self.name, self.dtype = name or "Categorical", self.logits.dtype
        self._prob = self.logits / self.logits.sum(-1, keepdim=True)
        super().__init__(self.logits.shape[:-1], (), validate_args)

    def sample(self, shape: Shape = []) -> Tensor:
        self._extend_shape(shape)
        return draw_categories(F.softmax(self.logits), shape)

    def entropy(self) -> Tensor:
        logs = normalized_logits(self.logits)
        return -(logs.exp() * logs).sum(-1)

    def probs(self, value: Tensor) -> Tensor:
        if self._prob.ndim == 1:
            return ops.gather(self._prob, value.reshape([-1])).reshape(value.shape)
        if value.ndim == 1:
            value = value.reshape([1] * (self._prob.ndim - 1) + [-1])
        return ops.take_along_axis(self._prob, value, -1)

    def log_prob(self, value: Tensor) -> Tensor:
        return self.probs(value).log()


@export
class Multinomial(Distribution):
    _constraints = {"probs": constraint.simplex}
    _support = constraint.nonnegative_integer

    def __init__(self, total_count: int, probs: Tensor, validate_args: bool | None = None) -> None:
        require(
            isinstance(total_count, int) and total_count >= 1,
            "total_count must be an int of at least 1",
            ValueError,
        )
        require(probs.ndim >= 1, "probs must have at least one dimension", ValueError)
        self.total_count, self.probs = total_count, probs / probs.sum(-1, keepdim=True)
        super().__init__(probs.shape[:-1], probs.shape[-1:], validate_args)

    @property
    def mean(self) -> Tensor:
        return self.probs * self.total_count

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, shape: Shape = []) -> Tensor:
        counts = ops.zeros(self._extend_shape(shape), self.probs.dtype)
        drawn = draw_categories(self.probs, [self.total_count, *shape]).moveaxis(0, -1)
        return ops.put_along_axis(
            counts, drawn, ops.ones_like(drawn, counts.dtype), -1, "add", broadcast=False
        )

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._observed(value, self.probs)
        return (value.sum(-1) + 1).lgamma() + (xlogy(value, self.probs) - (value + 1).lgamma()).sum(
            -1
        )

    def entropy(self) -> Tensor:
        count = self.total_count
        hits = ops.arange(count + 1, dtype=self.probs.dtype).reshape([-1] + [1] * self.probs.ndim)
        repeats = (Binomial(count, self.probs, False).prob(hits) * (hits + 1).lgamma()).sum([0, -1])
        return repeats - count * xlogy(self.probs, self.probs).sum(-1) - math.lgamma(count + 1)
