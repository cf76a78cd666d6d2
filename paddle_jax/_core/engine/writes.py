"""Every way that an existing Tensor gets a new value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..base.errors import invalid_argument
from ..base.signals import uninterrupted
from .state import in_dynamic_mode, state, tracking
from .tensor import Edge, Tensor, wrap
from .views import other_handles, share


def store(target: Tensor, value: Any, edge: Edge | None = None) -> None:
    """Put a raw value in the tensor and its aliases."""
    mode = state.mode
    # Whoever runs a graph carries out its writes, and they reach the aliases then.
    storage = target._storage if mode is None or not mode.symbolic else None
    if storage is not None:
        target._sync()
        if value.shape != target._value.shape or value.dtype != target._value.dtype:
            return move(target, wrap(value, edge or target._live))
        storage.update(target, value, edge)
    if mode is None:
        target._value = value
    else:
        mode.write(target, value)
    if storage is not None:
        target._stamp = storage.stamp


def store_all(targets: Sequence[Tensor], values: Sequence[Any]) -> None:
    mode = state.mode
    if mode is not None and not [each for each in targets if each._storage is not None]:
        return mode.write_all(targets, values)
    for target, value in zip(targets, values, strict=True):
        store(target, value)


def rebind(target: Tensor, source: Tensor) -> None:
    """The target leaves its values to its aliases, and shares those of the source instead."""
    if target is not source:
        value = source._current()
        target._sync()  # Its place on the tape may be behind the old storage's.
        if in_dynamic_mode():
            if state.mode is not None:
                state.mode.remember(target, "_storage", "_view", "_stamp", "_detached", "_version")
            target._storage = target._view = None
        store(target, value)
        share(source, target, source._view, detached=True)


def move(target: Tensor, source: Tensor) -> None:
    """`rebind` the target and its other handles."""
    source._version = source._version or target._version
    for each in (target, *other_handles(target)):
        rebind(each, source)
    target._detached = source._detached


def set_state(target: Tensor, source: Tensor) -> None:
    """Update a parameter, a running statistic or an optimizer slot, unseen by the tape."""
    store(target, source._current())
    target._was_cleared = False


def set_states(targets: Sequence[Tensor], sources: Sequence[Tensor]) -> None:
    """`set_state` for tensors that belong together: Ctrl-C changes all of them or none."""
    with uninterrupted():
        store_all(targets, [source._current() for source in sources])
        for target in targets:
            target._was_cleared = False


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


def write_output(target: Tensor, result: Tensor) -> Tensor:
    """Finish an op with `out=`. In dynamic mode, a result with no history leaves the target's."""
    with tracking(state.grad_enabled and not (result.stop_gradient and in_dynamic_mode())):
        return overwrite(target, result)


def become(target: Tensor, view: Tensor) -> Tensor:
    """Finish an in-place change of shape, such as `reshape_`: the target is now that view."""
    check_writable(target)
    if view is target:
        return target
    move(target, view)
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
    if old is not None and new is not None and new.node is not None and new.grad is None:
        new.grad = old.grad
    target._set_edge(new)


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
