"""Symmetric quantization: a scale is the largest magnitude that the levels can stand for."""

from __future__ import annotations

from typing import Any

from .. import tensor as ops
from .._core.engine.tensor import Tensor

_FLOAT8: dict[Any, tuple[str, int]] = {
    (4, 3): ("float8_e4m3fn", 448),
    (5, 2): ("float8_e5m2", 57344),
}
"""In the place of a number of bits: those of a float8's exponent and mantissa."""


def top_level(bits: Any) -> int:
    return _FLOAT8[bits][1] if bits in _FLOAT8 else 2 ** (bits - 1) - 1


def largest(x: Tensor, axis: int = -1) -> Tensor:
    """The largest magnitude at each position along `axis`, or with -1 of the whole tensor."""
    rows = x.reshape([1, -1]) if axis < 0 else x.moveaxis(axis, 0).reshape([0, -1])
    return rows.detach().abs().max(1)


def along(scale: Tensor, x: Tensor, axis: int | None) -> Tensor:
    """The scales, shaped to broadcast along an axis of `x`."""
    return scale.astype(x.dtype).reshape([-1 if each == axis else 1 for each in range(x.ndim)])


def moving_average(x: Tensor, state: Any, accum: Any, rate: float) -> tuple[Tensor, ...]:
    """The new scale, and the two sums that it is the ratio of."""
    state, accum = state * rate + 1, accum * rate + largest(x).astype(accum.dtype)
    return accum / state, state, accum


def levels(x: Tensor, scale: Tensor, bits: int, ties_away: bool = False) -> Tensor:
    """The nearest integers, as floats. Paddle's `ties_away` also gives up the lowest level."""
    wide = x.dtype if x.element_size() > 2 else "float32"
    top, scale = top_level(bits), scale.astype(wide)
    exact = x.astype(wide) / ops.where(scale > 1e-30, scale, scale + 1e-6) * top
    if bits in _FLOAT8:
        return exact.astype(_FLOAT8[bits][0]).astype(x.dtype)
    if ties_away:
        return (exact.sign() * (exact.abs() + 0.5).floor()).clip(-top, top).astype(x.dtype)
    return exact.round().clip(-top - 1, top).astype(x.dtype)


def rounded(x: Tensor, scale: Tensor, bits: int, ties_away: bool = False) -> Tensor:
    """The values that the nearest levels stand for. Gradients pass straight through."""
    fixed = x.detach()
    nearest = levels(fixed, scale, bits, ties_away) * scale.astype(x.dtype) / top_level(bits)
    return nearest.detach() + (x - fixed)
