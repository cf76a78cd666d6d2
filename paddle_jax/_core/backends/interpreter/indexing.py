"""Rules for gathers and scatters."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np
from jax.lax import GatherScatterMode

from .lowering import Rules
from .steps import Function, Shape, Step


class _Windows:
    """Where the windows of a gather or a scatter lie in its operand.

    The operand counts as a matrix, whose rows are the last axes, those that every window covers.
    """

    def __init__(self, step: Step, sizes: Shape, numbers: Any) -> None:
        shape, self.batch = step.inputs[0].shape, step.inputs[1].shape[:-1]
        window_axes, collapsed, indexed, batching, index_batching = numbers
        rank = len(self.batch) + len(window_axes)
        self.order = (*(axis for axis in range(rank) if axis not in window_axes), *window_axes)
        """Of the windows' axes, with those of the batch first."""
        self.sizes = [size for at, size in enumerate(sizes) if at not in (*collapsed, *batching)]
        count = len(shape)
        while count and count - 1 not in (*indexed, *batching):
            if sizes[count - 1] != shape[count - 1]:
                break
            count -= 1
        self.width = math.prod(shape[count:])
        strides = [math.prod(shape[axis + 1 : count]) for axis in range(count)]
        self._indexed = [(shape[axis] - sizes[axis], strides[axis]) for axis in indexed]
        self._corners: Any = np.zeros((), np.intp)
        for axis, index_axis in zip(batching, index_batching, strict=True):
            column = (-1, *[1] * (len(self.batch) - index_axis - 1))
            self._corners = self._corners + np.arange(shape[axis]).reshape(column) * strides[axis]
        self._inside = np.zeros(1, np.intp)
        for size, stride in zip(sizes, strides, strict=False):
            self._inside = (self._inside[:, None] + np.arange(size) * stride).ravel()
        step.cost = (2 * math.prod((*self.batch, *sizes)) + step.output.size, 0, 10)

    def rows(self, indices: Any, clips: bool) -> tuple[Any, Any]:
        """The rows of each window, and which windows fit; None if all do, or are moved to."""
        corners, fits = np.empty(self.batch, np.intp), None
        corners[...] = self._corners
        for column, (last, stride) in enumerate(self._indexed):
            starts = indices[..., column]
            if starts.size and (starts.min() < 0 or starts.max() > last):
                if not clips:
                    fits = (starts >= 0) & (starts <= last) & (True if fits is None else fits)
                starts = starts.clip(0, last)
            corners += starts.astype(np.intp) * stride
        rows = corners.reshape(-1, 1)
        rows = rows if len(self._inside) == 1 else rows + self._inside
        return rows, None if fits is None else fits.reshape(-1)


def _gather(
    step: Step, *, dimension_numbers: Any, slice_sizes: Shape, mode: Any, fill_value: Any, **_: Any
) -> Function | None:
    if not step.inputs[0].size:
        return None
    windows = _Windows(step, slice_sizes, dimension_numbers)
    shape, order = (*windows.batch, *windows.sizes), np.argsort(windows.order).tolist()
    clips = mode != GatherScatterMode.FILL_OR_DROP

    def gather(x: Any, indices: Any) -> Any:
        rows, fits = windows.rows(indices, clips)
        found = x.reshape(-1, windows.width).take(rows, 0)
        if fits is not None:
            found[~fits] = fill_value
        return found.reshape(shape).transpose(order)

    return gather


def _scatter(
    combine: Any, step: Step, *, dimension_numbers: Any, mode: Any, update_jaxpr: Any, **_: Any
) -> Function | None:
    operand, _indices, given = step.inputs
    if combine is None and update_jaxpr is not None:
        return None
    if combine in (np.maximum, np.minimum) and operand.dtype.kind == "c":
        return None
    if not given.size:
        return lambda x, *_: x
    window_axes, collapsed, _indexed, batching, _index_batching = dimension_numbers
    spans = iter(given.shape[axis] for axis in window_axes)
    sizes = [1 if axis in (*collapsed, *batching) else next(spans) for axis in range(operand.ndim)]
    windows = _Windows(step, tuple(sizes), dimension_numbers)
    width, clips = windows.width, mode == GatherScatterMode.CLIP

    def scatter(x: Any, indices: Any, updates: Any) -> Any:
        rows, fits = windows.rows(indices, clips)
        updates = updates.transpose(windows.order).reshape(*rows.shape, width)
        if fits is not None:
            rows, updates = rows[fits], updates[fits]
        out = np.array(x, order="C")
        if combine is None:
            out.reshape(-1, width)[rows] = updates
        else:  # `at` is quick only in one dimension.
            places = rows if width == 1 else rows[..., None] * width + np.arange(width)
            combine.at(out.reshape(-1), places.reshape(-1), updates.reshape(-1))
        return out

    return scatter


RULES: Rules = {
    "gather": _gather,
    "scatter": functools.partial(_scatter, None),
    "scatter-add": functools.partial(_scatter, np.add),
    "scatter-max": functools.partial(_scatter, np.maximum),
    "scatter-min": functools.partial(_scatter, np.minimum),
    "scatter-mul": functools.partial(_scatter, np.multiply),
    "scatter-sub": functools.partial(_scatter, np.subtract),
}
