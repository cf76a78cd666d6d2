"""The layers that stand in a quantized model."""

from __future__ import annotations

from typing import Any

from .. import nn
from .. import tensor as ops
from .._core.base.errors import unsupported
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from .base import levels


class _Quanted(nn.Layer):
    def __init__(self, layer: Any, q_config: Any) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self.weight_quanter, self.activation_quanter = (
            None if each is None else each._instance(layer)
            for each in (q_config.weight, q_config.activation)
        )

    def _quantized(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return x if self.activation_quanter is None else self.activation_quanter(
            x
        ), self.weight if self.weight_quanter is None else self.weight_quanter(self.weight)


class QuantedLinear(_Quanted):
    def forward(self, input: Tensor) -> Tensor:
        return F.linear(*self._quantized(input), self.bias)


class QuantedConv2D(_Quanted):
    def __init__(self, layer: Any, q_config: Any) -> None:
        super().__init__(layer, q_config)
        if layer._padding_mode != "zeros":
            raise unsupported(
                f"quantizing Conv2D(padding_mode={layer._padding_mode!r})",
                "pad with a layer of its own",
            )
        self._settings = (
            layer._stride,
            layer._padding,
            layer._dilation,
            layer._groups,
            layer._data_format,
        )

    def forward(self, input: Tensor) -> Tensor:
        return F.conv2d(*self._quantized(input), self.bias, *self._settings)


class ObserveWrapper(nn.Layer):
    def __init__(self, observer: nn.Layer, observed: nn.Layer) -> None:
        super().__init__()
        self._observer, self._observed = observer, observed

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self._observer(self._observed(*inputs, **kwargs))


class LinearQuanterDequanter(nn.Layer):
    """A quanter with its scale fixed. Without `rounds` its input is in levels already."""

    def __init__(self, source: Any) -> None:
        super().__init__()
        if (points := source.zero_points()) is not None and ops.to_tensor(points).any():
            raise unsupported(
                "converting a quanter with zero points", "only symmetric ones convert"
            )
        self.register_buffer("_scales", ops.to_tensor(source.scales()).detach().clone())
        self._bits, self._axis, self.rounds = source.bit_length(), source.quant_axis(), True

    def scale_for(self, x: Tensor) -> Tensor:
        return self._scales.astype(x.dtype).reshape(
            [-1 if axis == self._axis else 1 for axis in range(x.ndim)]
        )

    def forward(self, input: Tensor) -> Tensor:
        scale = self.scale_for(input)
        return (
            (levels(input, scale, self._bits) if self.rounds else input)
            * scale
            / (2 ** (self._bits - 1) - 1)
        )
