"""Normalisations. Half-precision inputs are normalised in float32."""

from __future__ import annotations

import functools
import math
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from ..._core.authoring.api import api, write_out
from ..._core.authoring.args import Name, as_ints, check_kind, reduced_axes
from ..._core.backends.forms import Form
from ..._core.base.errors import invalid_argument, require
from ..._core.base.hints import Hint
from ..._core.engine.basics import widened
from ..._core.engine.kernel import kernel
from ..._core.engine.state import in_dynamic_mode
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state
from ...tensor.math.reduction import p_norm
from ...tensor.math.rescaling import clipped
from . import formulas, norm_numpy
from .formulas import affine
from .layout import from_last, is_channels_last, to_last, vector_axis_last
from .namespaces import JAX


@partial(jax.custom_jvp, nondiff_argnums=(3, 4))
def _normalized(
    x: Array, gain: Array, shift: Array, axes: tuple[int, ...], epsilon: float
) -> Array:
    """`gain` and `shift` are constant along the axes."""
    return formulas.standardize(JAX, x, axes, epsilon).y * gain + shift


@_normalized.defjvp
def _normalized_jvp(axes: tuple[int, ...], epsilon: float, primals: Any, tangents: Any) -> Any:
    """Arranged so that all three gradients need only two sums."""
    (x, gain, shift), (dx, dgain, dshift) = primals, tangents
    y, _, _, scale = formulas.standardize(JAX, x, axes, epsilon)
    dx = dx * (scale * gain)
    slope, offset = (each.mean(axes, keepdims=True) for each in (dx * y, dx))
    return y * gain + shift, dx + y * (dgain - slope) + (dshift - offset)


def standardized(x: Array, axes: tuple[int, ...], epsilon: float) -> Array:
    x = widened(x)
    return _normalized(x, jnp.ones((), x.dtype), jnp.zeros((), x.dtype), axes, epsilon)


@kernel(
    name="batch_norm_infer",
    saves="inputs",
    autocast="follow_first",
    in_numpy=Form(norm_numpy.frozen_batch_norm, norm_numpy.frozen_batch_norm_gradient, calls=6),
)
def frozen_batch_norm(
    x: Array,
    mean: Array,
    variance: Array,
    weight: Array | None,
    bias: Array | None,
    *,
    epsilon: float,
    last: bool,
) -> Array:
    x = to_last(x, last)
    require(
        mean.shape == x.shape[-1:],
        f"batch_norm has statistics for {mean.size} channels, but the input has {x.shape[-1]}",
    )
    factor = affine(lax.rsqrt(lax.stop_gradient(variance) + epsilon), weight, None, mean.shape)
    y = affine((x - lax.stop_gradient(mean)) * factor, None, bias, mean.shape)
    return from_last(y.astype(x.dtype), last)


def _unchanged_in_numpy(*operands: Any, momentum: Hint[float], **attrs: Any) -> Any:
    y = norm_numpy.frozen_batch_norm(*operands, **attrs)
    return None if y is None else (y, *operands[1:3])


@kernel(name="batch_norm_for_test", autocast="follow_first", in_numpy=Form(_unchanged_in_numpy))
def _unchanged_statistics(
    x: Array,
    mean: Array,
    variance: Array,
    *weight_and_bias: Array | None,
    momentum: Hint[float],
    epsilon: float,
    last: bool,
) -> tuple[Array, Array, Array]:
    return (
        frozen_batch_norm.function(x, mean, variance, *weight_and_bias, epsilon=epsilon, last=last),
        mean,
        variance,
    )


@kernel(
    name="batch_norm",
    for_test=_unchanged_statistics,
    autocast="follow_first",
    in_numpy=Form(
        norm_numpy.batch_norm, norm_numpy.batch_norm_gradient, calls=8, compile_seconds=0.15
    ),
)
def batch_norm_kernel(
    x: Array,
    running_mean: Array,
    running_variance: Array,
    weight: Array | None,
    bias: Array | None,
    *,
    momentum: float,
    epsilon: float,
    last: bool,
) -> tuple[Array, Array, Array]:
    """The output and the new running statistics."""
    given, x = x, to_last(x, last)
    require(
        running_mean.shape == x.shape[-1:],
        f"batch_norm has statistics for {running_mean.size} channels, but the input has "
        f"{x.shape[-1]}",
    )
    count, size = math.prod(x.shape[:-1]), x.shape[-1]
    x, axis = vector_axis_last(x)
    flat, channels, summed = ((count, size), (size,), 0) if axis else ((size, count), (size, 1), 1)
    rows = widened(x).reshape(flat)
    _, mean, variance = formulas.moments(JAX, rows, (summed,))
    gain = affine(jnp.ones(channels, rows.dtype), weight, None, channels)
    shift = affine(jnp.zeros(channels, rows.dtype), None, bias, channels)
    if count == 1:
        # Paddle passes a lone value through: it neither scales it nor learns from it.
        return given, *lax.stop_gradient((running_mean, running_variance))
    y = _normalized(rows, gain, shift, (summed,), epsilon)
    new_mean, new_variance = (
        lax.stop_gradient(
            old * momentum + new.ravel() * (1 - momentum) if 0 not in x.shape else old
        ).astype(old.dtype)
        for old, new in ((running_mean, mean), (running_variance, variance))
    )
    y = y.reshape(x.shape).astype(x.dtype).swapaxes(axis, -1)
    return from_last(y, last), new_mean, new_variance


