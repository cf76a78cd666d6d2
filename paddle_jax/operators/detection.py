"""The operators of object detectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import tensor as ops
from .._core.base.errors import unsupported
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..vision import ops as vision
from ..vision.ops.suppression import multiclass_nms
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


def _counts(boxes: Tensor, boxes_num: Tensor | None) -> Tensor:
    return ops.shape(boxes)[:1].astype("int32") if boxes_num is None else boxes_num


@op("* X ROIs RoisNum")
def roi_align(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor | None = None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> Tensor:
    return vision.roi_align(
        x,
        boxes,
        _counts(boxes, boxes_num),
        (pooled_height, pooled_width),
        spatial_scale,
        sampling_ratio,
        aligned,
    )


@op("* X ROIs RoisNum")
def roi_pool(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor | None = None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
) -> Tensor:
    return vision.roi_pool(
        x, boxes, _counts(boxes, boxes_num), (pooled_height, pooled_width), spatial_scale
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


@op("* BBoxes Scores RoisNum -> Out Index NmsRoisNum")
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
) -> Any:
    if rois_num is not None:
        raise unsupported("multiclass_nms3(rois_num=...)", "give boxes of shape [batch, boxes, 4]")
    return multiclass_nms(
        bboxes,
        scores,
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
