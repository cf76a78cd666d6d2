"""Deferred mode: ops are recorded, and run as one executable when a value is needed.

The Python code runs every time, so nothing can go stale. The recording is the executable's key.
"""

from __future__ import annotations

import contextlib
import itertools
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..base.compilations import WARN_AFTER, running_line, tallies, warn_once
from ..base.faults import Checked
from ..base.spec import Spec, Symbol, spec_of
from ..engine.op import Op
from ..engine.state import Mode, running, state
from .executable import executable
from .recorded_backward import record_pullbacks
from .replay import Step, replay

MOST_PENDING_OPS = 20_000
EXECUTABLES = 256
SIGHTINGS_TO_COMPILE = 3
_UNSHARED = {type(None), bool, int, float, complex}
"""Equal operands of these types may be one object by chance."""


class Pending(Symbol):
    """An output of a recorded op."""

    __slots__ = ("array", "error", "recorder", "slot")

    def __init__(self, spec: Spec, recorder: Deferred, slot: int) -> None:
        self.spec = spec
        self.shape, self.dtype, _ = spec
        self.recorder: Deferred | None = recorder
        self.slot = slot
        recorder.outputs.append(weakref.ref(self))
        self.array: Any = None
        self.error: BaseException | None = None

    def force(self) -> Any:
        if (recorder := self.recorder) is not None:
            tallies[running_line()].breaks += not recorder.step_ended
            recorder.flush()
        if self.error is not None:
            raise self.error.with_traceback(None)
        return self.array


class Deferred(Mode):
    def resume(self) -> contextlib.AbstractContextManager[None]:
        return deferring()

    def record_pullbacks(self, queue: Any, waiting: Any, retain_graph: bool) -> None:
        record_pullbacks(self, queue, waiting, retain_graph)

    def pending(self, spec: Spec, slot: int) -> Pending:
        return Pending(spec, self, slot)

    def __init__(self, by_steps: bool = False) -> None:
        self.lock = threading.RLock()  # Another thread may read a pending value.
        self._by_steps = by_steps
        self._reset()

    def end_step(self) -> None:
        # Not at once: gradients that are cleared next need not become outputs.
        self.step_ended = self._by_steps

    def _reset(self) -> None:
        self.step_ended = self._communicates = False
        self._steps: list[Step] = []
        self._inputs: list[Any] = []
        self._input_specs: list[Spec | None] = []
        self._input_slots: dict[int, int] = {}
        self.outputs: list[weakref.ref[Pending]] = []
        self._slots = 0
        self._overwritten: dict[int, tuple[weakref.ref[Any], Any]] = {}

    def run(self, op: Op, values: list[Any]) -> Any:
        if op.traits.host:
            return op.run([each.force() if isinstance(each, Symbol) else each for each in values])
        with self.lock:
            # Ranks could run two collectives of one executable in different orders.
            if (
                self.step_ended
                or len(self._steps) >= MOST_PENDING_OPS
                or (op.traits.across and self._communicates)
            ):
                self.flush()
            if op.traits.across:
                self._communicates = True
            slots = []
            specs: list[Spec | None] = []
            for value in values:
                if type(value) is Pending and value.recorder is self:
                    slots.append(value.slot)
                    specs.append(value.spec)
                else:
                    slots.append(slot := self.slot_of(value))
                    specs.append(self._input_specs[~slot])
            result = op.output_specs(tuple(specs))
            if isinstance(result, Spec):
                return Pending(result, self, self.record(op, slots, 1))
            first = self.record(op, slots, len(result))
            return tuple([Pending(spec, self, slot) for slot, spec in enumerate(result, first)])

    def record(self, op: Op, slots: Sequence[int], outputs: int) -> int:
        """Append a step whose operands are known to suit it. The result is its first slot."""
        self._steps.append((op, tuple(slots)))
        self._slots += outputs
        return self._slots - outputs

    def slot_of(self, value: Any) -> int:
        """The slot of an operand, which becomes an input unless it is pending here."""
        spec = None
        if isinstance(value, Symbol):
            if type(value) is Pending and value.recorder is self:
                return value.slot
            spec, value = value.spec, value.force()
        slot = self._input_slots.get(id(value))
        if slot is None:
            slot = ~len(self._inputs)
            if spec is None and value is not None:
                spec = spec_of(value)
            self._inputs.append(value)
            self._input_specs.append(spec)
            if type(value) not in _UNSHARED:
                self._input_slots[id(value)] = slot
        return slot

    def write(self, holder: Any, value: Any) -> None:
        old = holder._value
        if not (type(old) is Pending and old.recorder is self):
            earlier = self._overwritten.get(id(holder))
            if earlier is None or earlier[0]() is not holder:
                old = old.array if type(old) is Pending and old.error is None else old
                self._overwritten[id(holder)] = weakref.ref(holder), old
        holder._value = value

    def flush(self) -> None:
        """Compute every pending value that something still refers to."""
        with self.lock:
            if not self._steps:
                self._overwritten.clear()
                return
            live = [pending for ref in self.outputs if (pending := ref()) is not None]
            replaced, undo = self._sort_writes()
            steps, inputs, specs = tuple(self._steps), self._inputs, tuple(self._input_specs)
            self._reset()
            donations = _donations(replaced, inputs, specs)
            # JAX pairs donated inputs and outputs by shape, in order. A wrong pair is a copy.
            order = {slot: position for position, slot in donations}
            live.sort(key=lambda pending: order.get(pending.slot, len(inputs)))
            try:
                wanted = tuple([pending.slot for pending in live])
                with running(None):
                    chosen = _chosen((steps, specs, wanted, donations))
                    if chosen is None:
                        donations = ()
                        values = replay(steps, inputs, Op.run)
                        result: Any = [values[slot] for slot in wanted]
                    else:
                        result = chosen.launch([*inputs, False])
                failure = result.error() if type(result) is Checked else None
            except BaseException as error:
                _abandon(live, error, replaced, inputs, undo)
                raise
            arrays = result.outputs if type(result) is Checked else result
            if failure is None:
                for pending, array in zip(live, arrays, strict=True):
                    pending.array, pending.recorder = array, None
                return
            for position, slot in donations:  # On a fault, these outputs are the old values.
                inputs[position] = arrays[wanted.index(slot)]
            _abandon(live, failure, replaced, inputs, undo)
            raise failure

    def _sort_writes(self) -> tuple[list[tuple[Any, int]], list[tuple[Any, Any]]]:
        """Overwritten holders with the position of their old value among the inputs, or with it."""
        replaced, undo = [], []
        for ref, old in self._overwritten.values():
            if (holder := ref()) is not None:
                if (slot := self._input_slots.get(id(old))) is None:
                    undo.append((holder, old))
                else:
                    replaced.append((holder, ~slot))
        return replaced, undo


