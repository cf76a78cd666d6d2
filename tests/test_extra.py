"""Sparse tensors, graphs, fused functions and quantization."""

import importlib

import chex
import numpy as np
import pytest
from harness import bools, case, each_of, floats, table

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax.nn import functional as F

X, Y, MASK, OTHER = floats(4, 5), floats(4, 5, seed=1), bools(4, 5), bools(4, 5, seed=1)
A, B = (
    "paddle.sparse.mask_as(x, m.to_sparse_coo(2))",
    "paddle.sparse.mask_as(y, n.to_sparse_coo(2))",
)
GIVEN = {"x": X, "y": Y, "m": MASK, "n": OTHER, "oracle": False}

test_sparse = table(
    *each_of(
        "add subtract multiply",
        f"paddle.sparse.{{0}}({A}, {B}).to_dense()",
        expect="np.{0}(x * m, y * n)",
        **GIVEN,
    ),
    case(f"paddle.sparse.tanh({A}).to_sparse_csr().to_dense()", expect="np.tanh(x * m)", **GIVEN),
    case(
        f"paddle.sparse.matmul({A}, y.T), ({A} @ paddle.sparse.transpose({B}, [1, 0])).to_dense()",
        expect="x * m @ y.T, x * m @ (y * n).T",
        **GIVEN,
    ),
    case(
        f"paddle.sparse.sum({A}, 0).to_dense(), paddle.sparse.reshape({A}, [2, -1]).to_dense()",
        expect="(x * m).sum(0), (x * m).reshape(2, -1)",
        **GIVEN,
    ),
    case(
        f"paddle.sparse.slice({A}, [1], [1], [-1]).to_dense()", expect="(x * m)[:, 1:-1]", **GIVEN
    ),
    case(
        f"paddle.sparse.nn.functional.softmax({A}).to_dense()",
        expect="np.exp(x) * m / (np.exp(x) * m).sum(1, keepdims=True).clip(1e-9)",
        **GIVEN,
    ),
    case(
        "x.to_sparse_csr().crows(), x.to_sparse_csr().cols(), x.to_sparse_coo(2).indices()",
        x=X * MASK,
        grad=False,
    ),
    *each_of(
        "conv3d subm_conv3d",
        "paddle.sparse.nn.functional.{0}(x.to_sparse_coo(4), w, padding=1).to_dense()",
        x=floats(1, 3, 3, 3, 2) * bools(1, 3, 3, 3, 1),
        w=floats(3, 3, 3, 2, 2),
        smooth=False,
    ),
)
EDGES = {"x": X, "s": [0, 1, 2, 0], "d": [1, 2, 1, 0]}
test_graphs = table(
    *each_of("sum mean max min", "paddle.geometric.send_u_recv(x, s, d, '{0}')", **EDGES),
    case(
        "paddle.geometric.send_uv(x, x, s, d, 'mul'), paddle.geometric.segment_mean(x, s.sort())",
        **EDGES,
    ),
    case(
        "paddle.geometric.reindex_graph(x, near, count)",
        x=[5, 1],
        near=[8, 1, 9],
        count=np.int32([2, 1]),
    ),
    case("paddle.geometric.send_u_recv(x, s, d + 5)", raises=ValueError, oracle=False, **EDGES),
)
FUSED = "paddle.incubate.nn.functional."
test_fused = table(
    case(
        FUSED + "fused_rms_norm(x, y[0], None, 1e-6, residual=y)[0]",
        x=X,
        y=Y,
        expect="(x + y) / np.sqrt(((x + y) ** 2).mean(1, keepdims=True) + 1e-6) * y[0]",
        oracle=False,
    ),
    case(
        FUSED + "fused_rotary_position_embedding(q)[0].square().sum(-1)",
        q=floats(1, 3, 2, 4),
        expect="(q**2).sum(-1)",
        oracle=False,
        tol=1e-5,
        grad=False,
    ),
    case(
        FUSED + "fused_linear_activation(x, y, x[0, :4], trans_y=True, activation='relu')",
        x=X,
        y=Y,
        expect="np.maximum(x @ y.T + x[0, :4], 0)",
        oracle=False,
    ),
)
fused = paddle.incubate.nn.functional


