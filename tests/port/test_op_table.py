"""Each row of the table of ops, and each ready layer, gives what Paddle's does."""

import re
import runpy

import jax
import numpy as np
import pytest
from flax import nnx
from harness import floats

import paddle_jax as paddle
from paddle_jax import nn
from paddle_jax.port.templates import table

UNARY = """abs acos asin asinh atan atanh ceil cos cosh exp expm1 floor isfinite isinf isnan log
log10 log1p log2 reciprocal sign sin sinh sqrt square tan tanh trunc rsqrt erf neg round sum prod
mean max min amax amin argmax argmin std var logsumexp cumsum norm sort argsort t clone assign numel
flatten zeros_like ones_like tril triu diag nan_to_num unbind unstack squeeze shape"""
BINARY = """atan2 fmax fmin logaddexp maximum minimum add subtract multiply divide floor_divide
remainder pow equal not_equal less_than less_equal greater_than greater_equal dot"""
ACTIVATIONS = """relu relu6 sigmoid silu swish log_sigmoid hardswish softsign mish selu softplus elu
celu leaky_relu gelu hardsigmoid hardtanh glu softmax log_softmax normalize"""
OTHERS = """
paddle.acosh(x + 1); paddle.logical_not(m); paddle.logical_and(m, x > y)
paddle.logical_or(m, x > y); paddle.logical_xor(m, x > y); paddle.bitwise_and(i, i + 1)
paddle.bitwise_or(i, i + 1); paddle.bitwise_not(i); (i - 2) // 2; (i - 2) % 3; i / 2; x.clip(0.3)
paddle.scale(x, 2.0); paddle.scale(x, 2.0, 1.0); paddle.scale(x, 2.0, 1.0, False); x.lerp(y, 0.2)
paddle.add_n([x, y]); paddle.where(m, x, 0.0); x.masked_fill(m, -1.0); m.sum(1); m.all(1); m.any()
x.mean([0, 1], keepdim=True); x.argmax(1, keepdim=True); x.std(1, False); x.cumprod(1); x.norm(1, 1)
x.topk(2); x.topk(2, 0, False); x.sort(0, True); x.argsort(descending=True)
paddle.matmul(x, y, transpose_y=True); paddle.matmul(x, y, True); paddle.matmul(x, y.T)
paddle.matmul(x.T, y, True, True); paddle.bmm(x[None], y.T[None]); paddle.mm(x, y.T)
paddle.outer(x[0], y[0]); paddle.einsum('ab,cb->ac', x, y); x.dim() + x; x.ndimension() + x
x.cast('int32'); m.astype('float32'); i.to('float32'); x.contiguous(); x.cpu(); x.detach() * y
x.reshape([0, 2, -1]); x.reshape([0, *[-1]]); x.view([6, -1]); x.transpose([1, 0]); x.permute(1, 0)
paddle.moveaxis(v, 1, -1); v.flatten(1); v.flatten(1, 2); x[None].squeeze(0)
x[None].squeeze([0, 1]); x.unsqueeze(-1); x.unsqueeze([0, 2]); paddle.concat([x, y], 1)
paddle.stack([x, y], -1); x.split(2, 1); x.split([1, -1, 2], 1); x.chunk(3, 1); x.tile([2, 1, 2])
x.expand([2, -1, -1]); x[:1].expand([3, 6]); x[:1].expand_as(y); x.repeat_interleave(2, 1)
x.roll(2, 1); x.flip([0]); paddle.meshgrid(x[0], y[0]); paddle.meshgrid([x[0], y[0]])
paddle.slice(x, [1], [-3], [99]); x.gather(i); x.gather(i, 1); x.index_select(i, 1)
x.gather_nd(paddle.stack([i, i], 1)); x.take_along_axis(i[:, None], 1); x.index_sample(i[:, None])
paddle.zeros([2]); paddle.ones([2], 'int32'); paddle.empty([0]); paddle.full([2], 3)
paddle.full([2], 3, 'int32'); paddle.full_like(x, 2); paddle.arange(3); paddle.arange(1, 3)
paddle.arange(1, 7, 2, 'float32'); paddle.linspace(0, 1, 4); paddle.eye(2, 3)
paddle.to_tensor(x) * y; paddle.to_tensor([1.5]); x * paddle.finfo(x.dtype).eps
i + paddle.iinfo('int8').max; F.gelu(x, True); F.hardsigmoid(x, 0.2, 0.4); F.leaky_relu(x - y, 0.3)
F.swiglu(x, y); F.softmax(x, 0, 'float32'); F.linear(x, y.T); F.linear(x, y.T, x[:, 0])
F.embedding(i, x); F.one_hot(i, 5); F.normalize(x, 1, 0); F.layer_norm(x, 6, y[0], y[1])
F.dropout(x, 0.0); F.dropout(x, 0.3, training=False, mode='downscale_in_infer')
F.conv1d(v[0], v[1, :, :, :3], padding=1); F.conv2d(v, v[:, :2, :3, :2], None, 2, 'SAME', 1, 2)
F.conv3d(v[None], v[None, :, :2, :2, :2]); F.max_pool1d(v[0], 2); F.max_pool3d(v[None], 2)
F.max_pool2d(v, 3, 2, 1, ceil_mode=True); F.max_pool2d(v, 2, padding='SAME'); F.avg_pool1d(v[0], 3)
F.avg_pool2d(v, 3, 2, 1, True); F.avg_pool2d(v, 3, 2, 1, True, False); F.avg_pool2d(v, 9)
F.avg_pool2d(v, 3, 2, [0, 1, 1, 0], exclusive=False); F.avg_pool3d(v[None], 2)
F.adaptive_avg_pool1d(v[0], 4); F.adaptive_avg_pool2d(v, [3, None])
F.adaptive_avg_pool3d(v[None], 1); F.adaptive_max_pool1d(v[0], 3); F.adaptive_max_pool2d(v, 2)
F.adaptive_max_pool3d(v[None], 2); F.interpolate(v, [9, 4]); F.interpolate(v, None, 1.5, 'bilinear')
F.upsample(v, None, 2); F.interpolate(v, [9, 4], mode='bilinear', align_corners=True)
F.interpolate(v, [1, 13], None, 'bilinear')
F.interpolate(v, paddle.shape(x), mode='bilinear', align_mode=1); F.pad(v, [1, 0, 2, 1], 'reflect')
F.pad(x, [1, 0, 0, 2], value=3.0); F.pad(v, [1, 0, 2, 1], data_format='NHWC'); F.pixel_shuffle(v, 2)
F.channel_shuffle(v, 2); F.scaled_dot_product_attention(v, v, v, is_causal=True)
F.cross_entropy(x, i, ignore_index=1); F.cross_entropy(x, i[:, None], reduction='none')
F.mse_loss(x, y); F.l1_loss(x, y); _convert_attention_mask(m, x.dtype)
interop.padded_nonzero(m, 20); interop.padded_masked_select(x, m, 20, -1.0)
interop.padded_nms(x[:, :4].cumsum(1), 3, 0.1, y[:, 0]); paddle.rand([2]).ndim + x
paddle.randn([2]).floor() * 0; paddle.standard_normal([2]) * 0; paddle.randn_like(x) * 0
paddle.uniform([2], min=2.0, max=3.0) > 1.5; paddle.bernoulli(x * 0); F.unfold(v, [2, 3], 2, 1)
F.prelu(v - 0.5, x[:, 0]); F.interpolate(v, [9, 4], mode='bicubic')
F.grid_sample(v, v[..., :2] * 3 - 1.5)
F.grid_sample(v, v[..., :2] * 3 - 1.5, 'bilinear', 'border', False)
F.batch_norm(v, x[:, 0], x[:, 1], y[:, 0], y[:, 1]); F.group_norm(v, 2); F.instance_norm(v)
F.conv2d_transpose(v, v[:, :, :3, :3], None, 2, 1, 1); x.put_along_axis(i[:, None], 2.0, 1)
paddle.scatter(x, i, y); x.index_add(i, 0, y); paddle.addmm(x[:, :4], x, y.T); x.median(1)
F.cosine_similarity(x, y); F.binary_cross_entropy_with_logits(x, y); x.diagonal(); x.trace()
paddle.randint(0, 1, [2]); paddle.normal(1.0, 0.0, [2]); F.pixel_unshuffle(v[:, :, :6], 2)
F.sequence_mask(i, 5); F.tanhshrink(x); paddle.kron(x, y); x.unflatten(1, [2, -1])
F.conv1d_transpose(v[0], v[1].transpose([1, 0, 2]))
F.conv3d_transpose(v[None], v[:, None, :2, :2, :2], stride=2); F.hardshrink(x)
F.softshrink(x - y, 0.2); F.thresholded_relu(x, 0.5); F.binary_cross_entropy(x, y)
paddle.strided_slice(x, [1], [5], [0], [-2]); F.dropout2d(v, 0.5, False); v.transpose(1, 3)
"""
EXPRESSIONS = [
    *(f"paddle.{name}(x)" for name in UNARY.split()),
    *(f"paddle.{name}(x, y)" for name in BINARY.split()),
    *(f"F.{name}(4 * x - 2)" for name in ACTIVATIONS.split()),
    *re.split("; |\n", OTHERS.strip()),
]
SOURCE = """
import paddle_jax as paddle
from paddle_jax import interop, nn
from paddle_jax.nn import functional as F
from paddle_jax.nn.layer.transformer import _convert_attention_mask

class Everything(nn.Layer):
    def forward(self, x, y, v, i, m):
        return [
{}
        ]
"""


