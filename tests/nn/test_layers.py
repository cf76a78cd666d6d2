"""A row for each Layer of `nn`. Arguments are positional and unusual, so that a swap shows."""

import re

import numpy as np
import pytest
from harness import case, floats, ints, positive, table

import paddle_jax as paddle
from paddle_jax import nn

X, Y, Z, P = floats(4, 6), floats(4, 6, seed=1), floats(4, 6, seed=2), positive(4, 6)
LINES, IMAGES, VOLUMES = floats(2, 4, 6), floats(2, 4, 6, 6), floats(2, 4, 4, 4, 4)
LABELS, SIGNS = np.array([1, 2, 5, 0]), np.sign(Y)
# A NumPy constant in the code, as the losses' weights have no gradient.
WEIGHT = "paddle.to_tensor(np.linspace(0.5, 2, 6))"


def layer(build, code=None, **given):
    """A case for `nn.<build>`, which by default is called on the inputs in their order."""
    row = case(code, layer=f"nn.{build}", **given)
    row.code = code or f"layer({', '.join(row.inputs)})"
    return row


def layers(*builds, **given):
    return [layer(build, **given) for build in builds]


test_activations = table(
    *layers(
        "CELU(0.3)",
        "ELU(0.3)",
        "GELU(True)",
        "GLU(0)",
        "Hardshrink(1.5)",
        "Hardsigmoid()",
        "Hardswish()",
        "Hardtanh(-0.5, 2.0)",
        "LeakyReLU(0.3)",
        "LogSigmoid()",
        "LogSoftmax(0)",
        "Mish()",
        "ReLU()",
        "ReLU6()",
        "RReLU(0.2, 0.6).eval()",
        "SELU(1.5, 0.5)",
        "Sigmoid()",
        "Silu()",
        "Softmax(0)",
        "Softplus(0.5, 1)",
        "Softshrink(1.5)",
        "Softsign()",
        "Swish()",
        "Tanh()",
        "Tanhshrink()",
        "ThresholdedReLU(2.0, 0.5)",
        x=X * 4,
    ),
    *layers("Maxout(2, 3)", "PReLU(6, 0.1, None, 'NHWC')", "Softmax2D()", x=IMAGES),
)
test_linear = table(
    layer("Identity(3, unused=True)", x=X),
    layer("Linear(6, 3)", x=X, any_batch=True),
    layer("Linear(6, 3, paddle.ParamAttr(trainable=False), False)", x=X),
    layer("Bilinear(6, 2, 3)", x=X, y=floats(4, 2)),
    layer("Embedding(6, 3, -1)", x=LABELS, any_batch=True),
    layer("Embedding(6, 3, None, 0.9, 1.0)", x=LABELS, smooth=False),
    layer("Embedding(6, 3, scale_grad_by_freq=True)", x=[1, 1, 4, 1], smooth=False),
    layer("Embedding(6, 3)", x=LABELS + 1, raises=ValueError),
    layer("CosineSimilarity(0, 5.0)", x=X, y=Y),
    layer("PairwiseDistance(3.0, 0.5, True)", x=X, y=Y),
)
test_dropout_in_evaluation = table(
    *layers(
        "Dropout(0.3, mode='downscale_in_infer').eval()",
        "Dropout2D(0.3, 'NHWC').eval()",
        "AlphaDropout(0.3).eval()",
        "FeatureAlphaDropout(0.3).eval()",
        x=IMAGES,
    ),
    layer("Dropout3D(0.3, 'NDHWC').eval()", x=VOLUMES),
)
test_rearranging = table(
    *layers(
        "Flatten(0, 2)",
        "Unflatten(2, [3, 2])",
        "Unfold([2, 3], [2, 1], [0, 1], [1, 2])",
        "PixelUnshuffle(2, 'NHWC')",
        "ChannelShuffle(3, 'NHWC')",
        x=IMAGES,
    ),
    layer("PixelShuffle(2, 'NHWC')", x=VOLUMES[0]),
    layer("Fold([4, 4], [2, 2], [2, 1], [0, 1], [1, 2])", x=LINES),
)
test_resizing = table(
    *layers(
        "Upsample([5, 9], None, 'bilinear', False, 1, 'NHWC')",
        "Upsample(None, 1.5, 'bicubic', True)",
        "UpsamplingBilinear2D([5, 9], None, 'NHWC')",
        "UpsamplingNearest2D(None, [2, 0.5], 'NHWC')",
        x=IMAGES,
        tol=1e-5,
    ),
)
test_padding = table(
    *(
        layer(f"{kind}Pad{rank}D({sizes}, {more}{layout!r})", x=x)
        for rank, x, sizes, layout in [
            (1, LINES, [1, 2], "NLC"),
            (2, IMAGES, [1, 2, 0, 3], "NHWC"),
            (3, VOLUMES, [1, 2, 0, 3, 2, 0], "NDHWC"),
        ]
        for kind, more in {
            "": "'reflect', 0.0, " if rank == 2 else "'constant', 1.5, ",
            "Constant": "1.5, ",
            "Zero": "",
            "Reflection": "",
            "Replication": "",
            "Circular": "",
        }.items()
    )
)
test_convolutions = table(
    layer("Conv1D(6, 9, 2, 2, 1, 4, 3, data_format='NLC')", x=LINES, any_batch=True),
    layer("Conv1D(4, 3, 3, padding=2, padding_mode='circular', bias=False)", x=LINES),
    layer("Conv2D(4, 6, [2, 3], [2, 1], 1, [1, 2], 2, padding_mode='reflect')", x=IMAGES),
    layer("Conv3D(4, 6, 2, [2, 1, 1], [0, 1, 0], [1, 1, 2], 2, data_format='NDHWC')", x=VOLUMES),
    layer("Conv1DTranspose(6, 9, 2, 4, 2, 1, 3, 2, None, False, 'NLC')", x=LINES),
    layer("Conv2DTranspose(4, 6, [2, 3], [2, 3], [1, 0], [0, 2], [3, 1], 2)", x=IMAGES),
    layer("Conv2DTranspose(6, 2, 2, 2, data_format='NHWC')", "layer(x, [9, 12])", x=IMAGES),
    layer("Conv3DTranspose(4, 2, 2, [2, 1, 1], [0, 1, 0], [1, 0, 0], [1, 1, 2], 2)", x=VOLUMES),
)
test_pooling = table(
    *layers(
        "AvgPool1D(3, 2, 1, False, True)",
        "MaxPool1D(3, 2, 1, True, False)",
        "AdaptiveAvgPool1D(4)",
        "AdaptiveMaxPool1D(4, True)",
        "LPPool1D(4.0, 3, 2, 1, True, 'NLC')",
        x=LINES,
    ),
    *layers(
        "AvgPool2D(3, 2, 1, True, False, 5, 'NHWC')",
        "MaxPool2D(3, 2, 1, False, True, 'NHWC')",
        "AdaptiveAvgPool2D([3, None], 'NHWC')",
        "AdaptiveMaxPool2D([4, 2], True)",
        "LPPool2D(4.0, 3, 2, 1, True, 'NHWC')",
        "FractionalMaxPool2D([4, 4], 2, 0.9, True)",
        x=IMAGES,
    ),
    *layers(
        "AvgPool3D(3, 2, 1, True, False, 5, 'NDHWC')",
        "MaxPool3D(3, 2, 1, True, False)",
        "AdaptiveAvgPool3D([3, 2, 1], 'NDHWC')",
        x=VOLUMES,
    ),
    *layers(
        "AdaptiveMaxPool3D([1, 2, 3], True)",
        "FractionalMaxPool3D([1, 2, 3], None, 0.9, True)",
        x=floats(1, 1, 2, 3, 7),
    ),
    layer("MaxUnPool1D(3, 2, 1)", x=floats(1, 1, 2), at=np.int32([[[2, 0]]])),
    layer(
        "MaxUnpool1d(2, output_size=[1, 1, 4])",
        "layer(x, at, [1, 1, 5])",
        x=floats(1, 1, 2),
        at=np.int32([[[4, 0]]]),
    ),
    layer(
        "MaxUnPool2D(2, 3, 0, 'NCHW', [3, 6])",
        "layer(x, at, output_size=None)",
        x=floats(1, 1, 1, 2),
        at=np.int32([[[[7, 0]]]]),
    ),
    layer("MaxUnPool3D(3, 2, 1)", x=floats(1, 1, 1, 1, 2), at=np.int32([[[[[2, 0]]]]])),
)
test_normalisation = table(
    layer("BatchNorm1D(6, 0.7, 0.1, False, False, 'NLC')", x=LINES),
    layer("BatchNorm2D(6, 0.7, 0.1, None, None, 'NHWC')", x=IMAGES, any_batch=True),
    layer("BatchNorm2D(4, 0.7, 0.1).eval()", x=IMAGES),
    layer("BatchNorm3D(4, 0.7, 0.1, None, None, 'NDHWC', True)", x=VOLUMES),
    layer("BatchNorm(6, 'tanh', False, 0.7, 0.1, None, None, 'float64', 'NHWC')", x=IMAGES),
    # Paddle has no kernel for it on a CPU.
    layer("SyncBatchNorm(6, 0.7, 0.1, None, None, 'NHWC')", x=IMAGES, oracle=False),
    layer("InstanceNorm1D(4, 0.1, 0.7)", x=LINES),
    layer("InstanceNorm2D(4, 0.1, 0.7, False, False)", x=IMAGES),
    layer("InstanceNorm3D(4, 0.1, 0.7)", x=VOLUMES),
    layer("GroupNorm(2, 6, 0.1, data_format='NHWC')", x=IMAGES),
    layer("LayerNorm([4, 6], 9e-4)", x=LINES, any_batch=True),
    layer("LocalResponseNorm(3, 0.5, 0.6, 2.0, 'NHWC')", x=IMAGES),
    layer("SpectralNorm([2, 4, 6], 1, 2, 0.1, 'float64')", x=LINES, grad=False),
    # Paddle's gradient is right only if all the outputs weigh the same.
    layer("SpectralNorm([4, 6], 0, 0, dtype='float64')", x=P, oracle="values"),
)
test_losses = table(
    *layers("L1Loss('sum')", "MSELoss('none')", "HuberLoss('sum', 0.5, False)", x=X, y=Y),
    # As in Paddle, these labels get no gradient, and soft ones are taken to add up to 1 in it.
    *layers(
        "KLDivLoss('batchmean', True)",
        f"BCELoss({WEIGHT}, 'sum')",
        f"BCEWithLogitsLoss({WEIGHT}, 'sum', {WEIGHT} + 1)",
        "CrossEntropyLoss(None, -100, 'none', True, 0, False)",
        "CrossEntropyLoss(soft_label=True)",
        x=P,
        label=positive(4, 6, seed=1),
        smooth=False,
    ),
    layer(f"MultiLabelSoftMarginLoss({WEIGHT}, 'sum')", x=X, y=P),
    layer("PoissonNLLLoss(False, True, 0.1, 'sum')", x=P, y=Y + 2),
    layer("GaussianNLLLoss(True, 0.3, 'sum')", x=X, y=Y, variance=P, smooth=False),
    layer("SoftMarginLoss('sum')", x=X, y=SIGNS),
    layer(
        "HingeEmbeddingLoss(0.5, 'sum')", "layer(x, y.astype(x.dtype))", x=X, y=SIGNS.astype(int)
    ),
    layer("MarginRankingLoss(0.5, 'sum')", x=X, y=Z, label=SIGNS),
    layer("CosineEmbeddingLoss(-0.5, 'sum')", x=X, y=Y, label=[1, -1, -1, 1]),
    layer("TripletMarginLoss(2.0, 3.0, 0.1, True, 'sum')", x=X, y=Y, z=Z),
    layer("TripletMarginWithDistanceLoss(None, 4.0, True, 'sum')", x=X, y=Y, z=Z),
    # Paddle's layer forgets its distance_function.
    layer(
        "TripletMarginWithDistanceLoss(lambda a, b: (a - b).square(), reduction='none')",
        x=X,
        y=Y,
        z=Z,
        expect="((x - y) ** 2 - (x - z) ** 2 + 1).clip(0)",
        oracle=False,
    ),
    *layers(
        f"CrossEntropyLoss({WEIGHT}, 2, 'mean')",
        f"CrossEntropyLoss({WEIGHT}, 2, 'mean', False, -1, True, 0.2)",
        f"NLLLoss({WEIGHT}, 2, 'sum')",
        f"MultiMarginLoss(2, 0.5, {WEIGHT}, 'sum')",
        "HSigmoidLoss(6, 7)",
        "AdaptiveLogSoftmaxWithLoss(6, 7, [2], None, None, 1.5, True)"
        # Paddle leaves the weights of the tails out of the state.
        ".apply(lambda it: [*map(it.add_parameter, ['tail_0_0', 'tail_0_1'], *it.tail_weights)])",
        x=X,
        label=LABELS,
    ),
    layer("MultiLabelMarginLoss('sum')", x=X, label=np.triu(ints(4, 6) + 1)[:, ::-1] - 1),
    layer(
        "CTCLoss(3, 'sum')",
        "layer(x, label, frames, lengths, True)",
        x=floats(5, 2, 4, dtype="float32"),
        label=np.int32([[0, 2], [1, 1]]),
        frames=[5, 4],
        lengths=[2, 1],
        smooth=False,  # Only the gradient is divided by the time.
    ),
    layer(
        "RNNTLoss(4, 0.0, 'sum')",
        x=floats(2, 3, 3, 5),
        label=np.int32([[1, 2], [0, 3]]),
        frames=np.int32([3, 2]),
        lengths=np.int32([2, 1]),
    ),
)

