"""Quanters for training."""

from __future__ import annotations

from .. import nn
from .._core.authoring.args import Name
from .._core.base.hints import Hint
from .._core.base.namespace import inner_paths
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_states
from ..framework.param_attr import ParamAttr
from ..nn import initializer as init
from .base import BaseQuanter, quanter
from .formulas import moving_average, rounded


@quanter("FakeQuanterWithAbsMaxObserver")
class FakeQuanterWithAbsMaxObserverLayer(BaseQuanter):
    """Its scale is a moving average of the largest magnitude. Gradients pass straight through."""

    def __init__(
        self,
        layer: Hint[nn.Layer],
        moving_rate: float = 0.9,
        bit_length: int = 8,
        dtype: str = "float32",
        name: Name = None,
    ) -> None:
        super().__init__()
        self._moving_rate, self._bit_length = moving_rate, bit_length
        self._scale, self._state, self._accum = (
            self.create_parameter(
                [1], ParamAttr(initializer=init.Constant(first), trainable=False), dtype
            )
            for first in (0.001, 1.0, 1.0)
        )

    def forward(self, input: Tensor) -> Tensor:
        if self.training:
            after = moving_average(input, self._state, self._accum, self._moving_rate)
            set_states([self._scale, self._state, self._accum], after)
        return rounded(input, self._scale.reshape([]), self._bit_length, ties_away=True)

    def scales(self) -> Tensor:
        return self._scale

    def zero_points(self) -> None:
        return None

    def quant_axis(self) -> int:
        return -1

    def bit_length(self) -> int:
        return self._bit_length


inner_paths(__name__, "abs_max")
