"""Convolutions and their transposes."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
from jax import Array

from ..._core.authoring.api import api, declared
from ..._core.authoring.args import Name, spread
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.base.spec import Spec
from ..._core.engine.dispatch import apply
from ..._core.engine.kernel import kernel, remembering
from ..._core.engine.op import Op
from ..._core.engine.tensor import Tensor
from ...tensor.linalg.products import check_factors
from .conv_geometry import Geometry
from .conv_lowering import convolve
from .conv_numpy import conv_form
from .layout import (
    Pads,
    as_padding,
    check_rank,
    from_last,
    is_channels_last,
    positive,
    settled_pads,
    to_last,
    window_counts,
)
from .windows_numpy import Sizes, Sliding


def _finished(y: Array, bias: Array | None, last: bool) -> Array:
    return from_last(y if bias is None else y + bias.reshape(-1), last)


def _conv_spec(x: Spec, w: Spec, _: Any, *, last: bool, **__: Any) -> Spec:
    sizes = (-1,) * (x.ndim - 2)
    return Spec(
        (x.shape[0], *sizes, w.shape[0]) if last else (x.shape[0], w.shape[0], *sizes), x.dtype
    )


def _sliding(
    x: Sizes, w: Sizes, strides: Sizes, padding: str | Pads, dilations: Sizes, groups: int
) -> tuple[Sliding, Pads]:
    """Check the shapes of a channels-first input and of a filter."""
    require(
        x[1] == w[1] * groups,
        f"the input has {x[1]} channels, but a filter of shape {list(w)} in {groups} groups takes "
        f"{w[1] * groups}",
    )
    require(w[0] % groups == 0, f"{w[0]} filters do not divide into {groups} groups")
    if padding == "SAME":
        dilations = (1,) * len(dilations)  # As in Paddle.
    pads = settled_pads(padding, x[2:], w[2:], strides)
    counts = tuple(window_counts(x[2:], w[2:], strides, pads, dilations))
    return Sliding(w[2:], strides, dilations, tuple(-low for low, _ in pads), counts), pads


def _plan(x: Sizes, w: Sizes, **attrs: Any) -> tuple[Sliding, Sizes]:
    sliding, _ = _sliding(x, w, **attrs)
    return sliding, sliding.counts


def _first_shape(x: Array) -> Sizes:
    return x.shape[0], x.shape[-1], *x.shape[1:-1]


@kernel(
    name="conv",
    autocast="low",
    saves="inputs",
    infer=_conv_spec,
    in_numpy=conv_form(_plan, transposed=False),
)
def conv_kernel(
    x: Array,
    w: Array,
    bias: Array | None,
    *,
    strides: tuple[int, ...],
    padding: str | Pads,
    dilations: tuple[int, ...],
    groups: int,
    last: bool,
) -> Array:
    x = to_last(x, last)
    sliding, pads = _sliding(_first_shape(x), w.shape, strides, padding, dilations, groups)
    if 0 in x.shape or 0 in w.shape:
        return _finished(jnp.zeros((x.shape[0], *sliding.counts, w.shape[0]), x.dtype), bias, last)
    return _finished(convolve(x, w, Geometry(strides, pads, sliding.dilations, groups)), bias, last)


def _check(op: str, x: Tensor, weight: Tensor, rank: int, groups: int) -> None:
    check_rank(x, rank, op)
    check_rank(weight, rank, f"the filter of {op}")
    require(groups > 0, f"groups must be positive, got {groups}")
    check_factors(op, x, weight)


@remembering
def _conv_op(
    rank: int, stride: Any, padding: Any, dilation: Any, groups: int, data_format: str
) -> Op:
    last = is_channels_last(data_format, rank)
    return conv_kernel.bind(
        {
            "strides": positive(stride, rank, "stride"),
            "padding": as_padding(padding, rank, last),
            "dilations": positive(dilation, rank, "dilation"),
            "groups": groups,
            "last": last,
        }
    )


def _convolution(rank: int, default_format: str) -> Callable[..., Tensor]:
    def conv(
        x: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        data_format: str = default_format,
        name: Name = None,
    ) -> Tensor:
        _check(conv.__name__, x, weight, rank, groups)
        return apply(
            _conv_op(rank, stride, padding, dilation, groups, data_format), (x, weight, bias)
        )

    return declared(
        conv,
        f"conv{rank}d",
        __name__,
        "Cross-correlation with a filter of shape [out, in / groups, *window].",
    )


conv1d, conv2d, conv3d = _convolution(1, "NCL"), _convolution(2, "NCHW"), _convolution(3, "NCDHW")


def _transposed_plan(
    x: Sizes,
    w: Sizes,
    strides: Sizes,
    padding: str | Pads,
    dilations: Sizes,
    groups: int,
    extra: Sizes,
    size: Sizes | None,
) -> tuple[Sliding, Sizes]:
    """The windows of the convolution whose gradient this is, and the sizes of the result."""
    require(
        x[1] == w[0] and w[0] % groups == 0,
        f"the input has {x[1]} channels, which a filter of shape {list(w)} in {groups} groups "
        "does not take",
    )
    if padding == "SAME":
        dilations = (1,) * len(dilations)
    pads = settled_pads(padding, x[2:], w[2:], strides)
    sliding = Sliding(w[2:], strides, dilations, tuple(-low for low, _ in pads), x[2:])
    least = [span - sum(pad) for span, pad in zip(sliding.spans, pads, strict=True)]
    if size is not None:
        extra = tuple(wanted - length for wanted, length in zip(size, least, strict=True))
    require(
        all(
            0 <= more < max(stride, dilation)
            for more, stride, dilation in zip(extra, strides, dilations, strict=True)
        ),
        f"the output must be at least {least} and less than a stride more, got {list(extra)} more",
    )
    return sliding, tuple(map(operator.add, least, extra))


@kernel(
    name="conv_transpose", saves="inputs", in_numpy=conv_form(_transposed_plan, transposed=True)
)
def conv_transpose_kernel(
    x: Array,
    w: Array,
    bias: Array | None,
    *,
    strides: tuple[int, ...],
    padding: str | Pads,
    dilations: tuple[int, ...],
    groups: int,
    last: bool,
    extra: tuple[int, ...],
    size: tuple[int, ...] | None,
) -> Array:
    x = to_last(x, last)
    sliding, sizes = _transposed_plan(
        _first_shape(x), w.shape, strides, padding, dilations, groups, extra, size
    )
    if 0 in x.shape or 0 in w.shape:
        return _finished(jnp.zeros((x.shape[0], *sizes, w.shape[1] * groups), x.dtype), bias, last)
    w = jnp.flip(w, range(2, w.ndim)).reshape(groups, -1, *w.shape[1:])
    w = w.swapaxes(1, 2).reshape(-1, w.shape[1], *sliding.window)
    pads = tuple(
        (dilation * (width - 1) + start, length - start - (count - 1) * stride - 1)
        for length, width, stride, dilation, start, count in zip(sizes, *sliding, strict=True)
    )
    geometry = Geometry((1,) * len(sizes), pads, sliding.dilations, groups, strides)
    return _finished(convolve(x, w, geometry), bias, last)


def _transposed(
    rank: int,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Any,
    padding: Any,
    output_padding: Any,
    groups: int,
    dilation: Any,
    output_size: Any,
    data_format: str,
) -> Tensor:
    last = is_channels_last(data_format, rank)
    _check(f"conv{rank}d_transpose", x, weight, rank, groups)
    extra = spread(output_padding, rank, "output_padding")
    size = (
        None
        if output_size is None or (isinstance(output_size, list | tuple) and not output_size)
        else spread(output_size, rank, "output_size")
    )
    require(size is None or not any(extra), "give output_padding or output_size, not both")
    return conv_transpose_kernel(
        x,
        weight,
        bias,
        strides=positive(stride, rank, "stride"),
        padding=as_padding(padding, rank, last),
        dilations=positive(dilation, rank, "dilation"),
        groups=groups,
        last=last,
        extra=extra,
        size=size,
    )


@api(also="conv_transpose1d")
def conv1d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = 1,
    padding: Any = 0,
    output_padding: Any = 0,
    groups: int = 1,
    dilation: Any = 1,
    output_size: Any = None,
    data_format: str = "NCL",
    name: Name = None,
) -> Tensor:
    """The gradient of `conv1d` by its input. The filter is [in, out / groups, width]."""
    return _transposed(
        1,
        x,
        weight,
        bias,
        stride,
        padding,
        output_padding,
        groups,
        dilation,
        output_size,
        data_format,
    )


@api(also="conv_transpose2d")
def conv2d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = 1,
    padding: Any = 0,
    output_padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
    output_size: Any = None,
    data_format: str = "NCHW",
    name: Name = None,
) -> Tensor:
    """The gradient of `conv2d` by its input. The filter is [in, out / groups, *window]."""
    return _transposed(
        2,
        x,
        weight,
        bias,
        stride,
        padding,
        output_padding,
        groups,
        dilation,
        output_size,
        data_format,
    )


@api(also="conv_transpose3d")
def conv3d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = 1,
    padding: Any = 0,
    output_padding: Any = 0,
    groups: int = 1,
    dilation: Any = 1,
    output_size: Any = None,
    data_format: str = "NCDHW",
    name: Name = None,
) -> Tensor:
    """The gradient of `conv3d` by its input. The filter is [in, out / groups, *window]."""
    return _transposed(
        3,
        x,
        weight,
        bias,
        stride,
        padding,
        output_padding,
        groups,
        dilation,
        output_size,
        data_format,
    )


def _conv_nd(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = 1,
    padding: Any = 0,
    padding_algorithm: str | None = None,
    dilation: Any = 1,
    groups: int = 1,
    data_format: str = "NCHW",
    channel_dim: Hint[int] = 1,
    op_type: Hint[str] = "conv2d",
    use_cudnn: Hint[bool] = True,
    name: Name = None,
) -> Tensor:
    """What Paddle's layers call, and so what graphs cut from its models do."""
    padding = padding_algorithm if padding_algorithm in ("SAME", "VALID") else padding
    return (conv3d if x.ndim == 5 else conv2d)(
        x, weight, bias, stride, padding, dilation, groups, data_format
    )
