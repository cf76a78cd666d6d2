"""A DataLoader's worker processes, seen from the loader.

They are forked, and so share the dataset's memory, handles and globals. A forked process cannot use
XLA: one that turns out to need it is replaced by a spawned one, which repeats its epoch so far.
"""

from __future__ import annotations

import contextlib
import dataclasses
import math
import multiprocessing
import os
import sys
import time
import warnings
import weakref
from typing import Any

import numpy as np

from ..._core.backends import forks
from ..._core.base.dtype import default_dtype
from ..._core.base.errors import require
from ..._core.base.place import DEVICE_VARIABLE, current_place
from .dataset import IterableDataset
from .transport import Packed, new_slots, pack, unpack
from .worker import Fetcher, Job, Order, Reply, WorkerInfo, serve

START_VARIABLE = "PADDLE_JAX_WORKERS"
_SECONDS_TO_EXIT = 5

_idle: dict[int, list[_Process]] = {}
"""By parent, spawned processes that have no job. Starting one imports JAX, which takes a second."""


def _should_spawn() -> bool:
    chosen = os.environ.get(START_VARIABLE)
    if chosen:
        require(
            chosen in ("fork", "spawn"), f"{START_VARIABLE} must be fork or spawn, got {chosen!r}"
        )
        return chosen == "spawn"
    # macOS can fork, but its system libraries do not survive it.
    return sys.platform in ("win32", "darwin") or multiprocessing.get_start_method(True) == "spawn"


class _Process:
    """A worker and the pipe to it."""

    def __init__(self, context: Any, job: Job | None, slots: int, **options: Any) -> None:
        self.is_forked, self.slots = job is not None, new_slots(slots)
        self.connection, theirs = context.Pipe()
        self.process = context.Process(
            target=serve, args=(theirs, os.getpid(), job, self.slots), daemon=True, **options
        )
        with theirs, forks.without_warning():
            self.process.start()
        self.has_begun = False
        self.job: bytes | None = None
        """Sent with the first order, so that spawned processes start up side by side."""
        self.asked = self.answered = self.unwanted = 0
        """Counts of batches. Those before `unwanted` are dropped when they come."""

    @classmethod
    def forked(cls, job: Job, slots: int) -> _Process:
        made = cls(multiprocessing.get_context("fork"), job, slots)
        made.send(Order.BEGIN)
        return made

    @classmethod
    def spawned(cls, job: Job) -> _Process:
        # Unlike multiprocessing, these two neither run the main script again nor need its names.
        import cloudpickle
        from loky.backend import get_context

        pickled = cloudpickle.dumps(job)
        idle = _idle.setdefault(os.getpid(), [])
        idle[:] = [each for each in idle if each.process.is_alive()]
        on_cpu = {"JAX_PLATFORMS": "cpu", DEVICE_VARIABLE: "cpu"}
        made = idle.pop() if idle else cls(get_context("loky"), None, 0, env=on_cpu)
        made.has_begun, made.job = False, pickled
        return made

    def send(self, order: Order, *details: Any) -> None:
        with contextlib.suppress(OSError):  # If it has died, waiting for its reply says so.
            if self.job is not None:
                job, self.job = self.job, None
                self.connection.send((Order.BEGIN, job))
            self.connection.send((order, *details))

    def request(self, indices: Packed) -> None:
        self.send(Order.FETCH, indices, self.asked % (len(self.slots) or 1))
        self.asked += 1

    def slot_of(self, batch: int) -> Any:
        return self.slots[batch % len(self.slots)] if self.slots else None

    def death(self) -> RuntimeError:
        self.process.join(1)
        return RuntimeError(
            f"a DataLoader worker (pid {self.process.pid}) exited unexpectedly, "
            f"with status {self.process.exitcode}"
        )

    def close(self, patience: float = 0) -> None:
        self.process.join(patience)
        if self.process.is_alive():
            # loky's processes have no `kill`.
            self.process.kill() if self.is_forked else self.process.terminate()
            self.process.join(_SECONDS_TO_EXIT)
        for each in (self.connection, *self.slots):
            each.close()


def _end(processes: list[_Process], parent: int, gently: bool = True) -> None:
    if os.getpid() != parent:
        return
    ending, processes[:] = list(processes), []
    for each in ending:
        each.send(Order.EXIT if each.is_forked else Order.FORGET)
    # A forked one may finish its batch: it could hold a lock that it shares with the parent.
    deadline = time.monotonic() + (_SECONDS_TO_EXIT if gently else 1)
    for each in ending:
        if each.is_forked:
            each.close(max(deadline - time.monotonic(), 0))
        elif gently and each.has_begun and each.answered == each.asked:
            _idle[parent].append(each)
        else:
            each.close()


