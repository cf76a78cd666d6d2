"""The operators of object detectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import tensor as ops
from .._core.authoring.args import one_of
from .._core.base.hints import Hint
from .._core.base.spec import Spec
from .._core.engine.kernel import host_kernel
from .._core.engine.tensor import Tensor
from ..vision import ops as vision
from ..vision.ops.suppression import multiclass_nms
from .sequences import Lengths, pieces
from .table import op

Floats = Sequence[float]


@op("* PriorBox PriorBoxVar TargetBox -> OutputBox")
def box_coder(
    prior_box: Tensor,
    prior_box_var: Tensor | None = None,
    target_box: Any = None,
    code_type: str = "encode_center_size",
    box_normalized: bool = True,
    axis: int = 0,
    variance: Floats = (),
) -> Tensor:
    return vision.box_coder(
        prior_box,
        list(variance) or None if prior_box_var is None else prior_box_var,
        target_box,
        code_type,
        box_normalized,
        axis,
    )


@op("* Input Image -> Boxes Variances")
def prior_box(
    input: Tensor,
    image: Tensor,
    min_sizes: Floats,
    max_sizes: Floats = (),
    aspect_ratios: Floats = (1.0,),
    variances: Floats = (0.1, 0.1, 0.2, 0.2),
    flip: bool = True,
    clip: bool = True,
    step_w: float = 0.0,
    step_h: float = 0.0,
    offset: float = 0.5,
    min_max_aspect_ratios_order: bool = False,
) -> Any:
    return vision.prior_box(
        input,
        image,
        min_sizes,
        list(max_sizes) or None,
        aspect_ratios,
        variances,
        flip,
        clip,
        [step_w, step_h],
        offset,
        min_max_aspect_ratios_order,
    )


def _counts(boxes: Tensor, boxes_num: Tensor | None, lengths: Lengths) -> Tensor:
    if boxes_num is not None:
        return boxes_num
    return (ops.shape(boxes)[:1] if lengths is None else ops.to_tensor(lengths)).astype("int32")


@op("* X ROIs RoisNum ROIs@LOD=lengths")
def roi_align(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor | None = None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
    *,
    lengths: Lengths = None,
) -> Tensor:
    return vision.roi_align(
        x,
        boxes,
        _counts(boxes, boxes_num, lengths),
        (pooled_height, pooled_width),
        spatial_scale,
        sampling_ratio,
        aligned,
    )


@op("* X ROIs RoisNum ROIs@LOD=lengths")
def roi_pool(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor | None = None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
    *,
    lengths: Lengths = None,
) -> Tensor:
    return vision.roi_pool(
        x, boxes, _counts(boxes, boxes_num, lengths), (pooled_height, pooled_width), spatial_scale
    )


@op("*,deformable_conv_v1 Input Offset Filter Mask -> Output")
def deformable_conv(
    x: Tensor,
    offset: Tensor,
    filter: Tensor,
    mask: Tensor | None = None,
    strides: Any = 1,
    paddings: Any = 0,
    dilations: Any = 1,
    deformable_groups: int = 1,
    groups: int = 1,
    im2col_step: Hint[int] = 64,
) -> Tensor:
    return vision.deform_conv2d(
        x, offset, filter, None, strides, paddings, dilations, deformable_groups, groups, mask
    )


@op("* X ImgSize -> Boxes Scores")
def yolo_box(
    x: Tensor,
    img_size: Tensor,
    anchors: Sequence[int],
    class_num: int,
    conf_thresh: float = 0.01,
    downsample_ratio: int = 32,
    clip_bbox: bool = True,
    scale_x_y: float = 1.0,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> Any:
    return vision.yolo_box(
        x,
        img_size,
        anchors,
        class_num,
        conf_thresh,
        downsample_ratio,
        clip_bbox,
        scale_x_y=scale_x_y,
        iou_aware=iou_aware,
        iou_aware_factor=iou_aware_factor,
    )


@op(
    "*,multiclass_nms,multiclass_nms2 BBoxes Scores RoisNum BBoxes@LOD=lengths"
    " -> Out Index NmsRoisNum"
)
def multiclass_nms3(
    bboxes: Tensor,
    scores: Tensor,
    rois_num: Tensor | None = None,
    score_threshold: float = 0.0,
    nms_top_k: int = -1,
    keep_top_k: int = -1,
    nms_threshold: float = 0.3,
    normalized: bool = True,
    nms_eta: float = 1.0,
    background_label: int = 0,
    *,
    lengths: Lengths = None,
) -> Any:
    return multiclass_nms(
        bboxes,
        scores,
        _counts(bboxes, rois_num, lengths) if scores.ndim == 2 else None,
        score_threshold=score_threshold,
        nms_top_k=nms_top_k,
        keep_top_k=keep_top_k,
        nms_threshold=nms_threshold,
        normalized=normalized,
        nms_eta=nms_eta,
        background_label=background_label,
    )


@op("* BBoxes Scores -> Out Index RoisNum")
def matrix_nms(
    bboxes: Tensor,
    scores: Tensor,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    post_threshold: float = 0.0,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
) -> tuple[Tensor, ...]:
    out, counts, index = vision.matrix_nms(
        bboxes,
        scores,
        score_threshold,
        post_threshold,
        nms_top_k,
        keep_top_k,
        use_gaussian,
        gaussian_sigma,
        background_label,
        normalized,
        True,
        True,
    )
    return out, index, counts


@op(
    "generate_proposals_v2 Scores BboxDeltas ImShape Anchors Variances "
    "pre_nms_topN=pre_nms_top_n post_nms_topN=post_nms_top_n -> RpnRois RpnRoiProbs RpnRoisNum"
)
def generate_proposals(
    scores: Tensor,
    bbox_deltas: Tensor,
    im_shape: Tensor,
    anchors: Tensor,
    variances: Tensor,
    pre_nms_top_n: int,
    post_nms_top_n: int,
    nms_thresh: float,
    min_size: float,
    eta: float,
    pixel_offset: bool = True,
) -> Any:
    return vision.generate_proposals(
        scores,
        bbox_deltas,
        im_shape,
        anchors,
        variances,
        pre_nms_top_n,
        post_nms_top_n,
        nms_thresh,
        min_size,
        eta,
        pixel_offset,
        True,
    )


@op("* X ROIs RoisNum ROIs@LOD=lengths")
def psroi_pool(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor | None = None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    output_channels: Hint[int] = 1,
    spatial_scale: float = 1.0,
    *,
    lengths: Lengths = None,
) -> Tensor:
    counts = _counts(boxes, boxes_num, lengths)
    return vision.psroi_pool(x, boxes, counts, (pooled_height, pooled_width), spatial_scale)


@op("* Boxes iou_threshold=threshold -> KeepBoxesIdxs")
def nms(x: Tensor, threshold: float = 1.0) -> Tensor:
    return vision.nms(x, threshold)


@op("yolov3_loss X GTBox GTLabel GTScore -> Loss")
def yolo_loss(
    x: Tensor,
    gt_box: Tensor,
    gt_label: Tensor,
    gt_score: Tensor | None = None,
    anchors: Sequence[int] = (),
    anchor_mask: Sequence[int] = (),
    class_num: int = 1,
    ignore_thresh: float = 0.7,
    downsample_ratio: int = 32,
    use_label_smooth: bool = True,
    scale_x_y: float = 1.0,
) -> Tensor:
    settings = anchors, anchor_mask, class_num, ignore_thresh, downsample_ratio
    return vision.yolo_loss(
        x, gt_box, gt_label, *settings, gt_score, use_label_smooth, None, scale_x_y
    )


@op("* Input ImInfo Input@LOD=lengths -> Output")
def box_clip(input: Tensor, im_info: Tensor, *, lengths: Lengths = None) -> Tensor:
    """A row of `im_info` holds an image's height, width and scale."""
    corners = ((im_info[:, :2] / im_info[:, 2:]).round() - 1).flip(1).tile([1, 2])
    parts = enumerate(pieces(input, lengths))
    return ops.concat([each.minimum(corners[at].astype(each.dtype)) for at, each in parts]).clip(0)


