"""Which values to store. XLA repeats cheap arithmetic for each reader, however much there is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from .equations import Equation, Term
from .layouts import Laid
from .rules import ELEMENTWISE
from .storing import LARGE

MOST_REPEATED_READS, MOST_REPEATED_STEPS = 2, 6
LONGEST_RECIPE = 200
_FUSED = ELEMENTWISE | {"broadcast_in_dim", "pad", "reshape", "slice", "split", "squeeze"}
_FUSED |= {"transpose", "unstack"}


class _Recipe(NamedTuple):
    """How a value that XLA need not store is made from large ones that it does."""

    stored: frozenset[Term]
    steps: frozenset[Term] = frozenset()


class Recipes(dict[Term, _Recipe]):
    """The large values that are computed where they are read."""

    def to_store(self, equation: Equation, operands: Sequence[Laid]) -> list[Term]:
        """Those of the equation's outputs that should be stored. It takes in the others."""
        if equation.name not in _FUSED:
            return []
        pairs = zip(equation.inputs, operands, strict=True)
        large = [term for term, x in pairs if math.prod(x.sizes) >= LARGE]
        parts = [self.get(each) or _Recipe(frozenset([each])) for each in large]
        own = frozenset(equation.outputs if large and equation.name in ELEMENTWISE else ())
        steps = own.union(*[each.steps for each in parts])
        if not steps:
            return []
        recipe = _Recipe(frozenset().union(*[each.stored for each in parts]), steps)
        self.update({term: recipe for term in equation.outputs if not _is_costly(term, recipe)})
        return [term for term in equation.outputs if term not in self]


def _is_costly(term: Term, recipe: _Recipe) -> bool:
    repeats = len(term.readers) - 1
    if repeats < 1:
        return len(recipe.steps) > LONGEST_RECIPE
    return (
        len(recipe.stored) > MOST_REPEATED_READS
        or repeats * len(recipe.steps) > MOST_REPEATED_STEPS
        or _is_read_whole(term)
    )


def _is_read_whole(term: Term) -> bool:
    """Whether a product needs it in memory anyway."""
    return any(
        each.name in ("dot_general", "optimization_barrier")
        or (each.name in ("reshape", "transpose") and _is_read_whole(each.outputs[0]))
        for each in term.readers
    )
