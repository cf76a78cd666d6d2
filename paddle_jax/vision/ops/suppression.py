"""Non-maximum suppression. How many boxes survive depends on the data, so the host does it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from paddle_jax._core.authoring.api import api
from paddle_jax._core.authoring.args import Name, as_ints
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.spec import Spec
from paddle_jax._core.engine.kernel import host_kernel
from paddle_jax._core.engine.state import in_dynamic_mode
from paddle_jax._core.engine.tensor import Tensor

_INT32 = np.dtype("int32")
_AT_ONCE = 32
"""How many boxes are compared with all the others in one step."""


def _overlaps(box: Any, others: Any, extra: int) -> Any:
    """Intersection over union; `extra` is 1 where coordinates count whole pixels."""

    def area(left: Any, top: Any, right: Any, bottom: Any) -> Any:
        width, height = right - left, bottom - top
        return np.where((width < 0) | (height < 0), 0, (width + extra) * (height + extra))

    a, b = (np.moveaxis(each, -1, 0).copy() for each in (box, others))
    shared = area(*map(np.maximum, a[:2], b[:2]), *map(np.minimum, a[2:], b[2:]))
    union = area(*a) + area(*b) - shared
    return shared / np.where(union > 0, union, 1)


def _ranked(scores: Any, floor: float = -np.inf, most: int = -1) -> Any:
    order = np.argsort(-scores, kind="stable")
    return order[scores[order] > floor][: most if most > -1 else None]


def _greedy(boxes: Any, order: Any, threshold: float, extra: int = 0, eta: float = 1.0) -> Any:
    kept: list[int] = []
    worst = np.zeros(len(order))
    while len(order):
        table = _overlaps(boxes[order[:_AT_ONCE], None], boxes[order], extra)
        for at, row in enumerate(table):
            if worst[at] <= threshold or not kept:
                kept.append(order[at])
                np.maximum(worst, row, out=worst)
                if eta < 1 and threshold > 0.5:
                    threshold *= eta
        remaining = np.flatnonzero(worst[_AT_ONCE:] <= threshold) + _AT_ONCE
        order, worst = order[remaining], worst[remaining]
    return np.array(kept, np.int64)


@host_kernel(lambda *_, **__: Spec((-1,), np.dtype("int64")))
def _nms(
    boxes: Any, scores: Any, labels: Any, *, threshold: float, categories: Any, top_k: int | None
) -> Any:
    order = np.arange(len(boxes)) if scores is None else np.argsort(-scores, kind="stable")
    if scores is None or labels is None:
        return _greedy(boxes, order, threshold)
    kept = np.unique(
        np.concatenate(
            [_greedy(boxes, order[labels[order] == each], threshold) for each in categories]
        )
    )
    return kept[np.argsort(-scores[kept], kind="stable")][:top_k]


@api
def nms(
    boxes: Tensor,
    iou_threshold: float = 0.3,
    scores: Tensor | None = None,
    category_idxs: Tensor | None = None,
    categories: Any = None,
    top_k: int | None = None,
) -> Tensor:
    """The indices of the boxes that no better box of their category overlaps."""
    require(
        boxes.ndim == 2 and boxes.shape[1] == 4,
        f"boxes must have the shape [n, 4], got {boxes.shape}",
    )
    require(
        category_idxs is None or categories is not None,
        "category_idxs needs categories",
        AssertionError,
    )
    return _nms(
        boxes,
        scores,
        category_idxs,
        threshold=iou_threshold,
        categories=None if categories is None else as_ints(categories),
        top_k=top_k,
    )


def _by_image(boxes: Any, scores: Any, counts: Any) -> Iterator[tuple[Any, Any]]:
    """Each image's boxes and scores, with the classes first."""
    if counts is None:
        boxes = np.broadcast_to(boxes[:, None], (*scores.shape, boxes.shape[-1]))
        return zip(boxes, scores, strict=True)
    parts = (np.split(each.swapaxes(0, 1), np.cumsum(counts)[:-1], 1) for each in (boxes, scores))
    return zip(*parts, strict=True)


def _detections(
    boxes: Any,
    scores: Any,
    background: int,
    most: int,
    choose: Callable[[Any, Any], tuple[Any, Any]],
    by_score: bool,
    counts: Any = None,
) -> tuple[Any, Any, Any]:
    """Rows of (label, score, box), their flat indices, and their number in each image.

    With `counts`, the first axis has the regions of all images, and each class has its own box.
    """
    rows, indices, seen = [], [], 0
    for corners, table in _by_image(boxes, scores, counts):
        found = [
            (label, *each)
            for label, line in enumerate(table)
            if label != background
            for each in zip(*choose(corners[label], line), strict=True)
        ]
        triples = np.array(found, np.float64).reshape(-1, 3)
        best = _ranked(triples[:, 2], most=most)
        label, index, score = triples[best if by_score else np.sort(best)].T
        chosen = corners[label.astype(int), index.astype(int)]
        rows.append(np.column_stack([label, score, chosen]).astype(boxes.dtype))
        indices.append(index + seen if counts is None else (index + seen) * len(table) + label)
        seen += table.shape[1]
    return (
        np.concatenate(rows),
        np.concatenate(indices).astype(_INT32)[:, None],
        np.array([len(each) for each in rows], _INT32),
    )


