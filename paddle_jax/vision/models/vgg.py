"""VGG."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ... import nn
from ..._core.base.namespace import export
from .parts import Classifier, with_weights

_CONVOLUTIONS = {11: (1, 1, 2, 2, 2), 13: (2, 2, 2, 2, 2), 16: (2, 2, 3, 3, 3), 19: (2, 2, 4, 4, 4)}


@export
class VGG(Classifier):
    def __init__(self, features: nn.Layer, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(features=features)
        self.finish(
            with_pool,
            num_classes,
            "avgpool",
            lambda: {
                "classifier": nn.Sequential(
                    nn.Linear(512 * 7 * 7, 4096),
                    nn.ReLU(),
                    nn.Dropout(),
                    nn.Linear(4096, 4096),
                    nn.ReLU(),
                    nn.Dropout(),
                    nn.Linear(4096, num_classes),
                )
            },
            7,
        )


def make_layers(cfg: Sequence[Any], batch_norm: bool = False) -> nn.Layer:
    """The features of a VGG: a convolution for each width, and pooling for each "M"."""
    layers: list[nn.Layer] = []
    inputs = 3
    for width in cfg:
        if width == "M":
            layers.append(nn.MaxPool2D(2, 2))
            continue
        layers += [
            nn.Conv2D(inputs, width, 3, padding=1),
            *([nn.BatchNorm2D(width)] if batch_norm else []),
            nn.ReLU(),
        ]
        inputs = width
    return nn.Sequential(*layers)


def _of_depth(depth: int) -> Callable[..., VGG]:
    def make(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> Any:
        """A VGG; `pretrained` downloads Paddle's ImageNet weights."""
        stages = zip((64, 128, 256, 512, 512), _CONVOLUTIONS[depth], strict=True)
        features = make_layers(
            [each for width, count in stages for each in (*[width] * count, "M")], batch_norm
        )
        return with_weights(VGG(features, **kwargs), f"vgg{depth}" + "_bn" * batch_norm, pretrained)

    make.__name__ = f"vgg{depth}"
    return export(make)


vgg11, vgg13, vgg16, vgg19 = map(_of_depth, _CONVOLUTIONS)
