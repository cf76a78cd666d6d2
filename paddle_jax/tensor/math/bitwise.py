"""Bitwise operations, and their operators."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from ..._core.authoring.api import api, declared, method, write_out
from ..._core.authoring.args import Name, Operand, check_kind
from ..._core.authoring.promotion import promote, wider
from ..._core.base.errors import require
from ..._core.engine.basics import cast_to
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import overwrite
from .arithmetic import add_operators


def _bitwise(stem: str, function: Callable[[Array, Array], Array]) -> Callable[..., Tensor]:
    op = f"bitwise_{stem}"
    compiled = Kernel(function, op, differentiable=False, elementwise=True)

    def compute(x: Any, y: Any) -> Tensor:
        if isinstance(x, Tensor) and isinstance(y, Tensor):
            dtype = wider(x.dtype, y.dtype)
            x, y = cast_to(x, dtype), cast_to(y, dtype)
        x, y = promote(x, y, op)
        check_kind(x if isinstance(x, Tensor) else y, "bui", op)
        return compiled(x, y)

    def public(x: Tensor, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
        return compute(x, y) if out is None else write_out(out, compute(x, y))

    def in_place(x: Tensor, y: Operand, name: Name = None) -> Tensor:
        result = compute(x, y)
        require(result.shape == x.shape, f"{op}_ cannot fit shape {result.shape} in {x.shape}")
        return overwrite(x, result)

    add_operators(stem, compute)
    declared(in_place, f"{op}_", __name__, f"`{op}`, written to `x`.", method=True)
    return declared(public, op, __name__, f"The bits of x {stem} y.", method=True)


bitwise_and = _bitwise("and", operator.and_)
bitwise_or = _bitwise("or", operator.or_)
bitwise_xor = _bitwise("xor", operator.xor)
_invert = kernel(jnp.invert, name="bitwise_not", differentiable=False, elementwise=True)


@api(method=True, also="bitwise_invert")
def bitwise_not(x: Tensor, out: Tensor | None = None, name: Name = None) -> Tensor:
    """Every bit flipped."""
    check_kind(x, "bui", "bitwise_not")
    return _invert(x) if out is None else write_out(out, _invert(x))


@api(method=True, also="bitwise_invert_")
def bitwise_not_(x: Tensor, name: Name = None) -> Tensor:
    """`bitwise_not`, written to `x`."""
    return bitwise_not(x, x)


@kernel(differentiable=False, elementwise=True)
def _shift(x: Array, y: Array, *, left: bool, arithmetic: bool) -> Array:
    dtype = jnp.result_type(x, y)
    x, y = jnp.broadcast_arrays(x.astype(dtype), y.astype(dtype))
    if left:
        return lax.shift_left(x, y)
    signed = arithmetic and dtype.kind == "i"
    return (lax.shift_right_arithmetic if signed else lax.shift_right_logical)(x, y)


def _shifted(
    x: Any, y: Any, left: bool, arithmetic: bool = True, out: Tensor | None = None
) -> Tensor:
    require(
        not isinstance(x, float) and not isinstance(y, float), "a shift takes integers", TypeError
    )
    result = _shift(*promote(x, y, "shift"), left=left, arithmetic=bool(arithmetic))
    return result if out is None else write_out(out, result)


@api(method=True, inplace=True)
def bitwise_left_shift(
    x: Tensor, y: Operand, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    """x << y."""
    return _shifted(x, y, True, is_arithmetic, out)


@api(method=True, inplace=True)
def bitwise_right_shift(
    x: Tensor, y: Operand, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None
) -> Tensor:
    """x >> y. An arithmetic shift keeps the sign; a logical one brings in zeros."""
    return _shifted(x, y, False, is_arithmetic, out)


@method
def __invert__(x: Tensor) -> Tensor:
    return bitwise_not(x)


@method
def __lshift__(x: Tensor, y: Operand, is_arithmetic: bool = True) -> Tensor:
    return _shifted(x, y, True, is_arithmetic)


@method
def __rshift__(x: Tensor, y: Operand, is_arithmetic: bool = True) -> Tensor:
    return _shifted(x, y, False, is_arithmetic)


@method
def __rlshift__(y: Tensor, x: Operand, is_arithmetic: bool = True) -> Tensor:
    return _shifted(x, y, True, is_arithmetic)


@method
def __rrshift__(y: Tensor, x: Operand, is_arithmetic: bool = True) -> Tensor:
    return _shifted(x, y, False, is_arithmetic)
