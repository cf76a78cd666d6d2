"""Rules for reductions, running totals and sorts."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from operator import methodcaller
from typing import Any

import numpy as np

from ..arrays import reduced
from .lowering import Rules, lowered
from .pointwise import in_total_order
from .shapes import along
from .steps import Function, Step, as_function

_WIDER: dict[Any, Any] = {np.dtype("float32"): np.float64, np.dtype("complex64"): np.complex128}


def extreme(dtype: np.dtype[Any], lowest: bool) -> Any:
    if dtype.kind in "iu":
        return dtype.type(np.iinfo(dtype).min if lowest else np.iinfo(dtype).max)
    return dtype.type(not lowest if dtype.kind == "b" else -np.inf if lowest else np.inf)


def _reduce(function: Any, step: Step, *, axes: Any, **_: Any) -> Function | None:
    if function in (np.maximum, np.minimum):
        if step.output.dtype.kind == "c":
            return None
        if not step.inputs[0].size:
            start = extreme(step.output.dtype, lowest=function is np.maximum)
            return lambda _: np.full(step.output.shape, start)
    step.cost = (step.inputs[0].size, 0, 4)
    return lambda x: reduced(function, x, axes)


def as_combiner(jaxpr: Any) -> Function | None:
    """The scalar function of a reduction, for a sequence of arrays of one shape."""
    if (program := lowered(jaxpr, {}, most_folded=1)) is None:
        return None
    _, steps, outputs = program
    is_plain = all(each.is_pointwise for each in steps) and all(e.constant is None for e in outputs)
    return as_function(*program) if is_plain else None


def _reduce_by(step: Step, *, jaxpr: Any, dimensions: Sequence[int], **_: Any) -> Function | None:
    if (combine := as_combiner(jaxpr)) is None:
        return None
    count, shape, first = len(step.outputs), step.output.shape, range(len(dimensions))
    length = step.inputs[0].size // step.output.size
    step.cost = (len(jaxpr.eqns) * step.inputs[0].size, 0, len(jaxpr.eqns) * length.bit_length())

    def reduce(*arrays: Any) -> list[Any]:
        """Neighbours combine in pairs, which keeps their order."""
        rows = [
            np.moveaxis(x, sorted(dimensions), first).reshape(length, *shape)
            for x in arrays[:count]
        ]
        starts = [np.full((1, *shape), each) for each in arrays[count:]]
        rows = list(map(np.concatenate, zip(starts, rows, strict=True)))
        while (size := len(rows[0])) > 1:
            paired = combine([*(each[:-1:2] for each in rows), *(each[1::2] for each in rows)])
            left_over = [each[size - size % 2 :] for each in rows]
            rows = list(map(np.concatenate, zip(paired, left_over, strict=True)))
        return [each[0] for each in rows]

    return reduce


def _position(name: str, step: Step, *, axes: Any, **_: Any) -> Function:
    """In NumPy as in XLA, the first NaN wins."""
    find, dtype = methodcaller(name, axes[0]), step.output.dtype
    return lambda x: find(x).astype(dtype, copy=False)


def _running(function: Any, step: Step, *, axis: int, reverse: bool) -> Function | None:
    dtype = wide = step.output.dtype
    if function not in (np.maximum, np.minimum):
        wide = _WIDER.get(dtype, dtype)  # XLA combines in a tree, and so does not drift.
    if dtype.kind == "c" and function not in (np.add, np.multiply):
        return None
    order = along(axis, slice(None, None, -1 if reverse else 1))
    return lambda x: function.accumulate(x[order], axis, wide).astype(dtype, copy=False)[order]


def _sort(step: Step, *, dimension: int, num_keys: int, **_: Any) -> Function | None:
    """In NumPy as in JAX, NaN comes last and the two zeros tie."""
    if any(each.dtype.kind == "c" for each in step.inputs[:num_keys]):
        return None
    step.cost = (step.output.size * 8 * math.log2(step.output.shape[dimension] + 1), 0, 10)

    def sort(*arrays: Any) -> list[Any]:
        if num_keys == 1:
            order = arrays[0].argsort(dimension, "stable")
        else:
            order = np.lexsort(arrays[:num_keys][::-1], dimension)
        return [np.take_along_axis(each, order, dimension) for each in arrays]

    return sort


def _top_k(step: Step, *, k: int, axis: int = -1, **_: Any) -> Function:
    length, dtype = step.inputs[0].shape[axis], step.outputs[1].dtype
    step.cost = (8 * step.inputs[0].size, 0, 20)

    def top_k(x: Any) -> list[Any]:
        x = x.swapaxes(axis, -1)
        keys = ~in_total_order(x)
        if (
            keys.itemsize <= 4
        ):  # With its position in the low bits no key ties, so any sort will do.
            keys = keys.astype(np.int64) * (1 << 31) + np.arange(length)
            keys.partition(k - 1)
            order = np.sort(keys[..., :k]) & ((1 << 31) - 1)
        else:
            order = keys.argsort(kind="stable")[..., :k]
        found = np.take_along_axis(x, order, -1), order.astype(dtype)
        return [each.swapaxes(axis, -1) for each in found]

    return top_k


RULES: Rules = {
    "argmax": functools.partial(_position, "argmax"),
    "argmin": functools.partial(_position, "argmin"),
    "cumlogsumexp": functools.partial(_running, np.logaddexp),
    "cummax": functools.partial(_running, np.maximum),
    "cummin": functools.partial(_running, np.minimum),
    "cumprod": functools.partial(_running, np.multiply),
    "cumsum": functools.partial(_running, np.add),
    "reduce": _reduce_by,
    "reduce_and": functools.partial(_reduce, np.bitwise_and),
    "reduce_max": functools.partial(_reduce, np.maximum),
    "reduce_min": functools.partial(_reduce, np.minimum),
    "reduce_or": functools.partial(_reduce, np.bitwise_or),
    "reduce_prod": functools.partial(_reduce, np.multiply),
    "reduce_sum": functools.partial(_reduce, np.add),
    "reduce_xor": functools.partial(_reduce, np.bitwise_xor),
    "sort": _sort,
    "top_k": _top_k,
}
