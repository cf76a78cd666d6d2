"""Rules for matrix products and Fourier transforms."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..arrays import matmul
from .lowering import Rules
from .steps import Function, Step


def _dot_general(step: Step, *, dimension_numbers: Any, **_: Any) -> Function:
    (summed_x, summed_y), (batch_x, batch_y) = dimension_numbers
    (x, y), shape, dtype = step.inputs, step.output.shape, step.output.dtype
    free_x = [axis for axis in range(x.ndim) if axis not in (*summed_x, *batch_x)]
    free_y = [axis for axis in range(y.ndim) if axis not in (*summed_y, *batch_y)]
    batch, depth = shape[: len(batch_x)], math.prod(x.shape[axis] for axis in summed_x)
    order_x, order_y = (*batch_x, *free_x, *summed_x), (*batch_y, *summed_y, *free_y)
    shape_x = (*batch, math.prod(x.shape[axis] for axis in free_x), depth)
    shape_y = (*batch, depth, math.prod(y.shape[axis] for axis in free_y))
    step.cost = (x.size + y.size + step.output.size, depth * step.output.size, 4)

    def dot_general(x: Any, y: Any) -> Any:
        left = x.transpose(order_x).reshape(shape_x).astype(dtype, copy=False)
        right = y.transpose(order_y).reshape(shape_y).astype(dtype, copy=False)
        return matmul(left, right).reshape(shape)

    return dot_general


def _fft(step: Step, *, fft_type: Any, fft_lengths: Any) -> Function:
    transform = getattr(np.fft, f"{fft_type.name.lower()}n")
    axes, dtype = range(-len(fft_lengths), 0), step.output.dtype
    step.cost = (8 * step.output.size, 0, 20)
    return lambda x: transform(x, fft_lengths, axes).astype(dtype, copy=False)


RULES: Rules = {"dot_general": _dot_general, "fft": _fft}
