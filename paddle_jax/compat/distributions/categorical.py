"""The categorical distribution, over `probs` or `logits`."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from typing import Any

import jax.numpy as jnp

from ... import tensor as ops
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...distribution import constraint
from ...distribution.base import Distribution, Shape, clip_probs
from ...distribution.categorical import draw_categories, normalized_logits
from ...nn import functional as F


@export
class Categorical(Distribution):
    has_enumerate_support = True

    def __init__(
        self,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        require(
            (probs is None) != (logits is None),
            "Either `probs` or `logits` must be specified, but not both.",
            ValueError,
        )
        name = "probs" if logits is None else "logits"
        given: Any = probs if logits is None else logits
        require(
            given.ndim >= 1, f"`{name}` parameter must be at least one-dimensional.", ValueError
        )
        self._param = (
            given / given.sum(-1, keepdim=True) if logits is None else normalized_logits(given)
        )
        vars(self)[name], self._given, self._num_events = self._param, name, given.shape[-1]
        super().__init__(given.shape[:-1], (), validate_args)
        self._validates = self._validate_args_enabled
        self._check(self._param, self.arg_constraints[name], f"the parameter {name}")

    _constraints = None

    @property
    def arg_constraints(self) -> Mapping[str, constraint.Constraint]:
        return {"probs": constraint.simplex, "logits": constraint.real}

    @functools.cached_property
    def logits(self) -> Tensor:
        return clip_probs(self.probs).log()

    @functools.cached_property
    def probs(self) -> Tensor:
        return F.softmax(self.logits)

    @property
    def param_shape(self) -> Any:
        return self._param.shape

    @property
    def support(self) -> constraint.Constraint:
        return constraint.IntegerInterval(0, self._num_events - 1)

    @property
    def mean(self) -> Tensor:
        return ops.full(self.batch_shape, math.nan, self._param.dtype)

    @property
    def variance(self) -> Tensor:
        return self.mean

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    def expand(self, batch_shape: Shape) -> Categorical:
        return Categorical(
            **{self._given: self._param.expand([*batch_shape, self._num_events])},
            validate_args=self._validates,
        )

    def sample(self, shape: Shape = []) -> Tensor:  # type: ignore[override]
        return draw_categories(self.probs, shape)

    def log_prob(self, value: Tensor) -> Tensor:
        self._check(value, self.support, "the value (within the support)")
        index, logits = ops.broadcast_tensors(
            [value.astype(self.logits.dtype).unsqueeze(-1), self.logits]
        )
        return ops.take_along_axis(logits, index[..., :1].astype("int64"), -1).squeeze(-1)

    def entropy(self) -> Tensor:
        return -(self.logits.clip(min=float(jnp.finfo(self.logits.dtype.np).min)) * self.probs).sum(
            -1
        )

    def enumerate_support(self, expand: bool = True) -> Tensor:
        values = ops.arange(self._num_events).reshape([-1] + [1] * len(self.batch_shape))
        return values.expand([self._num_events, *self.batch_shape]) if expand else values
