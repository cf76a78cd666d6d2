"""Parameters and their gradients, taken together."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from ... import tensor as ops
from ..._core.authoring.args import Name, one_of
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.deferred.recorder import deferring
from ..._core.engine.state import in_dynamic_mode, tracking
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state


def _gradients(parameters: Any) -> list[Tensor]:
    require(
        in_dynamic_mode(), "gradients can be clipped in place only in dynamic mode", RuntimeError
    )
    return [
        each.grad
        for each in ([parameters] if isinstance(parameters, Tensor) else parameters)
        if each.grad is not None
    ]


@export
def clip_grad_norm_(
    parameters: Any, max_norm: float, norm_type: float = 2.0, error_if_nonfinite: bool = False
) -> Tensor:
    """Scale the gradients so that their joint norm is at most `max_norm`; return what it was."""
    gradients, p = (
        _gradients(parameters),
        float(one_of(norm_type, (math.inf, 0, 1, 2), "norm_type")),
    )
    if not gradients:
        return ops.zeros([])
    with tracking(False), deferring():
        total = ops.norm(ops.stack([ops.norm(each.flatten(), p) for each in gradients]), p)
        require(
            not error_if_nonfinite or total.isfinite(),
            "the norm of the gradients is not finite, so they cannot be clipped",
            RuntimeError,
        )
        factor = (float(max_norm) / (total + 1e-6)).clip(max=1.0)
        for each in gradients:
            set_state(each, each * factor.astype(each.dtype))
    return total


@export
def clip_grad_value_(parameters: Any, clip_value: float) -> None:
    """Clip every gradient to [-clip_value, clip_value]."""
    with tracking(False):
        for each in _gradients(parameters):
            set_state(each, each.clip(-float(clip_value), float(clip_value)))


@export
def parameters_to_vector(parameters: Iterable[Tensor], name: Name = None) -> Tensor:
    """All their values, end to end, as a new leaf."""
    vector = ops.concat([each.detach().flatten() for each in parameters])
    vector.stop_gradient = False
    return vector


@export
def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor], name: Name = None) -> None:
    """The inverse of `parameters_to_vector`."""
    targets = list(parameters)
    for target, part in zip(
        targets, ops.split(vec.detach(), [int(each.size) for each in targets]), strict=True
    ):
        set_state(target, part.reshape(target.shape))
