"""Cutting a long recording into pieces, so that what repeats in it is compiled once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..engine.op import Op
from .structure import Structure

LONG = 2000
"""Up to this many ops compile in well under a minute, and run fastest as one."""
TOO_LONG = 6000
SHORTEST_PIECE = 128
_CONTEXT = 16


class Piece(NamedTuple):
    structure: Structure
    """It has no Specs, so equal ops share one whatever their shapes."""
    start: int
    reads: tuple[int, ...]
    """The recording's slots that are its inputs."""
    makes: tuple[int, ...]


def pieces_of(whole: Structure, ends: Sequence[int]) -> list[Piece] | None:
    """None if the recording is better left whole. `ends` has the slot after each step's outputs."""
    if len(whole.ops) <= LONG:
        return None
    cuts, last_reads = _cuts(whole.ops), whole.last_reads()
    pieces = [
        _piece(whole, ends, last_reads, start, stop)
        for start, stop in zip([0, *cuts], [*cuts, len(whole.ops)], strict=True)
    ]
    distinct = sum(len(each.ops) for each in {piece.structure for piece in pieces})
    return pieces if len(whole.ops) > min(2 * distinct, TOO_LONG) else None


def _cuts(ops: Sequence[Op]) -> list[int]:
    """Each cut goes where the ops before it have the least hash. Where a run of ops repeats, the
    cuts then fall at the same point of the run, without anyone finding its length."""
    numbers: dict[Op, int] = {}  # An op's own hash is its address, which differs between runs.
    names = tuple([numbers.setdefault(op, len(numbers)) for op in ops])
    cuts = [0]
    while len(ops) - cuts[-1] > 2 * SHORTEST_PIECE:
        places = range(cuts[-1] + SHORTEST_PIECE, cuts[-1] + 2 * SHORTEST_PIECE)
        cuts.append(min(places, key=lambda at: hash(names[max(at - _CONTEXT, 0) : at])))
    return cuts[1:]


def _piece(
    whole: Structure, ends: Sequence[int], last_reads: dict[int, int], start: int, stop: int
) -> Piece:
    first = ends[start - 1] if start else 0
    inputs: dict[int, int] = {}
    operands = tuple(
        tuple(
            slot - first if slot >= first else ~inputs.setdefault(slot, len(inputs))
            for slot in slots
        )
        for slots in whole.operands[start:stop]
    )
    # Only the last piece may overwrite inputs: a fault in a later one would need them back.
    donated = sorted(
        (inputs[~position], slot)
        for position, slot in (whole.donations if stop == len(whole.ops) else ())
        if ~position in inputs and slot >= first
    )
    # JAX pairs donated inputs and outputs in order, so their outputs come first.
    needed = [slot for slot in range(first, ends[stop - 1]) if last_reads.get(slot, 0) >= stop]
    makes = tuple(dict.fromkeys([*(slot for _, slot in donated), *needed]))
    structure = Structure(
        whole.ops[start:stop],
        operands,
        (),
        tuple(slot - first for slot in makes),
        tuple((position, slot - first) for position, slot in donated),
    )
    return Piece(structure, start, tuple(inputs), makes)