@api
def batch_norm(
    x: Tensor,
    running_mean: Tensor,
    running_var: Tensor,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    data_format: str = "NCHW",
    use_global_stats: bool | None = None,
    name: Name = None,
) -> Tensor:
    """Normalise each channel. In training, `momentum` is the share that the old statistics keep."""
    if not 2 <= x.ndim <= 5:
        raise invalid_argument(f"batch_norm takes a 2-D to 5-D tensor, got shape {x.shape}")
    check_kind(x, "f", "batch_norm")
    last = is_channels_last(data_format)
    weight, bias = _learned_together(weight, bias)

    def by_running_statistics() -> Tensor:
        return frozen_batch_norm(
            x, running_mean, running_var, weight, bias, epsilon=epsilon, last=last
        )

    if not training if use_global_stats is None else use_global_stats:
        return by_running_statistics()
    y, mean, variance = batch_norm_kernel(
        x, running_mean, running_var, weight, bias, momentum=momentum, epsilon=epsilon, last=last
    )
    set_state(running_mean, mean)
    set_state(running_var, variance)
    if training or y.stop_gradient or not in_dynamic_mode():
        return y
    # In evaluation Paddle differentiates as if the running statistics had been used.
    frozen = by_running_statistics()
    return y.detach() + (frozen - frozen.detach())


def _learned_together(weight: Any, bias: Any) -> tuple[Any, Any]:
    """Paddle's batch normalisation gives gradients to both its weight and its bias, or to none."""
    if weight is None or bias is None or weight.stop_gradient or bias.stop_gradient:
        weight, bias = (
            each if each is None or each.stop_gradient else each.detach() for each in (weight, bias)
        )
    return weight, bias


@kernel(
    name="layer_norm",
    autocast="layer_norm",
    saves="inputs",
    in_numpy=Form(norm_numpy.layer_norm, norm_numpy.layer_norm_gradient),
)
def layer_norm_kernel(
    x: Array, weight: Array | None, bias: Array | None, *, start: int, epsilon: float
) -> Array:
    return affine(
        standardized(x, tuple(range(start, x.ndim)), epsilon), weight, bias, x.shape[start:]
    ).astype(x.dtype)


def _first_normalized_axis(x: Tensor, normalized_shape: Any, op: str) -> int:
    sizes = as_ints(normalized_shape)
    start = x.ndim - len(sizes)
    ends = x._value.shape[start:]
    if start < 0 or (
        ends != sizes
        and any(
            size not in (wanted, -1) and type(wanted) is int
            for size, wanted in zip(ends, sizes, strict=True)
        )
    ):
        raise invalid_argument(
            f"{op} over {list(sizes)} needs an input that ends in those sizes, got shape {x.shape}"
        )
    check_kind(x, "f", op)
    return start


