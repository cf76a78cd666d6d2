"""Undilated depthwise convolutions in NumPy, as products with a banded matrix for each channel.

The matrix maps a patch of the input to a tile of the output. Most of it is zeros, yet BLAS is far
quicker than a pass over the array for each tap. Those zeros would spread an inf or a NaN, so the
functions give None if the result is not finite.
"""

from __future__ import annotations

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from ..._core.backends.threads import blocks, in_parallel
from .windows_numpy import Sizes, Sliding, assign, is_finite, packed, region, windows

BLOCK_ELEMENTS = 1 << 18
TILE_HEIGHT, TILE_WIDTH = 2, 16


class _Tiling(NamedTuple):
    patches: Sliding
    tile: Sizes
    taps: Any
    """For each element of the matrix, its tap; one past the last for a zero."""
    places: Any
    """For each tap, its flat positions in the matrix."""


def _tile_length(size: int, unit: int, most: int) -> int:
    """A multiple of `unit`; if it can be, one that leaves no partial tile to crop."""
    lengths = range(unit, max(most, unit) + 1, unit)
    return min(
        lengths, key=lambda each: -(-size // each) * (each + most / 2) * (1.2 if size % each else 1)
    )


@functools.lru_cache(1024)
def _tiling(sliding: Sliding, sizes: Sizes, transposed: bool) -> _Tiling:
    """For a result of these sizes."""
    rank, count = len(sizes), math.prod(sliding.window)
    axes, tile, taps, is_met = [], [], 0, True
    for axis, (size, width, stride, _, start, _) in enumerate(zip(sizes, *sliding, strict=True)):
        unit, reach = stride if transposed else 1, width - 1
        most = TILE_WIDTH if axis == rank - 1 else TILE_HEIGHT * unit // stride
        length = _tile_length(size, unit, most)
        if transposed:
            first, step = -((start + reach) // stride), length // stride
            sources = np.arange(first, max((length - 1 - start) // stride, first) + 1)
            offsets = np.arange(length) - start - sources[:, None] * stride
        else:
            first, step = start, length * stride
            offsets = np.arange(step - stride + reach + 1)[:, None] - np.arange(length) * stride
        axes.append((len(offsets), step, 1, first, -(-size // length)))
        tile.append(length)
        offsets = np.expand_dims(offsets, [at for at in range(2 * rank) if at % rank != axis])
        taps = taps * width + offsets
        is_met = is_met & (offsets >= 0) & (offsets <= reach)
    matrix = np.where(is_met, taps, count).reshape(-1, math.prod(tile))
    order = np.argsort(matrix, None, "stable")[: np.count_nonzero(is_met)]
    return _Tiling(Sliding(*zip(*axes, strict=True)), tuple(tile), matrix, order.reshape(count, -1))


def sweep(
    source: Any, w: Any, partner: Any, sliding: Sliding, sizes: Sizes, transposed: bool
) -> tuple[Any, Any] | None:
    """The convolution of `source`, or its transpose, which has these sizes; and the filter's
    gradient, where `partner` is that of the result. Either of `w` and `partner` may be None."""
    patches, tile, taps, places = _tiling(sliding, sizes, transposed)
    rank, (batch, channels) = len(sizes), source.shape[:2]
    covered = tuple([count * length for count, length in zip(patches.counts, tile, strict=True)])
    pairs = [size for pair in zip(patches.counts, tile, strict=True) for size in pair]
    by_tile = (0, 1, *range(2, 2 * rank + 2, 2), *range(3, 2 * rank + 2, 2))
    by_patch = (0, 1, *range(rank + 2, 2 * rank + 2), *range(2, rank + 2))
    y: Any = None if w is None else np.empty((batch, channels, *sizes), source.dtype)
    dw: Any = None if partner is None else np.zeros((channels, len(places)))
    if w is not None:
        w = np.concatenate([w.reshape(channels, -1), np.zeros((channels, 1), w.dtype)], 1)

    def tiles(x: Any) -> Any:
        return x.reshape(*x.shape[:2], *pairs).transpose(by_tile)

    def run(samples: slice, some: slice) -> bool:
        rows = packed(windows(source[samples, some].swapaxes(0, 1), patches).transpose(by_patch))
        rows = rows.reshape(len(rows), -1, len(taps))
        if partner is not None:
            seeds = partner[samples, some].swapaxes(0, 1)
            seeds = packed(
                tiles(seeds if covered == sizes else region(seeds, (0,) * rank, covered))
            )
            found = rows.mT @ seeds.reshape(*rows.shape[:2], -1)
            dw[some] += found.reshape(len(rows), -1).take(places, 1).sum(-1)
        if w is None:
            return True
        found, out = rows @ w[some].take(taps, 1), y[samples, some].swapaxes(0, 1)
        whole: Any = out if covered == sizes else np.empty(out.shape[:2] + covered, out.dtype)
        if tile[-1] == found.shape[-1] and whole is out:  # The tiles are in order already.
            assign(out.reshape(*out.shape[:2], -1), found.reshape(*out.shape[:2], -1))
        else:
            assign(tiles(whole), found.reshape(*out.shape[:2], *patches.counts, *tile))
        if whole is not out:
            assign(out, whole[(..., *map(slice, sizes))])
        return is_finite(found)

    fitting = BLOCK_ELEMENTS // (len(taps) * math.prod(patches.counts))
    finite = in_parallel(
        lambda some: all(run(samples, some) for samples in blocks(batch, fitting)),
        blocks(channels, min(fitting // batch, BLOCK_ELEMENTS // taps.size)),
    )
    return (y, dw) if all(finite) and (dw is None or np.isfinite(dw).all()) else None
