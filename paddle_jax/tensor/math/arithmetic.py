"""Binary arithmetic, and its operators."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.core import max_dim, min_dim

from ..._core.authoring.api import InPlace, Rewrite, add_method, api, declared
from ..._core.authoring.args import Name, Operand, one_of, tensors_of
from ..._core.authoring.promotion import promote
from ..._core.backends.arrays import sum_to
from ..._core.backends.forms import FLOATS, NUMBERS, PLAIN, Form
from ..._core.base.dtype import INEXACT, default_dtype, float64
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.engine.basics import cast_to, floating, widened
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor
from .elementwise import magnitude

_FIXED_POWERS = frozenset((0, 1, 2, 3, 4, -1, -2, 0.5, -0.5))
"""Exponents that are compiled in, because they have cheaper and more exact forms."""


def binary(
    name: str,
    function: Callable[..., Array],
    doc: str,
    *,
    to_float: bool = False,
    inplace: InPlace = True,
    also: str = "",
    module: str = __name__,
    operators: str = "",
    overload: Rewrite | None = None,
    **traits: Any,
) -> Callable[..., Tensor]:
    """Declare `name(x, y)`, which broadcasts and promotes, and the `operators` that spell it."""
    compute = _promoting(name, function, to_float, **traits)

    def public(x: Tensor, y: Operand, name: Name = None) -> Tensor:
        return compute(x, y)

    add_operators(operators, compute)
    return declared(
        public,
        name,
        module,
        doc,
        method=True,
        inplace=inplace,
        out=True,
        also=also,
        overload=overload,
    )


def _placed_at_axis(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """Paddle 2.0's `axis=`: the axis of the larger operand at which the smaller one starts."""
    axis = kwargs.pop("axis", -1)
    if axis == -1:
        return args
    x, y = (*args[:2], *(kwargs.pop(name) for name in ("x", "y")[len(args) :]))
    rank, spare = max(x.ndim, y.ndim), abs(x.ndim - y.ndim)
    start = axis if axis >= 0 else spare + axis + 1
    require(not spare or 0 <= start <= spare, f"axis {axis} cannot align {x.shape} and {y.shape}")
    return tuple(
        each.reshape([*each.shape, *[1] * (spare - start)]) if each.ndim < rank else each
        for each in (x, y)
    )


def _promoting(
    name: str, function: Callable[..., Array], to_float: bool = False, **traits: Any
) -> Callable[[Any, Any], Tensor]:
    compiled = Kernel(function, name, elementwise=True, **traits)

    def compute(x: Any, y: Any) -> Tensor:
        return compiled(*promote(x, y, name))

    def compute_in_floats(x: Any, y: Any) -> Tensor:
        tensors = [each for each in (x, y) if isinstance(each, Tensor)]
        if not any(each._value.dtype in INEXACT for each in tensors):
            x, y = (floating(each) if isinstance(each, Tensor) else each for each in (x, y))
        return compiled(*promote(x, y, name))

    return compute_in_floats if to_float else compute


def add_operators(stems: str, compute: Callable[[Any, Any], Tensor]) -> None:
    """Define `__stem__` and `__rstem__` for each stem."""

    def reflected(y: Any, x: Any) -> Tensor:
        return compute(x, y)

    for stem in stems.split():
        add_method(f"__{stem}__", compute)
        add_method(f"__r{stem}__", reflected)


def _divisor(x: Array, y: Array) -> Array:
    if not jnp.issubdtype(jnp.result_type(x, y), jnp.inexact):
        fault(jnp.asarray(y) == 0, "Integer division by zero encountered.")
    return y


def _floor_divide(x: Array, y: Array) -> Array:
    quotient = jnp.floor_divide(x, _divisor(x, y))
    return lax.stop_gradient(
        jnp.where(y == 0, x / y, quotient) if quotient.dtype in INEXACT else quotient
    )


def _trunc_divide(x: Array, y: Array) -> Array:
    dtype = jnp.result_type(x, y)
    if dtype in INEXACT:
        return jnp.trunc(x / y)
    return lax.div(*jnp.broadcast_arrays(x.astype(dtype), _divisor(x, y).astype(dtype)))


def _remainder(x: Array, y: Array) -> Array:
    if jnp.iscomplexobj(x) or jnp.iscomplexobj(y):
        return x - y * jnp.round(x / y)
    return jnp.remainder(x, _divisor(x, y))


def _subtract(x: Array, y: Array) -> Array:
    return x ^ y if jnp.result_type(x, y) == jnp.bool_ else x - y


@jax.custom_jvp
def _float_power(x: Array, y: Array) -> Array:
    return jnp.power(x, y)


