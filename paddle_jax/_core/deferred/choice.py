"""Whether a recording is compiled, and the executables of those that were."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from ..base.compilations import WARN_AFTER, running_line, tallies, warn_once
from ..engine.op import Op
from .executable import Structure, executable

EXECUTABLES = 256
SIGHTINGS_TO_COMPILE = 3


@dataclass
class _Entry:
    sightings: int = 0
    last_seen: int = 0
    executable: Op | None = None


_known: dict[Structure, _Entry] = {}
_clock = itertools.count()


def chosen(structure: Structure, scopes: Sequence[object], inputs: Sequence[object]) -> Op | None:
    """The recording's executable; None if it should run op by op, as it may never come again."""
    where = running_line()
    tally = tallies[where]
    entry = _known.setdefault(structure, _Entry())
    entry.sightings, entry.last_seen = entry.sightings + 1, next(_clock)
    if len(_known) > EXECUTABLES:
        _known.pop(min(list(_known.items()), key=lambda each: each[1].last_seen)[0], None)
    if entry.executable is not None:
        tally.misses = max(tally.misses - 0.25, 0)
    elif tally.misses < WARN_AFTER or entry.sightings >= SIGHTINGS_TO_COMPILE:
        entry.executable = executable(structure, [str(each or "") for each in scopes], inputs)
        tally.graphs, tally.misses, tally.last = tally.graphs + 1, tally.misses + 1, structure
    else:
        reason = _what_changed(tally.last, structure)
        warn_once(where, reason, "It now runs op by op until a graph repeats.")
    return entry.executable


def _what_changed(before: Structure, now: Structure) -> str:
    for old, new in zip(before.specs, now.specs, strict=False):
        if old != new and len(before.ops) == len(now.ops):
            return f"an input changed from {old} to {new}"
    for old_op, new_op in zip(before.ops, now.ops, strict=False):
        if old_op is not new_op:
            return f"{old_op!r:.100} became {new_op!r:.100}"
    return f"its graph went from {len(before.ops)} to {len(now.ops)} ops"
