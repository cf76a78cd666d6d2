"""Readers: functions that return an iterator of samples."""

from __future__ import annotations

import contextlib
import itertools
import queue
import random
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ._core.base.errors import require
from ._core.base.hints import Hint
from .io.dataloader.batch_sampler import batched

Reader = Callable[[], Iterable[Any]]


def batch(
    reader: Callable[[], Iterable[Any]], batch_size: int, drop_last: bool = False
) -> Callable[[], Iterator[list[Any]]]:
    """A reader of lists of samples."""
    require(int(batch_size) > 0, f"batch_size should be a positive integer, got {batch_size}")
    return lambda: batched(reader(), int(batch_size), drop_last)


def shuffle(reader: Callable[[], Iterable[Any]], buf_size: int) -> Callable[[], Iterator[Any]]:
    """A reader that shuffles `buf_size` samples at a time."""
    return lambda: (
        each
        for buffer in batched(reader(), max(buf_size, 1), False)
        for each in random.sample(buffer, len(buffer))
    )


def cache(reader: Reader) -> Reader:
    """A reader of the samples that `reader` gives now."""
    return tuple(reader()).__iter__


def map_readers(func: Callable[..., Any], *readers: Reader) -> Reader:
    """A reader of `func` of a sample from each reader."""
    return lambda: map(func, *(each() for each in readers))


def chain(*readers: Reader) -> Reader:
    """A reader of each reader's samples in turn."""
    return lambda: (sample for each in readers for sample in each())


def firstn(reader: Reader, n: int) -> Reader:
    """A reader of the first `n` samples."""
    return lambda: itertools.islice(reader(), n)


class ComposeNotAligned(ValueError):
    """Readers of different lengths were composed."""


def compose(*readers: Reader, check_alignment: bool = True) -> Reader:
    """A reader of tuples that hold the fields of a sample from each reader."""

    def composed() -> Iterator[Any]:
        for samples in itertools.zip_longest(*(each() for each in readers), fillvalue=composed):
            if any(each is composed for each in samples):
                require(not check_alignment, "the readers differ in length", ComposeNotAligned)
                return
            yield sum((each if isinstance(each, tuple) else (each,) for each in samples), ())

    return composed


def _read_ahead(readers: Iterable[Reader], size: int) -> Iterator[Any]:
    """The samples as they come, from a thread for each reader."""
    ready: queue.Queue[tuple[bool, Any]] = queue.Queue(size)
    abandoned = threading.Event()

    def hand_over(is_last: bool, item: Any) -> bool:
        while not abandoned.is_set():
            with contextlib.suppress(queue.Full):
                ready.put((is_last, item), timeout=0.1)
                return True
        return False

    def read(reader: Reader) -> None:
        try:
            all(hand_over(False, each) for each in reader())
        except BaseException as error:  # The consumer raises it, and would wait for ever without.
            hand_over(True, error)
        else:
            hand_over(True, None)

    threads = [threading.Thread(target=read, args=[each], daemon=True) for each in readers]
    try:
        for each in threads:
            each.start()
        for _ in threads:
            while not (found := ready.get())[0]:
                yield found[1]
            if found[1] is not None:
                raise found[1]
    finally:
        abandoned.set()


def buffered(reader: Reader, size: int) -> Reader:
    """A reader that keeps up to `size` samples ready; any number, with 0."""
    return lambda: _read_ahead([reader], size)


def multiprocess_reader(
    readers: Iterable[Reader], use_pipe: Hint[bool] = True, queue_size: int = 1000
) -> Reader:
    """A reader of all the readers' samples as they come. Each runs in a thread."""
    return lambda: _read_ahead(readers, queue_size)


def xmap_readers(
    mapper: Callable[[Any], Any],
    reader: Reader,
    process_num: int,
    buffer_size: int,
    order: Hint[bool] = False,
) -> Reader:
    """A reader of `mapper` of each sample, computed by several threads and kept in order."""

    def mapped() -> Iterator[Any]:
        with ThreadPoolExecutor(process_num) as pool:
            started = buffered(
                lambda: (pool.submit(mapper, each) for each in reader()), buffer_size
            )
            yield from (each.result() for each in started())

    return mapped
