"""Where a convolution's windows lie, in a channels-last array."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from jax import Array, lax

from .layout import Pads, window_counts


class Geometry(NamedTuple):
    strides: tuple[int, ...]
    pads: Pads
    dilations: tuple[int, ...]
    groups: int
    upsampling: tuple[int, ...] | None = None
    """The stride of a transposed convolution."""


class Axis(NamedTuple):
    """Tap k of window j meets element `start + j * stride + k * dilation` of `size`, or a zero."""

    size: int
    windows: int
    width: int
    start: int
    stride: int
    dilation: int
    upsampling: int = 1

    def shifted(self, x: Array, at: int, tap: int) -> Array:
        """What a tap meets along axis `at`."""
        first = self.start + tap * self.dilation
        span = (self.windows - 1) * self.stride + 1
        low, high = -first, first + span - x.shape[at]
        for amounts in (max(low, 0), max(high, 0), 0), (min(low, 0), min(high, 0), 0):
            if any(amounts):
                pads = [amounts if axis == at else (0, 0, 0) for axis in range(x.ndim)]
                x = lax.pad(x, np.zeros((), x.dtype), pads)
        return lax.slice_in_dim(x, 0, None, self.stride, at) if self.stride > 1 else x

    def mirrored(self) -> Axis:
        """For a stride of 1: which windows meet each element."""
        return Axis(
            self.windows, self.size, self.width, -self.start, self.upsampling, -self.dilation
        )

    def flipped(self) -> Axis:
        """With the taps in the opposite order."""
        last = self.start + (self.width - 1) * self.dilation
        return self._replace(start=last, dilation=-self.dilation)


def axes_of(x: Array, w: Array, geometry: Geometry) -> list[Axis]:
    sizes, window, (strides, pads, dilations, _, upsampling) = x.shape[1:-1], w.shape[2:], geometry
    upsampling = upsampling or (1,) * len(sizes)
    spread = [(size - 1) * each + 1 for size, each in zip(sizes, upsampling, strict=True)]
    counts, starts = window_counts(spread, window, strides, pads, dilations), [-e for e, _ in pads]
    return list(map(Axis, sizes, counts, window, starts, strides, dilations, upsampling))
