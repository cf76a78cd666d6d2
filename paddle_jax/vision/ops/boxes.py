"""Anchors, box codes and the assignment of boxes to pyramid levels."""

from __future__ import annotations

import math
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from paddle_jax._core.authoring.api import api
from paddle_jax._core.authoring.args import Name, one_of
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.spec import Spec
from paddle_jax._core.engine.convert import as_tensor
from paddle_jax._core.engine.kernel import host_kernel, kernel
from paddle_jax._core.engine.tensor import Tensor

from ..._core.base.hints import Hint


@kernel(differentiable=False)
def _prior_box(
    x: Array, image: Array, *, sizes: Any, variance: Any, clip: bool, steps: Any, offset: float
) -> tuple[Array, Array]:
    cells, pixels = np.array(x.shape[:1:-1]), np.array(image.shape[:1:-1])
    centres = (np.moveaxis(np.indices(x.shape[2:])[::-1], 0, -1)[:, :, None] + offset) * (
        steps if all(steps) else pixels / cells
    )
    boxes = np.concatenate(
        [(centres + sign * np.array(sizes) / 2) / pixels for sign in (-1, 1)], -1
    )
    return jnp.asarray(boxes.clip(0, 1) if clip else boxes, x.dtype), jnp.broadcast_to(
        jnp.array(variance, x.dtype), boxes.shape
    )


@api
def prior_box(
    input: Tensor,
    image: Tensor,
    min_sizes: Any,
    max_sizes: Any = None,
    aspect_ratios: Any = [1.0],
    variance: Any = [0.1, 0.1, 0.2, 0.2],
    flip: bool = False,
    clip: bool = False,
    steps: Any = [0.0, 0.0],
    offset: float = 0.5,
    min_max_aspect_ratios_order: bool = False,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """SSD's anchors for each cell of a feature map, and their variances."""
    require(np.size(steps) == 2, "steps is (step_w, step_h)")
    ratios = [1.0]
    for ratio in np.ravel(aspect_ratios).tolist():
        if not np.isclose(ratio, ratios, 0, 1e-6).any():
            ratios += [ratio, 1 / ratio] if flip else [ratio]
    largest = [each for each in np.ravel(max_sizes or []).tolist() if each > 0]
    sizes = []
    for at, least in enumerate(np.ravel(min_sizes).tolist()):
        shapes = [(least * math.sqrt(ratio), least / math.sqrt(ratio)) for ratio in ratios]
        if largest:
            side = math.sqrt(least * largest[at])
            shapes.insert(1 if min_max_aspect_ratios_order else len(shapes), (side, side))
        sizes += shapes
    return _prior_box(
        input, image, sizes=sizes, variance=variance, clip=clip, steps=steps, offset=offset
    )


@kernel(differentiable=False)
def _box_coder(
    prior: Array, variance: Array | None, target: Array, *, encode: bool, extra: int, axis: int
) -> Array:
    variance = jnp.broadcast_to(1 if variance is None else variance, prior.shape).astype(
        prior.dtype
    )
    if not encode and axis == 1:
        prior, variance = prior[:, None], variance[:, None]
    size = prior[..., 2:] - prior[..., :2] + extra
    centre = prior[..., :2] + size / 2
    if encode:
        low, high = target[:, None, :2], target[:, None, 2:]
        return (
            jnp.concatenate(
                [((low + high) / 2 - centre) / size, jnp.log(abs((high - low + extra) / size))], -1
            )
            / variance
        )
    code = target * variance
    centre, size = code[..., :2] * size + centre, jnp.exp(code[..., 2:]) * size
    return jnp.concatenate([centre - size / 2, centre + size / 2 - extra], -1)


@api
def box_coder(
    prior_box: Tensor,
    prior_box_var: Any,
    target_box: Tensor,
    code_type: str = "encode_center_size",
    box_normalized: bool = True,
    axis: int = 0,
    name: Name = None,
) -> Tensor:
    """Boxes as offsets from anchors, or the reverse."""
    encode = one_of(code_type, ("encode_center_size", "decode_center_size"), "code_type")[0] == "e"
    require(
        target_box.ndim == 3 - encode,
        f"{code_type} takes {3 - encode}-D target boxes, got {target_box.shape}",
    )
    return _box_coder(
        prior_box,
        None if prior_box_var is None else as_tensor(prior_box_var),
        target_box,
        encode=encode,
        extra=int(not box_normalized),
        axis=axis,
    )


def _level_specs(
    rois: Spec, counts: Hint[Spec | None], *, levels: tuple[int, int], **_: Any
) -> tuple[Spec, ...]:
    count, integer = levels[1] - levels[0] + 1, np.dtype("int32")
    return (
        Spec((-1, 1), integer),
        *[Spec((-1, 4), rois.dtype)] * count,
        *[Spec((-1,), integer)] * count,
    )


@host_kernel(_level_specs)
def _distribute_fpn_proposals(
    rois: Any, counts: Any, *, levels: tuple[int, int], refer: tuple[int, int], extra: int
) -> tuple[Any, ...]:
    counts = np.array([len(rois)]) if counts is None else counts
    require(counts.sum() == len(rois), f"rois_num adds up to {counts.sum()}, for {len(rois)} boxes")
    sides = rois[:, 2:] - rois[:, :2]
    scale = np.sqrt(np.where((sides < 0).any(1), 0, (sides + extra).prod(1)))
    level = np.floor(np.log2(scale / refer[1] + 1e-6) + refer[0]).clip(*levels)
    image = np.repeat(np.arange(len(counts)), counts)
    chosen = [level == each for each in range(levels[0], levels[1] + 1)]
    restore = np.argsort(np.argsort(level, kind="stable")).astype("int32")[:, None]
    return (
        restore,
        *(rois[each] for each in chosen),
        *(np.bincount(image[each], minlength=len(counts)).astype("int32") for each in chosen),
    )


@api(in_graphs="float")
def distribute_fpn_proposals(
    fpn_rois: Tensor,
    min_level: int,
    max_level: int,
    refer_level: int,
    refer_scale: int,
    pixel_offset: bool = False,
    rois_num: Tensor | None = None,
    name: Name = None,
) -> tuple[Any, ...]:
    """The boxes of each level, the index that restores their order, and their counts by image."""
    require(
        0 < min_level < max_level < min_level + 99,
        "there are 2 to 99 levels, and the first is at least 1",
        AssertionError,
    )
    restore, *rest = _distribute_fpn_proposals(
        fpn_rois,
        rois_num,
        levels=(min_level, max_level),
        refer=(refer_level, refer_scale),
        extra=int(pixel_offset),
    )
    return rest[: len(rest) // 2], restore, None if rois_num is None else rest[len(rest) // 2 :]
