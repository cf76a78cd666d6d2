"""Scaled dot-product attention. Tensors are [batch, length, heads, depth]."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name
from ..._core.backends import arrays
from ..._core.backends.forms import FLOATS, Form
from ..._core.base.errors import require, unimplemented
from ..._core.engine.basics import widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..._core.random.generator import as_key, next_key
from . import formulas
from .activation import softmax
from .activation_forms import softmax_pullback
from .dropout import keep_mask
from .long_attention import in_blocks, in_cudnn, is_long, suits_cudnn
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


def _as_bias(mask: Array, dtype: Any, xp: Any = jnp) -> Array:
    return xp.where(mask, 0, -np.inf).astype(dtype) if mask.dtype == bool else mask


def _by_key_head(x: Any, heads: int) -> Any:
    """[batch, heads, length, size], with the rows of the query heads that share a key together."""
    return x.reshape(len(x), heads, -1, x.shape[-1])


def _times_shared(x: Any, y: Any) -> Any:
    """`x @ y`, where each head of `y` serves several of `x`. Unlike `_shared`, it copies no `y`."""
    return arrays.matmul(_by_key_head(x, y.shape[1]), y).reshape(*x.shape[:-1], -1)


_SHARING = NUMPY._replace(row_products=lambda q, k: _times_shared(q, k.mT), matmul=_times_shared)


def _attention_taped(
    wanted: Sequence[bool],
    q: Any,
    k: Any,
    v: Any,
    mask: Any,
    key: Any,
    *,
    p: float,
    causal: bool,
    scale: float | None,
    weights: bool = False,
) -> Any:
    if weights or q.ndim != 4 or k.shape[:-1] != v.shape[:-1] or len(q) != len(k) or is_long(q, k):
        return None
    q, k, v, mask = q.swapaxes(1, 2), k.swapaxes(1, 2), v.swapaxes(1, 2), with_heads_axis(mask)
    shape, heads = (*q.shape[:-1], k.shape[2]), k.shape[1]
    if shape[1] % heads or (mask is not None and np.broadcast_shapes(mask.shape, shape) != shape):
        return None
    scale = float(formulas.attention_scale(q, scale))
    kept = None if key is None else keep_mask(key, p, shape, np) * q.dtype.type(1 / (1 - p))
    undropped = []

    def dropped(shares: Any) -> Any:
        undropped.append(shares)
        return shares if kept is None else shares * kept

    output, shares = formulas.attention(
        _SHARING,
        q,
        k,
        v,
        [mask],
        scale=scale,
        as_bias=partial(_as_bias, xp=np),
        visible=np.tri(*shape[2:], dtype=np.bool_) if causal else None,
        zero_if_blind=mask is not None,
        finish=dropped,
    )

    def over_queries(x: Any, y: Any) -> Any:
        return arrays.matmul(_by_key_head(x, heads).mT, _by_key_head(y, heads)).swapaxes(1, 2)

    def pull(dy: Any) -> list[Any]:
        dy = dy.swapaxes(1, 2)
        of_shares = _times_shared(dy, v.mT)
        of_scores = softmax_pullback(
            undropped[0], of_shares if kept is None else of_shares * kept, (-1,)
        )
        return [
            _times_shared(of_scores, k).swapaxes(1, 2) * scale if wanted[0] else None,
            over_queries(of_scores, q) * scale if wanted[1] else None,
            over_queries(shares, dy) if wanted[2] else None,
            arrays.sum_to(of_scores, mask.shape) if wanted[3] else None,
        ]

    return output.swapaxes(1, 2), pull


def _attention_in_numpy(*operands: Any, **attrs: Any) -> Any:
    found = _attention_taped((), *operands, **attrs)
    return found and found[0]


@kernel(
    name="attention",
    autocast="low",
    residuals=True,
    in_numpy=Form(
        _attention_in_numpy,
        taped=_attention_taped,
        dtypes=FLOATS | {np.dtype(bool), np.dtype(np.uint32)},
        multiplications=lambda output, q, k, *_: (q.size + output.size) * k.shape[1],
        compile_seconds=0.2,
    ),
)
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

    mask = with_heads_axis(mask)

    def explicit(queries: Array, rows: Array | None = None) -> tuple[Array, Array]:
        """For all the queries, or for those at the positions `rows`."""

        def dropped(shares: Array) -> Array:
            shares = shares.astype(q.dtype)
            if key is None:
                return shares
            own = (
                key
                if rows is None
                else jax.random.key_data(jax.random.fold_in(as_key(key), rows[0]))
            )
            kept = keep_mask(own, p, shares.shape)
            return jnp.where(kept, shares / (1 - p) if p < 1 else 0, 0).astype(q.dtype)

        has_rows = rows is not None and mask is not None and mask.ndim > 1 and mask.shape[-2] > 1
        positions = jnp.arange(q.shape[1]) if rows is None else rows
        return formulas.attention(
            _LENGTH_FIRST,
            queries,
            k,
            v,
            [jnp.take(mask, rows, -2) if has_rows else mask],  # type: ignore[arg-type]
            scale=scale,
            as_bias=_as_bias,
            visible=positions[:, None] >= jnp.arange(k.shape[1]) if causal else None,
            zero_if_blind=mask is not None,
            finish=dropped,
        )

    def anywhere() -> Array:
        return in_blocks(lambda *block: explicit(*block)[0], q) if is_long(q, k) else explicit(q)[0]

    if weights:
        return explicit(q)
    if key is None and mask is None and suits_cudnn(q, k, v, causal):
        return lax.platform_dependent(
            cuda=lambda: in_cudnn(q, k, v, scale, causal), default=anywhere
        )
    return anywhere()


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
