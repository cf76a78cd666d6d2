"""Products and reductions of NumPy arrays, as quick and accurate as the tiers below XLA need."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .threads import blocks, in_parallel, one_blas_thread

Shape = tuple[int, ...]

_FEW_MULTIPLICATIONS, _SHORT_DOT = 1 << 18, 1 << 13
"""BLAS starts no threads within both of these."""
_MULTIPLICATIONS_PER_BLOCK = 1 << 24
_MULTIPLICATIONS_PER_READ = 8
"""Reading an element takes as long as these, which bounds a product with a vector."""
_LEAST_ROWS = 128

_LONGEST_CHAIN = 64
"""How many numbers are added one after the other. The error grows with it."""
_BRANCHES = 32
_SHORT_ROW = 8
_LONG_ROW = 1 << 10
_WIDER = {"e": np.float32, "f": np.float64, "F": np.complex128}


def matmul(x: Any, y: Any) -> Any:
    """`x @ y`. Use it in place of that operator, which would wake BLAS's threads."""
    work = max(x.size * y.shape[-1], y.size * x.shape[-min(x.ndim, 2)]) if x.ndim and y.ndim else 0
    if work <= _SHORT_DOT or (work <= _FEW_MULTIPLICATIONS and 1 < x.shape[-1] <= _SHORT_DOT):
        return np.matmul(x, y)
    work = max(work, _MULTIPLICATIONS_PER_READ * (x.size + y.size))
    if work > _MULTIPLICATIONS_PER_BLOCK and x.ndim == 1 and y.ndim > 1:
        return matmul(x[None], y)[..., 0, :]
    if work > _MULTIPLICATIONS_PER_BLOCK and y.ndim == 1 and x.ndim > 1:
        return matmul(x, y[:, None])[..., 0]
    if x.shape[-1] == 1 and min(x.ndim, y.ndim) > 1 and y.shape[-2] == 1:
        # NumPy would not give an outer product to BLAS.
        x, y = np.concatenate([x, np.zeros_like(x)], -1), np.concatenate([y, np.zeros_like(y)], -2)
    if work <= _MULTIPLICATIONS_PER_BLOCK or x.ndim == 1:
        with one_blas_thread:
            return np.matmul(x, y)
    return _in_blocks(x, y, work)


def _in_blocks(x: Any, y: Any, work: int) -> Any:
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
    """The sum over some axes, in the dtype of `x`. NumPy's own adds in pairs only along contiguous
    memory; elsewhere its error in float32 grows with the length."""
    return reduced(np.add, x, axes, keepdims)


def reduced(function: Any, x: Any, axes: Sequence[int], keepdims: bool = False) -> Any:
    """`function.reduce`, for a ufunc that may combine in any order. NumPy's own is many times
    slower when the last axis is short."""
    axes, dtype = tuple(axes), x.dtype
    if x.size <= _LONGEST_CHAIN or (x.size <= _LONG_ROW and _is_along_rows(x, axes)):
        return function.reduce(x, axes, dtype, None, keepdims)
    runs, length, order, kept, squeezed = _plan(x.shape, x.strides, axes)
    if not runs or dtype.char == "e" or not (found := x.transpose(order)).flags.c_contiguous:
        drifts = function is np.add and (length > _LONGEST_CHAIN or dtype.char == "e")
        wide = _WIDER.get(dtype.char, dtype) if drifts else dtype
        return function.reduce(x, axes, wide, None, keepdims).astype(dtype, copy=False)
    for run in runs:
        found = (_of_rows if len(run) == 2 else _of_columns)(function, found.reshape(run))
    sizes, back = kept if keepdims else squeezed
    return found.reshape(sizes).transpose(back)


def _is_along_rows(x: Any, axes: Shape) -> bool:
    return len(axes) == 1 and x.strides[axes[0]] == x.itemsize and x.dtype.char != "e"


class _Plan(NamedTuple):
    runs: list[Shape]
    """The shapes in which to reduce axis 1, one for each run of adjacent axes, the last first."""
    length: int
    order: list[int]
    """Of the axes in memory."""
    kept: tuple[list[int], list[int]]
    """The result's shape in memory, and the transposition back."""
    squeezed: tuple[list[int], list[int]]


@functools.lru_cache(1024)
def _plan(shape: Shape, strides: Shape, axes: Shape) -> _Plan:
    chosen = normalize_axis_tuple(axes, len(shape))
    order = sorted(range(len(shape)), key=strides.__getitem__, reverse=True)
    runs: list[Shape] = []
    after = 1
    long_axes = [axis for axis in reversed(order) if shape[axis] > 1]
    for is_chosen, run in itertools.groupby(long_axes, chosen.__contains__):
        size = math.prod(shape[axis] for axis in run)
        if is_chosen:
            runs.append((-1, size) if after == 1 else (-1, size, after))
        else:
            after *= size

    def layout(left: list[int]) -> tuple[list[int], list[int]]:
        sizes = [1 if axis in chosen else shape[axis] for axis in left]
        return sizes, [left.index(axis) for axis in sorted(left)]

    length, others = math.prod(run[1] for run in runs), [at for at in order if at not in chosen]
    return _Plan(runs, length, order, layout(order), layout(others))


def _of_rows(function: Any, x: Any) -> Any:
    count, length = x.shape
    if length < (_SHORT_ROW if function is np.add else _BRANCHES) and count > _BRANCHES * length:
        found = function(x[:, 0], x[:, 1])
        for column in x.T[2:]:
            function(found, column, out=found)
        return found
    if function is np.add and length <= _LONG_ROW and x.dtype.kind == "f":
        return np.einsum("ij->i", x)  # It has several running sums, and little cost for each row.
    return function.reduce(x, 1, x.dtype)


def _of_columns(function: Any, x: Any) -> Any:
    """Over the middle of three axes, as a tree: each level folds long contiguous pieces."""
    count, length, width = x.shape
    while length > _LONGEST_CHAIN:
        length, left_over = divmod(length, _BRANCHES)
        rest, x = x[:, _BRANCHES * length :], x[:, : _BRANCHES * length]
        x = function.reduce(x.reshape(count, _BRANCHES, -1), 1, x.dtype).reshape(count, -1, width)
        if left_over:
            function(x[:, 0], function.reduce(rest, 1, x.dtype), out=x[:, 0])
    return function.reduce(x, 1, x.dtype)


def sum_to(x: Any, shape: tuple[int, ...]) -> Any:
    """Undo broadcasting, for a gradient."""
    if x.shape == shape:
        return x
    padded = (1,) * (x.ndim - len(shape)) + shape
    return total(x, [at for at, size in enumerate(padded) if size == 1]).reshape(shape)
