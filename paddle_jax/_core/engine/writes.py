"""Every way that an existing Tensor gets a new value."""

from __future__ import annotations

from typing import Any

from ..base.errors import invalid_argument
from .edge import Edge
from .state import state
from .tensor import Tensor, wrap


def store(target: Tensor, value: Any, edge: Edge | None = None) -> None:
    """Put a raw value in the tensor and its aliases."""
    storage = target._storage
    if storage is not None:
        target._sync()
        if value.shape == target._value.shape and value.dtype == target._value.dtype:
            storage.update(target, value, edge)
        else:
            target._storage = target._view = None
    mode = state.mode
    if mode is None:
        target._value = value
    else:
        mode.write(target, value)


def set_state(target: Tensor, source: Tensor) -> None:
    """Update a parameter, a running statistic or an optimizer slot, unseen by the tape."""
    mode = state.mode
    if mode is not None and target._storage is None and source._storage is None:
        mode.write(target, mode.read(source))
    else:
        store(target, source._current())


def overwrite(target: Tensor, result: Tensor) -> Tensor:
    """Finish an in-place op: the target takes the result's value and its place on the tape."""
    check_writable(target)
    value = result._current()
    taped = state.grad_enabled and not _is_captured(target)
    store(target, value, result._live if taped else None)
    target._version_cell()[0] += 1
    if taped and (result._live is not None or target._live is not None):
        _take_edge(target, result)
    return target


def become(target: Tensor, view: Tensor) -> Tensor:
    """Finish an in-place change of shape, such as `reshape_`: the target is now that view."""
    check_writable(target)
    target._storage = None
    store(target, view._current())
    target._storage, target._view, target._stamp = view._storage, view._view, view._stamp
    target._detached = view._detached
    if state.grad_enabled and view._live is not None and not _is_captured(target):
        _take_edge(target, view)
    return target


def _is_captured(target: Tensor) -> bool:
    """Whether the mode keeps writes to this tensor to itself."""
    mode = state.mode
    return (
        mode is not None
        and mode.captures
        and mode.read(target) is not target._value
        and not mode.borrow(target)
    )


def _take_edge(target: Tensor, result: Tensor) -> None:
    old, new = target._edge, result._live
    if old is not None and new is not None and old.retains and new.node is not None:
        new.retains, old.retains = True, False
    target._edge = target._live = new


def check_writable(target: Tensor) -> None:
    mode = state.mode
    if mode is not None and mode.symbolic:
        return
    if state.grad_enabled and not target.stop_gradient and target.is_leaf:
        raise invalid_argument(
            f"Leaf Var ({target.name}) that doesn't stop gradient can't use inplace strategy. "
            "Write to it under paddle.no_grad(), or to a clone."
        )


def snapshot(x: Tensor) -> Tensor:
    """`x` as it is now, on the same tape, out of the reach of later writes."""
    return wrap(x._current(), x._live)
