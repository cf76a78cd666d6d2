"""A graph that is ready to be exported."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._core.base.errors import invalid_argument
from .._core.engine.tensor import Tensor
from .._core.graph.graph import Graph
from .._core.graph.variable import GraphNode, Variable
from ..framework.parameter import Parameter


class Stored(NamedTuple):
    variable: Variable
    array: Any
    trainable: bool


@dataclass
class Frozen:
    nodes: list[GraphNode]
    inputs: dict[str, Variable]
    state: dict[str, Stored]
    outputs: list[Variable]


def freeze(
    graph: Graph,
    inputs: dict[str, Variable],
    outputs: Sequence[Variable],
    value_of: Callable[[Tensor], Any],
) -> Frozen:
    """The part of a graph that computes `outputs`, with the current values of its state."""
    needed, nodes = set(outputs), []
    for node in reversed(graph.nodes):
        if not needed.isdisjoint(node.outputs) or node.op.name == "assert":
            nodes.append(node)
            needed.update(node.reads())
    state: dict[str, Stored] = {}
    for tensor, variable in graph.captured.items():
        if variable in needed:
            name = tensor.name if tensor.name not in state else f"{tensor.name}_{len(state)}"
            trainable = isinstance(tensor, Parameter) and not tensor.stop_gradient
            state[name] = Stored(variable, value_of(tensor), trainable)
    supplied = {
        *inputs.values(),
        *(each.variable for each in state.values()),
        *(each for node in nodes for each in node.outputs),
    }
    if lacking := [each for each in needed - supplied if each.constant is None]:
        raise invalid_argument(
            f"the outputs depend on a placeholder ({lacking[0].spec}) that is not among the inputs"
        )
    return Frozen(nodes[::-1], inputs, state, list(outputs))
