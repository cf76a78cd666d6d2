"""Marks on functions, for the conversion of control flow."""

from __future__ import annotations

from functools import partial
from typing import Any

from .._core.base.hints import Hint
from .api import not_to_static


def unified(fn: Any = None, *, for_sot: Hint[bool] = True, for_ast: bool = True) -> Any:
    """Say that a function works in graphs as it is written, and needs no conversion."""
    if fn is None:
        return partial(unified, for_ast=for_ast)
    return not_to_static(fn) if for_ast else fn
