"""GoogLeNet, with its two auxiliary outputs."""

from __future__ import annotations

import math

from ... import nn
from ... import tensor as ops
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...nn import functional as F
from .parts import Chain, scaling_dropout, variant, within

_BLOCKS = {
    "3a": (64, 96, 128, 16, 32, 32),
    "3b": (128, 128, 192, 32, 96, 64),
    "4a": (192, 96, 208, 16, 48, 64),
    "4b": (160, 112, 224, 24, 64, 64),
    "4c": (128, 128, 256, 24, 64, 64),
    "4d": (112, 144, 288, 32, 64, 64),
    "4e": (256, 160, 320, 32, 128, 128),
    "5a": (256, 160, 320, 32, 128, 128),
    "5b": (384, 192, 384, 48, 128, 128),
}


class ConvLayer(Chain):
    """A convolution alone."""


def _conv(inputs: int, outputs: int, size: int = 1, stride: int = 1) -> nn.Layer:
    return ConvLayer(_conv=nn.Conv2D(inputs, outputs, size, stride, size // 2, bias_attr=False))


def _dense(inputs: int, outputs: int, fan: int = 1024) -> nn.Layer:
    return nn.Linear(inputs, outputs, within(math.sqrt(3 / fan)))


class Inception(nn.Layer):
    def __init__(
        self,
        inputs: int,
        single: int,
        before3: int,
        after3: int,
        before5: int,
        after5: int,
        pooled: int,
    ) -> None:
        super().__init__()
        self.width = single + after3 + after5 + pooled
        self._conv1, self._conv3r, self._conv3 = (
            _conv(inputs, single),
            _conv(inputs, before3),
            _conv(before3, after3, 3),
        )
        self._conv5r, self._conv5 = _conv(inputs, before5), _conv(before5, after5, 5)
        self._pool, self._convprj = nn.MaxPool2D(3, 1, 1), _conv(inputs, pooled)

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(
            ops.concat(
                [
                    self._conv1(x),
                    self._conv3(self._conv3r(x)),
                    self._conv5(self._conv5r(x)),
                    self._convprj(self._pool(x)),
                ],
                1,
            )
        )


@export
class GoogLeNet(nn.Layer):
    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__()
        self.num_classes, self.with_pool, width = num_classes, with_pool, 192
        self._conv, self._pool, self._conv_1, self._conv_2 = (
            _conv(3, 64, 7, 2),
            nn.MaxPool2D(3, 2),
            _conv(64, 64),
            _conv(64, width, 3),
        )
        for name, widths in _BLOCKS.items():
            width = self.add_sublayer(f"_ince{name}", Inception(width, *widths)).width
        if with_pool:
            self._pool_5, self._pool_o1, self._pool_o2 = (
                nn.AdaptiveAvgPool2D(1),
                nn.AvgPool2D(5, 3),
                nn.AvgPool2D(5, 3),
            )
        if num_classes > 0:
            self._drop, self._fc_out = scaling_dropout(0.4), _dense(1024, num_classes)
            self._conv_o1, self._fc_o1, self._drop_o1, self._out1 = (
                _conv(512, 128),
                _dense(1152, 1024, 2048),
                scaling_dropout(0.7),
                _dense(1024, num_classes),
            )
            self._conv_o2, self._fc_o2, self._drop_o2, self._out2 = (
                _conv(528, 128),
                _dense(1152, 1024, 2048),
                scaling_dropout(0.7),
                _dense(1024, num_classes),
            )

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x, after = self._conv_2(self._conv_1(self._pool(self._conv(inputs)))), {}
        for name in _BLOCKS:
            x = after[name] = self._sub_layers[f"_ince{name}"](
                self._pool(x) if name.endswith("a") else x
            )
        early, late = after["4a"], after["4d"]
        if self.with_pool:
            x, early, late = self._pool_5(x), self._pool_o1(early), self._pool_o2(late)
        if self.num_classes > 0:
            x = self._fc_out(self._drop(x).flatten(1))
            early = self._out1(self._drop_o1(F.relu(self._fc_o1(self._conv_o1(early).flatten(1)))))
            late = self._out2(self._drop_o2(self._fc_o2(self._conv_o2(late).flatten(1))))
        return x, early, late


googlenet = variant(__name__, "googlenet", GoogLeNet)
