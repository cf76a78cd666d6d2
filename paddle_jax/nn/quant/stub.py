"""A place in a model where quantization puts an observer."""

from __future__ import annotations

from typing import Any

from ..._core.engine.tensor import Tensor
from ..layer.layers import Layer


class Stub(Layer):
    """It passes its input on. Without an `observer`, it gets the one for activations."""

    def __init__(self, observer: Any = None) -> None:
        super().__init__()
        self._observer = observer

    def forward(self, input: Tensor) -> Tensor:
        return input
