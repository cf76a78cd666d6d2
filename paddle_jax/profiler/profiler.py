"""`paddle.profiler` on JAX's profiler. Traces open in TensorBoard or Perfetto."""

from __future__ import annotations

import collections
import contextlib
import enum
import gzip
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import jax

from .._core.authoring.args import one_of
from .._core.base.errors import precondition_not_met, require, unsupported
from .._core.base.files import replacing
from .._core.base.hints import Hint
from ..nn.layer.layers import observers

__all__ = [
    "Profiler",
    "ProfilerState",
    "ProfilerTarget",
    "RecordEvent",
    "SortedKeys",
    "export_chrome_tracing",
    "export_protobuf",
    "make_scheduler",
]

ProfilerState = enum.Enum("ProfilerState", "CLOSED READY RECORD RECORD_AND_RETURN", start=0)
ProfilerTarget = enum.Enum("ProfilerTarget", "CPU GPU XPU CUSTOM_DEVICE", start=0)
SortedKeys = enum.Enum("SortedKeys", "CPUTotal CPUAvg CPUMax CPUMin", start=0)
_spans: dict[str, list[float]] | None = None


def make_scheduler(
    *, closed: int, ready: int, record: int, repeat: int = 0, skip_first: int = 0
) -> Callable[[int], Any]:
    """The state for each step: cycles of `closed`, `ready` and `record` steps."""
    require(
        min(closed, ready, repeat, skip_first) >= 0 and record > 0,
        "record must be positive, and no count negative",
        AssertionError,
    )

    def state_at(step: int) -> Any:
        cycle, at = divmod(step - skip_first, closed + ready + record)
        if cycle < 0 or 0 < repeat <= cycle or at < closed:
            return ProfilerState.CLOSED
        if at < closed + ready:
            return ProfilerState.READY
        return (
            ProfilerState.RECORD
            if at < closed + ready + record - 1
            else ProfilerState.RECORD_AND_RETURN
        )

    return state_at


def export_chrome_tracing(
    dir_name: str, worker_name: str | None = None
) -> Callable[[Profiler], None]:
    """An `on_trace_ready` that writes each trace to the folder as JSON."""
    return lambda profiler: profiler.export(
        f"{dir_name}/{worker_name or os.getpid()}_step_{profiler.step_num}.paddle_trace.json"
    )


def export_protobuf(dir_name: str, worker_name: str | None = None) -> Callable[[Profiler], None]:
    """An `on_trace_ready` that writes each trace to the folder in XLA's XPlane format."""
    return lambda profiler: profiler.export(
        f"{dir_name}/{worker_name or os.getpid()}_step_{profiler.step_num}.xplane.pb", "pb"
    )


class RecordEvent(contextlib.ContextDecorator):
    """A named span in the trace and in the summary."""

    def __init__(self, name: str, event_type: Hint[Any] = None) -> None:
        self.name = name

    def begin(self) -> None:
        self._annotation, self._start = jax.profiler.TraceAnnotation(self.name), time.perf_counter()
        self._annotation.__enter__()

    def end(self) -> None:
        self._annotation.__exit__(None, None, None)
        if _spans is not None:
            _spans[self.name].append(time.perf_counter() - self._start)

    def __enter__(self) -> Self:
        self.begin()
        return self

    def __exit__(self, *error: Any) -> None:
        self.end()


def _layer_span(layer: Any) -> RecordEvent:
    return RecordEvent(layer.full_name())


