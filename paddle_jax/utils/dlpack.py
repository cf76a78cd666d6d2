"""Exchanging tensors with other libraries through DLPack."""

from __future__ import annotations

import enum
import weakref
from collections import deque
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .. import tensor as ops
from .._core.base.errors import require, unsupported
from .._core.base.namespace import export
from .._core.base.place import PlaceLike
from .._core.engine.basics import moved
from .._core.engine.tensor import Tensor, constant

_exported: deque[tuple[Any, weakref.ref[Tensor]]] = deque(maxlen=4)
"""The latest capsules with their tensors, so that one which comes back can share their values."""


class DLDeviceType(enum.IntEnum):
    kDLCPU, kDLCUDA, kDLCUDAHost, kDLOpenCL = 1, 2, 3, 4
    kDLVulkan, kDLMetal, kDLVPI, kDLROCM, kDLExtDev, kDLOneAPI = 7, 8, 9, 10, 12, 14


class _Capsule:
    """Gives a bare capsule of host memory the interface that consumers expect."""

    def __init__(self, capsule: Any) -> None:
        self._capsule = capsule

    def __dlpack__(self, **options: Any) -> Any:
        return self._capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return 1, 0


@export
def to_dlpack(x: Tensor) -> Any:
    require(isinstance(x, Tensor), f"to_dlpack takes a Tensor, got {type(x).__name__}", TypeError)
    capsule = x.detach().__dlpack__()
    _exported.append((capsule, weakref.ref(x)))
    return capsule


@export
def from_dlpack(
    dlpack: Any, *, device: PlaceLike | None = None, copy: bool | None = None
) -> Tensor:
    """A tensor with a copy of another library's data, since JAX cannot follow later writes.

    It shares the values of a Tensor, and of a capsule that `to_dlpack` has just made.
    """
    source = next((tensor() for capsule, tensor in _exported if capsule is dlpack), dlpack)
    if isinstance(source, Tensor) and not copy:
        return moved(source.detach(), device)
    if copy is False:
        raise unsupported(
            "from_dlpack(copy=False)",
            "a tensor cannot share memory that another library may write to",
        )
    require(
        hasattr(dlpack, "__dlpack__") or type(dlpack).__name__ == "PyCapsule",
        f"from_dlpack takes a capsule or an object with __dlpack__, got {type(dlpack).__name__}",
        TypeError,
    )
    if isinstance(dlpack, Tensor | np.ndarray):
        return ops.to_tensor(dlpack, place=device)
    with jax.enable_x64(True):
        return moved(
            constant(
                jnp.array(
                    jnp.from_dlpack(dlpack if hasattr(dlpack, "__dlpack__") else _Capsule(dlpack))
                )
            ),
            device,
        )