_float_power.defjvps(
    lambda dx, _, x, y: dx * jnp.where(y == 0, 0, y * _float_power(x, jnp.where(y == 0, 1, y - 1))),
    lambda dy, power, x, y: dy * power * jnp.log(jnp.where((x == 0) & (y.real >= 0), 1, x)),
)


def _power(x: Array, y: Array) -> Array:
    dtype = jnp.result_type(x, y)
    x, y = jnp.broadcast_arrays(x.astype(dtype), y.astype(dtype))
    if dtype in INEXACT:
        return _float_power(x, y)
    return jnp.where((y < 0) & (jnp.abs(x) != 1), 0, jnp.power(x, jnp.abs(y))).astype(dtype)


@kernel(name="pow", autocast="float32", saves="inputs", elementwise=True)
def _fixed_power(x: Array, *, exponent: float) -> Array:
    if exponent % 1:
        return jnp.sqrt(x) if exponent > 0 else lax.rsqrt(x)
    return lax.integer_pow(x, int(exponent))


_general_power = Kernel(_power, "elementwise_pow", saves="inputs", elementwise=True)


def _pow(x: Any, y: Any) -> Tensor:
    x, y = promote(x, y, "pow")
    if not isinstance(y, Tensor | complex) and y in _FIXED_POWERS and x.dtype.is_inexact:
        return _fixed_power(x, exponent=y)
    return _general_power(x, y)


def _heaviside(x: Array, y: Array) -> Array:
    return jnp.where(x == 0, y, (x > 0).astype(jnp.result_type(x, y)))


def _copysign(x: Array, y: Array) -> Array:
    if x.dtype in INEXACT:
        return jnp.where(jnp.signbit(y), -magnitude(x), magnitude(x))
    if x.dtype.kind in "bu":
        return jnp.broadcast_arrays(x, y)[0]
    return jnp.where(y < 0, -jnp.abs(x), jnp.abs(x))


def _atan2(x: Array, y: Array) -> Array:
    return (
        jnp.arctan2(x, y) if x.dtype in INEXACT else jnp.arctan2(x.astype(float), y.astype(float))
    )


def _add_gradient(wanted: Sequence[bool], dy: Any, x: Any, y: Any) -> Any:
    return sum_to(dy, x.shape) if wanted[0] else None, sum_to(dy, y.shape) if wanted[1] else None


def _subtract_gradient(wanted: Sequence[bool], dy: Any, x: Any, y: Any) -> Any:
    return sum_to(dy, x.shape) if wanted[0] else None, -sum_to(dy, y.shape) if wanted[1] else None


def _multiply_gradient(wanted: Sequence[bool], dy: Any, x: Any, y: Any) -> Any:
    return (
        sum_to(dy * y, x.shape) if wanted[0] else None,
        sum_to(dy * x, y.shape) if wanted[1] else None,
    )


def _divide_gradient(wanted: Sequence[bool], dy: Any, x: Any, y: Any) -> Any:
    return (
        sum_to(dy / y, x.shape) if wanted[0] else None,
        -sum_to(dy * (1 / (y * y)) * x, y.shape) if wanted[1] else None,
    )


def _integer_division(divide: np.ufunc) -> Form:
    return Form(lambda x, y: divide(x, y) if np.all(y) else None, dtypes=NUMBERS - FLOATS)


_add = _promoting(
    "add", lambda x, y: x + y, in_numpy=Form(np.add, _add_gradient, dtypes=PLAIN), on_sizes=np.add
)
_minus = _promoting(
    "subtract",
    _subtract,
    in_numpy=Form(np.subtract, _subtract_gradient, dtypes=NUMBERS),
    on_sizes=np.subtract,
)
_divide = _promoting(
    "divide",
    lambda x, y: x / y,
    True,
    saves="inputs",
    scales_by=(1,),
    in_numpy=Form(np.divide, _divide_gradient),
)
_divide_toward_zero = _promoting("trunc_divide", _trunc_divide)
add_operators("add", _add)
add_operators("sub", _minus)
add_operators("truediv div", _divide)
add_operators("pow", _pow)

