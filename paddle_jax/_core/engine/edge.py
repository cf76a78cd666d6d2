"""The point of the tape where the gradients of one tensor meet."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .node import Node
    from .tensor import Tensor


class Edge:
    """Output `index` of `node`, or a leaf if there is no node. It never refers to its tensor."""

    hooks: dict[int, Callable[[Tensor], Tensor | None]] | None = None
    after: dict[int, Callable[[], Any]] | None = None
    """Called once a leaf's gradient has been accumulated."""
    at_end: Callable[[], None] | None = None
    """Called once, however many leaves share it, after a backward pass that reached one."""
    grad: Tensor | None = None
    zeros: Any = None
    """The value of a cleared gradient: zeros that take no memory and need not be added."""
    lookups: Any = None
    """For a table of embeddings: what tells whether its gradient is sparse."""
    retains = False
    frozen = False

    def __init__(self, node: Node | None = None, index: int = 0) -> None:
        self.node, self.index = node, index
