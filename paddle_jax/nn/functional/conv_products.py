"""Dense and grouped convolutions of channels-last arrays, as matrix products on a CPU.

Along each axis the filter's taps go to one side of the product: either the input is repeated for
each tap, or each tap gives a result of its own and those are shifted and added. Copying costs as
much as multiplying, so the sides are chosen to copy the least.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from ..._core.backends.rewriting.fixed_weights import weights_are_fixed
from ..._core.backends.rewriting.storing import stored
from .conv_geometry import Axis, Geometry, axes_of
from .layout import FEW_CHANNELS, prefers_batch_last

MOST_COLUMN_ELEMENTS = 1 << 23
"""Above this many repeated elements, a few samples at a time are multiplied."""
MULTIPLICATIONS_PER_COPY = 32
LEAST_ELEMENTS_OF_A_GROUP = 1 << 14
MOST_ROWS_UNPACKED = 16
MOST_FILTERS_OF_A_STEM = 32
"""With so few, a predictor's first layer is quicker on whole rows of its one image."""


class _Plan(NamedTuple):
    before: tuple[int, ...]
    """The spatial axes along which the input is repeated."""
    after: tuple[int, ...]
    rows: int
    """For each sample, as is the next."""
    copied: int


def _plan(axes: Sequence[Axis], inputs: int, outputs: int) -> _Plan:
    def split_at(count: int) -> _Plan:
        after, before = tuple(range(count)), tuple(range(count, len(axes)))
        rows = math.prod(axes[at].size for at in after) * math.prod(
            axes[at].windows for at in before
        )
        widths = [
            channels * math.prod(axes[at].width for at in side) if side else 0
            for channels, side in ((inputs, before), (outputs, after))
        ]
        return _Plan(before, after, rows, rows * sum(widths))

    weights = inputs * outputs * math.prod(each.width for each in axes)
    unstrided = len(list(itertools.takewhile(lambda each: each.stride == 1, axes)))
    return min(
        map(split_at, range(unstrided + 1)),
        key=lambda each: each.copied * MULTIPLICATIONS_PER_COPY + each.rows * weights,
    )


def _repeated(x: Array, at: int, axis: Axis, to: int) -> Array:
    """The elements that each tap meets along axis `at`, with the taps on a new axis `to`."""
    x = stored(x) if axis.width > 1 else x
    if axis.width == axis.stride and axis.dilation == 1:
        x = axis._replace(stride=1, windows=axis.windows * axis.width).shifted(x, at, 0)
        x = x.reshape(*x.shape[:at], axis.windows, axis.width, *x.shape[at + 1 :])
        return jnp.moveaxis(x, at + 1, to)
    return jnp.stack([axis.shifted(x, at, tap) for tap in range(axis.width)], to)


def _columns(x: Array, axes: Sequence[Axis], chosen: Sequence[int]) -> Array:
    """Each window along the chosen axes in the last axis, in the order [*window, channels]."""
    for at in reversed(chosen):
        x = _repeated(x, 1 + at, axes[at], -2)
        x = x.reshape(*x.shape[:-2], -1)
    return x


def _overlapped(z: Array, axes: Sequence[Axis], chosen: Sequence[int]) -> Array:
    """The transpose of `_columns`, from [batch, *sizes, *window * channels]."""
    shape = list(z.shape)
    for at in chosen:
        shape[1 + at], shape[-1] = axes[at].size, shape[-1] // axes[at].width
    like = jax.ShapeDtypeStruct(shape, z.dtype, manual_axis_type=jax.typeof(z).manual_axis_type)
    return jax.linear_transpose(lambda y: _columns(y, axes, chosen), like)(z)[0]


def _times(columns: Array, w: Array) -> Array:
    rows = columns.reshape(-1, w.shape[1])
    if weights_are_fixed.value and len(rows) > MOST_ROWS_UNPACKED:
        # XLA packs the filter in each call, and is quickest from this order.
        y = rows @ stored(w.T)
    else:
        y = lax.dot_general(rows, w, (((1,), (1,)), ((), ())))
    return y.reshape(*columns.shape[:-1], len(w))


