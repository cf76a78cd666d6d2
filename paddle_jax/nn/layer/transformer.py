"""Attention and the Transformer. Libraries patch these classes, so the attributes are Paddle's."""

from __future__ import annotations

import collections
import copy
import math
from collections.abc import Callable, Sequence
from typing import Any

from ... import tensor as ops
from ..._core.authoring.args import IntLike
from ..._core.backends.forms import FLOATS
from ..._core.base.dtype import DType
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.deferred.recorder import Deferred
from ..._core.engine.state import state
from ..._core.engine.tensor import Tensor
from ...framework.param_attr import ParamAttr
from .. import functional as F
from ..functional.decoding import attend_in_room, attend_with_cache
from ..functional.sdpa import attention_in_steps
from .common import Dropout, Linear
from .container import LayerList
from .layers import Layer
from .norm import LayerNorm


def _convert_param_attr_to_list(param_attr: Any, n: int) -> list[Any]:
    """One ParamAttr for each of `n` parts."""
    if isinstance(param_attr, list | tuple):
        require(
            len(param_attr) == n, f"expected {n} attributes, got {len(param_attr)}", AssertionError
        )
        return ParamAttr._to_attr(param_attr)
    copies = [copy.deepcopy(ParamAttr._to_attr(param_attr)) for _ in range(n)]
    for at, each in enumerate(copies):
        if each and each.name:
            each.name = f"{each.name}_{at}"
    return copies


def _convert_attention_mask(attn_mask: Any, dtype: DType) -> Any:
    """A mask to add to the scores. In a bool or integer one, 0 hides a position."""
    if attn_mask is None or attn_mask.dtype == dtype:
        return attn_mask
    return (
        attn_mask.astype(dtype)
        if attn_mask.dtype.kind == "f"
        else (attn_mask.astype(dtype) - 1.0) * 1e9
    )


