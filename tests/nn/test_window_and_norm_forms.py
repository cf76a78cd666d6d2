"""The NumPy forms of convolutions, pooling, interpolation and norms agree with their kernels."""

from unittest import mock

import numpy as np
import pytest
import ways
from harness import case, check_forms, floats, positive, table

import paddle_jax as paddle
from paddle_jax.nn.functional import (
    conv_bands,
    conv_columns,
    maxima_numpy,
    norm_numpy,
    separable_numpy,
)


def in_small_blocks(each):
    """As it is, and cut up as a large case would be."""
    check_forms(each)
    conv_columns._blocks.cache_clear()
    with (
        mock.patch.multiple(conv_columns, BLOCK_ELEMENTS=40, LEAST_POSITIONS=8, LEAST_PLANE=4),
        mock.patch.multiple(conv_bands, BLOCK_ELEMENTS=40),
        mock.patch.multiple(maxima_numpy, BLOCK_ELEMENTS=40, MOST_LOOPED_TAPS=2),
        mock.patch.multiple(separable_numpy, BLOCK_ELEMENTS=40),
        mock.patch.multiple(
            norm_numpy,
            BLOCK_ELEMENTS=16,
            FEW_ELEMENTS=0,
            SHORT_PLANE=2,
            LONG_PLANE=16,
            LONGEST_DOT=8,
        ),
    ):
        try:
            check_forms(each)
        finally:
            conv_columns._blocks.cache_clear()


def conv(code, x, w, bias=None):
    return case(code, x=floats(*x), w=floats(*w), **({"b": floats(bias)} if bias else {}))


