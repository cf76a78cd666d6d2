"""A shortcut for the backward pass in deferred mode.

While no user code can see a gradient, it needs no Tensor: its slot in the recording is enough.
The steps are those that the walk would record.
"""

from __future__ import annotations

import heapq
import itertools
from typing import Any

from ..base.spec import spec_of
from ..engine.basics import add_gradients
from ..engine.edge import Edge
from ..engine.node import Node, OpNode
from ..engine.tensor import wrap

_ADD = add_gradients.bind({})


def _is_plain(node: Node, arrived: dict[Edge, Any]) -> bool:
    if type(node) is not OpNode or node.released or node.op.traits.host or node.op.traits.across:
        return False
    return not any(edge.hooks or edge.retains for edge in arrived)


def record_pullbacks(
    recorder: Any,
    queue: list[tuple[int, Node]],
    waiting: dict[Node | None, dict[Edge, Any]],
    retain_graph: bool,
) -> None:
    """Take a walk as far as its first node that is not plain."""
    with recorder.lock:
        if recorder.step_ended:
            recorder.flush()
        given = {edge: grad._current() for each in waiting.values() for edge, grad in each.items()}
        slots = {edge: recorder.slot_of(value) for edge, value in given.items()}
        likes: dict[Edge, Any] = {}  # For each new gradient, a value of its shape and dtype.
        while queue and _is_plain(node := queue[0][1], waiting[node]):
            assert isinstance(node, OpNode)
            heapq.heappop(queue)
            grads = {edge.index: slots.pop(edge) for edge in waiting.pop(node)}
            node.check_guards()
            wanted = node.wanted()
            if True in wanted:
                op, operands = node.pullback(grads, wanted, False)
                start = len(operands) - len(grads)
                operands[:start] = map(recorder.slot_of, operands[:start])
                first = recorder.record(op, operands, sum(wanted))
                chosen = itertools.compress(zip(node.edges, node.values, strict=True), wanted)
                for slot, (edge, like) in enumerate(chosen, first):
                    assert edge is not None
                    likes[edge] = like
                    if edge in slots:
                        slots[edge] = recorder.record(_ADD, (slots[edge], slot), 1)
                        continue
                    slots[edge] = slot
                    if edge.node not in waiting:
                        assert edge.node is not None
                        waiting[edge.node] = {}
                        heapq.heappush(queue, (-edge.node.order, edge.node))
                    waiting[edge.node][edge] = None
            if not retain_graph:
                node.release()
        for edge, slot in slots.items():
            if edge in likes:
                waiting[edge.node][edge] = wrap(recorder.pending(spec_of(likes[edge]), slot))
