"""Training workloads in plain Paddle, timed in whichever `paddle` is importable.

workloads.py NAME MODE prints one line of JSON.
"""

import itertools
import os
import sys

import numpy as np
import paddle
from paddle import nn
from paddle.vision import models
from timing import report

SETTLE_SECONDS = 20
"""For the work to prove hot, and be compiled."""
random = np.random.default_rng(0)


def classify(model, x, label):
    return nn.functional.cross_entropy(model(x), label)


def on_images(model, *shape):
    return (
        model,
        classify,
        [random.standard_normal(shape, "float32"), random.integers(0, 10, shape[0])],
    )


def encoder():
    layer = nn.TransformerEncoderLayer(256, 4, 1024, 0.0, "gelu")
    return nn.Sequential(
        nn.Embedding(2000, 256), nn.TransformerEncoder(layer, 4), nn.Linear(256, 2000)
    )


class Tagger(nn.Sequential):
    def forward(self, ids):
        return self[2](self[1](self[0](ids))[0])


def poisson_residual(model, x):
    x.stop_gradient = False
    derivative = model(x)
    for _ in range(2):
        [derivative] = paddle.grad(derivative, x, create_graph=True)
    return (derivative + x.sin()).square().mean()


def stack(sizes, activation):
    layers = [
        each for pair in itertools.pairwise(sizes) for each in (nn.Linear(*pair), activation())
    ]
    return nn.Sequential(*layers[:-1])


TRAINING = {
    "mlp": lambda: on_images(stack([784, 256, 256, 10], nn.ReLU), 64, 784),
    "lenet": lambda: on_images(models.LeNet(), 64, 1, 28, 28),
    "resnet18": lambda: on_images(models.resnet18(num_classes=10), 16, 3, 64, 64),
    "mobilenet": lambda: on_images(models.mobilenet_v1(num_classes=10), 16, 3, 64, 64),
    "transformer": lambda: (encoder(), classify, list(random.integers(0, 2000, (2, 8, 128)))),
    "lstm": lambda: (
        Tagger(nn.Embedding(2000, 128), nn.LSTM(128, 256, 2), nn.Linear(256, 20)),
        classify,
        [random.integers(0, high, (32, 64)) for high in (2000, 20)],
    ),
    "pinn": lambda: (
        stack([1, 64, 64, 64, 64, 1], nn.Tanh),
        poisson_residual,
        [random.standard_normal((1024, 1), "float32")],
    ),
}


def training(name, mode):
    model, loss_of, batch = TRAINING[name]()
    optimizer = paddle.optimizer.AdamW(1e-4, parameters=model.parameters())
    model = paddle.jit.to_static(model) if mode == "model" else model

    def step(*tensors):
        loss = loss_of(model, *tensors)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    run, last = paddle.jit.to_static(step) if mode == "step" else step, model.parameters()[-2]
    return lambda: (run(*map(paddle.to_tensor, batch)).item(), last.numpy())


if __name__ == "__main__":
    name, mode = sys.argv[1:3]
    if paddle.__name__ == "paddle":
        paddle.base.core.set_num_threads(int(os.environ.get("OMP_NUM_THREADS", os.cpu_count())))
    step = training(name, mode)
    report(step, settle=0 if paddle.__name__ == "paddle" else SETTLE_SECONDS)
