"""Methods that give a tensor new values, unseen by the tape."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core.authoring.api import add_method, method
from .._core.base.errors import precondition_not_met, require
from .._core.base.hints import Hint
from .._core.base.place import PlaceLike, as_place
from .._core.base.spec import Symbol
from .._core.engine.basics import moved
from .._core.engine.convert import as_tensor, from_host
from .._core.engine.state import in_dynamic_mode, state
from .._core.engine.tensor import Tensor
from .._core.engine.views import detach
from .._core.engine.writes import overwrite, rebind, set_state, snapshot
from .._core.graph.variable import Variable

__all__: list[str] = []


def _take(x: Tensor, source: Tensor) -> None:
    if isinstance(x._value, Variable) and x.persistable and not in_dynamic_mode():
        state.mode.set_persistent(x, source._array())  # type: ignore[union-attr]
    else:
        set_state(x, source if isinstance(x._value, Symbol) else moved(source, x.place))


@method
def set_value(self: Tensor, value: Any) -> None:
    """Copy in a Tensor or an array of the same shape and dtype."""
    require(
        isinstance(value, Tensor | np.ndarray),
        f"set_value takes a Tensor or an array, got {type(value).__name__}",
        AssertionError,
    )
    source = as_tensor(value)
    require(
        source.shape == self.shape,
        f"{self.name} has shape {self.shape}, but the value has {source.shape}",
        AssertionError,
    )
    require(
        source.dtype is self.dtype,
        f"{self.name} is {self.dtype}, but the value is {source.dtype}",
        AssertionError,
    )
    _take(self, source)


@method
def set(
    self: Tensor, array: Any, place: PlaceLike | None = None, zero_copy: Hint[bool] = False
) -> None:
    """Take the shape, dtype and values of an array."""
    _take(self, from_host(np.asarray(array), None, None if place is None else as_place(place)))


@method
def copy_(
    self: Tensor, src: Tensor, blocking: Hint[bool] = True, non_blocking: Hint[bool] = False
) -> Tensor:
    """Take the values and the shape of `src`."""
    source = as_tensor(src)
    if self.size == 0 and self.ndim == 1:
        self.stop_gradient = source.stop_gradient
    else:
        require(
            source.dtype is self.dtype,
            f"cannot copy {source.dtype} into {self.dtype}",
            precondition_not_met,
        )
    _take(self, source)
    return self


@method
def set_tensor(self: Tensor, other: Tensor) -> None:
    """Take the shape, dtype and values of `other`."""
    set_state(self, other)


@method
def reconstruct_from_(self: Tensor, other: Tensor) -> None:
    """Become an alias of `other`, under this tensor's own name."""
    rebind(self, other)


@method
def _share_buffer_to(self: Tensor, other: Tensor) -> None:
    rebind(other, self)


def _set_data(self: Tensor, value: Tensor) -> None:
    rebind(self, as_tensor(value))


@method
def _clear_data(self: Tensor) -> None:
    rebind(self, from_host([], self.dtype))


add_method("_share_underline_tensor_to", _share_buffer_to)
add_method("_share_data_with", reconstruct_from_)
add_method("data", property(detach, _set_data))
add_method("_clear", _clear_data)


@method
def _bump_inplace_version(self: Tensor) -> None:
    self._version_cell()[0] += 1


@method
def apply(self: Tensor, func: Callable[[Tensor], Tensor]) -> Tensor:
    """`func(self)`, for a tensor that needs no gradient."""
    require(
        self.stop_gradient,
        "cannot apply a function to a tensor that needs a gradient",
        RuntimeError,
    )
    return func(self)


@method
def apply_(self: Tensor, func: Callable[[Tensor], Tensor]) -> Tensor:
    """`apply`, written to this tensor."""
    return overwrite(self, apply(snapshot(self), func))
