"""Special functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import jax.scipy.special as jsp
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import Name
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.engine.basics import floating, widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from .elementwise import unary
from .rescaling import clipped


def _special(name: str, function: Callable[[Array], Array], doc: str, **options: Any) -> Any:
    def at_full_precision(x: Array) -> Array:
        return function(widened(x)).astype(x.dtype)

    return unary(name, at_full_precision, doc, kinds="buif", module=__name__, **options)


digamma = _special(
    "digamma",
    lambda x: jnp.where(x == 0, -jnp.copysign(jnp.inf, x), jsp.digamma(x)),
    "The derivative of `lgamma`.",
    in_graphs="small int float",
    saves="inputs",
)
erf = _special("erf", jsp.erf, "The error function.", saves="inputs")
erfinv = _special("erfinv", jsp.erfinv, "The inverse of `erf`.", saves="output", autocast="float32")
gammaln = _special("gammaln", jsp.gammaln, "log |Gamma(x)|.", saves="inputs")
lgamma = _special("lgamma", jsp.gammaln, "log |Gamma(x)|.", saves="inputs")
i0 = _special("i0", jsp.i0, "The modified Bessel function of order 0.")
i0e = _special("i0e", jsp.i0e, "`i0(x) * exp(-|x|)`.", inplace=False)
i1 = _special("i1", jsp.i1, "The modified Bessel function of order 1.", inplace=False)
i1e = _special("i1e", jsp.i1e, "`i1(x) * exp(-|x|)`.", inplace=False)


@kernel(elementwise=True)
def _polygamma(x: Array, *, n: int) -> Array:
    return jsp.polygamma(n, x) if n else jsp.digamma(x)


@api(method=True, inplace=True)
def polygamma(x: Tensor, n: int, name: Name = None) -> Tensor:
    """The n-th derivative of `digamma`."""
    require(isinstance(n, int), f"n must be an int, got {type(n).__name__}", TypeError)
    require(n >= 0, f"n must not be negative, got {n}")
    return _polygamma(floating(x), n=n)


_multigammaln = kernel(lambda x, p: jsp.multigammaln(x, p).astype(x.dtype), name="multigammaln")


@api(method=True, inplace=True)
def multigammaln(x: Tensor, p: int, name: Name = None) -> Tensor:
    """The logarithm of the gamma function of dimension `p`."""
    require(p >= 1, f"p must be at least 1, got {p}", AssertionError)
    return _multigammaln(floating(x), p=p)


@kernel
def _incomplete_gamma(x: Array, y: Array, *, upper: bool) -> Array:
    fault(jnp.any(x < 0) | jnp.any(y < 0), "the incomplete gamma function takes no negative values")
    return (jsp.gammaincc if upper else jsp.gammainc)(x, y)


@api(method=True, inplace=True)
def gammainc(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The regularised lower incomplete gamma function."""
    return _incomplete_gamma(x, y, upper=False)


@api(method=True, inplace=True, in_graphs="x y: float")
def gammaincc(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The regularised upper incomplete gamma function."""
    return _incomplete_gamma(x, y, upper=True)


@kernel(saves="inputs", elementwise=True)
def _logit(x: Array, *, eps: float) -> Array:
    x = clipped(x, eps, 1 - eps) if eps else x
    return jnp.log(x / (1 - x))


@api(method=True, inplace=True, out=True)
def logit(x: Tensor, eps: float | None = None, name: Name = None) -> Tensor:
    """log(x / (1 - x)), with `x` first clipped to [eps, 1 - eps]."""
    return _logit(floating(x), eps=float(eps or 0))