@pytest.fixture(scope="module")
def results(ported, tmp_path_factory):
    file = tmp_path_factory.mktemp("ops") / "everything.py"
    file.write_text(SOURCE.format(",\n".join(EXPRESSIONS)))
    random = np.random.default_rng(0)
    x, y, v = (
        random.uniform(0.1, 0.9, each).astype("float32") for each in [(4, 6)] * 2 + [(4, 4, 7, 6)]
    )
    inputs = list(map(paddle.to_tensor, (x, y, v, np.array([2, 0, 1, 3]), x > 0.5)))
    port = ported(lambda: (runpy.run_path(file)["Everything"](), inputs))
    assert "\n".join(each.text + each.reason for each in port.outcome.problems) == ""
    return port.layer(*inputs), nnx.jit(lambda model, *args: model(*args))(
        port.package.load(), *port.arrays
    )


def is_close(wanted, got):
    wanted = wanted.numpy() if isinstance(wanted, paddle.Tensor) else wanted
    is_alike = (got.shape, got.dtype.kind) == (wanted.shape, wanted.dtype.kind)
    return is_alike and np.allclose(got, wanted, 2e-4, 2e-5)


def test_each_op_gives_paddles_result(results):
    wrong = [
        text
        for text, wanted, got in zip(EXPRESSIONS, *results, strict=True)
        for pair in zip(
            jax.tree.leaves(wanted),
            [np.array(got)] if text == "paddle.shape(x)" else jax.tree.leaves(got),
            strict=True,
        )
        if not is_close(*pair)
    ]
    assert "; ".join(wrong) == ""


