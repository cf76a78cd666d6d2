"""The layers around `sparse.nn.functional`."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from typing import Any

from ... import nn
from ..._core.authoring.args import Name, spread
from ..._core.base.errors import require, unsupported
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...nn import initializer as init
from ..tensor import sparse_operand
from . import functional


def _stateless(name: str, function: Callable[..., Any]) -> Any:
    signature = inspect.signature(function)
    this = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        nn.Layer.__init__(self)
        signature.bind(None, *args, **kwargs)
        self._apply = lambda x: function(x, *args, **kwargs)

    vars(__init__)["__signature__"] = signature.replace(
        parameters=[this, *list(signature.parameters.values())[1:]]
    )
    return export(
        type(
            name,
            (nn.Layer,),
            {
                "__init__": __init__,
                "forward": lambda self, x: self._apply(x),
                "__module__": __name__,
                "__doc__": function.__doc__,
            },
        )
    )


def _max_pool3d(
    x: Tensor,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NDHWC",
    name: Name = None,
) -> Tensor:
    """The largest stored value in each window that has one."""
    if return_mask:
        raise unsupported("sparse MaxPool3D(return_mask=True)", "Paddle ignores it too")
    return functional.max_pool3d(x, kernel_size, stride, padding, ceil_mode, data_format)


ReLU, ReLU6 = _stateless("ReLU", functional.relu), _stateless("ReLU6", functional.relu6)
LeakyReLU, Softmax = (
    _stateless("LeakyReLU", functional.leaky_relu),
    _stateless("Softmax", functional.softmax),
)
MaxPool3D = _stateless("MaxPool3D", _max_pool3d)


@export
class BatchNorm(nn.BatchNorm1D):
    """Batch normalisation of the stored values, whose one dense axis is the channels."""

    def __init__(
        self,
        num_features: int,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = "NDHWC",
        use_global_stats: bool | None = None,
        name: str | None = None,
    ) -> None:
        require(
            data_format in ("NDHWC", "NHWC"),
            f"sparse BatchNorm takes channels last, got {data_format}",
            ValueError,
        )
        super().__init__(
            num_features, momentum, epsilon, weight_attr, bias_attr, "NCL", use_global_stats, name
        )

    def forward(self, input: Any) -> Tensor:
        return sparse_operand(input, "BatchNorm").holding(super().forward(input.entries))


@export
class SyncBatchNorm(nn.SyncBatchNorm):
    """`BatchNorm` over the values of all processes."""

    def forward(self, x: Any) -> Tensor:
        return sparse_operand(x, "SyncBatchNorm").holding(super().forward(x.entries))


class _Convolution(nn.Layer):
    function: Any

    def _set_up(
        self,
        rank: int,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        settings: tuple[Any, ...],
        padding_mode: str,
        weight_attr: Any,
        bias_attr: Any,
    ) -> None:
        nn.Layer.__init__(self)
        require(padding_mode == "zeros", "sparse convolutions pad with zeros only", AssertionError)
        shape = [*spread(kernel_size, rank, "kernel_size"), in_channels, out_channels]
        self.weight = self.create_parameter(
            shape,
            weight_attr,
            default_initializer=init.Normal(0.0, (2 / math.prod(shape[:-1])) ** 0.5),
        )
        self.bias = self.create_parameter([out_channels], bias_attr, is_bias=True)
        self._settings = settings

    def forward(self, x: Tensor) -> Tensor:
        return type(self).function(x, self.weight, self.bias, *self._settings)


def _convolutions(rank: int) -> tuple[Any, ...]:
    layout = f"N{'DHW'[-rank:]}C"

    def full(
        self: Any,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        padding_mode: str = "zeros",
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = layout,
    ) -> None:
        self._set_up(
            rank,
            in_channels,
            out_channels,
            kernel_size,
            (stride, padding, dilation, groups, data_format),
            padding_mode,
            weight_attr,
            bias_attr,
        )

    def submanifold(
        self: Any,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        padding_mode: str = "zeros",
        key: Hint[str | None] = None,
        weight_attr: Any = None,
        bias_attr: Any = None,
        data_format: str = layout,
        backend: Hint[str | None] = None,
    ) -> None:
        full(
            self,
            in_channels,
            out_channels,
            kernel_size,
            stride,
            padding,
            dilation,
            groups,
            padding_mode,
            weight_attr,
            bias_attr,
            data_format,
        )

    kinds = [
        (f"Conv{rank}D", getattr(functional, f"conv{rank}d"), full),
        (f"SubmConv{rank}D", getattr(functional, f"subm_conv{rank}d"), submanifold),
    ]
    return tuple(
        export(
            type(
                name,
                (_Convolution,),
                {
                    "__init__": constructor,
                    "function": function,
                    "__module__": __name__,
                    "__doc__": function.__doc__,
                },
            )
        )
        for name, function, constructor in kinds
    )


Conv2D, SubmConv2D = _convolutions(2)
Conv3D, SubmConv3D = _convolutions(3)
