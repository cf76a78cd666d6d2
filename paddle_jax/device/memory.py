"""The properties and memory of devices."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import Any, NamedTuple

from .._core.authoring.api import declared
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.base.place import PlaceLike, as_place

DeviceLike = PlaceLike | int | None


def _device(device: DeviceLike) -> Any:
    return as_place(f"gpu:{device}" if isinstance(device, int) else device).device


def _statistic(device: DeviceLike, name: str) -> int:
    found = _device(device)
    statistics = found.memory_stats()
    require(statistics, f"JAX keeps no memory statistics for {found.platform} devices")
    return statistics.get(name, 0)


def _reading(name: str, statistic: str, doc: str) -> Callable[..., int]:
    return declared(lambda device=None: _statistic(device, statistic), name, __name__, doc)


memory_allocated = _reading("memory_allocated", "bytes_in_use", "Bytes that tensors hold.")
max_memory_allocated = _reading(
    "max_memory_allocated", "peak_bytes_in_use", "The most bytes that tensors have held."
)
memory_reserved = _reading("memory_reserved", "pool_bytes", "Bytes that XLA's allocator holds.")
max_memory_reserved = _reading(
    "max_memory_reserved", "peak_pool_bytes", "The most bytes that XLA's allocator has held."
)


@export
def empty_cache() -> None:
    """Free tensors that only reference cycles hold. XLA keeps its own pool."""
    gc.collect()


class DeviceProperties(NamedTuple):
    name: str
    major: int
    minor: int
    total_memory: int
    multi_processor_count: int


@export
def get_device_properties(device: DeviceLike = None) -> DeviceProperties:
    """The name, compute capability and memory of an accelerator."""
    found = _device(device)
    major, minor = map(int, getattr(found, "compute_capability", "0.0").split("."))
    return DeviceProperties(
        found.device_kind,
        major,
        minor,
        _statistic(device, "bytes_limit"),
        getattr(found, "core_count", 0),
    )


@export
def get_device_name(device: DeviceLike = None) -> str:
    """The kind of device, as JAX names it."""
    return _device(device).device_kind


@export
def get_device_capability(device: DeviceLike = None) -> tuple[int, int]:
    """A GPU's compute capability."""
    return get_device_properties(device)[1:3]