@export
class MultiHeadAttention(Layer):
    """Attention on [batch, length, features]. Caches are [batch, heads, length, depth]."""

    Cache = collections.namedtuple("Cache", ["k", "v"])
    StaticCache = collections.namedtuple("StaticCache", ["k", "v"])

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        kdim: int | None = None,
        vdim: int | None = None,
        need_weights: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
    ) -> None:
        super().__init__()
        require(
            embed_dim > 0 and num_heads > 0 and embed_dim % num_heads == 0,
            f"{embed_dim} features do not divide into {num_heads} heads",
            AssertionError,
        )
        self.embed_dim, self.kdim, self.vdim = embed_dim, kdim or embed_dim, vdim or embed_dim
        self.num_heads, self.head_dim, self.dropout, self.need_weights = (
            num_heads,
            embed_dim // num_heads,
            dropout,
            need_weights,
        )
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (
            Linear(size, embed_dim, weight_attr, bias_attr)
            for size in (embed_dim, self.kdim, self.vdim, embed_dim)
        )

    def _heads(self, x: Tensor) -> Tensor:
        return x.reshape([0, 0, self.num_heads, self.head_dim]).transpose([0, 2, 1, 3])

    def compute_kv(self, key: Tensor, value: Tensor) -> tuple[Tensor, Tensor]:
        return self._heads(self.k_proj(key)), self._heads(self.v_proj(value))

    def _prepare_qkv(
        self, query: Tensor, key: Tensor, value: Tensor, cache: Any = None
    ) -> tuple[Any, ...]:
        q = self._heads(self.q_proj(query))
        k, v = cache if isinstance(cache, self.StaticCache) else self.compute_kv(key, value)
        if isinstance(cache, self.Cache):
            k, v = cache = self.Cache(ops.concat([cache.k, k], 2), ops.concat([cache.v, v], 2))
        return (q, k, v) if cache is None else (q, k, v, cache)

    def gen_cache(self, key: Tensor, value: Tensor | None = None, type: Any = Cache) -> Any:
        """A Cache grows with each call, in decoding; a StaticCache holds projected memory."""
        if type is self.StaticCache:
            return self.StaticCache(*self.compute_kv(key, key if value is None else value))
        if value is not None:
            return self.Cache(key, value)
        return self.Cache(
            *(
                ops.zeros([ops.shape(key)[0], self.num_heads, 0, self.head_dim], key.dtype)
                for _ in "kv"
            )
        )

    def _can_decode_at_once(self, query: Tensor, key: Tensor, value: Tensor, cache: Any) -> bool:
        """Whether this is plain dynamic inference, with sizes that agree and no step patched."""
        if state.grad_enabled or state.autocast is not None:
            return False
        if state.mode is not None and type(state.mode) is not Deferred:
            return False
        if self.need_weights or (self.training and self.dropout):
            return False
        steps = self._prepare_qkv, self.compute_kv
        if [getattr(each, "__func__", None) for each in steps] != _OWN_STEPS:
            return False
        x, k, v = query._value, cache.k._value, cache.v._value
        return (
            len(x.shape) == 3
            and 0 not in x.shape
            and x.shape[:2] == key._value.shape[:2] == value._value.shape[:2]
            and k.shape == v.shape == (x.shape[0], self.num_heads, *k.shape[2:3], self.head_dim)
            and x.dtype == k.dtype == v.dtype in FLOATS
        )

    def forward(
        self,
        query: Tensor,
        key: Tensor | None = None,
        value: Tensor | None = None,
        attn_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        key, value = query if key is None else key, query if value is None else value
        if isinstance(cache, self.Cache) and self._can_decode_at_once(query, key, value, cache):
            projected = self.q_proj(query), self.k_proj(key), self.v_proj(value)
            mask = _convert_attention_mask(attn_mask, projected[0].dtype)
            past, scale = cache if cache.k._value.shape[2] else (), self.head_dim**-0.5
            if past and mask is None and state.mode is not None:
                heads, *grown = attend_in_room(projected, past, self.num_heads, scale)
            else:
                heads, *grown = attend_with_cache(
                    *projected, mask, *past, heads=self.num_heads, scale=scale
                )
            return self.out_proj(heads), self.Cache(*grown)
        q, k, v, *caches = self._prepare_qkv(query, key, value, cache)
        heads, weights = attention_in_steps(
            q,
            k,
            v,
            [attn_mask],
            scale=self.head_dim**-0.5,
            as_bias=_convert_attention_mask,
            finish=lambda weights: F.dropout(weights, self.dropout, training=self.training),
        )
        output = self.out_proj(heads.transpose([0, 2, 1, 3]).flatten(2))
        extras = [weights] * bool(self.need_weights) + caches
        return (output, *extras) if extras else output


_OWN_STEPS = [MultiHeadAttention._prepare_qkv, MultiHeadAttention.compute_kv]


class _Block(Layer):
    def _build(self, attentions: Sequence[str], config: dict[str, Any]) -> None:
        self._config = config = {
            key: value for key, value in config.items() if key not in ("self", "__class__")
        }
        width, hidden, rate, parts = (
            config["d_model"],
            config["dim_feedforward"],
            config["dropout"],
            len(attentions) + 1,
        )
        require(hidden > 0, f"dim_feedforward must be positive, got {hidden}", AssertionError)
        attention_rate, activation_rate = (
            rate if config[key] is None else config[key] for key in ("attn_dropout", "act_dropout")
        )
        weights, biases = (
            _convert_param_attr_to_list(config[key], parts) for key in ("weight_attr", "bias_attr")
        )
        for name, weight, bias in zip(attentions, weights, biases, strict=False):
            setattr(
                self,
                name,
                MultiHeadAttention(
                    width, config["nhead"], attention_rate, weight_attr=weight, bias_attr=bias
                ),
            )
        self.linear1 = Linear(width, hidden, weights[-1], biases[-1])
        self.dropout = Dropout(activation_rate)
        self.linear2 = Linear(hidden, width, weights[-1], biases[-1])
        for part in range(1, parts + 1):
            setattr(self, f"norm{part}", LayerNorm(width, config["layer_norm_eps"]))
        for part in range(1, parts + 1):
            setattr(self, f"dropout{part}", Dropout(rate))
        self.normalize_before, self.activation = (
            config["normalize_before"],
            getattr(F, config["activation"]),
        )

    def _residual(
        self, part: int, x: Tensor, branch: Callable[[Tensor], Any]
    ) -> tuple[Tensor, Any]:
        """`x` plus a branch, normalised before or after; and the branch's cache, if it has one."""
        norm, dropout = getattr(self, f"norm{part}"), getattr(self, f"dropout{part}")
        result = branch(norm(x) if self.normalize_before else x)
        y, cache = result if isinstance(result, tuple) else (result, None)
        y = x + dropout(y)
        return y if self.normalize_before else norm(y), cache

    def _feed_forward(self, x: Tensor) -> Tensor:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))


@export
class TransformerEncoderLayer(_Block):
    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
        layer_norm_eps: float = 1e-5,
    ) -> None:
        super().__init__()
        self._build(["self_attn"], locals())

    def forward(self, src: Tensor, src_mask: Tensor | None = None, cache: Any = None) -> Any:
        src, grown = self._residual(1, src, lambda x: self.self_attn(x, x, x, src_mask, cache))
        src, _ = self._residual(2, src, self._feed_forward)
        return src if cache is None else (src, grown)

    def gen_cache(self, src: Tensor) -> Any:
        return self.self_attn.gen_cache(src, type=self.self_attn.Cache)


