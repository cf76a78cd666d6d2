"""A graph pruned to its outputs and cut into compiled segments.

There is one segment, unless a host op or a shape that depends on data comes in between.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from jax import lax

from ..backends.tiers import price_together
from ..base.dtype import INEXACT
from ..base.faults import locating, point_at
from ..engine.dispatch import apply
from ..engine.kernel import OPS_PER_KERNEL
from ..engine.op import Op, as_tuple
from ..engine.state import state
from ..engine.tensor import Tensor, constant
from .parts import form_in_parts, value_of
from .variable import GraphNode, Variable, dataless_nodes, host_value


class Segment:
    """Nodes that are traced together, as one kernel."""

    def __init__(
        self, nodes: list[GraphNode], needed_later: set[Variable], differentiable: bool, name: str
    ) -> None:
        self.nodes, self.differentiable, self.name = nodes, differentiable, name
        made = {output: None for node in nodes for output in node.outputs}
        late = dict.fromkeys(each for node in nodes for each in node.op.late)
        self.settings = [each for each in late if not each.needs_no_data]
        """Variables whose values are attributes, so each new value compiles again."""
        reads = dict.fromkeys(each for node in nodes for each in _traced_reads(node))
        self.inputs = [each for each in reads if each not in made and each.constant is None]
        self.outputs = [each for each in made if each in needed_later]
        self.op = functools.lru_cache(OPS_PER_KERNEL)(self._op)

    def _op(self, settings: tuple[tuple[Any, ...], ...]) -> Op:
        def traced(*inputs: Any) -> list[Any]:
            return self._walk(inputs, settings, self._inline)

        def on_tensors(*inputs: Any) -> list[Any]:
            return self._walk(inputs, settings, self._apply)

        return Op(
            self.name,
            traced,
            composite=True,
            residuals=self.differentiable,
            autocast="never",
            in_numpy=form_in_parts(on_tensors, price_of(self.nodes)),
        )

    @functools.cached_property
    def _last_reads(self) -> dict[GraphNode, list[Variable]]:
        """By node, the variables that can be freed after it."""
        readers = {each: node for node in self.nodes for each in _traced_reads(node)}
        found: dict[GraphNode, list[Variable]] = {node: [] for node in self.nodes}
        for variable in readers.keys() - self.outputs:
            found[readers[variable]].append(variable)
        return found

    def _walk(
        self,
        inputs: Sequence[Any],
        settings: tuple[tuple[Any, ...], ...],
        step: Callable[[GraphNode, Op, list[Any]], Any],
    ) -> list[Any]:
        values: dict[Variable, Any] = dict(zip(self.inputs, inputs, strict=True))
        on_host: dict[Variable, Any] = dict(zip(self.settings, settings, strict=True))

        def operand(each: Variable | None) -> Any:
            return None if each is None else values.get(each, each.constant)

        def setting(each: Variable) -> Any:
            if each not in on_host:
                on_host[each] = host_value(each, lambda other: value_of(operand(other)))
            return on_host[each]

        for node in self.nodes:
            results = step(node, node.op.settle(setting), [operand(each) for each in node.inputs])
            values.update(zip(node.outputs, as_tuple(results), strict=True))
            for each in self._last_reads[node]:
                values.pop(each, None)
        return [values[each] for each in self.outputs]

    def _inline(self, node: GraphNode, op: Op, operands: list[Any]) -> Any:
        for position in _stopped(node) if self.differentiable else ():
            operands[position] = lax.stop_gradient(operands[position])
        with locating(node.scope, node.line):
            return op.inline(operands)

    def _apply(self, node: GraphNode, op: Op, operands: list[Any]) -> Any:
        for position in _stopped(node) if self.differentiable and state.grad_enabled else ():
            if isinstance(operands[position], Tensor):
                operands[position] = operands[position]._value
        try:
            return apply(op, operands)
        except Exception as error:
            point_at(node.line, error)
            raise


def price_of(nodes: Sequence[GraphNode]) -> float:
    return price_together([node.op for node in nodes], sum(len(node.inputs) for node in nodes))


def _stopped(node: GraphNode) -> list[int]:
    """The operands that could carry a gradient, but were detached or used under `no_grad`."""
    return [
        position
        for position, each in enumerate(node.inputs)
        if each is not None and not (node.live and node.live[position]) and may_carry_gradient(each)
    ]


def may_carry_gradient(variable: Variable) -> bool:
    source = variable.node
    return variable.dtype in INEXACT and (
        variable.constant is None if source is None else bool(source.live) or source.op.traits.host
    )


def _traced_reads(node: GraphNode) -> list[Variable]:
    """The node's operands, and the variables whose shapes its attributes are computed from."""
    measured = [
        each
        for late in node.op.late
        if late.needs_no_data
        for source in dataless_nodes(late)
        if source.op.traits.shape_only
        for each in source.reads()
    ]
    return [each for each in node.inputs if each is not None] + measured


