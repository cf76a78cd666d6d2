"""The operators behind the losses."""

from __future__ import annotations

from typing import Any

from .. import tensor as ops
from .._core.authoring.args import one_of
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from ..static.metrics import area_under_curve, counts_by_threshold
from .sequences import Lengths, padded
from .table import op, public

public(F, "label_smooth: * X PriorDist; log_loss: * Predicted Labels -> Loss")


@op("softmax_with_cross_entropy Logits Label -> Softmax Loss")
def cross_entropy_with_softmax(
    input: Tensor,
    label: Tensor,
    soft_label: bool = False,
    use_softmax: bool = True,
    numeric_stable_mode: Hint[bool] = True,
    ignore_index: int = -100,
    axis: int = -1,
) -> tuple[Tensor, Tensor]:
    log_probs = F.log_softmax(input, axis) if use_softmax else input.log()
    if soft_label:
        loss = -(label * log_probs).sum(axis, keepdim=True)
    else:
        label = (
            label.astype("int64")
            if label.ndim == input.ndim
            else label.astype("int64").unsqueeze(axis)
        )
        counted = label != ignore_index
        loss = ops.where(
            counted,
            -ops.take_along_axis(log_probs, label * counted.astype("int64"), axis, False),
            ops.zeros([], input.dtype),
        )
    return F.softmax(input, axis) if use_softmax else input.clone(), loss


@op("cross_entropy X Label -> Y")
def legacy_cross_entropy(
    x: Tensor, label: Tensor, soft_label: bool = False, ignore_index: int = -100
) -> Tensor:
    loss = cross_entropy_with_softmax(x, label, soft_label, False, True, ignore_index)[1]
    return loss if label.ndim == x.ndim else loss.squeeze(-1)


@op("* X Label -> Y XShape MatchX")
def cross_entropy2(x: Tensor, label: Tensor, ignore_index: int = -100) -> tuple[Any, ...]:
    loss = legacy_cross_entropy(x, label, False, ignore_index)
    matched = (-loss).exp() * (label != ignore_index).astype(x.dtype)
    return loss, ops.zeros([0, *x.shape], x.dtype), matched.reshape([*x.shape[:-1], 1])


@op("* X")
def identity_loss(x: Tensor, reduction: int = 1) -> Tensor:
    return (ops.sum, ops.mean, ops.assign)[reduction](x)


@op("hierarchical_sigmoid X Label W Bias PathTable PathCode")
def hsigmoid_loss(
    x: Tensor,
    label: Tensor,
    w: Tensor,
    bias: Tensor | None = None,
    path: Tensor | None = None,
    code: Tensor | None = None,
    num_classes: int = 2,
    is_sparse: bool = False,
) -> Tensor:
    return F.hsigmoid_loss(x, label, num_classes, w, bias, path, code, is_sparse)


@op("* Logits Label -> Softmax Loss")
def margin_cross_entropy(
    logits: Tensor,
    label: Tensor,
    return_softmax: Hint[bool] = False,
    ring_id: Hint[int] = 0,
    rank: Hint[int] = 0,
    nranks: int = 1,
    margin1: float = 1.0,
    margin2: float = 0.5,
    margin3: float = 0.0,
    scale: float = 64.0,
) -> tuple[Tensor, ...]:
    one_of(nranks, (1,), "nranks")
    margins = margin1, margin2, margin3, scale
    return F.margin_cross_entropy(logits, label, *margins, False, True, None)[::-1]


