"""NumPy forms of ops that are a sparse matrix along each spatial axis: averages and interpolation.

A matrix is applied as dense pieces around its diagonal. Their zeros would spread an inf or a NaN,
so a result that is not finite is left to the kernel.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..._core.backends.forms import Form
from ..._core.backends.threads import blocks, in_parallel
from .windows_numpy import Sizes, channels_first, in_layout, is_finite

Taps = tuple[np.ndarray[Any, Any], np.ndarray[Any, Any]]
"""For each output along an axis, a row of sources and a row of their weights."""
Plan = Callable[..., tuple[Sequence[Taps | None], Any]]
"""From the spatial sizes and the attributes to each axis's taps, None if it stays as it is; and to
what the result is then divided by, or None."""
BLOCK_ELEMENTS = 1 << 17
PIECE_SIZE = 32


def ranges(starts: Any, ends: Any) -> Taps:
    """The taps that add up each range."""
    sources = starts[:, None] + np.arange((ends - starts).max())
    return np.minimum(sources, ends[:, None] - 1), sources < ends[:, None]


def _pieces(taps: Taps, length: int, transposed: bool, dtype: Any) -> tuple[int, list[Any]]:
    """The size of the result, and for each piece its outputs, its inputs and its matrix."""
    count, width = taps[0].shape
    rows, columns, weights = np.arange(count).repeat(width), taps[0].ravel(), taps[1].ravel()
    if transposed:
        order = columns.argsort(kind="stable")
        rows, columns, weights, count = columns[order], rows[order], weights[order], length
    pieces = []
    for part in blocks(count, PIECE_SIZE):
        at = slice(*rows.searchsorted([part.start, part.stop]))
        low, high = (columns[at].min(), columns[at].max() + 1) if at.stop > at.start else (0, 0)
        matrix = np.zeros((part.stop - part.start, high - low), dtype)
        np.add.at(matrix, (rows[at] - part.start, columns[at] - low), weights[at].astype(dtype))
        pieces.append((part, slice(low, high), matrix))
    return count, pieces


def _along(x: Any, axis: int, count: int, pieces: Sequence[Any]) -> Any:
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    x = x.reshape(math.prod(before), x.shape[axis], -1)
    y = np.empty((len(x), count, x.shape[2]), x.dtype)
    for outputs, inputs, matrix in pieces:
        if after:
            np.matmul(matrix, x[:, inputs], out=y[:, outputs])
        else:
            np.matmul(x[:, inputs, 0], matrix.T, out=y[:, outputs, 0])
    return y.reshape(*before, count, *after)


def _apply(x: Any, axes: dict[int, Any]) -> Any:
    planes = x.reshape(-1, *x.shape[2:])
    sizes = [axes[at][0] if at in axes else size for at, size in enumerate(x.shape[2:], 1)]
    y = np.empty((len(planes), *sizes), x.dtype)

    def run(some: slice) -> bool:
        part = planes[some]
        for axis, (count, pieces) in axes.items():
            part = _along(part, axis, count, pieces)
        y[some] = part
        return is_finite(part)

    todo = blocks(len(y), BLOCK_ELEMENTS // max(y[0].size, planes[0].size))
    return y.reshape(*x.shape[:2], *sizes) if all(in_parallel(run, todo)) else None


def separable_form(plan: Plan) -> Form:
    @functools.lru_cache(256)
    def prepared(sizes: Sizes, transposed: bool, dtype: Any, **attrs: Any) -> Any:
        taps, divisor = plan(sizes, **attrs)
        axes = {
            axis: _pieces(each, size, transposed, dtype)
            for axis, (each, size) in enumerate(zip(taps, sizes, strict=True), 1)
            if each is not None
        }
        return axes, None if divisor is None else divisor.astype(dtype)

    def forward(x: Any, *, last: bool, **attrs: Any) -> Any:
        x = channels_first(x, last)
        axes, divisor = prepared(x.shape[2:], False, x.dtype, **attrs)
        y = _apply(x, axes)
        if y is not None and divisor is not None:
            y /= divisor
        return in_layout(y, last)

    def gradient(_: Any, dy: Any, x: Any, *, last: bool, **attrs: Any) -> Any:
        dy, sizes = channels_first(dy, last), x.shape[1:-1] if last else x.shape[2:]
        axes, divisor = prepared(sizes, True, x.dtype, **attrs)
        dx = _apply(dy if divisor is None else dy / divisor, axes)
        return None if dx is None else [in_layout(dx, last)]

    return Form(forward, gradient)