class Plan:
    """How to compute `outputs` from the placeholders in `inputs`."""

    def __init__(
        self,
        nodes: Sequence[GraphNode],
        outputs: Sequence[Variable],
        *,
        differentiable: bool = False,
        stepwise: bool = False,
    ) -> None:
        """With `stepwise`, each node is a stage of its own, and has its own pullback."""
        self.outputs = list(outputs)
        self.nodes = _pruned(nodes, outputs)
        made = {output for node in self.nodes for output in node.outputs}
        reads = dict.fromkeys([*(each for node in self.nodes for each in node.reads()), *outputs])
        self.inputs = [each for each in reads if each not in made and each.constant is None]
        self.stages: list[GraphNode | Segment] = []
        needed_later = set(outputs)
        groups = [[node] for node in self.nodes] if stepwise else _phases(self.nodes)
        for group in reversed(groups):
            if group[0].op.traits.host:
                self.stages += reversed(group)
                needed_later.update(each for node in group for each in node.reads())
            else:
                segment = Segment(
                    group, needed_later, differentiable, group[0].op.name if stepwise else "graph"
                )
                self.stages.append(segment)
                needed_later.update(segment.inputs, segment.settings)
        self.stages.reverse()

    @property
    def traceable(self) -> bool:
        """Whether it can run inside a JAX trace, with `run(arrays, Op.inline)`."""
        return all(isinstance(stage, Segment) and not stage.settings for stage in self.stages)

    def run(
        self, inputs: Sequence[Any], call: Callable[[Op, list[Any]], Any] = Op.run
    ) -> list[Any]:
        """The outputs for one array per input. `call` applies each stage."""
        values: dict[Variable, Any] = dict(zip(self.inputs, inputs, strict=True))

        def operand(each: Variable | None) -> Any:
            return None if each is None else values.get(each, each.constant)

        def setting(each: Variable) -> tuple[Any, ...]:
            value = operand(each)
            return tuple(np.ravel(value._array() if isinstance(value, Tensor) else value).tolist())

        for stage in self.stages:
            operands = [operand(each) for each in stage.inputs]
            if isinstance(stage, Segment):
                results = call(stage.op(tuple(map(setting, stage.settings))), operands)
            else:
                with locating(stage.scope, stage.line):
                    results = call(stage.op.settle(setting), operands)
            values.update(zip(stage.outputs, as_tuple(results), strict=True))
        return [operand(each) for each in self.outputs]

    def apply(self, inputs: Sequence[Tensor]) -> list[Tensor]:
        """Run on Tensors through the dispatcher: differentiable, and in the current mode."""
        results = self.run(inputs, apply)
        return [each if isinstance(each, Tensor) else constant(each) for each in results]


def _pruned(nodes: Sequence[GraphNode], outputs: Sequence[Variable]) -> list[GraphNode]:
    needed, kept = set(outputs), []
    for node in reversed(nodes):
        if node.op.traits.effect or not needed.isdisjoint(node.outputs):
            kept.append(node)
            needed.update(node.reads())
    return kept[::-1]


def _phases(nodes: Sequence[GraphNode]) -> list[list[GraphNode]]:
    """Each node as early as it can run. Even phases are the host's; odd ones are compiled."""
    ready: dict[Variable, int] = {}
    phases: dict[int, list[GraphNode]] = {}
    last_effect = 0
    for node in nodes:
        op = node.op
        phase = max((ready.get(each, 0) for each in node.reads()), default=0)
        if op.traits.host:
            phase = max(phase, last_effect if op.traits.effect else 0)
            phase += phase % 2
            last_effect = phase if op.traits.effect else last_effect
        else:
            phase = max(
                [phase, *(ready.get(each, 0) + 1 for each in op.late if not each.needs_no_data)]
            )
            phase += 1 - phase % 2
        phases.setdefault(phase, []).append(node)
        ready.update(dict.fromkeys(node.outputs, phase))
    return [phases[phase] for phase in sorted(phases)]
