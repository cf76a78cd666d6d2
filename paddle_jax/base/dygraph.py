"""Entering a mode for the length of a block."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

from .. import tensor as ops
from .._core.base import names
from .._core.base.hints import Hint
from .._core.base.place import PlaceLike, current_place, set_current_place
from .._core.engine.state import running, state
from .._core.engine.tensor import Tensor
from ..autograd import no_grad
from ..nn.layer.layers import in_declarative_mode
from ..static.program import Program, default_main_program

__all__ = ["guard", "no_grad"]


@contextlib.contextmanager
def guard(place: PlaceLike | None = None) -> Iterator[None]:
    """Dynamic mode, on `place`, with names counted afresh."""
    before = current_place()
    set_current_place(before if place is None else place)
    try:
        with running(None if isinstance(state.mode, Program) else state.mode), names.guard():
            yield
    finally:
        set_current_place(before)


def switch_to_static_graph(func: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator: the function runs in static mode."""

    @functools.wraps(func)
    def in_static_mode(*args: Any, **kwargs: Any) -> Any:
        with running(default_main_program()):
            return func(*args, **kwargs)

    return in_static_mode


in_to_static_mode = in_declarative_mode


def to_variable(
    value: Any, name: str | None = None, zero_copy: Hint[bool | None] = None, dtype: Any = None
) -> Tensor:
    """Paddle 2.0's name for `to_tensor`. The data is always copied."""
    if isinstance(value, Tensor) and dtype is None:
        return value
    tensor: Tensor = ops.to_tensor(value, dtype)
    if name:
        tensor.name = name
    return tensor
