"""Sums over rows of values that are cheap to compute, as in the gradients of norms and filters.

XLA stores such a value before its library sums it. Here one loop computes several of them and adds
up a few rows at a time, so that only a fraction is stored.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jax import Array, lax

from .equations import Equation
from .layouts import Laid

MOST_TOGETHER = 9
"""With more outputs the loop is no longer vectorised."""
ROWS_AT_ONCE = (8, 7, 6, 5, 4)
LEAST_ELEMENTS, LEAST_WIDTH = 1 << 14, 8


class Rows(NamedTuple):
    """Sums can share a loop if they agree in this."""

    groups: int
    at_once: int
    width: int


def rows_of(equation: Equation, x: Laid) -> Rows | None:
    """None if the equation is not a large sum over the outer axes."""
    if equation.name != "reduce_sum" or equation.inputs[0].aval.dtype != np.float32:
        return None
    size, width = math.prod(x.shape), math.prod(equation.outputs[0].aval.shape)
    if size < LEAST_ELEMENTS or width < LEAST_WIDTH or math.prod(x.sizes) != size:
        return None
    is_kept = [axis not in equation.params["axes"] for axis in x.varying]
    at_once = next((each for each in ROWS_AT_ONCE if size // width % each == 0), None)
    if at_once is None or is_kept != sorted(is_kept):
        return None
    return Rows(size // width // at_once, at_once, width)


def summed(rows: Rows, sums: Sequence[tuple[Equation, Laid]]) -> list[Laid]:
    terms = [lax.reshape(x.array, rows) for _, x in sums]
    partly = lax.reduce(terms, [np.float32(0)] * len(terms), _add_all, (1,))
    totals = [lax.reduce_sum(each, (0,)) for each in partly]
    return [_as_output(*each, total) for each, total in zip(sums, totals, strict=True)]


def _add_all(left: Sequence[Array], right: Sequence[Array]) -> list[Array]:
    """In a form that XLA does not take for a plain sum, which would go to its library."""
    return [a - -b for a, b in zip(left, right, strict=True)]


def _as_output(equation: Equation, x: Laid, total: Array) -> Laid:
    kept = [axis for axis in range(len(x.shape)) if axis not in equation.params["axes"]]
    axes = [kept.index(axis) for axis in x.varying if axis in kept]
    shape = equation.outputs[0].aval.shape
    return Laid(lax.reshape(total, [shape[axis] for axis in axes]), axes, shape)
