"""Tracing a program again, through the rules."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any

from jax.extend import source_info_util

from .equations import Equation, Program, Term
from .layouts import Laid
from .loops import scanned
from .recipes import Recipes
from .rules import has_axes_to_order, results_of
from .scatters import with_sums_in_place
from .storing import stored
from .sums import LEAST_ELEMENTS, MOST_TOGETHER, Rows, rows_of, summed


def replay(program: Program, inputs: Sequence[Laid]) -> list[Laid]:
    run = _Replay(dict(zip(program.inputs, inputs, strict=True)))
    for equation in with_sums_in_place(program).equations:
        run.add(equation)
    run.finish_sums()
    return list(map(run.read, program.outputs))


class _Replay:
    def __init__(self, values: dict[Term, Laid]) -> None:
        self._values = values
        self._recipes = Recipes()
        self._fills = itertools.count(1)
        self._rows: Rows | None = None
        self._sums: list[tuple[Equation, Laid]] = []
        """They wait for others that can share their loop."""
        self._after_sums: list[Equation] = []

    def read(self, term: Term) -> Laid:
        return self._values[term] if term.constant is None else Laid.of(term.constant)

    def _is_known(self, term: Term) -> bool:
        return term.constant is not None or term in self._values

    def add(self, equation: Equation) -> None:
        if equation.source.effects:
            self.finish_sums()
        if self._sums and not all(map(self._is_known, equation.inputs)):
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
            for term in self._recipes.to_store(equation, operands):
                x = self._values[term]
                self._values[term] = Laid(stored(x.array), x.axes, x.shape)

    def _run(self, equation: Equation, operands: Sequence[Laid]) -> Iterable[Laid]:
        if equation.name != "scan" or not has_axes_to_order(equation):
            return results_of(equation, operands)
        return map(Laid.of, scanned(equation, operands, replay, self._fills.__next__))

    def finish_sums(self) -> None:
        while self._sums:
            assert self._rows is not None
            sums, waiting, self._sums, self._after_sums = self._sums, self._after_sums, [], []
            with _located(sums[0][0]):
                for (equation, _), total in zip(sums, summed(self._rows, sums), strict=True):
                    self._values[equation.outputs[0]] = total
            for equation in waiting:
                self.add(equation)


def _is_large(term: Term) -> bool:
    return math.prod(getattr(term.aval, "shape", ())) >= LEAST_ELEMENTS


def _located(equation: Equation) -> Any:
    traceback = equation.source.source_info.traceback
    return source_info_util.user_context(traceback, name_stack=equation.scope)
