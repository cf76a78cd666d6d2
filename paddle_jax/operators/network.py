"""The operators of neural network layers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import tensor as ops
from .._core.authoring.args import as_float, as_int, as_ints, as_number
from .._core.base.errors import unsupported
from .._core.base.hints import Hint
from .._core.engine.convert import from_host
from .._core.engine.tensor import Tensor
from .._core.graph.block import fold_key
from .._core.random.generator import key_data, next_key
from ..nn import functional as F
from ..nn.functional import formulas
from ..nn.functional.dropout import dropout_kernel
from ..nn.functional.namespaces import TENSORS
from ..nn.functional.recurrence import scan_kernel
from ..nn.functional.resize import interpolate_kernel
from ..nn.layer.norm import power_iteration
from .table import op, public, register

public(
    F,
    """pixel_shuffle pixel_unshuffle channel_shuffle temporal_shift: * X; unfold fold: * X -> Y;
    grid_sample: grid_sampler X Grid -> Output;
    affine_grid: * Theta OutputShape output_shape=out_shape -> Output; bilinear:
    bilinear_tensor_product X Y Weight Bias""",
)
Ints = Sequence[int]


def padding_of(paddings: Ints, algorithm: str) -> Any:
    return list(paddings) if algorithm == "EXPLICIT" else algorithm


def layout_of(data_format: str, x: Tensor) -> str:
    axes = {3: "L", 4: "HW", 5: "DHW"}.get(x.ndim, "")
    return f"N{axes}C" if data_format.endswith("C") and len(data_format) > 2 else f"NC{axes}"


@op("* Input Filter -> Output", also="conv3d depthwise_conv2d")
def convolution(
    input: Tensor,
    filter: Tensor,
    strides: Any = 1,
    paddings: Ints = (0,),
    padding_algorithm: str = "EXPLICIT",
    groups: int = 1,
    dilations: Any = 1,
    data_format: str = "NCHW",
) -> Tensor:
    convolve = F.conv2d if input.ndim == 4 else F.conv3d
    return convolve(
        input,
        filter,
        None,
        strides,
        padding_of(paddings, padding_algorithm),
        dilations,
        groups,
        layout_of(data_format, input),
    )


@op("* Input Filter -> Output")
def conv2d(
    input: Tensor,
    filter: Tensor,
    strides: Any = 1,
    paddings: Ints = (0,),
    padding_algorithm: str = "EXPLICIT",
    dilations: Any = 1,
    groups: int = 1,
    data_format: str = "NCHW",
) -> Tensor:
    return convolution(
        input, filter, strides, paddings, padding_algorithm, groups, dilations, data_format
    )


@op("* Input Filter -> Output", also="conv3d_transpose depthwise_conv2d_transpose")
def conv2d_transpose(
    x: Tensor,
    filter: Tensor,
    strides: Any = 1,
    paddings: Ints = (0,),
    output_padding: Ints = (),
    output_size: Any = (),
    padding_algorithm: str = "EXPLICIT",
    groups: int = 1,
    dilations: Any = 1,
    data_format: str = "NCHW",
) -> Tensor:
    convolve = F.conv2d_transpose if x.ndim == 4 else F.conv3d_transpose
    sized = len(output_size) > 0
    return convolve(
        x,
        filter,
        stride=strides,
        padding=padding_of(paddings, padding_algorithm),
        output_padding=0 if sized else list(output_padding) or 0,
        groups=groups,
        dilation=dilations,
        output_size=list(as_ints(output_size)) if sized else None,
        data_format=layout_of(data_format, x),
    )


@op(
    "* X Mean Variance Scale Bias data_layout=data_format -> Y MeanOut VarianceOut SavedMean "
    "SavedVariance",
    also="sync_batch_norm",
    writes="_ mean variance",
)
def batch_norm(
    x: Tensor,
    mean: Tensor,
    variance: Tensor,
    scale: Tensor | None = None,
    bias: Tensor | None = None,
    is_test: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    data_format: str = "NCHW",
    use_global_stats: bool = False,
    trainable_statistics: bool = False,
) -> tuple[Any, ...]:
    layout = layout_of(data_format, x)
    if use_global_stats or (is_test and not trainable_statistics):
        return (
            F.batch_norm(x, mean, variance, scale, bias, False, momentum, epsilon, layout),
            mean,
            variance,
            mean,
            variance,
            None,
        )
    mean, variance = mean.clone(), variance.clone()
    y = F.batch_norm(x, mean, variance, scale, bias, True, momentum, epsilon, layout)
    batch_mean, batch_variance = _moments(x.moveaxis(layout.index("C"), 0).flatten(1))
    return y, mean, variance, batch_mean, (batch_variance + epsilon).rsqrt(), None


def _moments(rows: Tensor) -> tuple[Tensor, Tensor]:
    _, mean, variance = formulas.moments(TENSORS, TENSORS.widened(rows.detach()), (-1,))
    return mean.squeeze(-1), variance.squeeze(-1)


@op("* X Scale Bias -> Y Mean Variance", shown=1)
def layer_norm(
    x: Tensor,
    scale: Tensor | None = None,
    bias: Tensor | None = None,
    epsilon: float = 1e-5,
    begin_norm_axis: int = 1,
) -> tuple[Tensor, ...]:
    rows = x.flatten(begin_norm_axis)
    scale, bias = (None if each is None else each.flatten() for each in (scale, bias))
    y = F.layer_norm(rows, rows.shape[-1:], scale, bias, epsilon)
    return y.reshape(ops.shape(x) if -1 in x.shape else x.shape), *_moments(rows)


@op("* X Scale Bias data_layout=data_format -> Y Mean Variance", shown=1)
def group_norm(
    x: Tensor,
    scale: Tensor | None = None,
    bias: Tensor | None = None,
    epsilon: float = 1e-5,
    groups: int = -1,
    data_format: str = "NCHW",
) -> tuple[Tensor, ...]:
    layout = layout_of(data_format, x)
    return F.group_norm(x, groups, epsilon, scale, bias, layout), *_moments(
        x.moveaxis(layout.index("C"), 1).reshape([0, groups, -1])
    )


@op("* X Scale Bias -> Y SavedMean SavedVariance", shown=1)
def instance_norm(
    x: Tensor, scale: Tensor | None = None, bias: Tensor | None = None, epsilon: float = 1e-5
) -> tuple[Tensor, ...]:
    planes = x.reshape([0, 0, -1])
    mean, variance = _moments(planes.flatten(0, 1))
    return (
        F.instance_norm(planes, weight=scale, bias=bias, eps=epsilon).reshape(ops.shape(x)),
        mean,
        (variance + epsilon).rsqrt(),
    )


@op("* X -> Out MidOut")
def lrn(
    x: Tensor,
    n: int = 5,
    k: float = 2.0,
    alpha: float = 1e-4,
    beta: float = 0.75,
    data_format: str = "NCHW",
) -> tuple[Tensor, Tensor]:
    axis = -1 if data_format == "NHWC" else 1
    energy = F.pad(x.square().moveaxis(axis, -1), [0] * (2 * x.ndim - 2) + [(n - 1) // 2, n // 2])
    middle = k + alpha * energy.unfold(-1, n, 1).sum(-1).moveaxis(-1, axis)
    return x * middle.pow(-beta), middle


@op("* X Seed dropout_prob=p dropout_implementation=mode -> Out Mask", shown=1)
def dropout(
    x: Tensor,
    seed_tensor: Tensor | None = None,
    p: Any = 0.5,
    is_test: bool = False,
    mode: str = "downgrade_in_infer",
    seed: int = 0,
    fix_seed: bool = False,
) -> tuple[Tensor, Tensor]:
    upscale, p = mode == "upscale_in_train", as_number(p)
    if is_test:
        return x.clone() if upscale else ops.scale(x, 1 - p), ops.ones_like(x, "uint8")
    if seed_tensor is not None:
        key = fold_key(from_host(key_data(0)), as_number(seed_tensor))
    else:
        key = from_host(key_data(seed)) if fix_seed else next_key()
    mask = dropout_kernel(ops.ones_like(x), key, p, axes=None, upscale=False)
    return dropout_kernel(x, key, p, axes=None, upscale=upscale), mask.astype("uint8")


@op()
def linear_v2(
    input: Tensor, weight: Tensor, bias: Tensor, transpose_weight: bool = False
) -> Tensor:
    return F.linear(input, weight.t() if transpose_weight else weight, bias)


def _interpolation(mode: str) -> Callable[..., Tensor]:
    def interpolate(
        x: Tensor,
        out_size: Any = None,
        size_tensor: Any = None,
        scale_tensor: Tensor | None = None,
        data_format: str = "NCHW",
        out_d: int = 0,
        out_h: int = 0,
        out_w: int = 0,
        scale: Any = (),
        interp_method: str = "",
        align_corners: bool = True,
        align_mode: int = 1,
    ) -> Tensor:
        rank = x.ndim - 2
        scales = (
            [as_float(each) for each in scale_tensor.flatten()]
            if scale_tensor is not None
            else [each for each in np.ravel(scale).tolist() if each > 0]
        )
        size = size_tensor or (
            out_size if out_size is not None else None if scales else [out_d, out_h, out_w][-rank:]
        )
        return interpolate_kernel(
            x,
            size=None if size is None else as_ints(size),
            scales=tuple(scales * (rank // len(scales))) if scales else None,
            mode=interp_method or mode,
            corners=align_corners,
            align_mode=align_mode,
            last=layout_of(data_format, x)[1] != "C",
        )

    return interpolate


for _mode in "nearest linear bilinear trilinear bicubic".split():
    register(
        f"{_mode}_interp",
        _interpolation(_mode),
        f"{_mode}_interp_v2,* X OutSize SizeTensor Scale data_layout=data_format",
    )


@op("* Input PreState WeightList SequenceLength -> Out DropoutState State", shown=3)
def rnn(
    x: Tensor,
    pre_state: Sequence[Tensor],
    weight_list: Sequence[Tensor],
    sequence_length: Tensor | None = None,
    dropout_state_in: Tensor | None = None,
    dropout_prob: float = 0.0,
    is_bidirec: bool = False,
    input_size: Hint[int] = 10,
    hidden_size: Hint[int] = 100,
    num_layers: int = 1,
    mode: str = "RNN_TANH",
    seed: int = 0,
    is_test: bool = False,
) -> tuple[Any, ...]:
    """The list holds two weights for each layer and direction, then as many biases."""
    directions, half, finals = 1 + is_bidirec, len(weight_list) // 2, []
    for layer in range(num_layers):
        outputs = []
        for at in range(layer * directions, (layer + 1) * directions):
            weights = [
                *weight_list[2 * at : 2 * at + 2],
                *weight_list[half + 2 * at : half + 2 * at + 2],
            ]
            output, *final = scan_kernel(
                x,
                sequence_length,
                *weights,
                None,
                *(each[at] for each in pre_state),
                mode=mode,
                reverse=bool(at % directions),
                time_major=True,
                zero_padding=True,
            )
            outputs.append(output)
            finals.append(final)
        x = ops.concat(outputs, -1)
        if layer < num_layers - 1 and seed:
            x, _ = dropout(x, None, dropout_prob, is_test, "upscale_in_train", seed + layer, True)
        elif layer < num_layers - 1:
            x = F.dropout(x, dropout_prob, training=not is_test)
    return x, dropout_state_in, [ops.stack(list(each)) for each in zip(*finals, strict=True)], None


@op()
def flash_attn(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    fixed_seed_offset: Tensor | None = None,
    attn_mask: Tensor | None = None,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    is_test: bool = False,
    rng_name: str = "",
) -> tuple[Any, ...]:
    if return_softmax or fixed_seed_offset is not None:
        raise unsupported(
            "flash_attn with return_softmax or fixed_seed_offset",
            "use nn.functional.flash_attention",
        )
    if rng_name and dropout and not is_test:
        raise unsupported("flash_attn(rng_name=...)", "call paddle.seed instead")
    return (
        F.scaled_dot_product_attention(q, k, v, attn_mask, dropout, causal, not is_test),
        None,
        None,
        None,
    )


@op("* X MaxLenTensor -> Y")
def sequence_mask(x: Tensor, maxlen: Any = -1, out_dtype: Any = "int64") -> Tensor:
    return F.sequence_mask(x, None if as_int(maxlen) == -1 else maxlen, out_dtype)


@op("* X")
def transfer_layout(x: Tensor, src_layout: int, dst_layout: int) -> Tensor:
    """Layout 1 is NHWC; the others have their channels first."""
    source, target = (-1 if each == 1 else 1 for each in (src_layout, dst_layout))
    return x.moveaxis(source, target).clone()


@op("* Weight U V")
def spectral_norm(
    weight: Tensor, u: Tensor, v: Tensor, dim: int = 0, power_iters: int = 1, eps: float = 1e-12
) -> Tensor:
    unit = functools.partial(F.normalize, axis=0, epsilon=eps)
    return power_iteration(weight, u.detach(), v.detach(), dim, power_iters, unit)[0]