def _dense(x: Array, w: Array, axes: Sequence[Axis], plan: _Plan) -> Array:
    w = w.transpose(*(2 + at for at in plan.after), 0, *(2 + at for at in plan.before), 1)
    columns = _columns(x, axes, plan.before)
    z = _times(columns, w.reshape(-1, columns.shape[-1]))
    return _overlapped(z, [each.mirrored() for each in axes], plan.after)


def _channels_first(x: Array, w: Array, axes: Sequence[Axis]) -> Array:
    """With each window as a column, in the filter's own order, and with the batch last."""
    x = x.swapaxes(0, -1)
    for done, at in enumerate(reversed(range(len(axes)))):
        x = _repeated(x, 1 + at + done, axes[at], 1)
    y = w.reshape(len(w), -1) @ x.reshape(w[0].size, -1)
    return y.reshape(len(w), *x.shape[-1 - len(axes) :]).swapaxes(0, -1)


def _as_product(x: Array, w: Array, geometry: Geometry) -> Array:
    axes, inputs = axes_of(x, w, geometry), x.shape[-1]
    stays_narrow = len(w) <= max(FEW_CHANNELS, 3 * inputs)  # Else swapping back costs more.
    # Either the filter or the input must be transposed, so let it be the smaller.
    rows = len(x) * math.prod(each.windows for each in axes)
    has_large_filter = rows < len(w) and w[0, 0].size > 1 and not weights_are_fixed.value
    is_narrow = stays_narrow and prefers_batch_last(len(x), inputs)
    is_stem = len(x) == 1 and inputs <= FEW_CHANNELS and len(w) <= MOST_FILTERS_OF_A_STEM
    if has_large_filter or is_narrow or (is_stem and weights_are_fixed.value):
        return _channels_first(x, w, axes)
    return _dense(x, w, axes, _plan(axes, inputs, len(w)))


def _by_groups(x: Array, w: Array, geometry: Geometry) -> Array:
    """Large groups go one after the other, so that their repeated inputs stay in the cache."""
    groups, single = geometry.groups, partial(convolved, geometry=geometry._replace(groups=1))
    is_small = x.size // groups < LEAST_ELEMENTS_OF_A_GROUP
    x = jnp.moveaxis(x.reshape(*x.shape[:-1], groups, x.shape[-1] // groups), -2, 0)
    w = w.reshape(groups, len(w) // groups, *w.shape[1:])
    if is_small:
        y = jax.vmap(single)(x, w)
    else:
        y = lax.map(jax.checkpoint(lambda pair: single(*pair), prevent_cse=False), (x, w))
    return jnp.moveaxis(y, 0, -2).reshape(*y.shape[1:-1], groups * y.shape[-1])


def convolved(x: Array, w: Array, geometry: Geometry) -> Array:
    if geometry.groups > 1:
        return _by_groups(x, w, geometry)
    per_sample = _plan(axes_of(x, w, geometry), x.shape[-1], len(w)).copied
    if len(x) * per_sample <= MOST_COLUMN_ELEMENTS or per_sample <= x[0].size or len(x) == 1:
        return _as_product(x, w, geometry)
    size = max(
        each
        for each in range(1, len(x) + 1)
        if len(x) % each == 0 and (each == 1 or each * per_sample <= MOST_COLUMN_ELEMENTS // 4)
    )
    y = lax.map(
        jax.checkpoint(lambda chunk: _as_product(chunk, w, geometry), prevent_cse=False),
        x.reshape(-1, size, *x.shape[1:]),
    )
    return y.reshape(len(x), *y.shape[2:])


def upsampled(x: Array, w: Array, geometry: Geometry) -> Array:
    """A transposed convolution, without multiplying the zeros between the input's elements."""
    axes = [each.mirrored() for each in axes_of(x, w, geometry)]
    # Flipped, the taps move forwards, so windows that do not overlap take no copy.
    w, axes = jnp.flip(w, range(2, w.ndim)), [each.flipped() for each in axes]
    z = _times(x, w.transpose(*range(2, w.ndim), 0, 1).reshape(-1, x.shape[-1]))
    return _overlapped(z, axes, range(len(axes)))
