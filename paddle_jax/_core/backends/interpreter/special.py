"""Special functions. The float32 ones that models use are whole-array arithmetic, which is several
times as quick as a loop of calls and needs no SciPy. NumPy forms may call them too."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from .steps import Function


def _singles(*numbers: float) -> list[Any]:
    """As arrays, which a ufunc takes sooner than Python's numbers."""
    return [np.array(each, np.float32) for each in numbers]


# Minimax fits of the relative error, highest power first. A denominator starts with a further 1.
_ERF = (  # erf(x) / x, in x², up to where erf rounds to 1
    _singles(0.0539043746, 7.46254539, 98.2322242, 1382.58202, 4983.44588, 29614.5640),
    _singles(30.3640468, 391.685050, 2989.11089, 13164.8617, 26245.2240),
)
_SCALED_ERFC = (  # erfc(x) exp(x²), up to where erfc underflows
    _singles(0.564196573, 3.95403790, 12.6419927, 21.4287313, 17.3307734),
    _singles(7.00881650, 22.8997562, 41.5570543, 40.9844218, 17.3307734),
)
_ERF_ENDS, _ERFC_ENDS, _UNIT = _singles(-4, 4), _singles(0, 11), _singles(-1, 1)
_WHERE_SUMS_ROUND = _singles(-0.5, 1 << 20)
"""Outside this range, 1 + x is exact, or its logarithm does not feel the rounding."""
_LEAST_WORTH_PASSES = 1 << 10
_BITS_OF_TWO, _ONE_BIT = np.array(0x40000000, np.int32), np.array(1, np.int32)


def _rational(x: Any, above: Sequence[Any], below: Sequence[Any]) -> Any:
    numerator = x * above[0]
    for coefficient in above[1:-1]:
        numerator += coefficient
        numerator *= x
    numerator += above[-1]
    denominator = x + below[0]
    for coefficient in below[1:]:
        denominator *= x
        denominator += coefficient
    numerator /= denominator
    return numerator


@functools.cache
def _scipy(name: str) -> Any:
    """Its import is slow, so it waits for the first use."""
    return getattr(importlib.import_module("scipy.special"), name)


def erf(x: Any, out: Any = None) -> Any:
    if x.dtype != np.float32:
        return _scipy("erf")(x, out=out)
    x = x.clip(*_ERF_ENDS)
    found = _rational(np.square(x), *_ERF)
    found *= x
    return found.clip(*_UNIT, out=out)


def erfc(x: Any, out: Any = None) -> Any:
    if x.dtype != np.float32:
        return _scipy("erfc")(x, out=out)
    size = np.abs(x).clip(*_ERFC_ENDS)
    tail = _rational(size, *_SCALED_ERFC)
    size *= -size
    tail *= np.exp(size)
    two_if_negative = x.view(np.int32) >> _ONE_BIT
    two_if_negative &= _BITS_OF_TWO
    tail -= two_if_negative.view(np.float32)
    return np.abs(tail, out=out)


def logistic(x: Any, out: Any = None) -> Any:
    found = np.exp(np.negative(x, out=out), out=out)
    found += _UNIT[1]
    return np.divide(_UNIT[1], found, out=out)


def log1p(x: Any, out: Any = None) -> Any:
    if x.size < _LEAST_WORTH_PASSES or x.dtype != np.float32:
        return np.log1p(x, out=out)
    near = x.clip(*_WHERE_SUMS_ROUND)
    rounded = near + _UNIT[1]
    near -= rounded - _UNIT[1]
    near /= rounded
    return np.add(np.log(np.add(x, _UNIT[1], out=rounded), out=rounded), near, out=out)


def expm1(x: Any, out: Any = None) -> Any:
    if x.size < _LEAST_WORTH_PASSES or x.dtype != np.float32:
        return np.expm1(x, out=out)
    return np.multiply(np.tanh(x / 2), np.exp(x) + _UNIT[1], out=out)


def _in_float64(name: str) -> Function:
    return lambda x: _scipy(name)(x, dtype=np.float64).astype(x.dtype)


def _lgamma(x: Any) -> Any:
    return np.where(np.isinf(x), np.inf, _in_float64("gammaln")(x))


def _digamma(x: Any) -> Any:
    return np.where(x == 0, np.nan, _in_float64("digamma")(x))


FROM_SCIPY: dict[str, Function] = {
    "bessel_i0e": _in_float64("i0e"),
    "bessel_i1e": _in_float64("i1e"),
    "digamma": _digamma,
    "erf_inv": _in_float64("erfinv"),
    "lgamma": _lgamma,
}
