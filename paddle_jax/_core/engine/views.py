"""Views. JAX arrays are immutable, so aliases share a Storage and recompute themselves from it."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import Any

from .dispatch import apply
from .kernel import Kernel
from .op import Op
from .state import in_dynamic_mode, running, state, tracking, without_autocast
from .tensor import Edge, Tensor, wrap

Layout = tuple[tuple[int, ...], tuple[int, ...]]
"""A shape and its strides, in elements."""


class View:
    """One step from a parent view, or from the storage itself."""

    __slots__ = ("inverse", "layout", "op", "operands", "parent")

    def __init__(
        self, parent: View | None, op: Op, operands: Sequence[Any], inverse: Kernel
    ) -> None:
        self.parent, self.op, self.operands, self.inverse = parent, op, operands, inverse
        self.layout: Layout | None = None


def view_steps(view: View | None) -> list[View]:
    steps = []
    while view is not None:
        steps.append(view)
        view = view.parent
    return steps[::-1]


class Storage:
    """The value that a tensor, its views and their detached twins share."""

    mirror: Any = None
    """Bytes on the host that give it an address, once `data_ptr` has asked for one."""

    def __init__(self, value: Any, edge: Edge | None) -> None:
        self._value, self.edge = value, edge
        self.stamp = 0
        """Goes up with every write."""
        self.edge_stamp = 0
        """The stamp of the last write that the tape recorded."""
        self.handles: weakref.WeakValueDictionary[int, Tensor] | None = None
        """By id, the tensors that have the same view as another, as `x` and `x.detach()` do."""

    def _restore(self, value: Any) -> None:
        self._value = value
        self.stamp += 1

    def refresh(self, tensor: Tensor) -> None:
        stamp = self.stamp  # Read first: another thread may write meanwhile.
        follows = not tensor._detached and self.edge_stamp > tensor._stamp
        fresh = wrap(self._value, self.edge if follows else None)
        mode = state.mode if in_dynamic_mode() else None  # A graph only captures the tensor.
        with running(mode), tracking(True), without_autocast():
            for step in view_steps(tensor._view):
                fresh = apply(step.op, (fresh, *step.operands))
        if mode is not None and tensor._view is not None:
            mode.remember(tensor, "_stamp")
        tensor._value, tensor._stamp = fresh._value, stamp
        if follows:
            tensor._set_edge(fresh._live)

    def update(self, writer: Tensor, value: Any, edge: Edge | None) -> None:
        """Take the writer's new value. With its new `edge`, the aliases' gradients follow."""
        is_leaf = self.edge is not None and self.edge.node is None
        follows = edge is not None and not writer._detached and not is_leaf
        steps = view_steps(writer._view)
        parents = [wrap(self._value, self.edge if follows else None)]
        new = wrap(value, edge if follows else None)
        with without_autocast():
            for step in steps[:-1]:
                parents.append(apply(step.op, (parents[-1], *step.operands)))
            for step, parent in zip(steps[::-1], parents[::-1], strict=False):
                new = step.inverse(parent, new, *step.operands, **step.op.attrs)
        if state.mode is None:
            self._value = new._value
        else:
            state.mode.write(self, new._value)
        self.stamp += 1
        if follows:
            self.edge, self.edge_stamp = new._live, self.stamp


def share(source: Tensor, alias: Tensor, view: View | None, *, detached: bool) -> None:
    """Make `alias`, which has the right value already, a view of the source's storage."""
    if not in_dynamic_mode():
        return
    storage = source._storage
    if storage is None:
        storage = source._storage = Storage(source._value, source._live)
        source._stamp, source._detached = 0, False
        storage._value = source._value  # Another thread may have written meanwhile.
    alias._storage, alias._view, alias._stamp = storage, view, storage.stamp
    if view is source._view:
        storage.handles = storage.handles or weakref.WeakValueDictionary()
        storage.handles[id(source)], storage.handles[id(alias)] = source, alias
    alias._version = source._version_cell()
    alias._detached = detached or source._detached


def other_handles(x: Tensor) -> list[Tensor]:
    """To Paddle these are one tensor with `x`, so they follow it to another shape or dtype."""
    storage = x._storage
    if storage is None or storage.handles is None or not in_dynamic_mode():
        return []
    others = [each for each in storage.handles.values() if each is not x]
    return [each for each in others if each._storage is storage and each._view is x._view]


def detach(x: Tensor) -> Tensor:
    """A tensor that shares the values of `x` and is off the tape."""
    twin = wrap(x._current())
    share(x, twin, x._view, detached=True)
    return twin


def twin(x: Tensor) -> Tensor:
    """Another Tensor for the same values, and for the same `stop_gradient`, `.grad` and hooks."""
    other = wrap(x._current(), x._live)
    if in_dynamic_mode():
        share(x, other, x._view, detached=False)
        twins = other._twins = x._twins = x._twins or weakref.WeakValueDictionary({id(x): x})
        twins[id(other)], other._edge = other, x._edge
    return other
