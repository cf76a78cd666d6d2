"""Shape inference with -1 sizes: trace the op at a few trial sizes, and see what varies.

The result is only what `Tensor.shape` shows while a graph is built. Runs use the real shapes.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..base.spec import Spec
from ..engine.op import Op, Specs
from .variable import PROBES, Variable, host_value, probed

Operands = Sequence[Variable | None]
Dimension = tuple[int, int]
_FAILURES = (ValueError, TypeError, IndexError, AssertionError, ZeroDivisionError, RuntimeError)
_GUESSES = (1, 0, 2, -1)
"""Tried for an axis or a count that will be fed, where the probe sizes do not fit."""


def infer(op: Op, operands: Operands) -> Variable | tuple[Variable, ...]:
    if op.traits.results is not None:
        return tuple(Variable(each.spec, each.examples) for each in op.traits.results)
    if op.traits.like is not None:
        chosen = [each for position in op.traits.like if (each := operands[position]) is not None]
        return tuple(Variable(each.spec, each.examples) for each in chosen)
    unknown = [
        (position, axis)
        for position, each in enumerate(operands)
        if each is not None
        for axis, size in enumerate(each.shape)
        if size == -1
    ]
    if not unknown and not op.late:
        return _variables(op.output_specs(_specs(operands)))
    try:
        return _probe(op, operands, {}, None)
    except _FAILURES as error:
        first = error
    if op.traits.infer is not None:
        attrs = op.settle(lambda each: np.full(_count(each), -1)).attrs
        return _variables(op.traits.infer(*_specs(operands), **attrs))
    for sizes, guess in _alternatives(op, operands, unknown):
        try:
            return _probe(op, operands, sizes, guess)
        except _FAILURES:
            continue
    shapes = ", ".join(str(each.spec) for each in operands if each is not None)
    first.add_note(f"In the graph the operands are {shapes}; {PROBES[0]} stands for -1 above.")
    raise first


def _specs(operands: Operands) -> tuple[Spec | None, ...]:
    return tuple(None if each is None else each.spec for each in operands)


def _variables(specs: Specs) -> Any:
    return Variable(specs) if isinstance(specs, Spec) else tuple(map(Variable, specs))


def _count(variable: Variable) -> int:
    return math.prod(variable.examples[0].shape)


def _alternatives(
    op: Op, operands: Operands, unknown: list[Dimension]
) -> Iterator[tuple[dict[Dimension, int], int | None]]:
    """Sizes for some unknown dimensions, and a value for fed attributes, that the op may accept."""
    guesses = _GUESSES if any(not each.needs_no_data for each in op.late) else ()
    yield from (({}, guess) for guess in guesses)
    mentioned = [size for each in operands if each is not None for size in each.examples[0].shape]
    mentioned += _integers(tuple(op.attrs.values()))
    groups = [[each] for each in unknown]
    groups += [[each for each in unknown if each[0] == at] for at in dict(unknown)] + [unknown]
    for group in dict.fromkeys(map(tuple, groups)):
        for size in dict.fromkeys([*(size for size in mentioned if size > 0), 1, 2, 3, 4]):
            for guess in (None, *guesses[:2]):
                yield dict.fromkeys(group, size), guess


def _integers(attribute: Any) -> list[int]:
    if isinstance(attribute, tuple):
        return [number for item in attribute for number in _integers(item)]
    return [attribute] if type(attribute) is int else []


def _probe(op: Op, operands: Operands, sizes: dict[Dimension, int], guess: int | None) -> Any:
    results = [_trial(op, operands, sizes, guess, probe) for probe in (0, 1)]
    try:
        small = _trial(op, operands, sizes, guess, 2)
    except _FAILURES:
        small = results[0]
    single = isinstance(results[0], Spec)
    columns = [[each] if isinstance(each, Spec) else each for each in (*results, small)]
    if len(columns[0]) != len(columns[1]):
        raise ValueError(f"the number of outputs of {op.name} depends on a size that is -1")
    if len(columns[2]) != len(columns[0]):
        columns[2] = columns[0]
    # A size that only a guess supplied says nothing about the real one.
    doubtful = set(sizes.values()) if len(sizes) > 1 else set()
    if any(not each.needs_no_data for each in op.late):
        doubtful.add(0)  # Computed bounds all get one trial value, so their distance is 0.
    outputs = tuple(
        _merged(list(examples), doubtful, guess is not None)
        for examples in zip(*columns, strict=True)
    )
    return outputs[0] if single else outputs


def _trial(
    op: Op, operands: Operands, sizes: dict[Dimension, int], guess: int | None, probe: int
) -> Specs:
    def value_of(variable: Variable) -> Any:
        if variable.needs_no_data:
            return host_value(variable, lambda each: each.examples[probe])
        if guess == 0:  # Several axes must differ.
            return np.arange(_count(variable))
        return np.full(_count(variable), PROBES[probe] if guess is None else guess)

    specs = [None if each is None else each.examples[probe] for each in operands]
    for (position, axis), size in sizes.items():
        spec: Any = specs[position]
        specs[position] = spec._replace(shape=(*spec.shape[:axis], size, *spec.shape[axis + 1 :]))
    result = op.settle(value_of).output_specs(tuple(specs))
    if isinstance(result, Spec):
        return probed(result, PROBES[probe])
    return tuple(probed(each, PROBES[probe]) for each in result)


def _merged(examples: list[Spec], doubtful: set[int], all_doubtful: bool) -> Variable:
    first = examples[0]
    examples = [each if each.ndim == first.ndim else first for each in examples]
    columns = [
        PROBES if len(set(sizes)) == 1 and (all_doubtful or sizes[0] in doubtful) else sizes
        for sizes in zip(*(each.shape for each in examples), strict=True)
    ]
    shape = tuple(sizes[0] if len(set(sizes)) == 1 else -1 for sizes in columns)
    shapes = [tuple(sizes[probe] for sizes in columns) for probe in range(len(PROBES))]
    return Variable(Spec(shape, first.dtype), [Spec(each, first.dtype) for each in shapes])
