"""The operators behind the losses."""

from __future__ import annotations

from .. import tensor as ops
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..nn import functional as F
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
    return cross_entropy_with_softmax(x, label, soft_label, False, True, ignore_index)[1]


@op("* X Label")
def sigmoid_cross_entropy_with_logits(
    x: Tensor,
    label: Tensor,
    pos_weight: Tensor | None = None,
    normalize: bool = False,
    ignore_index: int = -100,
) -> Tensor:
    counted = (label != ignore_index).astype(x.dtype)
    loss = (
        F.binary_cross_entropy_with_logits(x, label * counted, None, "none", pos_weight) * counted
    )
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


@op("* Logits Label LogitsLength LabelLength -> Loss")
def warpctc(
    logits: Tensor,
    label: Tensor,
    logits_length: Tensor,
    labels_length: Tensor,
    blank: int = 0,
    norm_by_times: bool = False,
) -> Tensor:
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
