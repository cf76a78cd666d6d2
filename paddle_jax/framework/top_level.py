"""Names of `paddle` that belong to no family."""

from __future__ import annotations

from typing import Any

from .._core.base.place import PlaceLike, as_place
from .._core.random.generator import default_generator


class Generator:
    """`paddle.Generator(device)` gives the generator that the samplers use."""

    def __new__(cls, device: PlaceLike | None = None) -> Any:
        as_place(device)
        return default_generator


def disable_signal_handler() -> None:
    """Leave signals to other libraries. paddle_jax installs no handler, so that always holds."""
