"""Multi-head attention with PyTorch's parameters, masks and results."""

from __future__ import annotations

from typing import Any

from ... import nn
from ... import tensor as ops
from ..._core.base.dtype import DType, default_dtype
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...nn import functional as F
from ...nn.functional.sdpa import attention_in_steps
from ...nn.initializer import XavierNormal
from .functional import linear
from .layers import Linear


def _additive(mask: Tensor, dtype: DType) -> Any:
    """True in a boolean mask means that the position is hidden."""
    return mask.astype(dtype) * ops.finfo(dtype).min if mask.dtype.kind == "b" else mask


@export
class MultiheadAttention(nn.Layer):
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(dtype=dtype or default_dtype().label)
        require(
            embed_dim % num_heads == 0, "embed_dim must be divisible by num_heads", AssertionError
        )
        self.embed_dim, self.kdim, self.vdim, self.num_heads, self.head_dim = (
            embed_dim,
            kdim or embed_dim,
            vdim or embed_dim,
            num_heads,
            embed_dim // num_heads,
        )
        self.dropout, self.batch_first, self.add_zero_attn = dropout, batch_first, add_zero_attn
        packed = self._qkv_same_embed_dim = self.kdim == self.vdim == embed_dim

        def make(wanted: bool, *shape: int, **options: Any) -> Any:
            return self.create_parameter(shape, device=device, **options) if wanted else None

        self.in_proj_weight, self.in_proj_bias = (
            make(packed, 3 * embed_dim, embed_dim),
            make(packed and bias, 3 * embed_dim, is_bias=True),
        )
        self.q_proj_weight, self.k_proj_weight, self.v_proj_weight = (
            make(not packed, embed_dim, size) for size in (embed_dim, self.kdim, self.vdim)
        )
        self.q_proj_bias, self.k_proj_bias, self.v_proj_bias = (
            make(bias and not packed, embed_dim, is_bias=True) for _ in range(3)
        )
        self.out_proj = Linear(embed_dim, embed_dim, bias, device, self._dtype)
        self.bias_k, self.bias_v = (
            make(add_bias_kv, 1, 1, embed_dim, is_bias=True, default_initializer=XavierNormal())
            for _ in range(2)
        )

    def _projected(self, *inputs: Tensor) -> list[Tensor]:
        weights = (
            self.in_proj_weight.chunk(3)
            if self._qkv_same_embed_dim
            else (self.q_proj_weight, self.k_proj_weight, self.v_proj_weight)
        )
        biases = (
            (self.q_proj_bias, self.k_proj_bias, self.v_proj_bias)
            if self.in_proj_bias is None
            else self.in_proj_bias.chunk(3)
        )
        found = list(map(linear, inputs, weights, biases))
        for at, extra in ((1, self.bias_k), (2, self.bias_v)):
            row = ops.zeros_like(found[at][:, :1])
            found[at] = ops.concat(
                [found[at], *([] if extra is None else [row + extra]), *[row] * self.add_zero_attn],
                1,
            )
        return [
            each.reshape([0, 0, self.num_heads, self.head_dim]).transpose([0, 2, 1, 3])
            for each in found
        ]

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        single = query.ndim == 2
        inputs = [
            each.unsqueeze(0) if single else each if self.batch_first else each.swapaxes(0, 1)
            for each in (query, key, value)
        ]
        q, k, v = self._projected(*inputs)
        length = inputs[1].shape[1]
        if is_causal and attn_mask is None:
            attn_mask = ops.ones([q.shape[2], length], "bool").triu(1)
        masks = (
            []
            if attn_mask is None
            else [
                attn_mask.reshape(
                    [-1, self.num_heads if attn_mask.ndim == 3 else 1, *attn_mask.shape[-2:]]
                )
            ]
        )
        masks += [] if key_padding_mask is None else [key_padding_mask.reshape([-1, 1, 1, length])]
        padding = [0] * 7 + [k.shape[2] - length]
        heads, weights = attention_in_steps(
            q,
            k,
            v,
            masks,
            as_bias=lambda mask, dtype: F.pad(_additive(mask, dtype), padding),
            finish=lambda weights: F.dropout(weights, self.dropout, training=self.training),
        )
        output = self.out_proj(heads.transpose([0, 2, 1, 3]).flatten(2))
        weights = weights.mean(1) if average_attn_weights else weights
        output = output[0] if single else output if self.batch_first else output.swapaxes(0, 1)
        return output, (weights[0] if single else weights) if need_weights else None
