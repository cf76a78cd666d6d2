"""Gradients in a Program: the same walk of the tape, recorded instead of run."""

from __future__ import annotations

from typing import Any

from .._core.namespace import export
from ..autograd import grad


@export
def gradients(targets: Any, inputs: Any, target_gradients: Any = None) -> list[Any]:
    """The gradients of `targets` with respect to `inputs`; None for one that is not used."""
    return grad(targets, inputs, target_gradients, create_graph=True, allow_unused=True)
