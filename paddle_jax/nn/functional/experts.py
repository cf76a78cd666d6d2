"""Sorting tokens by the experts that they are routed to, and back."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ... import tensor as ops
from ..._core.authoring.api import api
from ..._core.authoring.args import Name
from ..._core.base.errors import unsupported
from ..._core.base.hints import Hint
from ..._core.engine.tensor import Tensor


def _rows(x: Tensor, index: Tensor) -> Tensor:
    """The rows of `x`, and zeros for an index of -1."""
    return ops.concat([x, ops.zeros([1, *x.shape[1:]], x.dtype)])[index]


@api
def moe_permute(
    hidden_states: Tensor,
    scale: Tensor | None,
    expert_routemap_topk: Tensor,
    expert_prob_topk: Tensor,
    num_experts: int,
    tokens_per_expert: Sequence[int],
    padding_alignment: int,
    do_gather: bool = True,
    using_ue8m0_scale: Hint[bool] = False,
    return_expert_indices: bool = False,
    override_buffer_size: int = -1,
    name: Name = None,
) -> tuple[Tensor, ...]:
    """The tokens of each expert in turn, padded with zeros to a multiple of `padding_alignment`.

    It also gives each token's row for each expert or -1, and the rows' probabilities and scales.
    """
    if return_expert_indices or override_buffer_size != -1:
        raise unsupported(
            "moe_permute with return_expert_indices or override_buffer_size",
            "give tokens_per_expert",
        )
    sizes = -(-np.array(tokens_per_expert) // padding_alignment) * padding_alignment
    chosen = expert_routemap_topk.unsqueeze(-1) == ops.arange(num_experts, dtype="int32")
    is_routed = chosen.any(1)
    places = is_routed.astype("int64").cumsum(0) - 1 + ops.to_tensor(sizes.cumsum() - sizes)
    rowmap = ops.where(is_routed, places, -1)

    def unzipped(values: Tensor, empty: float) -> Tensor:
        # Pairs that are not routed land in a spare last row.
        rows = ops.full([int(sizes.sum()) + 1], empty, values.dtype)
        return ops.index_put(rows, (rowmap,), values.expand(rowmap.shape))[:-1]

    tokens = unzipped(ops.arange(len(rowmap)).unsqueeze(1), -1)
    chances = (expert_prob_topk.unsqueeze(-1) * chosen.astype(expert_prob_topk.dtype)).sum(1)
    return (
        _rows(hidden_states, tokens) if do_gather else hidden_states[:0],
        rowmap.astype("int32"),
        unzipped(chances, 0).unsqueeze(1),
        ops.zeros([0]) if scale is None else _rows(scale, tokens),
    )


@api
def moe_unpermute(
    hidden_states_unzipped: Tensor,
    zipped_expertwise_rowmap: Tensor,
    expert_routemap_topk: Tensor,
    token_prob_unzipped: Tensor,
    total_zipped_tokens: Hint[int],
    num_experts: Hint[int],
    using_mix_precision: Hint[bool] = True,
    using_weighted_combine: bool = False,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """The sum of each token's rows, in float32, and the probabilities of its experts."""
    rows = _rows(hidden_states_unzipped.astype("float32"), zipped_expertwise_rowmap)
    chances = _rows(token_prob_unzipped.flatten(), zipped_expertwise_rowmap)
    total = (rows * chances.unsqueeze(-1) if using_weighted_combine else rows).sum(1)
    in_order = ops.take_along_axis(chances, expert_routemap_topk.clip(min=0), 1)
    in_order = ops.where(expert_routemap_topk < 0, 0.0, in_order)
    return total.astype(hidden_states_unzipped.dtype), in_order
