"""MobileNetV2."""

from __future__ import annotations

import functools
from typing import Any

from ... import nn
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from .parts import Classifier, ConvNormActivation, multiple_of_8, with_weights

# Expansion, channels, blocks and first stride of each stage.
_STAGES = (
    (1, 16, 1, 1),
    (6, 24, 2, 2),
    (6, 32, 3, 2),
    (6, 64, 4, 2),
    (6, 96, 3, 1),
    (6, 160, 3, 2),
    (6, 320, 1, 1),
)
_unit = functools.partial(ConvNormActivation, activation_layer=nn.ReLU6)


class InvertedResidual(nn.Layer):
    def __init__(self, inp: int, oup: int, stride: int, expand_ratio: float) -> None:
        super().__init__()
        hidden = round(inp * expand_ratio)
        self.use_res_connect = stride == 1 and inp == oup
        self.conv = nn.Sequential(
            *([_unit(inp, hidden, 1)] if expand_ratio != 1 else []),
            _unit(hidden, hidden, 3, stride, groups=hidden),
            nn.Conv2D(hidden, oup, 1, bias_attr=False),
            nn.BatchNorm2D(oup),
        )

    def forward(self, x: Tensor) -> Any:
        return x + self.conv(x) if self.use_res_connect else self.conv(x)


@export
class MobileNetV2(Classifier):
    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        width, last = multiple_of_8(32 * scale), multiple_of_8(1280 * max(scale, 1))
        layers: list[nn.Layer] = [_unit(3, width, 3, 2)]
        for expansion, outputs, count, stride in _STAGES:
            for position in range(count):
                inputs, width = width, multiple_of_8(outputs * scale)
                layers.append(InvertedResidual(inputs, width, 1 if position else stride, expansion))
        super().__init__(features=nn.Sequential(*layers, _unit(width, last, 1)))
        self.last_channel = last
        self.finish(
            with_pool,
            num_classes,
            "pool2d_avg",
            lambda: {"classifier": nn.Sequential(nn.Dropout(0.2), nn.Linear(last, num_classes))},
        )


@export
def mobilenet_v2(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> Any:
    return with_weights(MobileNetV2(scale, **kwargs), f"mobilenetv2_{scale}", pretrained)
