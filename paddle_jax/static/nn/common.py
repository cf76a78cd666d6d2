"""Layers as functions that make their own parameters."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ... import nn
from ... import tensor as ops
from ..._core.authoring.args import Name, check_tensor, one_of, spread
from ..._core.authoring.persistent import new_state
from ..._core.base import names
from ..._core.base.dtype import DTypeLike
from ..._core.base.errors import require, unsupported
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.base.upward import from_above
from ..._core.engine.convert import from_host
from ..._core.engine.tensor import Tensor
from ...framework.param_attr import ParamAttr
from ...framework.parameter import Parameter, new_parameter
from ...nn import functional as F
from ...nn.initializer import Constant, Normal
from ..settings import WeightNormParamAttr


def _maker(kind: str, x: Tensor, name: str | None = None) -> Callable[..., Any]:
    """A function that makes the parameters of one layer, in `x`'s dtype."""
    check_tensor(x, "input", kind)
    owner = name or names.generate(kind)

    def make(
        shape: Sequence[int],
        attr: Any,
        initializer: Any = None,
        *,
        bias: bool = False,
        dtype: Any = x.dtype,
    ) -> Any:
        parameter = new_parameter(owner, shape, attr, dtype, bias, initializer)
        return _normalized(parameter, attr) if isinstance(attr, WeightNormParamAttr) else parameter

    return make


def _normalized(direction: Tensor, attr: WeightNormParamAttr) -> Tensor:
    axes = [
        axis
        for axis in range(direction.ndim)
        if attr.dim is None or axis != attr.dim % direction.ndim
    ]

    def norm() -> Tensor:
        return direction.square().sum(axes, keepdim=True).sqrt()

    length = new_state(Parameter, norm().shape, direction.dtype, f"{direction.name}_g", norm)
    length.stop_gradient, length.optimize_attr = (
        direction.stop_gradient,
        {"learning_rate": attr.learning_rate},
    )
    return direction * (length / norm())


def _activated(x: Tensor, act: str | None) -> Tensor:
    return x if act is None else getattr(F, act)(x)


def _channels(x: Tensor, layout: str) -> int:
    count = x.shape[1 if layout.startswith("NC") else -1]
    require(count > 0, f"the number of channels must be known, got shape {x.shape}")
    return count


@export
def fc(
    x: Any,
    size: int,
    num_flatten_dims: int = 1,
    weight_attr: Any = None,
    bias_attr: Any = None,
    activation: str | None = None,
    name: str | None = None,
) -> Tensor:
    """A dense layer on the dimensions after `num_flatten_dims`; several inputs are summed."""
    inputs = x if isinstance(x, list | tuple) else [x]
    make = _maker("fc", inputs[0], name)
    attrs = weight_attr if isinstance(weight_attr, list | tuple) else [weight_attr] * len(inputs)
    flat = [each.flatten(num_flatten_dims) for each in inputs]
    out = functools.reduce(
        operator.add,
        [each @ make([each.shape[-1], size], attr) for each, attr in zip(flat, attrs, strict=True)],
    )
    bias = make([size], bias_attr, bias=True)
    return _activated(out if bias is None else out + bias, activation)


