"""The NumPy forms of the tensor library need no trace, and agree with their kernels."""

import numpy as np
import pytest
import ways
from harness import bools, case, check_forms, floats, ints, table

import paddle_jax as paddle
from paddle_jax._core.backends.tiers import compiling
from paddle_jax._core.random import twister

X, Y = floats(4, 3, 5, dtype="float32"), floats(3, 1, dtype="float32", seed=1)
TIES = ints(4, 3, 5, high=3).astype("float32")
ROWS = np.array([2, -1, 2, 0])
ODD = np.array([np.nan, -0.0, 0.0, np.inf, -np.nan, -np.inf, 1, 1, -1, 0.0, -0.0], "float32")


def assigned(index, value, **inputs):
    return case(f"(z := x * 1, z.__setitem__(np.s_[{index}], {value}))", x=X, **inputs)


test_arithmetic = table(
    case("x + y, y - x, 2 - x", x=X, y=Y),
    case("x * y, x / y, 2 / x, -x * 3", x=X, y=Y),
    case("i + 2, i * i, i - 7, i // -2, i % -3", i=ints(6, low=-5, dtype="int32")),
    case("x > y, i == 2, paddle.logical_and(x, y), paddle.logical_not(i)", x=X, y=Y, i=ints(6)),
    case("x.cast('int32'), (x * 200).cast('uint8'), i.cast('bool')", x=X, i=ints(6)),
    case("paddle.isin(x, x[:4]), paddle.isin(i, i[:2], invert=True)", x=ODD, i=ints(6)),
    case("x.clip(-1, 1).exp().maximum(y), x.masked_fill(m, 2).scale(3)", x=X, y=Y, m=bools(5)),
    case("paddle.add_n([x, x, x.clone()])", x=X),
    by=check_forms,
)
test_shapes = table(
    case("x.transpose([2, 0, 1]).reshape([5, -1]).unsqueeze(0).squeeze().flatten()", x=X),
    case("y.expand([2, -1, 4]), paddle.broadcast_tensors([x, y])", x=X, y=Y),
    case("y.tile([2, 1, 3]), x.tile([2]), x.repeat_interleave(2, 1)", x=X, y=Y),
    case("paddle.concat([x, x[:, :1]], -2), paddle.stack([y, -y], -1)", x=X, y=Y),
    case("x.split([1, -1, 2], -1)[1:], x.unbind(1)[1], y[:, 0].unstack()", x=X, y=Y),
    case("x.flip([0, -1]), x.roll([1, -2], [0, 2]), x.roll(7), x.tril(1)", x=X),
    case("paddle.meshgrid(y[:, 0], x[0, 0], indexing='xy')", x=X, y=Y),
    case("paddle.linspace(-1, 2.5, 7), paddle.eye(2, 3), paddle.full([2], y[0])", y=Y, grad=False),
    case("paddle.full([512, 512], -0.0) < 1, x.clone().fill_(3)", x=X),
    by=check_forms,
)
test_reading = table(
    case("x[-1, None, ::-2, 1:4], x[i], x[..., -2:]", x=X, i=np.int64(-2)),
    case("x[i, :, i], x[:, i]", x=X, i=ROWS),
    case("x[m], x.masked_select(m[..., None])", x=X, m=bools(4, 3)),
    case("x.gather(i, 1), x.index_select(i, -1), x.take(i)", x=X, i=ROWS),
    case("x.gather_nd(i)", x=X, i=ints(6, 2, low=-3, high=3)),
    case("x.take_along_axis(i, 2), x.take_along_axis(i, 2, False)", x=X, i=ints(4, 1, 7)),
    by=check_forms,
)
test_writing = table(
    assigned("1:, :, ::2", "y", y=Y),
    assigned("0, 1, 2", "5"),
    assigned("1:3, i", "v", i=ROWS, v=floats(1, 1, 4, 1, dtype="float32")),
    assigned("m", "x[0, 0]", m=bools(4, 3)),
    assigned("m", "y[0]", y=Y, m=bools(4, 3)),
    case("(z := x * 2, z.transpose([1, 2, 0])[1:].flatten(0, 0).add_(y[0]))[0]", x=X, y=Y),
    case("x.scatter(i, -x), x.scatter(i, x, overwrite=False)", x=X, i=ROWS),
    case("x.put_along_axis(i, x[..., :4], 2)", x=X, i=ints(4, 3, 4)),
    by=check_forms,
)
test_reductions = table(
    case("x.sum([0, -1]), x.mean(1, True), x.mean(), m.sum(0)", x=X, m=bools(4, 3)),
    case("x.max(-1), x.min([0, 1], True), x.argmax(1), x.argmin()", x=TIES),
    case("x.prod(1), x.var([0, 2]), x.std(unbiased=False)", x=X),
    case("x.all(1), x.any([0, 2], True)", x=TIES),
    case("x.cumsum(1), x.cumsum(), i.cumsum(0, 'int32')", x=X, i=ints(6)),
    by=check_forms,
)
test_sorting = table(
    *(
        case(code, x=np.resize(ODD, shape))
        for shape in ((3, 7), (3, 200))
        for code in (
            "x.sort(), x.argsort(descending=True), x.argsort(0)",
            "x.topk(x.shape[1] - 2), x.topk(5, largest=False), x.topk(2, 0)",
        )
    ),
    by=check_forms,
)


