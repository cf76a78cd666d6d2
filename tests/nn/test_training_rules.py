"""Paddle's rules for the corners of training. Most tests run one function on both frameworks."""

import copy
import os

import chex
import numpy as np
import pytest
from harness import compiles_nothing, floats

import paddle_jax
from paddle_jax._core.deferred import recorder, recording


@pytest.fixture
def alike(real_paddle):
    def plain(value):
        if isinstance(value, list | tuple):
            return type(value)(map(plain, value))
        return np.float64(value.numpy() if hasattr(value, "numpy") else value)

    def compare(function):
        ours, theirs = (plain(function(each)) for each in (paddle_jax, real_paddle))
        chex.assert_trees_all_equal_shapes(ours, theirs)
        chex.assert_trees_all_close(ours, theirs, rtol=1e-4, atol=1e-5)

    return compare


@pytest.fixture
def amp_on_cpu():
    paddle_jax.set_flags({"FLAGS_amp_on_cpu": True})
    yield
    paddle_jax.set_flags({"FLAGS_amp_on_cpu": False})


def unit_layer(paddle):
    return paddle.nn.Linear(1, 1, paddle.nn.initializer.Constant(1.0), bias_attr=False)


def leaves(paddle, *values):
    return [paddle.to_tensor([float(each)], stop_gradient=False) for each in values]


def model_of(paddle, forward):
    network = type("Network", (paddle.nn.Layer,), {"forward": forward})()
    network.linear = unit_layer(paddle)
    model = paddle.Model(network)
    model.prepare(paddle.optimizer.SGD(0.1, network.parameters()), paddle.nn.MSELoss())
    return model


def dataset(paddle, fields):
    return paddle.io.TensorDataset(
        [paddle.to_tensor(floats(4, 1, dtype="float32", seed=seed)) for seed in range(fields)]
    )


@pytest.mark.parametrize(
    "forward",
    [
        lambda self, x, shift=0: self.linear(x) + shift,
        lambda self, x=None, shift=0: self.linear(x) + shift,
        lambda self, x, /, shift=0, *rest, scale=2, **more: self.linear(x) * scale + shift,
    ],
)
def test_model_without_specs_fills_each_positional_parameter(alike, forward):
    def run(paddle):
        model, data = model_of(paddle, forward), dataset(paddle, 3)
        model.fit(data, batch_size=2, shuffle=False, verbose=0)
        return model.evaluate(data, 4, verbose=0)["loss"], model.predict(data, 4, verbose=0)

    alike(run)


def test_model_leaves_optional_parameters_alone_if_a_batch_cannot_fill_them():
    model = model_of(paddle_jax, lambda self, x, shift=0, scale=1: self.linear(x) * scale + shift)
    data = dataset(paddle_jax, 2)
    np.testing.assert_allclose(model.predict(data, 4, verbose=0)[0][0], data.tensors[0])


def test_model_keeps_a_label_for_a_loss_that_needs_one():
    model = model_of(paddle_jax, lambda self, x, shift=0: self.linear(x) + shift)
    data = dataset(paddle_jax, 2)
    x, label = data.tensors
    assert model.evaluate(data, 4, verbose=0)["loss"] == pytest.approx(
        [model._loss(x, label).item()]
    )
    np.testing.assert_allclose(model.predict(data, 4, verbose=0)[0][0], x)


def test_model_exports_the_optional_inputs_it_was_fed(tmp_path):
    model = model_of(paddle_jax, lambda self, x, shift=0: self.linear(x) + shift)
    data = dataset(paddle_jax, 2)
    model.predict(data, 2, verbose=0)
    model.save(str(tmp_path / "m"), training=False)
    x, shift = data.tensors
    np.testing.assert_allclose(paddle_jax.jit.load(str(tmp_path / "m"))(x, shift), x + shift)
    assert model.summary()["total_params"] == 1


def test_o2_changes_nothing_on_a_cpu(alike, tmp_path_factory):
    def run(paddle):
        network, x = unit_layer(paddle), np.float32([[1.001]])
        optimizer = paddle.optimizer.SGD(0.125, network.parameters())
        paddle.amp.decorate(network, optimizer, "O2", save_dtype="float16", master_grad=True)
        model, folder = paddle.Model(network), tmp_path_factory.mktemp("model")
        model.prepare(optimizer, paddle.nn.MSELoss(), amp_configs="O2")
        loss = model.train_batch([x], [x * 3])
        model.save(str(folder / "m"))
        assert os.listdir(folder) == ["m.pdparams"]
        with pytest.raises(ValueError, match="typo"):
            model.prepare(optimizer, amp_configs={"typo": 1})
        return loss, network.state_dict()["weight"], optimizer._multi_precision

    alike(run)


