"""The ops and writes that wait to run, and what becomes of them if one op fails.

A failure leaves what eager code would have: all that came before the failed op takes effect, later
writes are undone, and later values raise the error when they are read.
"""

from __future__ import annotations

import itertools
import threading
import weakref
from collections.abc import Sequence
from typing import Any

from ..backends import forks
from ..backends.launcher import key_below_xla
from ..backends.rewriting.permuted import Permuted, unpermuted
from ..backends.tiers import LEAST_CALLS, Heat
from ..base.collector import collector
from ..base.compilations import running_line, tallies
from ..base.errors import Site
from ..base.faults import Checked, outputs_of
from ..base.heap import heap
from ..base.late_faults import postponed
from ..base.signals import uninterrupted
from ..base.spec import Spec, Symbol, spec_of
from ..engine.dispatch import give_weights_to_xla
from ..engine.op import Op
from ..engine.state import running
from .choice import chosen
from .donation import donations
from .structure import Structure

_UNSHARED = {type(None), bool, int, float, complex}
"""Equal operands of these types may be one object by chance."""


class Pending(Symbol):
    """An output of a recorded op."""

    __slots__ = ("array", "error", "recording", "slot")

    def __init__(self, spec: Spec, recording: Recording, slot: int) -> None:
        self.spec = spec
        self.shape, self.dtype, _ = spec
        self.recording: Recording | None = recording
        self.slot = slot
        self.array: Any = None
        self.error: BaseException | None = None
        recording.outputs.append(weakref.ref(self))

    def note_operands(self, operands: Any) -> None:
        if (recording := self.recording) is not None:
            recording.weights += [e for e in operands if getattr(e, "persistable", False)]

    def force(self) -> Any:
        return unpermuted([self.computed()])[0]

    def computed(self) -> Any:
        if (recording := self.recording) is not None:
            tallies[running_line()].breaks += not recording.step_ended
            recording.finish()
        if self.error is not None:
            raise self.error.with_traceback(None)
        return self.array


class _Failure(Exception):
    def __init__(self, step: int, error: BaseException) -> None:
        self.step, self.error = step, error


