"""Attention with a growing cache gives what attention on the whole sequence does."""

import numpy as np
import pytest

import paddle_jax as paddle
from paddle_jax import nn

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
