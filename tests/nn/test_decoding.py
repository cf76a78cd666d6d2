"""Attention with a growing cache gives what attention on the whole sequence does."""

import chex
import numpy as np
import pytest
from harness import compiles_nothing

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax._core.backends.tiers import compiling
from paddle_jax.nn.functional import decoding

TOKENS = np.random.default_rng(0).standard_normal((2, 5, 6)).astype("float32")
VISIBLE = np.tri(5, dtype=bool) & ~np.eye(5, k=-2, dtype=bool)


def attention_in_numpy(layer, visible):
    def projected(linear, x):
        return x @ linear.weight.numpy() + linear.bias.numpy()

    q, k, v = (
        projected(each, TOKENS).reshape(2, 5, 2, 3).swapaxes(1, 2)
        for each in (layer.q_proj, layer.k_proj, layer.v_proj)
    )
    weights = np.exp(q @ k.swapaxes(2, 3) / 3**0.5) * visible
    heads = weights / weights.sum(-1, keepdims=True) @ v
    return projected(layer.out_proj, heads.swapaxes(1, 2).reshape(2, 5, 6)), k, v


def decoded(layer, spans, mask=None):
    x = paddle.to_tensor(TOKENS)
    cache, outputs = layer.gen_cache(x), []
    for start, end in spans:
        part = None if mask is None else paddle.to_tensor(mask[start:end, :end])
        output, cache = layer(x[:, start:end], attn_mask=part, cache=cache)
        outputs.append(output)
    return paddle.concat(outputs, 1), *cache


@pytest.mark.usefixtures("in_both_tiers")
@pytest.mark.parametrize("with_gradients", [False, True])
@pytest.mark.parametrize(
    "mask", [None, VISIBLE, VISIBLE.astype("int64"), np.where(VISIBLE, 0, -np.inf)]
)
def test_a_prompt_and_then_tokens(mask, with_gradients):
    layer = nn.MultiHeadAttention(6, 2)
    spans = [(0, 1), (1, 2), (2, 3)] if mask is None else [(0, 3)]
    with paddle.set_grad_enabled(with_gradients):
        found = decoded(layer, [*spans, (3, 4), (4, 5)], mask)
    wanted = attention_in_numpy(layer, np.tri(5) if mask is None else VISIBLE)
    for ours, theirs in zip(found, wanted, strict=True):
        assert ours.dtype == paddle.float32 and ours.stop_gradient != with_gradients
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_a_subclass_that_changes_the_keys_is_obeyed():
    class Blind(nn.MultiHeadAttention):
        def compute_kv(self, key, value):
            k, v = super().compute_kv(key, value)
            return k * 0, v

    with paddle.no_grad():
        _, keys, values = decoded(Blind(6, 2), [(0, 1), (1, 2)])
    assert not keys.numpy().any() and values.numpy().all()


def test_a_cache_of_another_batch_is_refused():
    layer, x = nn.MultiHeadAttention(6, 2), paddle.to_tensor(TOKENS)
    with paddle.no_grad():
        cache = layer(x, cache=layer.gen_cache(x))[1]
        with pytest.raises(ValueError, match="InvalidArgument"):
            layer(x[:1], cache=cache)


def generated(body, tokens, reorder_at=None):
    x = paddle.to_tensor(TOKENS[:, :2])
    cache, outputs = body.gen_cache(x), []
    with paddle.no_grad():
        for at in range(tokens):
            if at == reorder_at:  # As a beam search does.
                cache = [type(each)(each.k.flip(0), each.v.flip(0)) for each in cache]
            x, cache = body(x[:, -2:] if at == 5 else x[:, -1:], cache=cache)
            outputs.append(x.numpy())
    return np.concatenate(outputs, 1), cache[1].k.numpy(), cache[0].v.numpy()


@pytest.mark.parametrize("when", ["never", "always"])
def test_a_deferred_cache_outgrows_its_room_and_can_be_read(monkeypatch, when):
    monkeypatch.setattr(decoding, "LEAST_ROOM", 4)
    body = nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, 0.0), 2)
    with compiling(when), paddle.jit.fuse():
        found = generated(body, 11, reorder_at=7)
    chex.assert_trees_all_close(found, generated(body, 11, reorder_at=7), atol=1e-4)


def test_deferred_decoding_does_not_compile_for_each_length(always_compiled):
    body = nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, 0.0), 2)
    with paddle.jit.fuse():
        generated(body, 7)
        with compiles_nothing():
            generated(body, 40)