@pytest.mark.parametrize(("dtype", "of_norm"), [("float16", "float32"), ("bfloat16", "bfloat16")])
def test_o2_lowers_parameters_and_keeps_masters_when_asked(amp_on_cpu, dtype, of_norm):
    paddle, nn = paddle_jax, paddle_jax.nn
    network = nn.Sequential(nn.Linear(2, 2), nn.LayerNorm(2), nn.BatchNorm1D(2))
    optimizer = paddle.optimizer.SGD(0.1, network.parameters())
    paddle.amp.decorate(network, optimizer, "O2", dtype)
    with paddle.amp.auto_cast(level="O2", dtype=dtype):
        network(paddle.to_tensor(floats(3, 2, dtype="float32"))).sum().backward()
    optimizer.step()
    assert [each.weight.dtype.np.name for each in network] == [dtype, of_norm, "float32"]
    assert optimizer.state_dict()["master_weights"][network[0].weight.name].dtype == paddle.float32


def test_model_at_o1_predicts_in_float32(amp_on_cpu):
    model = paddle_jax.Model(unit_layer(paddle_jax))
    model.prepare(amp_configs="O1")
    assert model.predict_batch([np.float32([[1]])])[0].dtype == np.float32


def clipped_run(paddle, clip):
    one = paddle.nn.initializer.Constant(1.0)
    shapes = [2], [], [1], [1]
    held = [paddle.create_parameter(shape, "float32", default_initializer=one) for shape in shapes]
    held[2].need_clip = False
    groups = [{"params": held[:3]}, {"params": held[3:], "grad_clip": None}]
    optimizer = paddle.optimizer.SGD(0.1, groups, 0.1, getattr(paddle.nn, clip)(1.0))

    def step():
        sum((each * each).sum() * 3 for each in held).backward()
        optimizer.step()

    return held, optimizer, step


@pytest.mark.parametrize("clip", ["ClipGradByGlobalNorm", "ClipGradByNorm", "ClipGradByValue"])
@pytest.mark.parametrize("compiled", [False, True])
def test_gradients_that_are_not_cleared_after_clipping(alike, clip, compiled):
    def run(paddle):
        held, _, step = clipped_run(paddle, clip)
        step = paddle.jit.to_static(step) if compiled and paddle is paddle_jax else step
        step()
        step()
        return held, [each.grad for each in held]

    alike(run)


@pytest.mark.usefixtures("always_compiled")
def test_clipped_gradients_that_are_cleared_do_not_leave_the_compiled_step(monkeypatch):
    held, optimizer, step = clipped_run(paddle_jax, "ClipGradByGlobalNorm")
    outputs, chosen = [], recording.chosen
    monkeypatch.setattr(
        recording, "chosen", lambda key, *more: outputs.append(key.wanted) or chosen(key, *more)
    )
    with recorder.fuse():
        for _ in range(2):
            step()
            optimizer.clear_grad()
    assert [len(each) for each in outputs] == [len(held)] * 2


@pytest.mark.parametrize("mode", [None, "train", "eval"])
@pytest.mark.parametrize(
    "code",
    [
        "BatchNorm(2, is_test=True)",
        "BatchNorm(2, is_test=True, trainable_statistics=True)",
        "BatchNorm(2, use_global_stats=True, trainable_statistics=True)",
        "BatchNorm(2, param_attr=False, act='relu')",
        "BatchNorm1D(2, use_global_stats=False)",
        "BatchNorm1D(2, bias_attr=False)",
        "BatchNorm1D(2, weight_attr=ParamAttr(trainable=False))",
    ],
)
def test_batch_norm_options(alike, code, mode):
    def run(paddle):
        layer = eval(code, vars(paddle.nn) | {"ParamAttr": paddle.ParamAttr})
        if mode:
            getattr(layer, mode)()
        x = paddle.to_tensor(floats(4, 2, dtype="float32"), stop_gradient=False)
        y = layer(x)
        (y**3).sum().backward()
        return layer.training, y, x.grad, [(each, each.grad) for each in layer.parameters()]

    alike(run)


def test_sync_batch_norm_freezes_the_parameters_that_are_not_wanted(real_paddle):
    def state(paddle):
        convert = paddle.nn.SyncBatchNorm.convert_sync_batchnorm
        return [
            (key, each.stop_gradient, each.tolist())
            for layer in (
                paddle.nn.SyncBatchNorm(1, weight_attr=False),
                convert(paddle.nn.BatchNorm1D(1, bias_attr=False)),
            )
            for key, each in layer.state_dict().items()
        ]

    assert state(paddle_jax) == state(real_paddle)


def py_layer(paddle, forward, backward):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Custom", (paddle.autograd.PyLayer,), methods).apply


