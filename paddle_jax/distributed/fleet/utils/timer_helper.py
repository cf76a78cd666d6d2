"""Named stopwatches, which trainers look for after each step."""

from __future__ import annotations

import time
from collections.abc import Iterable

from .... import device
from ...._core.base.errors import require
from ...._core.base.hints import Hint
from .hybrid_parallel_util import logger


class _Timer:
    def __init__(self, name: str) -> None:
        self.name = name
        self.reset()

    def reset(self) -> None:
        self.elapsed_, self.started_ = 0.0, False

    def _lap(self, is_running: bool) -> None:
        device.synchronize()
        self.elapsed_ += time.perf_counter() * (-1 if is_running else 1)
        self.started_ = is_running

    def start(self) -> None:
        require(not self.started_, f"the timer {self.name} has already started", AssertionError)
        self._lap(True)

    def stop(self) -> None:
        require(self.started_, f"the timer {self.name} has not started", AssertionError)
        self._lap(False)

    def elapsed(self, reset: bool = True) -> float:
        """In seconds. A running timer goes on."""
        if was_running := self.started_:
            self.stop()
        seconds, self.elapsed_ = self.elapsed_, 0.0 if reset else self.elapsed_
        if was_running:
            self.start()
        return seconds


_GPUEventTimer = _Timer  # It waits for the device, so it measures that too.


class Timers:
    def __init__(self) -> None:
        self.timers: dict[str, _Timer] = {}

    def __call__(self, name: str, use_event: Hint[bool] = False) -> _Timer:
        return self.timers.setdefault(name, _Timer(name))

    def log(self, names: Iterable[str], normalizer: float = 1.0, reset: bool = True) -> None:
        times = {name: self.timers[name].elapsed(reset) * 1000 / normalizer for name in names}
        logger.info("time (ms)%s", "".join(f" | {name}: {ms:.2f}" for name, ms in times.items()))


_timers: list[Timers] = []


def is_timer_initialized() -> bool:
    return bool(_timers)


def set_timers() -> None:
    require(not _timers, "the timers have already been set", AssertionError)
    _timers.append(Timers())


def get_timers() -> Timers:
    require(_timers, "call set_timers first", AssertionError)
    return _timers[0]
