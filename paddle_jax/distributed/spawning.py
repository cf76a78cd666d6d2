"""Starting the ranks from Python."""

from __future__ import annotations

import multiprocessing.connection
import os
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from .._core.base.errors import unsupported
from .._core.base.namespace import export
from .._core.base.ranks import connect_if_launched, failing_at_once
from .job import free_address, local_devices, rank_variables, set_proxies_aside


def _run(func: Callable[..., Any], args: Sequence[Any], result: Any) -> None:
    with failing_at_once():
        try:
            connect_if_launched()
            result.send((True, func(*args)))
        except Exception:
            result.send((False, traceback.format_exc()))
            raise


class MultiprocessContext:
    def __init__(self, processes: list[Any], pipes: list[Any]) -> None:
        self.processes, self._pipes = processes, {pipe: rank for rank, pipe in enumerate(pipes)}
        self.results: dict[int, Any] = {}

    def join(self, timeout: float | None = None) -> bool:
        """Whether every rank has finished. If one fails, the rest are killed and it is raised."""
        for pipe in (
            multiprocessing.connection.wait(list(self._pipes), timeout) if self._pipes else ()
        ):
            rank = self._pipes.pop(pipe)
            try:
                succeeded, self.results[rank] = pipe.recv()  # type: ignore[call-arg, union-attr]
            except EOFError:
                self.processes[rank].join()
                succeeded, self.results[rank] = (
                    not self.processes[rank].exitcode,
                    f"it exited with code {self.processes[rank].exitcode}",
                )
            if not succeeded:
                self.kill()
                raise RuntimeError(f"rank {rank} failed:\n{self.results[rank]}")
        for process in () if self._pipes else self.processes:
            process.join()
        return not self._pipes

    def kill(self) -> None:
        for process in self.processes:
            process.kill()
            process.join()


@export
def spawn(
    func: Callable[..., Any],
    args: Sequence[Any] = (),
    nprocs: int = -1,
    join: bool = True,
    daemon: bool = False,
    **options: Any,
) -> MultiprocessContext:
    """Run `func(*args)` as each rank of a job on this host. `gpus="0,1"` picks the devices."""
    if unknown := options.keys() - {"gpus", "backend"}:
        raise unsupported(f"spawn({min(unknown)}=...)", "it takes gpus and backend")
    devices, master = (
        local_devices(options.get("gpus"), nprocs if nprocs > 0 else None),
        free_address(),
    )
    context, before = multiprocessing.get_context("spawn"), dict(os.environ)
    processes, pipes = [], []
    try:
        set_proxies_aside()
        for rank in range(len(devices)):
            os.environ.update(rank_variables(master, 0, 1, rank, devices))
            receiver, sender = context.Pipe(False)
            processes.append(context.Process(target=_run, args=(func, args, sender), daemon=daemon))
            processes[-1].start()
            sender.close()
            pipes.append(receiver)
    finally:
        os.environ.clear()
        os.environ.update(before)
    job = MultiprocessContext(processes, pipes)
    while join and not job.join():
        pass
    return job
