"""Layers, optimizers and checkpoints, beside real Paddle."""

import contextlib

import chex
import numpy as np
import pytest
from harness import compiles_nothing, floats, ints

import paddle_jax as paddle


def cnn(paddle):
    layers = paddle.nn
    return layers.Sequential(
        layers.Conv2D(1, 4, 3),
        layers.BatchNorm2D(4),
        layers.ReLU(),
        layers.MaxPool2D(2),
        layers.Flatten(),
        layers.Linear(36, 3),
    ), floats(8, 1, 8, 8, dtype="float32")


def transformer(paddle):
    layers = paddle.nn
    return layers.Sequential(
        layers.Embedding(5, 8),
        layers.TransformerEncoderLayer(8, 2, 16, 0.0),
        layers.Flatten(),
        layers.Linear(32, 3),
    ), ints(8, 4)


def linear(paddle):
    return paddle.nn.Linear(4, 3), floats(8, 4, dtype="float32")


class Run:
    def __init__(self, framework, make, optimizer="Momentum(0.02, parameters=parameters)"):
        framework.seed(0)
        with framework.utils.unique_name.guard():
            self.model, inputs = make(framework)
        self.optimizer = eval(
            optimizer,
            vars(framework.optimizer) | {"parameters": self.model.parameters(), "nn": framework.nn},
        )
        self.framework, self.inputs, self.labels = (
            framework,
            framework.to_tensor(inputs),
            framework.to_tensor(ints(8, high=3)),
        )

    def step(self):
        loss = self.framework.nn.functional.cross_entropy(self.model(self.inputs), self.labels)
        loss.backward()
        self.optimizer.step()
        self.optimizer.clear_grad()
        return loss

    def losses(self, count):
        with self.framework.utils.unique_name.guard():
            return [self.step().item() for _ in range(count)]


@pytest.mark.parametrize("make", [cnn, transformer])
def test_fifty_steps_follow_paddles_curve(real_paddle, make):
    np.testing.assert_allclose(
        *(Run(each, make).losses(50) for each in (paddle, real_paddle)), rtol=2e-3, atol=1e-5
    )


@pytest.mark.parametrize(
    "name", "SGD Momentum Adam AdamW Adamax Adagrad Adadelta RMSProp NAdam RAdam ASGD".split()
)
def test_optimizers_with_decay_and_clipping(real_paddle, name):
    code = (
        f"{name}(0.05, parameters=parameters, weight_decay=0.01, "
        "grad_clip=nn.ClipGradByGlobalNorm(0.5))"
    )
    np.testing.assert_allclose(
        *(Run(each, linear, code).losses(8) for each in (paddle, real_paddle)), rtol=1e-4
    )


@pytest.mark.parametrize(
    "code",
    [
        "NoamDecay(64, 5)",
        "PiecewiseDecay([3, 6], [1.0, 0.5, 0.1])",
        "PolynomialDecay(0.5, 7, cycle=True)",
        "LinearWarmup(0.5, 4, 0.0, 0.5)",
        "StepDecay(0.5, 3)",
        "CosineAnnealingDecay(0.5, 6)",
        "CosineAnnealingWarmRestarts(0.5, 3, 2)",
        "OneCycleLR(0.5, 20)",
        "CyclicLR(0.1, 0.5, 3)",
        "LinearLR(0.5, 5)",
    ],
)
def test_schedules(real_paddle, code):
    schedules = [eval(code, vars(each.optimizer.lr).copy()) for each in (paddle, real_paddle)]
    for _ in range(15):
        assert schedules[0]() == pytest.approx(schedules[1]())
        for each in schedules:
            each.step()


@pytest.mark.parametrize("ours_first", [True, False])
def test_training_resumes_in_the_other_framework(real_paddle, ours_first, tmp_path):
    first, second = (
        Run(each, cnn, "AdamW(0.01, epsilon=1e-4, parameters=parameters)")
        for each in (paddle, real_paddle)[:: 1 if ours_first else -1]
    )
    first.losses(3)
    for name in ("model", "optimizer"):
        first.framework.save(getattr(first, name).state_dict(), str(tmp_path / name))
        getattr(second, name).set_state_dict(second.framework.load(str(tmp_path / name)))
    np.testing.assert_allclose(second.losses(4), first.losses(4), rtol=1e-4)


@pytest.mark.parametrize("kind", ["SimpleRNN", "GRU", "LSTM"])
@pytest.mark.parametrize("lengths", [None, [5, 2]])
def test_recurrent_layers(real_paddle, kind, lengths):
    found = []
    for framework in (paddle, real_paddle):
        framework.seed(0)
        layer = getattr(framework.nn, kind)(3, 4, 2, "bidirect")
        outputs, _ = layer(
            framework.to_tensor(floats(2, 5, 3, dtype="float32")),
            sequence_length=lengths and framework.to_tensor(lengths, "int32"),
        )
        outputs.square().sum().backward()
        found.append([outputs.numpy(), *(each.grad.numpy() for each in layer.parameters())])
    chex.assert_trees_all_close(*found, atol=1e-4)


@pytest.mark.usefixtures("always_compiled")
def test_later_compiled_steps_compile_nothing_while_the_rate_changes():
    eager, compiled = (
        Run(
            paddle,
            cnn,
            "AdamW(lr.ExponentialDecay(0.01, 0.9), epsilon=1e-4, parameters=parameters)",
        )
        for _ in range(2)
    )
    step, losses = paddle.jit.to_static(compiled.step), []
    for count in range(6):
        with compiles_nothing() if count >= 2 else contextlib.nullcontext():
            losses.append(step().item())
        assert losses[-1] == pytest.approx(eager.step().item(), rel=1e-4)
        for each in (eager, compiled):
            each.optimizer._learning_rate.step()


def test_mixed_precision_casts_and_skips_an_overflow():
    run = Run(paddle, linear)
    before = run.model.weight.numpy()
    paddle.set_flags({"FLAGS_amp_on_cpu": True})
    try:
        scaler = paddle.amp.GradScaler(init_loss_scaling=2.0**40)
        with paddle.amp.auto_cast():
            output = run.model(run.inputs)
        scaler.scale(output.astype("float32").sum()).backward()
        scaler.step(run.optimizer)
    finally:
        paddle.set_flags({"FLAGS_amp_on_cpu": False})
    assert output.dtype == paddle.float16
    np.testing.assert_array_equal(run.model.weight, before)


@pytest.mark.parametrize("name", ["resnext50_32x4d", "mobilenet_v2", "squeezenet1_1", "LeNet"])
def test_vision_models_have_paddles_keys_and_shapes(real_paddle, name):
    ours, theirs = (
        {
            key: list(value.shape)
            for key, value in getattr(each.vision.models, name)().state_dict().items()
        }
        for each in (paddle, real_paddle)
    )
    assert ours == theirs


@pytest.mark.parametrize("name", ["Adam", "AdamW", "Adamax"])
def test_a_group_has_its_own_rates(real_paddle, name):
    code = (
        f"{name}(0.05, parameters=[dict(params=parameters[:1]), dict(params=parameters[1:], "
        "beta1=0.5, learning_rate=2.0)])"
    )
    np.testing.assert_allclose(
        *(Run(each, linear, code).losses(4) for each in (paddle, real_paddle)), rtol=1e-4
    )
