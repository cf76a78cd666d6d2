"""`to_static`."""

from __future__ import annotations

import functools
from typing import Any

from .._core.deferred import deferring
from .._core.namespace import export


@export
def to_static(function: Any = None) -> Any:
    """Run a function, or a Layer's `forward`, as one executable."""
    if function is None:
        return to_static
    if hasattr(function, "forward"):
        function.forward = to_static(function.forward)
        return function

    @functools.wraps(function)
    def compiled(*args: Any, **kwargs: Any) -> Any:
        with deferring():
            return function(*args, **kwargs)

    return compiled
