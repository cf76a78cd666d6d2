"""The operators of neural network layers."""

from __future__ import annotations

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
from .table import op, public, register

public(
    F,
    """pixel_shuffle pixel_unshuffle channel_shuffle temporal_shift: * X; unfold fold: * X -> Y;
    grid_sample: grid_sampler X Grid -> Output;
    affine_grid: * Theta OutputShape output_shape=out_shape -> Output; bilinear:
    bilinear_tensor_product X Y Weight Bias""",
)
Ints = Sequence[int]


def _padding(paddings: Ints, algorithm: str) -> Any:
    return list(paddings) if algorithm == "EXPLICIT" else algorithm


def _layout(data_format: str, x: Tensor) -> str:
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
        _padding(paddings, padding_algorithm),
        dilations,
        groups,
        _layout(data_format, input),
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
        padding=_padding(paddings, padding_algorithm),
        output_padding=0 if sized else list(output_padding) or 0,
        groups=groups,
        dilation=dilations,
        output_size=list(as_ints(output_size)) if sized else None,
        data_format=_layout(data_format, x),
    )


@op("* X ksize=kernel_size", also="pool3d")
def pool2d(
    x: Tensor,
    kernel_size: Any,
    strides: Any = 1,
    paddings: Ints = (0,),
    ceil_mode: bool = False,
    exclusive: bool = True,
    data_format: str = "NCHW",
    pooling_type: str = "max",
    global_pooling: bool = False,
    adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT",
) -> Tensor:
    rank, layout = x.ndim - 2, _layout(data_format, x)
    size = [1] * rank if global_pooling else list(as_ints(kernel_size))
    if adaptive or global_pooling:
        last = layout[1] != "C"
        pooled = getattr(F, f"adaptive_{pooling_type}_pool{rank}d")(
            x.moveaxis(-1, 1) if last else x, size
        )
        return pooled.moveaxis(1, -1) if last else pooled
    extra = {"exclusive": exclusive} if pooling_type == "avg" else {}
    padding = 0 if padding_algorithm == "VALID" else _padding(paddings, padding_algorithm)
    return getattr(F, f"{pooling_type}_pool{rank}d")(
        x, size, strides, padding, ceil_mode=ceil_mode, data_format=layout, **extra
    )


@op("* X ksize=kernel_size -> Out Mask", also="max_pool3d_with_index")
def max_pool2d_with_index(
    x: Tensor,
    kernel_size: Ints,
    strides: Any = 1,
    paddings: Ints = (0,),
    global_pooling: bool = False,
    adaptive: bool = False,
    ceil_mode: bool = False,
) -> Any:
    rank = x.ndim - 2
    if adaptive or global_pooling:
        return tuple(
            getattr(F, f"adaptive_max_pool{rank}d")(x, 1 if global_pooling else kernel_size, True)
        )
    return tuple(
        getattr(F, f"max_pool{rank}d")(x, kernel_size, strides, list(paddings), True, ceil_mode)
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
    layout = _layout(data_format, x)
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
    layout = _layout(data_format, x)
    return F.group_norm(x, groups, epsilon, scale, bias, layout), *_moments(
        x.moveaxis(layout.index("C"), 1).reshape([0, groups, -1])
    )


@op("* X Scale Bias -> Y SavedMean SavedVariance", shown=1)
def instance_norm(
    x: Tensor, scale: Tensor | None = None, bias: Tensor | None = None, epsilon: float = 1e-5
) -> tuple[Tensor, ...]:
    mean, variance = _moments(x.flatten(2).flatten(0, 1))
    return (
        F.instance_norm(x, weight=scale, bias=bias, eps=epsilon),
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


@op("lookup_table_v2 Ids W is_sparse=sparse")
def embedding(x: Tensor, weight: Tensor, padding_idx: int = -1, sparse: bool = False) -> Tensor:
    return F.embedding(x, weight, None if padding_idx == -1 else padding_idx, sparse=sparse)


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
            last=_layout(data_format, x)[1] != "C",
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


@op("* X Indices paddings=padding", also="unpool3d")
def unpool(
    x: Tensor,
    indices: Tensor,
    ksize: Any,
    strides: Any,
    padding: Any,
    output_size: Any = None,
    data_format: str = "NCHW",
) -> Tensor:
    function = F.max_unpool3d if x.ndim == 5 else F.max_unpool2d
    return function(
        x,
        indices,
        ksize,
        strides,
        padding,
        data_format,
        output_size if output_size is None else as_ints(output_size),
    )
