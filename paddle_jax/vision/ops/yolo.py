"""YOLOv3's head: its boxes and its loss."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array, lax

from paddle_jax._core.authoring.api import api
from paddle_jax._core.authoring.args import Name, as_ints
from paddle_jax._core.base.errors import require
from paddle_jax._core.engine.kernel import kernel
from paddle_jax._core.engine.tensor import Tensor


def _by_anchor(x: Array, anchors: int, classes: int) -> Array:
    require(
        x.ndim == 4 and x.shape[1] == anchors * (5 + classes),
        f"x needs {anchors * (5 + classes)} channels, got the shape {x.shape}",
    )
    return jnp.moveaxis(x.reshape(x.shape[0], anchors, 5 + classes, *x.shape[2:]), 2, -1)


def _centres(head: Array, stretch: float) -> Array:
    cells = np.moveaxis(np.indices(head.shape[2:4])[::-1], 0, -1).astype(head.dtype)
    return cells + jax.nn.sigmoid(head[..., :2]) * stretch - (stretch - 1) / 2


@kernel(differentiable=False)
def _yolo_box(
    x: Array,
    sizes: Array,
    *,
    anchors: Any,
    classes: int,
    floor: float,
    ratio: int,
    clip: bool,
    stretch: float,
    iou_factor: float | None,
) -> tuple[Array, Array]:
    priors = np.array(anchors, x.dtype).reshape(-1, 1, 1, 2)
    head = _by_anchor(x if iou_factor is None else x[:, len(priors) :], len(priors), classes)
    confidence = jax.nn.sigmoid(head[..., 4:5])
    if iou_factor is not None:
        confidence = (
            confidence ** (1 - iou_factor)
            * jax.nn.sigmoid(x[:, : len(priors), ..., None]) ** iou_factor
        )
    pixels = sizes[:, None, None, None, ::-1].astype(x.dtype)
    cell = pixels / np.array(x.shape[:1:-1], x.dtype)
    centre, half = (
        _centres(head, stretch) * cell,
        jnp.exp(head[..., 2:4]) * priors * cell / (2 * ratio),
    )
    corners = (
        [jnp.maximum(centre - half, 0), jnp.minimum(centre + half, pixels - 1)]
        if clip
        else [centre - half, centre + half]
    )
    parts = jnp.concatenate(corners, -1), confidence * jax.nn.sigmoid(head[..., 5:])
    boxes, scores = (lax.collapse(jnp.where(confidence < floor, 0, each), 1, 4) for each in parts)
    return boxes, scores


@api
def yolo_box(
    x: Tensor,
    img_size: Tensor,
    anchors: Sequence[int],
    class_num: int,
    conf_thresh: float,
    downsample_ratio: int,
    clip_bbox: bool = True,
    name: Name = None,
    scale_x_y: float = 1.0,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> tuple[Tensor, Tensor]:
    """Boxes in pixels and class scores; both are zero where the confidence is too low."""
    return _yolo_box(
        x,
        img_size,
        anchors=as_ints(anchors),
        classes=class_num,
        floor=conf_thresh,
        ratio=downsample_ratio,
        clip=clip_bbox,
        stretch=scale_x_y,
        iou_factor=iou_aware_factor if iou_aware else None,
    )


def _overlap(centre: Any, size: Any, other_centre: Any, other_size: Any) -> Array:
    sides = jnp.minimum(centre + size / 2, other_centre + other_size / 2) - jnp.maximum(
        centre - size / 2, other_centre - other_size / 2
    )
    shared = jnp.maximum(sides, 0).prod(-1)
    return shared / (size.prod(-1) + other_size.prod(-1) - shared)


@kernel
def _yolo_loss(
    x: Array,
    boxes: Array,
    labels: Array,
    weights: Array | None,
    *,
    anchors: Any,
    used: Any,
    classes: int,
    ignore: float,
    ratio: int,
    smooth: bool,
    stretch: float,
) -> Array:
    entropy = optax.sigmoid_binary_cross_entropy
    height, width = x.shape[2:]
    priors = jnp.array(anchors, x.dtype).reshape(-1, 2) / (ratio * height)
    slot_of = jnp.array([used.index(each) if each in used else -1 for each in range(len(priors))])
    slack = min(1 / classes, 1 / 40) * smooth

    def of_image(head: Array, truth: Array, label: Array, weight: Array) -> Array:
        centre, size = truth[:, :2], truth[:, 2:]
        valid = (size >= 1e-6).all(1)
        guess = (
            _centres(head[None], stretch)[0] / height,
            jnp.exp(head[..., 2:4]) * priors[np.array(used), None, None],
        )
        best = jnp.where(
            valid, _overlap(guess[0][..., None, :], guess[1][..., None, :], centre, size), 0
        ).max(-1)
        prior = _overlap(0, size[:, None], 0, priors).argmax(1)
        matched = valid & (slot_of[prior] >= 0)
        cell = (centre * jnp.array([width, height], x.dtype)).astype(jnp.int32)
        at = jnp.where(matched, slot_of[prior], len(used)), cell[:, 1], cell[:, 0]
        chosen = head[at]
        place = entropy(chosen[:, :2], centre * height - cell) + abs(
            chosen[:, 2:4] - jnp.log(jnp.where(valid[:, None], size, 1) / priors[prior])
        )
        kind = entropy(
            chosen[:, 5:], jax.nn.one_hot(label, classes, dtype=x.dtype) * (1 - 2 * slack) + slack
        )
        matches = jnp.where(matched, weight * (place.sum(1) * (2 - size.prod(1)) + kind.sum(1)), 0)
        goal = jnp.where(best > ignore, -1, 0).astype(x.dtype).at[at].set(weight, mode="drop")
        presence = jnp.where(
            goal > 1e-5,
            goal * jax.nn.softplus(-head[..., 4]),
            (goal > -0.5) * jax.nn.softplus(head[..., 4]),
        )
        return matches.sum() + presence.sum()

    return jax.vmap(of_image)(
        _by_anchor(x, len(used), classes),
        boxes,
        labels,
        jnp.ones(labels.shape, x.dtype) if weights is None else weights,
    )


@api
def yolo_loss(
    x: Tensor,
    gt_box: Tensor,
    gt_label: Tensor,
    anchors: Sequence[int],
    anchor_mask: Sequence[int],
    class_num: int,
    ignore_thresh: float,
    downsample_ratio: int,
    gt_score: Tensor | None = None,
    use_label_smooth: bool = True,
    name: Name = None,
    scale_x_y: float = 1.0,
) -> Tensor:
    """The loss of each image. `gt_box` holds centres and sizes, as shares of the image."""
    return _yolo_loss(
        x,
        gt_box.detach(),
        gt_label,
        None if gt_score is None else gt_score.detach(),
        anchors=as_ints(anchors),
        used=as_ints(anchor_mask),
        classes=class_num,
        ignore=ignore_thresh,
        ratio=downsample_ratio,
        smooth=use_label_smooth,
        stretch=scale_x_y,
    )
