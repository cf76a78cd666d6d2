"""Rules for the primitives that treat each element on its own.

Their functions broadcast, and take `out=`, which only for a ufunc may be one of the operands.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from . import special
from .steps import Function, Step

Rule = Callable[..., Function | None]
_LEAST_BRANCHLESS = 1 << 10
"""On fewer elements, the one call of `np.where` is quicker, however it mispredicts."""


def with_out(function: Function) -> Function:
    def call(*operands: Any, out: Any = None) -> Any:
        if out is None:
            return function(*operands)
        out[...] = function(*operands)
        return out

    return call


def _by_kind(**functions: Any) -> Rule:
    """Each keyword lists kinds of the first operand's dtype."""
    table = {kind: function for kinds, function in functions.items() for kind in kinds}
    return lambda step, **_: table.get(step.inputs[0].dtype.kind)


def conversion(source: np.dtype[Any], target: np.dtype[Any]) -> Function:
    if source.kind == "c" and target.kind != "c":
        from_real = conversion(np.finfo(source).dtype, target)
        return lambda x, out=None: from_real(x.real, out=out)
    if source.kind in "fV" and target.kind in "iu":
        return with_out(functools.partial(_saturated, limits=np.iinfo(target)))

    def convert(x: Any, out: Any = None) -> Any:
        if out is None:
            return x.astype(target)
        np.copyto(out, x, "unsafe")
        return out

    return convert


def _polynomial(x: Any, *rising: Any) -> Any:
    return functools.reduce(lambda total, each: total * x + each, rising[::-1]) + np.zeros_like(x)


def _saturated(x: Any, limits: Any) -> Any:
    """Floats as integers. NaN is 0, and what does not fit becomes the nearest that does."""
    x = x.astype(np.float32) if x.itemsize < 4 else x
    low, beyond, dtype = float(limits.min), float(limits.max + 1), limits.dtype
    if not x.size or (low <= x.min() and x.max() < beyond):
        return x.astype(dtype)
    inside = np.where((x >= low) & (x < beyond), x, 0).astype(dtype)
    ends = dtype.type(limits.min), dtype.type(limits.max)
    return np.where(x < low, ends[0], np.where(x >= beyond, ends[1], inside))


def select(which: Any, no: Any, yes: Any, out: Any = None) -> Any:
    """`np.where(which, yes, no)`, without a branch for each element."""
    if which.size < _LEAST_BRANCHLESS or no.itemsize > 8:
        if out is None:
            return np.where(which, yes, no)
        out[...] = np.where(which, yes, no)
        return out
    if out is None:
        out = np.empty(np.broadcast(which, no, yes).shape, no.dtype)
    integer = f"i{no.itemsize}"
    bits, no, yes = out.view(integer), no.view(integer), yes.view(integer)
    if no.size == 1 and not no.item():
        np.multiply(yes, which, out=bits)
    elif yes.size == 1 and not yes.item():
        np.multiply(no, ~which, out=bits)
    else:
        np.multiply(np.bitwise_xor(no, yes, out=bits), which, out=bits)
        np.bitwise_xor(bits, no, out=bits)
    return out


def _select_n(step: Step) -> Function:
    if step.inputs[0].dtype == bool and len(step.inputs) == 3:
        return select
    return with_out(lambda which, *cases: np.choose(which.astype(np.intp), cases, mode="clip"))


def _integer_pow(step: Step, *, y: int) -> Function:
    """By repeated squaring, as XLA does it, and far quicker than `np.power`."""
    if y == 2:
        return np.square
    one = np.ones((), step.output.dtype)

    def power(x: Any, out: Any = None) -> Any:
        factors = []
        for bit in range(abs(y).bit_length()):
            x = np.square(x) if bit else x
            factors += [x] * (abs(y) >> bit & 1)
        last = factors.pop() if factors else np.ones_like(x)
        if y < 0:
            return np.divide(one, functools.reduce(np.multiply, factors, last), out=out)
        return np.multiply(functools.reduce(np.multiply, factors or [one]), last, out=out)

    return power


def _pow(step: Step) -> Function | None:
    dtype = step.output.dtype
    if dtype.kind != "f":
        return None
    if step.inputs[1].dtype == dtype:
        return np.power
    return lambda x, y, out=None: np.power(x, y.astype(dtype), out=out)


def _all_ones(x: Any) -> Any:
    return ~x.dtype.type(0)


def _integer_div(x: Any, y: Any) -> Any:
    return np.where(y == 0, _all_ones(x), np.floor_divide(np.subtract(x, np.fmod(x, y)), y))


def _shift(function: Any, kind: str) -> Rule:
    """NumPy too shifts everything out when the count is negative or beyond the width."""

    def rule(step: Step) -> Function:
        dtype = step.output.dtype
        seen = np.dtype(f"{kind}{dtype.itemsize}")
        if seen == dtype:
            return function
        return with_out(lambda x, y: function(x.view(seen), y.view(seen)).view(dtype))

    return rule


def _unsigned(x: Any) -> Any:
    return x.view(f"u{x.itemsize}")


def _leading_zeros(x: Any) -> Any:
    bits, width = _unsigned(x), 8 * x.itemsize
    for power in range(width.bit_length() - 1):
        bits = bits | bits >> (1 << power)
    return (width - np.bitwise_count(bits)).astype(x.dtype)


