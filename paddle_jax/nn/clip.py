"""Gradient clipping, as optimizers apply it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from .. import tensor as ops
from .._core.authoring.args import Name
from .._core.backends.forms import Form
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.basics import widened
from .._core.engine.kernel import kernel
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_state
from .functional.sparse_gradient import has_sparse_gradient

Pairs = Sequence[tuple[Any, Any]]


@kernel(
    name="clip_gradients",
    differentiable=False,
    in_numpy=Form(lambda *gradients, rule, bounds: rule(gradients, *bounds, xp=np)),
)
def _clipped_all(
    *gradients: Array, rule: Callable[..., list[Array]], bounds: tuple[float, ...]
) -> list[Array]:
    return rule(gradients, *bounds)


def _by_value(gradients: Sequence[Array], low: float, high: float, xp: Any = jnp) -> list[Array]:
    return [xp.clip(each, low, high) for each in gradients]


def _by_global_norm(gradients: Sequence[Array], limit: float, xp: Any = jnp) -> list[Array]:
    norm = xp.sqrt(sum(xp.square(widened(each)).sum() for each in gradients))
    factor = limit / xp.maximum(norm, limit)
    return [xp.asarray(each * factor, each.dtype) for each in gradients]


def _by_norm(gradients: Sequence[Array], limit: float, xp: Any = jnp) -> list[Array]:
    return [_by_global_norm([each], limit, xp)[0] for each in gradients]


def overwritten_by_global_norm(parameter: Tensor, gradient: Tensor) -> bool:
    """Paddle scales a gradient in place, unless it is in a graph, has no axes or is sparse."""
    return in_dynamic_mode() and gradient.ndim > 0 and not has_sparse_gradient(parameter)


class ClipGradBase:
    """Maps (parameter, gradient) pairs to clipped ones. `need_clip=False` exempts a parameter."""

    def on_arrays(self) -> tuple[Callable[..., list[Array]], tuple[float, ...]]:
        """A pure function of (gradients, *bounds), and the bounds."""
        raise NotImplementedError

    def _overwrites(self, parameter: Tensor, gradient: Tensor) -> bool:
        """Whether the gradient is clipped in place, so that `.grad` shows it."""
        return False

    def _dygraph_clip(self, params_grads: Pairs) -> list[tuple[Any, Any]]:
        pairs = [
            (parameter, gradient) for parameter, gradient in params_grads if gradient is not None
        ]
        chosen = [
            at for at, (parameter, _) in enumerate(pairs) if getattr(parameter, "need_clip", True)
        ]
        if chosen:
            rule, bounds = self.on_arrays()
            for at, gradient in zip(
                chosen,
                _clipped_all(*(pairs[at][1] for at in chosen), rule=rule, bounds=bounds),
                strict=True,
            ):
                if self._overwrites(*pairs[at]):
                    set_state(pairs[at][1], gradient)
                else:
                    pairs[at] = pairs[at][0], gradient
        return pairs

    def __call__(self, params_grads: Pairs) -> list[tuple[Any, Any]]:
        return self._dygraph_clip(params_grads)


@export
class ClipGradByValue(ClipGradBase):
    def __init__(self, max: float, min: float | None = None) -> None:
        require(
            min is not None or max > 0,
            f"without min, max must be positive, got {max}",
            AssertionError,
        )
        self.max, self.min = float(max), float(-max if min is None else min)

    def on_arrays(self) -> tuple[Callable[..., list[Array]], tuple[float, ...]]:
        return _by_value, (self.min, self.max)


@export
class ClipGradByNorm(ClipGradBase):
    """Limits the L2 norm of each gradient."""

    def __init__(self, clip_norm: float) -> None:
        self.clip_norm = float(clip_norm)

    def on_arrays(self) -> tuple[Callable[..., list[Array]], tuple[float, ...]]:
        return _by_norm, (self.clip_norm,)


@export
class ClipGradByGlobalNorm(ClipGradBase):
    """Limits the L2 norm of all gradients together."""

    def __init__(
        self, clip_norm: float, group_name: str = "default_group", auto_skip_clip: bool = False
    ) -> None:
        self.clip_norm, self.group_name, self.auto_skip_clip = (
            float(clip_norm),
            group_name,
            auto_skip_clip,
        )

    def on_arrays(self) -> tuple[Callable[..., list[Array]], tuple[float, ...]]:
        return _by_global_norm, (self.clip_norm,)

    def _overwrites(self, parameter: Tensor, gradient: Tensor) -> bool:
        return overwritten_by_global_norm(parameter, gradient)


def clip_by_norm(x: Tensor, max_norm: float, name: Name = None) -> Tensor:
    return x * (max_norm / ops.norm(x.flatten()).clip(max_norm))


def _squared_l2_norm(x: Tensor) -> Tensor:
    return x.square().sum().reshape([1])
