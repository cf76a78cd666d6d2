"""Paddle's older loader, which takes its data from a generator."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from .. import tensor as ops
from .._core.base.errors import require, unsupported
from .._core.base.hints import Hint
from .._core.engine.state import in_dynamic_mode
from ..reader import batch, buffered

Reader = Callable[[], Iterable[Any]]


class GeneratorLoader:
    """It reads up to `capacity` batches ahead, in a thread."""

    def __init__(self, feed_list: Sequence[Any] | None, capacity: int, return_list: bool) -> None:
        self._feed_list, self._capacity, self._return_list = feed_list, capacity, return_list
        self._batches: Reader | None = None

    def set_batch_generator(self, reader: Reader, places: Hint[Any] = None) -> Self:
        self._batches = reader
        return self

    def set_sample_list_generator(self, reader: Reader, places: Any = None) -> Self:
        return self.set_batch_generator(
            lambda: (list(map(np.array, zip(*samples, strict=True))) for samples in reader()),
            places,
        )

    def set_sample_generator(
        self, reader: Reader, batch_size: int, drop_last: bool = True, places: Any = None
    ) -> Self:
        return self.set_sample_list_generator(batch(reader, batch_size, drop_last), places)

    def __iter__(self) -> Iterator[Any]:
        if self._batches is None:
            raise AssertionError("the loader has no data: call its set_batch_generator() first")
        for fields in buffered(self._batches, self._capacity)():
            if in_dynamic_mode():
                yield list(map(ops.to_tensor, fields))
            elif self._return_list:
                yield [list(fields)]
            else:
                inputs = zip(self._feed_list or (), fields, strict=True)
                yield [{each.name: np.asarray(field, each.dtype.np) for each, field in inputs}]

    __call__ = __iter__


class DataLoader:
    @staticmethod
    def from_generator(
        feed_list: Sequence[Any] | None = None,
        capacity: int | None = None,
        use_double_buffer: Hint[bool] = True,
        iterable: bool = True,
        return_list: bool = False,
        use_multiprocess: Hint[bool] = False,
        drop_last: Hint[bool] = True,
    ) -> GeneratorLoader:
        require(capacity, "Please give value to capacity.", ValueError)
        if not (iterable or in_dynamic_mode()):
            raise unsupported("from_generator(iterable=False)", "loop over the loader, and feed it")
        return GeneratorLoader(feed_list, capacity or 0, return_list)
