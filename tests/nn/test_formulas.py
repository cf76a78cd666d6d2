"""Softmax, the norms and attention agree wherever they run."""

import numpy as np
import pytest
import scipy.special
from harness import floats, static_mode

import paddle_jax as paddle
from paddle_jax import nn, static
from paddle_jax.nn import functional as F


def leaf(array):
    return paddle.to_tensor(np.float32(array), stop_gradient=False)


def test_the_numpy_softmax_keeps_its_digits_along_a_long_first_axis():
    x = np.zeros((100_000, 2), np.float32)
    x[0] = 1
    found = F.softmax(paddle.to_tensor(x), 0)
    assert isinstance(found._value, np.ndarray)
    np.testing.assert_allclose(found.numpy(), scipy.special.softmax(np.float64(x), 0), 1e-6)


@pytest.mark.parametrize("code", ["F.softmax(x)", "F.log_softmax(x)", "F.layer_norm(x, 512)"])
def test_decomposed_ops_compute_half_precision_in_float32(code):
    feed = {"x": floats(2, 512, low=240, high=300, dtype="float16")}
    with static_mode() as (program, _):
        y = eval(code, {"F": F, "x": static.data("x", [2, 512], "float16")})
    [expected] = static.Executor().run(program, feed, [y])
    paddle.decomposition.decompose(program, [y])
    [found] = static.Executor().run(program, feed, [y])
    np.testing.assert_allclose(found, expected, 2e-3, 1e-3, strict=True)


@pytest.mark.filterwarnings("error:.*was written")
@pytest.mark.parametrize("dtype", ["bool", "float32"])
def test_exported_attention_takes_a_mask_for_each_sample(dtype, tmp_path):
    class Net(nn.Layer):
        def forward(self, x, mask):
            return F.scaled_dot_product_attention(x, x, x, mask)

    visible = np.stack([np.tri(3, k=-1, dtype=bool), np.tri(3, dtype=bool).T])
    mask = visible if dtype == "bool" else np.float32(np.where(visible, 0, -np.inf))
    inputs = paddle.to_tensor(floats(2, 3, 2, 4, dtype="float32")), paddle.to_tensor(mask)
    specs = [static.InputSpec([None, *each.shape[1:]], each.dtype) for each in inputs]
    paddle.jit.save(Net(), str(tmp_path / "net"), specs)
    (tmp_path / "net.stablehlo.npz").unlink()
    found = paddle.jit.load(str(tmp_path / "net"))(*inputs).numpy()
    np.testing.assert_allclose(found, Net()(*inputs).numpy(), atol=1e-6)
    assert not found[0, 0].any()


@pytest.mark.parametrize(
    ("shape", "layout"),
    [
        ((1, 2), "NC"),
        ((1, 1, 2), "NLC"),
        ((1, 2, 1, 1), "NCHW"),
        ((1, 1, 1, 1, 2), "NDHWC"),
        ((0, 2), "NC"),
        ((2, 2, 0), "NCL"),
    ],
)
def test_batch_norm_learns_nothing_from_one_value_or_none(shape, layout):
    x, weight, bias = leaf(floats(*shape)), leaf([2, 3]), leaf([4, 5])
    mean, variance = paddle.full([2], 0.5), paddle.full([2], 2.0)
    y = F.batch_norm(x, mean, variance, weight, bias, True, data_format=layout)
    (y * 3).sum().backward()
    np.testing.assert_array_equal(y.numpy(), x.numpy(), strict=True)
    np.testing.assert_array_equal(x.grad.numpy(), np.full(shape, 3))
    assert weight.grad.tolist() == bias.grad.tolist() == [0, 0]
    assert (mean.tolist(), variance.tolist()) == ([0.5, 0.5], [2, 2])


def test_a_program_passes_only_its_batches_of_one_through_batch_norm():
    with static_mode() as (program, startup):
        norm = nn.BatchNorm1D(2)
        y = norm(static.data("x", [-1, 2]))
        executor = static.Executor()
        executor.run(startup)
        one, two = (
            executor.run(program, {"x": np.float32(batch)}, [y, norm._variance])
            for batch in ([[3, -5]], [[3, -5], [1, 1]])
        )
    np.testing.assert_array_equal(one[0], [[3, -5]])
    np.testing.assert_array_equal(one[1], [1, 1])
    np.testing.assert_allclose(two[0], [[1, -1], [-1, 1]], 1e-4)
    np.testing.assert_allclose(two[1], [1, 1.8], 1e-6)


@pytest.mark.parametrize(
    "code",
    [
        "F.instance_norm(x, weight=w, bias=b)",
        "F.group_norm(x, 1, weight=w, bias=b)",
        "F.layer_norm(x, 1, w, b)",
    ],
)
def test_the_other_norms_turn_one_value_into_the_bias(code):
    x, w, b = leaf([[[3]]]), leaf([2]), leaf([5])
    y = eval(code, {"F": F, "x": x, "w": w, "b": b})
    y.sum().backward()
    assert [each.item() for each in (y, x.grad, w.grad, b.grad)] == [5, 0, 0, 1]