class Workers:
    """Each has its own requests, so that a stream's position and the order of batches are known."""

    def __init__(self, loader: Any, fetcher: Fetcher) -> None:
        self.spawns = loader._spawns_workers or _should_spawn()
        self._parent, self._timeout, self._epoch = os.getpid(), loader.timeout, 0
        count, seed = loader.num_workers, int(np.random.randint(0, sys.maxsize, dtype=np.int64))
        common = default_dtype().label, os.getcwd()
        self._jobs = [
            Job(
                fetcher, loader.worker_init_fn, WorkerInfo(at, count, loader.dataset, seed), *common
            )
            for at in range(count)
        ]
        self._requests: list[list[Packed]] = [[] for _ in range(count)]
        """Of this epoch, for each forked worker."""
        self._processes: list[_Process] = []
        self.release = weakref.finalize(self, _end, self._processes, self._parent)
        self.release.atexit = False  # multiprocessing ends them.
        current_place()  # Or each forked worker would start a JAX of its own, on the accelerator.
        slots = loader.prefetch_factor if loader.use_shared_memory else 0
        for job in self._jobs:
            self._processes.append(
                _Process.spawned(job) if self.spawns else _Process.forked(job, slots)
            )

    def are_ours(self) -> bool:
        """False in a process that was forked from their parent."""
        return os.getpid() == self._parent

    def kill(self) -> None:
        _end(self._processes, self._parent, gently=False)

    def rewind(self) -> None:
        """Prepare for another epoch."""
        self._epoch += 1
        for each, requests in zip(self._processes, self._requests, strict=True):
            each.unwanted = each.asked
            each.send(Order.REWIND)
            requests.clear()

    def request(self, number: int, indices: Any) -> None:
        worker, packed = self._processes[number], pack(indices)
        worker.request(packed)
        if worker.is_forked:
            self._requests[number].append(packed)

    def result(self, number: int) -> list[Any]:
        """What the worker's Fetcher gave for its oldest request."""
        while True:
            worker = self._processes[number]
            reply, content = self._reply(worker)
            if reply is Reply.NEEDS_XLA:
                self._spawn_instead(number, content)
                continue
            if worker.has_begun:
                worker.answered += 1
                if worker.answered <= worker.unwanted:
                    continue
            if reply is Reply.FAILED:
                error, text = unpack(content)
                raise error from RuntimeError(f"in DataLoader worker {number}:\n{text}")
            if worker.has_begun:
                return unpack(content, worker.slot_of(worker.answered - 1))
            worker.has_begun = True

    def _reply(self, worker: _Process) -> tuple[Reply, Any]:
        is_timed = self._timeout and (worker.is_forked or worker.has_begun)
        deadline = time.monotonic() + (self._timeout if is_timed else math.inf)
        try:
            while not worker.connection.poll(min(max(deadline - time.monotonic(), 0), 1)):
                for each in self._processes:
                    if not each.process.is_alive():
                        raise each.death()
                if time.monotonic() >= deadline:
                    raise RuntimeError(f"DataLoader timed out after {self._timeout} seconds")
            return worker.connection.recv()
        except (EOFError, ConnectionError):
            raise worker.death() from None

    def _spawn_instead(self, number: int, what: str) -> None:
        old, job, requests = self._processes[number], self._jobs[number], self._requests[number]
        old.close()
        delivered = len(requests) - (old.asked - max(old.answered, old.unwanted))
        reason = f"{what} needs XLA, which a forked DataLoader worker cannot use"
        require(
            not (self._epoch and delivered and isinstance(job.info.dataset, IterableDataset)),
            f"{reason}, and its stream cannot be resumed. Set {START_VARIABLE}=spawn.",
            RuntimeError,
        )
        # A persistent worker must not draw its first epoch's random numbers again.
        seed = job.info.seed + self._epoch * len(self._jobs)
        job = dataclasses.replace(job, info=dataclasses.replace(job.info, seed=seed))
        try:
            new = self._processes[number] = _Process.spawned(job)
        except Exception as error:
            raise RuntimeError(
                f"{reason}, and the dataset cannot be sent to a spawned one ({error}). Make it "
                "picklable, move that step out of it, or use num_workers=0."
            ) from error
        if not self.spawns:
            self.spawns = True
            warnings.warn(
                f"{reason}, so this loader's workers are spawned: they get a copy of the dataset, "
                f"and no globals changed at run time. {START_VARIABLE}=spawn does so at once.",
                stacklevel=1,
            )
        new.unwanted = new.asked + delivered
        for each in requests:
            new.request(each)
