"""Pooling over regions of interest. Each is a product with a row and a column matrix."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from paddle_jax import nn
from paddle_jax._core.authoring.api import api
from paddle_jax._core.authoring.args import Name, spread
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.faults import fault
from paddle_jax._core.base.namespace import export
from paddle_jax._core.engine.kernel import kernel
from paddle_jax._core.engine.tensor import Tensor

REGIONS_AT_ONCE = 16


def _per_region(
    pool: Callable[[Array, Array], Array], x: Array, boxes: Array, counts: Array | None
) -> Array:
    require(
        x.ndim == 4 and boxes.shape[1:] == (4,),
        f"expected an NCHW tensor and [n, 4] boxes, got {x.shape} and {boxes.shape}",
    )
    if counts is None:
        require(x.shape[0] == 1, "a batch of several images needs boxes_num")
        counts = jnp.array([boxes.shape[0]])
    if x.size == 0 or boxes.shape[0] == 0:
        one = jax.eval_shape(
            pool, jnp.zeros((x.shape[1], 1, 1), x.dtype), jnp.zeros(4, boxes.dtype)
        )
        return jnp.zeros((boxes.shape[0], *one.shape), x.dtype)
    fault(counts.sum() != boxes.shape[0], "boxes_num must add up to the number of boxes")
    images = jnp.searchsorted(jnp.cumsum(counts), jnp.arange(boxes.shape[0]), side="right")
    return lax.map(
        jax.checkpoint(lambda each: pool(x[each[0]], each[1])),
        (images, lax.stop_gradient(boxes)),
        batch_size=REGIONS_AT_ONCE,
    )


def _rounded(x: Array) -> Array:
    return lax.round(x, lax.RoundingMethod.AWAY_FROM_ZERO)


def _sampling(start: Array, extent: Array, bins: int, size: int, ratio: int) -> Array:
    """[bins, size]: the mean of the interpolation weights of each bin's samples."""
    step = extent / bins
    count = ratio if ratio > 0 else jnp.maximum(jnp.ceil(step), 0).astype(jnp.int32)
    starts, cells = (
        start + jnp.arange(bins, dtype=start.dtype) * step,
        jnp.arange(size, dtype=start.dtype),
    )

    def add(sample: Any, total: Array) -> Array:
        at = (starts + (jnp.asarray(sample, start.dtype) + 0.5) * step / count)[:, None]
        return total + jnp.where(
            (at >= -1) & (at <= size), jnp.maximum(1 - abs(at.clip(0, size - 1) - cells), 0), 0
        )

    return lax.fori_loop(0, count, add, jnp.zeros((bins, size), start.dtype)) / jnp.maximum(
        count, 1
    )


@kernel
def _roi_align(
    x: Array,
    boxes: Array,
    counts: Array | None,
    *,
    size: tuple[int, int],
    scale: float,
    ratio: int,
    aligned: bool,
) -> Array:
    def pool(image: Array, box: Array) -> Array:
        box = box.astype(x.dtype) * scale - 0.5 * aligned
        extent = box[2:] - box[:2] if aligned else jnp.maximum(box[2:] - box[:2], 1)
        rows, columns = (
            _sampling(box[1 - at], extent[1 - at], size[at], image.shape[1 + at], ratio)
            for at in (0, 1)
        )
        return jnp.einsum("ih,chw,jw->cij", rows, image, columns)

    return _per_region(pool, x, boxes, counts)


def _covered(start: Array, step: Array, bins: int, size: int, origin: Any = 0) -> Array:
    """[bins, size]: the cells that each bin touches."""
    edges, cells = (
        (jnp.arange(bins + 1, dtype=step.dtype) * step + start)[:, None],
        jnp.arange(size) - origin,
    )
    return (cells >= jnp.floor(edges[:-1])) & (cells < jnp.ceil(edges[1:]))


@kernel
def _roi_pool(
    x: Array, boxes: Array, counts: Array | None, *, size: tuple[int, int], scale: float
) -> Array:
    def best(values: Array, covered: Array) -> Array:
        masked = jnp.where(covered, values[..., None, :], -jnp.inf)
        return jnp.take_along_axis(masked, masked.argmax(-1, keepdims=True), -1)[..., 0].swapaxes(
            1, 2
        )

    def pool(image: Array, box: Array) -> Array:
        box = _rounded(box * scale)
        extent = jnp.maximum(box[2:] - box[:2] + 1, 1)
        rows, columns = (
            _covered(
                0 * box[0], extent[1 - at] / size[at], size[at], image.shape[1 + at], box[1 - at]
            )
            for at in (0, 1)
        )
        return jnp.where(rows.any(1)[:, None] & columns.any(1), best(best(image, columns), rows), 0)

    return _per_region(pool, x, boxes, counts)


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

    return _per_region(pool, x, boxes, counts)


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
