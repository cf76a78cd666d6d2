"""Adding a few rows to a table without making a table of them, as when an embedding is shared."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .equations import Equation, Program, Term


def with_sums_in_place(program: Program) -> Program:
    """`x + scatter_add(zeros, ...)` becomes `scatter_add(x, ...)`. XLA drops the first scatter."""
    makers: dict[Term, Equation] = {}
    equations = []
    for equation in program.equations:
        if equation.name in ("add", "add_any"):
            for rows, table in (equation.inputs[::-1], equation.inputs):
                if table.aval == rows.aval and _is_only_scattered(rows, makers, program.outputs):
                    inputs = table, *makers[rows].inputs[1:]
                    equation = makers[rows]._replace(inputs=inputs, outputs=equation.outputs)
                    break
        makers.update(dict.fromkeys(equation.outputs, equation))
        equations.append(equation)
    return program._replace(equations=equations)


def _is_only_scattered(term: Term, makers: dict[Term, Equation], outputs: Sequence[Term]) -> bool:
    scatter = makers.get(term)
    if scatter is None or scatter.name != "scatter-add" or len(term.readers) > 1 or term in outputs:
        return False
    fill = makers.get(scatter.inputs[0])
    if fill is None or fill.name != "broadcast_in_dim" or fill.inputs[0].constant is None:
        return False
    return not np.any(fill.inputs[0].constant)
