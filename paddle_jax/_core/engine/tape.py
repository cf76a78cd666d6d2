"""The backward pass: one walk of the tape, in every mode. It knows no op."""

from __future__ import annotations

import contextlib
import heapq
import itertools
import operator
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from ..base.errors import invalid_argument, precondition_not_met
from .basics import add_gradients, cast_to, filled_like
from .dispatch import apply
from .edge import Edge
from .node import Node, OpNode
from .state import state, tracking, without_autocast
from .tensor import Tensor, wrap
from .writes import store


def run_backward(
    roots: Sequence[Tensor],
    seeds: Sequence[Tensor | None],
    targets: Collection[Edge] | None = None,
    *,
    retain_graph: bool = False,
    create_graph: bool = False,
    blocked: Collection[Edge] = (),
) -> dict[Edge, Tensor]:
    """Differentiate `roots`, weighted by `seeds` (None is ones).

    Without `targets`, gradients accumulate in the leaves. With them, only the part of the tape
    that leads there is visited, no `.grad` changes, and the gradients that arrive are returned.
    """
    walk = _Walk(targets, blocked, retain_graph, create_graph)
    with tracking(create_graph), without_autocast(), contextlib.ExitStack() as modes:
        for root, seed in zip(roots, seeds, strict=True):
            if not root.stop_gradient and root._live is not None:
                walk.send(root._live, _seed(root, seed))
        walk.run(modes)
        for callback in walk.at_end:
            callback()
    return walk.found


def _seed(root: Tensor, seed: Tensor | None) -> Tensor:
    if seed is None:
        return filled_like(root, value=1)
    if seed.size != root.size and -1 not in (seed.size, root.size):
        raise invalid_argument(
            f"the gradient given for an output of shape {root.shape} has shape {seed.shape}"
        )
    return cast_to(seed, root.dtype)


class _Walk:
    def __init__(
        self,
        targets: Collection[Edge] | None,
        blocked: Collection[Edge],
        retain_graph: bool,
        create_graph: bool,
    ) -> None:
        self.targets = None if targets is None else set(targets)
        self.blocked = set(blocked)
        self.retain_graph, self.create_graph = retain_graph, create_graph
        self.found: dict[Edge, Tensor] = {}
        self.waiting: dict[Node | None, dict[Edge, Tensor]] = {None: {}}
        self.queue: list[tuple[int, Node]] = []
        self.useful: set[Node] = set()
        self.at_end: dict[Callable[[], None], None] = {}

    def send(self, edge: Edge, grad: Tensor) -> None:
        node = edge.node
        arrived = self.waiting.get(node)
        if arrived is None:
            assert node is not None
            arrived = self.waiting[node] = {}
            heapq.heappush(self.queue, (-node.order, node))
        earlier = arrived.get(edge)
        arrived[edge] = grad if earlier is None else add_gradients(earlier, grad)

    def run(self, modes: contextlib.ExitStack) -> None:
        if self.targets is not None:
            for node in nodes_behind(node for _, node in self.queue):
                if node.released or any(map(self._leads_to_target, node.edges)):
                    self.useful.add(node)
        may_record = self.targets is None and not self.create_graph
        while self.queue:
            _, node = self.queue[0]
            if node.resume is not None and state.mode is None:
                modes.enter_context(node.resume())
            if may_record and state.mode is not None:
                may_record = False
                state.mode.record_pullbacks(self.queue, self.waiting, self.retain_graph)
                continue
            heapq.heappop(self.queue)
            grads = {}
            for edge, grad in self.waiting.pop(node).items():
                is_watched = edge.hooks or edge.retains or self.targets is not None
                grads[edge.index] = self._arrive(edge, grad) if is_watched else grad
            if self.targets is None or node in self.useful:
                self._step(node, grads)
        for edge, grad in self.waiting[None].items():
            self._arrive(edge, grad)

    def _leads_to_target(self, edge: Edge | None) -> bool:
        assert self.targets is not None
        if edge is None or edge in self.blocked:
            return False
        return edge in self.targets or edge.node in self.useful

    def _step(self, node: Node, grads: dict[int, Tensor]) -> None:
        if node.released:
            if self.targets is not None and self.targets <= self.found.keys():
                return
            raise precondition_not_met(
                f"backward has already run through {node.name} and freed what it saved. Pass "
                "retain_graph=True to the first call, or detach() tensors kept from earlier steps."
            )
        node.check_guards()
        wanted, edges = node.wanted(), node.edges
        if self.targets is not None:
            wanted = tuple(map(operator.and_, wanted, map(self._leads_to_target, edges)))
        if True in wanted:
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
        """The edge's whole gradient is known: run its hooks, and keep it if that is wanted."""
        if edge.hooks:
            for hook in list(edge.hooks.values()):
                replaced = hook(grad)
                grad = grad if replaced is None else replaced
        if self.targets is not None:
            if edge in self.targets:
                self.found[edge] = wrap(grad._current(), grad._live)
        elif edge.retains or (edge.node is None and not edge.frozen):
            accumulate(edge, grad)
            if edge.at_end is not None:
                self.at_end[edge.at_end] = None
            for callback in list(edge.after.values()) if edge.after else ():
                callback()
        return grad


def nodes_behind(last: Iterable[Node]) -> list[Node]:
    """These nodes and all that they depend on, earliest first."""
    stack = list(last)
    seen = set(stack)
    while stack:
        for edge in stack.pop().edges:
            if edge is not None and edge.node is not None and edge.node not in seen:
                seen.add(edge.node)
                stack.append(edge.node)
    return sorted(seen, key=lambda node: node.order)


def accumulate(edge: Edge, grad: Tensor) -> None:
    """Add to the edge's `.grad`, which stays the same Tensor."""
    if edge.grad is None:
        edge.grad = wrap(_zeros(edge, grad))
    held = edge.grad
    if held._current() is not edge.zeros:
        grad = add_gradients(held, grad)
    store(held, grad._current())
    if state.grad_enabled:
        held._edge, held._live = grad._edge, grad._live


def zero_gradient(edge: Edge) -> None:
    if edge.grad is not None:
        store(edge.grad, _zeros(edge, edge.grad))
        edge.grad._edge = edge.grad._live = None


def _zeros(edge: Edge, like: Tensor) -> object:
    value, zeros = like._value, edge.zeros
    if zeros is None or zeros.shape != value.shape or zeros.dtype != value.dtype:
        shape = [max(size, 0) for size in value.shape]
        edge.zeros = np.broadcast_to(np.zeros((), value.dtype), shape)
    return edge.zeros
