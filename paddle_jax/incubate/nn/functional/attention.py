"""Attention and rotary embeddings."""

from __future__ import annotations

import math
from typing import Any

from .... import tensor as ops
from ...._core.authoring.api import api
from ...._core.authoring.args import Name
from ...._core.base.errors import require
from ...._core.base.hints import Hint
from ...._core.engine.tensor import Tensor
from ....nn import functional as F
from ....nn.functional.sdpa import attention_in_steps
from .dense import fused_feedforward, normalized, plus, refuse_given


def softmax_mask_fuse(x: Tensor, mask: Tensor, name: Name = None) -> Tensor:
    """softmax(x + mask)."""
    return F.softmax(x + mask)


def softmax_mask_fuse_upper_triangle(x: Tensor) -> Tensor:
    """A softmax in which no row sees later columns."""
    return F.softmax(x.masked_fill(ops.ones(x.shape[-2:], "bool").triu(1), -math.inf))


@api
def fused_rotary_position_embedding(
    q: Tensor,
    k: Any = None,
    v: Any = None,
    sin: Any = None,
    cos: Any = None,
    position_ids: Any = None,
    use_neox_rotary_style: bool = True,
    time_major: bool = False,
    rotary_emb_base: float = 10000.0,
) -> tuple[Any, ...]:
    """Rotate [batch, length, heads, width] tensors: adjacent pairs in NeoX style, else halves."""
    length, width = q.shape[0 if time_major else 1], q.shape[-1]
    if sin is None or cos is None:
        require(
            use_neox_rotary_style and position_ids is None,
            "without sin and cos, only the NeoX style without position_ids is defined",
            AssertionError,
        )
        angles = ops.arange(length, dtype="float32").unsqueeze(1) * rotary_emb_base ** (
            -(ops.arange(width) // 2 * 2).astype("float32") / width
        )
        sin, cos = angles.sin(), angles.cos()
    tables = [each.reshape([-1, width]) for each in (sin, cos)]
    sin, cos = (
        (each[None, :length] if position_ids is None else each[position_ids]).unsqueeze(2)
        for each in tables
    )
    sin, cos = (each.swapaxes(0, 1) if time_major else each for each in (sin, cos))

    def rotated(x: Tensor) -> Tensor:
        if use_neox_rotary_style:
            turned = ops.stack([-x[..., 1::2], x[..., ::2]], -1).flatten(-2)
        else:
            turned = ops.concat([-x[..., width // 2 :], x[..., : width // 2]], -1)
        return (x * cos + turned * sin).astype(x.dtype)

    return tuple(None if each is None else rotated(each) for each in (q, k, v))


@api
def variable_length_memory_efficient_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    seq_lens: Tensor,
    kv_seq_lens: Tensor,
    mask: Any = None,
    scale: float | None = None,
    causal: bool = False,
    pre_cache_length: int = 0,
) -> Tensor:
    """Attention of padded [batch, heads, length, width] tensors. Padding gives zeros."""
    refuse_given(
        "variable_length_memory_efficient_attention", pre_cache_length=pre_cache_length != 0
    )
    rows, columns = ops.arange(query.shape[2]).unsqueeze(1), ops.arange(key.shape[2])
    queries, keys = (
        each.astype("int64").reshape([-1, 1, 1, 1]) for each in (seq_lens, kv_seq_lens)
    )
    visible = (columns < keys) & (columns <= rows) if causal else columns < keys
    key, value = (
        each.repeat_interleave(query.shape[1] // each.shape[1], 1) for each in (key, value)
    )
    output, _ = attention_in_steps(query, key, value, [mask], scale=scale or None, visible=visible)
    return output.masked_fill(rows >= queries, 0)


@api
def masked_multihead_attention(
    x: Tensor,
    cache_kv: Any = None,
    bias: Any = None,
    src_mask: Any = None,
    cum_offsets: Any = None,
    sequence_lengths: Any = None,
    rotary_tensor: Any = None,
    beam_cache_offset: Any = None,
    qkv_out_scale: Any = None,
    out_shift: Any = None,
    out_smooth: Any = None,
    seq_len: Hint[int] = 1,
    rotary_emb_dims: Hint[int] = 0,
    use_neox_rotary_style: Hint[bool] = False,
    compute_dtype: Hint[str] = "default",
    out_scale: float = -1,
    quant_round_type: Hint[int] = 1,
    quant_max_bound: Hint[float] = 127.0,
    quant_min_bound: Hint[float] = -127.0,
) -> tuple[Any, ...]:
    """One decoding step: the new key and value are written to `cache_kv`, which `x` attends to."""
    refuse_given(
        "masked_multihead_attention",
        cum_offsets=cum_offsets,
        rotary_tensor=rotary_tensor,
        beam_cache_offset=beam_cache_offset,
        qkv_out_scale=qkv_out_scale,
        out_shift=out_shift,
        out_smooth=out_smooth,
        out_scale=out_scale > 0,
    )
    require(
        src_mask is not None or sequence_lengths is not None,
        "the position needs src_mask or sequence_lengths",
    )
    _, batch, heads, length, width = cache_kv.shape
    packed = (
        plus(x, None if bias is None else bias.flatten())
        .reshape([batch, 3, heads, 1, width])
        .swapaxes(0, 1)
    )
    now = (
        src_mask.shape[-1] - 1
        if sequence_lengths is None
        else sequence_lengths.astype("int64").reshape([-1, 1, 1, 1])
    )
    positions = ops.arange(length)
    ops.assign(ops.where(positions.unsqueeze(1) == now, packed[1:], cache_kv), cache_kv)
    mask = (
        None
        if src_mask is None
        else F.pad(src_mask, [0, 0, 0, 0, 0, 0, 0, length - src_mask.shape[-1]])
    )
    output, _ = attention_in_steps(
        packed[0], cache_kv[0], cache_kv[1], [mask], visible=positions <= now
    )
    return output.reshape([batch, -1]), cache_kv, None


@api
def blha_get_max_len(
    seq_lens_encoder: Tensor, seq_lens_decoder: Tensor, batch_size: Tensor
) -> tuple[Tensor, ...]:
    """The longest of each list of lengths. The length of `batch_size` says how many count."""
    return tuple(
        each[: batch_size.shape[0]].max().reshape([1])
        for each in (seq_lens_encoder, seq_lens_decoder)
    )


@api
def fused_multi_head_attention(
    x: Tensor,
    qkv_weight: Tensor,
    linear_weight: Tensor,
    pre_layer_norm: bool = False,
    pre_ln_scale: Any = None,
    pre_ln_bias: Any = None,
    ln_scale: Any = None,
    ln_bias: Any = None,
    pre_ln_epsilon: float = 1e-5,
    qkv_bias: Any = None,
    linear_bias: Any = None,
    cache_kv: Any = None,
    attn_mask: Any = None,
    dropout_rate: float = 0.5,
    attn_dropout_rate: float = 0.5,
    ln_epsilon: float = 1e-5,
    training: bool = True,
    mode: str = "upscale_in_train",
    ring_id: int = -1,
    add_residual: bool = True,
    num_heads: int = -1,
    transpose_qkv_wb: bool = False,
    name: Name = None,
) -> Any:
    """The self-attention half of a Transformer layer; with `cache_kv`, the longer cache too."""
    refuse_given("fused_multi_head_attention", ring_id=ring_id != -1)
    heads = num_heads if transpose_qkv_wb else qkv_weight.shape[1]
    y = normalized(x, pre_ln_scale, pre_ln_bias, pre_ln_epsilon)[0] if pre_layer_norm else x
    y = F.linear(
        y,
        qkv_weight if transpose_qkv_wb else qkv_weight.flatten(0, 2).T,
        None if qkv_bias is None else qkv_bias.flatten(),
    )
    packed = y.unflatten(-1, [3, heads, -1]).transpose([2, 0, 3, 1, 4])
    cache = packed[1:] if cache_kv is None else ops.concat([cache_kv, packed[1:]], 3)
    y, _ = attention_in_steps(
        packed[0],
        cache[0],
        cache[1],
        [attn_mask],
        finish=lambda weights: F.dropout(weights, attn_dropout_rate, training=training, mode=mode),
    )
    y = F.linear(y.swapaxes(1, 2).flatten(2), linear_weight, linear_bias)
    y = plus(F.dropout(y, dropout_rate, training=training, mode=mode), x if add_residual else None)
    y = y if pre_layer_norm else normalized(y, ln_scale, ln_bias, ln_epsilon)[0]
    return y if cache_kv is None else (y, cache)


@api
def fused_multi_transformer(
    x: Tensor,
    ln_scales: Any,
    ln_biases: Any,
    qkv_weights: Any,
    qkv_biases: Any,
    linear_weights: Any,
    linear_biases: Any,
    ffn_ln_scales: Any,
    ffn_ln_biases: Any,
    ffn1_weights: Any,
    ffn1_biases: Any,
    ffn2_weights: Any,
    ffn2_biases: Any,
    pre_layer_norm: bool = True,
    epsilon: float = 1e-5,
    residual_alpha: float = 1.0,
    cache_kvs: Any = None,
    beam_offset: Any = None,
    pre_caches: Any = None,
    seq_lens: Any = None,
    rotary_embs: Any = None,
    time_step: Any = None,
    attn_mask: Any = None,
    dropout_rate: float = 0.0,
    rotary_emb_dims: Hint[int] = 0,
    activation: str = "gelu",
    training: bool = False,
    mode: str = "upscale_in_train",
    trans_qkvw: bool = True,
    ring_id: int = -1,
    norm_type: str = "layernorm",
    use_neox_rotary_style: Hint[bool] = False,
    gqa_group_size: int = -1,
    name: Name = None,
) -> Tensor:
    """A stack of Transformer layers, from a list of each weight."""
    refuse_given(
        "fused_multi_transformer",
        residual_alpha=residual_alpha != 1,
        cache_kvs=cache_kvs,
        beam_offset=beam_offset,
        pre_caches=pre_caches,
        seq_lens=seq_lens,
        rotary_embs=rotary_embs,
        time_step=time_step,
        norm_type=norm_type != "layernorm",
        gqa_group_size=gqa_group_size > 0,
    )
    common = {
        "pre_layer_norm": pre_layer_norm,
        "training": training,
        "mode": mode,
        "ring_id": ring_id,
    }
    for at, qkv in enumerate(qkv_weights):
        ln_bias, qkv_bias, linear_bias, ffn_ln_bias, ffn1_bias, ffn2_bias = (
            each[at] if each else None
            for each in (
                ln_biases,
                qkv_biases,
                linear_biases,
                ffn_ln_biases,
                ffn1_biases,
                ffn2_biases,
            )
        )
        x = fused_multi_head_attention(
            x,
            qkv if trans_qkvw else qkv.transpose([1, 2, 3, 0]),
            linear_weights[at],
            pre_ln_scale=ln_scales[at],
            pre_ln_bias=ln_bias,
            ln_scale=ln_scales[at],
            ln_bias=ln_bias,
            pre_ln_epsilon=epsilon,
            qkv_bias=qkv_bias,
            linear_bias=linear_bias,
            attn_mask=attn_mask,
            dropout_rate=dropout_rate,
            attn_dropout_rate=dropout_rate,
            ln_epsilon=epsilon,
            **common,  # type: ignore[arg-type]
        )
        x = fused_feedforward(
            x,
            ffn1_weights[at],
            ffn2_weights[at],
            ffn1_bias,
            ffn2_bias,
            ffn_ln_scales[at],
            ffn_ln_bias,
            ffn_ln_scales[at],
            ffn_ln_bias,
            dropout_rate,
            dropout_rate,
            activation,
            epsilon,
            epsilon,
            **common,  # type: ignore[arg-type]
        )
    return x
