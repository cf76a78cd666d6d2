"""AlexNet."""

from __future__ import annotations

import functools

from ... import nn
from ..._core.base.namespace import export
from .parts import Chain, Classifier, scaling_dropout, variant, within


class ConvPoolLayer(Chain):
    """A convolution, a ReLU and pooling."""


def _conv(inputs: int, outputs: int, size: int, stride: int = 1, padding: int = 1) -> nn.Layer:
    attr = within((inputs * size * size) ** -0.5)
    return nn.Conv2D(inputs, outputs, size, stride, padding, weight_attr=attr, bias_attr=attr)


def _pooled(conv: nn.Layer) -> nn.Layer:
    return ConvPoolLayer(_conv=conv, relu=nn.ReLU(), _pool=nn.MaxPool2D(3, 2))


@export
class AlexNet(Classifier):
    def __init__(self, num_classes: int = 1000) -> None:
        super().__init__(
            _conv1=_pooled(_conv(3, 64, 11, 4, 2)),
            _conv2=_pooled(_conv(64, 192, 5, 1, 2)),
            _conv3=_conv(192, 384, 3),
            _relu3=nn.ReLU(),
            _conv4=_conv(384, 256, 3),
            _relu4=nn.ReLU(),
            _conv5=_pooled(_conv(256, 256, 3)),
        )
        dense = functools.partial(nn.Linear, weight_attr=within(1 / 96), bias_attr=within(1 / 96))
        self.finish(
            False,
            num_classes,
            "",
            lambda: {
                "_drop1": scaling_dropout(0.5),
                "_fc6": dense(9216, 4096),
                "_relu6": nn.ReLU(),
                "_drop2": scaling_dropout(0.5),
                "_fc7": dense(4096, 4096),
                "_relu7": nn.ReLU(),
                "_fc8": dense(4096, num_classes),
            },
        )


alexnet = variant(__name__, "alexnet", AlexNet)
