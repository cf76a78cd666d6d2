"""The operators of simulated quantization. Levels are whole numbers, kept as floats."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import tensor as ops
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..quantization.formulas import along, largest, levels, moving_average, rounded, top_level
from .table import op

Optional = Tensor | None


@op("* X -> Out OutScale")
def fake_quantize_abs_max(
    x: Tensor, bit_length: int = 8, round_type: int = 1
) -> tuple[Tensor, ...]:
    return levels(x, scale := largest(x), bit_length, bool(round_type)), scale


@op("* X -> Out OutScale")
def fake_quantize_dequantize_abs_max(
    x: Tensor, bit_length: int = 8, round_type: int = 1
) -> tuple[Tensor, ...]:
    return rounded(x, scale := largest(x), bit_length, bool(round_type)), scale


@op("* X -> Out OutScale")
def fake_channel_wise_quantize_abs_max(
    x: Tensor,
    bit_length: int = 8,
    round_type: int = 1,
    quant_axis: int = 0,
    is_test: Hint[bool] = False,
) -> tuple[Tensor, ...]:
    scale = largest(x, quant_axis)
    return levels(x, along(scale, x, quant_axis), bit_length, bool(round_type)), scale


@op("* X -> Out OutScale")
def fake_channel_wise_quantize_dequantize_abs_max(
    x: Tensor, bit_length: int = 8, round_type: int = 1, quant_axis: int = 0
) -> tuple[Tensor, ...]:
    scale = largest(x, quant_axis)
    return rounded(x, along(scale, x, quant_axis), bit_length, bool(round_type)), scale


@op("* X InScale Iter -> Out OutScale OutScales")
def fake_quantize_range_abs_max(
    x: Tensor,
    in_scale: Tensor,
    iter: Any = None,
    window_size: int = 10000,
    bit_length: int = 8,
    is_test: bool = False,
    round_type: int = 1,
) -> tuple[Tensor, ...]:
    if is_test:
        nothing = ops.zeros([0], x.dtype)
        return levels(x, in_scale, bit_length, bool(round_type)), nothing, nothing
    scale = ops.maximum(now := largest(x), in_scale)
    window = (ops.arange(window_size) == iter % window_size).astype(x.dtype) * now
    return levels(x, scale, bit_length, bool(round_type)), scale, window


@op("* X InAccum InState -> Out OutScale OutState OutAccum")
def moving_average_abs_max_scale(
    x: Tensor,
    in_accum: Any = None,
    in_state: Any = None,
    moving_rate: float = 0.9,
    is_test: bool = False,
) -> tuple[Tensor, ...]:
    return x.clone(), *(() if is_test else moving_average(x, in_state, in_accum, moving_rate))


def _with_moving_average(name: str, quantize: Any) -> None:
    def operator(
        x: Tensor,
        in_scale: Tensor,
        in_accum: Any = None,
        in_state: Any = None,
        moving_rate: float = 0.9,
        bit_length: int = 8,
        is_test: bool = False,
        round_type: int = 1,
    ) -> tuple[Tensor, ...]:
        after = (
            (in_scale, in_state, in_accum)
            if is_test
            else moving_average(x, in_state, in_accum, moving_rate)
        )
        return quantize(x, after[0], bit_length, bool(round_type)), *after

    operator.__name__ = name
    op("* X InScale InAccum InState -> Out OutScale OutState OutAccum")(operator)


_with_moving_average("fake_quantize_moving_average_abs_max", levels)
_with_moving_average("fake_quantize_dequantize_moving_average_abs_max", rounded)


@op("* X Scale", also="fake_dequantize_max_abs")
def dequantize_abs_max(x: Tensor, scale: Tensor, max_range: float) -> Tensor:
    return x.astype(scale.dtype) * scale.reshape([]) / max_range


@op("* X Dict")
def dequantize_log(x: Tensor, dict: Tensor) -> Tensor:
    """The sign bit of a code is the value's sign, and the rest is its place in `dict`."""
    found = ops.take(dict, x.astype("int64") % 128)
    return ops.where(x < 0, -found, found)


@op("* X Scales")
def fake_channel_wise_dequantize_max_abs(
    x: Tensor,
    scales: Sequence[Tensor],
    quant_bits: Sequence[int] = (8,),
    quant_axis: int = 0,
    x_num_col_dims: int = 1,
) -> Tensor:
    """A second scale is that of the activation which was multiplied with the weights."""
    if len(scales) == 1:
        return x * along(scales[0], x, quant_axis) / top_level(quant_bits[0])
    of_weights = fake_channel_wise_dequantize_max_abs(x, scales[:1], quant_bits, x_num_col_dims)
    return dequantize_abs_max(of_weights, scales[1], top_level(quant_bits[1]))


_LINEAR = "* X Scale ZeroPoint InAccum InState -> Y OutState OutAccum OutScale"


def _check_range(bit_length: int, qmin: int | None, qmax: int | None) -> None:
    top = top_level(bit_length)
    require(
        qmin in (None, -top - 1) and qmax in (None, top),
        f"{bit_length} bits have the levels {-top - 1} to {top}, not {qmin} to {qmax}",
    )


@op(_LINEAR)
def quantize_linear(
    x: Tensor,
    scale: Tensor,
    zero_point: Hint[Any] = None,
    in_accum: Optional = None,
    in_state: Optional = None,
    quant_axis: int = 0,
    bit_length: int = 8,
    qmin: int | None = None,
    qmax: int | None = None,
    round_type: int = 0,
    is_test: bool = True,
    only_observer: bool = False,
    *,
    moving_rate: float = 0.9,
) -> tuple[Any, ...]:
    _check_range(bit_length, qmin, qmax)
    if not is_test and quant_axis >= 0:
        scale = largest(x, quant_axis)
    elif not is_test:
        scale, in_state, in_accum = moving_average(x, in_state, in_accum, moving_rate)
    if not only_observer:
        x = levels(x, along(scale, x, quant_axis), bit_length, bool(round_type))
    return x.clone(), in_state, in_accum, scale


@op(_LINEAR)
def dequantize_linear(
    x: Tensor,
    scale: Tensor,
    zero_point: Hint[Any] = None,
    in_accum: Optional = None,
    in_state: Optional = None,
    quant_axis: int = 0,
    bit_length: int = 8,
    qmin: int | None = None,
    qmax: int | None = None,
    round_type: Hint[int] = 0,
    is_test: Hint[bool] = True,
    only_observer: bool = False,
) -> tuple[Any, ...]:
    _check_range(bit_length, qmin, qmax)
    if not only_observer:
        x = x.astype(scale.dtype)
        x = x * along(scale, x, quant_axis) / top_level(bit_length)
    return x.clone(), in_state, in_accum, scale
