"""The values and nodes of a graph that is recorded once and run many times."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from ..base.compilations import running_line
from ..base.errors import UnknownValueError
from ..base.spec import Spec, Symbol
from ..engine.op import Op, as_tuple
from ..engine.state import state
from .symbolic_sizes import run_on_sizes

PROBES = (384, 8320, 1)
"""Sizes tried in place of -1. The last one is allowed to fail."""


class Variable(Symbol):
    """A placeholder, a constant or an output of a GraphNode."""

    __slots__ = ("constant", "examples", "graph", "is_constant", "named", "needs_no_data", "node")

    def __init__(self, spec: Spec, examples: Sequence[Spec] | None = None) -> None:
        super().__init__(spec)
        self.examples = examples or [probed(spec, size) for size in PROBES]
        """Its Spec if each of PROBES stood for the graph's unknown sizes."""
        self.node: GraphNode | None = None
        self.graph: Any = None
        self.constant: Any = None
        self.named: Any = None
        """The Tensor around it, once that has a name to be fetched by."""
        self.needs_no_data = False
        """Computed from constants and shapes alone."""
        self.is_constant = False
        """Also independent of any size of -1."""

    def note_name(self, tensor: Any) -> None:
        self.named = tensor

    def force(self) -> Any:
        if not self.is_constant:
            if self.graph is None:
                raise UnknownValueError(f"this {self.spec} tensor has its value in a Scope")
            raise UnknownValueError(f"this {self.spec} tensor {self.graph.why_no_value}")
        return host_value(self, lambda variable: variable.spec)


class GraphNode:
    __slots__ = ("inputs", "line", "live", "op", "outputs", "scope")

    def __init__(
        self, op: Op, inputs: Sequence[Variable | None], outputs: Sequence[Variable]
    ) -> None:
        self.op, self.inputs, self.outputs = op, inputs, outputs
        self.line, self.scope = running_line(), str(state.scope or "")
        self.live: tuple[bool, ...] = ()
        """The operands that gradients flow to; empty if the op was not taped."""

    def reads(self) -> list[Variable]:
        """The operands, and the variables that attributes wait for."""
        return [*(each for each in self.inputs if each is not None), *self.op.late]


def probed(spec: Spec, size: int) -> Spec:
    if -1 not in spec.shape:
        return spec
    return spec._replace(shape=tuple(size if each == -1 else each for each in spec.shape))


def dataless_nodes(variable: Variable) -> list[GraphNode]:
    """The nodes that compute a variable from constants and shapes, operands first."""
    order: dict[GraphNode, None] = {}
    stack = [(variable.node, False)]
    while stack:
        node, expanded = stack.pop()
        if node is None or node in order:
            continue
        if expanded or node.op.traits.shape_only:
            order[node] = None
        else:
            stack += [(node, True), *((each.node, False) for each in node.reads())]
    return list(order)


def host_value(variable: Variable, shaped: Callable[[Variable], Any]) -> Any:
    """The value of a variable that needs no data. `shaped(other)` has the other's shape."""
    values: dict[Variable | None, Any] = {None: None}

    def value_of(each: Variable | None) -> Any:
        return values[each] if each is None or each.node is not None else each.constant

    with jax.ensure_compile_time_eval():
        for node in dataless_nodes(variable):
            op = node.op.settle(value_of)
            if op.traits.shape_only:
                result = op.function(*map(shaped, node.reads()))
            else:
                result = run_on_sizes(op, [value_of(each) for each in node.inputs])
            values.update(zip(node.outputs, map(np.asarray, as_tuple(result)), strict=True))
    return value_of(variable)