def test_a_huge_sparse_matrix_stays_sparse():
    x = paddle.sparse.sparse_coo_tensor([[7, 7, 10**6], [3, 3, 7]], [1.0, 2.0, 5.0], [10**7, 10**7])
    assert ((x + x) @ x).values().tolist() == [30]
    with pytest.raises(NotImplementedError, match="to_dense"):
        paddle.exp(x)


def test_the_fused_transformer_equals_the_plain_one():
    layer, x = (
        nn.TransformerEncoderLayer(8, 2, 16, 0.0, "gelu", normalize_before=True),
        paddle.randn([2, 3, 8]),
    )
    attention = layer.self_attn
    qkv = paddle.stack(
        [
            each.weight.T.reshape([2, 4, 8])
            for each in (attention.q_proj, attention.k_proj, attention.v_proj)
        ]
    )
    weights = [
        [each]
        for part in (attention.out_proj, layer.norm2, layer.linear1, layer.linear2)
        for each in (part.weight, part.bias)
    ]
    np.testing.assert_allclose(
        fused.fused_multi_transformer(
            x, [layer.norm1.weight], [layer.norm1.bias], [qkv], None, *weights
        ),
        layer(x),
        atol=1e-5,
    )


def test_decoding_step_by_step_equals_causal_attention():
    packed, cache = paddle.randn([2, 3, 3, 2, 4]), paddle.zeros([2, 2, 2, 5, 4])
    steps = [
        fused.masked_multihead_attention(
            packed[:, at].flatten(1), cache, sequence_lengths=paddle.full([2], at, "int32")
        )[0]
        for at in range(3)
    ]
    expected = F.scaled_dot_product_attention(*packed.unbind(2), is_causal=True)
    np.testing.assert_allclose(paddle.stack(steps, 1), expected.flatten(2), atol=1e-5)
    lengths = paddle.full([2], 3, "int32")
    padded = fused.variable_length_memory_efficient_attention(
        *packed.transpose([2, 0, 3, 1, 4]), lengths, lengths, causal=True
    )
    np.testing.assert_allclose(padded.swapaxes(1, 2), expected, atol=1e-5)


def test_dispatching_and_combining_weighs_each_token():
    x, gates = paddle.randn([6, 4]), F.softmax(paddle.randn([6, 3]))
    sent, weights, rows, counts, chosen = fused.moe_gate_dispatch(x, gates, None, 2, 6, True)
    np.testing.assert_allclose(
        fused.moe_combine(sent, weights, rows.T),
        x * gates.topk(2)[0].sum(1, keepdim=True),
        atol=1e-6,
    )
    assert counts.tolist() == fused.int_bincount(chosen, 0, 3).cumsum().tolist()


def test_quantization_aware_training_follows_paddle(real_paddle):
    found = []
    for framework in (paddle, real_paddle):
        framework.seed(0)
        tools = framework.quantization
        quanter = importlib.import_module(
            f"{tools.__name__}.quanters"
        ).FakeQuanterWithAbsMaxObserver(moving_rate=0.5)
        model = tools.QAT(tools.QuantConfig(quanter, quanter)).quantize(
            framework.nn.Sequential(framework.nn.Linear(5, 3), framework.nn.ReLU())
        )
        found.append([model(framework.to_tensor(X, "float32")).numpy() for _ in range(3)])
    chex.assert_trees_all_close(*found, atol=1e-5)


def test_quantizing_after_training_stores_levels_and_stays_close():
    tools, model, x = (
        paddle.quantization,
        nn.Sequential(nn.Linear(5, 3)),
        paddle.to_tensor(X, "float32"),
    )
    ptq = tools.PTQ(
        tools.QuantConfig(tools.observers.AbsmaxObserver(), tools.observers.AbsmaxObserver())
    )
    observed = ptq.quantize(model)
    observed(x)
    converted = ptq.convert(observed)
    assert converted[0].weight.abs().max().item() == 127
    np.testing.assert_allclose(converted(x), model(x), atol=0.05)
