"""The operators that only Paddle's older programs and its tests name."""

import itertools

import numpy as np
import pytest
import scipy.special
from harness import case, floats, positive, table

import paddle_jax as paddle
from paddle_jax.operators import LEGACY

X, P, G, M = floats(3, 4), floats(2, 3), floats(2, 3) * 0.5, positive(2, 3)
X32 = floats(3, 4, dtype="float32")
STEP = {"p": P, "g": G, "m": M, "lr": np.array([0.1]), "b": np.array([0.8]), "grad": False}
STEP32 = {key: np.float32(each) if key != "grad" else each for key, each in STEP.items()}


def raw(*calls, **given):
    return case(", ".join(f"paddle._C_ops.{each}" for each in calls), **given)


def copies(call):
    """An optimizer's operator on copies of its state, which it writes to."""
    name, _, arguments = call.partition("(")
    return f"{name}({arguments.replace('~', '1 * ')}"


test_optimizer_steps = table(
    raw(copies("adadelta_(~p, g, ~m, ~m, lr, None, 0.75, 0.5, False)[:3]"), **STEP),
    raw(copies("adamax_(~p, g, lr, ~g, ~m, b, None, 0.75, 0.5, 0.25, False)[:3]"), **STEP),
    raw(copies("asgd_(~p, g, lr, ~m, ~p, b, None, False)[:3]"), **STEP),
    raw(
        copies("lamb_(~p, g, lr, ~g, ~m, ~b, ~b, None, None, .5, .75, .5, .25, False, False)[:5]"),
        **STEP,
    ),
    raw(
        copies("nadam_(~p, g, lr, m / 4, m / 4, m / 4, ~g, ~m, None, .75, .5, .25, .5, False)[:6]"),
        **STEP32,
    ),
    raw(copies("rprop_(~p, g, ~p, ~m, None, r, r, False)[:3]"), r=np.array([0.5, 1.25]), **STEP),
    raw("decayed_adagrad(p, g, m, lr, 0.75, 0.25)", **STEP32),
    raw("ftrl(p, m, g, g, lr, 0.25, 0.5, -0.5)", "ftrl(p, m, g, g, lr, 0.0, 0.5, -0.25)", **STEP32),
    raw("dpsgd(p, g, lr, 0.5, 4.0, 0.0, 1)", **STEP32),
)
test_quantizing = table(
    raw("fake_quantize_abs_max(x, 4, 0)", "fake_quantize_abs_max(x, 8, 1)", x=X32, grad=False),
    raw("fake_quantize_dequantize_abs_max(x, 4, 1)[0]", x=X32, grad=False),
    raw("fake_channel_wise_quantize_abs_max(x, 4, 0, 1, False)", x=X32, grad=False),
    raw("fake_channel_wise_quantize_dequantize_abs_max(x, 4, 1, 0)[0]", x=X32, grad=False),
    raw(
        "fake_quantize_moving_average_abs_max(x, s, s, s, 0.5, 4, False, 1)",
        x=X32,
        s=np.float32([0.5]),
        grad=False,
    ),
    raw("fake_dequantize_max_abs(x, s, 7.0)", x=X32, s=np.float32([0.5]), grad=False),
    raw("dequantize_log(n, d)", n=np.int8([-127, 3]), d=floats(128, dtype="float32"), grad=False),
)
test_others = table(
    raw(
        "gru_unit(x, h, w, None, 2, 1, True)",
        x=floats(2, 6),
        h=floats(2, 2),
        w=floats(2, 6),
        oracle=False,
    ),
    raw("add_position_encoding(x, 0.5, 0.25)", x=floats(2, 3, 6)),
    raw("row_conv(x, w)", x=floats(2, 3, 4, dtype="float32"), w=X32[:2], oracle=False),
    raw("cvm(x, c, True)", x=positive(2, 4), c=positive(2, 2), grad=False),
    raw("c_embedding(x, ids, 2, -1)", x=X, ids=[1, 2, 4, 5], oracle="values"),
    raw("identity_loss(x, 0)", x=X, oracle=False, expect="x.sum()"),
    raw("spectral_norm(x, u, v, 0, 2, 1e-12)", x=X, u=floats(3), v=floats(4), grad=False),
    raw("crf_decoding(x, w, None, n)", x=floats(2, 3, 4), w=floats(6, 4), n=[2, 3], grad=False),
    raw("bipartite_match(x, 'per_prediction', 0.5)", x=positive(2, 5), grad=False),
    raw(
        "edit_distance(a, b, n, n, True)",
        a=[[1, 2, 3], [4, 4, 1]],
        b=[[2, 3, 1], [4, 1, 0]],
        n=[3, 2],
    ),
    raw(
        "tdm_child(n, t, 2, paddle.int32)",
        n=[[0], [1]],
        t=[[0] * 5, [0, 0, 0, 2, 0], [7, 1, 1, 0, 0]],
    ),
    raw(
        "sigmoid_cross_entropy_with_logits(x, y, y + 1, False, -100)",
        x=X,
        y=positive(3, 4),
        grad=False,
    ),
)


