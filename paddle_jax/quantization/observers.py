"""Observers for quantizing after training."""

from __future__ import annotations

from .. import nn
from .. import tensor as ops
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.namespace import inner_paths
from .._core.engine.tensor import Tensor
from .base import BaseObserver, quanter


@quanter("AbsmaxObserver")
class AbsmaxObserverLayer(BaseObserver):
    """Its scale is the largest magnitude that it has seen."""

    def __init__(self, layer: Hint[nn.Layer], quant_bits: int = 8) -> None:
        super().__init__()
        self._quant_bits = quant_bits
        self._max = self._scale = ops.zeros([])

    def forward(self, input: Tensor) -> Tensor:
        self._max = ops.maximum(self._max, input.detach().abs().max().astype("float32"))
        return input

    def cal_thresholds(self) -> None:
        self._scale = self._max

    def scales(self) -> Tensor:
        self.cal_thresholds()
        return self._scale

    def zero_points(self) -> Tensor:
        return ops.zeros_like(self._scale)

    def quant_axis(self) -> int:
        return -1

    def bit_length(self) -> int:
        return self._quant_bits


@quanter("GroupWiseWeightObserver")
class GroupWiseWeightObserverLayer(AbsmaxObserverLayer):
    """It has a scale for each column of every `group_size` rows of a weight."""

    def __init__(self, layer: nn.Layer, quant_bits: int = 8, group_size: int = 128) -> None:
        super().__init__(layer, quant_bits)
        self.group_size = group_size

    def forward(self, input: Tensor) -> Tensor:
        rows = input.shape[0]
        require(not rows % self.group_size, f"{rows} rows make no groups of {self.group_size}")
        groups = input.detach().abs().astype("float32").unflatten(0, [-1, self.group_size])
        self._max = groups.max(1).clip(min=1e-8)
        return input


inner_paths(__name__, "abs_max groupwise")
