"""`paddle.cuda`: PyTorch's path to the functions of `paddle.device`."""

from __future__ import annotations

from ._core.base.namespace import lazy_attributes
from .device.cuda import device_count


def is_available() -> bool:
    return device_count() > 0


__getattr__ = lazy_attributes(__name__, search="paddle_jax.device")