def _convolution(dims: int) -> Callable[..., Tensor]:
    def convolve(
        input: Tensor,
        num_filters: int,
        filter_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int | None = None,
        param_attr: Any = None,
        bias_attr: Any = None,
        use_cudnn: Hint[bool] = True,
        act: str | None = None,
        name: str | None = None,
        data_format: str = "NCHW" if dims == 2 else "NCDHW",
    ) -> Tensor:
        """A convolution with new weights."""
        make, channels = _maker(f"conv{dims}d", input, name), _channels(input, data_format)
        window = spread(filter_size, dims, "filter_size")
        weight = make(
            [num_filters, channels // (groups or 1), *window],
            param_attr,
            Normal(0, math.sqrt(2 / (math.prod(window) * channels))),
        )
        return _activated(
            getattr(F, f"conv{dims}d")(
                input,
                weight,
                make([num_filters], bias_attr, bias=True),
                stride,
                padding,
                dilation,
                groups or 1,
                data_format,
            ),
            act,
        )

    convolve.__name__ = f"conv{dims}d"
    return export(convolve)


def _transposed(dims: int) -> Callable[..., Tensor]:
    def convolve(
        input: Tensor,
        num_filters: int,
        output_size: Any = None,
        filter_size: Any = None,
        padding: Any = 0,
        stride: Any = 1,
        dilation: Any = 1,
        groups: int | None = None,
        param_attr: Any = None,
        bias_attr: Any = None,
        use_cudnn: Hint[bool] = True,
        act: str | None = None,
        name: str | None = None,
        data_format: str = "NCHW" if dims == 2 else "NCDHW",
    ) -> Tensor:
        """A transposed convolution with new weights."""
        make = _maker(f"conv{dims}d_transpose", input, name)
        if filter_size is None:
            require(output_size is not None, "output_size must be set when filter_size is None")
            sizes = input.shape[2:] if data_format.startswith("NC") else input.shape[1:-1]
            settings = [
                spread(each, dims, "a size, stride, padding or dilation")
                for each in (output_size, stride, padding, dilation)
            ]
            filter_size = [
                (out - (size - 1) * step + 2 * pad - 1) // gap + 1
                for size, out, step, pad, gap in zip(sizes, *settings, strict=True)
            ]
        weight = make(
            [
                _channels(input, data_format),
                num_filters // (groups or 1),
                *spread(filter_size, dims, "filter_size"),
            ],
            param_attr,
        )
        out = getattr(F, f"conv{dims}d_transpose")(
            input,
            weight,
            make([num_filters], bias_attr, bias=True),
            stride,
            padding,
            groups=groups or 1,
            dilation=dilation,
            output_size=output_size,
            data_format=data_format,
        )
        return _activated(out, act)

    convolve.__name__ = f"conv{dims}d_transpose"
    return export(convolve)


conv2d, conv3d, conv2d_transpose, conv3d_transpose = (
    _convolution(2),
    _convolution(3),
    _transposed(2),
    _transposed(3),
)


@export
def deform_conv2d(
    x: Tensor,
    offset: Tensor,
    mask: Tensor | None,
    num_filters: int,
    filter_size: Any,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
    deformable_groups: int = 1,
    im2col_step: Hint[int] = 1,
    weight_attr: Any = None,
    bias_attr: Any = None,
    name: str | None = None,
) -> Tensor:
    """A deformable convolution with new weights."""
    make, window = _maker("deformable_conv", x, name), spread(filter_size, 2, "filter_size")
    weight = make(
        [num_filters, x.shape[1] // groups, *window],
        weight_attr,
        Normal(0, math.sqrt(2 / (math.prod(window) * x.shape[1]))),
    )
    return from_above(__name__, "deform_conv2d")(
        x,
        offset,
        weight,
        make([num_filters], bias_attr, bias=True),
        stride,
        padding,
        dilation,
        deformable_groups,
        groups,
        mask,
    )


@export
def batch_norm(
    input: Tensor,
    act: str | None = None,
    is_test: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-05,
    param_attr: Any = None,
    bias_attr: Any = None,
    data_layout: str = "NCHW",
    in_place: Hint[bool] = False,
    name: str | None = None,
    moving_mean_name: str | None = None,
    moving_variance_name: str | None = None,
    do_model_average_for_mean_and_var: bool = True,
    use_global_stats: bool = False,
) -> Tensor:
    """Batch normalization with a new scale, shift and running statistics."""
    make, shape = _maker("batch_norm", input, name), [_channels(input, data_layout)]
    weight, bias = make(shape, param_attr, Constant(1)), make(shape, bias_attr, bias=True)
    mean, variance = (
        make(
            shape,
            ParamAttr(
                label,
                Constant(value),
                trainable=False,
                do_model_average=do_model_average_for_mean_and_var,
            ),
        )
        for label, value in ((moving_mean_name, 0), (moving_variance_name, 1))
    )
    return _activated(
        F.batch_norm(
            input,
            mean,
            variance,
            weight,
            bias,
            not is_test,
            momentum,
            epsilon,
            data_layout,
            use_global_stats or is_test,
        ),
        act,
    )


@export
def group_norm(
    input: Tensor,
    groups: int,
    epsilon: float = 1e-05,
    param_attr: Any = None,
    bias_attr: Any = None,
    act: str | None = None,
    data_layout: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Group normalization with a new scale and shift."""
    make, shape = _maker("group_norm", input, name), [_channels(input, data_layout)]
    return _activated(
        F.group_norm(
            input,
            groups,
            epsilon,
            make(shape, param_attr, Constant(1)),
            make(shape, bias_attr, bias=True),
            data_layout,
        ),
        act,
    )


@export
def instance_norm(
    input: Tensor,
    epsilon: float = 1e-05,
    param_attr: Any = None,
    bias_attr: Any = None,
    name: str | None = None,
) -> Tensor:
    """Instance normalization with a new scale and shift."""
    make, shape = _maker("instance_norm", input, name), [_channels(input, "NC")]
    return F.instance_norm(
        input,
        weight=make(shape, param_attr, Constant(1)),
        bias=make(shape, bias_attr, bias=True),
        eps=epsilon,
    )


@export
def layer_norm(
    input: Tensor,
    scale: bool = True,
    shift: bool = True,
    begin_norm_axis: int = 1,
    epsilon: float = 1e-05,
    param_attr: Any = None,
    bias_attr: Any = None,
    act: str | None = None,
    name: str | None = None,
) -> Tensor:
    """Layer normalization with a new scale and shift."""
    make, shape = _maker("layer_norm", input, name), input.shape[begin_norm_axis:]
    flat = [math.prod(shape)]
    return _activated(
        F.layer_norm(
            input,
            shape,
            make(flat, scale and param_attr, Constant(1)),
            make(flat, shift and bias_attr, bias=True),
            epsilon,
        ),
        act,
    )


@export
def embedding(
    input: Tensor,
    size: Sequence[int],
    is_sparse: bool = False,
    is_distributed: bool = False,
    padding_idx: int | None = None,
    param_attr: Any = None,
    dtype: DTypeLike = "float32",
) -> Tensor:
    """Rows of a new table."""
    if is_distributed:
        raise unsupported("embedding(is_distributed=True)", "there is no parameter server")
    return F.embedding(
        input,
        _maker("embedding", input)(size, param_attr, dtype=dtype),
        padding_idx,
        sparse=is_sparse,
    )


@export
def prelu(
    x: Tensor, mode: str, param_attr: Any = None, data_format: str = "NCHW", name: str | None = None
) -> Tensor:
    """A leaky ReLU that learns one slope, or one for each channel or element."""
    make = _maker("prelu", x, name)
    if one_of(mode, ("all", "channel", "element"), "mode") == "element":
        return ops.where(x > 0, x, x * make([1, *x.shape[1:]], param_attr, Constant(0.25)))
    return F.prelu(
        x,
        make([1 if mode == "all" else _channels(x, data_format)], param_attr, Constant(0.25)),
        data_format,
    )


@export
def bilinear_tensor_product(
    x: Tensor,
    y: Tensor,
    size: int,
    act: str | None = None,
    name: str | None = None,
    param_attr: Any = None,
    bias_attr: Any = None,
) -> Tensor:
    """`x @ W[i] @ y` for each of `size` new matrices."""
    make = _maker("bilinear_tensor_product", x, name)
    return _activated(
        F.bilinear(
            x,
            y,
            make([size, x.shape[1], y.shape[1]], param_attr),
            make([1, size], bias_attr, bias=True),
        ),
        act,
    )


@export
def row_conv(
    input: Tensor, future_context_size: int, param_attr: Any = None, act: str | None = None
) -> Tensor:
    """For [batch, time, features]: each step as a weighted sum of itself and those that follow."""
    weight = _maker("row_conv", input)([future_context_size + 1, input.shape[-1]], param_attr)
    return _activated(
        F.conv1d(
            input,
            weight.t().unsqueeze(1),
            padding=[0, future_context_size],
            groups=input.shape[-1],
            data_format="NLC",
        ),
        act,
    )


@export
def spectral_norm(
    weight: Tensor, dim: int = 0, power_iters: int = 1, eps: float = 1e-12, name: Name = None
) -> Tensor:
    """The weight divided by an estimate of its largest singular value."""
    return nn.SpectralNorm(weight.shape, dim, power_iters, eps, weight.dtype)(weight)


@export
def nce(
    input: Tensor,
    label: Tensor,
    num_total_classes: int,
    sample_weight: Tensor | None = None,
    param_attr: Any = None,
    bias_attr: Any = None,
    num_neg_samples: int | None = None,
    name: str | None = None,
    sampler: str = "uniform",
    custom_dist: Any = None,
    seed: int = 0,
    is_sparse: Hint[bool] = False,
) -> Tensor:
    """The noise-contrastive loss of each row. The noise follows `paddle.seed`."""
    if seed:
        raise unsupported("nce(seed=...)", "call paddle.seed instead")
    make, count = _maker("nce", input, name), num_neg_samples or 10
    weight, bias = (
        make([num_total_classes, input.shape[1]], param_attr),
        make([num_total_classes, 1], bias_attr, bias=True),
    )
    one_of(sampler, ("uniform", "log_uniform", "custom_dist"), "sampler")
    odds = (
        np.asarray(custom_dist)
        if sampler == "custom_dist"
        else np.ones(num_total_classes)
        if sampler == "uniform"
        else np.diff(np.log(np.arange(1, num_total_classes + 2)))
    )
    chances = from_host(odds / odds.sum(), input.dtype)
    noise = ops.searchsorted(
        chances.cumsum(), ops.rand([ops.shape(input)[0], count], input.dtype)
    ).clip(max=num_total_classes - 1)

    def scores(classes: Tensor) -> tuple[Tensor, Tensor]:
        logits = (weight[classes] * input.unsqueeze(1)).sum(-1)
        return F.sigmoid(logits if bias is None else logits + bias[classes, 0]), count * chances[
            classes
        ]

    (true, true_noise), (false, false_noise) = scores(label), scores(noise)
    cost = -(true / (true + true_noise)).log().sum(1, keepdim=True) - (
        false_noise / (false + false_noise)
    ).log().sum(1, keepdim=True)
    return cost if sample_weight is None else cost * sample_weight.reshape([-1, 1])