@op("* FpnRois RoisNum FpnRois@LOD=lengths -> MultiFpnRois MultiLevelRoIsNum RestoreIndex")
def distribute_fpn_proposals(
    fpn_rois: Tensor,
    rois_num: Tensor | None = None,
    min_level: int = 2,
    max_level: int = 5,
    refer_level: int = 4,
    refer_scale: int = 224,
    pixel_offset: bool = True,
    *,
    lengths: Lengths = None,
) -> tuple[Any, ...]:
    levels = min_level, max_level, refer_level, refer_scale
    boxes, order, counts = vision.distribute_fpn_proposals(
        fpn_rois, *levels, pixel_offset, _counts(fpn_rois, rois_num, lengths)
    )
    return boxes, counts, order


@op(
    """* MultiLevelRois MultiLevelScores MultiLevelRoIsNum MultiLevelRois@LOD=lengths
    post_nms_topN=post_nms_topn -> FpnRois RoisNum"""
)
def collect_fpn_proposals(
    multi_level_rois: Sequence[Tensor],
    multi_level_scores: Sequence[Tensor],
    multi_level_rois_num: Sequence[Tensor] | None,
    post_nms_topn: int,
    *,
    lengths: Sequence[Sequence[int]] = (),
) -> tuple[Tensor, Tensor]:
    """The best boxes of all levels, grouped by image, and how many each image has."""
    counts = multi_level_rois_num or [ops.to_tensor(each) for each in lengths]
    images = ops.arange(len(counts[0]))
    owners = ops.concat([images.repeat_interleave(each) for each in counts])
    best = ops.concat(multi_level_scores).flatten().argsort(-1, True, True)[:post_nms_topn]
    best = best[owners[best].argsort(-1, False, True)]
    kept = (owners[best] == images.unsqueeze(1)).sum(1, "int32")
    return ops.concat(multi_level_rois)[best], kept


