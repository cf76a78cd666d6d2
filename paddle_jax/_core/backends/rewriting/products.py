"""Matrix products in the forms that XLA's fast library takes.

That is YNNPACK, which wants the summed axis last in the left operand. A weight's gradient has it
first, and would go to Eigen, at as little as half the speed.
"""

from __future__ import annotations

import math

import numpy as np
from jax import lax

from .equations import Equation, Term
from .layouts import Laid

_EXTENSIONS = np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())
LEAST_COLUMNS = 128 if {"AVX512F", "X86_V4"}.isdisjoint(_EXTENSIONS) else 512
"""Transposing the left operand pays if each of its elements is then used this often. With AVX-512,
Eigen is not far behind."""
MOST_CACHED, LEAST_COLUMNS_IF_CACHED = 1 << 16, 32
LEAST_MULTIPLICATIONS = 1 << 22
FEW_ROWS = frozenset([*range(2, 17), 32, 64])
"""As columns, so many fill the library's vectors in one pass."""
LEAST_TO_READ_IN_PLACE = 1 << 16


def product(equation: Equation, x: Laid, y: Laid) -> Laid | None:
    (summed_x, summed_y), (batch_x, batch_y) = equation.params["dimension_numbers"]
    if len(summed_x) != 1:
        return None
    left, right = _Factor(x, batch_x, summed_x[0]), _Factor(y, batch_y, summed_y[0])
    batch, rows, columns = len(batch_x), len(left.free), len(right.free)
    axes = [*range(batch), *left.free_axes(batch), *right.free_axes(batch + rows)]
    is_swapped_back = not left.is_summed_first and _is_better_unpacked(left, right)
    if is_swapped_back or (
        left.is_summed_first
        and (not right.is_summed_first or _is_swap_cheaper(equation, left, right))
    ):
        left, right = right, left
        axes[batch:] = axes[batch + rows :] + axes[batch : batch + rows]
        rows, columns = columns, rows
    left_first = left.is_summed_first and not _pays_to_turn(left, right)
    summed = [batch if left_first else batch + rows]
    summed += [batch if right.is_summed_first else batch + columns]
    numbers = ((summed[0],), (summed[1],)), (tuple(range(batch)),) * 2
    found = lax.dot_general_p.bind(
        left.arranged(left_first),
        right.arranged(right.is_summed_first),
        **equation.params | {"dimension_numbers": numbers},
    )
    result = Laid(found, axes, equation.outputs[0].aval.shape)
    return Laid.of(result.plain()) if is_swapped_back else result


def laid_for_products(term: Term, x: Laid) -> Laid:
    """A loop's constant, with that axis last which a product in the loop sums over."""
    order = list(range(len(x.shape)))
    for reader in term.readers:
        if reader.name == "dot_general" and len(order) == 2 and term is reader.inputs[1]:
            summed = reader.params["dimension_numbers"][0][1]
            order.sort(key=summed.__contains__)
    return Laid(x.arranged(order), order, x.shape)


def _is_better_unpacked(left: _Factor, right: _Factor) -> bool:
    """The library copies its right operand into panels. For a few rows, such as a small batch
    before a weight, that takes as long as multiplying. It reads the left one where it is."""
    is_large = math.prod(right.value.shape) >= LEAST_TO_READ_IN_PLACE
    return (
        left.size in FEW_ROWS and left.size < right.size and is_large and not right.is_summed_first
    )


def _pays_to_turn(left: _Factor, right: _Factor) -> bool:
    size = math.prod(left.value.shape)
    least = LEAST_COLUMNS if size > MOST_CACHED else LEAST_COLUMNS_IF_CACHED
    return right.size >= least and size * right.size >= LEAST_MULTIPLICATIONS


def _is_swap_cheaper(equation: Equation, left: _Factor, right: _Factor) -> bool:
    """The left factor is transposed, and so is the product unless its readers want it that way."""
    [result] = equation.outputs
    last = len(result.aval.shape) - 1
    is_turned = all(
        e.name == "transpose" and e.params["permutation"][-1] != last for e in result.readers
    )
    saved = math.prod(left.value.shape) - math.prod(right.value.shape)
    return bool(saved + (1 if result.readers and is_turned else -1) * result.aval.size > 0)


class _Factor:
    def __init__(self, value: Laid, batch: tuple[int, ...], summed: int) -> None:
        self.value, self._batch, self._summed = value, tuple(batch), summed
        order = value.order()
        self.free = [axis for axis in order if axis != summed and axis not in batch]
        self.size = math.prod(value.shape[axis] for axis in self.free)
        self.is_summed_first = bool(self.free) and order.index(summed) < order.index(self.free[-1])

    def free_axes(self, start: int) -> list[int]:
        """Its free axes among the product's, in the order of memory."""
        return [start + sorted(self.free).index(axis) for axis in self.free]

    def arranged(self, summed_first: bool) -> object:
        inner = [self._summed, *self.free] if summed_first else [*self.free, self._summed]
        return self.value.arranged([*self._batch, *inner])
