"""Sliding windows over channels-first NumPy arrays, with as few short loops as can be."""

from __future__ import annotations

from collections.abc import Sequence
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


def region(x: Any, starts: Sequence[int], sizes: Sequence[int], fill: float = 0) -> Any:
    """A box of the last axes, in C order. What lies outside `x` is `fill`."""
    lead = x.ndim - len(sizes)
    source: list[Any] = [...]
    target: list[Any] = [...]
    for start, size, length in zip(starts, sizes, x.shape[lead:], strict=True):
        low = max(start, 0)
        high = max(min(start + size, length), low)
        source.append(slice(low, high))
        target.append(slice(low - start, high - start))
    inside, shape = x[tuple(source)], (*x.shape[:lead], *sizes)
    if inside.shape == shape:
        return packed(inside)
    box = np.full(shape, fill, x.dtype) if fill else np.zeros(shape, x.dtype)
    assign(box[tuple(target)], inside)
    return box


def windows(x: Any, sliding: Sliding, fill: float = 0) -> Any:
    """A view, [*the leading axes, *window, *counts], of `x` or of a padded copy."""
    x = region(x, sliding.starts, sliding.spans, fill)
    lead = x.ndim - len(sliding.window)
    steps = zip(x.strides[lead:] * 2, sliding.dilations + sliding.strides, strict=True)
    strides = (*x.strides[:lead], *[unit * step for unit, step in steps])
    return np.ndarray(x.shape[:lead] + sliding.window + sliding.counts, x.dtype, x, 0, strides)


def is_finite(x: Any) -> bool:
    """It may also be false for huge values. BLAS must be held to one thread."""
    return bool(np.isfinite(np.vdot(x, x)))
