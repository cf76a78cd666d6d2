"""The operators of object detectors, and of the samplers that they use."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ... import tensor as ops
from ..._core.base.spec import Spec
from ..._core.engine.tensor import Tensor
from ...vision import ops as vision
from ..writer import Writer, refuse_if
from .registry import rule


def _floats(**attrs: Any) -> dict[str, float]:
    return {key: float(value) for key, value in attrs.items()}


@rule
def _nms(
    w: Writer, boxes: Any, scores: Any, labels: Any, *, threshold: Any, categories: Any, top_k: Any
) -> Any:
    if scores is None:
        return w.direct("nms", boxes, threshold=float(threshold))

    def among(rows: Tensor, boxes: Tensor, scores: Tensor) -> Tensor:
        order = rows[scores[rows].argsort(-1, True, True)]
        return order[vision.nms(boxes[order], threshold)]

    def kept(boxes: Tensor, scores: Tensor, labels: Tensor | None) -> Tensor:
        if labels is None:
            return among(ops.arange(ops.shape(scores)[0]), boxes, scores)
        groups = [(labels == each).nonzero()[:, 0] for each in dict.fromkeys(categories)]
        rows = ops.concat([among(each, boxes, scores) for each in groups]).sort()
        return rows[scores[rows].argsort(-1, True, True)][:top_k]

    refuse_if(not all(type(each) is int for each in (top_k or 0, *(categories or ()))), "tensors")
    return w.expand(kept, [boxes, scores, labels], {})


@rule
def _multiclass_nms3(w: Writer, *operands: Any, **attrs: Any) -> Any:
    attrs |= _floats(**{key: attrs[key] for key in ("score_threshold", "nms_threshold", "nms_eta")})
    attrs["normalized"] = bool(attrs["normalized"])
    return w.direct("multiclass_nms3", *operands, **attrs)


@rule
def _matrix_nms(
    w: Writer, *operands: Any, floors: Any, most: Any, sigma: Any, background: int, extra: int
) -> Any:
    return w.direct(
        "matrix_nms",
        *operands,
        **_floats(score_threshold=floors[0], post_threshold=floors[1], gaussian_sigma=sigma or 0),
        nms_top_k=most[0],
        keep_top_k=most[1],
        use_gaussian=sigma is not None,
        background_label=background,
        normalized=not extra,
    )


@rule
def _generate_proposals(
    w: Writer, *operands: Any, most: Any, threshold: float, least: float, eta: float, extra: int
) -> Any:
    return w.direct(
        "generate_proposals",
        *operands,
        **_floats(nms_thresh=threshold, min_size=least, eta=eta),
        pre_nms_top_n=most[0],
        post_nms_top_n=most[1],
        pixel_offset=bool(extra),
    )


def _counts(w: Writer, boxes: Any, counts: Any) -> Tensor:
    if counts is None:
        counts = w.sliced(w.op("shape64", boxes), [0], [0], [1], [])
    return w.tensor(counts, np.int32)


@rule
def _distribute_fpn_proposals(
    w: Writer, rois: Any, counts: Any, *, levels: Any, refer: Any, extra: int
) -> Any:
    order, *parts = map(w.like, w.expected)
    attrs = {"min_level": levels[0], "max_level": levels[1], "pixel_offset": bool(extra)}
    boxes, counts, order = w.add(
        "distribute_fpn_proposals",
        [rois, _counts(w, rois, counts)],
        [parts[: len(parts) // 2], parts[len(parts) // 2 :], order],
        attrs | {"refer_level": refer[0], "refer_scale": refer[1]},
    )
    return [order, *boxes, *counts]


def _regions(size: Any, scale: float) -> dict[str, Any]:
    return {"pooled_height": size[0], "pooled_width": size[1], "spatial_scale": float(scale)}


@rule
def _roi_align(
    w: Writer, x: Any, boxes: Any, counts: Any, *, ratio: int, aligned: bool, **geometry: Any
) -> Any:
    attrs = _regions(**geometry) | {"sampling_ratio": ratio, "aligned": bool(aligned)}
    return w.direct("roi_align", x, boxes, _counts(w, boxes, counts), **attrs)


@rule
def _roi_pool(w: Writer, x: Any, boxes: Any, counts: Any, **geometry: Any) -> Any:
    results = [w.like(w.expected[0]), w.like(Spec(w.expected[0].shape, np.dtype(np.int64)))]
    operands = [x, boxes, _counts(w, boxes, counts)]
    return w.add("roi_pool", operands, results, _regions(**geometry))[0]


@rule
def _yolo_box(
    w: Writer,
    x: Any,
    sizes: Any,
    *,
    anchors: Any,
    classes: int,
    floor: float,
    ratio: int,
    clip: bool,
    stretch: float,
    iou_factor: float | None,
) -> Any:
    return w.direct(
        "yolo_box",
        x,
        w.tensor(sizes, np.int32),
        **_floats(conf_thresh=floor, scale_x_y=stretch, iou_aware_factor=iou_factor or 0),
        anchors=anchors,
        class_num=classes,
        downsample_ratio=ratio,
        clip_bbox=bool(clip),
        iou_aware=iou_factor is not None,
    )


@rule
def _prior_box(
    w: Writer, x: Any, image: Any, *, sizes: Any, variance: Any, clip: bool, steps: Any, offset: Any
) -> Any:
    """Paddle's operator derives the sizes itself, so each is asked for as the last of its own."""
    like = w.expected[0].spec
    columns = []
    for width, height in sizes:
        count = 1 if math.isclose(width / height, 1, abs_tol=1e-6) else 2
        results = [w.like(like._replace(shape=(*like.shape[:2], count, 4))) for _ in range(2)]
        attrs = _floats(step_w=steps[0], step_h=steps[1], offset=offset) | {
            "min_sizes": [math.sqrt(width * height)],
            "max_sizes": [],
            "aspect_ratios": [width / height],
            "variances": list(map(float, variance)),
            "flip": False,
            "clip": bool(clip),
            "min_max_aspect_ratios_order": False,
        }
        found = w.add("prior_box", [x, image], results, attrs)
        columns.append([w.sliced(each, [2], [count - 1], [count], []) for each in found])
    return [w.op("concat", list(each), w.ints([2])) for each in zip(*columns, strict=True)]


