"""Activations."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from ... import tensor as ops
from ..._core.authoring.api import api, declared
from ..._core.authoring.args import Name, as_int, axis_index, check_kind, one_of, reduced_axes
from ..._core.base.dtype import DTypeLike, as_dtype
from ..._core.base.errors import invalid_type, require
from ..._core.engine.basics import cast_to, widened
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import overwrite, snapshot
from ..._core.random.generator import as_key, next_key
from ...tensor.math.elementwise import sigmoid, tanh, tanh_  # type: ignore[attr-defined]
from . import activation_forms as forms
from . import formulas
from .layout import from_last, is_channels_last, to_last
from .namespaces import JAX

__all__ = ["sigmoid", "tanh", "tanh_"]


def _activation(
    inplace: bool = False,
    also: str = "",
    alias: Mapping[str, str] | None = None,
    saves: str | None = "inputs",
    elementwise: bool = True,
    **traits: Any,
) -> Callable[[Callable[..., Array]], Callable[..., Tensor]]:
    """Declare `name(x, *settings, name=None)` from a function of an array and its settings.

    It also takes `inplace=True`. The settings are attributes, under their own names.
    """

    def declare(function: Callable[..., Array]) -> Callable[..., Tensor]:
        signature = inspect.signature(function)
        defaults = {key: each.default for key, each in list(signature.parameters.items())[1:]}
        compiled = Kernel(
            lambda x, **settings: function(widened(x), **settings).astype(x.dtype),
            function.__name__,
            saves=saves,
            elementwise=elementwise,
            **traits,
        )

        def public(
            x: Tensor, *args: Any, name: Name = None, inplace: bool = False, **kwargs: Any
        ) -> Tensor:
            if x.dtype.kind != "f":
                check_kind(x, "fc", compiled.name)
            if kwargs or len(args) > len(defaults) + 1:
                signature.bind(x, *args, **kwargs)
            settings = defaults | dict(zip(defaults, args, strict=False)) | kwargs
            for key, value in settings.items() if args or kwargs else ():
                if isinstance(value, str) and isinstance(defaults[key], float):
                    raise invalid_type(f"{key} of {compiled.name} must be a number, got {value!r}")
            if inplace or (len(args) > len(defaults) and args[-1] is True):
                return overwrite(x, compiled(snapshot(x), **settings))
            return compiled(x, **settings)

        name = inspect.Parameter("name", inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None)
        vars(public)["__signature__"] = signature.replace(
            parameters=[*signature.parameters.values(), name]
        )
        return declared(
            public,
            function.__name__,
            __name__,
            function.__doc__ or "",
            inplace=inplace,
            also=also,
            alias=alias,
        )

    return declare


@_activation(inplace=True, saves="output", in_numpy=forms.RELU)
def relu(x: Array) -> Array:
    """max(x, 0)."""
    return jax.nn.relu(x)


def _between(x: Array, low: float, high: float) -> Array:
    """`x` clipped, with no gradient at the bounds."""
    return jnp.where(x <= low, low, jnp.where(x >= high, high, x))


@_activation(saves="output", in_numpy=forms.RELU6)
def relu6(x: Array) -> Array:
    """x within [0, 6]."""
    return _between(x, 0, 6)


@_activation(inplace=True, alias={"min_val": "min", "max_val": "max"})
def hardtanh(x: Array, min: float = -1.0, max: float = 1.0) -> Array:
    """x within [min, max]."""
    return _between(x, min, max) if min <= max else jnp.full_like(x, max)


@_activation(inplace=True)
def leaky_relu(x: Array, negative_slope: float = 0.01) -> Array:
    """x where it is positive, and `negative_slope * x` elsewhere."""
    return jnp.where(x > 0, x, negative_slope * x)


def _exponential_below_zero(x: Array, scale: float, rate: float = 1.0) -> Array:
    return jnp.where(x > 0, x, scale * jnp.expm1(jnp.where(x > 0, 0, x) * rate))


@_activation(inplace=True)
def elu(x: Array, alpha: float = 1.0) -> Array:
    """x where it is positive, and `alpha * (exp(x) - 1)` elsewhere."""
    return _exponential_below_zero(x, alpha)


@_activation()
def celu(x: Array, alpha: float = 1.0) -> Array:
    """x where it is positive, and `alpha * (exp(x / alpha) - 1)` elsewhere."""
    require(alpha != 0, "the alpha of celu cannot be 0", ZeroDivisionError)
    return _exponential_below_zero(x, alpha, 1 / alpha)


@_activation(saves="output")
def selu(x: Array, scale: float = 1.0507009873554805, alpha: float = 1.6732632423543772) -> Array:
    """`scale * elu(x, alpha)`."""
    require(
        scale > 1 and alpha >= 0, f"selu needs scale > 1 and alpha >= 0, got {scale} and {alpha}"
    )
    return scale * _exponential_below_zero(x, alpha)


@_activation()
def gelu(x: Array, approximate: bool | str = False) -> Array:
    """x times the normal distribution function of x, or its tanh approximation."""
    if one_of(approximate, (False, True, "none", "tanh"), "approximate") in (True, "tanh"):
        return jax.nn.gelu(x, approximate=True)
    return 0.5 * x * (1 + lax.erf(x * math.sqrt(0.5)))


@_activation(alias={"lambd": "threshold"})
def hardshrink(x: Array, threshold: float = 0.5) -> Array:
    """x, or 0 where |x| is within the threshold."""
    return jnp.where(jnp.abs(x) <= threshold, 0, x)


@_activation(alias={"lambd": "threshold"})
def softshrink(x: Array, threshold: float = 0.5) -> Array:
    """x moved towards 0 by the threshold."""
    require(threshold >= 0, f"the threshold of softshrink cannot be negative, got {threshold}")
    return jnp.where(jnp.abs(x) <= threshold, 0, x - jnp.sign(x) * threshold)


@_activation(autocast="float32")
def tanhshrink(x: Array) -> Array:
    """x - tanh(x)."""
    return x - jnp.tanh(x)


@_activation(saves="output", in_numpy=forms.HARDSIGMOID)
def hardsigmoid(x: Array, slope: float = 0.1666667, offset: float = 0.5) -> Array:
    """`slope * x + offset` within [0, 1]."""
    return _between(slope * x + offset, 0, 1)


@_activation(in_numpy=forms.HARDSWISH)
def hardswish(x: Array) -> Array:
    """x * relu6(x + 3) / 6."""
    return jnp.where(x >= 3, x, x * _between(x + 3, 0, 6) / 6)


@_activation(also="logsigmoid")
def log_sigmoid(x: Array) -> Array:
    """log(sigmoid(x))."""
    return jax.nn.log_sigmoid(x)


@_activation(autocast="float32")
def softplus(x: Array, beta: float = 1, threshold: float = 20) -> Array:
    """log(1 + exp(beta * x)) / beta, or x where `beta * x` is above the threshold."""
    return jnp.where((x * beta).real > threshold, x, jnp.logaddexp(x * beta, 0) / beta)


@_activation()
def mish(x: Array) -> Array:
    """x * tanh(softplus(x))."""
    return jax.nn.mish(x)


@_activation()
def softsign(x: Array) -> Array:
    """x / (1 + |x|)."""
    return x / (1 + jnp.abs(x))


@_activation(in_numpy=forms.SWISH)
def swish(x: Array) -> Array:
    """x * sigmoid(x)."""
    return x * lax.logistic(x)


@api
def silu(x: Tensor, inplace: bool = False, name: Name = None) -> Tensor:
    """x * sigmoid(x)."""
    return swish(x, inplace=inplace)


@_activation(inplace=True)
def thresholded_relu(x: Array, threshold: float = 1.0, value: float = 0.0) -> Array:
    """x where it is above the threshold, and `value` elsewhere."""
    return jnp.where(x > threshold, x, value)


@_activation(saves=None, elementwise=False)
def glu(x: Array, axis: int = -1) -> Array:
    """The first half of an axis times the sigmoid of the second."""
    return jax.nn.glu(x, axis_index(axis, x.ndim))


@_activation(elementwise=False)
def maxout(x: Array, groups: int, axis: int = 1) -> Array:
    """The largest of each `groups` neighbouring channels."""
    axis = one_of(axis, (1, -1, 3), "axis") % 4
    require(
        x.ndim == 4 and groups > 1 and x.shape[axis] % groups == 0,
        f"maxout cannot take shape {list(x.shape)} in groups of {groups}",
    )
    x = x.reshape(*x.shape[:axis], x.shape[axis] // groups, groups, *x.shape[axis + 1 :])
    return jnp.take_along_axis(x, x.argmax(axis + 1, keepdims=True), axis + 1).squeeze(axis + 1)


@api
def swiglu(x: Tensor, y: Tensor | None = None, name: Name = None) -> Tensor:
    """`silu(x) * y`. Without `y`, they are the halves of the last axis."""
    gate, value = ops.chunk(x, 2, -1) if y is None else (x, y)
    return swish(gate) * value


@kernel(saves="inputs")
def _prelu(x: Array, weight: Array, *, last: bool) -> Array:
    if weight.size == 1:
        return jnp.where(x > 0, x, weight.reshape(()) * x)
    x = to_last(x, last)
    require(
        weight.shape == x.shape[-1:],
        f"prelu has {weight.size} weights for {x.shape[-1]} channels",
        AssertionError,
    )
    return from_last(jnp.where(x > 0, x, weight * x), last)


@api
def prelu(x: Tensor, weight: Tensor, data_format: str = "NCHW", name: Name = None) -> Tensor:
    """A leaky ReLU with a learnt slope, shared or for each channel."""
    require(
        weight.ndim <= 1,
        f"the weight of prelu must be 0-D or 1-D, got shape {weight.shape}",
        AssertionError,
    )
    return _prelu(x, weight, last=is_channels_last(data_format))


@api
def rrelu(
    x: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = True, name: Name = None
) -> Tensor:
    """A leaky ReLU with random slopes in training, and their mean otherwise."""
    require(
        isinstance(lower, float) and isinstance(upper, float),
        f"lower and upper must be floats, got {lower!r} and {upper!r}",
        TypeError,
    )
    require(
        0 <= lower <= upper <= 1, f"rrelu needs 0 <= lower <= upper <= 1, got {lower} and {upper}"
    )
    slope = ops.uniform(ops.shape(x), x.dtype, lower, upper) if training else (lower + upper) / 2
    return ops.where(x >= 0, x, x * slope)


_softmax = jax.custom_jvp(lambda x, axes: formulas.softmax(JAX, x, axes), nondiff_argnums=(1,))


@_softmax.defjvp
def _softmax_jvp(axes: tuple[int, ...], primals: Any, tangents: Any) -> tuple[Array, Array]:
    """From the output alone; JAX's own gradient goes back through the exponential and the sum."""
    y = _softmax(*primals, axes)
    weighted = y * tangents[0]
    return y, weighted - y * weighted.sum(axes, keepdims=True)


