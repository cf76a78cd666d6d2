"""One trace of an elementwise function, evaluated at any shape."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from ...base.faults import Checked, collect_faults
from ...base.spec import Spec
from . import fusion
from .evaluation import RULES
from .lowering import lowered
from .steps import Shape, Step, Value, as_function

_TRIAL = (11, 13)
_PASSES_OF_A_FORMULA = 12


def for_any_shape(
    function: Callable[..., Sequence[Any]], specs: Sequence[Spec | None], free: Sequence[bool]
) -> Callable[..., list[Any]] | None:
    """`function` for NumPy arrays, whose `free` operands may have any shapes that broadcast.

    Outputs that had the free shape in the trace get the broadcast one. The result is None unless
    the trace treats each element of those operands on its own.
    """
    faulty = []

    def traced(*values: Any) -> Any:
        with collect_faults() as faults:
            found = function(*values)
        parts = jax.tree.leaves(found, is_leaf=lambda each: type(each) is Checked)
        faulty.extend([*faults.reports, *(each for each in parts if type(each) is Checked)])
        return found

    abstract = [
        spec and (spec._replace(shape=_TRIAL) if is_free else spec).abstract()
        for spec, is_free in zip(specs, free, strict=True)
    ]
    with jax.enable_x64(True):
        closed = jax.make_jaxpr(traced)(*abstract)
    program = None if faulty else lowered(closed, RULES, most_folded=1)
    if program is None:
        return None
    inputs, steps, outputs = program
    given = [at for at, spec in enumerate(specs) if spec is not None]
    varying = {value for value, at in zip(inputs, given, strict=True) if free[at]}
    spread = {step.output: step.inputs[0] for step in steps if step.name == "spread"}
    is_full = [each.shape == _TRIAL for each in outputs]
    outputs = [spread.get(each, each) if each.shape == _TRIAL else each for each in outputs]
    read = {*outputs, *(each for step in steps for each in step.inputs)}
    steps = [step for step in steps if not read.isdisjoint(step.outputs)]
    for step in steps:
        if not varying.isdisjoint(step.inputs):
            if not step.is_pointwise or any(e.size != 1 for e in set(step.inputs) - varying):
                return None
            varying.add(step.output)
    if any(each.size % size == 0 for each in read - varying for size in _TRIAL):
        return None
    if any(each.ndim > len(_TRIAL) for each in varying):
        return None
    return _AnyShape(inputs, steps, outputs, given, [free[at] for at in given], is_full)


class _AnyShape:
    def __init__(
        self,
        inputs: list[Value],
        steps: list[Step],
        outputs: list[Value],
        given: list[int],
        free: list[bool],
        is_full: list[bool],
    ) -> None:
        self._inputs, self._steps, self._outputs = inputs, steps, outputs
        self._operands = [(at, value.dtype) for at, value in zip(given, inputs, strict=True)]
        self._free = [at for at, is_free in enumerate(free) if is_free]
        self._full = [at for at, each in enumerate(is_full) if each]
        self._others = [at for at, each in enumerate(is_full) if not each]
        self._small = as_function(inputs, steps, outputs)
        self.passes = sum(
            1 if isinstance(step.function, np.ufunc) else _PASSES_OF_A_FORMULA
            for step in steps
            if step.output.shape == _TRIAL
        )
        """How many times NumPy goes over the elements."""
        self._large: dict[tuple[int, ...], Callable[..., Any]] = {}

    def __call__(self, *values: Any) -> list[Any]:
        arrays = [np.asarray(values[at], dtype) for at, dtype in self._operands]
        shape: Shape = ()
        for at in self._free:
            other = arrays[at].shape
            if other != shape and other:
                shape = np.broadcast(*[arrays[at] for at in self._free]).shape if shape else other
        if not fusion.pays(math.prod(shape), len(self._steps)):
            found = list(self._small(arrays))
        else:
            most = max([arrays[at].size for at in self._free])
            largest = tuple([at for at in self._free if arrays[at].size == most])
            if largest not in self._large:
                self._large[largest] = self._in_blocks(largest)
            found = self._large[largest](shape, arrays)
        for at in self._full:
            if found[at].shape != shape or not shape:
                found[at] = _with_shape(found[at], shape)
        for at in self._others:
            found[at] = np.asarray(found[at])
        return found

    def _in_blocks(self, largest: tuple[int, ...]) -> Callable[..., Any]:
        """What does not depend on the largest operands is computed first, at its own shape."""
        large, first, then = {self._inputs[at] for at in largest}, [], []
        for step in self._steps:
            if large.isdisjoint(step.inputs):
                first.append(step)
            else:
                then.append(step)
                large.add(step.output)
        made = [step.output for step in then if step.output in self._outputs]
        fused = fusion.Fused(then, made)
        others = [each for each in self._outputs if each not in made]
        prepare, count = as_function(self._inputs, first, fused.inputs + others), len(fused.inputs)
        order = [(made + others).index(each) for each in self._outputs]

        def run(shape: Shape, arrays: list[Any]) -> list[Any]:
            ready = prepare(arrays)
            operands = [each if each.size > 1 else each.reshape(()) for each in ready[:count]]
            found = [*(fused(shape, *operands) if made else ()), *ready[count:]]
            return [found[at] for at in order]

        return run


def _with_shape(x: Any, shape: Shape) -> Any:
    out = np.empty(shape, x.dtype)
    out[...] = x
    return out
