"""Paddle's FlashAttention entry points, on the one attention kernel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, spread
from ..._core.base.errors import require, unimplemented, unsupported
from ..._core.base.hints import Hint
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from .sdpa import attend
from .sdpa import scaled_dot_product_attention as scaled_dot_product_attention


def _rate(dropout: float, training: bool, fixed_seed_offset: Any, rng_name: str | None) -> float:
    require(
        fixed_seed_offset is None and not rng_name,
        "attention takes neither fixed_seed_offset nor rng_name; use paddle.seed",
        unimplemented,
    )
    return dropout if training else 0.0


def flash_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    *,
    fixed_seed_offset: Any = None,
    rng_name: str = "",
    training: bool = True,
    name: Name = None,
    softmax_scale: float | None = None,
) -> tuple[Tensor, Tensor | None]:
    """The attention's output and, with `return_softmax`, its weights."""
    result = attend(
        query,
        key,
        value,
        None,
        _rate(dropout, training, fixed_seed_offset, rng_name),
        causal,
        softmax_scale,
        return_softmax,
    )
    return result if return_softmax else (result, None)


def _unpacked(qkv: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """From [..., query groups + 2, key heads, depth]."""
    return (
        qkv[..., :-2, :, :].swapaxes(-3, -2).flatten(-3, -2),
        qkv[..., -2, :, :],
        qkv[..., -1, :, :],
    )


@api
def flash_attn_qkvpacked(
    qkv: Tensor,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    *,
    fixed_seed_offset: Any = None,
    rng_name: str = "",
    training: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor | None]:
    """`flash_attention` on [batch, length, query groups + 2, key heads, depth]."""
    return flash_attention(
        *_unpacked(qkv),
        dropout,
        causal,
        return_softmax,
        fixed_seed_offset=fixed_seed_offset,
        rng_name=rng_name,
        training=training,
    )


@kernel(differentiable=False)
def _same_sequence(q: Array, k: Array, q_starts: Array, k_starts: Array, *, causal: bool) -> Array:
    rows, columns = jnp.arange(q.shape[0])[:, None], jnp.arange(k.shape[0])
    row_of, column_of = (
        jnp.searchsorted(q_starts[1:], rows, side="right"),
        jnp.searchsorted(k_starts[1:], columns, side="right"),
    )
    together = row_of == column_of
    return (
        together & (columns - k_starts[column_of + 1] <= rows - q_starts[row_of + 1])
        if causal
        else together
    )


def flash_attn_unpadded(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    cu_seqlens_q: Tensor,
    cu_seqlens_k: Tensor,
    max_seqlen_q: Hint[int],
    max_seqlen_k: Hint[int],
    scale: float | None,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    fixed_seed_offset: Any = None,
    rng_name: str = "",
    training: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor | None]:
    """Attention within each of the sequences that lie end to end in [total, heads, depth]."""
    mask = _same_sequence(query, key, cu_seqlens_q, cu_seqlens_k, causal=causal)
    output, weights = attend(
        query[None],
        key[None],
        value[None],
        mask,
        _rate(dropout, training, fixed_seed_offset, rng_name),
        False,
        scale,
        True,
    )
    return output[0], weights if return_softmax else None


@api
def flash_attention_v3_varlen(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    cu_seqlens_q: Tensor,
    cu_seqlens_k: Tensor,
    max_seqlen_q: Hint[int],
    max_seqlen_k: Hint[int],
    seqused_q: Any = None,
    seqused_k: Any = None,
    softmax_scale: float | None = None,
    causal: bool = False,
    qv: Any = None,
    q_descale: Any = None,
    k_descale: Any = None,
    v_descale: Any = None,
    window_size: Sequence[int] = (-1, -1),
    softcap: float = 0.0,
    num_splits: Hint[int] = 1,
    pack_gqa: Hint[bool | None] = None,
    sm_margin: Hint[int] = 0,
) -> tuple[Tensor, None]:
    """`flash_attn_unpadded` under the newer kernel's name, without its sums of exponentials."""
    given = {"seqused_q": seqused_q, "seqused_k": seqused_k, "qv": qv, "softcap": softcap or None}
    given |= {"q_descale": q_descale, "k_descale": k_descale, "v_descale": v_descale}
    given["window_size"] = None if tuple(window_size) == (-1, -1) else window_size
    for name in (name for name, each in given.items() if each is not None):
        raise unsupported(f"flash_attention_v3_varlen({name}=...)", "it needs Paddle's CUDA kernel")
    scale = query.shape[-1] ** -0.5 if softmax_scale is None else softmax_scale
    starts = cu_seqlens_q, cu_seqlens_k
    return flash_attn_unpadded(query, key, value, *starts, 0, 0, scale, causal=causal)[0], None


@api
def flash_attn_varlen_qkvpacked(
    qkv: Tensor,
    cu_seqlens_q: Tensor,
    cu_seqlens_k: Tensor,
    max_seqlen_q: int,
    max_seqlen_k: int,
    scale: float,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    fixed_seed_offset: Any = None,
    rng_name: str = "",
    varlen_padded: bool = True,
    training: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor | None]:
    """`flash_attn_unpadded` on [total, query groups + 2, key heads, depth]."""
    require(
        not varlen_padded, "flash_attn_varlen_qkvpacked needs varlen_padded=False", unimplemented
    )
    return flash_attn_unpadded(
        *_unpacked(qkv),
        cu_seqlens_q,
        cu_seqlens_k,
        max_seqlen_q,
        max_seqlen_k,
        scale,
        dropout,
        causal,
        return_softmax,
        fixed_seed_offset,
        rng_name,
        training,
    )


@kernel(differentiable=False)
def _flashmask(
    q: Array, k: Array, bounds: Array | None, *, causal: bool, window: tuple[int, ...] | None
) -> Array:
    rows, columns = jnp.arange(q.shape[1])[:, None], jnp.arange(k.shape[1])
    hidden = (columns > rows + k.shape[1] - q.shape[1]) & causal
    if window is not None:
        hidden |= (rows - columns > window[0]) | (columns - rows > window[1])
    if bounds is not None:
        edges = [bounds[:, :, None, :, at] for at in range(bounds.shape[-1])]
        require(
            len(edges) in ((1, 2) if causal else (2, 4)),
            f"startend_row_indices cannot have {len(edges)} bounds with causal={causal}",
        )
        bands = (
            [(edges[0], q.shape[1]), *((0, each) for each in edges[1:])]
            if len(edges) == 2 - causal
            else zip(edges[::2], edges[1::2], strict=True)
        )
        for start, end in bands:
            hidden = hidden | ((rows >= start) & (rows < end))  # type: ignore[operator]
        hidden = jnp.repeat(hidden, q.shape[2] // hidden.shape[1], 1)
    return ~hidden


@api
def flashmask_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    startend_row_indices: Tensor | None = None,
    *,
    dropout: float = 0.0,
    causal: bool = False,
    window_size: Any = None,
    return_softmax_lse: bool = False,
    return_seed_offset: bool = False,
    fixed_seed_offset: Any = None,
    rng_name: str = "",
    training: bool = True,
    name: Name = None,
    softmax_scale: float | None = None,
    block_mask: Tensor | None = None,
) -> Tensor:
    """Attention in which each key is hidden from one or two bands of queries."""
    require(
        not (return_softmax_lse or return_seed_offset) and block_mask is None,
        "flashmask_attention does not take return_softmax_lse, return_seed_offset or block_mask",
        unimplemented,
    )
    mask = _flashmask(
        query,
        key,
        startend_row_indices,
        causal=causal,
        window=None if window_size is None else spread(window_size, 2, "window_size"),
    )
    return attend(
        query,
        key,
        value,
        mask,
        _rate(dropout, training, fixed_seed_offset, rng_name),
        False,
        softmax_scale,
    )