def _abandon(
    live: list[Pending],
    error: BaseException,
    replaced: list[tuple[Any, int]],
    inputs: list[Any],
    undo: list[tuple[Any, Any]],
) -> None:
    """After a failure, writes are undone and the values that were pending raise it again."""
    for pending in live:
        pending.error, pending.recorder = error, None
    for holder, old in undo + [(holder, inputs[position]) for holder, position in replaced]:
        holder._restore(old)


_shared: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def never_donate(array: Any) -> None:
    """Mark a jax.Array whose buffer code outside paddle_jax may know by another name."""
    _shared[id(array)] = array


def _references(items: list[Any], position: int) -> int:
    return sys.getrefcount(items[position])


_SOLE_OWNER = _references([object()], 0)


def _donations(
    replaced: list[tuple[Any, int]], inputs: list[Any], specs: tuple[Spec | None, ...]
) -> tuple[tuple[int, int], ...]:
    """Inputs that nothing else holds, each with the output slot that takes over its memory."""
    by_slot: dict[int, int] = {}
    taken: set[int] = set()
    shared = set(_shared) if _shared else ()
    for holder, position in replaced:
        new = holder._value
        if (
            type(new) is Pending
            and new.recorder is not None
            and new.spec == specs[position]
            and position not in taken
            and _references(inputs, position) == _SOLE_OWNER
            and id(inputs[position]) not in shared
        ):
            by_slot.setdefault(new.slot, position)
            taken.add(position)
    return tuple([(position, slot) for slot, position in by_slot.items()])


@dataclass
class _Recording:
    sightings: int = 0
    last_seen: int = 0
    executable: Op | None = None


_known: dict[Any, _Recording] = {}
_clock = itertools.count()


def _chosen(key: Any) -> Op | None:
    """The recording's executable; None if it should run op by op, as it may never come again."""
    where = running_line()
    tally = tallies[where]
    entry = _known.setdefault(key, _Recording())
    entry.sightings, entry.last_seen = entry.sightings + 1, next(_clock)
    if len(_known) > EXECUTABLES:
        _known.pop(min(list(_known.items()), key=lambda each: each[1].last_seen)[0], None)
    if entry.executable is not None:
        tally.misses = max(tally.misses - 0.25, 0)
    elif tally.misses < WARN_AFTER or entry.sightings >= SIGHTINGS_TO_COMPILE:
        entry.executable = executable(*key)
        tally.graphs, tally.misses, tally.last = tally.graphs + 1, tally.misses + 1, key
    else:
        warn_once(
            where, _what_changed(tally.last, key), "It now runs op by op until a graph repeats."
        )
    return entry.executable


def _what_changed(before: Any, now: Any) -> str:
    for old, new in zip(before[1], now[1], strict=False):
        if old != new and len(before[0]) == len(now[0]):
            return f"an input changed from {old} to {new}"
    for (old, _), (new, _) in zip(before[0], now[0], strict=False):
        if old is not new:
            return f"{old!r:.100} became {new!r:.100}"
    return f"its graph went from {len(before[0])} to {len(now[0])} ops"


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


def fuse() -> contextlib.AbstractContextManager[None]:
    """Compile the eager code in the block: each training step becomes one executable."""
    return deferring(by_steps=True)
