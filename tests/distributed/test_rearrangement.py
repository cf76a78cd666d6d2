"""Hugging Face checkpoints, mapped by `aoa_statements` as real Paddle maps them."""

import numpy as np
import pytest
import safetensors.numpy

import paddle_jax as paddle

SHAPES = {"q": (8, 6), "k": (4, 6), "v": (4, 6), "l.0.w": (2, 3), "l.1.w": (2, 3), "l.10.w": (2, 3)}
SHAPES["n.3"] = (2,)
HEADS = "num_heads=4, num_key_value_groups=2"


def loaded(framework, folder, statements, shapes, dtype="float32"):
    state = {name: framework.full(shape, -1, dtype) for name, shape in shapes.items()}
    blocks = framework.distributed.build_sharded_state_dict(state)
    config = {"aoa_statements": statements}
    framework.distributed.load_state_dict(blocks, str(folder), aoa_config=config, safetensors=True)
    return {name: each.numpy() for name, each in state.items()}


@pytest.fixture
def arrays(tmp_path):
    random = np.random.default_rng(0)
    found = {name: random.random(shape, "float32") for name, shape in SHAPES.items()}
    for at, names in enumerate((list(found)[:2], list(found)[2:])):
        part = {name: found[name] for name in names}
        safetensors.numpy.save_file(part, tmp_path / f"model-{at}.safetensors")
    return found


@pytest.mark.parametrize(
    ("statements", "shapes"),
    [
        (["q^T -> a", "_ -> new"], {"a": (6, 8), "k": (4, 6), "new": (2,)}),
        (["l.$LAYER_ID.w^T -> m.$LAYER_ID"], {"m.0": (3, 2), "m.10": (3, 2)}),
        (["n.$LAYER_ID_OFFSET -> m.$LAYER_ID_OFFSET"], {"m.2": (2,)}),
        (["l.*.w -> a, axis=1"], {"a": (2, 9)}),
        (["q -> a[0:2], axis=0", "a_1, k -> b, axis=1"], {"b": (4, 12)}),
        (["k -> a, permute='[1, 0]'"], {"a": (6, 4)}),
        ([f"q^T, k^T, v^T -> a, fused_qkv, {HEADS}"], {"a": (6, 16)}),
        ([f"q, k, v -> a, fused_qkv_old, {HEADS}, axis=0"], {"a": (16, 6)}),
        ([f"q -> a, b, c, fused_qkv, {HEADS}, axis=0"], {"a": (4, 6), "c": (2, 6)}),
        (["k^T, v^T -> a, fused_ffn", "q -> b, c, fused_ffn"], {"a": (6, 8), "c": (8, 3)}),
    ],
)
def test_statements_mean_what_they_do_in_paddle(real_paddle, arrays, tmp_path, statements, shapes):
    ours, theirs = (loaded(each, tmp_path, statements, shapes) for each in (paddle, real_paddle))
    np.testing.assert_equal(ours, theirs)


def test_a_layer_saves_itself_by_the_reversed_statements(arrays, tmp_path):
    layer = paddle.nn.Linear(6, 16)
    config = {"aoa_statements": [f"q^T, k^T, v^T -> weight, fused_qkv, {HEADS}", "_ -> bias"]}
    paddle.distributed.load_state_dict(
        layer.sharded_state_dict(), tmp_path, aoa_config=config, safetensors=True
    )
    found = {name: each.numpy() for name, each in layer.full(config | {"aoa_config_reverse": True})}
    np.testing.assert_equal(found, {name: arrays[name] for name in "qkv"})


@pytest.mark.parametrize(
    ("statement", "error", "text"),
    [
        ("absent -> a", ValueError, "absent"),
        ("q -> b", KeyError, "lacks"),
        ("q -> a, odd=1", NotImplementedError, "odd"),
        ("q^T -> a", ValueError, "shape"),
    ],
)
def test_a_wrong_statement_is_named(arrays, tmp_path, statement, error, text):
    with pytest.raises(error, match=text):
        loaded(paddle, tmp_path, [statement], {"a": (8, 6)})