@rule
def _box_coder(
    w: Writer, prior: Any, variance: Any, target: Any, *, encode: bool, extra: int, axis: int
) -> Any:
    if variance is not None:
        variance = w.op("expand", w.tensor(variance, w.expected[0].dtype), w.op("shape64", prior))
    code = "encode_center_size" if encode else "decode_center_size"
    attrs = {"code_type": code, "box_normalized": not extra, "axis": axis, "variance": []}
    return w.direct("box_coder", prior, variance, target, **attrs)


@rule
def _deformable_conv(
    w: Writer, *operands: Any, stride: Any, padding: Any, dilation: Any, parts: int, groups: int
) -> Any:
    geometry = {"strides": stride, "paddings": padding, "dilations": dilation}
    return w.direct(
        "deformable_conv",
        *operands,
        **geometry,
        deformable_groups=parts,
        groups=groups,
        im2col_step=1,
    )


@rule
def _grid_sample(w: Writer, x: Any, grid: Any, *, mode: str, padding: str, corners: bool) -> Any:
    attrs = {"mode": mode, "padding_mode": padding, "align_corners": bool(corners)}
    return w.direct("grid_sample", x, grid, **attrs)


@rule
def _affine_grid(w: Writer, theta: Any, *, sizes: Any, corners: bool) -> Any:
    batch = w.sliced(w.op("shape64", theta), [0], [0], [1], [0])
    return w.direct("affine_grid", theta, w.ints([batch, 1, *sizes]), align_corners=bool(corners))
