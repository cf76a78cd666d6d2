"""`paddle.device`'s functions, under the path that scripts for GPUs use."""

from __future__ import annotations

from .._core.base.machine import devices_of
from .._core.base.namespace import lazy_attributes


def device_count() -> int:
    """The number of GPUs."""
    return len(devices_of("gpu"))


__getattr__ = lazy_attributes(__name__, search="paddle_jax.device")