@pytest.mark.parametrize(
    ("arguments", "gradients"),
    [
        ("[a, b]", "[g, -g]"),
        ("(a, b)", "[g, None]"),
        ("[a, b]", "([g, -g],)"),
        ("[a, None, b]", "[g, -g]"),
        ("[a, fixed]", "[g]"),
        ("[a, b], fixed", "[g, -g]"),
        ("a, fixed", "g"),
        ("[fixed], a, [b]", "None, g, [-g]"),
    ],
)
def test_pylayer_gradients_of_lists(alike, arguments, gradients):
    def run(paddle):
        a, b = leaves(paddle, 5, 2)
        apply = py_layer(paddle, lambda ctx, *_: a * 2, lambda ctx, g: eval(gradients))
        given = eval(f"({arguments},)", {"a": a, "b": b, "fixed": paddle.ones([1])})
        apply(*given).backward()
        return a.grad, b.grad

    alike(run)


@pytest.mark.parametrize("gradients", ["g", "[g]", "g, g"])
def test_pylayer_needs_one_list_with_every_gradient_for_a_list(gradients):
    apply = py_layer(paddle_jax, lambda ctx, pair: pair[0] * 2, lambda ctx, g: eval(gradients))
    with pytest.raises(ValueError, match="backward returned"):
        apply(leaves(paddle_jax, 5, 2)).backward()


@pytest.mark.parametrize(
    "results", ["(y,)", "[y]", "[y, y * 3]", "(y, None)", "([y], y * 3)", "(y, y)"]
)
def test_pylayer_returns_what_forward_returned(alike, results):
    def run(paddle):
        seen, [x] = [], leaves(paddle, 5)
        apply = py_layer(
            paddle,
            lambda ctx, x: eval(results, {"y": x * 2}),
            lambda ctx, *grads: seen.append(grads) or paddle.ones([1]),
        )
        outputs = apply(x)
        paddle.utils.flatten(outputs)[0].backward()
        return outputs, seen

    alike(run)


@pytest.mark.parametrize("forward", [lambda ctx, x: x, lambda ctx, x: x.scale_(2.0)])
def test_pylayer_that_returns_its_input_takes_over_its_gradient_but_not_its_bases(alike, forward):
    def run(paddle):
        [x] = leaves(paddle, 5)
        base = x * 1
        view = base.reshape([1, 1])
        view.retain_grads()
        assert py_layer(paddle, forward, lambda ctx, g: g * -10)(view) is view
        (view.sum() + base.sum()).backward()
        return view, x.grad, view.grad

    alike(run)


def test_pylayer_cannot_overwrite_a_leaf():
    with pytest.raises(ValueError, match="Leaf Var"):
        py_layer(paddle_jax, lambda ctx, x: x.scale_(2.0), None)(*leaves(paddle_jax, 5))


def test_second_gradient_passes_through_an_output_that_a_pylayer_saved(alike):
    def forward(ctx, x):
        ctx.save_for_backward(y := x.exp())
        return y

    def run(paddle):
        [x] = leaves(paddle, 0.5)
        y = py_layer(paddle, forward, lambda ctx, g: g * ctx.saved_tensor()[0])(x)
        return paddle.grad(paddle.grad(y * x, x, create_graph=True), x)

    alike(run)


def sparse_run(paddle, optimizer, use="plain", wrap=lambda step: step):
    table = paddle.nn.Embedding(4, 2, sparse=True)
    table.weight.set_value(floats(4, 2, dtype="float32"))
    if use == "decayed":
        table.weight.regularizer = paddle.regularizer.L2Decay(0.1)
    optimizer = eval(optimizer, vars(paddle.optimizer) | {"nn": paddle.nn, "p": table.parameters()})

    def step(ids, second):
        loss = table(ids).square().sum() * (0.0 if second and use == "zero" else 1.0)
        if use == "twice":
            loss = loss + table(ids[:1] + 1).sum()
        if second and use == "tied":
            loss = loss + table.weight.sum()
        if not (second and use == "unused"):
            loss.backward()
        if use == "accumulated":
            table(paddle.to_tensor([3])).sum().backward()
        if second and use == "accumulated densely":
            table.weight.sum().backward()
        optimizer.step()
        if use != "uncleared":
            optimizer.clear_grad()

    step = wrap(step) if paddle is paddle_jax else step
    for count, ids in enumerate([[0, 1, 1], [0, 0, 2], [1, 1, 1]]):
        step(paddle.to_tensor(ids), count == 1)
    return table.weight


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(
    "use",
    "plain,zero,twice,tied,unused,accumulated,accumulated densely,uncleared,decayed".split(","),
)
def test_adam_on_a_sparse_gradient(alike, use, lazy):
    code = f"Adam(0.1, epsilon=0.1, parameters=p, lazy_mode={lazy})"
    alike(lambda paddle: sparse_run(paddle, code, use))


