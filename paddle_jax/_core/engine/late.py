"""Attributes, such as a shape or an axis, that a graph computes only when it runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np


class Late:
    """Element `index` of a graph variable. A kernel sees a Python number in its place."""

    def __init__(self, variable: Any, index: int, convert: Callable[[Any], Any]) -> None:
        self.variable, self.index, self.convert = variable, index, convert

    def __repr__(self) -> str:
        return "?"


def lates_in(attribute: Any) -> Iterator[Late]:
    if isinstance(attribute, Late):
        yield attribute
    elif isinstance(attribute, tuple):
        for item in attribute:
            yield from lates_in(item)


def settled(attribute: Any, value_of: Callable[[Any], Any]) -> Any:
    """The attribute with each Late replaced by its element of `value_of(variable)`."""
    if isinstance(attribute, Late):
        element = np.ravel(value_of(attribute.variable))[attribute.index]
        # Anything else is a symbolic dimension of `jax.export`.
        return attribute.convert(element) if isinstance(element, np.generic | int) else element
    if isinstance(attribute, tuple) and any(lates_in(attribute)):
        return tuple(settled(item, value_of) for item in attribute)
    return attribute
