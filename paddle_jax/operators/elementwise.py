"""Operators that work element by element."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .. import tensor as ops
from .._core.authoring.args import Name, as_number
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from .table import OPERATORS, op, public, register

public(
    ops,
    """abs acos acosh asin asinh atan atanh ceil cos cosh erf erfinv exp expm1 floor log log10 log1p
    log2
    reciprocal round rsqrt sigmoid sign sin sinh sqrt square stanh tan tanh trunc digamma lgamma
    gammaln
    angle conj real imag as_complex as_real logical_not bitwise_not logit assign polygamma
    nan_to_num: * X;
    i0 i0e i1 i1e: * x -> out;
    isfinite: isfinite_v2 X; isinf: isinf_v2 X; isnan: isnan_v2 X;
    atan2: * X1 X2; lerp: * X Y Weight; where: * Condition X Y; cast: * X out_dtype=dtype;
    clip: * X Min Max;
    logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor complex equal_all: * X Y;
    fmax: elementwise_fmax X Y; fmin: elementwise_fmin X Y; heaviside: elementwise_heaviside X Y;
    isclose allclose: * Input Other Rtol Atol;
    copysign nextafter gammaincc: * x y -> out;
    bitwise_left_shift bitwise_right_shift masked_fill""",
)
public(
    F,
    """relu relu6 gelu elu celu selu silu softplus softsign maxout thresholded_relu
    logsigmoid=log_sigmoid tanh_shrink=tanhshrink: * X;
    hardshrink: hard_shrink X; softshrink: * X lambda=threshold; hardsigmoid: hard_sigmoid X;
    hardswish: hard_swish X;
    leaky_relu: * X alpha=negative_slope; softmax log_softmax: * X; swish: * X;
    gumbel_softmax: * X; swiglu: * x y -> out""",
)


def _aligned(function: Callable[[Tensor, Tensor], Tensor]) -> Callable[..., Tensor]:
    def binary(x: Tensor, y: Tensor, *, axis: int = -1) -> Tensor:
        """With `axis`, the shorter shape lines up with the longer one from that axis on."""
        if axis != -1 and x.ndim != y.ndim:
            rank = max(x.ndim, y.ndim)
            x, y = (
                each if each.ndim in (0, rank) else each[(..., *[None] * (rank - axis - each.ndim))]
                for each in (x, y)
            )
        return function(x, y)

    return binary


for _name, _legacy in {
    "add": "add",
    "subtract": "sub",
    "multiply": "mul",
    "maximum": "max",
    "minimum": "min",
    "remainder": "mod",
    "floor_divide": "floordiv",
}.items():
    register(_name, _aligned(getattr(ops, _name)), f"elementwise_{_legacy} X Y")
for _name in "equal not_equal less_than less_equal greater_than greater_equal".split():
    register(_name, _aligned(getattr(ops, _name)), "* X Y")
register("elementwise_pow", _aligned(ops.pow), "* X Y")
register(
    "divide",
    _aligned(
        lambda x, y: (
            ops.divide(x, y, rounding_mode="trunc")
            if x.dtype.is_integer and y.dtype.is_integer
            else x / y
        )
    ),
    "elementwise_div X Y",
)


def _with_axis(operator: str) -> Callable[..., Tensor]:
    def binary(x: Tensor, y: Tensor, axis: int = -1, name: Name = None) -> Tensor:
        return OPERATORS[operator].function(x, y, axis=axis)

    return binary


_add_with_axis, _subtract_with_axis, _multiply_with_axis, _divide_with_axis = map(
    _with_axis, ("add", "subtract", "multiply", "divide")
)


@op("* X factor=y FactorTensor=y")
def pow_(x: Tensor, y: Any = 1.0) -> Tensor:
    return ops.pow(x, as_number(y)).astype(x.dtype)


@op("* X ScaleTensor")
def scale(x: Tensor, scale: Any = 1.0, bias: float = 0.0, bias_after_scale: bool = True) -> Tensor:
    return ops.scale(x, scale, bias, bias_after_scale)


@op("* X step=value")
def increment(x: Tensor, value: float = 1.0) -> Tensor:
    return ops.scale(x, 1.0, value)


@op("brelu X")
def hardtanh(x: Tensor, t_min: float = 0.0, t_max: float = 24.0) -> Tensor:
    return F.hardtanh(x, t_min, t_max)


@op("* X")
def mish(x: Tensor, threshold: float = 20.0) -> Tensor:
    return x * F.softplus(x, threshold=threshold).tanh()


@op("* X Alpha")
def prelu(x: Tensor, alpha: Tensor, data_format: str = "NCHW", mode: str = "all") -> Tensor:
    shape = {
        "all": [],
        "element": x.shape[1:],
        "channel": [-1] + [1] * (x.ndim - 2) * (data_format[1] == "C"),
    }[mode]
    return ops.where(x > 0, x, x * alpha.reshape(shape))


@op("sum X")
def add_n(inputs: Sequence[Tensor]) -> Tensor:
    return ops.add_n(inputs)


@op("* X")
def share_data(x: Tensor) -> Tensor:
    return x.clone()


@op(writes="output")
def assign_out(x: Tensor, output: Hint[Tensor | None] = None) -> Tensor:
    return x.clone()


@op("* X", also="memcpy_d2h memcpy_h2d")
def memcpy(x: Tensor, dst_place_type: Hint[int] = 0) -> Tensor:
    return x.clone()


@op("* X Scale Bias")
def affine_channel(
    x: Tensor, scale: Tensor, bias: Tensor, data_layout: str = "AnyLayout"
) -> Tensor:
    shape = [-1] + [1] * (x.ndim - 2) * (data_layout == "NCHW")
    return x * scale.reshape(shape) + bias.reshape(shape)


@op("* X")
def soft_relu(x: Tensor, threshold: float = 40.0) -> Tensor:
    return x.clip(-threshold, threshold).exp().log1p()


@op("* X -> Out Noise", shown=1)
def rrelu(
    x: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, is_test: bool = False
) -> tuple[Tensor, Tensor]:
    drawn = -F.rrelu(-ops.ones_like(x), lower, upper, not is_test)
    slopes = ops.where(x < 0, drawn, ops.ones_like(x))
    return x * slopes, slopes
