import numpy as np
import pytest
from harness import case, each_of, floats, ints, positive, table

import paddle_jax as paddle
from paddle_jax.nn import functional as F

X, Y, P, LABELS = floats(4, 6), floats(4, 6, seed=1), positive(4, 6), ints(4, high=6)
IMAGES = floats(2, 4, 6, 6)

test_activations = table(
    *each_of(
        """celu elu gelu glu hardshrink hardsigmoid hardswish hardtanh leaky_relu log_sigmoid
        log_softmax
        mish relu relu6 selu silu softmax softplus softshrink softsign tanhshrink thresholded_relu
        normalize""",
        "F.{0}(x)",
        x=X,
        tol=1e-6,
    ),
    case("F.prelu(x, w), F.maxout(x, 2)", x=IMAGES, w=floats(4)),
)
test_losses = table(
    *each_of(
        "mse_loss l1_loss smooth_l1_loss kl_div binary_cross_entropy_with_logits poisson_nll_loss "
        "multi_label_soft_margin_loss sigmoid_focal_loss cosine_similarity pairwise_distance",
        "F.{0}(x, p.detach())",
        x=X,
        p=P,
        smooth=False,
        tol=1e-6,
    ),
    *each_of("cross_entropy nll_loss multi_margin_loss", "F.{0}(x, label)", x=X, label=LABELS),
    case(
        "F.cross_entropy(x, label, ignore_index=2, label_smoothing=0.1)",
        x=X,
        label=LABELS,
        tol=1e-6,
    ),
    case(
        "F.binary_cross_entropy(p, paddle.ones_like(p)), F.triplet_margin_loss(x, y, p)",
        x=X,
        y=Y,
        p=P,
    ),
    case(
        "F.ctc_loss(x, label, frames, lengths)",
        x=floats(5, 2, 4, dtype="float32"),
        label=ints(2, 2, low=1, high=4, dtype="int32"),
        frames=[5, 4],
        lengths=[2, 1],
        smooth=False,
    ),
    case("F.cross_entropy(x, label + 6)", x=X, label=LABELS, raises=(ValueError, IndexError)),
)
test_images = table(
    case("F.conv2d(x, w, b, 2, 1)", x=IMAGES, w=floats(3, 4, 3, 3), b=floats(3), any_batch=True),
    case("F.conv2d(x, w, padding='SAME', groups=4)", x=IMAGES, w=floats(8, 1, 3, 3)),
    case(
        "F.conv2d_transpose(x, w, stride=2, padding=1, output_padding=1, groups=2)",
        x=IMAGES,
        w=floats(4, 3, 3, 3),
    ),
    case(
        "F.conv1d(x[0], w, dilation=2), F.conv3d(x[None], v)",
        x=IMAGES,
        w=floats(2, 6, 2),
        v=floats(2, 2, 2, 2, 2),
    ),
    *each_of("max_pool2d avg_pool2d", "F.{0}(x, 3, 2, 1, ceil_mode=True)", x=IMAGES),
    *each_of("adaptive_avg_pool2d adaptive_max_pool2d", "F.{0}(x, 4)", x=IMAGES),
    case("F.max_pool2d(x, 2)", x=np.ones((1, 1, 2, 2)), smooth=False),
    *each_of("max_pool2d avg_pool2d", "F.{0}(x, [2, 3]), F.{0}(x, 3, 2, 1)", x=floats(16, 2, 5, 7)),
    *(
        case(
            "F.batch_norm(x, m := w.detach().clone(), v := w.detach().exp(), w, w * w, True), m, v",
            x=floats(batch, 3, 2, 2),
            w=floats(3),
            smooth=False,
            static=False,
            tol=1e-6,
        )
        for batch in (2, 16)
    ),
    case(
        "F.max_unpool2d(*F.max_pool2d(x, 2, return_mask=True), 2), F.lp_pool2d(x, 2.0, 2)", x=IMAGES
    ),
    *each_of(
        "nearest bilinear bicubic area", "F.interpolate(x, [4, 9], mode='{0}')", x=IMAGES, tol=1e-5
    ),
    *each_of("constant reflect replicate circular", "F.pad(x, [1, 2, 0, 1], '{0}')", x=IMAGES),
    case(
        "F.pixel_shuffle(x, 2), F.pixel_unshuffle(x, 2), F.channel_shuffle(x, 2), "
        "F.fold(F.unfold(x, 2), 6, 2)",
        x=IMAGES,
    ),
    case(
        "F.grid_sample(x, F.affine_grid(theta, [2, 4, 3, 3]))",
        x=IMAGES,
        theta=floats(2, 2, 3, low=-0.6, high=0.6),
    ),
    case(
        "F.layer_norm(x, [6, 6]), F.instance_norm(x), F.local_response_norm(x, 3)",
        x=IMAGES,
        tol=1e-6,
    ),
    case("F.conv2d(x, w)", x=IMAGES, w=floats(3, 5, 3, 3), raises=ValueError),
)
test_sequences = table(
    case(
        "F.embedding(ids, w), F.one_hot(ids, 6), F.sequence_mask(ids, 6)",
        ids=LABELS,
        w=floats(6, 3),
    ),
    case(
        "F.scaled_dot_product_attention(q, q * 2, q + 1, is_causal=True)",
        q=floats(2, 5, 2, 4),
        tol=1e-6,
    ),
    case("F.embedding(ids, w)", ids=[6], w=floats(6, 3), raises=ValueError),
)


def test_dropout_keeps_the_mean_and_its_mask_in_the_gradient():
    x = paddle.ones([20000]).requires_grad_()
    y = F.dropout(x, 0.25)
    y.sum().backward()
    assert float((y == 0).astype("float32").mean()) == pytest.approx(0.25, abs=0.02)
    np.testing.assert_array_equal(x.grad, y)


test_corners = table(
    case("F.hardtanh(x, 1.0, -1.0)", x=X, expect=-np.ones_like(X), grad=False),
    case("F.hardshrink(x, '0.5')", x=X, raises=TypeError),
    case("F.max_pool2d(x, 2)", x=floats(1, 2, 1, 1), expect="x"),
    case("x.transpose([1, 0])", x=IMAGES, expect="x.swapaxes(0, 1)", grad=False),
    case("paddle.add_n([x.sum(), x[0, :1]])", x=X, oracle=False),
    case("paddle.linalg.eigh(x)[1].square()", x=X @ X.T, smooth=False),
)
