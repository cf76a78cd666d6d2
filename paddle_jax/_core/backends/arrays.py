"""Products and sums of NumPy arrays, as quick and as accurate as the tiers below XLA need them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .threads import blocks, in_parallel, one_blas_thread

_FEW_MULTIPLICATIONS = 1 << 13
"""BLAS starts no threads for these."""
_MULTIPLICATIONS_PER_BLOCK = 1 << 24
_LEAST_ROWS = 128


def matmul(x: Any, y: Any) -> Any:
    """`x @ y`. Use it in place of that operator, which would wake BLAS's threads."""
    work = max(x.size * y.shape[-1], y.size * x.shape[-min(x.ndim, 2)]) if x.ndim and y.ndim else 0
    if work <= _FEW_MULTIPLICATIONS:
        return np.matmul(x, y)
    if work <= _MULTIPLICATIONS_PER_BLOCK or min(x.ndim, y.ndim) < 2:
        with one_blas_thread:
            return np.matmul(x, y)
    batch = np.broadcast_shapes(x.shape[:-2], y.shape[:-2])
    out = np.empty((*batch, x.shape[-2], y.shape[-1]), np.result_type(x, y))
    x, y = (np.broadcast_to(each, batch + each.shape[-2:]) for each in (x, y))
    axis = next((at for at, size in enumerate(batch) if size > 1), None)
    least = _LEAST_ROWS if axis is None else 1
    if axis is None:
        axis = len(batch) + (out.shape[-1] > out.shape[-2])

    def multiply(part: slice) -> None:
        at = (*[slice(None)] * axis, part)
        left = x if axis == out.ndim - 1 else x[at]
        np.matmul(left, y if axis == out.ndim - 2 else y[at], out=out[at])

    size = out.shape[axis]
    in_parallel(multiply, blocks(size, max(size * _MULTIPLICATIONS_PER_BLOCK // work, least)))
    return out


def total(x: Any, axes: Sequence[int], keepdims: bool = False) -> Any:
    """The sum over some axes. NumPy's own adds in pairs only along contiguous memory; elsewhere its
    error in float32 grows with the length."""
    axes = tuple(sorted(axis % x.ndim for axis in axes))
    count = math.prod(x.shape[axis] for axis in axes)
    is_last = x.flags.c_contiguous and axes[:1] == (x.ndim - len(axes),)
    wide = np.float64 if x.dtype == np.float32 and count > 64 and not is_last else x.dtype
    return np.add.reduce(x, axes, wide, keepdims=keepdims).astype(x.dtype, copy=False)


def sum_to(x: Any, shape: tuple[int, ...]) -> Any:
    """Undo broadcasting, for a gradient."""
    if x.shape == shape:
        return x
    padded = (1,) * (x.ndim - len(shape)) + shape
    return total(x, [at for at, size in enumerate(padded) if size == 1]).reshape(shape)