@pytest.mark.parametrize(
    "code",
    [
        "Adam(0.1, epsilon=0.1, parameters=p, amsgrad=True)",
        "Adam(0.1, epsilon=0.1, parameters=p, grad_clip=nn.ClipGradByGlobalNorm(0.5))",
        "Momentum(0.1, parameters=p)",
        "RMSProp(0.1, parameters=p)",
    ],
)
def test_sparse_gradient_in_a_compiled_step(alike, code):
    alike(lambda paddle: sparse_run(paddle, code, "unused", paddle.jit.to_static))


@pytest.mark.usefixtures("always_compiled")
def test_sparse_table_can_be_copied_and_new_shapes_of_ids_do_not_compile_its_update():
    table = paddle_jax.nn.Embedding(4, 2, sparse=True)
    table(paddle_jax.to_tensor([0])).sum().backward()
    table = copy.deepcopy(table)
    optimizer = paddle_jax.optimizer.Adam(0.1, parameters=table.parameters(), lazy_mode=True)
    table.clear_gradients()
    before = table.weight.numpy()
    for count in (1, 2):
        table(paddle_jax.to_tensor([1] * count)).sum().backward()
        optimizer.step()
    table(paddle_jax.to_tensor([1] * 3)).sum().backward()
    with compiles_nothing():
        optimizer.step()
    assert (table.weight.numpy() != before).any(1).tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    "call",
    [
        "sgd_(p, rate, g, None, False)",
        "momentum_(p, g, m, rate, None, 0.7, True, 'l2_decay', 0.1, False, 1.0)",
        "adagrad_(p, g, m, rate, None, 0.1, False)",
        "adam_(p, g, rate, m, v, peak, b1, b2, None, None, 0.5, 0.75, 0.1, False, 1000, False, "
        "False, True)",
        "adamw_(p, g, rate, m, v, None, b1, b2, None, None, 0.5, 0.75, 0.1, 1.0, 0.2, True, False, "
        "1000, False, False, False)",
    ],
)
def test_optimizer_operators(alike, call):
    def run(paddle):
        sizes = dict.fromkeys(["p", "g", "m", "v", "peak"], 3) | {"rate": 1, "b1": 1, "b2": 1}
        given = {
            name: paddle.to_tensor(floats(size, low=0.1, high=0.9, dtype="float32", seed=seed))
            for seed, (name, size) in enumerate(sizes.items())
        }
        eval(f"ops.{call}", given | {"ops": paddle._C_ops})
        return list(given.values())

    alike(run)


@pytest.mark.parametrize(("training", "frozen_bias"), [(True, True), (False, False)])
def test_functional_batch_norm_has_the_gradient_rules_of_the_layers(alike, training, frozen_bias):
    def run(paddle):
        x, mean, variance, weight, bias = (
            paddle.to_tensor(floats(*shape, low=1, dtype="float32", seed=seed), stop_gradient=stop)
            for seed, (shape, stop) in enumerate(
                [([3, 2], False), ([2], True), ([2], True), ([2], False), ([2], frozen_bias)]
            )
        )
        y = paddle.nn.functional.batch_norm(
            x, mean, variance, weight, bias, training, use_global_stats=False
        )
        (y * x).mean().backward()
        return x.grad, weight.grad is None

    alike(run)


def test_a_seed_gives_spectral_norm_paddles_vectors(alike):
    def run(paddle):
        paddle.seed(0)
        return paddle.nn.utils.spectral_norm(paddle.nn.Linear(2, 3))(paddle.ones([2]))

    alike(run)


def test_summary_has_a_row_for_a_fused_rnn(capsys):
    paddle_jax.summary(paddle_jax.nn.Sequential(paddle_jax.nn.LSTM(2, 3)), (1, 2, 2))
    assert "LSTM-" in capsys.readouterr().out


@pytest.mark.usefixtures("in_both_tiers")
@pytest.mark.parametrize(
    "code",
    [
        "F.cross_entropy(x, label, reduction='none')",
        "F.cross_entropy(x, label, label_smoothing=0.1)",
        "F.log_softmax(x) * 0.5",
        "F.log_softmax(x, 0)",
        "F.softmax(x).log()",
    ],
)
def test_a_softmax_on_a_cpu_counts_no_score_as_more_than_64_below_the_peak(alike, code):
    def run(paddle):
        x = paddle.to_tensor([[0, 100, 50, -np.inf], [90, -1e9, 30, 0]], "float32")
        x.stop_gradient = False
        y = eval(code, {"F": paddle.nn.functional, "x": x, "label": paddle.to_tensor([0, 2])})
        y.sum().backward()
        return y, x.grad

    alike(run)


def test_the_divergence_of_categoricals_has_no_such_floor(alike):
    def run(paddle):
        p, q = (paddle.to_tensor(each) for each in ([0.0, 1.0], [200.0, 0.0]))
        return paddle.distribution.kl_divergence(*map(paddle.distribution.Categorical, (p, q)))

    alike(run)
