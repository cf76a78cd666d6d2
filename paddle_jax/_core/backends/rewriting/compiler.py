"""An op's executable for one CPU."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
from jax.extend import source_info_util

from ...base.faults import Checked
from ..interpreter.evaluation import jaxpr_of
from ..xla_options import cpu_options
from .equations import Program, flattened
from .layouts import Laid
from .permuted import Permuted, as_laid, as_result
from .replay import replay


def program_of(function: Any, values: Sequence[Any]) -> tuple[Program, Any]:
    """A jitted function at these operands, and the structure of its result."""
    traced = function.trace(*values)
    return flattened(jaxpr_of(traced), source_info_util.new_name_stack()), traced.out_tree


def jitted(function: Callable[..., Any], name: str, donated: Sequence[int] = ()) -> Any:
    function.__name__ = function.__qualname__ = name
    return jax.jit(function, donate_argnums=donated, compiler_options=cpu_options())


def _finished(outputs: Any, start: int) -> Any:
    if type(outputs) is tuple:
        return tuple([_finished(each, max(start - at, 0)) for at, each in enumerate(outputs)])
    is_free = type(outputs) is Laid and not start
    return as_result(outputs) if is_free else jax.tree.map(Laid.plain, outputs)


def rewritten(function: Any, donated: Sequence[int] = ()) -> Any:
    """A faster equal of a jitted function, which cannot be used inside another trace.

    It takes and gives Permuted values, but for the first outputs, which take donated memory.
    """

    def run(*operands: Any) -> Any:
        abstract = [e.spec.abstract() if type(e) is Permuted else e for e in operands]
        program, structure = program_of(function, abstract)
        leaves = jax.tree.leaves(operands, is_leaf=lambda each: type(each) is Permuted)
        result = structure.unflatten(replay(program, list(map(as_laid, leaves))))
        if type(result) is not Checked:
            return _finished(result, len(donated))
        outputs = _finished(result.outputs, len(donated))
        return Checked(outputs, jax.tree.map(Laid.plain, result.status), result.reports)

    return jitted(run, function.__name__, donated)
