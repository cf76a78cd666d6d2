"""ShuffleNetV2."""

from __future__ import annotations

import functools
from collections.abc import Callable

from ... import nn
from ... import tensor as ops
from ..._core.authoring.args import one_of
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...nn import functional as F
from .parts import Chain, Classifier, ConvNormActivation, variant

_WIDTHS = {
    0.25: (24, 48, 96, 512),
    0.33: (32, 64, 128, 512),
    0.5: (48, 96, 192, 1024),
    1.0: (116, 232, 464, 1024),
    1.5: (176, 352, 704, 1024),
    2.0: (224, 488, 976, 2048),
}
_ACTIVATIONS = {"relu": nn.ReLU, "swish": nn.Swish, None: None}


def _depthwise(channels: int, stride: int) -> nn.Layer:
    return ConvNormActivation(channels, channels, 3, stride, groups=channels, activation_layer=None)


class InvertedResidual(Chain):
    def __init__(self, half: int, pointwise: Callable[[int, int], nn.Layer]) -> None:
        super().__init__(
            _conv_pw=pointwise(half, half),
            _conv_dw=_depthwise(half, 1),
            _conv_linear=pointwise(half, half),
        )

    def forward(self, x: Tensor) -> Tensor:
        kept, changed = ops.split(x, 2, 1)
        return F.channel_shuffle(ops.concat([kept, super().forward(changed)], 1), 2)


class InvertedResidualDS(nn.Layer):
    def __init__(self, inputs: int, half: int, pointwise: Callable[[int, int], nn.Layer]) -> None:
        super().__init__()
        self._conv_dw_1, self._conv_linear_1 = _depthwise(inputs, 2), pointwise(inputs, half)
        self._conv_pw_2, self._conv_dw_2, self._conv_linear_2 = (
            pointwise(inputs, half),
            _depthwise(half, 2),
            pointwise(half, half),
        )

    def forward(self, x: Tensor) -> Tensor:
        return F.channel_shuffle(
            ops.concat(
                [
                    self._conv_linear_1(self._conv_dw_1(x)),
                    self._conv_linear_2(self._conv_dw_2(self._conv_pw_2(x))),
                ],
                1,
            ),
            2,
        )


@export
class ShuffleNetV2(Classifier):
    def __init__(
        self,
        scale: float = 1.0,
        act: str | None = "relu",
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        *widths, last = _WIDTHS[one_of(scale, _WIDTHS, "scale")]
        activation = _ACTIVATIONS[one_of(act, _ACTIVATIONS, "act")]
        pointwise = functools.partial(
            ConvNormActivation, kernel_size=1, activation_layer=activation
        )
        super().__init__(
            _conv1=ConvNormActivation(3, 24, 3, 2, activation_layer=activation),
            _max_pool=nn.MaxPool2D(3, 2, 1),
        )
        self.scale = scale
        for stage, (inputs, width, count) in enumerate(
            zip([24, *widths], widths, (4, 8, 4), strict=False), 2
        ):
            self.add_sublayer(f"{stage}_1", InvertedResidualDS(inputs, width // 2, pointwise))
            self.extend(
                **{
                    f"{stage}_{at + 1}": InvertedResidual(width // 2, pointwise)
                    for at in range(1, count)
                }
            )
        self._last_conv = pointwise(widths[-1], last)
        self.finish(
            with_pool, num_classes, "_pool2d_avg", lambda: {"_fc": nn.Linear(last, num_classes)}
        )


(
    shufflenet_v2_x0_25,
    shufflenet_v2_x0_33,
    shufflenet_v2_x0_5,
    shufflenet_v2_x1_0,
    shufflenet_v2_x1_5,
    shufflenet_v2_x2_0,
) = (
    variant(__name__, f"shufflenet_v2_x{scale}".replace(".", "_"), ShuffleNetV2, scale)
    for scale in _WIDTHS
)
shufflenet_v2_swish = variant(__name__, "shufflenet_v2_swish", ShuffleNetV2, 1.0, "swish")
