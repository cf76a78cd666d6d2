"""Readers: functions that return an iterator of samples."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._core.base.errors import require
from .io.dataloader.batch_sampler import batched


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
        for buffer in batched(reader(), buf_size, False)
        for each in random.sample(buffer, len(buffer))
    )