STEPS, LENGTHS = floats(2, 3, 6), np.array([2, 3])
test_recurrent = table(
    layer("SimpleRNNCell(6, 3, 'relu')", "layer(x, h)[0]", x=X, h=floats(4, 3)),
    layer("GRUCell(6, 3, None, None, False)", "layer(x, h)[1]", x=X, h=floats(4, 3)),
    layer(
        "LSTMCell(6, 3, proj_size=2)", "layer(x, (h, c))[1]", x=X, h=floats(4, 2), c=floats(4, 3)
    ),
    layer("RNNCellBase()", "layer.get_initial_states(x, ((2,), (3,)), 'int32', 2, 1)", x=X),
    layer("RNN(nn.GRUCell(6, 4), True, True)", x=STEPS, h=floats(3, 4), n=[1, 2, 1]),
    layer(
        "BiRNN(nn.SimpleRNNCell(6, 4), nn.SimpleRNNCell(6, 4), True)",
        "layer(x, [h, -h])",
        x=STEPS,
        h=floats(3, 4),
    ),
    layer("SimpleRNN(6, 3, 2, 'bidirect', True, 0.0, 'relu')", x=STEPS, h=floats(4, 3, 3)),
    layer("GRU(6, 4, 1, 'forward', True)", x=STEPS, h=floats(1, 3, 4), n=[1, 2, 1]),
    layer("LSTM(6, 3)", "layer(x, None, n)", x=STEPS, n=LENGTHS, any_batch=True),
    # Paddle has this weight only under its cell's name.
    layer(
        "LSTM(6, 4, proj_size=2).apply(lambda it: it._parameters.pop('weight_ho_l0', None))",
        x=STEPS,
    ),
)

