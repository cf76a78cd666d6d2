"""Spreading NumPy's work over the cores, with threads that sleep when they have none.

BLAS's own threads spin, so they starve XLA's and collapse on a busy machine. Work is cut by its
shape alone, so the bits do not depend on the number of cores.
"""

from __future__ import annotations

import functools
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np
import threadpoolctl

T = TypeVar("T")
R = TypeVar("R")


class _OneBlasThread:
    """Holds BLAS to one thread while any of ours is inside. The user's NumPy keeps its setting."""

    def __init__(self) -> None:
        self._lock, self._inside = threading.Lock(), 0
        self._before: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            if self._inside == 1:
                self._before = [(each, each.num_threads) for each in _blas_libraries()]
                for library, _ in self._before:
                    library.set_num_threads(1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                for library, count in self._before:
                    library.set_num_threads(count)


@functools.cache
def _blas_libraries() -> list[Any]:
    return threadpoolctl.ThreadpoolController().select(user_api="blas").lib_controllers


one_blas_thread = _OneBlasThread()
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Sharing(threading.local):
    is_on = False


_sharing = _Sharing()


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_CORES - 1, "paddle_jax")


def _after_fork() -> None:
    """The child has none of its parent's threads, and one of them may have held the lock."""
    _pool.cache_clear()
    _OneBlasThread.__init__(one_blas_thread)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`map`, on all cores and with one BLAS thread each. An item should be worth 100 µs."""
    calls = [functools.partial(function, item) for item in items]
    count = len(calls)
    waiting = iter(range(count))
    results: list[Any] = [None] * count

    def work() -> None:
        with np.errstate(all="ignore"):
            before, _sharing.is_on = _sharing.is_on, before_sharing or count > 1
            try:
                for at in waiting:
                    results[at] = calls[at]()
            finally:
                _sharing.is_on = before

    before_sharing = _sharing.is_on
    helpers = 0 if before_sharing or not threading.main_thread().is_alive() else _CORES - 1
    with one_blas_thread:
        started = [_pool().submit(work) for _ in range(min(helpers, count - 1))]
        try:
            work()
        finally:
            busy = [each for each in started if not each.cancel()]
            wait(busy) if busy else None
            # The pool keeps `work` until a thread wakes, and must not keep large arrays with it.
            calls.clear()
            found, results = results, []
        for each in busy:
            each.result()
    return found


def blocks(count: int, size: int) -> list[slice]:
    """`range(count)` in even slices of at most `size`."""
    parts = -(-count // max(size, 1))
    return [slice(count * at // parts, count * (at + 1) // parts) for at in range(parts)]