class Recording:
    """It grows by single assignments, so an interrupt cannot leave half of a step."""

    closed = False
    """It has run, or is running."""
    step_ended = False
    least_calls = LEAST_CALLS
    """How often its like must come before it is compiled."""
    collective: int | None = None
    """The step that communicates with other ranks."""
    _error: BaseException | None = None
    _arrays: list[Any]

    def __init__(self) -> None:
        self.lock = forks.lock()  # Another thread may read a pending value.
        self.steps: list[tuple[Op, tuple[int, ...], int, object]] = []
        """An op, the slots that it reads, the slot after its last output, and its scope."""
        self._inputs: dict[int, tuple[Any, Spec | None]] = {}
        """By slot. An interrupt may leave a gap."""
        self._new_input = itertools.count(-1, -1)
        self.outputs: list[weakref.ref[Pending]] = []
        self.weights: list[Any] = []
        """Tensors whose values XLA should keep, if it runs this."""
        self._by_identity: dict[int, tuple[int, Spec | None]] = {}
        self._lines: dict[int, Site] = {}
        self._writes: list[tuple[weakref.ref[Any], int, Any]] = []
        """What was written to, after how many steps, and its old value or the slot of that."""
        self._changed_fields: list[tuple[weakref.ref[Any], int, dict[str, Any]]] = []
        self._thread = threading.get_ident()

    def record(self, op: Op, slots: Sequence[int], outputs: int, scope: object) -> int:
        """Append a step whose operands are known to suit it. The result is its first slot."""
        steps = self.steps
        if op.may_fault:
            self._lines[len(steps)] = running_line()
        if not steps:
            collector.postpone()
        operands = tuple(slots)
        first = steps[-1][2] if steps else 0
        steps.append((op, operands, first + outputs, scope))
        return first

    def operand(self, value: Any) -> tuple[int, Spec | None]:
        """The slot and Spec of a value, which becomes an input unless it is pending here."""
        spec = None
        if type(value) is Pending:
            if value.recording is self:
                return value.slot, value.spec
            spec, value = value.spec, value.computed() if value.array is None else value.array
        elif isinstance(value, Symbol):
            value = value.computed()
        found = self._by_identity.get(id(value))
        if found is None:
            spec = spec or (None if value is None else spec_of(value))
            found = next(self._new_input), spec
            self._inputs[found[0]] = value, spec
            if type(value) not in _UNSHARED:
                self._by_identity[id(value)] = found
        return found

    def may_run_below_xla(self) -> bool:
        return key_below_xla(value for value, _ in self._inputs.values()) is not None

    def remember(self, holders: Sequence[Any], fields: Sequence[str] = ()) -> None:
        """Note the holders' values, without keeping alive those that can be computed again."""
        steps = len(self.steps)
        if self.closed or not steps:
            return self.finish()  # If it has failed, in another thread, the write must not happen.
        for holder in holders:
            old, ref = holder._value, weakref.ref(holder)
            if type(old) is Pending:
                old = old.slot if old.recording is self else old if old.array is None else old.array
            as_input = self._by_identity.get(id(old))
            self._writes.append((ref, steps, as_input[0] if as_input else old))
            if fields:
                self._changed_fields.append((ref, steps, {f: getattr(holder, f) for f in fields}))

    def finish(self) -> None:
        """Compute what is still referred to. A failure is raised once, in the recording thread."""
        with self.lock:
            if self.steps and not self.closed:
                with uninterrupted(), running(None):
                    if not self.closed:  # A signal's handler may just have run it.
                        self.closed = True
                        try:
                            self._compute()
                        finally:
                            collector.resume()
        if self._error is not None and self._thread == threading.get_ident():
            error, self._error = self._error, None
            raise error

    def _compute(self) -> None:
        live = [pending for ref in self.outputs if (pending := ref()) is not None]
        self._take_inputs()
        donated = donations(self._successors(), self._arrays)
        # JAX pairs donated inputs and outputs by shape, in order. A wrong pair is a copy.
        order = {slot: position for position, slot in donated}
        live.sort(key=lambda pending: order.get(pending.slot, len(self._arrays)))
        wanted = [pending.slot for pending in live]
        try:
            arrays = self._run(len(self.steps), wanted, donated)
        except _Failure as failure:
            self._error = failure.error
            arrays = self._rewind(failure.step, wanted)
        for pending in live:
            pending.array = arrays.get(pending.slot)
            pending.error = self._error if pending.array is None else None
            pending.recording = None
        self._arrays, self._writes, self._changed_fields, self.weights = [], [], [], []
        self.steps, self.outputs = [], []  # Else the collector would count them as survivors.

    def _take_inputs(self) -> None:
        """List the inputs, and leave no other reference to them."""
        found = [
            self._inputs.get(slot, (None, None)) for slot in range(-1, next(self._new_input), -1)
        ]
        self._arrays = [value for value, _ in found]
        self._specs = tuple([spec for _, spec in found])
        self._inputs, self._by_identity = {}, {}

    def _successors(self) -> list[tuple[int, int]]:
        """The positions of overwritten inputs, each with the like output that replaces it."""
        return [
            (~old, new.slot)
            for ref, _, old in self._writes
            if type(old) is int
            and old < 0
            and (holder := ref()) is not None
            and type(new := holder._value) is Pending
            and new.recording is self
            and new.spec == self._specs[~old]
            and type(self._arrays[~old]) is not Permuted
        ]

    def _rewind(self, stop: int, wanted: list[int]) -> dict[int, Any]:
        """Run again as far as step `stop`, and undo the writes that came after it."""
        # The other ranks would not take part in a second collective.
        stop = stop if self.collective is None else min(stop, self.collective)
        undone = {
            id(holder): (holder, old)
            for ref, steps, old in reversed(self._writes)
            if steps > stop and (holder := ref()) is not None
        }
        needed = {*wanted, *(old for _, old in undone.values() if type(old) is int)}
        arrays = {~position: value for position, value in enumerate(self._arrays)}
        end = self.steps[stop - 1][2] if stop else 0
        if early := sorted(slot for slot in needed if 0 <= slot < end):
            try:
                arrays |= self._run(stop, early, ())
            except _Failure as failure:
                return self._rewind(failure.step, wanted)
        for ref, steps, saved in reversed(self._changed_fields):
            if steps > stop and (holder := ref()) is not None:
                vars(holder).update(saved)
        for holder, old in undone.values():
            if type(old) is not int or old < end:  # Else the holder is younger than the failure.
                holder._restore(arrays[old] if type(old) is int else old)
        return arrays

    def _run(
        self, stop: int, wanted: list[int], donated: tuple[tuple[int, int], ...]
    ) -> dict[int, Any]:
        """The wanted slots of the steps before `stop`."""
        ops, operands, ends, scopes = zip(*self.steps[:stop], strict=True)
        inputs = self._arrays
        structure = Structure(ops, operands, self._specs, tuple(wanted), donated)
        try:
            way = chosen(structure, inputs, ends, scopes, self.least_calls)
            if isinstance(way, Heat):
                with way.in_parts():
                    values = structure.replay(inputs, self._run_step)
                return {slot: values[slot] for slot in wanted}
            heap.return_holes()
            arrays, fired, overwritten = way.run(inputs)
        except _Failure:
            raise
        except BaseException as error:
            raise _Failure(0, error) from None
        if fired is None:
            give_weights_to_xla(self.weights)
            return arrays
        for position, slot in overwritten:  # On a fault, these outputs are the old values.
            inputs[position] = arrays[slot]
        raise _Failure(fired.step, fired.raised(self._lines.get(fired.step)))

    def _run_step(self, step: int, op: Op, operands: list[Any]) -> Any:
        try:
            result = op.launch(operands)
        except Exception as error:
            raise _Failure(step, error) from None
        if type(result) is Checked and not postponed(result) and (fired := result.fired()):
            raise _Failure(step, fired.raised(self._lines.get(step)))
        return outputs_of(result)
