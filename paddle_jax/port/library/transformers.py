"""Attention and the Transformer, on [batch, length, features]."""

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
from flax import nnx
from jax import Array

from .functions import not_ported


def additive_mask(mask: Array | None, dtype: Any) -> Array | None:
    """A float mask is added to the scores as it is. In any other, 0 hides a position."""
    if mask is None:
        return None
    return (mask if jnp.issubdtype(mask.dtype, jnp.floating) else (mask - 1.0) * 1e9).astype(dtype)


class MultiHeadAttention(nnx.Module):
    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        *,
        kdim: int | None = None,
        vdim: int | None = None,
        dropout: float = 0.0,
        use_bias: bool = True,
        need_weights: bool = False,
        rngs: nnx.Rngs,
    ) -> None:
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (
            nnx.Linear(size or embed_dim, embed_dim, use_bias=use_bias, rngs=rngs)
            for size in (embed_dim, kdim, vdim, embed_dim)
        )
        self.dropout = nnx.Dropout(dropout, rngs=rngs)
        self.num_heads, self.need_weights = num_heads, need_weights

    def __call__(
        self,
        query: Array,
        key: Array | None = None,
        value: Array | None = None,
        attn_mask: Array | None = None,
        cache: None = None,
    ) -> Any:
        if cache is not None:
            not_ported("a cache of keys and values")
        key, value = query if key is None else key, query if value is None else value
        q, k, v = (
            each.reshape(*each.shape[:2], self.num_heads, -1).swapaxes(1, 2)
            for each in (self.q_proj(query), self.k_proj(key), self.v_proj(value))
        )
        scores = (q * q.shape[-1] ** -0.5) @ k.mT
        if attn_mask is not None:
            scores += additive_mask(attn_mask, scores.dtype)
        weights = self.dropout(nnx.softmax(scores))
        output = self.out_proj((weights @ v).swapaxes(1, 2).reshape(query.shape))
        return (output, weights) if self.need_weights else output


class TransformerBlock(nnx.Module):
    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        *,
        activation: Callable[[Array], Array],
        dropout: float = 0.0,
        attn_dropout: float = 0.0,
        act_dropout: float = 0.0,
        normalize_before: bool = False,
        epsilon: float = 1e-5,
        use_bias: bool = True,
        rngs: nnx.Rngs,
    ) -> None:
        def attention() -> MultiHeadAttention:
            return MultiHeadAttention(
                d_model, nhead, dropout=attn_dropout, use_bias=use_bias, rngs=rngs
            )

        def norm() -> nnx.LayerNorm:
            return nnx.LayerNorm(d_model, epsilon=epsilon, use_fast_variance=False, rngs=rngs)

        self.self_attn, self.norm1, self.norm2 = attention(), norm(), norm()
        if self.attends_to_memory:
            self.cross_attn, self.norm3 = attention(), norm()
        self.linear1 = nnx.Linear(d_model, dim_feedforward, use_bias=use_bias, rngs=rngs)
        self.linear2 = nnx.Linear(dim_feedforward, d_model, use_bias=use_bias, rngs=rngs)
        self.dropout = nnx.Dropout(act_dropout, rngs=rngs)
        self.residual_dropout = nnx.Dropout(dropout, rngs=rngs)
        self.activation, self.normalize_before = activation, normalize_before

    attends_to_memory = False

    def residual(self, x: Array, norm: nnx.LayerNorm, branch: Callable[[Array], Array]) -> Array:
        if self.normalize_before:
            return x + self.residual_dropout(branch(norm(x)))
        return norm(x + self.residual_dropout(branch(x)))

    def feed_forward(self, x: Array) -> Array:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))


class TransformerEncoderLayer(TransformerBlock):
    def __call__(self, src: Array, src_mask: Array | None = None, cache: None = None) -> Array:
        src = self.residual(src, self.norm1, lambda x: self.self_attn(x, x, x, src_mask, cache))
        return self.residual(src, self.norm2, self.feed_forward)


class TransformerDecoderLayer(TransformerBlock):
    attends_to_memory = True

    def __call__(
        self,
        tgt: Array,
        memory: Array,
        tgt_mask: Array | None = None,
        memory_mask: Array | None = None,
        cache: None = None,
    ) -> Array:
        x = self.residual(tgt, self.norm1, lambda x: self.self_attn(x, x, x, tgt_mask, cache))
        x = self.residual(x, self.norm2, lambda x: self.cross_attn(x, memory, memory, memory_mask))
        return self.residual(x, self.norm3, self.feed_forward)


class TransformerStack(nnx.Module):
    """An encoder or a decoder. Each layer gets the same masks and memory."""

    def __init__(self, *, layers: Sequence[nnx.Module], norm: Any = None) -> None:
        self.layers = nnx.List(layers)
        self.norm = norm

    def __call__(self, x: Array, *context: Any, **named: Any) -> Array:
        for layer in self.layers:
            x = layer(x, *context, **named)
        return x if self.norm is None else self.norm(x)


class Transformer(nnx.Module):
    def __init__(self, *, encoder: Any, decoder: Any) -> None:
        self.encoder, self.decoder = encoder, decoder

    def __call__(
        self,
        src: Array,
        tgt: Array,
        src_mask: Array | None = None,
        tgt_mask: Array | None = None,
        memory_mask: Array | None = None,
    ) -> Array:
        memory = self.encoder(src, src_mask=src_mask)
        return self.decoder(tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def generate_square_subsequent_mask(self, length: int) -> Array:
        return jnp.triu(jnp.full((length, length), -jnp.inf), 1)
