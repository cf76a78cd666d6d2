"""Scans whose bodies are rewritten too."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from jax import lax

from ..interpreter.control import scan_counts
from .equations import Equation, Program, flattened
from .layouts import Laid


def scanned(
    equation: Equation,
    operands: Sequence[Any],
    replay: Callable[[Program, Sequence[Laid]], list[Laid]],
    fills: Callable[[], int],
) -> list[Any]:
    """Each stacked output starts out filled with another number. Were they all zeros, XLA would
    make one array of those and copy it."""
    params = equation.params
    (constants, carried), length = scan_counts(params), params["length"]
    body = flattened(params["jaxpr"], type(equation.scope)())
    stacked = [each.aval for each in equation.outputs[carried:]]

    def step(state: Any, now: Any) -> Any:
        (carry, stacks), (at, inputs) = state, now
        given = [*operands[:constants], *carry, *inputs]
        found = [each.plain() for each in replay(body, list(map(Laid.of, given)))]
        stacks = [
            lax.dynamic_update_index_in_dim(stack, each, at, 0, allow_negative_indices=False)
            for stack, each in zip(stacks, found[carried:], strict=True)
        ]
        return (found[:carried], stacks), None

    stacks = [lax.full(each.shape, fills() % 100, each.dtype) for each in stacked]
    (carry, stacks), _ = lax.scan(
        step,
        (list(operands[constants : constants + carried]), stacks),
        (lax.iota(np.int32, length), list(operands[constants + carried :])),
        reverse=params["reverse"],
        unroll=params["unroll"],
    )
    return [*carry, *stacks]
