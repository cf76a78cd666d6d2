"""A shortcut for the backward pass in deferred mode.

While no user code can see a gradient, it needs no Tensor: its slot in the recording is enough.
The steps are those that the walk would record.
"""

from __future__ import annotations

import itertools
from typing import Any

from ..backends.launcher import key_below_xla
from ..base.place import has_one_cpu
from ..base.spec import spec_of
from ..engine.basics import add_gradients
from ..engine.gradients import is_cleared
from ..engine.node import OpNode
from ..engine.tape import Walk
from ..engine.tensor import Edge, wrap
from .recording import Pending, Recording

FEWEST_NODES = 16
"""A shorter pass gains less than recording it costs."""
_ADD = add_gradients.bind({})


def _is_plain(node: Any, arrived: dict[Edge, Any]) -> bool:
    if type(node) is not OpNode or node.released or node.op.traits.host or node.op.traits.across:
        return False
    return bool(arrived) and not [edge for edge in arrived if edge.hooks]


def is_worth_recording(walk: Walk) -> bool:
    """For a walk outside every mode. Only where work starts below XLA: elsewhere each new shape
    would compile the whole pass."""
    nodes = walk.nodes()
    if len(nodes) < FEWEST_NODES or any(node.resume for node in nodes) or not has_one_cpu():
        return False
    last = nodes[0]
    return type(last) is OpNode and key_below_xla(last.values) is not None


def record_pullbacks(recording: Recording, walk: Walk) -> None:
    """Take a walk as far as its first stop that is not plain."""
    queue, arrived = walk.queue, walk.arrived
    given = {edge: grad._current() for each in arrived.values() for edge, grad in each.items()}
    slots = {edge: recording.operand(value)[0] for edge, value in given.items()}
    likes: dict[Edge, Any] = {}  # For each new gradient, a value of its shape and dtype.
    leaves: list[Edge] = []  # Those that nothing watches can wait until the end.
    while queue:
        node = queue[0]
        if type(node) is Edge and not (node.hooks or node.after):
            leaves.append(node)
            queue.popleft()
            continue
        if not _is_plain(node, arrived[node]):
            break
        assert isinstance(node, OpNode)
        grads = {edge.index: slots.pop(edge) for edge in arrived.pop(queue.popleft())}
        node.check_guards()
        wanted = node.wanted()
        if True in wanted:
            op, operands = node.pullback(grads, wanted, False)
            start = len(operands) - len(grads)
            operands[:start] = [recording.operand(each)[0] for each in operands[:start]]
            first = recording.record(op, operands, sum(wanted), node.scope)
            chosen = itertools.compress(zip(node.edges, node.values, strict=True), wanted)
            for slot, (edge, like) in enumerate(chosen, first):
                assert edge is not None
                if edge in slots:
                    slot = recording.record(_ADD, (slots[edge], slot), 1, node.scope)
                slots[edge], likes[edge], arrived[edge.node or edge][edge] = slot, like, None
        walk.leave(node.edges)
        if not walk.retain_graph:
            node.release()
    new = {
        e: Pending(spec_of(likes[e]), recording, slot) for e, slot in slots.items() if e in likes
    }
    # A leaf whose gradient was cleared just takes the new one.
    cleared = dict.fromkeys(e for e in leaves if e in new and e.at_end is None and is_cleared(e))
    recording.remember(list(cleared))
    for edge in cleared:
        edge.grad = wrap(new.pop(edge))
    queue.extendleft([edge for edge in reversed(leaves) if edge not in cleared])
    for edge, value in new.items():
        arrived[edge.node or edge][edge] = wrap(value)
