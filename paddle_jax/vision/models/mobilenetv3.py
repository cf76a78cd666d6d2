"""MobileNetV3."""

from __future__ import annotations

import functools
from typing import Any

from ... import nn
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from .parts import Chain, Classifier, ConvNormActivation, multiple_of_8, with_weights

# Kernel, expanded channels, channels, stride, and flags: S squeezes and excites, H uses hardswish.
_SMALL = (
    "3 16 16 2 S, 3 72 24 2 -, 3 88 24 1 -, 5 96 40 2 SH, 5 240 40 1 SH, 5 240 40 1 SH, 5 120 "
    "48 1 SH, 5 144 48 1 SH, 5 288 96 2 SH, 5 576 96 1 SH, 5 576 96 1 SH"
)
_LARGE = (
    "3 16 16 1 -, 3 64 24 2 -, 3 72 24 1 -, 5 72 40 2 S, 5 120 40 1 S, 5 120 40 1 S, 3 240 80 2 "
    "H, 3 200 80 1 H, 3 184 80 1 H, 3 184 80 1 H, 3 480 112 1 SH, 3 672 112 1 SH, 5 672 160 2 "
    "SH, 5 960 160 1 SH, 5 960 160 1 SH"
)
_unit = functools.partial(
    ConvNormActivation,
    norm_layer=functools.partial(nn.BatchNorm2D, epsilon=0.001, momentum=0.99),
    activation_layer=nn.Hardswish,
)


class SqueezeExcitation(Chain):
    def __init__(self, channels: int, squeezed: int) -> None:
        super().__init__(
            avgpool=nn.AdaptiveAvgPool2D(1),
            fc1=nn.Conv2D(channels, squeezed, 1),
            activation=nn.ReLU(),
            fc2=nn.Conv2D(squeezed, channels, 1),
            scale_activation=nn.Hardsigmoid(),
        )

    def forward(self, x: Tensor) -> Any:
        return x * super().forward(x)


class InvertedResidual(Chain):
    def __init__(
        self, inputs: int, size: int, hidden: int, outputs: int, stride: int, flags: str
    ) -> None:
        super().__init__()
        activation = nn.Hardswish if "H" in flags else nn.ReLU
        self.use_res_connect = stride == 1 and inputs == outputs
        if inputs != hidden:
            self.expand_conv = _unit(inputs, hidden, 1, activation_layer=activation)
        self.bottleneck_conv = _unit(
            hidden, hidden, size, stride, groups=hidden, activation_layer=activation
        )
        if "S" in flags:
            self.mid_se = SqueezeExcitation(hidden, multiple_of_8(hidden // 4))
        self.linear_conv = _unit(hidden, outputs, 1, activation_layer=None)

    def forward(self, x: Tensor) -> Any:
        return x + super().forward(x) if self.use_res_connect else super().forward(x)


class MobileNetV3(Classifier):
    def __init__(
        self, config: str, last_channel: int, scale: float, num_classes: int, with_pool: bool
    ) -> None:
        width, blocks = multiple_of_8(16 * scale), []
        super().__init__(conv=_unit(3, width, 3, 2))
        for size, hidden, outputs, stride, flags in map(str.split, config.split(",")):
            inputs, width = width, multiple_of_8(int(outputs) * scale)
            blocks.append(
                InvertedResidual(
                    inputs, int(size), multiple_of_8(int(hidden) * scale), width, int(stride), flags
                )
            )
        self.blocks, self.lastconv = nn.Sequential(*blocks), _unit(width, 6 * width, 1)
        last = multiple_of_8(last_channel * scale)
        self.finish(
            with_pool,
            num_classes,
            "avgpool",
            lambda: {
                "classifier": nn.Sequential(
                    nn.Linear(6 * width, last),
                    nn.Hardswish(),
                    nn.Dropout(0.2),
                    nn.Linear(last, num_classes),
                )
            },
        )


@export
class MobileNetV3Small(MobileNetV3):
    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(_SMALL, 1024, scale, num_classes, with_pool)


@export
class MobileNetV3Large(MobileNetV3):
    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(_LARGE, 1280, scale, num_classes, with_pool)


@export
def mobilenet_v3_small(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> Any:
    return with_weights(
        MobileNetV3Small(scale, **kwargs), f"mobilenet_v3_small_x{scale}", pretrained
    )


@export
def mobilenet_v3_large(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> Any:
    return with_weights(
        MobileNetV3Large(scale, **kwargs), f"mobilenet_v3_large_x{scale}", pretrained
    )
