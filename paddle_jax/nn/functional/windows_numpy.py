"""Sliding windows over channels-first NumPy arrays, with as few short loops as can be."""

from __future__ import annotations

import functools
import math
import operator
from typing import Any, NamedTuple

import numpy as np

Sizes = tuple[int, ...]


class Sliding(NamedTuple):
    """How a window moves over the spatial axes."""

    window: Sizes
    strides: Sizes
    dilations: Sizes
    starts: Sizes
    """Where the first window begins: below 0 if there is padding."""
    counts: Sizes

    @property
    def spans(self) -> Sizes:
        """How far the windows reach, all together."""
        axes = zip(self.counts, self.strides, self.window, self.dilations, strict=True)
        return tuple([(n - 1) * step + (width - 1) * gap + 1 for n, step, width, gap in axes])


def channels_first(x: Any, last: bool) -> Any:
    return np.ascontiguousarray(np.moveaxis(x, -1, 1) if last else x)


def in_layout(x: Any, last: bool) -> Any:
    return np.moveaxis(x, 1, -1) if last and x is not None else x


def assign(target: Any, source: Any) -> Any:
    """Copy between equal shapes. Rows move as single items, several times as fast if short."""
    if target.strides[-1] == source.strides[-1] == source.itemsize and source.size > 1024:
        row = f"V{source.shape[-1] * source.itemsize}"
        target.view(row)[...] = source.view(row)
    else:
        target[...] = source
    return target


def packed(x: Any) -> Any:
    """`x` in C order."""
    return x if x.flags.c_contiguous else assign(np.empty(x.shape, x.dtype), x)


@functools.lru_cache(4096)
def _overlap(lengths: Sizes, starts: Sizes, sizes: Sizes) -> tuple[Any, Any]:
    """What an array and a box have in common, as an index of each."""
    of_array: list[Any] = [...]
    of_box: list[Any] = [...]
    for length, start, size in zip(lengths, starts, sizes, strict=True):
        low = max(start, 0)
        high = max(min(start + size, length), low)
        of_array.append(slice(low, high))
        of_box.append(slice(low - start, high - start))
    return tuple(of_array), tuple(of_box)


def region(x: Any, starts: Sizes, sizes: Sizes, fill: float = 0) -> Any:
    """A box of the last axes, in C order. What lies outside `x` is `fill`."""
    of_x, of_box = _overlap(x.shape[-len(sizes) :], starts, sizes)
    inside, shape = x[of_x], x.shape[: -len(sizes)] + sizes
    if inside.shape == shape:
        return packed(inside)
    box = np.full(shape, fill, x.dtype) if fill else np.zeros(shape, x.dtype)
    assign(box[of_box], inside)
    return box


@functools.lru_cache(4096)
def _steps(sliding: Sliding, itemsize: int) -> tuple[Sizes, Sizes]:
    """The spans, and in an array of those the bytes between taps and between windows."""
    spans = sliding.spans
    units = [itemsize * math.prod(spans[at + 1 :]) for at in range(len(spans))]
    return spans, tuple(map(operator.mul, units * 2, sliding.dilations + sliding.strides))


def windows(x: Any, sliding: Sliding, fill: float = 0) -> Any:
    """A view, [*the leading axes, *window, *counts], of `x` or of a padded copy."""
    spans, steps = _steps(sliding, x.itemsize)
    x, lead = region(x, sliding.starts, spans, fill), x.ndim - len(spans)
    shape = x.shape[:lead] + sliding.window + sliding.counts
    return np.ndarray(shape, x.dtype, x, 0, x.strides[:lead] + steps)


def is_finite(x: Any) -> bool:
    """It may also be false for huge values. BLAS must be held to one thread."""
    return bool(np.isfinite(np.vdot(x, x)))
