"""Running pointwise steps block by block, so that temporaries stay in the cache."""

from __future__ import annotations

import itertools
import math
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..threads import blocks, in_parallel
from .steps import Registers, Shape, Step, Value, last_uses

LEAST_FUSED = 1 << 14
"""On fewer elements, planning costs more than fresh temporaries do."""
BLOCK = 1 << 16
"""Smaller blocks would suit the cache, but threads would spend their time passing the GIL."""
_LEAST_SHARED_WORK = 1 << 21
"""In elements times steps."""
_CACHE_LINE = 64


class _Scratch(threading.local):
    """Memory that is kept between calls, since fresh pages cost more than most steps."""

    def __init__(self) -> None:
        self.idle: list[Any] = []

    def borrow(self, size: int) -> Any:
        memory = self.idle.pop() if self.idle else None
        if memory is None or memory.size < size:
            memory = np.empty(size + _CACHE_LINE, np.uint8)
            memory = memory[-memory.ctypes.data % _CACHE_LINE :]
        return memory


_scratch = _Scratch()


def pays(size: int, steps: int) -> bool:
    """A lone step has no temporaries, and gains only from threads."""
    return size >= (LEAST_FUSED if steps > 1 else _LEAST_SHARED_WORK)


class Fused:
    """Pointwise steps whose results all have one shape, which is given with each call."""

    def __init__(self, steps: Sequence[Step], outputs: Sequence[Value]) -> None:
        made = {step.output for step in steps}
        read = dict.fromkeys(each for step in steps for each in step.inputs)
        self.inputs = [each for each in read if each not in made and not _is_number(each)]
        self._dtypes = [each.dtype for each in outputs]
        places = Registers([*self.inputs, *outputs])
        self._temporaries: list[tuple[int, np.dtype[Any]]] = []
        self._code = []
        holders = {each: each for each in outputs}
        idle: dict[np.dtype[Any], list[Value]] = {each.dtype: [] for each in made}
        for step, dying in zip(steps, last_uses(steps, outputs), strict=True):
            operands = places.reader([holders.get(each, each) for each in step.inputs])
            freed, output = [holders[each] for each in dying if each in holders], step.output
            # Only a ufunc may write over an operand.
            while freed and isinstance(step.function, np.ufunc):
                idle[freed[-1].dtype].append(freed.pop())
            if output not in holders:
                holders[output] = idle[output.dtype].pop() if idle[output.dtype] else output
                if holders[output] is output:
                    self._temporaries.append((places[output], output.dtype))
            self._code.append((step.function, operands, places[holders[output]]))
            for each in freed:
                idle[each.dtype].append(each)
        self._rest = places.rest
        self._width = sum(dtype.itemsize for _, dtype in self._temporaries)

    def __call__(self, shape: Shape, *arrays: Any) -> list[Any]:
        outputs = [np.empty(shape, dtype) for dtype in self._dtypes]
        size, every = math.prod(shape), [*arrays, *outputs]
        if size <= BLOCK:
            self._run(every, shape)
            return outputs
        if all(
            each.size == 1 or (each.size == size and each.flags.c_contiguous) for each in arrays
        ):
            shape = (size,)
            every = [each.reshape(-1) for each in every]
        every = [each.reshape(()) if each.size == 1 else _stretched(each, shape) for each in every]

        def run(index: tuple[Any, ...]) -> None:
            parts = [each[index] if each.ndim else each for each in every]
            self._run(parts, parts[-1].shape)

        if size * len(self._code) >= _LEAST_SHARED_WORK:
            in_parallel(run, _cut(shape))
        else:
            for index in _cut(shape):
                run(index)
        return outputs

    def _run(self, arrays: list[Any], shape: Shape) -> None:
        registers = arrays + self._rest
        size = -(-math.prod(shape) // _CACHE_LINE) * _CACHE_LINE
        memory, offset = _scratch.borrow(size * self._width), 0
        for place, dtype in self._temporaries:
            registers[place] = np.ndarray(shape, dtype, memory, offset)
            offset += size * dtype.itemsize
        for function, operands, target in self._code:
            function(*operands(registers), out=registers[target])
        _scratch.idle.append(memory)


def _is_number(value: Value) -> bool:
    return value.constant is not None and not value.shape


def _stretched(x: Any, shape: Shape) -> Any:
    return x if x.shape == shape else np.broadcast_to(x, shape)


def _cut(shape: Shape) -> list[tuple[Any, ...]]:
    """Indices of contiguous parts of at most a block."""
    axis = next(at for at in range(len(shape)) if math.prod(shape[at + 1 :]) <= BLOCK)
    parts = blocks(shape[axis], BLOCK // math.prod(shape[axis + 1 :]))
    return list(itertools.product(*map(range, shape[:axis]), parts))


def _fused_step(steps: Sequence[Step], outputs: Sequence[Value]) -> Step:
    fused, shape = Fused(steps, outputs), outputs[0].shape
    step = Step("fused", fused.inputs, outputs)
    step.function, step.several = lambda *arrays: fused(shape, *arrays), True
    return step


def with_fusions(steps: Sequence[Step], outputs: Sequence[Value]) -> list[Step]:
    """The same program, with each run of large pointwise steps of one shape as one step."""
    groups: list[list[Step]] = []
    run: list[Step] = []
    made: set[Value] = set()
    for step in steps:
        is_large = step.is_pointwise and step.output.size >= LEAST_FUSED
        joins = is_large and (not run or run[0].output.shape == step.output.shape)
        if run and not joins and (is_large or not made.isdisjoint(step.inputs)):
            groups.append(run)
            run, made = [], set()
        if is_large:
            run.append(step)
            made.add(step.output)
        else:  # It goes ahead of a run that it does not read.
            groups.append([step])
    live, found = set(outputs), []
    for group in reversed([*groups, run] if run else groups):
        step = group[0]
        if step.is_pointwise and pays(step.output.size, len(group)):
            step = _fused_step(group, [each.output for each in group if each.output in live])
        live.update(step.inputs)
        found.append(step)
    return found[::-1]
