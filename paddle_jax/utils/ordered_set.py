"""A set that remembers the order of its items."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, MutableSet
from typing import Any


class OrderedSet(MutableSet[Any]):
    def __init__(self, items: Iterable[Hashable] | None = None) -> None:
        self._items = dict.fromkeys(() if items is None else items)

    def __contains__(self, item: object) -> bool:
        return item in self._items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OrderedSet) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"OrderedSet({list(self)})"

    def add(self, value: Hashable) -> None:
        self._items[value] = None

    def discard(self, value: Hashable) -> None:
        self._items.pop(value, None)
