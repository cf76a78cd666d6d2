"""Deferred mode: ops are recorded, and run as one executable when a value is needed.

The Python code runs every time, so nothing can go stale. The recording is the executable's key.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from ..backends.tiers import LEAST_CALLS_UNASKED
from ..base.flags import FLAGS
from ..base.signals import uninterrupted
from ..base.spec import Spec, Symbol
from ..engine.op import Op
from ..engine.state import Mode, running, state
from ..engine.tape import Walk
from .recorded_backward import is_worth_recording, record_pullbacks
from .recording import Pending, Recording

MOST_PENDING_OPS = 20_000


class Deferred(Mode):
    def __init__(self, by_steps: bool = False) -> None:
        self._by_steps, self._recording = by_steps, Recording()
        self.resume = deferring

    def end_step(self) -> None:
        # Flush at the next op, not now: `clear_grad()` usually follows, so the gradients need not
        # be returned.
        self._recording.step_ended = self._by_steps

    def flush(self) -> None:
        """Compute every pending value that something still refers to."""
        recording, self._recording = self._recording, Recording()
        recording.finish()

    def run(self, op: Op, values: list[Any]) -> Any:
        traits = op.traits
        if traits.host:
            return op.run(_forced(values))
        recording = self._recording
        if (
            recording.closed
            or recording.step_ended
            or len(recording.steps) >= MOST_PENDING_OPS
            # Ranks could run two collectives of one executable in different orders.
            or (traits.across and recording.collective is not None)
        ):
            self.flush()
            recording = self._recording
        scope = state.scope
        recorded = op.checking() if FLAGS["FLAGS_check_nan_inf"] else op
        with recording.lock:
            slots: list[int] = []
            specs: list[Spec | None] = []
            for value in values:
                if type(value) is Pending and value.recording is recording:
                    slots.append(value.slot)
                    specs.append(value.spec)
                else:
                    slot, spec = recording.operand(value)
                    slots.append(slot)
                    specs.append(spec)
            found = recorded.known_specs(key := tuple(specs))
            if found is None and recorded.is_quicker_than_a_trace and recording.may_run_below_xla():
                return self._run_now(recorded, values, key)
            found = recorded.output_specs(key) if found is None else found
            if traits.across:
                recording.collective = len(recording.steps)
            result: Any
            if isinstance(found, Spec):
                result = Pending(found, recording, recording.record(recorded, slots, 1, scope))
            else:
                first = recording.record(recorded, slots, len(found), scope)
                result = tuple([Pending(e, recording, at) for at, e in enumerate(found, first)])
            # Another thread, or a signal's handler, may have run the recording meanwhile.
            if not recording.closed:
                return result
        return self.run(op, values)

    def _run_now(self, op: Op, values: list[Any], specs: tuple[Spec | None, ...]) -> Any:
        """A recording with an op at new shapes would run op by op anyway, and the op's result
        tells its Specs sooner than a trace would."""
        self.flush()
        result = op.run_for_tensors(_forced(values))
        op.learn(specs, result)
        return result

    def remember(self, holder: Any, *fields: str) -> None:
        with self._recording.lock:
            self._recording.remember((holder,), fields)

    def write(self, holder: Any, value: Any) -> None:
        self.write_all((holder,), (value,))

    def write_all(self, holders: Sequence[Any], values: Sequence[Any]) -> None:
        recording = self._recording
        with recording.lock:
            recording.remember(holders)
            for holder, value in zip(holders, values, strict=True):
                holder._value = value

    def record_pullbacks(self, walk: Walk) -> None:
        if FLAGS["FLAGS_check_nan_inf"]:
            return
        if self._recording.step_ended:
            self.flush()
        recording = self._recording
        with recording.lock, uninterrupted():  # Its slots are lost if the recording runs meanwhile.
            if not recording.closed:
                record_pullbacks(recording, walk)


def _forced(values: Sequence[Any]) -> list[Any]:
    return [each.computed() if isinstance(each, Symbol) else each for each in values]


@contextlib.contextmanager
def deferring(by_steps: bool = False) -> Iterator[None]:
    """Run the block's ops as one executable, unless another mode is gathering them already."""
    if state.mode is not None:
        yield
        return
    recorder = Deferred(by_steps)
    try:
        with running(recorder):
            yield
    finally:
        recorder.flush()


def pull_together(walk: Walk) -> None:
    """Run an eager backward pass as one recording, until it comes to user code."""
    if is_worth_recording(walk):
        with deferring():
            assert isinstance(state.mode, Deferred)
            state.mode._recording.least_calls = LEAST_CALLS_UNASKED
            state.mode.record_pullbacks(walk)


def fuse() -> contextlib.AbstractContextManager[None]:
    """Compile the eager code in the block: each training step becomes one executable."""
    return deferring(by_steps=True)