def _detection_specs(boxes: Spec, *_: Any, **__: Any) -> tuple[Spec, ...]:
    return Spec((-1, 6), boxes.dtype), Spec((-1, 1), _INT32), Spec((-1,), _INT32)


@host_kernel(_detection_specs, name="multiclass_nms3")
def multiclass_nms(
    boxes: Any,
    scores: Any,
    counts: Any,
    *,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    nms_threshold: float,
    normalized: bool,
    nms_eta: float,
    background_label: int,
) -> tuple[Any, ...]:
    def choose(corners: Any, line: Any) -> tuple[Any, Any]:
        kept = _greedy(
            corners,
            _ranked(line, score_threshold, nms_top_k),
            nms_threshold,
            int(not normalized),
            nms_eta,
        )
        kept = kept if counts is None else np.sort(kept)
        return kept, line[kept]

    return _detections(boxes, scores, background_label, keep_top_k, choose, False, counts)


@host_kernel(_detection_specs)
def _matrix_nms(
    boxes: Any,
    scores: Any,
    *,
    floors: tuple[float, float],
    most: tuple[int, int],
    sigma: float | None,
    background: int,
    extra: int,
) -> tuple[Any, ...]:
    def choose(corners: Any, line: Any) -> tuple[Any, Any]:
        order = _ranked(line, floors[0], most[0])
        overlap = np.tril(_overlaps(corners[order, None], corners[order], extra), -1)
        own = overlap.max(1, initial=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            decay = (
                (1 - overlap) / (1 - own)
                if sigma is None
                else np.exp((own**2 - overlap**2) * sigma)
            )
        decayed = line[order] * np.fmin.reduce(decay, 1, initial=1)
        return order[decayed > floors[1]], decayed[decayed > floors[1]]

    return _detections(boxes, scores, background, most[1], choose, True)


@api
def matrix_nms(
    bboxes: Tensor,
    scores: Tensor,
    score_threshold: float,
    post_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
    return_index: bool = False,
    return_rois_num: bool = True,
    name: Name = None,
) -> tuple[Any, ...]:
    """Decay the scores of overlapping boxes. Gives detections, counts and indices."""
    out, index, counts = _matrix_nms(
        bboxes,
        scores,
        floors=(score_threshold, post_threshold),
        most=(nms_top_k, keep_top_k),
        sigma=gaussian_sigma if use_gaussian else None,
        background=background_label,
        extra=int(not normalized),
    )
    return out, counts if return_rois_num else None, index if return_index else None


@host_kernel(
    lambda scores, *_, **__: (
        Spec((-1, 4), scores.dtype),
        Spec((-1, 1), scores.dtype),
        Spec((-1,), _INT32),
    )
)
def _generate_proposals(
    scores: Any,
    deltas: Any,
    sizes: Any,
    anchors: Any,
    variances: Any,
    *,
    most: tuple[int, int],
    threshold: float,
    least: float,
    eta: float,
    extra: int,
) -> tuple[Any, ...]:
    rois, chances = [], []
    for line, codes, (height, width, *_) in zip(scores, deltas, sizes, strict=True):
        line = line.transpose(1, 2, 0).ravel()
        order = _ranked(line, most=most[0] or -1)
        anchor, code = (
            anchors.reshape(-1, 4)[order],
            (codes.transpose(1, 2, 0).reshape(-1, 4) * variances.reshape(-1, 4))[order],
        )
        size = anchor[:, 2:] - anchor[:, :2] + extra
        centre, size = (
            anchor[:, :2] + size * (0.5 + code[:, :2]),
            size * np.exp(np.minimum(code[:, 2:], math.log(1000 / 16))),
        )
        boxes = np.hstack([centre - size / 2, centre + size / 2 - extra]).clip(
            0, np.array([width, height] * 2) - extra
        )
        kept = np.flatnonzero((boxes[:, 2:] - boxes[:, :2] + extra >= max(least, 1)).all(1))
        if threshold > 0:
            kept = _greedy(boxes, kept, threshold, extra, eta)[: most[1] if most[1] > 0 else None]
        rois.append(boxes[kept] if len(kept) else np.zeros((1, 4)))
        chances.append(line[order][kept] if len(kept) else np.zeros(1))
    return (
        np.concatenate(rois).astype(scores.dtype),
        np.concatenate(chances).astype(scores.dtype)[:, None],
        np.array([len(each) for each in rois], _INT32),
    )


@api
def generate_proposals(
    scores: Tensor,
    bbox_deltas: Tensor,
    img_size: Tensor,
    anchors: Tensor,
    variances: Tensor,
    pre_nms_top_n: int = 6000,
    post_nms_top_n: int = 1000,
    nms_thresh: float = 0.5,
    min_size: float = 0.1,
    eta: float = 1.0,
    pixel_offset: bool = False,
    return_rois_num: bool = False,
    name: Name = None,
) -> tuple[Any, ...]:
    """Faster R-CNN's region proposals: boxes, their scores and their number in each image."""
    rois, chances, counts = _generate_proposals(
        scores,
        bbox_deltas,
        img_size,
        anchors,
        variances,
        most=(pre_nms_top_n, post_nms_top_n),
        threshold=nms_thresh,
        least=min_size,
        eta=eta,
        extra=int(pixel_offset),
    )
    return rois, chances, counts if return_rois_num or in_dynamic_mode() else None
