"""One trace of an elementwise function, evaluated at any shape."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...base.spec import Spec


def for_any_shape(
    function: Callable[..., Sequence[Any]], specs: Sequence[Spec | None], free: Sequence[bool]
) -> Callable[..., list[Any]] | None:
    """`function` for NumPy arrays, whose `free` operands may have any shapes that broadcast.

    Outputs that had the free shape in the trace get the broadcast one. The result is None unless
    the trace treats each element of those operands on its own.
    """
    return None
