"""Scans whose bodies are rewritten too."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from jax import lax

from ..interpreter.control import scan_counts
from .equations import Equation, Program, flattened
from .layouts import Laid
from .products import laid_for_products


def scanned(
    equation: Equation,
    values: Sequence[Laid],
    replay: Callable[[Program, Sequence[Laid]], list[Laid]],
    fills: Callable[[], int],
) -> list[Any]:
    """Each stacked output starts out filled with another number. Were they all zeros, XLA would
    make one array of those and copy it."""
    params = equation.params
    (constants, carried), length = scan_counts(params), params["length"]
    body = flattened(params["jaxpr"], type(equation.scope)())
    stacked = [each.aval for each in equation.outputs[carried:]]
    fixed = list(map(laid_for_products, body.inputs, values[:constants]))
    operands = [each.plain() for each in values[constants:]]

    def step(state: Any, now: Any) -> Any:
        (carry, stacks), (at, inputs) = state, now
        # A Laid keeps the copies that it makes, and those of this trace must not outlive it.
        given = [Laid(e.array, e.axes, e.shape) for e in fixed]
        found = [each.plain() for each in replay(body, [*given, *map(Laid.of, [*carry, *inputs])])]
        stacks = [
            lax.dynamic_update_index_in_dim(stack, each, at, 0, allow_negative_indices=False)
            for stack, each in zip(stacks, found[carried:], strict=True)
        ]
        return (found[:carried], stacks), None

    stacks = [lax.full(each.shape, fills() % 100, each.dtype) for each in stacked]
    (carry, stacks), _ = lax.scan(
        step,
        (operands[:carried], stacks),
        (lax.iota(np.int32, length), operands[carried:]),
        reverse=params["reverse"],
        unroll=params["unroll"],
    )
    return [*carry, *stacks]