ENCODER = "TransformerEncoderLayer(6, 2, 5, 0.0, 'tanh', None, None, True, None, None, 9e-4)"
DECODER = "TransformerDecoderLayer(6, 2, 5, 0.0, 'tanh', None, None, True, None, None, 9e-4)"
MASKS = {"own": np.tri(3, dtype=bool), "across": ~np.eye(3, 4, dtype=bool)}
test_attention = table(
    layer(
        "MultiHeadAttention(6, 2, 0.5, 5, 3, True).eval()",
        q=STEPS,
        k=floats(2, 4, 5),
        v=floats(2, 4, 3),
        mask=floats(3, 4),
    ),
    layer(ENCODER, x=STEPS, own=MASKS["own"], any_batch=True),
    layer(DECODER, x=STEPS, memory=LINES, **MASKS),
    layer(f"TransformerEncoder(nn.{ENCODER}, 2, nn.LayerNorm(6))", x=STEPS, own=MASKS["own"]),
    layer(
        f"TransformerDecoder(nn.{DECODER}, 1, nn.LayerNorm(6))",
        "layer(x, memory, cache=layer.gen_cache(memory))",
        x=STEPS,
        memory=LINES,
    ),
    layer(
        "Transformer(6, 2, 1, 1, 5, 0.5, 'tanh').eval()",
        "layer(x, y, own.T, own, across[:, :3])",
        x=STEPS,
        y=STEPS[::-1],
        **MASKS,
    ),
)

