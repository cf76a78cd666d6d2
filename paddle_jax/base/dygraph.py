"""Entering a mode for the length of a block."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

from .. import tensor as ops
from .._core.base import names
from .._core.base.hints import Hint
from .._core.base.place import PlaceLike
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from ..autograd import no_grad
from ..autograd.backward_mode import grad
from ..nn.layer.layers import in_declarative_mode
from ..static.mode import disable_static, enable_static
from .framework import _dygraph_guard, _dygraph_place_guard

__all__ = ["grad", "guard", "no_grad"]
enable_dygraph, disable_dygraph, enabled = disable_static, enable_static, in_dynamic_mode


@contextlib.contextmanager
def guard(place: PlaceLike | None = None) -> Iterator[None]:
    """Dynamic mode, on `place`, with names counted afresh."""
    with _dygraph_place_guard(place), _dygraph_guard(True), names.guard():
        yield


def switch_to_static_graph(func: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator: the function runs in static mode."""

    @functools.wraps(func)
    def in_static_mode(*args: Any, **kwargs: Any) -> Any:
        with _dygraph_guard(None):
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
