"""Each rule's program gives, here and in real Paddle, what the op gives eagerly."""

import warnings

import numpy as np
import pytest

import paddle_jax as paddle
from paddle_jax.nn import functional as F
from paddle_jax.vision import ops as vision


def assigned(x, index, value):
    y = x.clone()
    y[index] = value
    return y


def rows_above(x):
    """A list that grows by tensors of different lengths."""
    kept = []
    for at in range(x.shape[0]):
        kept.append(x[at][x[at] > 0].unsqueeze(1))
    return paddle.concat(kept), kept[-1]


def running_sums(x):
    total, sums = paddle.zeros([4]), []
    for row in x:
        total = total + row
        sums.append(total)
    return paddle.stack(sums, 1)


def sizes(x):
    return x.sum() / x.size + x.size(0) + x.shape.numel() + np.prod(x.shape) + np.max(x.shape)


def boxes_in(x):
    corners = x.abs()[:, :2] * 4
    return paddle.concat([corners, corners + x.abs()[:, 2:] * 9 + 2], 1)


def count_of(x):
    return paddle.shape(x)[:1].astype("int32")


def images(x):
    return (x.unsqueeze(-1).unsqueeze(-1) + paddle.arange(36.0).reshape([6, 6]).sin()).tanh()


def detections(x, by_region):
    scores = F.sigmoid(x)
    if by_region:
        given = boxes_in(x).unsqueeze(1) + paddle.arange(4.0).unsqueeze(1), scores, count_of(x)
    else:
        given = boxes_in(x)[None], scores.t()[None], None
    return paddle._C_ops.multiclass_nms3(*given, 0.3, 9, 6, 0.4, True, 1.0, 0)


def proposals(x):
    anchors = (paddle.arange(144.0).reshape([6, 6, 1, 4]) % 7 + paddle.arange(4.0) * 4).abs()
    size = paddle.full_like(x[:, :2], 24)
    given = images(x)[:, :1], images(x), size, anchors, paddle.ones_like(anchors)
    return vision.generate_proposals(*given, 20, 5, return_rois_num=True)


def levels(x):
    parts, order, counts = vision.distribute_fpn_proposals(
        boxes_in(x), 2, 3, 3, 9, False, count_of(x)
    )
    return paddle.concat(parts), order, *counts


