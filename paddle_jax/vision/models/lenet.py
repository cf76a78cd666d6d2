"""LeNet-5, for 28 x 28 images of one channel."""

from __future__ import annotations

from ... import nn
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from .parts import Classifier


@export
class LeNet(Classifier):
    def __init__(self, num_classes: int = 10) -> None:
        super().__init__(
            features=nn.Sequential(
                nn.Conv2D(1, 6, 3, padding=1),
                nn.ReLU(),
                nn.MaxPool2D(2, 2),
                nn.Conv2D(6, 16, 5),
                nn.ReLU(),
                nn.MaxPool2D(2, 2),
            )
        )
        self.finish(
            False,
            num_classes,
            "",
            lambda: {
                "fc": nn.Sequential(
                    nn.Linear(400, 120), nn.Linear(120, 84), nn.Linear(84, num_classes)
                )
            },
        )

    def forward(self, inputs: Tensor) -> Tensor:
        return super().forward(inputs)
