"""Switching between dynamic and static mode."""

from __future__ import annotations

from .._core.base.place import PlaceLike, set_current_place
from .._core.engine.state import state
from .program import Program, default_main_program


def enable_static() -> None:
    """Record ops in the default main Program instead of running them."""
    state.mode = default_main_program()


def disable_static(place: PlaceLike | None = None) -> None:
    """Run ops at once again."""
    if isinstance(state.mode, Program):
        state.mode = None
    if place is not None:
        set_current_place(place)
