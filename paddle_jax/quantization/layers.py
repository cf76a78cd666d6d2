"""The layers that stand in a quantized model."""

from __future__ import annotations

from typing import Any, Self

from .. import nn
from .. import tensor as ops
from .._core.base.errors import unsupported
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from .formulas import along, levels, top_level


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


class QuanterStub(nn.Layer):
    """What a Stub becomes: its own observer, or else the one for activations."""

    def __init__(self, layer: Any, q_config: Any) -> None:
        super().__init__()
        factory = layer._observer or q_config.activation
        self._observer = None if factory is None else factory._instance(layer)

    def forward(self, input: Tensor) -> Tensor:
        return input if self._observer is None else self._observer(input)


class _Linear(nn.Layer):
    """One way between values and levels. `scales` broadcast along `quant_axis`, or are 2-D: one
    row for each group of rows."""

    def __init__(
        self,
        scales: Any,
        zero_point: Any = None,
        quant_axis: int | None = None,
        bit_length: int = 8,
    ) -> None:
        super().__init__()
        if zero_point is not None and ops.to_tensor(zero_point).astype("bool").any():
            raise unsupported(
                "converting a quanter with zero points", "only symmetric ones convert"
            )
        vars(self)["_scales"] = ops.to_tensor(scales)  # Not a buffer, which would be saved.
        self._axis, self._bits = quant_axis, bit_length

    @classmethod
    def from_quanter(cls, quanter: Any) -> Self:
        return cls(
            quanter.scales(), quanter.zero_points(), quanter.quant_axis(), quanter.bit_length()
        )


def _scale_for(scales: Tensor, x: Tensor, axis: int | None) -> Tensor:
    if scales.ndim == 2:
        return scales.astype(x.dtype).repeat_interleave(x.shape[0] // scales.shape[0], 0)
    return along(scales, x, axis)


class LinearQuanter(_Linear):
    def forward(self, input: Tensor, scales: Tensor | None = None) -> Tensor:
        scales = self._scales if scales is None else scales
        return levels(input, _scale_for(scales, input, self._axis), self._bits)


class LinearDequanter(_Linear):
    def forward(self, input: Tensor, scales: Tensor | None = None) -> Tensor:
        scales = self._scales if scales is None else scales
        return input * _scale_for(scales, input, self._axis) / top_level(self._bits)


class LinearQuanterDequanter(nn.Layer):
    """A quanter with its scale fixed. Without `_quanter` its input is in levels already."""

    def __init__(self, source: Any) -> None:
        super().__init__()
        # The scales are saved once, under this layer's name.
        self.register_buffer("_scales", ops.to_tensor(source.scales()).detach().clone())
        self._quanter: Any = LinearQuanter.from_quanter(source)
        self._dequanter = LinearDequanter.from_quanter(source)

    def forward(self, input: Tensor) -> Tensor:
        found = input if self._quanter is None else self._quanter(input, self._scales)
        return self._dequanter(found, self._scales)
