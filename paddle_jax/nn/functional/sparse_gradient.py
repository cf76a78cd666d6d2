"""Which gradients Paddle would hold as sparse rows. They are dense here, but optimizers must know.

A table's gradient is sparse if, since it was last cleared, it came from `embedding(sparse=True)`
alone. Graphs have no sparse gradients, in Paddle either.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.engine.gradients import is_cleared
from ..._core.engine.kernel import kernel
from ..._core.engine.node import Node
from ..._core.engine.op import Mask
from ..._core.engine.state import in_dynamic_mode, state
from ..._core.engine.tensor import Edge, Tensor, wrap
from ..._core.engine.writes import set_state

ROWS_PER_ID = 8
"""Updating a row by its id costs about as much as this many in a pass over the table."""


@kernel(differentiable=False)
def _rows_looked_up(earlier: Array | None, *ids: Array, count: int) -> Array:
    rows = jnp.zeros(count, bool) if earlier is None else earlier
    for each in ids:
        rows = rows.at[each].set(True)
    return rows


@kernel(differentiable=False)
def _padded_ids(*ids: Array) -> Array:
    """The last is repeated up to a power of two, so that few sizes reach the optimizer."""
    joined = jnp.concatenate([each.ravel().astype(np.int64) for each in ids])
    return jnp.pad(joined, (0, (1 << (len(joined) - 1).bit_length()) - len(joined)), "edge")


class _Lookups(Node):
    """Where a table's sparse gradients meet. If the table gets just their sum, none was dense."""

    name = "embedding"

    def __init__(self, table: Tensor, leaf: Edge) -> None:
        super().__init__([leaf])
        self.leaf, self.output = leaf, Edge(self)
        self.arriving: list[Tensor] = []
        """The ids of the lookups that the running backward pass has met."""
        self.rows = wrap(np.zeros(table.shape[0], bool))
        """The rows that the table's `.grad` has, if that is sparse."""
        self.ids: list[Tensor] = []
        """The lookups that those rows come from."""
        self.value: Callable[[], Any] = lambda: None
        """A weak reference to the value that they gave the `.grad`."""
        self._next_ids: list[Tensor] = []
        self._sum: Tensor | None = None
        self._next_rows: Tensor | None = None
        self._gradient: weakref.ref[Tensor] | None = None
        table.register_hook(self._before_accumulating)
        table._register_backward_hook(self._after_accumulating)

    def backward(self, grads: dict[int, Tensor], wanted: Mask) -> Sequence[Tensor | None]:
        self._sum = grads[0]
        return [self._sum]

    def release(self) -> None:
        """It serves every backward pass."""

    def is_sparse(self) -> bool:
        held = self.leaf.grad
        return held is not None and self._gradient is not None and self._gradient() is held

    def is_untouched(self) -> bool:
        """Whether the gradient is zero outside the rows of `ids`."""
        held = self.leaf.grad
        return bool(self.ids) and held is not None and self.value() is held._current()

    def is_cleared(self) -> bool:
        return is_cleared(self.leaf)

    def _before_accumulating(self, grad: Tensor) -> None:
        self._next_rows = None
        if grad is self._sum and (self.is_cleared() or self.is_sparse()):
            earlier = None if self.is_cleared() else self.rows
            self._next_rows = _rows_looked_up(earlier, *self.arriving, count=grad.shape[0])
            # Anything that was written to the gradient since may be in any row.
            is_whole = earlier is None or self.is_untouched()
            self._next_ids = [*(() if earlier is None else self.ids), *self.arriving] * is_whole
        self.arriving, self._sum = [], None

    def _after_accumulating(self) -> None:
        rows, self._next_rows, self._gradient = self._next_rows, None, None
        if rows is not None and self.leaf.grad is not None:
            set_state(self.rows, rows)
            self._gradient = weakref.ref(self.leaf.grad)
            self.ids, self.value = self._next_ids, weakref.ref(self.leaf.grad._current())


class _Lookup(Node):
    name = "embedding"

    def __init__(self, lookups: _Lookups, ids: Tensor) -> None:
        super().__init__([lookups.output])
        self.lookups, self.ids = lookups, wrap(ids._current())

    def backward(self, grads: dict[int, Tensor], wanted: Mask) -> Sequence[Tensor | None]:
        self.lookups.arriving.append(self.ids)
        return [grads[0]]


def for_sparse_lookup(table: Tensor, ids: Tensor) -> Tensor:
    """The table, as the operand of a lookup whose gradient counts as sparse."""
    leaf = table._live if table.is_leaf else None
    if leaf is None or not (state.grad_enabled and in_dynamic_mode()):
        return table
    if leaf.lookups is None:
        leaf.lookups = _Lookups(table, leaf)
    return wrap(table._current(), Edge(_Lookup(leaf.lookups, ids)))


def _sparse_lookups(table: Tensor) -> _Lookups | None:
    edge = getattr(table, "_edge", None)
    lookups = None if edge is None else edge.lookups
    return lookups if lookups is not None and lookups.is_sparse() and in_dynamic_mode() else None


def has_sparse_gradient(table: Tensor) -> bool:
    return _sparse_lookups(table) is not None


def has_no_rows(table: Tensor) -> bool:
    """Whether its gradient is a sparse one that was cleared, which is as good as none."""
    return (lookups := _sparse_lookups(table)) is not None and lookups.is_cleared()


def gradient_rows(table: Tensor) -> Tensor:
    """For each row of the table, whether its sparse gradient has that row, be it zero."""
    lookups = _sparse_lookups(table)
    assert lookups is not None
    return lookups.rows


def few_rows(table: Tensor, gradient: Tensor) -> Tensor | None:
    """Ids, with repeats, outside which the gradient is zero; None if unknown, or if not few."""
    lookups = _sparse_lookups(table)
    if lookups is None or gradient is not lookups.leaf.grad or not lookups.is_untouched():
        return None
    count = sum(each.size for each in lookups.ids)
    return _padded_ids(*lookups.ids) if 0 < count * ROWS_PER_ID <= table.shape[0] else None
