"""Convolutions in NumPy, as products with a matrix that has each window as a column.

Arrays are channels-first. That matrix is made in blocks that stay in the cache.
"""

from __future__ import annotations

import functools
import itertools
import math
import operator
from typing import Any

import numpy as np

from ..._core.backends import arrays
from ..._core.backends.threads import blocks, in_parallel
from .windows_numpy import Sizes, Sliding, assign, packed, windows

BLOCK_ELEMENTS = 1 << 18
LEAST_POSITIONS = 512
"""In a block. BLAS rearranges the whole filter for each product."""
LEAST_PLANE = 128
"""Smaller planes of several samples go into one product."""
MOST_PARTIAL_SUMS = 16
LEAST_USES = 4
"""Rearranging a filter pays if there are this many positions for each of its input channels."""


def _is_pointwise(sliding: Sliding, sizes: Sizes) -> bool:
    steps = sliding.window + sliding.strides
    return max(steps) == 1 and sliding.counts == sizes and not any(sliding.starts)


def _matrices(x: Any, groups: int, counts: Sizes) -> Any:
    """[samples, channels, ..., *counts] as [samples or 1, groups, rows, positions]."""
    plane = math.prod(counts)
    if plane >= LEAST_PLANE or len(x) == 1:
        return packed(x).reshape(len(x), groups, -1, plane)
    if x.flags.c_contiguous:
        moved = x.reshape(len(x), -1, plane).swapaxes(0, 1)
    else:
        at = x.ndim - len(counts)
        moved = x.transpose(*range(1, at), 0, *range(at, x.ndim))
    return packed(moved).reshape(1, groups, -1, len(x) * plane)


