"""The per-thread switches that the dispatcher reads, and the interface of an execution mode."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .op import Op
    from .tensor import Tensor


class Mode:
    """Where ops go when they do not run at once. No op looks at the mode; the dispatcher does."""

    symbolic = False
    """Values are placeholders: `in_dynamic_mode()` is false and views are copies."""
    captures = False
    """Tensors from outside are read through `read`, and `write` may leave them untouched."""
    pure = False
    """The result must be a pure JAX function, so random numbers come from keys."""
    resume: Callable[[], contextlib.AbstractContextManager[None]] | None = None
    """Enters a mode like this one, for the backward pass of its ops after it has ended."""

    def run(self, op: Op, values: list[Any]) -> Any:
        """The op's output, or a tuple of them."""
        raise NotImplementedError

    def read(self, tensor: Tensor) -> Any:
        """What stands for the tensor as an operand."""
        return tensor._value

    def write(self, holder: Any, value: Any) -> None:
        """Replace the value of a Tensor, or of the Storage behind some."""
        holder._value = value

    def write_all(self, holders: Sequence[Any], values: Sequence[Any]) -> None:
        for holder, value in zip(holders, values, strict=True):
            self.write(holder, value)

    def remember(self, holder: Any, *fields: str) -> None:
        """A Tensor, Storage or Edge is about to change its `_value`, and these fields. If an op
        that still waits to run fails, it gets them back: the value through `_restore`."""

    def constant(self, value: Any) -> Any:
        """What stands for an array that the program has just made."""
        return value

    def inspect(self, tensor: Tensor) -> Any:
        """The tensor's value, for Python to look at."""
        return self.read(tensor)

    def borrow(self, tensor: Tensor) -> bool:
        """Whether a tensor from outside may join this mode's tape until the mode ends."""
        return False

    def forward_of(self, layer: Any) -> Callable[..., Any]:
        """What to call for a Layer's `forward`."""
        return layer.forward

    def converted(self, hook: Callable[..., Any]) -> Callable[..., Any]:
        """What to call for one of a Layer's hooks."""
        return hook

    def record_pullbacks(self, walk: Any) -> None:
        """Take a backward pass some way, faster than the tape's own walk would."""

    def end_step(self) -> None:
        """An optimizer has updated its parameters."""

    def next_key(self) -> Tensor:
        """A fresh random key, in a pure mode."""
        raise NotImplementedError

    def declare(self, tensor: Tensor, initial: Callable[[], Tensor]) -> None:
        """Give a new parameter, buffer or optimizer slot its first value."""
        with running(None):
            tensor._value = initial()._array()


class _State(threading.local):
    mode: Mode | None = None
    grad_enabled = True
    scope: object = None
    """While a mode records: the layer being called. Its `str` names ops in HLO and profiles."""
    initializer_seed = 0
    """If it is not 0, the seed of every initializer."""
    fixed_seed = 0
    """While an initializer runs: the seed of every sampler that has none of its own."""
    autocast: Callable[[Op, Sequence[Any]], Sequence[Any]] | None = None


state = _State()


class switched:
    """Give a field of `state` a value inside the block."""

    def __init__(self, field: str, value: Any) -> None:
        self._field, self._value = field, value

    def __enter__(self) -> None:
        self._before = getattr(state, self._field)
        setattr(state, self._field, self._value)

    def __exit__(self, *_: object) -> None:
        setattr(state, self._field, self._before)


running = functools.partial(switched, "mode")
"""Send this thread's ops to a Mode; None runs them at once."""
tracking = functools.partial(switched, "grad_enabled")
without_autocast = functools.partial(switched, "autocast", None)


def in_dynamic_mode() -> bool:
    """Whether tensors have values, as opposed to being placeholders in a graph."""
    mode = state.mode
    return mode is None or not mode.symbolic
