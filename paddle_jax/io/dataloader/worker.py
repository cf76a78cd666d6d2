"""Fetching batches, and what runs inside a worker process."""

from __future__ import annotations

import dataclasses
import itertools
import os
import pickle
import random
import signal
import threading
import time
import types
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..._core.base.dtype import set_default_dtype
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ..._core.random.generator import default_generator
from .batch_sampler import batched
from .collate import map_fields
from .dataset import IterableDataset


@dataclasses.dataclass
class Fetcher:
    dataset: Any
    collate: Callable[[Any], Any]
    batch_size: int | None
    drop_last: bool
    stream: Iterator[Any] | None = None

    def __call__(self, indices: Any) -> list[Any]:
        """A list with the batch in it; it is empty at the end of a stream."""
        if isinstance(self.dataset, IterableDataset):
            if self.stream is None:
                self.stream = (
                    iter(self.dataset)
                    if self.batch_size is None
                    else batched(self.dataset, self.batch_size, self.drop_last)
                )
            return [self.collate(each) for each in itertools.islice(self.stream, 1)]
        return [
            self.collate(
                self.dataset[indices]
                if self.batch_size is None
                else [self.dataset[index] for index in indices]
            )
        ]


@dataclasses.dataclass(frozen=True)
class WorkerInfo:
    id: int
    num_workers: int
    dataset: Any
    seed: int


_worker = types.SimpleNamespace(info=None, fetcher=None)


@export
def get_worker_info() -> WorkerInfo | None:
    """In a DataLoader's worker: its `id`, `num_workers`, `dataset` and `seed`."""
    return _worker.info


def start_process(parent: int) -> None:
    def exit_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def start_epoch(job: bytes | None, number: int, count: int, seed: int, folder: str) -> None:
    """Without a job, the worker keeps its dataset and its random state."""
    os.chdir(folder)
    if job is not None:
        _worker.fetcher, initialize, dtype = pickle.loads(job)
        set_default_dtype(dtype)
        _worker.info = WorkerInfo(number, count, _worker.fetcher.dataset, seed)
        for reseed in (random.seed, np.random.seed, default_generator.manual_seed):
            reseed(seed + number)
        if initialize is not None:
            initialize(number)
    _worker.fetcher.stream = None


def fetch(indices: Any) -> list[Any]:
    return map_fields(
        _worker.fetcher(indices),
        lambda field: field.numpy() if isinstance(field, Tensor) else field,
    )


def end_epoch() -> None:
    _worker.info = _worker.fetcher = None
