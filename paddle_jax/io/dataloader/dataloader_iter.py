"""One pass over a DataLoader, in this process or through worker processes."""

from __future__ import annotations

import itertools
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from ..._core.base.dtype import BY_NUMPY
from ..._core.base.residence import resident
from ..._core.engine.convert import as_tensor
from ..._core.engine.state import in_dynamic_mode, running, without_autocast
from ..._core.engine.tensor import constant
from .collate import default_collate_fn, default_convert_fn, map_fields
from .dataset import IterableDataset
from .processes import Workers
from .worker import Fetcher


def _through_workers(loader: Any, fetcher: Fetcher, requests: Iterator[Any]) -> Iterator[Any]:
    """None once the workers are busy, then the batches."""
    workers, loader._workers = loader._workers, None
    if workers is None or not workers.are_ours():
        workers = Workers(loader, fetcher)
    pending: deque[int] = deque()

    def request(number: int) -> None:
        for each in itertools.islice(requests, 1):
            workers.request(number, each)
            pending.append(number)

    try:
        for number in [*range(loader.num_workers)] * loader.prefetch_factor:
            request(number)
        yield None
        while pending:
            number = pending.popleft()
            for batch in workers.result(number):
                request(number)
                yield map_fields(batch, _adopted)
    except GeneratorExit:
        if sys.is_finalizing():  # multiprocessing has ended the workers.
            return
    except BaseException:
        workers.kill()
        raise
    loader._spawns_workers = workers.spawns
    if loader._persistent_workers and loader._workers is None and workers.are_ours():
        workers.rewind()
        loader._workers = workers
    else:
        workers.release()


def _adopted(array: Any) -> Any:
    """An array from a worker is ours alone, so a tensor needs no copy of it."""
    is_plain = type(array) is np.ndarray and array.dtype in BY_NUMPY and array.dtype != np.uint16
    return constant(resident(array)) if is_plain and array.flags.c_contiguous else array


class _DataLoaderIterBase:
    def __init__(self, loader: Any) -> None:
        self._loader = loader
        collate = loader.collate_fn or (
            default_collate_fn if loader.auto_collate_batch else default_convert_fn
        )
        fetcher = Fetcher(
            loader.dataset,
            collate,
            1 if loader.batch_sampler is not None else loader.batch_size,
            loader.drop_last,
        )
        if isinstance(loader.dataset, IterableDataset):
            requests: Iterator[Any] = itertools.repeat(None)
        else:
            requests = iter(
                range(len(loader.dataset)) if loader.batch_sampler is None else loader.batch_sampler
            )
        if loader.num_workers:
            self._batches = _through_workers(loader, fetcher, requests)
            with running(None), without_autocast():
                next(self._batches)
        else:
            self._batches = (each[0] for each in itertools.takewhile(bool, map(fetcher, requests)))

    def __iter__(self) -> Self:
        return self

    def __len__(self) -> int:
        return len(self._loader)

    def __next__(self) -> Any:
        with running(None), without_autocast():
            batch = map_fields(
                next(self._batches),
                lambda field: (
                    field
                    if isinstance(field, np.ndarray) and field.dtype.kind in "OSU"
                    else as_tensor(field)
                ),
            )
        loader = self._loader
        if in_dynamic_mode() or loader.return_list or not loader.feed_list:
            return batch
        return [{each.name: field for each, field in zip(loader.feed_list, batch, strict=True)}]

    next = __next__
