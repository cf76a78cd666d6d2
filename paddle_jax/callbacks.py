"""Callbacks for `paddle.Model`."""

from .hapi.callbacks import *  # noqa: F403
from .hapi.callbacks import __all__ as __all__  # type: ignore[attr-defined]