@export
class TransformerDecoderLayer(_Block):
    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
        layer_norm_eps: float = 1e-5,
    ) -> None:
        super().__init__()
        self._build(["self_attn", "cross_attn"], locals())

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        own, static = cache or (None, None)
        tgt, own = self._residual(1, tgt, lambda x: self.self_attn(x, x, x, tgt_mask, own))
        tgt, static = self._residual(
            2, tgt, lambda x: self.cross_attn(x, memory, memory, memory_mask, static)
        )
        tgt, _ = self._residual(3, tgt, self._feed_forward)
        return tgt if cache is None else (tgt, (own, static))

    def gen_cache(self, memory: Tensor) -> tuple[Any, Any]:
        return self.self_attn.gen_cache(
            memory, type=self.self_attn.Cache
        ), self.cross_attn.gen_cache(memory, memory, type=self.cross_attn.StaticCache)


class _Stack(Layer):
    def _build(self, first: Any, num_layers: int, norm: Any) -> None:
        self.layers = LayerList(
            [type(first)(**first._config) if at else first for at in range(num_layers)]
        )
        self.num_layers, self.norm = num_layers, norm

    def _through(self, x: Tensor, cache: Any, *context: Any) -> Any:
        grown = []
        for at, layer in enumerate(self.layers):
            if cache is None:
                x = layer(x, *context)
            else:
                x, new = layer(x, *context, cache[at])
                grown.append(new)
        x = x if self.norm is None else self.norm(x)
        return x if cache is None else (x, grown)


@export
class TransformerEncoder(_Stack):
    """The given layer, followed by fresh ones like it."""

    def __init__(self, encoder_layer: Any, num_layers: int, norm: Any = None) -> None:
        super().__init__()
        self._build(encoder_layer, num_layers, norm)

    def forward(self, src: Tensor, src_mask: Tensor | None = None, cache: Any = None) -> Any:
        return self._through(src, cache, _convert_attention_mask(src_mask, src.dtype))

    def gen_cache(self, src: Tensor) -> list[Any]:
        return [layer.gen_cache(src) for layer in self.layers]


@export
class TransformerDecoder(_Stack):
    """The given layer, followed by fresh ones like it."""

    def __init__(self, decoder_layer: Any, num_layers: int, norm: Any = None) -> None:
        super().__init__()
        self._build(decoder_layer, num_layers, norm)

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        return self._through(
            tgt,
            cache,
            memory,
            _convert_attention_mask(tgt_mask, tgt.dtype),
            _convert_attention_mask(memory_mask, tgt.dtype),
        )

    def gen_cache(self, memory: Tensor, do_zip: bool = False) -> list[Any]:
        caches = [layer.gen_cache(memory) for layer in self.layers]
        return list(zip(*caches, strict=True)) if do_zip else caches


def _for_each_side(attr: Any) -> tuple[Any, Any]:
    """Attributes for (self-attention, [cross-attention,] feed-forward), from one to three."""
    if not isinstance(attr, list | tuple):
        return attr, attr
    require(1 <= len(attr) <= 3, f"expected 1 to 3 attributes, got {len(attr)}", AssertionError)
    return [attr[0], attr[-1]], [attr[0], attr[len(attr) == 3], attr[-1]]


@export
class Transformer(Layer):
    """An encoder and a decoder."""

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
        custom_encoder: Any = None,
        custom_decoder: Any = None,
    ) -> None:
        super().__init__()
        shared = (
            d_model,
            nhead,
            dim_feedforward,
            dropout,
            activation,
            attn_dropout,
            act_dropout,
            normalize_before,
        )
        weights, biases = _for_each_side(weight_attr), _for_each_side(bias_attr)
        self.encoder = custom_encoder or TransformerEncoder(
            TransformerEncoderLayer(*shared, weights[0], biases[0]),
            num_encoder_layers,
            LayerNorm(d_model),
        )
        self.decoder = custom_decoder or TransformerDecoder(
            TransformerDecoderLayer(*shared, weights[1], biases[1]),
            num_decoder_layers,
            LayerNorm(d_model),
        )
        self.d_model, self.nhead = d_model, nhead

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Tensor | None = None,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
    ) -> Tensor:
        return self.decoder(
            tgt, self.encoder(src, src_mask=src_mask), tgt_mask=tgt_mask, memory_mask=memory_mask
        )

    def generate_square_subsequent_mask(self, length: IntLike) -> Tensor:
        """A mask that hides later positions."""
        return ops.triu(ops.full([length, length], -math.inf), 1)