def _epsilon_sixth(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """PyTorch's order for group_norm: (input, num_groups, weight, bias, eps)."""
    if len(args) > 2 and not isinstance(args[2], int | float):
        kwargs.update(zip(("weight", "bias", "epsilon"), args[2:], strict=False))
        return args[:2]
    return args


@api
def layer_norm(
    x: Tensor,
    normalized_shape: Any,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    epsilon: float = 1e-5,
    name: Name = None,
) -> Tensor:
    """Normalise over the last axes."""
    return layer_norm_kernel(
        x,
        weight,
        bias,
        start=_first_normalized_axis(x, normalized_shape, "layer_norm"),
        epsilon=epsilon,
    )


@kernel(
    name="rms_norm",
    saves="inputs",
    in_numpy=Form(norm_numpy.rms_norm, norm_numpy.rms_norm_gradient),
)
def rms_norm_kernel(
    x: Array, weight: Array | None, bias: Array | None, *, start: int, epsilon: float
) -> tuple[Array, Array]:
    y, _, _, scale = formulas.layer_norm(JAX, x, weight, bias, start, epsilon, centre=False)
    return y.astype(x.dtype), scale.reshape(x.shape[:start])


@api
def rms_norm(
    input: Tensor,
    normalized_shape: Any,
    weight: Tensor | None = None,
    eps: float = 1e-5,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """The input divided by its root mean square over the last axes, and the inverse of that."""
    return rms_norm_kernel(
        input,
        weight,
        None,
        start=_first_normalized_axis(input, normalized_shape, "rms_norm"),
        epsilon=eps,
    )


@kernel(
    name="group_norm",
    autocast="float32",
    saves="inputs",
    in_numpy=Form(norm_numpy.group_norm, norm_numpy.group_norm_gradient),
)
def group_norm_kernel(
    x: Array,
    weight: Array | None,
    bias: Array | None,
    *,
    groups: int | None,
    epsilon: float,
    last: bool,
) -> Array:
    x = from_last(x, not last)
    groups = groups or x.shape[1] or 1
    require(x.shape[1] % groups == 0, f"{x.shape[1]} channels do not divide into {groups} groups")
    y = standardized(
        x.reshape(x.shape[0], groups, math.prod(x.shape[1:]) // groups), (2,), epsilon
    ).reshape(x.shape)
    return to_last(
        affine(y, weight, bias, (x.shape[1],) + (1,) * (x.ndim - 2)).astype(x.dtype), not last
    )


@api(overload=_epsilon_sixth)
def group_norm(
    x: Tensor,
    num_groups: int,
    epsilon: float = 1e-5,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    """Normalise each sample over groups of channels."""
    require(
        x.ndim >= 2 and num_groups > 0,
        f"group_norm cannot take shape {x.shape} in {num_groups} groups",
    )
    return group_norm_kernel(
        x, weight, bias, groups=num_groups, epsilon=epsilon, last=is_channels_last(data_format)
    )


@api
def instance_norm(
    x: Tensor,
    running_mean: Hint[Tensor | None] = None,
    running_var: Hint[Tensor | None] = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: Hint[bool] = True,
    momentum: Hint[float] = 0.9,
    eps: float = 1e-5,
    data_format: Hint[str] = "NCHW",
    name: Name = None,
) -> Tensor:
    """Normalise each channel of each sample. As in Paddle, only the input's statistics are used."""
    require(2 <= x.ndim <= 5, f"instance_norm takes a 2-D to 5-D tensor, got shape {x.shape}")
    return group_norm_kernel(x, weight, bias, groups=None, epsilon=eps, last=False)


@kernel
def channel_energy(x: Array, *, size: int, last: bool) -> Array:
    """The sum of squares over neighbouring channels."""
    squares = jnp.pad(
        jnp.square(to_last(x, last)), [(0, 0)] * (x.ndim - 1) + [(size // 2, (size - 1) // 2)]
    )
    channels = squares.shape[-1] - size + 1
    return from_last(
        functools.reduce(jnp.add, [squares[..., at : at + channels] for at in range(size)]), last
    )


@api
def local_response_norm(
    x: Tensor,
    size: int,
    alpha: float = 1e-4,
    beta: float = 0.75,
    k: float = 1.0,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    """x / (k + alpha * mean of squares over `size` channels) ** beta."""
    require(x.ndim >= 3, f"local_response_norm needs 3 or more axes, got shape {x.shape}")
    check_kind(x, "f", "local_response_norm")
    require(
        x.size != 0 or x.ndim == 3,
        f"local_response_norm cannot take an empty tensor of shape {x.shape}",
    )
    return (
        x
        / (k + alpha / size * channel_energy(x, size=size, last=is_channels_last(data_format)))
        ** beta
    )


@kernel
def _normalize(x: Array, *, p: float, axis: int, epsilon: float) -> Array:
    return x / clipped(p_norm(x, p, reduced_axes((axis,), x.ndim), True), epsilon, None)


@api
def normalize(
    x: Tensor,
    p: float = 2,
    axis: int = 1,
    epsilon: float = 1e-12,
    out: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """Vectors along an axis, divided by their p-norm."""
    result = _normalize(x, p=float(p), axis=axis, epsilon=epsilon)
    return result if out is None else write_out(out, result)