@pytest.mark.parametrize("replacement", [False, True])
def test_samplers_draw_alike_in_numpy(replacement):
    def drawn(way):
        paddle.seed(3)
        with way():
            weights = paddle.to_tensor(TIES.reshape(4, 15) / 2)
            return [
                paddle.multinomial(weights, 4, replacement).tolist(),
                weights.bernoulli().tolist(),
            ]

    assert drawn(ways.untraced) == drawn(ways.op_by_op)


@pytest.mark.parametrize(
    "code",
    [
        "x.cast('int32')",
        "x.cast('int64')",
        "x.cast('uint8')",
        "paddle.to_tensor([1, -1], 'int32') < 2**31",
    ],
)
def test_values_out_of_range_are_left_to_the_kernel(code):
    def found(way):
        with way():
            return eval(
                code, {"paddle": paddle, "x": paddle.to_tensor([np.nan, 1e30, -3.5])}
            ).tolist()

    assert found(ways.below_xla) == found(ways.op_by_op)


@pytest.mark.parametrize("when", ["never", "auto"])
def test_a_long_stream_is_paddles_in_numpy_and_compiled(real_paddle, monkeypatch, when):
    def drawn(paddle):
        paddle.seed(11)
        return [
            each.numpy()
            for each in (paddle.rand([100_001]), paddle.randn([70_001]), paddle.rand([3]))
        ]

    monkeypatch.setattr(twister, "WORDS_BEFORE_COMPILING", 0)
    twister._compiled.cache_clear()
    with compiling(when):
        found = drawn(paddle)
    assert twister._compiled.cache_info().currsize == (when == "auto")
    for ours, theirs in zip(found, drawn(real_paddle), strict=True):
        np.testing.assert_allclose(ours, theirs, 1e-5, 1e-6)


def test_a_dlpack_consumer_cannot_reach_other_tensors():
    with ways.below_xla():
        x = paddle.ones([32])
        for start in range(16):  # JAX shares only memory that happens to be aligned.
            assert not np.shares_memory(np.from_dlpack(x[start:].clone()), x._value)


def test_a_copy_survives_writes_that_reuse_its_sources_memory():
    x = paddle.to_tensor(np.ones((600, 600), "float32"))
    with ways.below_xla():
        row = x[0].clone()
    with compiling("always"):
        x[0] = 2
        x[0] = 3
    assert row.tolist() == [1] * 600
