"""What the classifiers share."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ... import nn
from ..._checkpoints import load
from ..._core.authoring.args import spread
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...framework.param_attr import ParamAttr
from ...nn.initializer import Uniform
from ...utils.download import get_weights_path_from_url


class ConvNormActivation(nn.Sequential):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any = 3,
        stride: int = 1,
        padding: Any = None,
        groups: int = 1,
        norm_layer: Any = nn.BatchNorm2D,
        activation_layer: Any = nn.ReLU,
        dilation: int = 1,
        bias: Any = None,
    ) -> None:
        if padding is None:
            padding = [(size - 1) // 2 * dilation for size in spread(kernel_size, 2, "kernel_size")]
        conv = nn.Conv2D(
            in_channels,
            out_channels,
            kernel_size,
            stride,
            padding,
            dilation,
            groups,
            bias_attr=norm_layer is None if bias is None else bias,
        )
        super().__init__(
            conv,
            *([norm_layer(out_channels)] if norm_layer else []),
            *([activation_layer()] if activation_layer else []),
        )


class Chain(nn.Layer):
    """Named layers, applied in the order in which they were added."""

    def __init__(self, **layers: nn.Layer) -> None:
        super().__init__()
        self.extend(**layers)

    def extend(self, **layers: nn.Layer) -> None:
        for name, layer in layers.items():
            self.add_sublayer(name, layer)

    def forward(self, x: Tensor) -> Tensor:
        for layer in self._sub_layers.values():
            x = layer(x)
        return x


class Classifier(Chain):
    """A chain that may end in global pooling, and in a head on the flattened features."""

    def finish(
        self,
        with_pool: bool,
        num_classes: int,
        pool: str,
        head: Callable[[], dict[str, nn.Layer]],
        size: int = 1,
    ) -> None:
        self.with_pool, self.num_classes = with_pool, num_classes
        if with_pool:
            self.add_sublayer(pool, nn.AdaptiveAvgPool2D(size))
        self._trunk_length = len(self._sub_layers)
        if num_classes > 0:
            self.extend(**head())

    def forward(self, x: Tensor) -> Tensor:
        for position, layer in enumerate(self._sub_layers.values()):
            x = layer(x.flatten(1) if position == self._trunk_length else x)
        return x


def within(bound: float) -> ParamAttr:
    return ParamAttr(initializer=Uniform(-bound, bound))


def scaling_dropout(p: float) -> nn.Layer:
    return nn.Dropout(p, mode="downscale_in_infer")


def multiple_of_8(channels: float) -> int:
    """The nearest one that is no more than a tenth smaller."""
    rounded = max(8, int(channels + 4) // 8 * 8)
    return rounded + 8 * (rounded < 0.9 * channels)


def with_weights(model: Any, name: str, pretrained: bool) -> Any:
    if pretrained:
        published = json.loads(Path(__file__).with_name("weights.json").read_text())
        require(
            name in published,
            f"Paddle publishes no weights for {name}: pass pretrained=False",
            AssertionError,
        )
        model.set_state_dict(load(get_weights_path_from_url(*published[name])))
    return model


def variant(
    module: str, name: str, build: Callable[..., Any], *args: Any, **fixed: Any
) -> Callable[..., Any]:
    """The function, exported from `module`, that builds one published size of a model."""

    def make(pretrained: bool = False, **kwargs: Any) -> Any:
        return with_weights(build(*args, **(fixed | kwargs)), name, pretrained)

    make.__name__ = make.__qualname__ = name
    make.__module__, make.__doc__ = (
        module,
        f"A {build.__name__}; `pretrained` downloads Paddle's ImageNet weights.",
    )
    return export(make)