@op("* Predict Label StatPos StatNeg InsTagWeight -> AUC StatPosOut StatNegOut")
def auc(
    x: Tensor,
    label: Tensor,
    stat_pos: Tensor,
    stat_neg: Tensor,
    ins_tag_weight: Tensor | None = None,
    curve: str = "ROC",
    num_thresholds: int = 8191,
    slide_steps: int = 1,
) -> tuple[Tensor, ...]:
    """With `slide_steps`, a statistic holds a row for each step, their sum, and the steps."""
    one_of(curve, ("ROC",), "curve")
    counts = counts_by_threshold(x, label, num_thresholds, ins_tag_weight)
    before = ops.stack([stat_neg.flatten(), stat_pos.flatten()])
    if not slide_steps:
        after = total = before + counts
    else:
        steps = before[:, : -num_thresholds - 2].reshape([2, slide_steps, -1])
        is_oldest = ops.arange(slide_steps).unsqueeze(1) == before[0, -1] % slide_steps
        steps = ops.where(is_oldest, counts.unsqueeze(1), steps)
        total = steps.sum(1)
        after = ops.concat([steps.flatten(1), total, before[:, -1:] + 1], 1)
    return (
        area_under_curve(total),
        after[1].reshape(stat_pos.shape),
        after[0].reshape(stat_neg.shape),
    )


@op("* X Label")
def sigmoid_cross_entropy_with_logits(
    x: Tensor,
    label: Tensor,
    pos_weight: Tensor | None = None,
    normalize: bool = False,
    ignore_index: int = -100,
) -> Tensor:
    counted = (label != ignore_index).astype(x.dtype)
    # Unlike in the public function, `pos_weight` scales the logarithm whatever the label.
    weight = 1 if pos_weight is None else pos_weight
    loss = ((1 - label) * x - weight * F.log_sigmoid(x)) * counted
    return loss / counted.sum().clip(min=1e-5) if normalize else loss


@op("* X Label")
def bce_loss(input: Tensor, label: Tensor) -> Tensor:
    return F.binary_cross_entropy(input, label, reduction="none")


@op("* X Y -> Out Residual", shown=1)
def huber_loss(input: Tensor, label: Tensor, delta: float = 1.0) -> tuple[Tensor, Tensor]:
    return F.smooth_l1_loss(input, label, "none", delta), label - input


@op("* Logits Labels -> Loss")
def hinge_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return F.relu(1 - logits * (2 * labels - 1))


@op("* X Target -> Loss")
def kldiv_loss(
    x: Tensor, label: Tensor, reduction: str = "mean", log_target: bool = False
) -> Tensor:
    return F.kl_div(x, label, reduction, log_target)


@op("* X Label Weight -> Out Total_weight")
def nll_loss(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> tuple[Tensor, Tensor]:
    total = F.nll_loss(-ops.ones_like(input), label, weight, ignore_index, "sum")
    return F.nll_loss(input, label, weight, ignore_index, reduction), total * (reduction != "none")


@op("* Logits Label LogitsLength LabelLength Logits@LOD=logits_lod Label@LOD=label_lod -> Loss")
def warpctc(
    logits: Tensor,
    label: Tensor,
    logits_length: Any = None,
    labels_length: Any = None,
    blank: int = 0,
    norm_by_times: bool = False,
    *,
    logits_lod: Lengths = None,
    label_lod: Lengths = None,
) -> Tensor:
    if logits_length is None:
        logits, logits_length = padded(logits, logits_lod)
        label, labels_length = padded(label.flatten(), label_lod)
        logits = logits.moveaxis(0, 1)
    return F.ctc_loss(
        logits, label, logits_length, labels_length, blank, "none", norm_by_times
    ).unsqueeze(-1)


@op("* Out Indices Label -> Accuracy Correct Total")
def accuracy(x: Hint[Tensor], indices: Tensor, label: Tensor) -> tuple[Tensor, ...]:
    hits = (indices == label.reshape([-1, 1])).any(-1)
    return hits.astype("float32").mean(), hits.sum(dtype="int32"), hits.numel().astype("int32")


@op("* input label input_lengths label_lengths -> loss")
def warprnnt(
    input: Tensor,
    label: Tensor,
    input_lengths: Tensor,
    label_lengths: Tensor,
    blank: int = 0,
    fastemit_lambda: float = 0.0,
) -> Tensor:
    return F.rnnt_loss(input, label, input_lengths, label_lengths, blank, fastemit_lambda, "none")
