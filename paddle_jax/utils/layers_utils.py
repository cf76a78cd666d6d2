"""Nested lists, tuples and dicts. Dicts are visited in the order of their sorted keys."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Sized
from typing import Any

import jax

from .._core.authoring.args import spread
from .._core.base.errors import require
from .._core.base.namespace import export


@export
def is_sequence(seq: Any) -> bool:
    return isinstance(seq, dict | Sequence) and not isinstance(seq, str)


@export
def flatten(nest: Any) -> list[Any]:
    if not is_sequence(nest):
        return [nest]
    return [
        leaf
        for part in ([nest[key] for key in sorted(nest)] if isinstance(nest, dict) else nest)
        for leaf in flatten(part)
    ]


def _packed(structure: Any, leaves: Iterator[Any]) -> Any:
    if isinstance(structure, dict):
        filled = {key: _packed(structure[key], leaves) for key in sorted(structure)}
        return type(structure)((key, filled[key]) for key in structure)
    if not is_sequence(structure):
        return next(leaves)
    parts = [_packed(each, leaves) for each in structure]
    return type(structure)(*parts) if hasattr(structure, "_fields") else type(structure)(parts)


@export
def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any]) -> Any:
    require(
        len(flatten(structure)) == len(flat_sequence),
        f"cannot pack {len(flat_sequence)} values in a structure of {len(flatten(structure))}",
    )
    return _packed(structure, iter(flat_sequence))


@export
def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
    return pack_sequence_as(structure[0], list(map(func, *map(flatten, structure))))


@export
def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True) -> None:
    first, second = (
        jax.tree.structure(map_structure(lambda _: 0, each)) for each in (nest1, nest2)
    )
    require(
        first == second if check_types else first.num_leaves == second.num_leaves,  # type: ignore[attr-defined, operator]
        f"the structures differ: {first} and {second}",
    )


@export
def convert_to_list(value: Any, n: int, name: str, dtype: type = int) -> list[Any]:
    if dtype is int:
        return list(spread(value, n, name))
    values = [value] * n if isinstance(value, dtype) else value
    require(
        isinstance(values, Sized) and len(values) == n,
        f"{name} takes a {dtype.__name__} or {n} of them, got {value}",
    )
    return list(values)
