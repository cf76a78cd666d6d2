"""Straight-line programs of NumPy calls: what a jaxpr becomes, and the loop that runs one."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

Shape = tuple[int, ...]
Function = Callable[..., Any]


class Value:
    """An array of a program. One of shape () may be a NumPy scalar when the program runs."""

    __slots__ = ("constant", "dtype", "shape", "size")

    def __init__(self, shape: Shape, dtype: np.dtype[Any], constant: Any = None) -> None:
        self.shape, self.dtype, self.constant, self.size = shape, dtype, constant, math.prod(shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)


class Step:
    """One call. A rule gets it without a function, and returns that, or None if only XLA can."""

    __slots__ = ("cost", "function", "inputs", "is_pointwise", "name", "outputs", "several")

    def __init__(self, name: str, inputs: Sequence[Value], outputs: Sequence[Value]) -> None:
        self.name, self.inputs, self.outputs = name, inputs, outputs
        self.function: Any = None
        self.several = False
        """The function returns a sequence."""
        self.is_pointwise = False
        """The function broadcasts its operands and takes `out=`, as a ufunc does."""
        self.cost: tuple[float, float, float] | None = None
        """Elements, multiplications and NumPy calls, if the shapes do not tell."""

    @property
    def output(self) -> Value:
        return self.outputs[0]


def needed_for(outputs: Sequence[Value], steps: Sequence[Step]) -> list[Step]:
    live, kept = set(outputs), []
    for step in reversed(steps):
        if not live.isdisjoint(step.outputs):
            live.update(step.inputs)
            kept.append(step)
    return kept[::-1]


def last_uses(steps: Sequence[Step], outputs: Sequence[Value]) -> list[list[Value]]:
    """For each step, the values that nothing reads after it."""
    live, found = set(outputs), []
    for step in reversed(steps):
        dying = [each for each in dict.fromkeys((*step.inputs, *step.outputs)) if each not in live]
        live.update(dying)
        found.append(dying)
    return found[::-1]


class Registers(dict[Value, int]):
    """Where each value is in the list that a running program keeps. The inputs come first."""

    def __init__(self, inputs: Sequence[Value]) -> None:
        super().__init__({value: at for at, value in enumerate(inputs)})
        self.rest: list[Any] = []
        """What follows the inputs at the start: constants, and None."""

    def __missing__(self, value: Value) -> int:
        self[value] = len(self)
        self.rest.append(value.constant)
        return self[value]

    def reader(self, values: Sequence[Value]) -> Callable[[list[Any]], Sequence[Any]]:
        places = [self[each] for each in values]
        if len(places) > 1:
            return itemgetter(*places)
        return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def as_function(
    inputs: Sequence[Value], steps: Sequence[Step], outputs: Sequence[Value]
) -> Callable[[Sequence[Any]], Sequence[Any]]:
    """From arrays of the inputs' dtypes to the outputs. A value is freed after its last use."""
    places = Registers(inputs)
    code = [
        (
            step.function,
            places.reader(step.inputs),
            _target([places[each] for each in step.outputs], step.several),
            [places[each] for each in dying if each.size > 1 and each.constant is None],
        )
        for step, dying in zip(steps, last_uses(steps, outputs), strict=True)
    ]
    results, rest = places.reader(outputs), places.rest

    def run(arrays: Sequence[Any]) -> Sequence[Any]:
        registers = [*arrays, *rest]
        for function, operands, target, dying in code:
            registers[target] = function(*operands(registers))
            for place in dying:
                registers[place] = None
        return results(registers)

    return run


def _target(places: list[int], several: bool) -> Any:
    """A step's outputs are new, so their registers are adjacent."""
    return slice(places[0], places[-1] + 1) if several else places[0]
