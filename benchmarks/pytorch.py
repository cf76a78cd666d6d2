"""The training workloads in eager PyTorch. pytorch.py NAME prints one line of JSON."""

import itertools
import sys

import torch
from timing import report
from torch import nn


def normed(inputs, outputs, width, stride=1, groups=1):
    convolution = nn.Conv2d(inputs, outputs, width, stride, width // 2, groups=groups, bias=False)
    return [convolution, nn.BatchNorm2d(outputs)]


class Block(nn.Module):
    def __init__(self, inputs, outputs):
        super().__init__()
        stride = outputs // inputs
        first = normed(inputs, outputs, 3, stride)
        self.main = nn.Sequential(*first, nn.ReLU(), *normed(outputs, outputs, 3))
        self.side = nn.Sequential(*(normed(inputs, outputs, 1, stride) if stride > 1 else []))

    def forward(self, x):
        return (self.main(x) + self.side(x)).relu()


def classifier(layers, width):
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(width, 10))


def resnet18():
    widths = [64, *(width for width in (64, 128, 256, 512) for _ in range(2))]
    blocks = itertools.starmap(Block, itertools.pairwise(widths))
    return classifier([*normed(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1), *blocks], 512)


def mobilenet():
    layers, inputs = [*normed(3, 32, 3, 2), nn.ReLU()], 32
    for outputs, repeats in (64, 1), (128, 2), (256, 2), (512, 6), (1024, 2):
        for at in range(repeats):
            layers += [
                *normed(inputs, inputs, 3, 1 if at or outputs == 64 else 2, inputs),
                nn.ReLU(),
            ]
            layers += [*normed(inputs, outputs, 1), nn.ReLU()]
            inputs = outputs
    return classifier(layers, 1024)


def lenet():
    layers = []
    for convolution in nn.Conv2d(1, 6, 3, 1, 1), nn.Conv2d(6, 16, 5):
        layers += [convolution, nn.ReLU(), nn.MaxPool2d(2)]
    return nn.Sequential(*layers, nn.Flatten(), *stack([400, 120, 84, 10], nn.Identity))


def stack(sizes, activation):
    pairs = [(nn.Linear(*pair), activation()) for pair in itertools.pairwise(sizes)]
    return nn.Sequential(*itertools.chain(*pairs))[:-1]


def encoder():
    layers = [
        nn.TransformerEncoderLayer(256, 4, 1024, 0.0, "gelu", batch_first=True) for _ in range(4)
    ]
    return nn.Sequential(nn.Embedding(2000, 256), *layers, nn.Linear(256, 2000))


class Tagger(nn.Sequential):
    def forward(self, ids):
        return self[2](self[1](self[0](ids))[0])


def tagger():
    return Tagger(
        nn.Embedding(2000, 128), nn.LSTM(128, 256, 2, batch_first=True), nn.Linear(256, 20)
    )


def classifying(model, x):
    *shape, classes = model(x).shape
    labels = torch.randint(classes, shape).ravel()
    return model, lambda: nn.functional.cross_entropy(model(x).reshape(-1, classes), labels)


def poisson():
    model, x = stack([1, 64, 64, 64, 64, 1], nn.Tanh), torch.randn(1024, 1)

    def loss():
        points = x.clone().requires_grad_()
        derivative = model(points)
        for _ in range(2):
            [derivative] = torch.autograd.grad(derivative.sum(), points, create_graph=True)
        return (derivative + points.sin()).square().mean()

    return model, loss


TRAINING = {
    "mlp": lambda: classifying(stack([784, 256, 256, 10], nn.ReLU), torch.randn(64, 784)),
    "lenet": lambda: classifying(lenet(), torch.randn(64, 1, 28, 28)),
    "resnet18": lambda: classifying(resnet18(), torch.randn(16, 3, 64, 64)),
    "mobilenet": lambda: classifying(mobilenet(), torch.randn(16, 3, 64, 64)),
    "transformer": lambda: classifying(encoder(), torch.randint(2000, (8, 128))),
    "lstm": lambda: classifying(tagger(), torch.randint(2000, (32, 64))),
    "pinn": poisson,
}

if __name__ == "__main__":
    model, loss_of = TRAINING[sys.argv[1]]()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-4)

    def step():
        loss = loss_of()
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    report(step)
