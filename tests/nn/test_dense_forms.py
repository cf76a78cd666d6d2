"""The NumPy forms of products, activations, losses, attention, RNNs and dropout agree with XLA."""

import numpy as np
import pytest
import ways
from harness import bools, case, check_forms, floats, ints, positive, table

import paddle_jax as paddle
from paddle_jax.nn.functional import activation_forms

F = paddle.nn.functional


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(activation_forms, "ELEMENTS_PER_BLOCK", 100)


test_products = table(
    case("F.linear(x, w, b)", x=floats(2, 3, 4), w=floats(4, 5), b=floats(5)),
    case("x @ w", x=floats(256, 128), w=floats(128, 128)),
    case("x @ y", x=floats(2, 1, 3, 4), y=floats(5, 4, 2)),
    case("x @ v, u @ y", x=floats(2, 3, 4), y=floats(2, 4, 3), v=floats(4), u=floats(4)),
    case("paddle.matmul(x, y, True, True)", x=floats(2, 4, 3), y=floats(5, 4)),
    case("paddle.matmul(x, y, False, True)", x=floats(2, 3, 3), y=floats(3, 3)),
    case("x.dot(y)", x=floats(2, 3), y=floats(2, 3, seed=1)),
    case("x.norm(axis=1)", x=floats(2, 3) * [[0], [1]]),
    by=check_forms,
)

_KINKS = np.float32([-3, 3, 0, 6, 100, -100, np.nan, *floats(200, low=-7, high=7)])
test_activations = table(
    *[case(f"F.{name}(x)", x=_KINKS) for name in ("relu", "relu6", "hardswish", "silu")],
    case("F.hardsigmoid(x, 0.25, 0.75)", x=_KINKS),
    case("F.softmax(x)", x=floats(60, 3, dtype="float32") * 60),
    case("F.log_softmax(x, 1)", x=floats(4, 30, 2)),
    by=check_forms,
)


def test_an_infinite_gradient_stops_where_relu_is_flat():
    x = paddle.to_tensor([-1.0, 1.0], stop_gradient=False)
    with ways.untraced():
        F.relu(x).backward(paddle.to_tensor([np.inf, np.inf]))
    assert x.grad.tolist() == [0, np.inf]


_X, _LABEL = floats(2, 3, 4), np.array([[0, 2, 1, 1], [2, 2, 0, 1]])
test_losses = table(
    case("F.cross_entropy(x, y)", x=_X, y=np.array([[0, -100, 3], [1, 1, 2]])),
    case("F.cross_entropy(x, y, ignore_index=2, axis=1)", x=_X, y=_LABEL),
    case("F.cross_entropy(x, y, w.detach(), 1, axis=1)", x=_X, y=_LABEL, w=positive(3)),
    case("F.cross_entropy(x, y, reduction='none', axis=1)", x=_X, y=_LABEL),
    case("F.cross_entropy(x, y, soft_label=True)", x=_X, y=positive(2, 3, 4)),
    case(
        "F.cross_entropy(x, y, reduction='none', label_smoothing=0.2)",
        x=floats(3, 4),
        y=np.array([1, -100, 3]),
    ),
    case("F.binary_cross_entropy(p, y, reduction='none')", p=[0, 0.3, 1], y=positive(3)),
    by=check_forms,
)

test_lookups = table(
    case("F.embedding(ids, w, 1)", ids=ints(3, 9, high=4), w=floats(6, 2)),
    case("F.label_smooth(F.one_hot(ids, 5))", ids=ints(2, 3), grad=False),
    case("paddle.metric.accuracy(x, y, 2)", x=ints(40, 5, high=3) / 2, y=ints(40, 1), grad=False),
    case("F.pad(x, [1, 0, 0, 2], value=3)", x=floats(2, 3)),
    by=check_forms,
)

_QKV = {"q": floats(2, 3, 4, 2), "k": floats(2, 5, 2, 2), "v": floats(2, 5, 2, 3)}
_ATTEND = "F.scaled_dot_product_attention(q, k, v, "
test_attention = table(
    case(_ATTEND + "is_causal=True)", **_QKV),
    case(_ATTEND + "m)", **_QKV, m=floats(2, 3, 5)),
    case(_ATTEND + "m)", **_QKV, m=bools(3, 5) & [[True], [False], [True]]),
    by=check_forms,
)

_STEPS = {"x": floats(3, 4, 2), "h": floats(3, 5), "n": np.array([4, 2, 1])}
test_recurrence = table(
    case("layer(x, (h, c))", layer="nn.RNN(nn.LSTMCell(2, 5))", **_STEPS, c=floats(3, 5, seed=1)),
    case("layer(x, h, n)", layer="nn.RNN(nn.GRUCell(2, 5), is_reverse=True)", **_STEPS),
    case("layer(x, None, n)", layer="nn.LSTM(2, 5)", **_STEPS),
    case(
        "layer(x)[1]",
        layer="nn.SimpleRNN(2, 5, time_major=True, activation='relu')",
        x=floats(4, 3, 2),
    ),
    by=check_forms,
)

test_dropout = table(
    case("paddle.seed(1) and F.dropout(x, 0.3)", x=floats(5, 7, dtype="float32")),
    case("paddle.seed(1) and F.dropout(x, 0.5, 1, mode='downscale_in_infer')", x=floats(2, 9)),
    case(f"paddle.seed(1) and {_ATTEND}dropout_p=0.4)", **_QKV),
    by=check_forms,
)
