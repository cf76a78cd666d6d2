"""Pooling over regions of interest."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from paddle_jax import nn
from paddle_jax._core.authoring.api import api
from paddle_jax._core.authoring.args import Name, spread
from paddle_jax._core.backends.forms import NUMBERS, Form
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.faults import fault
from paddle_jax._core.base.namespace import export
from paddle_jax._core.engine.kernel import kernel
from paddle_jax._core.engine.tensor import Tensor

from .region_sums import Weights, gradient_in_numpy, region_sums, sums_in_numpy

REGIONS_AT_ONCE = 16


def _is_empty(x: Array, boxes: Array) -> bool:
    return x.size == 0 or boxes.shape[0] == 0


def _images_of(x: Array, boxes: Array, counts: Array | None) -> Array:
    """The image that each box is in."""
    require(
        x.ndim == 4 and boxes.shape[1:] == (4,),
        f"expected an NCHW tensor and [n, 4] boxes, got {x.shape} and {boxes.shape}",
    )
    if counts is None:
        require(x.shape[0] == 1, "a batch of several images needs boxes_num")
        counts = jnp.array([boxes.shape[0]])
    if not _is_empty(x, boxes):
        fault(counts.sum() != boxes.shape[0], "boxes_num must add up to the number of boxes")
    return jnp.searchsorted(jnp.cumsum(counts), jnp.arange(boxes.shape[0]), side="right")


def _rounded(x: Array) -> Array:
    return lax.round(x, lax.RoundingMethod.AWAY_FROM_ZERO)


def _python_loop(start: int, stop: int, step: Callable[[int, Any], Any], value: Any) -> Any:
    return functools.reduce(lambda value, at: step(at, value), range(start, stop), value)


def _sampling(xp: Any, start: Array, extent: Array, bins: int, size: int, ratio: int) -> Array:
    """[boxes, bins, size]: the mean of the interpolation weights of each bin's samples."""
    step, dtype = extent[:, None, None] / bins, start.dtype
    counts = (
        xp.full_like(step, ratio) if ratio > 0 else xp.where(xp.isfinite(step), xp.ceil(step), 0)
    )
    starts = start[:, None, None] + xp.arange(bins, dtype=dtype)[:, None] * step
    cells, divisor = xp.arange(size, dtype=dtype), xp.maximum(counts, 1)

    def add(sample: Any, total: Any) -> Array:
        at = starts + (xp.asarray(sample, dtype) + 0.5) * step / divisor
        is_taken = (at >= -1) & (at <= size) & (sample < counts)
        return total + xp.where(is_taken, xp.maximum(1 - abs(at.clip(0, size - 1) - cells), 0), 0)

    loop, most = _python_loop if xp is np else lax.fori_loop, counts.max().astype(int)
    return loop(1, ratio if ratio > 0 else most, add, add(0, 0)) / divisor


def _align_weights(
    xp: Any,
    x: Array,
    boxes: Array,
    images: Any,
    *,
    size: tuple[int, int],
    scale: float,
    ratio: int,
    aligned: bool,
) -> Weights:
    boxes = boxes.astype(x.dtype) * scale - 0.5 * aligned
    extents = boxes[:, 2:] - boxes[:, :2]
    extents = extents if aligned else xp.maximum(extents, 1)
    rows, columns = (
        _sampling(xp, boxes[:, 1 - at], extents[:, 1 - at], size[at], x.shape[2 + at], ratio)
        for at in (0, 1)
    )
    return Weights(images, rows, columns)


def _weights_in_numpy(x: Any, boxes: Any, counts: Any, **attrs: Any) -> Weights:
    counts = [len(boxes)] if counts is None else counts
    images = np.arange(len(x)).repeat(np.reshape(counts, len(x)))
    if x.ndim != 4 or boxes.shape != (len(images), 4) or x.dtype.kind != "f":
        raise ValueError("the kernel says what is wrong")
    return _align_weights(np, x, boxes, images, **attrs)


@kernel(
    in_numpy=Form(
        lambda x, *where, **attrs: sums_in_numpy(x, _weights_in_numpy(x, *where, **attrs)),
        lambda _, dy, x, *where, **attrs: [
            gradient_in_numpy(dy, x, _weights_in_numpy(x, *where, **attrs))
        ],
        dtypes=NUMBERS,
        passes=0,
        compile_seconds=0.5,
    )
)
def _roi_align(x: Array, boxes: Array, counts: Array | None, **attrs: Any) -> Array:
    images = _images_of(x, boxes, counts)
    if _is_empty(x, boxes):
        return jnp.zeros((boxes.shape[0], x.shape[1], *attrs["size"]), x.dtype)
    return region_sums(x, _align_weights(jnp, x, lax.stop_gradient(boxes), images, **attrs))


def _bin_edges(start: Array, step: Array, bins: int) -> tuple[Array, Array]:
    """Along a new last axis, the first cell that each bin touches and the one after its last."""
    edges = jnp.arange(bins + 1, dtype=step.dtype) * step[..., None] + start
    return jnp.floor(edges[..., :-1]), jnp.ceil(edges[..., 1:])


