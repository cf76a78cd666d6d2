"""One pass over a DataLoader, in this process or through worker processes."""

from __future__ import annotations

import itertools
import os
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any, Self

import cloudpickle
import loky
import numpy as np

from ..._core.base.dtype import default_dtype
from ..._core.base.place import DEVICE_VARIABLE
from ..._core.engine.convert import as_tensor
from ..._core.engine.state import in_dynamic_mode, running, without_autocast
from . import worker
from .collate import default_collate_fn, default_convert_fn, map_fields
from .dataset import IterableDataset
from .worker import Fetcher

_idle: list[loky.ProcessPoolExecutor] = []
"""Processes that finished an epoch cleanly. Starting one imports JAX, which takes a second."""


class Workers:
    """One process each, so that a stream's position and the order of batches are known."""

    def __init__(self, count: int) -> None:
        self.processes = [
            _idle.pop()
            if _idle
            else loky.ProcessPoolExecutor(
                1,
                initializer=worker.start_process,
                initargs=(os.getpid(),),
                env={"JAX_PLATFORMS": "cpu", DEVICE_VARIABLE: "cpu"},
            )
            for _ in range(count)
        ]
        self.has_dataset = False

    def release(self) -> None:
        for each in self.processes:
            each.submit(worker.end_epoch)
        _idle.extend(self.processes)

    def kill(self) -> None:
        for each in self.processes:
            each.shutdown(kill_workers=True)


def _through_workers(loader: Any, fetcher: Fetcher, requests: Iterator[Any]) -> Iterator[Any]:
    workers, loader._workers = loader._workers or Workers(loader.num_workers), None
    pending: deque[tuple[Any, Future[Any]]] = deque()

    def result(future: Future[Any]) -> Any:
        try:
            return future.result(loader.timeout or None)
        except loky.BrokenProcessPool as error:
            raise RuntimeError(f"a DataLoader worker exited unexpectedly: {error}") from None
        except TimeoutError:
            if future.done():
                raise
            raise RuntimeError(f"DataLoader timed out after {loader.timeout} seconds") from None

    def request(process: Any) -> None:
        pending.extend(
            (process, process.submit(worker.fetch, each)) for each in itertools.islice(requests, 1)
        )

    try:
        job = (
            None
            if workers.has_dataset
            else cloudpickle.dumps((fetcher, loader.worker_init_fn, default_dtype().label))
        )
        seed = int(np.random.randint(0, sys.maxsize)) % 2**31
        for started in [
            each.submit(worker.start_epoch, job, number, loader.num_workers, seed, os.getcwd())
            for number, each in enumerate(workers.processes)
        ]:
            started.result()
        workers.has_dataset = True
        for process in workers.processes * loader.prefetch_factor:
            request(process)
        while pending:
            process, future = pending.popleft()
            for batch in result(future):
                request(process)
                yield batch
    except BaseException:
        workers.kill()
        raise
    if loader._persistent_workers:
        loader._workers = workers
    else:
        workers.release()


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
