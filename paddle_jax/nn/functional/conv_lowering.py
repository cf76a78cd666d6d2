"""Convolutions of channels-last arrays, lowered by platform and shape.

XLA's CPU convolution has slow gradients, so there it is rewritten as matrix products or as shifted
multiply-adds. Accelerators keep XLA's own. Filters are [out, in / groups, *window].
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Sequence
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.backends.rewriting.storing import stored
from ..._core.base.place import is_only_for_cpu
from .conv_geometry import Geometry
from .conv_products import convolved, upsampled
from .layout import Pads, taps

MOST_SHIFTS = 49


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


def _padded(x: Array, pads: Pads, upsampling: Sequence[int] | None = None) -> Array:
    gaps = [each - 1 for each in upsampling or [1] * len(pads)]
    return lax.pad(
        x,
        jnp.zeros((), x.dtype),
        [(0, 0, 0), *((*pad, gap) for pad, gap in zip(pads, gaps, strict=True)), (0, 0, 0)],
    )


def _shifted_sum(x: Array, w: Array, geometry: Geometry) -> Array:
    x, unpadded = stored(_padded(x, geometry.pads)), ((0, 0),) * (x.ndim - 2)
    shifts = taps(x, w.shape[2:], geometry.strides, unpadded, geometry.dilations)
    rows = jnp.unstack(stored(w.reshape(len(w), -1).T))
    return functools.reduce(operator.add, map(operator.mul, shifts, rows))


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
    """The input's share is written for its transpose, the gradient."""
    (x, w), (dx, dw) = primals, tangents
    y = _depthwise(x, w, geometry)
    [of_input] = jax.linear_transpose(partial(_input_gradient, x.shape, w, geometry), y)(dx)
    return y, of_input + _shifted_sum(x, dw, geometry)


def on_cpu(x: Array, w: Array, geometry: Geometry) -> Array:
    if geometry.upsampling is not None:
        if geometry.groups == 1 == max(geometry.strides):
            return upsampled(x, w, geometry)
        x = _padded(x, geometry.pads, geometry.upsampling)
        geometry = geometry._replace(pads=((0, 0),) * len(geometry.pads), upsampling=None)
    if w.shape[1] == 1 < geometry.groups and math.prod(w.shape[2:]) <= MOST_SHIFTS:
        return _depthwise(
            jnp.repeat(x, len(w) // geometry.groups, -1) if len(w) > geometry.groups else x,
            w,
            geometry,
        )
    return convolved(x, w, geometry)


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
