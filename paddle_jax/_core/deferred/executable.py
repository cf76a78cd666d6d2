"""A recording of deferred mode, compiled. If it faults, the inputs that it was given survive."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp

from ..backends.prechecks import Precheck
from ..base.faults import Checked, Report, collect_faults, forward_faults, locating, outputs_of
from ..base.late_faults import postponed
from ..base.place import has_one_cpu
from ..engine.op import Op
from .orders import Orders
from .pieces import Piece
from .structure import Structure


class Outcome(NamedTuple):
    arrays: dict[int, Any]
    """By slot. After a fault, only those that took an input's memory count: they have its value."""
    fired: Report | None
    donated: Sequence[tuple[int, int]]


class Whole:
    _precheck: Precheck | None = None

    def __init__(self, structure: Structure, scopes: Sequence[str]) -> None:
        self._structure, self._op = structure, _as_op(structure, scopes)
        self._orders = Orders(structure)

    def run(self, inputs: Sequence[Any]) -> Outcome:
        operands = [*self._orders.fitted(inputs), False]
        result = self._op.launch(operands)
        if type(result) is Checked:
            self._precheck = self._precheck or Precheck(self._op.launcher.compiled, operands)
            result = self._precheck.applied(result, operands)
        outputs, fired = _read(result)
        arrays = dict(zip(self._structure.wanted, outputs, strict=True))
        return Outcome(arrays, fired, self._structure.donations)


_shared: weakref.WeakValueDictionary[Structure, Op] = weakref.WeakValueDictionary()


class InPieces:
    """Equal pieces share their compiled code, which has the layer names of the first."""

    def __init__(self, whole: Structure, pieces: Sequence[Piece], scopes: Sequence[str]) -> None:
        self._pieces, self._orders, wanted = pieces, Orders(whole), set(whole.wanted)
        self._ops = [
            _shared.get(each.structure)
            or _shared.setdefault(each.structure, _as_op(each.structure, scopes[each.start :]))
            for each in pieces
        ]
        last_readers = {slot: each for each in pieces for slot in each.reads}
        self._last_reads = [
            [slot for slot in each.reads if last_readers[slot] is each and slot not in wanted]
            for each in pieces
        ]

    def run(self, inputs: Sequence[Any]) -> Outcome:
        values = {~position: value for position, value in enumerate(self._orders.fitted(inputs))}
        for piece, op, done in zip(self._pieces, self._ops, self._last_reads, strict=True):
            outputs, fired = _read(op.launch([*(values[slot] for slot in piece.reads), False]))
            values.update(zip(piece.makes, outputs, strict=True))
            if fired is not None:
                pairs = zip(piece.structure.donations, piece.makes, strict=False)
                donated = [(~piece.reads[position], slot) for (position, _), slot in pairs]
                return Outcome(values, fired._replace(step=piece.start + fired.step), donated)
            for slot in done:
                del values[slot]
        return Outcome(values, None, ())


Executable = Whole | InPieces


def _read(result: Any) -> tuple[Sequence[Any], Report | None]:
    is_due = type(result) is Checked and not postponed(result)
    return outputs_of(result), result.fired() if is_due else None


def _as_op(structure: Structure, scopes: Sequence[str]) -> Op:
    """The op from the recording's inputs, and then False, to the wanted slots."""
    across = next((op.traits.across for op in structure.ops if op.traits.across), None)
    # On an accelerator a loop waits for the host, and flat arrays would lose their sharding.
    on_one_cpu = has_one_cpu() and across is None

    def run(*inputs: Any) -> list[Any]:
        kept: dict[int, tuple[Any, int, Any]] = {}
        """By the id of a skippable op's output: the old value, how many faults the op knew of,
        and the output, so that its id stays taken."""

        def inline(step: int, op: Op, operands: Sequence[Any]) -> Any:
            if op.traits.skippable is None or not on_one_cpu:
                with locating(scopes[step], step=step):
                    return op.inline(operands)
            # XLA would unroll the op's loop if it knew the flag.
            skip = inputs[-1] | faults.fired()
            outputs = op.traits.skippable.bind(op.attrs).inline([skip, *operands])
            for new, old in zip(outputs, operands[-len(outputs) :], strict=True):
                kept[id(new)] = old, len(faults.reports), new
            return outputs

        with collect_faults() as faults:
            values = structure.replay(inputs, inline)
        if faults.reports:
            forward_faults(faults.attach(None))
            failed = faults.fired()
            for position, slot in structure.donations:
                old, known, _ = kept.get(id(values[slot]), (None, 0, None))
                if old is not inputs[position] or known < len(faults.reports):
                    values[slot] = jnp.where(failed, inputs[position], values[slot])
        return [values[slot] for slot in structure.wanted]

    return Op(
        "deferred",
        run,
        composite=True,
        across=across,
        xla_only=True,
        donated=tuple(position for position, _ in structure.donations),
    )
