# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from collections.abc import Sequence
from paddle_jax._core.authoring.args import Name
from paddle_jax._core.engine.tensor import Tensor
from typing import Any
from typing import overload

from . import boxes as boxes
from . import deformable as deformable
from . import files as files
from . import region_sums as region_sums
from . import regions as regions
from . import suppression as suppression
from . import yolo as yolo
from paddle_jax.vision.models.parts import ConvNormActivation as ConvNormActivation
from paddle_jax.vision.ops.deformable import DeformConv2D as DeformConv2D
from paddle_jax.vision.ops.regions import PSRoIPool as PSRoIPool
from paddle_jax.vision.ops.regions import RoIAlign as RoIAlign
from paddle_jax.vision.ops.regions import RoIPool as RoIPool
from paddle_jax.vision.ops.boxes import distribute_fpn_proposals as distribute_fpn_proposals
from paddle_jax.vision.ops.suppression import generate_proposals as generate_proposals
from paddle_jax.vision.ops.suppression import matrix_nms as matrix_nms
from paddle_jax.vision.ops.suppression import nms as nms
from paddle_jax.vision.ops.boxes import prior_box as prior_box
from paddle_jax.vision.ops.files import read_file as read_file

def box_coder(prior_box: Tensor, prior_box_var: Any, target_box: Tensor, code_type: str = 'encode_center_size', box_normalized: bool = True, axis: int = 0, name: Name = None, *, dim: int = 0, dims: int = 0) -> Tensor:
    """Boxes as offsets from anchors, or the reverse."""
def decode_jpeg(x: Tensor, mode: str = 'unchanged', name: Name = None) -> Tensor:
    """A CHW image from the bytes of a JPEG file."""
def deform_conv2d(x: Tensor, offset: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Any = 1, padding: Any = 0, dilation: Any = 1, deformable_groups: int = 1, groups: int = 1, mask: Tensor | None = None, name: Name = None) -> Tensor:
    """Deformable convolution; version 2 if `mask` is given."""
def psroi_pool(x: Tensor, boxes: Tensor, boxes_num: Tensor | None, output_size: Any, spatial_scale: float = 1.0, name: Name = None) -> Tensor:
    """The mean of each bin, from channels that belong to that bin alone."""
def roi_align(x: Tensor, boxes: Tensor, boxes_num: Tensor | None, output_size: Any, spatial_scale: float = 1.0, sampling_ratio: int = -1, aligned: bool = True, name: Name = None) -> Tensor:
    """The mean of bilinear samples in each bin of each box."""
def roi_pool(x: Tensor, boxes: Tensor, boxes_num: Tensor | None, output_size: Any, spatial_scale: float = 1.0, name: Name = None) -> Tensor:
    """The maximum of each bin of each box."""
def yolo_box(x: Tensor, img_size: Tensor, anchors: Sequence[int], class_num: int, conf_thresh: float, downsample_ratio: int, clip_bbox: bool = True, name: Name = None, scale_x_y: float = 1.0, iou_aware: bool = False, iou_aware_factor: float = 0.5) -> tuple[Tensor, Tensor]:
    """Boxes in pixels and class scores; both are zero where the confidence is too low."""
def yolo_loss(x: Tensor, gt_box: Tensor, gt_label: Tensor, anchors: Sequence[int], anchor_mask: Sequence[int], class_num: int, ignore_thresh: float, downsample_ratio: int, gt_score: Tensor | None = None, use_label_smooth: bool = True, name: Name = None, scale_x_y: float = 1.0) -> Tensor:
    """The loss of each image. `gt_box` holds centres and sizes, as shares of the image."""