def run(op_type, inputs, **attrs):
    tensors = {name: paddle.to_tensor(each) for name, each in inputs.items()}
    attrs = {key.replace("_lod", "@LOD"): each for key, each in attrs.items()}
    return {name: each.numpy() for name, each in LEGACY[op_type](tensors, attrs).items()}


@pytest.mark.parametrize("reverse", [False, True])
def test_lstm_runs_each_sequence_as_the_layer_does(reverse):
    x, layer = floats(5, 3, dtype="float32"), paddle.nn.LSTMCell(3, 2)

    def reordered(weight):  # The layer's gates are input, forget, candidate and output.
        return np.concatenate([np.split(weight.numpy(), 4)[at] for at in (2, 0, 1, 3)]).T

    weights = {"WeightX": layer.weight_ih, "WeightH": layer.weight_hh}
    weights["Bias"] = (layer.bias_ih + layer.bias_hh).unsqueeze(1)
    inputs = {"X": x} | {name: reordered(each) for name, each in weights.items()}
    found = run("fusion_lstm", inputs, X_lod=[2, 0, 3], use_peepholes=False, is_reverse=reverse)
    rnn = paddle.nn.RNN(layer, reverse)
    wanted = [rnn(paddle.to_tensor(each[None]))[0][0].numpy() for each in (x[:2], x[2:])]
    np.testing.assert_allclose(found["Hidden"], np.concatenate(wanted), atol=1e-6)


def test_sequences_do_not_see_each_other():
    x, lengths = floats(5, 2), {"X_lod": [2, 3]}
    ahead = run("row_conv", {"X": x, "Filter": np.ones((2, 2))}, **lengths)["Out"]
    np.testing.assert_allclose(ahead, x + np.roll(x, -1, 0) * np.c_[[1, 0, 1, 1, 0]])
    pooled = run("sequence_pool", {"X": x}, X_lod=[2, 0, 3], pooltype="MAX", pad_value=9.0)["Out"]
    np.testing.assert_allclose(pooled, [x[:2].max(0), [9, 9], x[2:].max(0)])
    shares = run("sequence_softmax", {"X": x[:, :1]}, **lengths)["Out"]
    np.testing.assert_allclose(shares[2:], scipy.special.softmax(x[2:, :1]))
    previous = run(
        "sequence_conv",
        {"X": x, "Filter": np.eye(4, 2)},
        contextLength=2,
        contextStart=-1,
        **lengths,
    )
    np.testing.assert_allclose(previous["Out"], np.roll(x, 1, 0) * np.c_[[0, 1, 0, 1, 1]])
    with pytest.raises(ValueError, match="do not add up"):
        run("sequence_softmax", {"X": x}, X_lod=[2, 2])