def _product(left: Any, right: Any, shape: Sizes, is_alone: bool, out: Any = None) -> Any:
    """The product with `_matrices`, seen as `shape`, which is [samples, channels, ...]."""
    if len(right) == shape[0] and out is not None and out.flags.c_contiguous and not is_alone:
        return np.matmul(left, right, out=out.reshape(*right.shape[:2], -1, right.shape[-1]))
    found = arrays.matmul(left, right) if is_alone else left @ right
    if len(right) != shape[0]:
        found = found.reshape(-1, shape[0], right.shape[-1] // shape[0]).swapaxes(0, 1)
        if out is not None and out.flags.c_contiguous:
            return assign(out.reshape(found.shape), found)
    return found.reshape(shape) if out is None else assign(out, found.reshape(shape))


@functools.lru_cache(1024)
def _blocks(shape: Sizes, sliding: Sliding, filters: int) -> list[tuple[slice, slice, Sliding]]:
    """Samples, rows of the output, and the windows of those rows."""
    height, *others = sliding.counts
    depth = max(shape[1] * math.prod(sliding.window), filters)
    positions = max(BLOCK_ELEMENTS // depth, LEAST_POSITIONS)
    parts = []
    for rows in blocks(height, -(-2 * positions // math.prod(others))):
        start = sliding.starts[0] + rows.start * sliding.strides[0]
        starts, counts = (start, *sliding.starts[1:]), (rows.stop - rows.start, *others)
        parts.append((rows, sliding._replace(starts=starts, counts=counts)))
    samples = blocks(shape[0], positions // math.prod(sliding.counts))
    return [(each, *part) for each in samples for part in parts]


def sweep(x: Any, w: Any, dy: Any, sliding: Sliding, groups: int) -> tuple[Any, Any]:
    """The convolution, unless `w` is None; and the filter's gradient, unless `dy` is."""
    count = dy.shape[1] if w is None else len(w)
    y: Any = None if w is None else np.empty((len(x), count, *sliding.counts), x.dtype)
    filters = None if w is None else w.reshape(groups, count // groups, -1)
    todo, is_pointwise = _blocks(x.shape, sliding, count), _is_pointwise(sliding, x.shape[2:])
    multiply = arrays.matmul if len(todo) == 1 else np.matmul

    def run(samples: slice, rows: slice, part: Sliding) -> Any:
        taken = x[samples, :, rows] if is_pointwise else windows(x[samples], part)
        columns = _matrices(taken, groups, part.counts)
        if w is not None:
            out = y[samples, :, rows]
            _product(filters, columns, out.shape, len(todo) == 1, out)
        if dy is None:
            return 0
        found = multiply(_matrices(dy[samples, :, rows], groups, part.counts), columns.mT)
        return found[0] if len(found) == 1 else found.sum(0)

    partial_sums = in_parallel(
        lambda some: functools.reduce(operator.iadd, itertools.starmap(run, todo[some])),
        blocks(len(todo), -(-len(todo) // MOST_PARTIAL_SUMS)),
    )
    dw = functools.reduce(operator.iadd, partial_sums)
    return y, None if dy is None else dw.reshape(count, -1, *sliding.window)


@functools.lru_cache(1024)
def _phases(sliding: Sliding, sizes: Sizes) -> tuple[Sizes, list[Any]]:
    """Inputs that are whole strides apart are a phase. Laid on a grid, they meet a tap's outputs
    by one flat shift.

    Gives the grid's sizes and, for each phase, its slices of the input and of the grid, and its
    taps with their shifts.
    """
    grid: list[int] = []
    axes: list[list[Any]] = []
    for size, width, stride, dilation, start, count in zip(sizes, *sliding, strict=True):
        grid.append(count + (width - 1) * dilation // stride)
        axes.append([])
        for tap in range(width):
            shift, phase = divmod(tap * dilation, stride)
            low = max(-((start + phase) // stride), 0)
            high = max(min(-((start + phase - size) // stride), grid[-1]), low)
            first = start + phase + low * stride
            axes[-1].append((shift, (first, first + (high - low) * stride, stride), (low, high)))
    phases: dict[Any, list[tuple[int, int]]] = {}
    for tap, each in enumerate(itertools.product(*axes)):
        shifts, *places = zip(*each, strict=True)
        phases.setdefault(tuple(places), []).append((tap, int(np.ravel_multi_index(shifts, grid))))
    return tuple(grid), [
        (*[(..., *itertools.starmap(slice, each)) for each in places], taps)
        for places, taps in phases.items()
    ]


def _add_windows(dx: Any, columns: Any, sliding: Sliding) -> None:
    """Sum [samples, channels, taps, *counts] into `dx`, which is zero."""
    grid, phases = _phases(sliding, dx.shape[2:])
    spare: Any = np.zeros(dx.shape[:2] + grid, dx.dtype)
    corner, flat = spare[(..., *map(slice, sliding.counts))], spare.reshape(-1)
    for of_input, of_grid, taps in phases:
        total = np.zeros(spare.size, dx.dtype)
        for tap, shift in taps:
            assign(corner, columns[:, :, tap])
            total[shift:] += flat[: spare.size - shift]
        assign(dx[of_input], total.reshape(spare.shape)[of_grid])


def _scattered(dy: Any, w: Any, sliding: Sliding, groups: int, sizes: Sizes) -> Any:
    """The input's gradient, as a sum of the windows' own."""
    taps, plane, width = math.prod(sliding.window), math.prod(sliding.counts), w.shape[1]
    filters = w.reshape(groups, -1, width * taps).mT
    dx = np.zeros((len(dy), groups * width, *sizes), dy.dtype)
    samples = max(BLOCK_ELEMENTS // (groups * width * taps), LEAST_POSITIONS) // plane
    # A large sample goes by channels, whose sums do not overlap as those of rows would.
    channels = max(BLOCK_ELEMENTS // (taps * plane), 16) if groups == 1 else width
    todo = list(itertools.product(blocks(len(dy), samples), blocks(width, channels)))

    def run(block: tuple[slice, slice]) -> None:
        out, some = dx[block if groups == 1 else block[0]], block[1]
        seeds = _matrices(dy[block[0]], groups, sliding.counts)
        shape = (*out.shape[:2], taps, *sliding.counts)
        left = filters[:, some.start * taps : some.stop * taps]
        _add_windows(out, _product(left, seeds, shape, len(todo) == 1), sliding)

    in_parallel(run, todo)
    return dx


def _turned(w: Any, groups: int) -> Any:
    """The filter with its inputs and outputs swapped and its window reversed."""
    taps = w.reshape(groups, len(w) // groups, w.shape[1], -1)[..., ::-1]
    return taps.swapaxes(1, 2).reshape(groups * w.shape[1], -1, *w.shape[2:])


def sweep_back(dy: Any, w: Any, x: Any, sliding: Sliding, groups: int, sizes: Sizes) -> Any:
    """The gradient of the input, unless `w` is None; and that of the filter, unless `x` is."""
    dx = dw = None
    if w is not None:
        is_small = LEAST_USES * w.shape[1] <= len(dy) * math.prod(sizes)
        is_cheap = is_small and len(w) <= 2 * groups * w.shape[1]
        if max(sliding.strides) == 1 and (is_cheap or _is_pointwise(sliding, sizes)):
            # It is one more convolution, whose columns serve both gradients.
            axes = zip(sliding.starts, sliding.window, sliding.dilations, strict=True)
            starts = tuple([-start - (width - 1) * gap for start, width, gap in axes])
            back = sliding._replace(starts=starts, counts=sizes)
            dx, dw = sweep(dy, _turned(w, groups), x if is_small else None, back, groups)
        else:
            dx = _scattered(dy, w, sliding, groups, sizes)
    if dw is not None and np.isfinite(dw).all():  # Or the padding of `dy` may have met an inf.
        return dx, _turned(dw, groups)
    return dx, None if x is None else sweep(x, None, dy, sliding, groups)[1]
