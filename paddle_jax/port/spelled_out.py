"""Paddle's attention layers in plain ops, for models that replace a part of one.

Such a layer cannot be built from the port's ready ones, so this source is translated for it.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any
from unittest import mock

from .. import nn
from .. import tensor as ops
from ..nn import functional as F
from ..nn.layer.transformer import _convert_attention_mask
from .watching import is_built_in

_STEPS = ("_prepare_qkv", "compute_kv")


class _Attention:
    def split_heads(self: Any, x: Any) -> Any:
        return x.reshape([0, 0, self.num_heads, self.head_dim]).transpose([0, 2, 1, 3])

    def compute_kv(self: Any, key: Any, value: Any) -> Any:
        return self.split_heads(self.k_proj(key)), self.split_heads(self.v_proj(value))

    def _prepare_qkv(self: Any, query: Any, key: Any, value: Any, cache: Any = None) -> Any:
        if cache is not None:
            raise NotImplementedError("a cache of keys and values")
        return self.split_heads(self.q_proj(query)), *self.compute_kv(key, value)

    def forward(
        self: Any,
        query: Any,
        key: Any = None,
        value: Any = None,
        attn_mask: Any = None,
        cache: Any = None,
    ) -> Any:
        key = query if key is None else key
        value = query if value is None else value
        q, k, v = self._prepare_qkv(query, key, value, cache)
        scores = ops.matmul(q * self.head_dim**-0.5, k, transpose_y=True)
        if attn_mask is not None:
            scores = scores + _convert_attention_mask(attn_mask, scores.dtype)
        weights = F.dropout(F.softmax(scores), self.dropout, training=self.training)
        output = self.out_proj((weights @ v).transpose([0, 2, 1, 3]).flatten(2))
        return (output, weights) if self.need_weights else output


class _EncoderLayer:
    def residual(self: Any, x: Any, norm: Any, dropout: Any, branch: Any) -> Any:
        if self.normalize_before:
            return x + dropout(branch(norm(x)))
        return norm(x + dropout(branch(x)))

    def feed_forward(self: Any, x: Any) -> Any:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))

    def forward(self: Any, src: Any, src_mask: Any = None, cache: Any = None) -> Any:
        x = self.residual(
            src, self.norm1, self.dropout1, lambda x: self.self_attn(x, x, x, src_mask, cache)
        )
        return self.residual(x, self.norm2, self.dropout2, self.feed_forward)


class _DecoderLayer:
    residual, feed_forward = _EncoderLayer.residual, _EncoderLayer.feed_forward

    def forward(
        self: Any,
        tgt: Any,
        memory: Any,
        tgt_mask: Any = None,
        memory_mask: Any = None,
        cache: Any = None,
    ) -> Any:
        x = self.residual(
            tgt, self.norm1, self.dropout1, lambda x: self.self_attn(x, x, x, tgt_mask, cache)
        )
        x = self.residual(
            x, self.norm2, self.dropout2, lambda x: self.cross_attn(x, memory, memory, memory_mask)
        )
        return self.residual(x, self.norm3, self.dropout3, self.feed_forward)


def _is_altered(layer: nn.Layer) -> bool:
    """Whether it has a part or a step that is not Paddle's, or only some frozen weights."""
    methods = [getattr(layer, name) for name in _STEPS if hasattr(layer, name)]
    return (
        not all(map(is_built_in, methods))
        or any(not is_built_in(each.forward) or _is_altered(each) for each in layer.children())
        or any(
            type(each).__module__.split(".")[:2] != ["paddle_jax", "nn"]
            for each in layer.children()
        )
        or len({each.stop_gradient for each in layer.parameters()}) > 1
    )


@contextlib.contextmanager
def spelled_out(model: nn.Layer) -> Iterator[None]:
    kinds: dict[Any, type] = {
        nn.MultiHeadAttention: _Attention,
        nn.TransformerEncoderLayer: _EncoderLayer,
        nn.TransformerDecoderLayer: _DecoderLayer,
    }
    with contextlib.ExitStack() as stack:
        for kind, plain in kinds.items():
            layers = [each for each in model.sublayers(include_self=True) if isinstance(each, kind)]
            if is_built_in(kind.forward) and any(map(_is_altered, layers)):
                methods = {name: each for name, each in vars(plain).items() if callable(each)}
                stack.enter_context(mock.patch.multiple(kind, create=True, **methods))
        yield
