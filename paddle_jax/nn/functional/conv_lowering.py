"""Convolutions of channels-last arrays, lowered by platform and shape.

XLA's CPU convolution has slow gradients, so there it is rewritten as matrix products or as shifted
multiply-adds. Accelerators keep XLA's own. Filters are [out, in / groups, *window].
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.base.place import is_only_for_cpu
from .layout import FEW_CHANNELS, Pads, prefers_batch_last, taps, window_counts

MOST_COLUMN_ELEMENTS = 1 << 23
"""Above this, the windows of a few samples at a time are laid out as a matrix."""
MOST_SHIFTS = 49


class Geometry(NamedTuple):
    strides: tuple[int, ...]
    pads: Pads
    dilations: tuple[int, ...]
    groups: int
    upsampling: tuple[int, ...] | None = None
    """The stride of a transposed convolution."""


def plain(x: Array, w: Array, geometry: Geometry) -> Array:
    axes = "DHW"[5 - x.ndim :]
    return lax.conv_general_dilated(
        x,
        w,
        geometry.strides,
        geometry.pads,
        geometry.upsampling,
        geometry.dilations,
        (f"N{axes}C", f"OI{axes}", f"N{axes}C"),
        geometry.groups,
    )


def _counts(x: Array, w: Array, geometry: Geometry) -> tuple[int, ...]:
    return tuple(window_counts(x.shape[1:-1], w.shape[2:], *geometry[:3]))


def _padded(x: Array, pads: Pads, upsampling: Sequence[int] | None = None) -> Array:
    gaps = [each - 1 for each in upsampling or [1] * len(pads)]
    return lax.pad(
        x,
        jnp.zeros((), x.dtype),
        [(0, 0, 0), *((*pad, gap) for pad, gap in zip(pads, gaps, strict=True)), (0, 0, 0)],
    )


def _windows(x: Array, w: Array, geometry: Geometry, join: Callable[[list[Array]], Array]) -> Array:
    """The shifted copies of `x` that a filter meets. An axis at a time needs fewer slices."""
    counts, x = _counts(x, w, geometry), _padded(x, geometry.pads)
    for axis in reversed(range(len(counts))):
        stride, at = geometry.strides[axis], x.ndim - 1 - len(counts) + axis
        starts = [offset * geometry.dilations[axis] for offset in range(w.shape[2 + axis])]
        span = (counts[axis] - 1) * stride + 1
        x = join([lax.slice_in_dim(x, start, start + span, stride, at) for start in starts])
    return x


def _columns(x: Array, w: Array, geometry: Geometry) -> Array:
    """Each window as a row, in the order [*window, in]."""
    x = _windows(x, w, geometry, partial(jnp.concatenate, axis=-1))
    return x.reshape(-1, x.shape[-1])


def _batch_last_product(x: Array, w: Array, geometry: Geometry) -> Array:
    columns = _windows(x.swapaxes(0, -1), w, geometry, partial(jnp.stack, axis=1))
    y = w.reshape(len(w), -1) @ columns.reshape(w[0].size, -1)
    return y.reshape(len(w), *_counts(x, w, geometry), len(x)).swapaxes(0, -1)


def _gathered_columns(x: Array, w: Array, geometry: Geometry) -> Array:
    """Each window as a row, in the filter's own order [in, *window]."""
    counts, x = _counts(x, w, geometry), _padded(x, geometry.pads)
    corners = np.indices(counts).reshape(len(counts), -1, 1) * np.reshape(
        geometry.strides, (-1, 1, 1)
    )
    offsets = np.indices(w.shape[2:]).reshape(len(counts), 1, -1) * np.reshape(
        geometry.dilations, (-1, 1, 1)
    )
    positions = np.ravel_multi_index(tuple(corners + offsets), x.shape[1:-1]).astype(np.int32)
    windows = (
        x.reshape(len(x), -1, x.shape[-1])
        .at[:, positions]
        .get(mode="promise_in_bounds", wrap_negative_indices=False)
    )
    return windows.swapaxes(2, 3).reshape(len(x) * len(positions), -1)


