"""Rules for the primitives that slide a window: pooling, its derivatives, and convolution."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..arrays import matmul, total
from ..threads import blocks
from . import shapes
from .lowering import Rules
from .pointwise import select
from .reductions import as_combiner, extreme
from .steps import Function, Shape, Step

_MOST_TAPS = 64
"""A larger window is reduced in one call, not in one for each of its elements."""
_MOST_UNFOLDED = 1 << 22
_COMPARISONS = {"ge": np.greater_equal, "le": np.less_equal}


class _Sliding:
    """The windows over an array of one shape."""

    def __init__(
        self,
        shape: Shape,
        *,
        window_dimensions: Shape,
        window_strides: Shape,
        padding: Sequence[tuple[int, int]],
        base_dilation: Shape | None = None,
        window_dilation: Shape | None = None,
        **_: Any,
    ) -> None:
        ones = (1,) * len(shape)
        self.size, self._strides = window_dimensions, window_strides
        self._gaps = window_dilation or ones
        holes = zip(padding, base_dilation or ones, strict=True)
        self.padded = shapes.padding(shape, [(*ends, step - 1) for ends, step in holes])

    def view(self, padded: Any) -> Any:
        """With the window's axes first, and then those of its positions."""
        axes = zip(padded.shape, self.size, self._gaps, self._strides, strict=True)
        counts = [(whole - (size - 1) * gap - 1) // step + 1 for whole, size, gap, step in axes]
        steps = zip(padded.strides * 2, (*self._gaps, *self._strides), strict=True)
        return as_strided(padded, (*self.size, *counts), [a * b for a, b in steps])

    def taps(self, x: Any, fill: Any) -> list[Any]:
        """For each element of the window, its values at every position."""
        view = self.view(self.padded(x, fill))
        return [view[index] for index in np.ndindex(*self.size)]

    def cost(self, positions: int, passes: int = 1) -> tuple[float, float, float]:
        count = passes * math.prod(self.size)
        return count * positions, 0, 20 + count


def _reduce_window(function: Any, step: Step, **geometry: Any) -> Function | None:
    sliding, dtype = _Sliding(step.inputs[0].shape, **geometry), step.output.dtype
    if dtype.kind == "c" and function is not np.add:
        return None
    fill = 0 if function is np.add else extreme(dtype, lowest=function is np.maximum)
    step.cost, axes = sliding.cost(step.output.size), tuple(range(step.output.ndim))

    def by_taps(x: Any) -> Any:
        first, *others = sliding.taps(x, fill)
        out = np.array(first, order="C")
        for each in others:
            function(out, each, out=out)
        return out

    def at_once(x: Any) -> Any:
        view = sliding.view(sliding.padded(x, fill))
        return total(view, axes) if function is np.add else function.reduce(view, axes)

    return by_taps if math.prod(sliding.size) <= _MOST_TAPS else at_once


def _reduce_window_by(step: Step, *, jaxpr: Any, consts: Any, **geometry: Any) -> Function | None:
    if consts or (combine := as_combiner(jaxpr)) is None:
        return None
    shape, count = step.inputs[0].shape, len(step.outputs)
    sliding = _Sliding(shape, **geometry)
    step.cost = sliding.cost(step.output.size, len(jaxpr.eqns) + count)

    def reduce(*arrays: Any) -> Sequence[Any]:
        found = [np.broadcast_to(each, step.output.shape) for each in arrays[count:]]
        taps = map(sliding.taps, arrays[:count], arrays[count:])
        for inside, *given in zip(sliding.taps(np.ones(shape, bool), False), *taps, strict=True):
            found = list(map(functools.partial(select, inside), found, combine([*found, *given])))
        return found

    return reduce


def _select_and_scatter_add(step: Step, *, select_prim: Any, **geometry: Any) -> Function:
    shape, dtype = step.output.shape, step.output.dtype
    sliding, keeps = _Sliding(shape, **geometry), _COMPARISONS[select_prim.name]
    fill = extreme(dtype, lowest=keeps is np.greater_equal)
    step.cost = sliding.cost(step.inputs[0].size, 8)

    def scatter(source: Any, x: Any) -> Any:
        places = sliding.taps(np.arange(x.size).reshape(shape), x.size)
        (best, chosen), *others = zip(sliding.taps(x, fill), places, strict=True)
        for tap, place in others:
            kept = keeps(best, tap)
            best, chosen = select(kept, tap, best), select(kept, place, chosen)
        out = np.zeros(x.size + 1, dtype)  # The last stands for the padding.
        np.add.at(out, chosen.ravel(), source.ravel())
        return out[:-1].reshape(shape)

    return scatter


def _select_and_gather_add(step: Step, *, select_prim: Any, **geometry: Any) -> Function:
    sliding, keeps = _Sliding(step.inputs[0].shape, **geometry), _COMPARISONS[select_prim.name]
    fill = extreme(step.output.dtype, lowest=keeps is np.greater_equal)
    step.cost = sliding.cost(step.output.size, 7)

    def gather(tangent: Any, x: Any) -> Any:
        best, chosen, padding = fill, tangent.dtype.type(0), np.zeros(x.shape, bool)
        for tap, slope, is_padding in zip(
            *map(sliding.taps, (x, tangent, padding), (0, 0, True)), strict=True
        ):
            kept = keeps(best, tap) | is_padding
            best, chosen = select(kept, tap, best), select(kept, slope, chosen)
        return chosen

    return gather


def _convolution(
    step: Step,
    *,
    window_strides: Shape,
    padding: Any,
    lhs_dilation: Shape,
    rhs_dilation: Shape,
    dimension_numbers: Any,
    feature_group_count: int,
    batch_group_count: int,
    **_: Any,
) -> Function:
    order_x, order_w, order_out = dimension_numbers
    dtype, groups = step.output.dtype, feature_group_count * batch_group_count
    if not all(each.size for each in step.inputs):
        return lambda *_: np.zeros(step.output.shape, dtype)
    sizes = [step.inputs[0].shape[axis] for axis in order_x[2:]]
    _filters, channels, *window = (step.inputs[1].shape[axis] for axis in order_w)
    batch, filters, *positions = (step.output.shape[axis] for axis in order_out)
    sliding = _Sliding(
        (groups, channels, batch, *sizes),
        window_dimensions=(1, 1, 1, *window),
        window_strides=(1, 1, 1, *window_strides),
        padding=[(0, 0)] * 3 + list(padding),
        base_dilation=(1, 1, 1, *lhs_dilation),
        window_dilation=(1, 1, 1, *rhs_dilation),
    )
    depth, area, rank = channels * math.prod(window), math.prod(positions), len(window)
    unfolding = (rank, rank + 1, *range(rank), *range(rank + 2, 2 * rank + 3))
    parts = blocks(batch, _MOST_UNFOLDED // (groups * depth * area))
    step.cost = (4 * groups * depth * area * batch, depth * step.output.size, 40)

    def convolve(x: Any, weight: Any) -> Any:
        x = x.astype(dtype, copy=False).transpose(order_x)
        if batch_group_count > 1:
            x = x.reshape(groups, batch, channels, *sizes).swapaxes(1, 2)
        else:
            x = np.moveaxis(x.reshape(batch, groups, channels, *sizes), 0, 2)
        view = sliding.view(sliding.padded(x, 0))[0, 0, 0].transpose(unfolding)
        weight = weight.astype(dtype, copy=False).transpose(order_w).reshape(groups, -1, depth)
        out = np.empty(step.output.shape, dtype)
        for part in parts:
            columns = view[shapes.along(rank + 2, part)].reshape(groups, depth, -1)
            found = matmul(weight, columns).reshape(filters, -1, *positions)
            out.transpose(order_out)[part] = found.swapaxes(0, 1)
        return out

    return convolve


RULES: Rules = {
    "conv_general_dilated": _convolution,
    "reduce_window": _reduce_window_by,
    "reduce_window_max": functools.partial(_reduce_window, np.maximum),
    "reduce_window_min": functools.partial(_reduce_window, np.minimum),
    "reduce_window_sum": functools.partial(_reduce_window, np.add),
    "select_and_gather_add": _select_and_gather_add,
    "select_and_scatter_add": _select_and_scatter_add,
}
