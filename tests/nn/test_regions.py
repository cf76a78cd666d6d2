"""Pooling over regions that span several tiles, leave the image or are empty; and large windows."""

import jax
import numpy as np
import pytest
from harness import case, check_forms, floats, ints, table

import paddle_jax as paddle

BOXES = np.array(
    [[0, 0, 74, 70], [-9, 3.3, 20.7, 51], [50.2, 61, 90, 99], [8, 8, 11, 10], [200, 0, 230, 9]],
    "float32",
)


def regions(code, x=floats(2, 2, 35, 37, dtype="float32")):
    counts = np.array([2, 3], "int32")
    return case(f"paddle.vision.ops.{code}", x=x, boxes=BOXES, n=counts)


ALIGNED = [
    regions("roi_align(x, boxes, n, (3, 2), 0.5)"),
    regions("roi_align(x, boxes, n, 2, 0.5, sampling_ratio=2, aligned=False)"),
]
test_numpy_forms = table(*ALIGNED, by=check_forms)


def tied(*shape):
    return ints(*shape, high=40).astype("float32")


@pytest.mark.usefixtures("in_both_tiers")
@pytest.mark.parametrize(
    "each",
    [
        *ALIGNED,
        regions("roi_pool(x, boxes, n, (3, 2), 0.5)", tied(2, 2, 35, 37)),
        case("F.max_pool2d(x, (7, 5), (1, 2), (3, 1))", x=tied(2, 2, 9, 12)),
        case("F.max_pool3d(x, 3, 2, 1, ceil_mode=True)", x=tied(1, 2, 5, 6, 7)),
        case("F.adaptive_max_pool2d(x, (2, 3))", x=tied(2, 2, 15, 17)),
    ],
    ids=lambda each: each.code,
)
def test_values_and_gradients_are_paddles(each, real_paddle):
    def run(paddle):
        names = {name: paddle.to_tensor(value) for name, value in each.inputs.items()}
        names["x"].stop_gradient = False
        y = eval(each.code, {"paddle": paddle, "F": paddle.nn.functional, **names})
        (y * paddle.to_tensor(floats(*y.shape, dtype="float32"))).sum().backward()
        return y.numpy(), names["x"].grad.numpy()

    for ours, theirs in zip(run(paddle), run(real_paddle), strict=True):
        np.testing.assert_allclose(ours, theirs, 1e-4, 1e-4)


def aligned(x):
    boxes, counts = paddle.to_tensor(BOXES), paddle.to_tensor([5], "int32")
    return paddle.vision.ops.roi_align(x, boxes, counts, 2, 0.25)


@pytest.mark.usefixtures("in_both_tiers")
def test_roi_align_has_a_second_derivative():
    x = paddle.to_tensor(floats(1, 2, 20, 20, dtype="float32"), stop_gradient=False)
    [slope] = paddle.grad(aligned(x).square().sum(), x, create_graph=True)
    # The slope is a symmetric linear map of x.
    np.testing.assert_allclose(paddle.grad(slope, x, x.detach())[0], slope, atol=1e-5)


def test_roi_align_does_not_copy_an_image_for_each_region():
    loss = paddle.interop.as_jax(lambda x: aligned(x).square().sum())
    x = jax.ShapeDtypeStruct((1, 64, 200, 200), np.float32)
    memory = jax.jit(jax.grad(loss)).lower(x).compile().memory_analysis()
    assert memory.temp_size_in_bytes < 3 * x.size * 4


def test_roi_align_has_per_example_gradients():
    slope = jax.grad(paddle.interop.as_jax(lambda x: aligned(x).square().sum()))
    examples = floats(3, 1, 2, 20, 20, dtype="float32")
    np.testing.assert_allclose(jax.vmap(slope)(examples), list(map(slope, examples)), atol=1e-5)