PARAMETER = "paddle.create_parameter([6], 'float64')"
test_containers = table(
    layer("Layer(None, 'float64')", "x * layer.create_parameter([6], is_bias=True).exp()", x=X),
    layer("Sequential(('first', nn.Linear(6, 3)), ('then', nn.Tanh()))", x=X),
    layer("LayerList([nn.Linear(6, 3), nn.Linear(6, 3)])", "layer[-1](x)", x=X),
    layer("LayerDict({'b': nn.Linear(6, 3), 'a': nn.Linear(6, 3)})", "layer['b'](x)", x=X),
    layer(f"ParameterList([{PARAMETER}, {PARAMETER}])", "x * layer[1]", x=X),
    layer(f"ParameterDict({{'b': {PARAMETER}, 'a': {PARAMETER}}})", "x * layer['b']", x=X),
)


def test_every_layer_has_a_row():
    rows = [row for each in globals().values() for row in getattr(each, "cases", ())]
    tested = {getattr(nn, re.match(r"nn\.(\w+)", row.layer)[1]) for row in rows if not row.raises}
    exported = {name: getattr(nn, name) for name in dir(nn)}
    classes = {name: each for name, each in exported.items() if isinstance(each, type)}
    assert not [
        n for n, each in classes.items() if issubclass(each, nn.Layer) and each not in tested
    ]


