"""Which arrays an executable may overwrite: those that nothing else can still read."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Iterable
from typing import Any

_shared: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def never_donate(array: Any) -> None:
    """Mark a jax.Array whose buffer code outside paddle_jax may know by another name."""
    _shared[id(array)] = array


[_SOLE_OWNER] = map(sys.getrefcount, [object()])


def donations(
    successors: Iterable[tuple[int, int]], inputs: list[Any]
) -> tuple[tuple[int, int], ...]:
    """Of these pairs of an input's position and an output slot, those that may share memory."""
    by_slot: dict[int, int] = {}
    taken: set[int] = set()
    shared = set(_shared) if _shared else ()
    references = list(map(sys.getrefcount, inputs))
    for position, slot in successors:
        if (
            position not in taken
            and references[position] == _SOLE_OWNER
            and id(inputs[position]) not in shared
        ):
            by_slot.setdefault(slot, position)
            taken.add(position)
    return tuple([(position, slot) for slot, position in by_slot.items()])
