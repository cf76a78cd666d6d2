"""Functions of one tensor, element by element."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api, declared, method
from ..._core.authoring.args import Name, as_int, check_kind
from ..._core.backends.forms import NUMBERS, Form
from ..._core.base.dtype import INEXACT
from ..._core.base.errors import require
from ..._core.engine.basics import floating
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor


def unary(
    name: str,
    function: Callable[[Array], Array],
    doc: str,
    *,
    to_float: bool = True,
    kinds: str = "buifc",
    inplace: bool = True,
    also: str = "",
    module: str = __name__,
    takes: str = "",
    in_graphs: str = "",
    **traits: Any,
) -> Callable[..., Tensor]:
    """Declare `name(x)` with its method and in-place form. `to_float` converts integers first."""
    compiled = Kernel(function, name, elementwise=True, **traits)

    def public(x: Tensor, name: Name = None) -> Tensor:
        if x.dtype.kind not in kinds:
            check_kind(x, kinds, compiled.name)
        return compiled(floating(x) if to_float else x)

    rules = {"takes": takes, "in_graphs": in_graphs}
    return declared(
        public, name, module, doc, method=True, inplace=inplace, out=True, also=also, **rules
    )


@jax.custom_jvp
def magnitude(x: Array) -> Array:
    """|x| with Paddle's gradient of 0 at 0."""
    return jnp.abs(x)


@magnitude.defjvp
def _magnitude_jvp(primals: Any, tangents: Any) -> Any:
    (x,), (dx,) = primals, tangents
    size = magnitude(x)
    if jnp.iscomplexobj(x):
        return size, (jnp.conj(x) * dx).real / jnp.where(size == 0, 1, size)
    return size, jnp.sign(x) * dx


def _sgn(x: Array) -> Array:
    if not jnp.iscomplexobj(x):
        return jnp.sign(x)
    size = magnitude(x)
    return jnp.where(size == 0, 0, x / jnp.where(size == 0, 1, size))


def _angle(x: Array) -> Array:
    if not jnp.iscomplexobj(x):
        return jnp.where(jnp.isnan(x), x, jnp.where(x < 0, math.pi, 0).astype(x.dtype))
    x = jnp.where(x == 0, lax.stop_gradient(x), x)
    return jnp.arctan2(x.imag, x.real)


def _sigmoid(x: Array) -> Array:
    return 1 / (1 + jnp.exp(-x)) if jnp.iscomplexobj(x) else lax.logistic(x)


abs = unary("abs", magnitude, "The absolute value.", to_float=False, saves="inputs")