CASES = """
x[x[:, 0] > 0]
x[x > 9]
x[:, x[0] > 0]
images(x)[:, x.argmax(1), x.argmin(1) - 4]
images(x)[x[:, 0].argsort(), :, x.argmin(1)]
x[x[:, 0].argmax() - x.shape[0]]
x.masked_select(x > 0), x.nonzero(), x.take(x.argmax(1))
assigned(x, (slice(1, None), 2), 5.0), assigned(x, (-1, slice(None, None, -2)), x[0, :2])
assigned(x, (x[:, 0].argmax(), None), x[:1]), assigned(x, slice(None, x[:, 0].argmax()), 3.0)
assigned(x, x > 0, 0.5), assigned(x, (x[:, 0] > 0, slice(2)), x[0, :2])
assigned(x, (x[:, 0].argsort(), x.argmax(1)), x.sum(1))
rows_above(x)
running_sums(x)
sizes(x)
x.split(2, -1), x.split([1, -1], -1), paddle.concat([x, x], -1)
x.index_put((x[:, 0].argsort(),), x * 2, True), x.index_add(x[0].argsort()[:2], 1, x[:, :2])
x.scatter(x[:, 0].argsort(), x * 2), x.scatter_nd_add(x[:, :1].argsort(0), x)
x.put_along_axis(x[:1].argsort(1)[:, :2], 3.0, 1), x.take_along_axis(x[:1].argsort(1), 1)
x.repeat_interleave(2, 0), x.repeat_interleave(x.argmax(1), 0), x.repeat_interleave(x.shape[0], 1)
x.sort(1, True), x.cumprod(1), paddle.searchsorted(x.sort(1), x), x.argmax(1).unique(True, True)
paddle.einsum("ij,kj->ik", x, x), paddle.addmm(x[:, :1], x, x.t(), 2, 3), x.dot(x), x[0].outer(x)
x.norm(axis=1), x.var(0), x.std(), F.cosine_similarity(x, x[:1] + 1), x.lerp(x * x, 0.3)
paddle.linspace(0, 1, x.shape[0]), paddle.eye(x.shape[0]), x[:, 0].diag(), x.clone().fill_(2)
paddle.meshgrid(x[:, 0], x[0]), paddle.meshgrid(x[:, 0], x[0], x[0, :2], indexing="xy")
x.trunc(), F.sigmoid(x).logit(), x.stanh(), x.log().nan_to_num(), F.thresholded_relu(x, 0.2)
F.leaky_relu(x, 0.3), F.softplus(x, 2), F.pad(images(x), [1, 0, 2, 1], "replicate")
F.max_pool2d(images(x), 3, 2, 1), F.avg_pool3d(images(x)[:, None], 2), F.group_norm(images(x), 2)
F.adaptive_max_pool2d(images(x), 2), F.unfold(images(x), 2, 2, [1, 0, 0, 1])
F.interpolate(images(x), scale_factor=1.5), F.temporal_shift(images(x), 1)
F.conv3d_transpose(images(x)[:, None], paddle.ones([1, 2, 2, 2, 2]), stride=2)
F.grid_sample(images(x), F.affine_grid(images(x)[:, 0, :2, :3], [x.shape[0], 1, 3, 2]))
vision.nms(boxes_in(x), 0.2), vision.nms(boxes_in(x), 0.2, x[:, 0])
vision.nms(boxes_in(x), 0.2, x[:, 0], x[:, :2].argmax(1), [0, 1], 3)
detections(x, False)
detections(x, True)
vision.matrix_nms(boxes_in(x)[None], F.sigmoid(x).t()[None], 0.3, 0.2, 9, 6, return_index=True)
proposals(x)
levels(x)
vision.roi_align(images(x)[:1], boxes_in(x), count_of(x), 2, 0.3)
vision.roi_pool(images(x)[:1], boxes_in(x), count_of(x), 2, 0.3)
vision.yolo_box(images(x).tile([1, 3, 1, 1]), (x[:, :2] * 0 + 48).int(), [3, 4, 5, 6], 1, 0.3, 8)
vision.prior_box(images(x), images(x), [2.0], [3.0], [2.0], flip=True)
vision.box_coder(boxes_in(x), [0.1, 0.1, 0.2, 0.2], x[None], "decode_center_size")
vision.deform_conv2d(images(x), images(x)[:, :2], paddle.ones([2, 4, 1, 1]))
paddle.text.viterbi_decode(images(x)[:, 0], images(x)[0, 0], x.argmax(1) + 1)
""".strip().splitlines()


def flat(result):
    return [each.numpy() for each in paddle.utils.flatten(result)]


@pytest.mark.parametrize("source", CASES)
def test_a_rule_keeps_the_meaning(real_paddle, source, tmp_path):
    file = tmp_path / "source.py"  # Conversion reads a function's source.
    file.write_text(f"def function(x):\n    return {source}\n")
    exec(compile(file.read_text(), str(file), "exec"), namespace := dict(globals()))
    function, prefix = namespace["function"], str(tmp_path / "net")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*StableHLO")
        warnings.filterwarnings("error", ".*Paddle's format")
        paddle.jit.save(function, prefix, [paddle.static.InputSpec([None, 4])])
    for framework in (paddle, real_paddle):
        loaded = framework.jit.load(prefix)
        for rows in (2, 7):
            x = np.random.default_rng(rows).normal(size=(rows, 4)).astype("float32")
            with framework.no_grad():
                found = flat(loaded(framework.to_tensor(x)))
            for value, wanted in zip(found, flat(function(paddle.to_tensor(x))), strict=True):
                np.testing.assert_allclose(value, wanted, 1e-4, 1e-5, strict=True)


def test_dropout_that_is_exported_in_training_mode_still_drops(real_paddle, tmp_path):
    prefix = str(tmp_path / "net")
    paddle.jit.save(lambda x: F.dropout(x, 0.25), prefix, [paddle.static.InputSpec([None])])
    y = paddle.jit.load(prefix)(paddle.ones([4000])).numpy()
    np.testing.assert_allclose(np.unique(y), [0, 4 / 3])
    assert 0.2 < (y == 0).mean() < 0.3
