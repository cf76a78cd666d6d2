"""Finding an executable's faults in NumPy, so that Python need not wait for it.

Most faults are bad labels or ids. Those are on the host already, and integers give the same
answer there.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from ..base.faults import Checked
from ..base.place import has_one_cpu
from .interpreter.evaluation import Evaluator, evaluator
from .rewriting.compiler import abstract, as_function, program_of
from .rewriting.equations import Program, needed_for

MOST_ELEMENTS = 1 << 20
_ON_HOST = frozenset((np.ndarray, int, bool))
_CONTROL = ("cond", "scan", "while")
"""They may hide floats, or run for long."""


class Precheck:
    """For one jitted function at one set of shapes and dtypes."""

    def __init__(self, function: Any, values: Sequence[Any]) -> None:
        self._positions: list[int] = []
        self._status: Evaluator | None = None
        if has_one_cpu() and any(type(e) in _ON_HOST and _is_exact(np.asarray(e)) for e in values):
            with jax.enable_x64(True):
                self._prepare(function, abstract(values))

    def _prepare(self, function: Any, values: Sequence[Any]) -> None:
        whole, _ = program_of(function, values)
        status = whole.outputs[-1:]
        equations = needed_for(status, whole.equations)
        terms = {*status, *(term for each in equations for term in each.inputs + each.outputs)}
        if any(e.name in _CONTROL for e in equations) or not all(_is_exact(e.aval) for e in terms):
            return
        owners = [at for at, value in enumerate(values) for _ in jax.tree.leaves(value)]
        read = {term: at for term, at in zip(whole.inputs, owners, strict=True) if term in terms}
        part = as_function(Program(list(read), equations, status))
        found = evaluator(jax.make_jaxpr(part)(*[term.aval for term in read]))
        if found is not None and found.work.elements <= MOST_ELEMENTS:
            self._positions, self._status = list(read.values()), found

    @np.errstate(all="ignore")
    def applied(self, result: Checked, values: Sequence[Any]) -> Checked:
        """The function's result for these operands, with its status on the host if that can be."""
        operands = [values[at] for at in self._positions]
        if self._status is None or not _ON_HOST.issuperset(map(type, operands)):
            return result
        return dataclasses.replace(result, status=self._status(*operands)[0])


def _is_exact(value: Any) -> bool:
    return getattr(getattr(value, "dtype", None), "kind", "") in ("b", "i", "u")
