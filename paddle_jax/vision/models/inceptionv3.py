"""Inception v3."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from ... import nn
from ... import tensor as ops
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from .parts import Chain, Classifier, ConvNormActivation, scaling_dropout, variant, within

Step = tuple[int, Any] | list[tuple[int, Any]]
"""The channels and window of a convolution, or of two that run side by side."""
_ROW3, _COLUMN3, _ROW7, _COLUMN7 = (1, 3), (3, 1), (1, 7), (7, 1)


class InceptionBlock(nn.Layer):
    """Branches side by side, beside pooling. Without `pooled` channels it halves the size."""

    def __init__(self, inputs: int, pooled: int | None, **branches: list[Step]) -> None:
        super().__init__()
        self._paths: list[list[list[str]]] = []
        for name, steps in branches.items():
            width, path = inputs, []
            for number, step in enumerate(steps, 1):
                convs = step if isinstance(step, list) else [step]
                path.append(
                    [
                        name + f"_{number}" * (len(steps) > 1) + side
                        for side in ("ab" if len(convs) > 1 else [""])
                    ]
                )
                halving = (
                    {"stride": 2, "padding": 0} if pooled is None and number == len(steps) else {}
                )
                for label, (outputs, window) in zip(path[-1], convs, strict=True):
                    self.add_sublayer(label, ConvNormActivation(width, outputs, window, **halving))
                width = outputs
            self._paths.append(path)
        self.branch_pool = (
            nn.MaxPool2D(3, 2) if pooled is None else nn.AvgPool2D(3, 1, 1, exclusive=False)
        )
        self._paths.append([["branch_pool"]])
        if pooled is not None:
            self.branch_pool_conv = ConvNormActivation(inputs, pooled, 1)
            self._paths[-1].append(["branch_pool_conv"])

    def forward(self, x: Tensor) -> Tensor:
        outputs = []
        for path in self._paths:
            ends = [x]
            for step in path:
                ends = [self._sub_layers[name](ends[0]) for name in step]
            outputs += ends
        return ops.concat(outputs, 1)


class InceptionStem(Chain):
    """The layers before the first block."""


class InceptionA(InceptionBlock):
    """With windows of 3 and 5."""


class InceptionB(InceptionBlock):
    """The first halving."""


class InceptionC(InceptionBlock):
    """With rows and columns of 7."""


class InceptionD(InceptionBlock):
    """The second halving."""


class InceptionE(InceptionBlock):
    """With rows and columns of 3, side by side."""


def _blocks() -> Iterator[nn.Layer]:
    double: list[Step] = [(64, 1), (96, 3), (96, 3)]
    for inputs, pooled in ((192, 32), (256, 64), (288, 64)):
        yield InceptionA(
            inputs, pooled, branch1x1=[(64, 1)], branch5x5=[(48, 1), (64, 5)], branch3x3dbl=double
        )
    yield InceptionB(288, None, branch3x3=[(384, 3)], branch3x3dbl=double)
    for width in (128, 160, 160, 192):
        yield InceptionC(
            768,
            192,
            branch1x1=[(192, 1)],
            branch7x7=[(width, 1), (width, _ROW7), (192, _COLUMN7)],
            branch7x7dbl=[
                (width, 1),
                (width, _COLUMN7),
                (width, _ROW7),
                (width, _COLUMN7),
                (192, _ROW7),
            ],
        )
    yield InceptionD(
        768,
        None,
        branch3x3=[(192, 1), (320, 3)],
        branch7x7x3=[(192, 1), (192, _ROW7), (192, _COLUMN7), (192, 3)],
    )
    fork: Step = [(384, _ROW3), (384, _COLUMN3)]
    for inputs in (1280, 2048):
        yield InceptionE(
            inputs,
            192,
            branch1x1=[(320, 1)],
            branch3x3=[(384, 1), fork],
            branch3x3dbl=[(448, 1), (384, 3), fork],
        )


@export
class InceptionV3(Classifier):
    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        unit = functools.partial(ConvNormActivation, padding=0)
        stem = InceptionStem(
            conv_1a_3x3=unit(3, 32, 3, 2),
            conv_2a_3x3=unit(32, 32),
            conv_2b_3x3=unit(32, 64, padding=1),
            max_pool=nn.MaxPool2D(3, 2),
            conv_3b_1x1=unit(64, 80, 1),
            conv_4a_3x3=unit(80, 192),
            last_pool=nn.MaxPool2D(3, 2),
        )
        super().__init__(inception_stem=stem, inception_block_list=nn.Sequential(*_blocks()))
        self.finish(
            with_pool,
            num_classes,
            "avg_pool",
            lambda: {
                "dropout": scaling_dropout(0.2),
                "fc": nn.Linear(2048, num_classes, within(2048**-0.5)),
            },
        )


inception_v3 = variant(__name__, "inception_v3", InceptionV3)
