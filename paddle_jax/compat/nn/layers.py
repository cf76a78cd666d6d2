"""Dense, pooling and reshaping layers with PyTorch's signatures."""

from __future__ import annotations

from typing import Any

from ... import nn
from ..._core.base.dtype import default_dtype
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...nn import functional as F
from ...nn.initializer import Uniform
from ..functions import torch_style
from . import functional


@torch_style("weight_attr", "bias_attr")
class Linear(nn.Layer):
    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(dtype=dtype or default_dtype().label)
        self.in_features, self.out_features = in_features, out_features
        self.weight = self.create_parameter([out_features, in_features], device=device)
        self.bias = (
            self.create_parameter([out_features], is_bias=True, device=device) if bias else None
        )
        self.reset_parameters()

    def reset_parameters(self) -> None:
        bound = max(self.in_features, 1) ** -0.5
        for parameter in self.parameters():
            Uniform(-bound, bound)(parameter)

    def forward(self, input: Tensor) -> Any:
        return functional.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return (
            f"in_features={self.in_features}, out_features={self.out_features}, "
            f"bias={self.bias is not None}"
        )


@torch_style()
class Softmax(nn.Layer):
    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Tensor) -> Any:
        return functional.softmax(input, self.dim)


@torch_style("kernel_sizes", "dilations", "paddings", "strides")
class Unfold(nn.Layer):
    def __init__(
        self, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1
    ) -> None:
        super().__init__()
        self.kernel_size, self.dilation, self.padding, self.stride = (
            kernel_size,
            dilation,
            padding,
            stride,
        )

    def forward(self, input: Tensor) -> Any:
        return functional.unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)


@torch_style("exclusive", "data_format")
class AvgPool2D(nn.Layer):
    _dims = 2

    def __init__(
        self,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size, self.stride, self.padding = (
            kernel_size,
            kernel_size if stride is None else stride,
            padding,
        )
        self.ceil_mode, self.count_include_pad, self.divisor_override = (
            ceil_mode,
            count_include_pad,
            divisor_override,
        )

    def forward(self, input: Tensor) -> Any:
        divisor = (
            {} if self.divisor_override is None else {"divisor_override": self.divisor_override}
        )
        return getattr(F, f"avg_pool{self._dims}d")(
            input,
            self.kernel_size,
            self.stride,
            self.padding,
            ceil_mode=self.ceil_mode,
            exclusive=not self.count_include_pad,
            **divisor,
        )


@export
class AvgPool1D(AvgPool2D):
    _dims = 1


@export
class AvgPool3D(AvgPool2D):
    _dims = 3


AvgPool1d, AvgPool2d, AvgPool3d = AvgPool1D, AvgPool2D, AvgPool3D
vars()["__all__"] += ["AvgPool1d", "AvgPool2d", "AvgPool3d"]
