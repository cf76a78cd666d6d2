"""A batch as a message from a worker, with its large arrays in memory that both processes share."""

from __future__ import annotations

import io
import os
import pickle
from typing import Any

import numpy as np

LEAST_SHARED_BYTES = 1 << 14
_ALIGNMENT = 64
"""XLA takes over an array that is so aligned without copying it."""
Packed = tuple[bytes, list[int]]
"""A pickle, and the sizes of the buffers that it left in a slot."""


def new_slots(count: int) -> list[io.FileIO]:
    """Files in memory, for one batch each; none if the system has no such thing.

    They have no name, so nothing is left of them when the processes end, however they do.
    """
    try:
        return [io.FileIO(os.memfd_create("batch"), "r+") for _ in range(count)]
    except (AttributeError, OSError):
        return []


def pack(value: Any, slot: io.FileIO | None = None) -> Packed:
    large: list[memoryview] = []

    def stays_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        if slot is None or buffer.raw().nbytes < LEAST_SHARED_BYTES:
            return True
        large.append(buffer.raw())
        return False

    try:
        pickled = pickle.dumps(value, 5, buffer_callback=stays_in_pickle)
    except (pickle.PicklingError, AttributeError):  # A class or function that has no global name.
        import cloudpickle

        return cloudpickle.dumps(value), []
    if slot is not None and large:
        slot.seek(0)
        for rest in large:
            while rest:
                rest = rest[slot.write(rest) :]
    return pickled, [each.nbytes for each in large]


def unpack(packed: Packed, slot: io.FileIO | None = None) -> Any:
    """The value, in memory of its own, so that the slot is free again."""
    pickled, sizes = packed
    buffers = [_aligned(size) for size in sizes]
    if slot is not None and buffers:
        slot.seek(0)
        for rest in buffers:
            while rest:
                rest = rest[slot.readinto(rest) :]
    return pickle.loads(pickled, buffers=buffers)


def _aligned(size: int) -> memoryview:
    room = np.empty(size + _ALIGNMENT, np.uint8)
    return room[-room.ctypes.data % _ALIGNMENT :][:size].data