@pytest.mark.parametrize(
    ("build", "shared"),
    [
        ("Dropout(0.25)", ()),
        ("Dropout(0.25, axis=[0, 2])", (1, 3)),
        ("Dropout2D(0.25, 'NHWC')", (1, 2)),
        ("Dropout3D(0.25)", (2, 3, 4)),
        ("AlphaDropout(0.25)", ()),
        ("FeatureAlphaDropout(0.25)", (2, 3)),
    ],
)
def test_training_drops_its_share_along_the_right_axes(build, shared):
    paddle.seed(0)
    shape = [600, 3, 3, 3, 3][: 5 if "3D" in build else 4]
    y = eval(f"nn.{build}")(paddle.ones(shape)).numpy()
    dropped = y < 0.5
    assert dropped.mean() == pytest.approx(0.25, abs=0.04)
    constant = [axis for axis in range(y.ndim) if (dropped == dropped.take([0], axis)).all()]
    assert tuple(constant) == shared
    if "Alpha" not in build:
        np.testing.assert_allclose(y, ~dropped / 0.75, rtol=1e-6)


@pytest.mark.parametrize("kind", [nn.AlphaDropout, nn.FeatureAlphaDropout])
def test_alpha_dropout_keeps_the_mean_and_the_variance(kind):
    paddle.seed(0)
    y = kind(0.25)(paddle.randn([600, 3, 3, 3])).numpy()
    assert (y.mean(), y.var()) == pytest.approx((0, 1), abs=0.08)


def test_rrelu_draws_its_slopes_between_the_bounds():
    paddle.seed(0)
    slopes = -nn.RReLU(0.2, 0.6)(-paddle.ones([600, 3, 3, 3])).numpy()
    assert np.quantile(slopes, [0, 0.25, 1]) == pytest.approx([0.2, 0.3, 0.6], abs=0.01)


def test_each_dropout_of_a_transformer_has_its_rate(real_paddle):
    found = []
    for framework in (paddle, real_paddle):
        model = framework.nn.Transformer(6, 2, 2, 3, 5, 0.1, "relu", 0.2, 0.3)
        parts = model.named_sublayers()
        found.append({name: vars(each).get("p", vars(each).get("dropout")) for name, each in parts})
    assert found[0] == found[1]
    assert {0.1, 0.2, 0.3} < set(found[0].values())


@pytest.mark.parametrize("kind", ["attention", "recurrent"])
def test_inner_dropout_cuts_off_the_input_only_in_training(kind):
    model = (
        nn.MultiHeadAttention(6, 2, 1.0) if kind == "attention" else nn.GRU(6, 6, 2, dropout=1.0)
    )
    x = paddle.to_tensor(STEPS, "float32")
    for training in (True, False):
        model.train(training)
        assert np.allclose(model(x)[0], model(-x)[0]) == training


@pytest.mark.parametrize("options", [{"direction": "bidirect"}, {"proj_size": 2}])
def test_hooks_on_the_sublayers_of_an_lstm_leave_its_result(options):
    lstm = nn.LSTM(6, 3, **options)
    x, lengths = paddle.to_tensor(STEPS, "float32"), paddle.to_tensor(LENGTHS)
    plain, called = lstm(x, None, lengths), []
    for each in lstm.sublayers():
        each.register_forward_post_hook(lambda layer, *_: called.append(layer))
    hooked = lstm(x, None, lengths)
    for ours, wanted in zip([hooked[0], *hooked[1]], [plain[0], *plain[1]], strict=True):
        np.testing.assert_allclose(ours, wanted, atol=1e-6)
    # Paddle calls the sublayers only if it has no kernel for the whole.
    assert bool(called) == ("proj_size" in options)
