"""MobileNet."""

from __future__ import annotations

from typing import Any

from ... import nn
from ..._core.base.namespace import export
from .parts import Chain, Classifier, ConvNormActivation, with_weights

_BLOCKS = {
    "2_1": (64, 1),
    "2_2": (128, 2),
    "3_1": (128, 1),
    "3_2": (256, 2),
    "4_1": (256, 1),
    "4_2": (512, 2),
    **{f"5_{at}": (512, 1) for at in range(1, 6)},
    "5_6": (1024, 2),
    "6": (1024, 1),
}


class DepthwiseSeparable(Chain):
    """A depthwise convolution, then a pointwise one."""


@export
class MobileNetV1(Classifier):
    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        width = int(32 * scale)
        super().__init__(conv1=ConvNormActivation(3, width, 3, 2))
        self.scale = scale
        for name, (outputs, stride) in _BLOCKS.items():
            inputs, width = width, int(outputs * scale)
            self.add_sublayer(
                f"conv{name}",
                DepthwiseSeparable(
                    _depthwise_conv=ConvNormActivation(inputs, inputs, 3, stride, groups=inputs),
                    _pointwise_conv=ConvNormActivation(inputs, width, 1),
                ),
            )
        self.finish(
            with_pool, num_classes, "pool2d_avg", lambda: {"fc": nn.Linear(width, num_classes)}
        )


@export
def mobilenet_v1(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> Any:
    return with_weights(MobileNetV1(scale, **kwargs), f"mobilenetv1_{scale}", pretrained)
