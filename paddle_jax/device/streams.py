"""Streams and events. XLA orders each device's work itself, so waiting is all that they do."""

from __future__ import annotations

import math
import time

import jax

from .._core.authoring.args import one_of
from .._core.base.errors import require, unimplemented
from .._core.base.hints import Hint
from .._core.base.late_faults import raise_late_faults
from .._core.base.namespace import export
from .._core.base.place import Place, PlaceLike, numbered_place
from .._core.deferred.recorder import Deferred
from .._core.engine.state import state


@export
def synchronize(device: Hint[PlaceLike | int | None] = None) -> None:
    """Wait until all work that has been started is done."""
    if isinstance(state.mode, Deferred):
        state.mode.flush()
    jax.block_until_ready(jax.live_arrays())
    raise_late_faults()


@export
class Event:
    """A point in a device's work."""

    def __init__(
        self,
        enable_timing: bool = False,
        blocking: Hint[bool] = False,
        interprocess: bool = False,
    ) -> None:
        require(not interprocess, "events cannot be shared between processes", unimplemented)
        self.enable_timing = enable_timing
        self._time = math.nan

    def record(self, stream: Hint[Stream | None] = None) -> None:
        self.synchronize()
        self._time = time.perf_counter()

    def query(self) -> bool:
        """Whether the work before the event is done; `record` waits for it."""
        return True

    def synchronize(self) -> None:
        synchronize()

    def elapsed_time(self, end_event: Event) -> float:
        """Milliseconds from this event to another."""
        return 1000 * (end_event._time - self._time)


@export
class Stream:
    """A queue of work. All streams of a device are its one XLA queue."""

    def __init__(
        self,
        device: PlaceLike | int | None = None,
        priority: int = 2,
        stream_base: Hint[None] = None,
    ) -> None:
        self.device, self.priority = numbered_place(device), one_of(priority, (1, 2), "priority")

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def synchronize(self) -> None:
        synchronize()

    def wait_event(self, event: Event) -> None:
        event.synchronize()

    def wait_stream(self, stream: Stream) -> None:
        stream.synchronize()

    def query(self) -> bool:
        return all(array.is_ready() for array in jax.live_arrays())


_current: dict[Place, Stream] = {}


@export
def current_stream(device: PlaceLike | int | None = None) -> Stream:
    """The stream that was last set for a device."""
    return _current.setdefault(numbered_place(device), Stream(device))


@export
def set_stream(stream: Stream) -> Stream:
    """Make a stream current, and return the one before."""
    before, _current[stream.device] = current_stream(stream.device), stream
    return before


@export
class stream_guard:
    """Make a stream current inside the block."""

    def __init__(self, stream: Stream | None = None) -> None:
        self.stream = stream

    def __enter__(self) -> None:
        self._before = set_stream(self.stream or current_stream())

    def __exit__(self, *_: object) -> None:
        set_stream(self._before)


@export
class StreamContext(stream_guard):
    """`stream_guard`, by PyTorch's name."""
