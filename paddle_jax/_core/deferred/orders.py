"""Keeping a compiled recording in use when its inputs come with their axes in other orders.

That happens each time one of the ops before it moves to XLA. Compiling it again for each would
take seconds, so the inputs are transposed until that has cost as much.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ..backends.rewriting.permuted import Permuted, in_order, order_of
from ..backends.tiers import Heat, estimated_loss, setting
from .structure import Structure

PASSES_PER_TRANSPOSITION = 8


class Orders:
    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._compiled: list[tuple[Any, ...]] = []
        """Each has an order for each input, or is empty if all are plain."""
        self._misfit: tuple[tuple[Any, ...], Heat] | None = None

    def fitted(self, inputs: Sequence[Any]) -> Sequence[Any]:
        """The inputs, in orders that the recording is compiled for or is worth compiling for."""
        orders = tuple(map(order_of, inputs)) if Permuted in map(type, inputs) else ()
        if orders in self._compiled:
            return inputs
        if self._misfit is None or self._misfit[0] != orders:
            self._misfit = orders, Heat(self._structure.price())
        heat = self._misfit[1]
        if not self._compiled or heat.is_hot() or setting.compile != "auto":
            self._compiled.append(orders)
            return inputs
        fitted = list(map(in_order, inputs, self._compiled[-1] or [None] * len(inputs)))
        moved = [old for old, new in zip(inputs, fitted, strict=True) if old is not new]
        elements = PASSES_PER_TRANSPOSITION * sum(math.prod(each.shape) for each in moved)
        heat.charge(estimated_loss(elements, calls=len(moved)))
        return fitted
