"""The NumPy form of max pooling."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.backends.forms import Form
from ..._core.backends.threads import blocks, in_parallel
from .windows_numpy import Sliding, channels_first, in_layout, packed, windows

BLOCK_ELEMENTS = 1 << 17
MOST_LOOPED_TAPS = 32


def _blocks(planes: Any, sliding: Sliding) -> list[slice]:
    return blocks(len(planes), BLOCK_ELEMENTS // math.prod(sliding.window + sliding.counts))


def _taps(planes: Any, sliding: Sliding) -> Any:
    """[a window's positions, all the windows]"""
    found, rank = windows(planes, sliding, -np.inf), len(sliding.window)
    found = found.transpose(*range(1, rank + 1), 0, *range(rank + 1, found.ndim))
    return packed(found).reshape(math.prod(sliding.window), -1)


@functools.lru_cache(64)
def _places(sliding: Sliding, sizes: tuple[int, ...]) -> tuple[Any, Any]:
    """Flat positions in a plane: of each window's corner, and of each tap from there."""
    rank, units = len(sizes), [math.prod(sizes[at + 1 :]) for at in range(len(sizes))]
    corners = np.indices(sliding.counts).reshape(rank, -1).T * sliding.strides + sliding.starts
    return corners @ units, np.indices(sliding.window).reshape(rank, -1).T @ units


def _winners(planes: Any, sliding: Sliding) -> Any:
    """For each window of each plane, the flat position of its first largest element. None if some
    window has a NaN, or nothing that beats the padding."""
    taps = _taps(planes, sliding)
    largest = taps.max(0)
    if not largest.min() > -np.inf:
        return None
    if len(taps) > MOST_LOOPED_TAPS:
        first = taps.argmax(0)
    else:  # Count the misses before the first hit, which is far quicker than `argmax` is.
        misses = (taps[:-1] != largest).view(np.uint8)
        for at in range(1, len(misses)):
            misses[at] &= misses[at - 1]
        first = misses.sum(0, np.uint8)
    corners, offsets = _places(sliding, planes.shape[1:])
    return offsets.take(first).reshape(len(planes), -1) + corners


def max_pool_form(plan: Callable[..., Sliding]) -> Form:
    """`plan` takes the spatial sizes and the attributes."""
    plan = functools.lru_cache(256)(plan)

    def forward(x: Any, *, last: bool, mask: bool = False, **attrs: Any) -> Any:
        x = channels_first(x, last)
        sliding, planes = plan(x.shape[2:], **attrs), x.reshape(-1, *x.shape[2:])
        shape, todo = x.shape[:2] + sliding.counts, _blocks(planes, sliding)
        if not mask:
            y = np.empty((len(planes), math.prod(sliding.counts)), x.dtype)
            in_parallel(lambda at: _taps(planes[at], sliding).max(0, out=y[at].ravel()), todo)
            return in_layout(y.reshape(shape), last)
        found = in_parallel(lambda some: _winners(planes[some], sliding), todo)
        if any(each is None for each in found):
            return None
        places = np.concatenate(found, dtype=np.int32)
        y = np.take_along_axis(planes.reshape(len(planes), -1), places, 1)
        return in_layout(y.reshape(shape), last), in_layout(places.reshape(shape), last)

    def gradient(_: Any, dy: Any, x: Any, *, last: bool, mask: bool = False, **attrs: Any) -> Any:
        x, dy = channels_first(x, last), channels_first(dy[0] if mask else dy, last)
        sliding, planes = plan(x.shape[2:], **attrs), x.reshape(-1, *x.shape[2:])
        dx, dy = np.empty_like(planes), dy.reshape(len(planes), -1)

        def run(some: slice) -> bool:
            places, out = _winners(planes[some], sliding), dx[some].ravel()
            if places is not None:
                places += np.arange(0, out.size, planes[0].size)[:, None]
                out.fill(0)
                np.add.at(out, places.ravel(), dy[some].ravel())
            return places is not None

        is_done = all(in_parallel(run, _blocks(planes, sliding)))
        return [in_layout(dx.reshape(x.shape), last)] if is_done else None

    return Form(forward, gradient, calls=8, compile_seconds=0.15)