acos = unary("acos", jnp.arccos, "The inverse cosine.", saves="inputs", autocast="float32")
acosh = unary("acosh", jnp.arccosh, "The inverse hyperbolic cosine.", saves="inputs")
angle = unary("angle", _angle, "The phase in radians.", inplace=False)
asin = unary("asin", jnp.arcsin, "The inverse sine.", saves="inputs", autocast="float32")
asinh = unary("asinh", jnp.arcsinh, "The inverse hyperbolic sine.", saves="inputs")
atan = unary("atan", jnp.arctan, "The inverse tangent.", saves="inputs")
atanh = unary(
    "atanh", jnp.arctanh, "The inverse hyperbolic tangent.", saves="inputs", autocast="float32"
)
ceil = unary("ceil", jnp.ceil, "Rounded up.", to_float=False)
conj = unary("conj", jnp.conj, "The complex conjugate.", to_float=False, inplace=False)
cos = unary("cos", jnp.cos, "The cosine.", saves="inputs")
cosh = unary("cosh", jnp.cosh, "The hyperbolic cosine.", saves="inputs", autocast="float32")
deg2rad = unary("deg2rad", jnp.deg2rad, "Degrees as radians.", inplace=False)
exp = unary("exp", jnp.exp, "e to the power x.", saves="output", autocast="float32")
expm1 = unary("expm1", jnp.expm1, "exp(x) - 1, exact near 0.", saves="output", autocast="float32")
floor = unary("floor", jnp.floor, "Rounded down.", to_float=False)
frac = unary(
    "frac", lambda x: x - jnp.trunc(x), "The fractional part.", to_float=False, takes="int float"
)
log = unary("log", jnp.log, "The natural logarithm.", saves="inputs", autocast="float32")
log10 = unary("log10", jnp.log10, "The logarithm to base 10.", saves="inputs", autocast="float32")
log1p = unary("log1p", jnp.log1p, "log(1 + x), exact near 0.", saves="inputs")
log2 = unary("log2", jnp.log2, "The logarithm to base 2.", saves="inputs", autocast="float32")
neg = unary(
    "neg",
    jnp.negative,
    "-x.",
    to_float=False,
    kinds="uifc",
    also="negative",
    in_numpy=Form(np.negative, lambda _, dy, x: (-dy,), dtypes=NUMBERS),
)
rad2deg = unary("rad2deg", jnp.rad2deg, "Radians as degrees.", inplace=False)
reciprocal = unary("reciprocal", lambda x: 1 / x, "1 / x.", saves="output", autocast="float32")
rsqrt = unary("rsqrt", lax.rsqrt, "1 / sqrt(x).", saves="output", autocast="float32")
sgn = unary(
    "sgn", _sgn, "x / |x|, and 0 at 0.", takes="float complex", to_float=False, inplace=False
)
sigmoid = unary("sigmoid", _sigmoid, "1 / (1 + exp(-x)).", saves="output")
sign = unary("sign", _sgn, "-1, 0 or 1.", to_float=False)
sin = unary("sin", jnp.sin, "The sine.", saves="inputs")
sinc = unary("sinc", jnp.sinc, "sin(pi x) / (pi x).", takes="float")
sinh = unary("sinh", jnp.sinh, "The hyperbolic sine.", saves="inputs", autocast="float32")
sqrt = unary("sqrt", jnp.sqrt, "The square root.", saves="output")
square = unary(
    "square", lambda x: x * x, "x times x.", to_float=False, saves="inputs", autocast="float32"
)
tan = unary("tan", jnp.tan, "The tangent.", saves="inputs", autocast="float32")
tanh = unary("tanh", jnp.tanh, "The hyperbolic tangent.", saves="output")

_trunc = kernel(jnp.trunc, name="trunc", elementwise=True)


@api(method=True, inplace=True, out=True, in_graphs="int float")
def trunc(input: Tensor, name: Name = None) -> Tensor:
    """Rounded toward zero."""
    return _trunc(input)


@api(method=True)
def positive(x: Tensor, name: Name = None) -> Tensor:
    """`x` itself."""
    require(x.dtype.kind != "b", "the + operator does not take bool tensors", TypeError)
    return x


@kernel(elementwise=True)
def _round(x: Array, *, decimals: int) -> Array:
    return jnp.round(x, decimals) if x.dtype in INEXACT else x


@api(method=True, inplace=True, out=True)
def round(x: Tensor, decimals: int = 0, name: Name = None) -> Tensor:
    """Rounded to `decimals` places; halves go to the even neighbour."""
    return _round(x, decimals=as_int(decimals))


@kernel(elementwise=True)
def _frexp(x: Array) -> tuple[Array, Array]:
    exponent = jnp.frexp(lax.stop_gradient(x))[1]
    return jnp.ldexp(x, -exponent), exponent.astype(x.dtype)


@api(method=True)
def frexp(x: Tensor, name: Name = None) -> tuple[Tensor, Tensor]:
    """The mantissa and the exponent, both in the dtype of `x`."""
    require(x.dtype.is_floating_point, f"frexp takes floats, got {x.dtype.label}", TypeError)
    return _frexp(x)


@method
def __neg__(x: Tensor) -> Tensor:
    return neg(x)


@method
def __pos__(x: Tensor) -> Tensor:
    return positive(x)


@method
def __abs__(x: Tensor) -> Tensor:
    return abs(x)