multiply = binary(
    "multiply",
    lambda x, y: x * y,
    "x * y.",
    also="mul",
    operators="mul",
    scales_by=(0, 1),
    saves="inputs",
    in_numpy=Form(np.multiply, _multiply_gradient, dtypes=PLAIN),
    on_sizes=np.multiply,
)
floor_divide = binary(
    "floor_divide",
    _floor_divide,
    "x / y, rounded down.",
    operators="floordiv",
    in_numpy=_integer_division(np.floor_divide),
    on_sizes=np.floor_divide,
)
remainder = binary(
    "remainder",
    _remainder,
    "x % y, with the sign of y.",
    also="mod floor_mod",
    operators="mod",
    in_numpy=_integer_division(np.remainder),
    on_sizes=np.remainder,
)
maximum = binary(
    "maximum",
    jnp.maximum,
    "The larger of x and y; NaN wins.",
    inplace=False,
    saves="inputs",
    overload=_placed_at_axis,
    on_sizes=np.frompyfunc(max_dim, 2, 1),
)
minimum = binary(
    "minimum",
    jnp.minimum,
    "The smaller of x and y; NaN wins.",
    inplace=False,
    saves="inputs",
    overload=_placed_at_axis,
    on_sizes=np.frompyfunc(min_dim, 2, 1),
)
fmax = binary(
    "fmax",
    lambda x, y: jnp.where((x >= y) | jnp.isnan(y), x, y),
    "The larger of x and y; NaN loses.",
    inplace=False,
)
fmin = binary(
    "fmin",
    lambda x, y: jnp.where((x <= y) | jnp.isnan(y), x, y),
    "The smaller of x and y; NaN loses.",
    inplace=False,
)
atan2 = binary("atan2", _atan2, "The angle of the point (y, x).", inplace=False)
copysign = binary("copysign", _copysign, "x with the sign of y.")
gcd = binary("gcd", jnp.gcd, "The greatest common divisor.")
lcm = binary("lcm", jnp.lcm, "The least common multiple.")
heaviside = binary(
    "heaviside", _heaviside, "0 where x < 0, 1 where x > 0, and y at 0.", inplace=False
)
hypot = binary("hypot", jnp.hypot, "sqrt(x^2 + y^2).", to_float=True)
logaddexp = binary(
    "logaddexp", jnp.logaddexp, "log(exp(x) + exp(y)).", to_float=True, inplace=False
)
nextafter = binary(
    "nextafter",
    jnp.nextafter,
    "The next float after x, toward y.",
    inplace=False,
    differentiable=False,
)


@api(method=True, inplace=True, out=True)
def add(x: Tensor, y: Operand, name: Name = None, *, alpha: float = 1) -> Tensor:
    """x + alpha * y."""
    return _add(x, y if alpha == 1 else y * alpha)


@api(method=True, inplace=True, out=True, also="sub")
def subtract(x: Tensor, y: Operand, name: Name = None, *, alpha: float = 1) -> Tensor:
    """x - alpha * y."""
    return _minus(x, y if alpha == 1 else y * alpha)


@api(method=True, inplace=True, out=True, also="div")
def divide(x: Tensor, y: Operand, name: Name = None, *, rounding_mode: str | None = None) -> Tensor:
    """x / y, in floats unless `rounding_mode` is "trunc" or "floor"."""
    modes = {None: _divide, "trunc": _divide_toward_zero, "floor": floor_divide}
    return modes[one_of(rounding_mode, modes, "rounding_mode")](x, y)


@api(method=True, out=True)
def true_divide(input: Tensor, other: Operand) -> Tensor:
    """input / other, in floats."""
    return _divide(input, other)


@api(method=True, inplace=True, out=True, alias={"exponent": "y"}, in_graphs="int float complex")
def pow(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """x to the power y."""
    return _pow(x, y)


_ldexp = kernel(lambda x, y: x * jnp.power(2, y), name="ldexp", elementwise=True)


@api(method=True, inplace=True, out=True)
def ldexp(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """x * 2^y."""
    dtype = float64 if float64 in (x.dtype, y.dtype) else default_dtype()
    return _ldexp(cast_to(x, dtype), cast_to(y, dtype))


def _add_n_in_numpy(*inputs: Any) -> Any:
    alike = len({(each.shape, each.dtype) for each in inputs}) == 1
    return functools.reduce(np.add, inputs) if alike else None


@kernel(in_numpy=Form(_add_n_in_numpy, lambda wanted, dy, *_: [dy] * len(wanted), dtypes=NUMBERS))
def _add_n(*inputs: Array) -> Array:
    present = [each for each in inputs if each.size] or inputs[:1]
    require(
        len({each.shape or (1,) for each in present}) == 1,
        f"add_n takes tensors of one shape, got {[list(each.shape) for each in inputs]}",
    )
    total = functools.reduce(operator.add, map(widened, present))
    return total.astype(inputs[0].dtype)


@api(method=True)
def add_n(inputs: Tensor | Sequence[Tensor], name: Name = None) -> Tensor:
    """The sum of tensors of one shape."""
    return _add_n(*([inputs] if isinstance(inputs, Tensor) else tensors_of(inputs, "add_n")))
