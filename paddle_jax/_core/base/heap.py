"""Returning the idle parts of a glibc heap that has been told to keep its freed memory."""

from __future__ import annotations

import ctypes
import sys

GROWTH_TO_TRIM = 32 << 20
_WHOLE_TOP = ctypes.c_size_t(sys.maxsize)


class _Heap:
    _libc: ctypes.CDLL | None = None

    def watch(self, libc: ctypes.CDLL) -> None:
        libc.sbrk.restype, libc.sbrk.argtypes = ctypes.c_size_t, [ctypes.c_ssize_t]
        self._end, self._libc = libc.sbrk(0), libc

    def return_holes(self) -> None:
        """Between steps. A heap grows when a block fits none of its holes, which then lie idle."""
        if self._libc is not None and (end := self._libc.sbrk(0)) > self._end + GROWTH_TO_TRIM:
            self._end = end
            self._libc.malloc_trim(_WHOLE_TOP)  # The next step needs the top again.


heap = _Heap()
