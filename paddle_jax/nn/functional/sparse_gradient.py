"""Which gradients Paddle would hold as sparse rows. They are dense here, but optimizers must know.

A table's gradient is sparse if, since it was last cleared, it came from `embedding(sparse=True)`
alone. Graphs have no sparse gradients, in Paddle either.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.base.dtype import DType
from ..._core.engine.basics import cast_to
from ..._core.engine.gradients import is_cleared
from ..._core.engine.kernel import kernel
from ..._core.engine.node import Node
from ..._core.engine.op import Mask
from ..._core.engine.state import in_dynamic_mode, state
from ..._core.engine.tensor import Edge, Tensor, wrap
from ..._core.engine.writes import set_state
from .row_sums import as_table, joined_lookups, totals_by_id

ROWS_PER_ID = 8
"""Updating a row by its id costs about as much as this many in a pass over the table."""


class _Rows(NamedTuple):
    """What one backward pass adds to a table's gradient."""

    ids: Tensor
    values: Tensor


@kernel(differentiable=False)
def _rows_looked_up(earlier: Array | None, ids: Array, *, count: int) -> Array:
    return (jnp.zeros(count, bool) if earlier is None else earlier).at[ids].set(True)


class _Lookups(Node):
    """Where a table's sparse gradients meet. If the table gets just their sum, none was dense."""

    name = "embedding"

    def __init__(self, table: Tensor, leaf: Edge) -> None:
        super().__init__([leaf])
        self.leaf, self.count = leaf, table.shape[0]
        self.by_output: weakref.WeakValueDictionary[int, _Lookup] = weakref.WeakValueDictionary()
        self.rows = wrap(np.zeros(self.count, bool))
        """The rows that the table's `.grad` has, if that is sparse."""
        self.parts: list[_Rows] = []
        """What it is the sum of, if that is known."""
        self.value: Callable[[], Any] = lambda: None
        """A weak reference to the value that they gave the `.grad`."""
        self._arriving: tuple[Tensor, _Rows] | None = None
        self._next: tuple[Tensor, list[_Rows]] | None = None
        self._gradient: weakref.ref[Tensor] | None = None
        table.register_hook(self._before_accumulating)
        table._register_backward_hook(self._after_accumulating)

    def backward(self, grads: dict[int, Tensor], wanted: Mask) -> Sequence[Tensor | None]:
        lookups = [self.by_output[index] for index in grads]
        ids, values = joined_lookups(
            *[each.ids for each in lookups],
            *grads.values(),
            paddings=tuple(each.padding for each in lookups),
        )
        part = _Rows(ids, cast_to(values, lookups[0].dtype))
        self._arriving = as_table(*part, self.count), part
        return [self._arriving[0]]

    def release(self) -> None:
        """It serves every backward pass."""

    def is_sparse(self) -> bool:
        held = self.leaf.grad
        return held is not None and self._gradient is not None and self._gradient() is held

    def is_untouched(self) -> bool:
        """Whether the gradient is the sum of `parts`."""
        held = self.leaf.grad
        return bool(self.parts) and held is not None and self.value() is held._current()

    def is_cleared(self) -> bool:
        return is_cleared(self.leaf)

    def _before_accumulating(self, grad: Tensor) -> None:
        arriving, self._arriving, self._next = self._arriving, None, None
        if arriving and grad is arriving[0] and (self.is_cleared() or self.is_sparse()):
            earlier, part = None if self.is_cleared() else self.rows, arriving[1]
            # Another hook may change the gradient, as may a write since the last pass.
            is_alone = len(self.leaf.hooks or ()) == len(self.leaf.after or ()) == 1
            is_known = is_alone and (earlier is None or self.is_untouched())
            parts = [*(() if earlier is None else self.parts), part] if is_known else []
            is_few = sum(each.ids.size for each in parts) * ROWS_PER_ID <= self.count
            self._next = _rows_looked_up(earlier, part.ids, count=self.count), parts * is_few

    def _after_accumulating(self) -> None:
        found, self._next, self._gradient = self._next, None, None
        if found is not None and self.leaf.grad is not None:
            set_state(self.rows, found[0])
            self._gradient = weakref.ref(self.leaf.grad)
            self.parts, self.value = found[1], weakref.ref(self.leaf.grad._current())


class _Lookup(Node):
    """It hands its output's gradient on as it is."""

    name = "embedding"

    def __init__(self, lookups: _Lookups, ids: Tensor, padding: int | None, dtype: DType) -> None:
        super().__init__([])
        self.edges, lookups.by_output[self.order] = [Edge(lookups, self.order)], self
        self.ids, self.padding, self.dtype = wrap(ids._current()), padding, dtype

    def backward(self, grads: dict[int, Tensor], wanted: Mask) -> Sequence[Tensor | None]:
        return [grads[0]]


def can_have_sparse_gradient(table: Tensor) -> bool:
    return table.is_leaf and table._live is not None and state.grad_enabled and in_dynamic_mode()


def sparsely_taped(rows: Tensor, table: Tensor, ids: Tensor, padding: int | None) -> Tensor:
    """The rows that were looked up, on the tape."""
    leaf = table._live
    assert leaf is not None
    if leaf.lookups is None:
        leaf.lookups = _Lookups(table, leaf)
    leaf.lookups.count = table.shape[0]  # Its data may have been replaced.
    return wrap(rows._current(), Edge(_Lookup(leaf.lookups, ids, padding, table.dtype)))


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


def few_rows(table: Tensor, gradient: Tensor) -> tuple[Tensor, Tensor] | None:
    """Ids, with repeats, outside which the gradient is zero, and its rows at them. None if they
    are unknown, or not few."""
    lookups = _sparse_lookups(table)
    if lookups is None or gradient is not lookups.leaf.grad or not lookups.is_untouched():
        return None
    ids, values = zip(*lookups.parts, strict=True)
    joined = joined_lookups(*ids, *values, paddings=(None,) * len(ids))
    return totals_by_id(*joined, count=lookups.count) if joined[0].size else None