class Profiler:
    """JAX traces the host and every device, with shapes, whichever `targets` are named."""

    def __init__(
        self,
        *,
        targets: Hint[Any] = None,
        scheduler: Any = None,
        on_trace_ready: Callable[[Profiler], None] | None = None,
        record_shapes: Hint[bool] = False,
        profile_memory: bool = False,
        timer_only: bool = False,
        emit_nvtx: bool = False,
        custom_device_types: Hint[Any] = None,
        with_flops: bool = False,
    ) -> None:
        for name, value in {
            "profile_memory": profile_memory,
            "emit_nvtx": emit_nvtx,
            "with_flops": with_flops,
        }.items():
            if value:
                raise unsupported(f"Profiler({name}=True)", "open the trace in XProf instead")
        if isinstance(scheduler, list | tuple):
            scheduler = make_scheduler(
                closed=max(scheduler[0], 0), ready=0, record=scheduler[1] - scheduler[0], repeat=1
            )
        self.scheduler = scheduler or (lambda step: ProfilerState.RECORD)
        self.on_trace_ready = on_trace_ready or export_chrome_tracing("./profiler_log")
        self.timer_only, self.step_num = timer_only, 0
        self._tracing, self._last_step = False, time.perf_counter()
        self._steps: list[tuple[float, int]] = []
        self._spans: dict[str, list[float]] = {}
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: Any) -> None:
        self.stop()

    def start(self) -> None:
        global _spans
        recording = self.scheduler(self.step_num) in (
            ProfilerState.RECORD,
            ProfilerState.RECORD_AND_RETURN,
        )
        if recording and not (self.timer_only or self._tracing):
            self._folder = tempfile.TemporaryDirectory()
            options = jax.profiler.ProfileOptions()
            options.python_tracer_level = 0
            jax.profiler.start_trace(
                self._folder.name, create_perfetto_trace=True, profiler_options=options
            )
            observers.append(_layer_span)
            self._tracing = True
            self._spans = _spans = collections.defaultdict(list)
        self._last_step = time.perf_counter()

    def stop(self) -> None:
        global _spans
        if self._tracing:
            self._tracing, _spans = False, None
            observers.remove(_layer_span)
            jax.profiler.stop_trace()
            self.on_trace_ready(self)

    def step(self, num_samples: int | None = None) -> None:
        self._steps.append((time.perf_counter() - self._last_step, num_samples or 1))
        if self.scheduler(self.step_num) is not ProfilerState.RECORD:
            self.stop()
        self.step_num += 1
        self.start()

    def step_info(self, unit: str | None = None) -> str:
        """The mean time and speed of the steps since the last call."""
        steps, self._steps = self._steps, []
        if not steps:
            return ""
        seconds, samples = map(sum, zip(*steps, strict=True))
        return (
            f" batch_cost: {seconds / len(steps):.5f} s ips: {samples / seconds:.3f} "
            f"{unit or ('steps' if samples == len(steps) else 'samples')}/s"
        )

    def export(self, path: str = "", format: str = "json") -> None:
        if self._folder is None or self._tracing:
            raise precondition_not_met("there is no finished trace to export")
        is_json = one_of(format, ("json", "pb"), "format") == "json"
        data = next(
            Path(self._folder.name).rglob("perfetto_trace.json.gz" if is_json else "*.xplane.pb")
        ).read_bytes()
        with replacing(path) as draft:
            draft.write_bytes(gzip.decompress(data) if is_json else data)

    def summary(
        self,
        sorted_by: Any = SortedKeys.CPUTotal,
        op_detail: Hint[bool] = True,
        thread_sep: bool = False,
        time_unit: str = "ms",
        views: Any = None,
    ) -> None:
        """Print the host's time in each layer and RecordEvent. The trace has the device's."""
        if thread_sep or views:
            raise unsupported("summary(thread_sep=..., views=...)", "the exported trace has them")
        scale = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[
            one_of(time_unit, ("s", "ms", "us", "ns"), "time_unit")
        ]
        rows = [
            (name, len(spans), [scale * each(spans) for each in (sum, statistics.mean, max, min)])
            for name, spans in self._spans.items()
        ]
        print(
            f"{'name':40} {'calls':>6} {'total':>10} {'mean':>10} {'max':>10} {'min':>10} "
            f"({time_unit})"
        )
        for name, calls, times in sorted(rows, key=lambda row: -row[2][sorted_by.value]):
            print(f"{name:40} {calls:6}", *(f"{each:10.3f}" for each in times))
