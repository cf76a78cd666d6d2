"""Computing once what depends only on weights that never change.

That folds a batch norm's variance into its weight, and lays filters out as their products want.
"""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import jax
import numpy as np

from ...base.spec import spec_of
from .compiler import as_function, jitted, program_of
from .equations import Equation, Program, Term
from .storing import LARGE

SHAPES_PER_MODEL = 64
weights_are_fixed = jax.make_user_context(False)
"""For kernels: rearranging a weight costs nothing. It is part of the key of JAX's caches."""


class FixedWeights:
    """Arrays that every graph in a `with ... .in_use()` block may take for constants."""

    def __init__(self, arrays: Iterable[Any]) -> None:
        self._arrays = {id(each): each for each in arrays}
        self._runs: dict[Any, Callable[..., Any]] = {}

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        before, current_weights.fixed = current_weights.fixed, self
        try:
            yield
        finally:
            current_weights.fixed = before

    def __contains__(self, value: Any) -> bool:
        return id(value) in self._arrays

    def run(self, function: Any, values: Sequence[Any]) -> Any:
        """`function(*values)`, for a function that has been rewritten."""
        key, fixed, leaves = self._parted(function, values)
        run = self._runs.get(key)
        if run is None:
            if len(self._runs) >= SHAPES_PER_MODEL:
                self._runs.clear()
            run = self._runs[key] = _prepared(function, values, fixed)
        return run(*leaves)

    def known(self, function: Any, values: Sequence[Any]) -> Callable[..., Any] | None:
        """If it has run on such values: the function of those that are not fixed."""
        return self._runs.get(self._parted(function, values)[0])

    def _parted(self, function: Any, values: Sequence[Any]) -> tuple[Any, list[Any], list[Any]]:
        fixed = [id(each) if id(each) in self._arrays else None for each in values]
        others = [each for each, known in zip(values, fixed, strict=True) if known is None]
        leaves, structure = jax.tree.flatten(others)
        return (function, *fixed, structure, *map(spec_of, leaves)), fixed, leaves


class _Current(threading.local):
    fixed: FixedWeights | None = None


current_weights = _Current()


def _prepared(function: Any, values: Sequence[Any], fixed: Sequence[int | None]) -> Any:
    """The function of the other operands' arrays."""
    with weights_are_fixed(True):
        program, structure = program_of(function, values)
    is_fixed = [
        known is not None
        for known, value in zip(fixed, values, strict=True)
        for _ in jax.tree.leaves(value)
    ]
    pairs = zip(program.inputs, jax.tree.leaves(values), is_fixed, strict=True)
    arrays = {term: array for term, array, is_known in pairs if is_known}
    early, late = _split(program, set(arrays))
    made = {term for each in early for term in each.outputs}
    read = dict.fromkeys([*(term for each in late for term in each.inputs), *program.outputs])
    if folded := [term for term in read if term in made]:
        fold = as_function(Program(list(arrays), early, folded))
        arrays |= zip(folded, jitted(fold, "fold")(*arrays.values()), strict=True)
    for term in read.keys() & arrays.keys():
        if _size([term]) < LARGE:  # Passing it would take longer than reading it.
            term.constant = np.asarray(arrays[term])
    constants = [term for term in read if term in arrays and term.constant is None]
    others = [term for term in program.inputs if term not in arrays]
    rest = jitted(as_function(Program([*constants, *others], late, program.outputs)), "graph")
    kept = [arrays[term] for term in constants]
    return lambda *leaves: structure.unflatten(rest(*kept, *leaves))


def _split(program: Program, known: set[Term]) -> tuple[list[Equation], list[Equation]]:
    """The equations that need only known values and enlarge none, and the rest."""
    early: list[Equation] = []
    late: list[Equation] = []
    for each in program.equations:
        is_early = not each.source.effects and _size(each.outputs) <= _size(each.inputs)
        if is_early and all(term in known or term.constant is not None for term in each.inputs):
            known.update(each.outputs)
            early.append(each)
        else:
            late.append(each)
    return early, late


def _size(terms: Sequence[Term]) -> int:
    return sum(getattr(each.aval, "size", 0) for each in terms)
