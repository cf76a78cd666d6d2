"""Metrics as ops of a Program."""

from __future__ import annotations

from .. import tensor as ops
from .._core.authoring.args import check_kind, one_of
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_state
from ..metric import accuracy
from .input import create_global_var

__all__ = ["accuracy"]


def area_under_curve(counts: Tensor) -> Tensor:
    """The area under the ROC curve, from negatives and positives counted by threshold."""
    false, true = counts.astype("float64").flip(1).cumsum(1).unbind()
    negatives, positives = counts.astype("float64").flip(1).unbind()
    pairs = false[-1] * true[-1]
    return (negatives * (true - positives / 2)).sum() / ops.maximum(pairs, ops.ones_like(pairs))


def counts_by_threshold(
    input: Tensor, label: Tensor, num_thresholds: int, weight: Tensor | None
) -> Tensor:
    """A row for the negative samples and one for the positive ones. A weight of 0 drops all."""
    size = num_thresholds + 1
    bins = (input[:, -1].detach() * num_thresholds).astype("int64") + size * (
        label.reshape([-1]) > 0
    ).astype("int64")
    counts = ops.scatter_nd(bins.unsqueeze(1), ops.ones_like(bins), [2 * size]).reshape([2, size])
    return counts if weight is None else counts * (weight.reshape([-1])[0] != 0).astype("int64")


@export
def auc(
    input: Tensor,
    label: Tensor,
    curve: str = "ROC",
    num_thresholds: int = 4095,
    topk: int = 1,
    slide_steps: int = 1,
    ins_tag_weight: Tensor | None = None,
) -> tuple[Tensor, Tensor, list[Tensor]]:
    """The AUC of all batches so far, that of the last `slide_steps`, and the counts."""
    one_of(curve, ("ROC",), "curve")
    one_of(topk, (1,), "topk")
    check_kind(input, "f", "auc")
    check_kind(label, "i", "auc")
    size = num_thresholds + 1
    counts = counts_by_threshold(input, label, num_thresholds, ins_tag_weight)
    total = create_global_var([2, size], 0, "int64")
    set_state(total, total + counts)
    recent = total
    if slide_steps:
        window = create_global_var([slide_steps, 2, size], 0, "int64")
        set_state(window, ops.concat([window[1:], counts.unsqueeze(0)]))
        recent = window.sum(0)
    return (
        area_under_curve(total),
        area_under_curve(recent),
        [recent[1:], recent[:1], total[1:], total[:1]],
    )
