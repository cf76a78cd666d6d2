"""Tensors from existing data."""

from __future__ import annotations

from typing import Any

from ..._core.api import api
from ..._core.basics import cast_to
from ..._core.convert import from_host
from ..._core.dtype import DTypeLike, as_dtype
from ..._core.place import PlaceLike, as_place
from ..._core.tensor import Tensor, wrap


@api
def to_tensor(
    data: Any,
    dtype: DTypeLike | None = None,
    place: PlaceLike | None = None,
    stop_gradient: bool = True,
) -> Tensor:
    """A new tensor with a copy of `data`: numbers, nested lists, a NumPy array or a Tensor."""
    wanted = None if dtype is None else as_dtype(dtype)
    if isinstance(data, Tensor):
        result = cast_to(wrap(data._current()), wanted or data.dtype)
    else:
        result = from_host(data, wanted, None if place is None else as_place(place))
    if not stop_gradient:
        result.stop_gradient = False
    return result
