"""The loss and the metric that models compute in their own `forward`."""

from __future__ import annotations

from typing import Any

from ... import tensor as ops
from ..._core.engine.tensor import Tensor
from ...nn import functional as F
from ..writer import refuse_if
from .registry import expansion


@expansion
def _cross_entropy(
    x: Tensor,
    label: Tensor,
    weight: Any,
    *,
    axis: int,
    ignore: int,
    reduction: str,
    soft: bool,
    softmax: bool = True,
    smoothing: float = 0.0,
) -> Any:
    refuse_if(soft or smoothing or weight is not None, "soft labels or weights")
    index = label if label.ndim == x.ndim else label.unsqueeze(axis)
    counted = index != ignore
    scores = F.log_softmax(x, axis) if softmax else x.log()
    own = ops.take_along_axis(scores, index * counted.astype(index.dtype), axis, False)
    loss = ops.where(counted, -own, ops.zeros_like(own))
    if reduction == "none":
        return loss if label.ndim == x.ndim else loss.squeeze(axis)
    if reduction == "sum":
        return loss.sum()
    return loss.mean() if ignore < 0 else loss.sum() / counted.astype(x.dtype).sum().clip(min=1)


@expansion
def _accuracy(scores: Tensor, label: Tensor, *, k: int) -> Any:
    hits = (scores.topk(k)[1] == label.astype("int64").reshape([-1, 1])).any(-1).astype("float32")
    return hits.mean(), hits.sum().astype("int32"), hits.numel().astype("int32")