@kernel(name="softmax", autocast="float32", saves="output", in_numpy=forms.SOFTMAX)
def softmax_kernel(x: Array, *, axis: int) -> Array:
    return _softmax(widened(x), reduced_axes((axis,), x.ndim)).astype(x.dtype)


@kernel(saves="output", autocast="float32", in_numpy=forms.LOG_SOFTMAX)
def _log_softmax(x: Array, *, axis: int) -> Array:
    return formulas.log_softmax(JAX, x, reduced_axes((axis,), x.ndim)).astype(x.dtype)


def _scores(x: Tensor, dtype: DTypeLike | None, op: str) -> Tensor:
    x = x if dtype is None else cast_to(x, as_dtype(dtype))
    check_kind(x, "f", op)
    return x


@api(inplace=True, out=True)
def softmax(x: Tensor, axis: int = -1, dtype: DTypeLike | None = None, name: Name = None) -> Tensor:
    """exp(x), scaled to sum to 1 along an axis."""
    return softmax_kernel(_scores(x, dtype, "softmax"), axis=axis)


@api(out=True)
def log_softmax(
    x: Tensor, axis: int = -1, dtype: DTypeLike | None = None, name: Name = None
) -> Tensor:
    """log(softmax(x)), without overflow."""
    return _log_softmax(_scores(x, dtype, "log_softmax"), axis=axis)