def spoiled(x, value):
    x.flat[x.size // 3] = value
    return x


test_convolutions = table(
    conv("F.conv2d(x, w, b, padding=1)", (3, 18, 6, 5), (4, 18, 3, 3), 4),
    conv("F.conv2d(x, w, padding=[2, 0, 0, 3], groups=2)", (2, 4, 6, 5), (6, 2, 2, 3)),
    conv("F.conv2d(x, w)", (3, 4, 5, 3), (6, 4, 1, 1)),
    conv("F.conv2d(x, w, stride=2)", (2, 4, 6, 5), (6, 4, 1, 1)),
    conv("F.conv2d(x, w, None, [2, 3], [0, 3, 2, 1], [2, 1], 2)", (2, 4, 7, 9), (6, 2, 3, 2)),
    conv("F.conv2d(x, w, b, 2, 'SAME', data_format='NHWC')", (2, 6, 7, 3), (4, 3, 3, 3), 4),
    conv("F.conv1d(x, w, stride=2, groups=3)", (2, 3, 11), (6, 1, 3)),
    conv("F.conv3d(x, w, padding=1)", (1, 2, 3, 4, 3), (2, 2, 2, 3, 2)),
    conv("F.conv2d(x, w, b, padding=1, groups=3)", (2, 3, 4, 32), (3, 1, 3, 3), 3),
    conv("F.conv2d(x, w, stride=2, padding=2, groups=2)", (3, 2, 7, 45), (2, 1, 5, 3)),
    conv("F.conv1d(x, w, stride=3, dilation=2, groups=2)", (2, 2, 29), (2, 1, 3)),
    conv("F.conv2d_transpose(x, w, b, 2, 1, 1)", (2, 3, 4, 5), (3, 2, 3, 3), 2),
    conv("F.conv2d_transpose(x, w, stride=2, groups=3)", (2, 3, 4, 5), (3, 1, 4, 4)),
    conv("F.conv1d_transpose(x, w, groups=2, dilation=2, data_format='NLC')", (2, 5, 4), (4, 1, 3)),
    case("F.conv1d(x, w, padding=1)", x=np.array([[[np.inf, 1, 2, 3, 4]]]), w=floats(1, 1, 3)),
    case("F.conv2d(x.detach(), w, groups=2)", x=floats(2, 2, 5, 5), w=floats(2, 1, 3, 3)),
    case("F.conv2d(x, w.detach(), groups=2)", x=floats(2, 2, 5, 5), w=floats(2, 1, 3, 3)),
    case(
        "F.conv2d(x, w, groups=2, padding=1)",
        x=spoiled(floats(2, 2, 6, 6, dtype="float32"), np.inf),
        w=floats(2, 1, 3, 3, dtype="float32"),
    ),
    by=in_small_blocks,
)


def batch_norm(arguments, *shape):
    vectors = {name: positive(3, seed=name) for name in "mvwb"}
    return case(
        f"F.batch_norm(x, m.detach(), v.detach(), {arguments})", x=floats(*shape), **vectors
    )


test_norms = table(
    case("layer(x)", layer="nn.BatchNorm2D(3)", x=floats(2, 3, 4, 5)),
    case("layer(x)", layer="nn.BatchNorm1D(3)", x=floats(70, 3, dtype="float32")),
    batch_norm("w, b, True, data_format='NHWC'", 2, 4, 5, 3),
    batch_norm("training=True", 1, 3, 7),
    batch_norm("w, b", 2, 3, 4, 5),
    batch_norm("data_format='NLC'", 2, 4, 3),
    case("layer(x)", layer="nn.LayerNorm([3, 4])", x=floats(5, 2, 3, 4)),
    case("F.layer_norm(x, 5)", x=floats(5, dtype="float32")),
    case("F.rms_norm(x, [6], w)[0]", x=floats(2, 4, 6), w=floats(6)),
    case("layer(x)", layer="nn.GroupNorm(2, 4, data_format='NHWC')", x=floats(3, 2, 5, 4)),
    case("layer(x)", layer="nn.InstanceNorm1D(3)", x=floats(2, 3, 9)),
    by=in_small_blocks,
)


def tied(*shape):
    return floats(*shape).round()


test_pooling_and_resizing = table(
    case("F.max_pool2d(x, 2)", x=tied(2, 3, 6, 7)),
    case("F.max_pool2d(x, 3, 2, 1, ceil_mode=True, data_format='NHWC')", x=tied(2, 6, 7, 3) - 3),
    case("F.max_pool2d(x, 7, 1, 3)", x=tied(1, 2, 5, 6)),
    case("F.max_pool1d(x, 3, 2, 1, return_mask=True)", x=tied(2, 3, 9)),
    case("F.avg_pool2d(x, 3, 2, 1)", x=floats(2, 3, 6, 71, dtype="float32")),
    case("F.avg_pool2d(x, 3, 2, 1, True, False, 2, 'NHWC')", x=floats(2, 6, 7, 3)),
    case("F.avg_pool1d(x, 2, 80)", x=floats(2, 1, 150)),
    case("F.adaptive_avg_pool2d(x, 1)", x=floats(2, 3, 4, 5, dtype="float32")),
    case("F.adaptive_avg_pool3d(x, [3, None, 4], 'NDHWC')", x=floats(2, 5, 2, 3, 2)),
    case("F.interpolate(x, scale_factor=2)", x=floats(2, 2, 3, 20, dtype="float32")),
    case("F.interpolate(x, [40, 3], mode='bilinear')", x=floats(2, 2, 7, 8)),
    case("F.interpolate(x, [3, 9], mode='bicubic', data_format='NHWC')", x=floats(1, 3, 4, 2)),
    by=in_small_blocks,
)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize(
    "function",
    [
        lambda x: paddle.nn.functional.avg_pool1d(x, 2),
        lambda x: paddle.nn.functional.max_pool1d(x, 2, 3, 1),
    ],
)
def test_a_value_that_is_not_finite_reaches_only_its_own_windows(function, value):
    found = []
    for way in (ways.op_by_op, ways.below_xla):
        x = paddle.to_tensor([[[1.0, 2, 3, 4], [value, 1, 2, 3]]], stop_gradient=False)
        with way():
            y = function(x)
            y.backward(y.detach())
        found.append((y.numpy(), x.grad.numpy()))
    np.testing.assert_equal(*found)


def test_a_norm_leaves_the_buffer_size_of_numpy_as_it_was():
    before = np.getbufsize()
    with ways.untraced():
        paddle.nn.functional.layer_norm(paddle.to_tensor(floats(100, 100)), 100)
    assert np.getbufsize() == before
