"""A jaxpr as one flat list of equations, without repeats or dead code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from jax.extend.core import Literal

from ..interpreter.lowering import CALLS


class Term:
    """A value. Its `constant` is None unless the jaxpr holds it."""

    __slots__ = ("aval", "constant", "readers")

    def __init__(self, aval: Any, constant: Any = None) -> None:
        self.aval, self.constant = aval, constant
        self.readers: list[Equation] = []


class Equation(NamedTuple):
    source: Any
    """The jaxpr's equation, for its primitive and parameters."""
    inputs: tuple[Term, ...]
    outputs: tuple[Term, ...]
    scope: Any

    @property
    def name(self) -> str:
        return str(self.source.primitive.name)

    @property
    def params(self) -> Any:
        return self.source.params


class Program(NamedTuple):
    inputs: Sequence[Term]
    equations: Sequence[Equation]
    outputs: Sequence[Term]


def flattened(closed: Any, scope: Any) -> Program:
    """Custom derivatives are dropped, so the result must not be differentiated."""
    flattening, inputs = _Flattening(), [Term(aval) for aval in closed.in_avals]
    outputs = flattening.call(closed, inputs, scope)
    kept = needed_for(outputs, flattening.equations)
    for equation in reversed(kept):
        for each in set(equation.inputs):
            each.readers.append(equation)
    return Program(inputs, kept, outputs)


def needed_for(outputs: Sequence[Term], equations: Sequence[Equation]) -> list[Equation]:
    needed, kept = set(outputs), []
    for equation in reversed(equations):
        if equation.source.effects or not needed.isdisjoint(equation.outputs):
            kept.append(equation)
            needed.update(equation.inputs)
    return kept[::-1]


class _Flattening:
    def __init__(self) -> None:
        self.equations: list[Equation] = []
        self._results: dict[Any, tuple[Term, ...]] = {}
        self._constants: dict[Any, Term] = {}

    def call(self, called: Any, operands: Sequence[Term], scope: Any) -> list[Term]:
        jaxpr = getattr(called, "jaxpr", called)
        known = dict(zip(jaxpr.invars, operands, strict=True))
        for variable, value in zip(jaxpr.constvars, getattr(called, "consts", ()), strict=True):
            known[variable] = self._constant(id(value), variable.aval, value)

        def read(atom: Any) -> Term:
            if type(atom) is not Literal:
                return known[atom]
            return self._constant(np.asarray(atom.val).tobytes(), atom.aval, atom.val)

        for source in jaxpr.eqns:
            name, inputs = source.primitive.name, tuple(map(read, source.invars))
            inner = scope + source.source_info.name_stack
            outputs: Sequence[Term]
            if name == "jit":
                called = source.params["jaxpr"]
                outputs = self.call(called, inputs, inner.extend(source.params["name"]))
            elif name in CALLS and not source.params.get("prevent_cse"):  # Else it is recomputed.
                outputs = self.call(source.params[CALLS[name]], inputs, inner)
            elif name == "stop_gradient":
                outputs = inputs
            else:
                outputs = self._add(source, inputs, inner)
            known.update(zip(source.outvars, outputs, strict=True))
        return list(map(read, jaxpr.outvars))

    def _constant(self, identity: Any, aval: Any, value: Any) -> Term:
        return self._constants.setdefault((identity, aval), Term(aval, value))

    def _add(self, source: Any, inputs: tuple[Term, ...], scope: Any) -> tuple[Term, ...]:
        key = source.primitive, inputs, *source.params.items()
        if source.effects or key not in self._results:
            self._results[key] = outputs = tuple([Term(each.aval) for each in source.outvars])
            self.equations.append(Equation(source, inputs, outputs, scope))
        return self._results[key]