@kernel
def _roi_pool(
    x: Array, boxes: Array, counts: Array | None, *, size: tuple[int, int], scale: float
) -> Array:
    images = _images_of(x, boxes, counts)[:, None, None]
    if _is_empty(x, boxes):
        return jnp.zeros((boxes.shape[0], x.shape[1], *size), x.dtype)
    boxes = _rounded(lax.stop_gradient(boxes) * scale)
    extents = jnp.maximum(boxes[:, 2:] - boxes[:, :2] + 1, 1)
    (top, bottom), (left, right) = (
        [
            jnp.expand_dims(edge + boxes[:, 1 - at, None], 2 - at).clip(0, length).astype(int)
            for edge in _bin_edges(jnp.zeros((), boxes.dtype), extents[:, 1 - at] / bins, bins)
        ]
        for at, (bins, length) in enumerate(zip(size, x.shape[2:], strict=True))
    )
    pixels, widest = jnp.moveaxis(x, 1, -1).reshape(-1, x.shape[1]), (right - left).max()

    def cell(down: Any, across: Any) -> tuple[Array, Array]:
        """Of each bin, and past its end the last one."""
        row, column = jnp.minimum(top + down, bottom - 1), jnp.minimum(left + across, right - 1)
        at = ((images * x.shape[2] + row) * x.shape[3] + column).astype(np.int32)
        values = lax.stop_gradient(pixels).at[at].get(mode="clip")
        return values, jnp.broadcast_to(at[..., None], values.shape)

    def keep_larger(number: Array, best: tuple[Array, Array]) -> tuple[Array, Array]:
        values, at = cell(*jnp.divmod(number, widest))
        is_larger = (values > best[0]) | jnp.isnan(values)
        return jnp.where(is_larger, values, best[0]), jnp.where(is_larger, at, best[1])

    _, at = lax.fori_loop(1, (bottom - top).max() * widest, keep_larger, cell(0, 0))
    found = jnp.take_along_axis(pixels, at.reshape(-1, x.shape[1]), 0, mode="clip")
    has_cells = ((top < bottom) & (left < right))[..., None]
    return jnp.moveaxis(jnp.where(has_cells, found.reshape(at.shape), 0), -1, 1)


def _covered(start: Array, step: Array, bins: int, size: int) -> Array:
    """[bins, size]: the cells that each bin touches."""
    low, high = _bin_edges(start, step, bins)
    return (jnp.arange(size) >= low[:, None]) & (jnp.arange(size) < high[:, None])


@kernel
def _psroi_pool(
    x: Array, boxes: Array, counts: Array | None, *, size: tuple[int, int], scale: float
) -> Array:
    require(
        x.shape[1] % math.prod(size) == 0,
        f"{x.shape[1]} channels are not a multiple of the output size {size}",
    )

    def pool(image: Array, box: Array) -> Array:
        start = _rounded(box[:2]) * scale
        extent = jnp.maximum((_rounded(box[2:]) + 1) * scale - start, 0.1)
        masks = (
            _covered(
                start[1 - at], extent[1 - at] / size[at], size[at], image.shape[1 + at]
            ).astype(x.dtype)
            for at in (0, 1)
        )
        rows, columns = (mask / jnp.maximum(mask.sum(1, keepdims=True), 1) for mask in masks)
        return jnp.einsum(
            "ih,cijhw,jw->cij", rows, image.reshape(-1, *size, *image.shape[1:]), columns
        )

    images = _images_of(x, boxes, counts)
    if _is_empty(x, boxes):
        return jnp.zeros((boxes.shape[0], x.shape[1] // math.prod(size), *size), x.dtype)
    return lax.map(
        jax.checkpoint(lambda each: pool(x[each[0]], each[1])),
        (images, lax.stop_gradient(boxes)),
        batch_size=REGIONS_AT_ONCE,
    )


@api
def roi_align(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor | None,
    output_size: Any,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = True,
    name: Name = None,
) -> Tensor:
    """The mean of bilinear samples in each bin of each box."""
    return _roi_align(
        x,
        boxes.detach(),
        boxes_num,
        size=spread(output_size, 2, "output_size"),
        scale=spatial_scale,
        ratio=sampling_ratio,
        aligned=aligned,
    )


@api
def roi_pool(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor | None,
    output_size: Any,
    spatial_scale: float = 1.0,
    name: Name = None,
) -> Tensor:
    """The maximum of each bin of each box."""
    return _roi_pool(
        x,
        boxes.detach(),
        boxes_num,
        size=spread(output_size, 2, "output_size"),
        scale=spatial_scale,
    )


@api
def psroi_pool(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor | None,
    output_size: Any,
    spatial_scale: float = 1.0,
    name: Name = None,
) -> Tensor:
    """The mean of each bin, from channels that belong to that bin alone."""
    size = spread(output_size, 2, "output_size")
    require(min(size) > 0, f"output_size must be positive, got {output_size}")
    require(
        boxes_num is None or boxes_num.size == x.shape[0] or -1 in (boxes_num.size, x.shape[0]),
        f"boxes_num needs a count for each of the {x.shape[0]} images",
    )
    return _psroi_pool(x, boxes.detach(), boxes_num, size=size, scale=spatial_scale)


class _RegionLayer(nn.Layer):
    def __init__(self, output_size: Any, spatial_scale: float = 1.0) -> None:
        super().__init__()
        self._output_size, self._spatial_scale = output_size, spatial_scale


@export
class RoIAlign(_RegionLayer):
    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor, aligned: bool = True) -> Tensor:
        return roi_align(
            x, boxes, boxes_num, self._output_size, self._spatial_scale, aligned=aligned
        )


@export
class RoIPool(_RegionLayer):
    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor) -> Tensor:
        return roi_pool(x, boxes, boxes_num, self._output_size, self._spatial_scale)


@export
class PSRoIPool(_RegionLayer):
    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor) -> Tensor:
        return psroi_pool(x, boxes, boxes_num, self._output_size, self._spatial_scale)
