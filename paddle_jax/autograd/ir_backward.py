"""`paddle.grad` for the values of a Program."""

from __future__ import annotations

from typing import Any

from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.upward import forwarding

gradients = forwarding(__name__, "gradients")


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: Hint[bool | None] = None,
    create_graph: Hint[bool] = False,
    only_inputs: bool = True,
    allow_unused: Hint[bool] = False,
    no_grad_vars: Any = None,
) -> list[Any]:
    """A Program keeps its graph and can always be differentiated again."""
    require(only_inputs, "only_inputs=False is not supported, as in Paddle", AssertionError)
    return gradients(outputs, inputs, grad_outputs, no_grad_vars)


calc_gradient = gradients
