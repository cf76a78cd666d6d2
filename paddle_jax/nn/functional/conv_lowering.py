"""Convolutions of channels-last arrays, lowered by platform and shape.

XLA's CPU convolution has slow gradients, so there it is rewritten as matrix products or as shifted
multiply-adds. Accelerators keep XLA's own. Filters are [*window, in / groups, out].
"""

from __future__ import annotations

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from .layout import Pads, taps


class Geometry(NamedTuple):
    strides: tuple[int, ...]
    pads: Pads
    dilations: tuple[int, ...]
    groups: int


def plain(
    x: Array, w: Array, geometry: Geometry, upsampling: tuple[int, ...] | None = None
) -> Array:
    axes = "DHW"[5 - x.ndim :]
    return lax.conv_general_dilated(
        x,
        w,
        geometry.strides,
        geometry.pads,
        upsampling,
        geometry.dilations,
        (f"N{axes}C", f"{axes}IO", f"N{axes}C"),
        geometry.groups,
    )


def _as_product(x: Array, w: Array, geometry: Geometry) -> Array:
    columns = jnp.concatenate(taps(x, w.shape[:-2], *geometry[:3]), -1)
    return (columns.reshape(-1, columns.shape[-1]) @ w.reshape(-1, w.shape[-1])).reshape(
        *columns.shape[:-1], -1
    )


def _as_shifts(x: Array, w: Array, geometry: Geometry) -> Array:
    shifted = taps(x, w.shape[:-2], *geometry[:3])
    return sum(each * row for each, row in zip(shifted, w.reshape(len(shifted), -1), strict=True))


def convolve(x: Array, w: Array, geometry: Geometry) -> Array:
    if geometry.groups == 1:
        return _as_product(x, w, geometry)
    return _as_shifts(x, w, geometry)
