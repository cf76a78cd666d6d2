"""An allocator's statistics for a device that keeps none: a CPU that stands for a GPU."""

from __future__ import annotations

import os
from typing import Any

import jax

_peaks: dict[Any, int] = {}


def counted(device: Any) -> dict[str, int]:
    """From the arrays that are alive. The peak is the most that a count has found."""
    shards = (each for array in jax.live_arrays() for each in array.addressable_shards)
    buffers = {e.data.unsafe_buffer_pointer(): e.data.nbytes for e in shards if e.device == device}
    now = sum(buffers.values())
    peak = _peaks[device] = max(now, _peaks.get(device, 0))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return {
        "bytes_in_use": now,
        "peak_bytes_in_use": peak,
        "pool_bytes": now,
        "peak_pool_bytes": peak,
        "bytes_limit": memory,
    }
