"""Convolutions as layers."""

from __future__ import annotations

import math
from typing import Any

from ..._core.authoring.api import accepting
from ..._core.authoring.args import one_of, spread
from ..._core.base.dtype import DTypeLike
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.base.place import PlaceLike
from ..._core.engine.tensor import Tensor
from .. import functional as F
from .. import initializer as init
from ..functional.layout import as_padding, is_channels_last, positive
from .layers import Layer
from .wrapping import also_named

_FORMATS = {1: "NCL", 2: "NCHW", 3: "NCDHW"}


class _ConvNd(Layer):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        transposed: bool,
        dims: int,
        stride: Any = 1,
        padding: Any = 0,
        padding_mode: str = "zeros",
        output_padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NCHW",
        device: PlaceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__()
        require(weight_attr is not False, "a convolution needs its weight", AssertionError)
        require(
            groups > 0 and in_channels % groups == 0,
            f"{in_channels} channels do not divide into {groups} groups",
        )
        one_of(padding_mode, ("zeros", "reflect", "replicate", "circular"), "padding_mode")
        require(
            padding_mode == "zeros" or not isinstance(padding, str),
            f"{padding_mode} padding needs sizes, got {padding!r}",
            TypeError,
        )
        self._channel_dim = dims + 1 if is_channels_last(data_format, dims) else 1
        self._in_channels, self._out_channels, self._groups = in_channels, out_channels, groups
        self._param_attr, self._bias_attr, self._data_format = weight_attr, bias_attr, data_format
        self._kernel_size = list(positive(kernel_size, dims, "kernel_size"))
        self._stride, self._dilation = (
            list(spread(stride, dims, "stride")),
            list(spread(dilation, dims, "dilation")),
        )
        self._padding, self._padding_mode, self.output_padding = (
            padding,
            padding_mode,
            output_padding,
        )
        shape = (
            [in_channels, out_channels // groups]
            if transposed
            else [out_channels, in_channels // groups]
        )
        first = (
            None
            if transposed
            else init.Normal(0.0, math.sqrt(2 / max(in_channels * math.prod(self._kernel_size), 1)))
        )
        self.weight = self.create_parameter(
            shape + self._kernel_size, weight_attr, dtype, False, first, device
        )
        self.bias = self.create_parameter([out_channels], bias_attr, dtype, True, None, device)

    def extra_repr(self) -> str:
        ones = [1] * len(self._stride)
        optional = {
            "stride": (self._stride, ones),
            "padding": (self._padding, 0),
            "padding_mode": (self._padding_mode, "zeros"),
            "output_padding": (self.output_padding, 0),
            "dilation": (self._dilation, ones),
            "groups": (self._groups, 1),
        }
        shown = "".join(
            f", {key}={value}" for key, (value, usual) in optional.items() if value != usual
        )
        return (
            f"{self._in_channels}, {self._out_channels}, kernel_size={self._kernel_size}{shown}, "
            f"data_format={self._data_format}"
        )


def _convolution(rank: int) -> Any:
    function = getattr(F, f"conv{rank}d")

    def __init__(
        self: Any,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        *,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: PlaceLike | None = None,
        dtype: DTypeLike | None = None,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = _FORMATS[rank],
    ) -> None:
        _ConvNd.__init__(
            self,
            in_channels,
            out_channels,
            kernel_size,
            False,
            rank,
            stride,
            padding,
            padding_mode,
            0,
            dilation,
            groups,
            weight_attr,
            bias and bias_attr,
            data_format,
            device,
            dtype,
        )

    @accepting
    def forward(self: Any, x: Tensor) -> Tensor:
        padding = self._padding
        if self._padding_mode != "zeros":
            sizes = [
                size
                for pair in as_padding(padding, rank, self._channel_dim > 1)[::-1]
                for size in pair
            ]
            x, padding = F.pad(x, sizes, self._padding_mode, data_format=self._data_format), 0
        return function(
            x,
            self.weight,
            self.bias,
            self._stride,
            padding,
            self._dilation,
            self._groups,
            self._data_format,
        )

    return _declare(f"Conv{rank}D", f"Conv{rank}d", function, __init__, forward)


def _in_torch_order(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """A bool in the eighth place is PyTorch's `bias`, which follows its `groups`."""
    if len(args) < 9 or not isinstance(args[8], bool):
        return args
    for name, value in zip(
        ("groups", "bias", "dilation", "padding_mode", "device", "dtype"), args[7:], strict=False
    ):
        require(name not in kwargs, f"got multiple values for argument {name!r}", TypeError)
        kwargs[name] = value
    require(
        kwargs.pop("padding_mode", "zeros") == "zeros",
        "transposed convolutions pad with zeros only",
    )
    return args[:7]


def _transposed(rank: int) -> Any:
    function = getattr(F, f"conv{rank}d_transpose")

    def __init__(
        self: Any,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = _FORMATS[rank],
        *,
        bias: bool = True,
        device: PlaceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        _ConvNd.__init__(
            self,
            in_channels,
            out_channels,
            kernel_size,
            True,
            rank,
            stride,
            padding,
            "zeros",
            output_padding,
            dilation,
            groups,
            weight_attr,
            bias and bias_attr,
            data_format,
            device,
            dtype,
        )

    def groups_first(
        self: Any,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        dilation: Any = 1,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = _FORMATS[rank],
        **more: Any,
    ) -> None:
        __init__(
            self,
            in_channels,
            out_channels,
            kernel_size,
            stride,
            padding,
            output_padding,
            dilation,
            groups,
            weight_attr,
            bias_attr,
            data_format,
            **more,
        )

    @accepting
    def forward(self: Any, x: Tensor, output_size: Any = None) -> Tensor:
        return function(
            x,
            self.weight,
            self.bias,
            self._stride,
            self._padding,
            self.output_padding if output_size is None else 0,
            dilation=self._dilation,
            groups=self._groups,
            output_size=output_size,
            data_format=self._data_format,
        )

    return _declare(
        f"Conv{rank}DTranspose",
        f"ConvTranspose{rank}d",
        function,
        accepting(groups_first if rank == 1 else __init__, overload=_in_torch_order),
        forward,
    )


def _declare(name: str, also: str, function: Any, constructor: Any, forward: Any) -> Any:
    layer = export(
        type(
            name,
            (_ConvNd,),
            {
                "__init__": constructor,
                "forward": forward,
                "__module__": __name__,
                "__doc__": f"`{function.__name__}` with a learnt filter and bias.",
            },
        )
    )
    also_named(layer, also)
    return layer


Conv1D, Conv2D, Conv3D = map(_convolution, _FORMATS)
Conv1DTranspose, Conv2DTranspose, Conv3DTranspose = map(_transposed, _FORMATS)
