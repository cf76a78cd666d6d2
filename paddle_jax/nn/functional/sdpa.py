"""Scaled dot-product attention. Tensors are [batch, length, heads, depth]."""

from __future__ import annotations

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name
from ..._core.backends.forms import Form
from ..._core.base.errors import require, unimplemented
from ..._core.base.place import is_only_for_cpu
from ..._core.engine.basics import widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..._core.random.generator import next_key
from . import formulas
from .activation import softmax
from .dropout import keep_mask
from .namespaces import JAX, NUMPY, TENSORS

attention_in_steps = partial(formulas.attention, TENSORS._replace(fused_softmax=softmax))
"""The formula on Tensors of [batch, heads, length, depth], op by op as Paddle's layers run it."""


def _shared(x: Array, heads: int) -> Array:
    """Keys or values, with a head for each of the queries' heads."""
    return jnp.repeat(x, heads // max(x.shape[2], 1), 2)


_LENGTH_FIRST = JAX._replace(
    row_products=lambda q, k: widened(jnp.einsum("bqhd,bkhd->bhqk", q, _shared(k, q.shape[2]))),
    matmul=lambda weights, v: jnp.einsum("bhqk,bkhd->bqhd", weights, _shared(v, weights.shape[1])),
)


def with_heads_axis(mask: Any) -> Any:
    return mask[:, None] if mask is not None and mask.ndim == 3 else mask


def _as_bias(mask: Array, dtype: Any) -> Array:
    return jnp.where(mask, 0, -np.inf).astype(dtype) if mask.dtype == bool else mask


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
    output, _weights = formulas.attention(
        NUMPY,
        q.swapaxes(1, 2),
        k.swapaxes(1, 2),
        v.swapaxes(1, 2),
        [with_heads_axis(mask)],
        scale=None if scale is None else float(scale),
        visible=np.tri(q.shape[1], k.shape[1], dtype=np.bool_) if causal else None,
        zero_if_blind=mask is not None,
    )
    return output.swapaxes(1, 2)


@kernel(name="attention", autocast="low", residuals=True, in_numpy=Form(_attention_in_numpy))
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
    scale = formulas.attention_scale(q, scale)

    def dropped(shares: Array) -> Array:
        shares = shares.astype(q.dtype)
        if key is None:
            return shares
        kept = keep_mask(key, p, shares.shape)
        return jnp.where(kept, shares / (1 - p) if p < 1 else 0, 0).astype(q.dtype)

    def explicit() -> tuple[Array, Array]:
        return formulas.attention(
            _LENGTH_FIRST,
            q,
            k,
            v,
            [with_heads_axis(mask)],
            scale=scale,
            as_bias=_as_bias,
            visible=jnp.tri(q.shape[1], k.shape[1], dtype=bool) if causal else None,
            zero_if_blind=mask is not None,
            finish=dropped,
        )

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
