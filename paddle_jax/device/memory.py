"""The properties and memory of devices."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import Any, NamedTuple

from .._core.authoring.api import declared
from .._core.base.errors import require
from .._core.base.machine import machine
from .._core.base.namespace import export
from .._core.base.place import PlaceLike, numbered_place
from .allocations import counted

DeviceLike = PlaceLike | int | None
_since_reset: dict[tuple[Any, str], tuple[int, int]] = {}
"""XLA's peaks cannot be reset. This holds the peak at a reset, and the most seen since."""


def _device(device: DeviceLike) -> Any:
    return numbered_place(device).device


def _statistic(device: DeviceLike, name: str) -> int:
    found = _device(device)
    statistics = counted(found) if machine.is_simulated else found.memory_stats()
    require(statistics, f"JAX keeps no memory statistics for {found.platform} devices")
    if (found, name) not in _since_reset:
        return statistics.get(name, 0)
    before, seen = _since_reset[found, name]
    peak, now = statistics.get(name, 0), statistics.get(name.removeprefix("peak_"), 0)
    _since_reset[found, name] = before, max(seen, peak if peak > before else now)
    return _since_reset[found, name][1]


def _reset(device: DeviceLike, name: str) -> None:
    _since_reset.pop((_device(device), name), None)
    _since_reset[_device(device), name] = _statistic(device, name), 0
    _statistic(device, name)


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
def reset_max_memory_allocated(device: DeviceLike = None) -> None:
    """Count the peak afresh. Until the old one is passed, it is the most seen when it was read."""
    _reset(device, "peak_bytes_in_use")


@export
def reset_max_memory_reserved(device: DeviceLike = None) -> None:
    """Like `reset_max_memory_allocated`, for what XLA's allocator holds."""
    _reset(device, "peak_pool_bytes")


@export
def reset_peak_memory_stats(device: DeviceLike = None) -> None:
    """Count both peaks afresh."""
    reset_max_memory_allocated(device)
    reset_max_memory_reserved(device)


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
    usual = "8.0" if machine.as_gpu else "0.0"  # The first with bfloat16, which XLA always has.
    major, minor = map(int, getattr(found, "compute_capability", usual).split("."))
    return DeviceProperties(
        found.device_kind,
        major,
        minor,
        _statistic(device, "bytes_limit"),
        getattr(found, "core_count", int(machine.as_gpu)),
    )


@export
def get_device_name(device: DeviceLike = None) -> str:
    """The kind of device, as JAX names it."""
    return _device(device).device_kind


@export
def get_device_capability(device: DeviceLike = None) -> tuple[int, int]:
    """A GPU's compute capability."""
    return get_device_properties(device)[1:3]


def device_memory_stat_current_value(kind: str, device: DeviceLike) -> int:
    return {"Allocated": memory_allocated, "Reserved": memory_reserved}[kind](device)


def device_memory_stat_peak_value(kind: str, device: DeviceLike) -> int:
    return {"Allocated": max_memory_allocated, "Reserved": max_memory_reserved}[kind](device)
