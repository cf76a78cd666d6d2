"""DenseNet."""

from __future__ import annotations

from ... import nn
from ... import tensor as ops
from ..._core.authoring.args import one_of
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from .parts import Chain, Classifier, scaling_dropout, variant, within

_LAYERS = {
    121: (6, 12, 24, 16),
    161: (6, 12, 36, 24),
    169: (6, 12, 32, 32),
    201: (6, 12, 48, 32),
    264: (6, 12, 64, 48),
}


class ConvBNLayer(Chain):
    """A convolution, then a norm with a ReLU."""


class BNACConvLayer(Chain):
    """A norm with a ReLU, then a convolution."""


class DenseBlock(Chain):
    """Layers that each add channels."""


class TransitionLayer(Chain):
    """It halves the channels and the size."""


def _unit(inputs: int, outputs: int, size: int) -> nn.Layer:
    return BNACConvLayer(
        _batch_norm=nn.BatchNorm(inputs, act="relu"),
        _conv=nn.Conv2D(inputs, outputs, size, padding=size // 2, bias_attr=False),
    )


class DenseLayer(Chain):
    def __init__(self, inputs: int, growth: int, bn_size: int, dropout: float) -> None:
        super().__init__(
            bn_ac_func1=_unit(inputs, bn_size * growth, 1),
            bn_ac_func2=_unit(bn_size * growth, growth, 3),
        )
        if dropout:
            self.dropout_func = scaling_dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        return ops.concat([x, super().forward(x)], 1)


@export
class DenseNet(Classifier):
    def __init__(
        self,
        layers: int = 121,
        bn_size: int = 4,
        dropout: float = 0.0,
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        growth = 48 if one_of(layers, _LAYERS, "layers") == 161 else 32
        width = 2 * growth
        super().__init__(
            conv1_func=ConvBNLayer(
                _conv=nn.Conv2D(3, width, 7, 2, 3, bias_attr=False),
                _batch_norm=nn.BatchNorm(width, act="relu"),
            ),
            pool2d_max=nn.MaxPool2D(3, 2, 1),
        )
        for stage, count in enumerate(_LAYERS[layers], 2):
            self.add_sublayer(
                f"db_conv_{stage}",
                DenseBlock(
                    **{
                        f"conv{stage}_{at + 1}": DenseLayer(
                            width + at * growth, growth, bn_size, dropout
                        )
                        for at in range(count)
                    }
                ),
            )
            width += count * growth
            if stage < 5:
                self.add_sublayer(
                    f"tr_conv{stage}_blk",
                    TransitionLayer(
                        conv_ac_func=_unit(width, width // 2, 1), pool2d_avg=nn.AvgPool2D(2, 2)
                    ),
                )
                width //= 2
        self.batch_norm = nn.BatchNorm(width, act="relu")
        self.finish(
            with_pool,
            num_classes,
            "pool2d_avg",
            lambda: {"out": nn.Linear(width, num_classes, within(width**-0.5))},
        )


densenet121, densenet161, densenet169, densenet201, densenet264 = (
    variant(__name__, f"densenet{layers}", DenseNet, layers) for layers in _LAYERS
)
