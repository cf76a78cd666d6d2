"""Tracing a program again, through the rules."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from jax.extend import source_info_util

from .equations import Equation, Program, Term, flattened
from .layouts import Laid
from .loops import scanned
from .rules import ELEMENTWISE, has_axes_to_order, results_of
from .storing import LARGE, stored
from .sums import MOST_TOGETHER, Rows, rows_of, summed

MOST_REPEATED_READS, MOST_REPEATED_STEPS = 2, 6
LONGEST_RECIPE = 200
_FUSED = ELEMENTWISE | {"broadcast_in_dim", "pad", "reshape", "slice", "split", "squeeze"}
_FUSED |= {"transpose", "unstack"}


def rewritten(closed: Any, *arrays: Any) -> list[Any]:
    """The jaxpr's outputs, in a trace that will be compiled for one CPU and not transformed."""
    return replay(flattened(closed, source_info_util.new_name_stack()), arrays)


def replay(program: Program, arrays: Sequence[Any]) -> list[Any]:
    run = _Replay(dict(zip(program.inputs, map(Laid.of, arrays), strict=True)))
    for equation in program.equations:
        run.add(equation)
    run.finish_sums()
    return [run.read(each).plain() for each in program.outputs]


class _Recipe(NamedTuple):
    """How a value that XLA need not store is made from large ones that it does."""

    stored: frozenset[Term]
    steps: frozenset[Term] = frozenset()


class _Replay:
    def __init__(self, values: dict[Term, Laid]) -> None:
        self._values = values
        self._recipes: dict[Term, _Recipe] = {}
        self._fills = itertools.count(1)
        self._rows: Rows | None = None
        self._sums: list[tuple[Equation, Laid]] = []
        """They wait for others that can share their loop."""
        self._after_sums: list[Equation] = []

    def read(self, term: Term) -> Laid:
        return self._values[term] if term.constant is None else Laid.of(term.constant)

    def add(self, equation: Equation) -> None:
        if equation.source.effects:
            self.finish_sums()
        if self._sums and any(
            t.constant is None and t not in self._values for t in equation.inputs
        ):
            self._after_sums.append(equation)
            if any(_is_large(each) for each in equation.outputs):
                self.finish_sums()
            return
        operands = list(map(self.read, equation.inputs))
        is_cheap = len(operands) == 1 and equation.inputs[0] in self._recipes
        if is_cheap and (rows := rows_of(equation, operands[0])):
            if rows != self._rows or len(self._sums) == MOST_TOGETHER:
                self.finish_sums()
            self._rows = rows
            self._sums.append((equation, operands[0]))
            return
        with _located(equation):
            self._values.update(zip(equation.outputs, self._run(equation, operands), strict=True))
            if equation.name in _FUSED:
                self._note_recipe(equation, operands)

    def _run(self, equation: Equation, operands: Sequence[Laid]) -> Iterable[Laid]:
        if equation.name != "scan" or not has_axes_to_order(equation):
            return results_of(equation, operands)
        arrays = [each.plain() for each in operands]
        return map(Laid.of, scanned(equation, arrays, replay, self._fills.__next__))

    def finish_sums(self) -> None:
        while self._sums:
            assert self._rows is not None
            sums, waiting, self._sums, self._after_sums = self._sums, self._after_sums, [], []
            with _located(sums[0][0]):
                for (equation, _), total in zip(sums, summed(self._rows, sums), strict=True):
                    self._values[equation.outputs[0]] = total
            for equation in waiting:
                self.add(equation)

    def _note_recipe(self, equation: Equation, operands: Sequence[Laid]) -> None:
        pairs = zip(equation.inputs, operands, strict=True)
        large = [term for term, x in pairs if math.prod(x.sizes) >= LARGE]
        parts = [self._recipes.get(each) or _Recipe(frozenset([each])) for each in large]
        steps = frozenset(equation.outputs if large and equation.name in ELEMENTWISE else ())
        recipe = _Recipe(
            frozenset().union(*[each.stored for each in parts]),
            steps.union(*[each.steps for each in parts]),
        )
        for term in equation.outputs if recipe.steps else ():
            if _pays_to_store(term, recipe):
                x = self._values[term]
                self._values[term] = Laid(stored(x.array), x.axes, x.shape)
            else:
                self._recipes[term] = recipe


def _pays_to_store(term: Term, recipe: _Recipe) -> bool:
    """XLA would repeat cheap arithmetic for each reader, however much there is of it."""
    repeats = len(term.readers) - 1
    return len(recipe.steps) > LONGEST_RECIPE or (
        repeats > 0
        and (
            len(recipe.stored) > MOST_REPEATED_READS
            or repeats * len(recipe.steps) > MOST_REPEATED_STEPS
            or _is_read_whole(term)
        )
    )


def _is_read_whole(term: Term) -> bool:
    """Whether a product needs it in memory anyway."""
    return any(
        each.name in ("dot_general", "optimization_barrier")
        or (each.name in ("reshape", "transpose") and _is_read_whole(each.outputs[0]))
        for each in term.readers
    )


def _is_large(term: Term) -> bool:
    return math.prod(getattr(term.aval, "shape", ())) >= 4 * LARGE


def _located(equation: Equation) -> Any:
    traceback = equation.source.source_info.traceback
    return source_info_util.user_context(traceback, name_stack=equation.scope)
