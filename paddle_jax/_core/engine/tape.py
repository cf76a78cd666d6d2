"""The backward pass: one walk of the tape, in every mode. It knows no op."""

from __future__ import annotations

import collections
import contextlib
import itertools
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from ..backends.launcher import key_below_xla
from ..base.errors import invalid_argument, precondition_not_met
from ..base.spec import Symbol
from .basics import add_gradients, cast_to, filled_like
from .dispatch import apply
from .gradients import accumulate
from .node import Node, OpNode
from .state import state, switched, tracking, without_autocast
from .tensor import Edge, Tensor, wrap


def run_backward(
    roots: Sequence[Tensor],
    seeds: Sequence[Tensor | None],
    targets: Collection[Edge] | None = None,
    *,
    retain_graph: bool = False,
    create_graph: bool = False,
    blocked: Collection[Edge] = (),
    shortcut: Callable[[Walk], None] | None = None,
) -> dict[Edge, Tensor]:
    """Differentiate `roots`, weighted by `seeds` (None is ones).

    Without `targets`, gradients accumulate in the leaves. With them, only the part of the tape
    that leads there is visited, and the gradients that arrive are returned instead.
    `shortcut` may take the walk some way, if it starts outside every mode.
    """
    walk = Walk(targets, blocked, retain_graph, create_graph)
    with tracking(create_graph), without_autocast(), contextlib.ExitStack() as stack:
        for root, seed in zip(roots, seeds, strict=True):
            if not root.stop_gradient and root._live is not None:
                walk.send(root._live, _seed(root, seed))
        stack.enter_context(switched("scope", None))
        walk.run(stack, shortcut)
    return walk.found


def _seed(root: Tensor, seed: Tensor | None) -> Tensor:
    if seed is None:
        return _ones_like(root)
    if seed.size != root.size and -1 not in (seed.size, root.size):
        raise invalid_argument(
            f"the gradient given for an output of shape {root.shape} has shape {seed.shape}"
        )
    return cast_to(seed, root.dtype)


def _ones_like(root: Tensor) -> Tensor:
    if state.mode is None:
        value = root._current()
        value = value.computed() if isinstance(value, Symbol) else value
        if key_below_xla([value]) is not None:  # An op in NumPy would wait for the root's value.
            return wrap(np.ones(value.shape, value.dtype))
    return filled_like(root, value=1)


class Walk:
    """It visits stops: nodes, and the edges of leaves. Hooks can tell the order, so that is
    Paddle's: a stop queues once all that feed it are done, and a leaf goes to the front."""

    def __init__(
        self,
        targets: Collection[Edge] | None,
        blocked: Collection[Edge],
        retain_graph: bool,
        create_graph: bool,
    ) -> None:
        self.targets, self.blocked = None if targets is None else set(targets), set(blocked)
        self.retain_graph, self.create_graph = retain_graph, create_graph
        self.found: dict[Edge, Tensor] = {}
        self.queue: collections.deque[Node | Edge] = collections.deque()
        self.arrived: dict[Node | Edge, dict[Edge, Any]] = collections.defaultdict(dict)
        self._feeders: dict[Node | Edge, int] = {}
        self._useful: set[Node] = set()
        self._at_end: dict[Callable[[], None], None] = {}

    def send(self, edge: Edge, grad: Tensor) -> None:
        arrived = self.arrived[edge.node or edge]
        arrived[edge] = add_gradients(arrived[edge], grad) if edge in arrived else grad

    def leave(self, edges: Sequence[Edge | None]) -> None:
        """The node with these edges is done."""
        for edge in edges:
            if edge is not None:
                stop = edge.node or edge
                self._feeders[stop] = left = self._feeders[stop] - 1
                if not left:
                    (self.queue.appendleft if stop is edge else self.queue.append)(stop)

    def _survey(self) -> None:
        feeders = self._feeders = dict.fromkeys(self.arrived, 0)
        nodes = [stop for stop in feeders if isinstance(stop, Node)]
        for node in nodes:
            for edge in node.edges:
                if edge is not None:
                    stop = edge.node or edge
                    if edge.node is not None and stop not in feeders:
                        nodes.append(edge.node)
                    feeders[stop] = feeders.get(stop, 0) + 1
        self.queue.extend(stop for stop in self.arrived if not feeders[stop])
        if self.targets is not None:
            for node in sorted(nodes, key=lambda node: node.order):
                if any(map(self._is_wanted, node.edges)):
                    self._useful.add(node)

    def nodes(self) -> list[Node]:
        """Every node that it visits, those of the roots first."""
        return [stop for stop in self._feeders if isinstance(stop, Node)]

    def _is_wanted(self, edge: Edge | None) -> bool:
        if edge is None or edge in self.blocked:
            return False
        return edge in (self.targets or ()) or edge.node in self._useful

    def run(self, modes: contextlib.ExitStack, shortcut: Callable[[Walk], None] | None) -> None:
        self._survey()
        may_hurry = self.targets is None and not self.create_graph
        if shortcut is not None and may_hurry and state.mode is None:
            shortcut(self)
        while self.queue:
            stop = self.queue[0]
            if isinstance(stop, Node) and stop.resume is not None and state.mode is None:
                modes.enter_context(stop.resume())
            if may_hurry and state.mode is not None:
                may_hurry = False
                state.mode.record_pullbacks(self)
                continue
            grads = {}
            for edge, grad in self.arrived.pop(self.queue.popleft(), {}).items():
                is_plain = edge.node is not None and not edge.hooks and self.targets is None
                grads[edge.index] = grad if is_plain else self._arrive(edge, grad)
            if isinstance(stop, Node):
                if grads and (self.targets is None or stop in self._useful):
                    self._step(stop, grads)
                self.leave(stop.edges)
        for callback in self._at_end:
            callback()

    def _step(self, node: Node, grads: dict[int, Tensor]) -> None:
        if node.released:
            raise precondition_not_met(
                f"backward has already run through {node.name} and freed what it saved. Pass "
                "retain_graph=True to the first call, or detach() tensors kept from earlier steps."
            )
        node.check_guards()
        wanted, edges = node.wanted(), node.edges
        if self.targets is not None:
            wanted = tuple([w and self._is_wanted(e) for w, e in zip(wanted, edges, strict=True)])
        if True in wanted:
            state.scope = node.scope
            if isinstance(node, OpNode):
                results = apply(*node.pullback(grads, wanted, self.create_graph))
            else:
                results = node.backward(grads, wanted)
            for edge, grad in zip(itertools.compress(edges, wanted), results, strict=True):
                if grad is not None and edge is not None:
                    self.send(edge, grad)
        if not self.retain_graph:
            node.release()

    def _arrive(self, edge: Edge, grad: Tensor) -> Tensor:
        """The edge's whole gradient is known. A leaf's hooks run only if it keeps that."""
        keeps = edge.node is None and self.targets is None
        if edge.hooks and (keeps or edge.node is not None):
            for hook in list(edge.hooks.values()):
                replaced = hook(grad)
                grad = grad if replaced is None else replaced
        if keeps:
            accumulate(edge, grad)
            if edge.at_end is not None:
                self._at_end[edge.at_end] = None
            for callback in list(edge.after.values()) if edge.after else ():
                callback()
        elif self.targets is not None and edge in self.targets:
            self.found[edge] = wrap(grad._current(), grad._live)
        return grad
