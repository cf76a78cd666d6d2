"""Rules for the primitives that only move elements, to places that no array of indices chooses."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from operator import itemgetter, methodcaller
from typing import Any

import numpy as np

from .lowering import Rules, on_cpu
from .steps import Function, Shape, Step


def along(axis: int, index: Any) -> tuple[Any, ...]:
    return (*[slice(None)] * axis, index)


def _reshape(step: Step, *, dimensions: Any = None, **_: Any) -> Function:
    shape = step.output.shape
    if dimensions is None:
        return methodcaller("reshape", shape)
    order = (*dimensions, *range(len(dimensions), step.inputs[0].ndim))
    return lambda x: x.transpose(order).reshape(shape)


def _slice(_: Step, *, start_indices: Any, limit_indices: Any, strides: Any) -> Function:
    steps = strides or [1] * len(start_indices)
    return itemgetter(tuple(map(slice, start_indices, limit_indices, steps)))


def _rev(step: Step, *, dimensions: Any) -> Function:
    steps = [-1 if axis in dimensions else 1 for axis in range(step.output.ndim)]
    return itemgetter(tuple([slice(None, None, each) for each in steps]))


def _parts(axis: int, indices: Any) -> Function:
    wanted = [along(axis, each) for each in indices]
    return lambda x: [x[each] for each in wanted]


def _split(_: Step, *, sizes: Any, axis: int) -> Function:
    return _parts(axis, map(slice, itertools.accumulate((0, *sizes)), itertools.accumulate(sizes)))


def _stack(step: Step, *, axis: int) -> Function:
    shape = (*step.output.shape[:axis], 1, *step.output.shape[axis + 1 :])
    return lambda *parts: np.concatenate([each.reshape(shape) for each in parts], axis)


def padding(shape: Shape, config: Sequence[tuple[int, int, int]]) -> Function:
    """A function of an array and the value to pad it with. `config` is as for `lax.pad`."""
    sizes, sources, targets = [], [], []
    for size, (low, high, inner) in zip(shape, config, strict=True):
        step = inner + 1
        first = max(-(low // step), 0)
        count = max(size - max(-(high // step), 0) - first, 0)
        sizes.append(low + size + max(size - 1, 0) * inner + high)
        sources.append(slice(first, first + count))
        targets.append(slice(low + first * step, low + (first + count) * step, step))
    source, target = tuple(sources), tuple(targets)

    def pad(x: Any, value: Any) -> Any:
        out = np.empty(sizes, x.dtype)
        out[...] = value
        out[target] = x[source]
        return out

    return pad if any(map(any, config)) else lambda x, _: x


def _window(shape: Shape, starts: Sequence[Any], sizes: Shape) -> tuple[slice, ...]:
    corner = [
        min(max(int(start), 0), whole - size)
        for start, whole, size in zip(starts, shape, sizes, strict=True)
    ]
    return tuple([slice(start, start + size) for start, size in zip(corner, sizes, strict=True)])


def _dynamic_slice(_: Step, *, slice_sizes: Shape) -> Function:
    return lambda x, *starts: x[_window(x.shape, starts, slice_sizes)]


def _dynamic_update_slice(x: Any, update: Any, *starts: Any) -> Any:
    out = np.array(x)
    out[_window(x.shape, starts, update.shape)] = update
    return out


def _iota(step: Step, **_: Any) -> Function:
    """Its output is a column, which stands for the whole."""
    shape, dtype = step.output.shape, step.output.dtype
    counting = dtype if dtype.kind in "iu" and dtype.itemsize >= 4 else np.int64
    return lambda: np.arange(shape[0], dtype=counting).astype(dtype, copy=False).reshape(shape)


def _empty(step: Step, **_: Any) -> Function:
    return lambda: np.zeros(step.output.shape, step.output.dtype)


def _bitcast(step: Step, **_: Any) -> Function:
    shape, dtype = step.output.shape, step.output.dtype
    return lambda x: np.ascontiguousarray(x).reshape(-1).view(dtype).reshape(shape)


RULES: Rules = {
    "bitcast_convert_type": _bitcast,
    "concatenate": lambda _, dimension: lambda *parts: np.concatenate(parts, dimension),
    "dynamic_slice": _dynamic_slice,
    "dynamic_update_slice": lambda _: _dynamic_update_slice,
    "empty": _empty,
    "empty2": _empty,
    "iota": _iota,
    "pad": lambda step, padding_config: padding(step.inputs[0].shape, padding_config),
    "platform_index": lambda step, platforms: lambda: step.output.dtype.type(on_cpu(platforms)),
    "reshape": _reshape,
    "rev": _rev,
    "slice": _slice,
    "split": _split,
    "squeeze": lambda step, **_: _reshape(step),
    "stack": _stack,
    "tile": lambda _, reps: lambda x: np.tile(x, reps),
    "transpose": lambda _, permutation: methodcaller("transpose", permutation),
    "unstack": lambda step, axis: _parts(axis, range(len(step.outputs))),
}
