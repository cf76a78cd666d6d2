"""Convolutions of channels-last arrays, lowered by platform and shape.

XLA's CPU convolution has slow gradients, so there it is rewritten as matrix products or as shifted
multiply-adds. Accelerators keep XLA's own. Filters are [*window, in / groups, out].
"""

from __future__ import annotations

from typing import NamedTuple

from jax import Array, lax

from .layout import Pads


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


def convolve(x: Array, w: Array, geometry: Geometry) -> Array:
    return plain(x, w, geometry)
