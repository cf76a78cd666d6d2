"""Scaled dot-product attention. Tensors are [batch, length, heads, depth]."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name
from ..._core.base.errors import require, unimplemented
from ..._core.base.place import is_only_for_cpu
from ..._core.engine.basics import widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..._core.random.generator import next_key
from .dropout import keep_mask


def _bias(mask: Array | None, dtype: Any) -> Array | None:
    if mask is None:
        return None
    mask = mask[:, None] if mask.ndim == 3 else mask
    return jnp.where(mask, 0, -np.inf).astype(dtype) if mask.dtype == bool else mask


def _weights(q: Array, k: Array, mask: Array | None, causal: bool, scale: float) -> Array:
    scores = widened(
        jnp.einsum("bqhd,bkhd->bhqk", q * scale, jnp.repeat(k, q.shape[2] // max(k.shape[2], 1), 2))
    )
    if mask is not None:
        scores += _bias(mask, scores.dtype)  # type: ignore[operator]
    if causal:
        scores = jnp.where(jnp.tri(*scores.shape[2:], dtype=bool), scores, -np.inf)  # type: ignore[arg-type, misc]
    if mask is None:
        return jax.nn.softmax(scores).astype(q.dtype)
    seen = (scores > -np.inf).any(-1, keepdims=True)  # A query that may see nothing gives zeros.
    return (jax.nn.softmax(jnp.where(seen, scores, 0)) * seen).astype(q.dtype)


def _attention_in_numpy(
    q: Any,
    k: Any,
    v: Any,
    mask: Any,
    key: Any,
    *,
    causal: bool,
    scale: float | None,
    weights: bool = False,
    **_: Any,
) -> Any:
    if (
        weights
        or key is not None
        or q.shape[2] != k.shape[2]
        or not q.ndim == k.ndim == v.ndim == 4
    ):
        return None
    q = q * float(q.shape[-1] ** -0.5 if scale is None else scale)
    scores = q.transpose(0, 2, 1, 3) @ k.transpose(0, 2, 3, 1)
    if mask is not None:
        scores = scores + (mask[:, None] if mask.ndim == 3 else mask)
    if causal:
        scores = np.where(np.tri(*scores.shape[2:], dtype=np.bool_), scores, -np.inf)
    top = scores.max(-1, keepdims=True)
    if not np.isfinite(top).all():
        return None
    shares = np.exp(scores - top)
    return ((shares / shares.sum(-1, keepdims=True)) @ v.transpose(0, 2, 1, 3)).transpose(
        0, 2, 1, 3
    )


@kernel(name="attention", autocast="low", residuals=True, in_numpy=_attention_in_numpy)
def attention_kernel(
    q: Array,
    k: Array,
    v: Array,
    mask: Array | None,
    key: Array | None,
    *,
    p: float,
    causal: bool,
    scale: float | None,
    weights: bool = False,
) -> Any:
    scale = max(q.shape[-1], 1) ** -0.5 if scale is None else scale

    def explicit() -> tuple[Array, Array]:
        shares = _weights(q, k, mask, causal, scale)
        if key is not None:
            shares = jnp.where(
                keep_mask(key, p, shares.shape), shares / (1 - p) if p < 1 else 0, 0
            ).astype(q.dtype)
        return jnp.einsum(
            "bhqk,bkhd->bqhd", shares, jnp.repeat(v, q.shape[2] // max(v.shape[2], 1), 2)
        ), shares

    if weights:
        return explicit()
    is_plain = key is None and mask is None and v.shape == k.shape and q.dtype != np.float64
    if not is_plain or is_only_for_cpu():
        return explicit()[0]
    return lax.platform_dependent(
        cpu=lambda: explicit()[0],
        default=lambda: jax.nn.dot_product_attention(q, k, v, scale=scale, is_causal=causal),
    )


def attend(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None,
    p: float,
    causal: bool,
    scale: float | None = None,
    weights: bool = False,
) -> Any:
    heads = q.shape[2], k.shape[2], v.shape[2]
    require(
        heads[1] == heads[2] and heads[0] % max(heads[1], 1) == 0,
        f"cannot share {heads[1]} key heads and {heads[2]} value heads among {heads[0]} query "
        "heads",
        AssertionError,
    )
    return attention_kernel(
        q, k, v, mask, next_key() if p else None, p=p, causal=causal, scale=scale, weights=weights
    )


@api
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    training: bool = True,
    backend: str | None = None,
    scale: float | None = None,
    enable_gqa: bool = True,
    name: Name = None,
) -> Tensor:
    """softmax(query @ key.T * scale + mask) @ value. A bool mask is true where a query may look."""
    require(
        backend is None,
        f"scaled_dot_product_attention does not take backend={backend!r}",
        unimplemented,
    )
    if query.ndim == 3:
        return scaled_dot_product_attention(
            query[None],
            key[None],
            value[None],
            attn_mask,
            dropout_p,
            is_causal,
            training,
            None,
            scale,
            enable_gqa,
        )[0]
    require(
        enable_gqa or query.shape[2] == key.shape[2],
        "different numbers of heads need enable_gqa=True",
        AssertionError,
    )
    return attend(query, key, value, attn_mask, dropout_p if training else 0.0, is_causal, scale)


@kernel(differentiable=False)
def _csr_mask(offsets: Array, columns: Array, *, length: int) -> Array:
    def one(offsets: Array, columns: Array) -> Array:
        rows = jnp.searchsorted(offsets, jnp.arange(columns.size), side="right") - 1
        return jnp.zeros((length, length), bool).at[rows, columns].set(True, mode="drop")

    return jax.vmap(jax.vmap(one))(offsets, columns)


@api
def sparse_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    sparse_csr_offset: Tensor,
    sparse_csr_columns: Tensor,
    key_padding_mask: Tensor | None = None,
    attn_mask: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """Attention within a CSR pattern, on [batch, heads, length, depth]. It computes densely."""
    mask = _csr_mask(sparse_csr_offset, sparse_csr_columns, length=query.shape[2])
    if key_padding_mask is not None:
        mask = mask & (key_padding_mask != 0)[:, None, None]
    if attn_mask is not None:
        mask = mask & (attn_mask != 0)
    q, k, v = (each.transpose([0, 2, 1, 3]) for each in (query, key, value))
    return attend(q, k, v, mask, 0.0, False).transpose([0, 2, 1, 3])