def _round(_: Step, *, rounding_method: Any) -> Function:
    def away_from_zero(x: Any) -> Any:
        whole = np.trunc(x)
        return np.copysign(np.abs(whole) + (np.abs(x - whole) >= 0.5), x)

    return np.rint if rounding_method.name == "TO_NEAREST_EVEN" else with_out(away_from_zero)


def _complex(real: Any, imaginary: Any) -> Any:
    out = np.empty(np.broadcast(real, imaginary).shape, np.result_type(real, np.complex64))
    out.real, out.imag = real, imaginary
    return out


def _arithmetic(function: Any, kinds: str = "biufc") -> Rule:
    """Newer primitives can be asked for a wider result than their operands."""

    def rule(step: Step, **_: Any) -> Function | None:
        is_plain = all(each.dtype == step.output.dtype for each in step.inputs)
        return function if is_plain and step.output.dtype.kind in kinds else None

    return rule


def _rsqrt(x: Any, out: Any = None) -> Any:
    return np.divide(1, np.sqrt(x, out=out), out=out)


_ORDERS = {"ge": np.greater_equal, "gt": np.greater, "le": np.less_equal, "lt": np.less}


def in_total_order(x: Any) -> Any:
    """Integers that compare as floats do in a sort, where -0 is below 0 and NaN beyond infinity."""
    if x.dtype.kind != "f":
        return x
    bits = x.view(f"i{x.itemsize}")
    return bits ^ ((bits >> (8 * x.itemsize - 1)) & np.iinfo(bits.dtype).max)


def _totally(compare: Any) -> Rule:
    return _by_kind(biuf=lambda x, y, out=None: compare(*map(in_total_order, (x, y)), out=out))


_REAL = {
    **{"acos": np.arccos, "acosh": np.arccosh, "asin": np.arcsin, "asinh": np.arcsinh},
    **{"atan": np.arctan, "atan2": np.arctan2, "atanh": np.arctanh, "cbrt": np.cbrt},
    **{"ceil": np.ceil, "floor": np.floor, "is_finite": np.isfinite},
    **{"exp2": np.exp2, "expm1": special.expm1, "log1p": special.log1p, "rsqrt": _rsqrt},
    **{"erf": special.erf, "erfc": special.erfc, "logistic": special.logistic},
    "complex": with_out(_complex),
}
"""On complex numbers, NumPy's lose digits or differ from XLA's on the cuts."""
_INEXACT = ("cos", "cosh", "exp", "log", "log2", "sin", "sinh", "sqrt", "tan", "tanh")

RULES: dict[str, Rule] = {
    **{name: _by_kind(f=function) for name, function in _REAL.items()},
    **{name: _by_kind(fc=getattr(np, name)) for name in _INEXACT},
    **{name: _by_kind(biuf=function) for name, function in _ORDERS.items()},
    **{name: _by_kind(f=with_out(function)) for name, function in special.FROM_SCIPY.items()},
    "abs": _by_kind(iufc=np.absolute),
    "add": _arithmetic(np.add),
    "add_any": _arithmetic(np.add),
    "and": _by_kind(biu=np.bitwise_and),
    "clamp": _by_kind(
        biuf=lambda low, x, high, out=None: np.minimum(np.maximum(low, x, out=out), high, out=out)
    ),
    "clz": _by_kind(iu=with_out(_leading_zeros)),
    "conj": _by_kind(c=np.conjugate),
    "div": _by_kind(fc=np.divide, iu=with_out(_integer_div)),
    "eq": _by_kind(biufc=np.equal),
    "eq_to": _totally(np.equal),
    "fmuladd": _by_kind(f=with_out(lambda x, y, z: x * y + z)),
    "imag": _by_kind(c=with_out(np.imag)),
    "integer_pow": _integer_pow,
    "le_to": _totally(np.less_equal),
    "lt_to": _totally(np.less),
    "max": _arithmetic(np.maximum, "biuf"),
    "min": _arithmetic(np.minimum, "biuf"),
    "mul": _arithmetic(np.multiply),
    "ne": _by_kind(biufc=np.not_equal),
    "neg": _by_kind(iufc=np.negative),
    "nextafter": _by_kind(fV=np.nextafter),
    "not": _by_kind(biu=np.invert),
    "one_minus_square": _by_kind(fc=lambda x, out=None: np.multiply(1 - x, 1 + x, out=out)),
    "or": _by_kind(biu=np.bitwise_or),
    "population_count": _by_kind(
        iu=with_out(lambda x: np.bitwise_count(_unsigned(x)).astype(x.dtype))
    ),
    "pow": _pow,
    "real": _by_kind(c=with_out(np.real)),
    "rem": _by_kind(f=np.fmod, iu=with_out(lambda x, y: np.where(y == 0, x, np.fmod(x, y)))),
    "round": _round,
    "select_n": _select_n,
    "shift_left": _shift(np.left_shift, "u"),
    "shift_right_arithmetic": _shift(np.right_shift, "i"),
    "shift_right_logical": _shift(np.right_shift, "u"),
    "sign": _by_kind(iuc=np.sign, f=lambda x, out=None: np.copysign(np.sign(x), x, out=out)),
    "polynomial": _by_kind(iufc=with_out(_polynomial)),
    "same_bits": lambda step, **_: with_out(lambda x: np.asarray(x).view(step.output.dtype)),
    "square": _arithmetic(np.square, "iufc"),
    "sub": _arithmetic(np.subtract, "iufc"),
    "xor": _by_kind(biu=np.bitwise_xor),
}