@host_kernel(lambda x, **_: (Spec(x.shape[1:], np.dtype(np.int32)), Spec(x.shape[1:], x.dtype)))
def _greedy_matches(distances: Any, *, threshold: float) -> tuple[Any, Any]:
    """For each column its row, or -1. Those left over take their best, from `threshold` up."""
    rows, left = np.full(distances.shape[1], -1, np.int32), distances.copy()
    while left.max(initial=0) >= 1e-6:
        row, column = np.unravel_index(left.argmax(), left.shape)
        rows[column], left[row], left[:, column] = row, 0, 0
    if not len(distances):
        return rows, np.zeros(len(rows), distances.dtype)
    rows = np.where((rows < 0) & (distances.max(0) >= threshold), distances.argmax(0), rows)
    return rows.astype(np.int32), distances[rows, np.arange(len(rows))] * (rows >= 0)


@op("* DistMat DistMat@LOD=lengths -> ColToRowMatchIndices ColToRowMatchDist")
def bipartite_match(
    dist_mat: Tensor,
    match_type: str = "bipartite",
    dist_threshold: float = 0.5,
    *,
    lengths: Lengths = None,
) -> tuple[Tensor, ...]:
    is_strict = one_of(match_type, ("bipartite", "per_prediction"), "match_type") == "bipartite"
    threshold = np.inf if is_strict else dist_threshold
    found = [_greedy_matches(each, threshold=threshold) for each in pieces(dist_mat, lengths)]
    return tuple(ops.stack(list(each)) for each in zip(*found, strict=True))