def _as_product(x: Array, w: Array, geometry: Geometry) -> Array:
    shape, groups, window = (
        (len(x), *_counts(x, w, geometry)),
        geometry.groups,
        math.prod(w.shape[2:]),
    )
    stays_narrow = len(w) <= max(FEW_CHANNELS, 3 * x.shape[-1])  # Else swapping back costs more.
    if groups == 1 and stays_narrow and prefers_batch_last(len(x), x.shape[-1]):
        return _batch_last_product(x, w, geometry)
    rows = math.prod(shape)
    # One of the two operands must be transposed, so let it be the smaller.
    if window > 1 and (groups > 1 or rows <= len(w)):
        columns = _gathered_columns(x, w, geometry)
    else:
        columns, w = _columns(x, w, geometry), jnp.moveaxis(w, 1, -1) if window > 1 else w
    if groups == 1:
        return lax.dot_general(columns, w.reshape(len(w), -1), (((1,), (1,)), ((), ()))).reshape(
            *shape, -1
        )
    return jnp.einsum(
        "rgi,goi->rgo", columns.reshape(rows, groups, -1), w.reshape(groups, len(w) // groups, -1)
    ).reshape(*shape, -1)


def _in_chunks(x: Array, w: Array, geometry: Geometry) -> Array:
    per_sample = math.prod(_counts(x, w, geometry)) * math.prod(w.shape[2:]) * x.shape[-1]
    if len(x) * per_sample <= MOST_COLUMN_ELEMENTS or per_sample <= x[0].size:
        return _as_product(x, w, geometry)
    size = max(
        each
        for each in range(1, len(x) + 1)
        if len(x) % each == 0 and (each == 1 or each * per_sample <= MOST_COLUMN_ELEMENTS // 4)
    )
    y = lax.map(
        jax.checkpoint(lambda chunk: _as_product(chunk, w, geometry)),
        x.reshape(-1, size, *x.shape[1:]),
    )
    return y.reshape(len(x), *y.shape[2:])


def _shifted_sum(x: Array, w: Array, geometry: Geometry) -> Array:
    pairs = zip(taps(x, w.shape[2:], *geometry[:3]), w.reshape(len(w), -1).T, strict=True)
    return functools.reduce(operator.add, (each * row for each, row in pairs))


def _input_gradient(shape: tuple[int, ...], w: Array, geometry: Geometry, dy: Array) -> Array:
    """As one more convolution, which pads once. JAX's own would pad a copy for each shift."""
    pads = tuple(
        (dilation * (width - 1) - low, size + low - (count - 1) * stride - 1)
        for size, count, width, stride, (low, _), dilation in zip(
            shape[1:-1], dy.shape[1:-1], w.shape[2:], *geometry[:3], strict=True
        )
    )
    dense = geometry._replace(strides=(1,) * len(pads), pads=((0, 0),) * len(pads))
    return _shifted_sum(_padded(dy, pads, geometry.strides), jnp.flip(w, range(2, w.ndim)), dense)


_depthwise = jax.custom_jvp(_shifted_sum, nondiff_argnums=(2,))


@_depthwise.defjvp
def _depthwise_jvp(
    geometry: Geometry, primals: tuple[Array, Array], tangents: tuple[Array, Array]
) -> tuple[Array, Array]:
    """Both shares are written for their transposes, the gradients.

    The filter's is a loop, so that it needs one shifted copy at a time.
    """
    (x, w), (dx, dw) = primals, tangents
    y, padded = _depthwise(x, w, geometry), _padded(x, geometry.pads)
    spans = [
        (count - 1) * stride + 1
        for count, stride in zip(y.shape[1:-1], geometry.strides, strict=True)
    ]

    @partial(jax.checkpoint, prevent_cse=False)
    def term(corner: Array, row: Array) -> Array:
        block = lax.dynamic_slice(
            padded, list(corner), (len(x), *spans, x.shape[-1]), allow_negative_indices=False
        )
        return lax.slice(block, (0,) * x.ndim, block.shape, (1, *geometry.strides, 1)) * row

    corners = np.pad(
        np.indices(w.shape[2:]).reshape(len(spans), -1).T * geometry.dilations, ((0, 0), (1, 1))
    ).astype(np.int32)
    return y, lax.scan(
        lambda total, tap: (total + term(*tap), None),
        jax.linear_transpose(partial(_input_gradient, x.shape, w, geometry), y)(dx)[0],
        (corners, dw.reshape(len(w), -1).T),
    )[0]


def on_cpu(x: Array, w: Array, geometry: Geometry) -> Array:
    if geometry.upsampling is not None:
        x = _padded(x, geometry.pads, geometry.upsampling)
        geometry = geometry._replace(pads=((0, 0),) * len(geometry.pads), upsampling=None)
    if w.shape[1] == 1 < geometry.groups and math.prod(w.shape[2:]) <= MOST_SHIFTS:
        return _depthwise(
            jnp.repeat(x, len(w) // geometry.groups, -1) if len(w) > geometry.groups else x,
            w,
            geometry,
        )
    return _in_chunks(x, w, geometry)


def convolve(x: Array, w: Array, geometry: Geometry) -> Array:
    if (
        any(map(jax.export.is_symbolic_dim, x.shape))
        or x.dtype.itemsize < 4
        or not np.issubdtype(x.dtype, np.floating)
    ):
        return plain(x, w, geometry)
    if is_only_for_cpu():
        return on_cpu(x, w, geometry)
    return lax.platform_dependent(
        x, w, cpu=partial(on_cpu, geometry=geometry), default=partial(plain, geometry=geometry)
    )
