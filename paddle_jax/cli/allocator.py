"""Keeping freed memory in the process, for XLA's next step."""

from __future__ import annotations

import ctypes
import os
import platform

from .._core.base.heap import heap

_TRIM_THRESHOLD, _MMAP_MAX, _ARENA_MAX = -1, -4, -8


def reuse_memory() -> None:
    """XLA's CPU backend frees its working memory after every step, and glibc returns large blocks
    to the system. Faulting them in again takes up to a third of a training step.
    """
    if platform.libc_ver()[0] == "glibc" and not any(
        name.startswith("MALLOC_") for name in os.environ
    ):
        libc = ctypes.CDLL(None)
        for setting, value in {_ARENA_MAX: 1, _MMAP_MAX: 0, _TRIM_THRESHOLD: 2**31 - 1}.items():
            libc.mallopt(setting, value)
        heap.watch(libc)