def torch_softmax(
    input: Tensor,
    dim: int | None = None,
    dtype: DTypeLike | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`softmax` with PyTorch's choice of a default axis."""
    return softmax(input, int(input.ndim not in (0, 1, 3)) if dim is None else dim, dtype, out=out)  # type: ignore[call-arg]


@kernel
def _gumbel_softmax(x: Array, key: Array, temperature: Array, *, hard: bool, axis: int) -> Array:
    axes = reduced_axes((axis,), x.ndim)
    soft = formulas.softmax(
        JAX, (x + jax.random.gumbel(as_key(key), x.shape, x.dtype)) / temperature, axes
    )
    if hard and axes:
        return jax.nn.one_hot(soft.argmax(axis), x.shape[axis], dtype=x.dtype, axis=axis) + (
            soft - lax.stop_gradient(soft)
        )
    return soft


@api(alias={"logits": "x", "tau": "temperature"}, in_graphs="float")
def gumbel_softmax(
    x: Tensor, temperature: float = 1.0, hard: bool = False, axis: int = -1, name: Name = None
) -> Tensor:
    """A differentiable sample of a category. A `hard` one is one-hot, with the soft gradient."""
    require(temperature > 0, f"temperature must be positive, got {temperature}")
    return _gumbel_softmax(
        _scores(x, None, "gumbel_softmax"), next_key(), temperature, hard=hard, axis=as_int(axis)
    )