def test_crf_decoding_finds_the_best_path_of_each_sequence():
    scores, moves = floats(5, 3), floats(5, 3)[::-1].copy()

    def best(rows):
        def score(path):
            steps = sum(moves[2 + a, b] for a, b in itertools.pairwise(path))
            return (
                rows[range(len(path)), path].sum() + moves[0, path[0]] + moves[1, path[-1]] + steps
            )

        return max(itertools.product(range(3), repeat=len(rows)), key=score)

    found = run("crf_decoding", {"Emission": scores, "Transition": moves}, Emission_lod=[3, 2])
    assert found["ViterbiPath"].ravel().tolist() == [*best(scores[:3]), *best(scores[3:])]


@pytest.mark.parametrize(
    ("scheme", "inference", "label", "counts"),
    [
        ("IOB", [0, 1, 0, 4, 2], [0, 1, 1, 4, 2], [3, 2, 1]),
        ("IOE", [0, 1, 1, 4, 3], [0, 1, 4, 2, 3], [3, 2, 1]),
        ("IOBES", [0, 1, 2, 3, 8], [0, 1, 2, 7, 7], [2, 3, 1]),
    ],
)
def test_chunk_eval_counts_whole_chunks(scheme, inference, label, counts):
    inputs = {"Inference": np.c_[inference], "Label": np.c_[label]}
    found = run("chunk_eval", inputs, num_chunk_types=2, chunk_scheme=scheme)
    assert [found[f"Num{each}Chunks"].item() for each in ("Infer", "Label", "Correct")] == counts
    assert found["F1-Score"].item() == pytest.approx(0.4)


def test_fused_operators_equal_their_parts():
    w, bias = floats(4, 2), floats(1, 2)
    found = run("fc", {"Input": X.reshape(3, 2, 2), "W": w, "Bias": bias}, activation_type="relu")
    np.testing.assert_allclose(found["Out"], np.maximum(X @ w + bias, 0))
    for functors, wanted in (
        (["scale", "elementwise_add"], 2 * (X + X[0])),
        (["elementwise_mul", "relu"], X * np.maximum(X[0], 0)),
    ):
        found = run(
            "fused_elemwise_activation", {"X": X, "Y": X[0]}, functor_list=functors, scale=2.0
        )
        np.testing.assert_allclose(found["Out"], wanted)


def test_the_sliding_auc_forgets_the_oldest_batch():
    def step(scores, positives, negatives):
        inputs = {"Predict": np.c_[scores], "Label": np.c_[[0, 1]]}
        inputs |= {"StatPos": positives, "StatNeg": negatives}
        return run("auc", inputs, num_thresholds=9, slide_steps=1).values()

    right, *counts = step([0.1, 0.9], *np.zeros((2, 21), np.int64))
    wrong, *_ = step([0.9, 0.1], *counts)
    assert (right, wrong) == (1, 0)


def test_special_gradients():
    x = paddle.to_tensor(X32, stop_gradient=False)
    rounded = paddle._C_ops.fake_quantize_dequantize_abs_max(x, 4, 1)[0]
    assert (paddle.grad(rounded, x)[0] == 1).all()
    counted = paddle._C_ops.cvm(x, paddle.full([3, 2], 5.0), False)
    assert paddle.grad(counted, x)[0].tolist() == [[5, 5, 1, 1]] * 3


def test_shuffle_batch_moves_whole_rows_by_its_seed():
    first, again, other = (
        paddle.incubate.layers.shuffle_batch(paddle.arange(40).reshape([20, 2]), seed).tolist()
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert sorted(first) == np.arange(40).reshape(20, 2).tolist()


def test_a_dtype_attribute_is_numbered_as_in_paddles_files():
    older = paddle.base.core.VarDesc.VarType
    assert (int(older.FP64), int(paddle.float64)) == (6, 11)
    assert older.FP64 == paddle.float64 == older.FP64 != paddle.float32
    assert {paddle.float64: 1}[older.FP64] == 1
    assert run("cast", {"X": X32}, out_dtype=int(older.FP64))["Out"].dtype == np.float64
    with pytest.raises(ValueError, match="not the number of a dtype"):
        run("cast", {"X": X32}, out_dtype=11)
