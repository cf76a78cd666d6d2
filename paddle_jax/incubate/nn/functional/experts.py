"""Routing tokens in a mixture of experts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .... import tensor as ops
from ...._core.authoring.api import api
from ...._core.authoring.args import Name
from ...._core.base.hints import Hint
from ...._core.engine.tensor import Tensor
from ....nn import functional as F
from .dense import plus, refuse_given


@api
def int_bincount(x: Tensor, low: int, high: int, dtype: Any = None, name: Name = None) -> Tensor:
    """How often each integer from `low` up to `high` occurs."""
    return (
        (x.reshape([-1, 1]) == ops.arange(low, high, dtype=x.dtype)).sum(0).astype(dtype or x.dtype)
    )


@api
def moe_gate_dispatch(
    x: Tensor,
    gate_logits: Tensor,
    corr_bias: Any,
    k: int,
    capacity: int,
    use_pad: bool,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """Send each token to its `k` best experts, first choices first, until they are full.

    It returns the experts' inputs, the weights, each choice's row, the running counts of choices,
    and the chosen experts. A dropped choice has weight 0.
    """
    refuse_given("moe_gate_dispatch", use_pad=not use_pad)
    experts = gate_logits.shape[1]
    chosen = plus(gate_logits, corr_bias).topk(k)[1]
    votes = F.one_hot(chosen.T.flatten(), experts).astype("int64")
    queue = ((votes.cumsum(0) - 1) * votes).sum(1).reshape([k, -1])
    fits = queue < capacity
    rows = (chosen.T * capacity + queue).masked_fill(~fits, 0)
    sent = x.unsqueeze(0) * fits.unsqueeze(2).astype(x.dtype)
    y = ops.zeros([experts * capacity, x.shape[1]], x.dtype).index_add(
        rows.flatten(), 0, sent.flatten(0, 1)
    )
    weights = gate_logits.take_along_axis(chosen, 1).masked_fill(~fits.T, 0)
    return y, weights, rows.astype("int32"), votes.sum(0).cumsum(), chosen.astype("int32")


@api
def moe_combine(
    x: Tensor, combine_weights: Tensor, scatter_index: Tensor, name: Name = None
) -> Tensor:
    """For each token, the weighted sum of the rows of `x` that its choices went to."""
    return (
        x[scatter_index.reshape_as(combine_weights)] * combine_weights.unsqueeze(2).astype(x.dtype)
    ).sum(1)


@api
def expand_modality_expert_id(
    expert_id: Tensor,
    num_expert_per_modality: int,
    group_size: int,
    modality_offset: int,
    is_group_expert: bool,
    name: Name = None,
) -> Tensor:
    """Ids among one modality's experts as ids among those of two interleaved modalities."""
    if is_group_expert:
        expert_id = expert_id + ops.arange(expert_id.shape[1], dtype=expert_id.dtype) * group_size
    if num_expert_per_modality <= 0:
        return expert_id
    return (
        expert_id // num_expert_per_modality * 2 + modality_offset
    ) * num_expert_per_modality + expert_id % num_expert_per_modality


@api
def build_src_rank_and_local_expert_id(
    expert_num_global_tensor: Hint[Tensor],
    expert_num_global: Sequence[int],
    num_local_experts: int,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """For tokens sorted by expert, the rank of each one's expert and its number on that rank."""
    experts = ops.to_tensor(
        np.repeat(np.arange(len(expert_num_global)), expert_num_global), "int32"
    )
    return experts // num_local_experts, experts % num_local_experts


@api
def cal_aux_loss(
    gate_prob: Tensor,
    dispatch_mask: Tensor,
    tokens_mask: Any,
    dispatch_tokens_mask: Any,
    num_experts: int,
    use_group: bool,
    moe_k: int,
    clip_min: float,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """The load-balancing loss, the number of tokens, and the share that went to each expert."""
    refuse_given("cal_aux_loss", tokens_mask=tokens_mask, dispatch_tokens_mask=dispatch_tokens_mask)
    tokens = max(gate_prob.size / num_experts, clip_min)
    shares = dispatch_mask.astype(gate_prob.dtype).reshape([-1, gate_prob.shape[1]]).sum(0) / tokens
    loss = (gate_prob.sum(0) / tokens * shares).sum() * num_experts / (moe_k if use_group else 1)
    return loss, ops.full([], tokens, gate_prob.dtype), shares
