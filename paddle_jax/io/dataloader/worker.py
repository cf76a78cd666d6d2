"""Fetching batches, and what runs inside a worker process."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import gc
import io
import itertools
import multiprocessing
import os
import pickle
import random
import signal
import threading
import time
import traceback
import types
from collections.abc import Callable, Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import Any, NoReturn

import numpy as np

from ..._core.backends import forks
from ..._core.base.dtype import set_default_dtype
from ..._core.base.namespace import export
from ..._core.engine.state import state
from ..._core.engine.tensor import Tensor
from ..._core.random.generator import Generator, default_generator
from .batch_sampler import batched
from .collate import map_fields
from .dataset import IterableDataset
from .transport import Packed, pack, unpack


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


@dataclasses.dataclass
class Job:
    """What a worker is to do, for as many epochs as it lives."""

    fetcher: Fetcher
    initialize: Callable[[int], None] | None
    info: WorkerInfo
    dtype: str
    folder: str

    def begin(self) -> None:
        os.chdir(self.folder)
        set_default_dtype(self.dtype)
        _worker.fetcher, _worker.info = self.fetcher, self.info
        number, seed = self.info.id, self.info.seed
        random.seed(seed + number)
        Generator.__init__(default_generator, seed + number)  # Its lock may have been held.
        entropy = [number, seed & 0xFFFFFFFF, seed >> 32, 0]
        np.random.seed(np.random.SeedSequence(entropy).generate_state(4))
        if self.initialize is not None:
            self.initialize(number)


class Order(enum.Enum):
    """From the loader to a worker. The first two get a Reply each."""

    BEGIN = enum.auto()
    FETCH = enum.auto()
    REWIND = enum.auto()
    FORGET = enum.auto()
    EXIT = enum.auto()


class Reply(enum.Enum):
    DONE = enum.auto()
    FAILED = enum.auto()
    NEEDS_XLA = enum.auto()


def serve(connection: Any, parent: int, job: Job | None, slots: Sequence[io.FileIO]) -> None:
    """A worker's life. A forked one has its job already."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    multiprocessing.current_process().daemon = False  # A dataset may start processes.
    orders, replies = _queues(connection, parent)

    def ask_for_xla(what: str) -> NoReturn:
        # Not an exception, since datasets catch those to skip bad samples.
        replies.put((Reply.NEEDS_XLA, what))
        while True:
            time.sleep(1)

    if job is not None:
        gc.freeze()  # A collection would copy the parent's pages, and finalize its garbage.
        state.mode = state.autocast = None
        forks.divert_xla(ask_for_xla)
    while True:
        order, *details = orders.get()
        try:
            if order is Order.BEGIN:
                (job or pickle.loads(details[0])).begin()
                replies.put((Reply.DONE, pack(None)))
            elif order is Order.FETCH:
                indices, slot = details
                found = _fetch(unpack(indices))
                replies.put((Reply.DONE, pack(found, slots[slot] if slots else None)))
            elif order is Order.REWIND:
                _worker.fetcher.stream = None
            elif order is Order.FORGET:
                _worker.info = _worker.fetcher = None
            else:
                return
        except Exception as error:
            replies.put((Reply.FAILED, _packed_error(error)))


def _queues(connection: Any, parent: int) -> tuple[SimpleQueue[Any], SimpleQueue[Any]]:
    """Threads serve the pipe, so neither side waits for the other to read. They end the process
    when its parent is gone."""
    orders: SimpleQueue[Any] = SimpleQueue()
    replies: SimpleQueue[Any] = SimpleQueue()

    def receive() -> None:
        with contextlib.suppress(EOFError, OSError):
            while os.getppid() == parent:
                if connection.poll(0.5):
                    message = connection.recv()
                    with contextlib.suppress(Empty):
                        while message[0] is Order.EXIT:  # It goes ahead of the others.
                            orders.get_nowait()
                    orders.put(message)
        os._exit(1)

    def send() -> None:
        with contextlib.suppress(OSError):
            while True:
                connection.send(replies.get())

    for each in (receive, send):
        threading.Thread(target=each, daemon=True).start()
    return orders, replies


def _fetch(indices: Any) -> list[Any]:
    return map_fields(
        _worker.fetcher(indices),
        lambda field: field.numpy() if isinstance(field, Tensor) else field,
    )


def _packed_error(error: Exception) -> Packed:
    """The error, or a stand-in if it does not survive pickling, and its traceback as text."""
    text = "".join(traceback.format_exception(error))
    try:
        unpack(packed := pack((error, text)))
    except Exception:
        return pack((RuntimeError(f"{type(error).__name__}: {error}"), text))
    return packed
