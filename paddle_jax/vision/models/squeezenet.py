"""SqueezeNet."""

from __future__ import annotations

from typing import Any

from ... import nn
from ... import tensor as ops
from ..._core.authoring.args import one_of
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...nn import functional as F
from .parts import Chain, scaling_dropout, variant


class MakeFireConv(Chain):
    """A convolution and a ReLU."""


class MakeFire(nn.Layer):
    def __init__(self, inputs: int, squeezed: int) -> None:
        super().__init__()
        self._conv, self._conv_path1, self._conv_path2 = (
            MakeFireConv(_conv=nn.Conv2D(wide, narrow, size, padding=size // 2), relu=nn.ReLU())
            for wide, narrow, size in (
                (inputs, squeezed, 1),
                (squeezed, 4 * squeezed, 1),
                (squeezed, 4 * squeezed, 3),
            )
        )

    def forward(self, x: Tensor) -> Tensor:
        x = self._conv(x)
        return ops.concat([self._conv_path1(x), self._conv_path2(x)], 1)


@export
class SqueezeNet(nn.Layer):
    def __init__(self, version: str, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__()
        self.version, self.num_classes, self.with_pool = (
            one_of(version, ("1.0", "1.1"), "version"),
            num_classes,
            with_pool,
        )
        width = 96 if version == "1.0" else 64
        self._conv, self._pool = (
            nn.Conv2D(3, width, 7, 2) if version == "1.0" else nn.Conv2D(3, width, 3, 2, 1),
            nn.MaxPool2D(3, 2),
        )
        for number, squeezed in enumerate((16, 16, 32, 32, 48, 48, 64, 64), 1):
            self.add_sublayer(f"_conv{number}", MakeFire(width, squeezed))
            width = 8 * squeezed
        if num_classes > 0:
            self._drop, self._conv9 = scaling_dropout(0.5), nn.Conv2D(512, num_classes, 1)
        self._avg_pool = nn.AdaptiveAvgPool2D(1)

    def forward(self, inputs: Tensor) -> Any:
        x = F.relu(self._conv(inputs))
        for number in range(1, 9):
            x = self._sub_layers[f"_conv{number}"](
                self._pool(x)
                if number in ((1, 4, 8) if self.version == "1.0" else (1, 3, 5))
                else x
            )
        x = self._conv9(self._drop(x)) if self.num_classes > 0 else x
        return self._avg_pool(F.relu(x)).flatten(1) if self.with_pool else x


squeezenet1_0, squeezenet1_1 = (
    variant(__name__, f"squeezenet1_{minor}", SqueezeNet, f"1.{minor}") for minor in (0, 1)
)
