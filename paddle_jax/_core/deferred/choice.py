"""Whether a recording is compiled, and the executables of those that were."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..backends.launcher import key_below_xla
from ..backends.tiers import Heat, setting
from ..base.compilations import WARN_AFTER, running_line, tallies, warn_once
from ..engine.op import Op
from ..engine.pullback import Closure, Pullback, SplitPullback
from .executable import Executable, InPieces, Whole
from .pieces import pieces_of
from .structure import Structure

EXECUTABLES = 256
MOST_COLD_OPS = 500_000
SIGHTINGS_TO_COMPILE = 3
"""Where single ops are compiled too, on a line that keeps making new recordings."""


@dataclass
class _Compiled:
    executable: Executable
    last_seen: int


class _Cold:
    """The recordings that run op by op. The oldest are forgotten."""

    def __init__(self) -> None:
        self.heats: dict[Structure, Heat] = {}
        self.ops = 0

    def heat_of(self, structure: Structure, ends: Sequence[int], least_calls: int) -> Heat:
        heat = self.heats.get(structure)
        if heat is None:
            if self.ops > MOST_COLD_OPS:
                self.heats = dict(list(self.heats.items())[len(self.heats) // 2 :])
                self.ops = sum(len(each.ops) for each in list(self.heats))
            heat = self.heats[structure] = Heat(float("inf"), least_calls)
            self.ops += len(structure.ops)
        elif heat.price == float("inf"):  # Many never come a second time.
            pieces = pieces_of(structure, ends)
            distinct = dict.fromkeys(each.structure for each in pieces) if pieces else [structure]
            heat.price = sum(each.price() for each in distinct)
        return heat


_compiled: dict[Structure, _Compiled] = {}
_cold = _Cold()
_clock = itertools.count()


def chosen(
    structure: Structure,
    inputs: Sequence[Any],
    ends: Sequence[int],
    scopes: Sequence[object],
    least_calls: int,
) -> Executable | Heat:
    """The recording's executable; or, while it should run op by op, what counts those runs."""
    tally = tallies[where := running_line()]
    known = _compiled.get(structure)
    if known is not None and setting.compile != "never":
        known.last_seen, tally.misses = next(_clock), max(tally.misses - 0.25, 0)
        return known.executable
    heat = _cold.heat_of(structure, ends, least_calls)
    if key_below_xla(inputs) is not None:
        # A Closure means that the forward pass is still in NumPy. XLA would have to repeat it.
        if (
            not heat.is_hot()
            or _hastens_its_forward_pass(structure, heat)
            or any(type(each) is Closure for each in inputs)
        ):
            return heat
    elif tally.misses >= WARN_AFTER and heat.calls + 1 < SIGHTINGS_TO_COMPILE:
        reason = _what_changed(tally.last, structure)
        warn_once(where, reason, "It now runs op by op until a graph repeats.")
        return heat
    tally.graphs, tally.misses, tally.last = tally.graphs + 1, tally.misses + 1, structure
    if len(_compiled) >= EXECUTABLES:
        _compiled.pop(min(list(_compiled.items()), key=lambda each: each[1].last_seen)[0], None)
    names, pieces = [str(each or "") for each in scopes], pieces_of(structure, ends)
    executable = InPieces(structure, pieces, names) if pieces else Whole(structure, names)
    _compiled[structure] = _Compiled(executable, next(_clock))
    _cold.heats.pop(structure, None)
    return executable


def _hastens_its_forward_pass(backward: Structure, heat: Heat) -> bool:
    """Make hot the ops and recordings that this one pulls gradients through, if they come about as
    often; whether any were cold. Compiled first, it would have to transpose NumPy's arrays."""
    forward_ops: set[Op] = set()
    earlier: list[Heat | None] = []
    for op, slots in zip(backward.ops, backward.operands, strict=True):
        if isinstance(op, Pullback | SplitPullback) and max(read := slots[: len(op.wanted)]) < 0:
            forward_ops.add(op.forward)
            earlier.append(op.forward.launcher.heat_at(tuple([backward.specs[~e] for e in read])))
    earlier += [
        own for each, own in list(_cold.heats.items()) if forward_ops.intersection(each.ops)
    ]
    cold = [e for e in earlier if e and e.lost and 2 * e.calls >= heat.calls and not e.is_hot()]
    for each in cold:
        each.hasten()
    return bool(cold)


def _what_changed(before: Structure, now: Structure) -> str:
    for old, new in zip(before.specs, now.specs, strict=False):
        if old != new and len(before.ops) == len(now.ops):
            return f"an input changed from {old} to {new}"
    for old_op, new_op in zip(before.ops, now.ops, strict=False):
        if old_op is not new_op:
            return f"{old_op!r:.100} became {new_op!r:.100}"
    return f"its graph went from {len(before.ops)} to {len(now.ops)} ops"