def test_each_op_of_the_table_is_tried():
    assert table().keys() - set(re.findall(r"\w+", " ".join(EXPRESSIONS))) == {"cuda"}


class Leaky(nn.RNNCellBase):
    state_shape = (3,)

    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(6, 3)

    def forward(self, x, state):
        state = state / 2 + self.linear(x)
        return state.tanh(), state


IMAGE_LAYERS = [
    lambda: nn.Conv2D(4, 6, (3, 2), 2, [1, 0, 2, 1], groups=2),
    lambda: nn.Conv2D(4, 4, 3, padding=2, dilation=2, padding_mode="replicate"),
    lambda: nn.Conv2D(6, 4, 3, padding="SAME", data_format="NHWC"),
    lambda: nn.Conv2DTranspose(4, 6, 3, 2, 1, 1, groups=2),
    lambda: nn.BatchNorm(4, act="relu"),
    lambda: nn.BatchNorm2D(4, 0.5, weight_attr=False, bias_attr=False),
    lambda: nn.GroupNorm(2, 4),
    lambda: nn.InstanceNorm2D(4),
    lambda: nn.LayerNorm([7, 6]),
    lambda: nn.PReLU(4),
    lambda: nn.utils.weight_norm(nn.Conv2D(4, 3, 3)),
    lambda: nn.utils.weight_norm(nn.Linear(6, 3), dim=None),
    lambda: nn.utils.spectral_norm(nn.Conv2DTranspose(4, 3, 3)),
    lambda: nn.Sequential(nn.Pad2D(1), nn.Upsample(scale_factor=2), nn.Flatten(), nn.Identity()),
]
SEQUENCE_LAYERS = [
    lambda: nn.RNN(Leaky()),
    lambda: nn.Conv1D(5, 4, 3, padding=1),
    lambda: nn.SimpleRNN(6, 3, activation="relu", time_major=True),
    lambda: nn.GRU(6, 3, 2, "bidirect"),
    lambda: nn.RNN(nn.LSTMCell(6, 3), is_reverse=True),
    lambda: nn.BiRNN(nn.GRUCell(6, 3), nn.GRUCell(6, 3)),
    lambda: nn.MultiHeadAttention(6, 2, need_weights=True),
    lambda: nn.TransformerEncoderLayer(6, 2, 8, 0.0, "gelu", normalize_before=True),
]


class Each(nn.Layer):
    def __init__(self, makers):
        super().__init__()
        self.members = nn.LayerList([make() for make in makers])
        for each in self.parameters():
            each.set_value(each + paddle.rand(each.shape) / 4)

    def forward(self, x):
        return [member(x) for member in self.members]


@pytest.mark.parametrize(
    ("makers", "shape"), [(IMAGE_LAYERS, (3, 4, 7, 6)), (SEQUENCE_LAYERS, (3, 5, 6))]
)
def test_each_ready_layer_gives_paddles_result(ported, makers, shape):
    port = ported(lambda: (Each(makers), [paddle.to_tensor(floats(*shape, dtype="float32"))]))
    assert port.outcome.problems == port.outcome.failures == []
    assert len(port.outcome.trials) == 3
