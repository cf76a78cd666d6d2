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
from .rules import bound

COMPILER_BYTES_PER_KIND = 1 << 19
"""What XLA holds, until it has finished, for each equation that differs in more than its data."""
MOST_COMPILER_BYTES = 1 << 29


def program_of(function: Any, values: Sequence[Any]) -> tuple[Program, Any]:
    """A jitted function at these operands, and the structure of its result."""
    traced = function.trace(*values)
    return flattened(jaxpr_of(traced), source_info_util.new_name_stack()), traced.out_tree


def as_function(program: Program) -> Callable[..., list[Any]]:
    def run(*arrays: Any) -> list[Any]:
        values = dict(zip(program.inputs, arrays, strict=True))
        for each in program.equations:
            operands = [values.get(term, term.constant) for term in each.inputs]
            values.update(zip(each.outputs, bound(each, operands), strict=True))
        return [values.get(term, term.constant) for term in program.outputs]

    return run


def jitted(
    function: Callable[..., Any], name: str, donated: Sequence[int] = (), lean: bool = False
) -> Any:
    function.__name__ = function.__qualname__ = name
    return jax.jit(function, donate_argnums=donated, compiler_options=cpu_options(lean))


def is_mostly_compiler(function: Any, values: Sequence[Any]) -> bool:
    """Whether compiling it would take much memory, and far more than running it. Such a function
    has many small kernels, which lose least by `lean`."""
    program, _ = program_of(function, abstract(values))
    kinds = {(e.name, *[term.aval for term in e.inputs + e.outputs]) for e in program.equations}
    products = [each.outputs[0] for each in program.equations if each.name == "dot_general"]
    data = sum(term.aval.size * term.aval.dtype.itemsize for term in [*program.inputs, *products])
    return len(kinds) * COMPILER_BYTES_PER_KIND > max(MOST_COMPILER_BYTES, 4 * data)


def abstract(values: Sequence[Any]) -> list[Any]:
    return [each.spec.abstract() if type(each) is Permuted else each for each in values]


def _finished(outputs: Any, start: int) -> Any:
    if type(outputs) is tuple:
        return tuple([_finished(each, max(start - at, 0)) for at, each in enumerate(outputs)])
    is_free = type(outputs) is Laid and not start
    return as_result(outputs) if is_free else jax.tree.map(Laid.plain, outputs)


def rewritten(function: Any, donated: Sequence[int] = (), lean: bool = False) -> Any:
    """A faster equal of a jitted function, which cannot be used inside another trace.

    It takes and gives Permuted values, but for the first outputs, which take donated memory.
    """

    def run(*operands: Any) -> Any:
        program, structure = program_of(function, abstract(operands))
        leaves = jax.tree.leaves(operands, is_leaf=lambda each: type(each) is Permuted)
        result = structure.unflatten(replay(program, list(map(as_laid, leaves))))
        if type(result) is not Checked:
            return _finished(result, len(donated))
        outputs = _finished(result.outputs, len(donated))
        return Checked(outputs, jax.tree.map(Laid.plain, result.status), result.reports)

    return jitted(run, function.__name__, donated, lean)
