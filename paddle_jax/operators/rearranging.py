"""Operators that reshape, join, cut and index."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import tensor as ops
from .._core.authoring.args import as_ints
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from ..tensor.array import TensorArray
from .table import op, public, register

public(
    ops,
    """reshape: reshape2,reshape X ShapeTensor Shape=shape; flatten: flatten_contiguous_range X;
    concat: * X AxisTensor;
    squeeze: squeeze2,squeeze X axes=axis;
    unsqueeze: unsqueeze2,unsqueeze X axes=axis AxesTensorList=axis AxesTensor=axis;
    transpose: transpose2,transpose X axis=perm; stack: * X -> Y; unbind flip tril triu
    broadcast_tensors: * X; reverse=flip: * X;
    expand: expand_v2 X expand_shapes_tensor Shape=shape; tile: * X repeat_times_tensor
    RepeatTimes=repeat_times;
    roll: * X ShiftsTensor; gather: * X Index Axis; gather_nd index_sample: * X Index; index_select:
    * X Index dim=axis;
    scatter: * X Ids Updates; scatter_nd_add: * X Index Updates; masked_select: * X Mask -> Y;
    index_put;
    diag: diag_v2 X; diagonal diag_embed: * Input; fill_diagonal_tensor: * X Y; multiplex: * X Ids;
    shard_index: * X;
    crop: crop_tensor X ShapeTensor OffsetsTensor Shape=shape Offsets=offsets; as_strided""",
)
public(
    F,
    "one_hot: one_hot_v2 X depth=num_classes depth_tensor=num_classes; gather_tree: * Ids Parents",
)

_BOUNDS = "StartsTensorList=starts EndsTensorList=ends StartsTensor=starts EndsTensor=ends"


@op("* Input", also="shape64")
def shape(input: Tensor) -> Tensor:
    return ops.shape(input)


register("shape", lambda input: shape(input).astype("int32"), "* Input")


@op("expand_as_v2 X Y")
def expand_as(x: Tensor, y: Tensor | None = None, target_shape: Sequence[int] = ()) -> Tensor:
    return x.expand(target_shape) if y is None else x.expand_as(y)


@op("* X SectionsTensorList AxisTensor")
def split(x: Tensor, sections: Any = (), axis: Any = 0, *, num: int = 0) -> list[Tensor]:
    return list(
        ops.split(x, num or (list(sections) if isinstance(sections, Tensor) else sections), axis)
    )


@op()
def split_with_num(x: Tensor, num: int, axis: Any) -> list[Tensor]:
    return list(ops.split(x, num, axis))


@op("* X -> Y")
def unstack(x: Tensor, axis: int = 0, num: int = 0) -> list[Tensor]:
    return list(ops.unstack(x, axis, num or None))


@op("* X")
def meshgrid(inputs: Sequence[Tensor]) -> list[Tensor]:
    return list(ops.meshgrid(*inputs))


@op("* X")
def tril_triu(x: Tensor, diagonal: int = 0, lower: bool = True) -> Tensor:
    return (ops.tril if lower else ops.triu)(x, diagonal)


@op(f"* Input {_BOUNDS}")
def slice_(
    input: Tensor,
    axes: Sequence[int],
    starts: Any,
    ends: Any,
    infer_flags: Hint[Any] = (),
    decrease_axis: Sequence[int] = (),
) -> Tensor:
    if not decrease_axis:
        return ops.slice(input, axes, starts, ends)
    # By position, since a graph cannot tell that computed bounds are one apart.
    index: list[Any] = [slice(None)] * input.ndim
    for at, (axis, start, end) in enumerate(zip(axes, as_ints(starts), as_ints(ends), strict=True)):
        if axis in decrease_axis:
            index[axis] = start if isinstance(start, int) else starts[at].reshape([])
        else:
            known = isinstance(start, int) and isinstance(end, int)
            index[axis] = slice(start, end) if known else slice(starts[at], ends[at])
    return input[tuple(index)]


def _without(x: Tensor, axes: Sequence[int]) -> Tensor:
    # Indexing, as `squeeze` would keep an axis whose size is not known yet.
    return x[tuple(0 if axis in axes else slice(None) for axis in range(x.ndim))] if axes else x


@op(f"* Input {_BOUNDS} StridesTensorList=strides StridesTensor=strides")
def strided_slice(
    x: Tensor,
    axes: Sequence[int],
    starts: Any,
    ends: Any,
    strides: Any,
    *,
    decrease_axis: Sequence[int] = (),
) -> Tensor:
    return _without(ops.strided_slice(x, axes, starts, ends, strides), decrease_axis)


@op("flatten2 X")
def flatten_to_matrix(x: Tensor, axis: int = 1) -> Tensor:
    return x.unsqueeze([0, -1]).flatten(0, axis).flatten(1)


@op()
def index_select_strided(x: Tensor, index: int, axis: int = 0) -> Tensor:
    return x[(slice(None),) * (axis % x.ndim) + (index,)]


@op()
def set_value_with_tensor(
    x: Tensor,
    values: Tensor,
    starts: Any,
    ends: Any,
    steps: Any,
    axes: Sequence[int],
    decrease_axes: Sequence[int],
    none_axes: Sequence[int],
) -> Tensor:
    index: list[Any] = [slice(None)] * x.ndim
    for at, axis in enumerate(axes):
        index[axis] = (
            starts[at] if axis in decrease_axes else slice(starts[at], ends[at], steps[at])
        )
    for axis in none_axes:
        index.insert(axis, None)
    result = x.clone()
    result[tuple(index)] = values
    return result


@op()
def set_value(
    x: Tensor,
    starts: Any,
    ends: Any,
    steps: Any,
    axes: Sequence[int],
    decrease_axes: Sequence[int],
    none_axes: Sequence[int],
    shape: Sequence[int],
    values: Sequence[Any],
) -> Tensor:
    value = ops.to_tensor(np.reshape(values, shape if len(values) > 1 else []), x.dtype)
    return set_value_with_tensor(x, value, starts, ends, steps, axes, decrease_axes, none_axes)


@op("* Input Index Axis=axis -> Result")
def take_along_axis(arr: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    return ops.take_along_axis(arr, indices, axis, False)


@op("* Input Index Value Axis=axis Reduce=reduce Include_self=include_self -> Result")
def put_along_axis(
    arr: Tensor,
    indices: Tensor,
    values: Tensor,
    axis: int = 0,
    reduce: str = "assign",
    include_self: bool = True,
) -> Tensor:
    return ops.put_along_axis(arr, indices, values, axis, reduce, include_self, False)


@op("* X Index AddValue")
def index_add(x: Tensor, index: Tensor, add_value: Tensor, axis: int = 0) -> Tensor:
    return ops.index_add(x, index, axis, add_value)


@op(
    "repeat_interleave X Repeats RepeatsTensor=repeats dim=axis",
    also="repeat_interleave_with_tensor_index",
)
def repeat_interleave(x: Tensor, repeats: Any, axis: int = 0, output_size: int = -1) -> Tensor:
    return ops.repeat_interleave(
        x, repeats, axis, output_size=None if output_size < 0 else output_size
    )


@op("* X")
def fill_diagonal(x: Tensor, value: float = 0, offset: int = 0, wrap: bool = False) -> Tensor:
    return x.clone().fill_diagonal_(value, offset, wrap)


@op("* X")
def pad(x: Tensor, paddings: Sequence[int], pad_value: Any = 0.0) -> Tensor:
    return F.pad(x, list(paddings), value=pad_value)


@op("* X Paddings value=pad_value")
def pad3d(
    x: Tensor,
    paddings: Any,
    mode: str = "constant",
    pad_value: float = 0.0,
    data_format: str = "NCDHW",
) -> Tensor:
    return F.pad(x, paddings, mode, pad_value, data_format)


@op()
def create_array(dtype: Any) -> TensorArray:
    return ops.create_array(dtype)


@op()
def array_write(array: TensorArray, x: Tensor, i: Tensor) -> TensorArray:
    return ops.array_write(x, i, array)


public(ops, "array_read array_length")


@op()
def array_to_tensor(x: TensorArray, axis: int, use_stack: bool) -> tuple[Tensor, None]:
    if x.rows is None:
        return (ops.stack if use_stack else ops.concat)(list(x), axis), None
    axis %= x.rows.ndim - (not use_stack)
    moved = x.rows.moveaxis(0, axis)
    return moved if use_stack else moved.flatten(axis, axis + 1), None


@op()
def slice_array_dense(input: TensorArray, starts: Any) -> Tensor:
    return ops.array_read(input, starts[0])


@op("* X")
def shuffle_channel(x: Tensor, group: int = 1) -> Tensor:
    return F.channel_shuffle(x, group)


def _columns(x: Sequence[Tensor], start_index: int, length: int) -> list[Tensor]:
    tails = [each[:, start_index:] for each in x]
    return tails if length < 0 else [each[:, :length] for each in tails]


@op("* X")
def partial_concat(x: Sequence[Tensor], start_index: int = 0, length: int = -1) -> Tensor:
    return ops.concat(_columns(x, start_index, length), 1)


@op("* X")
def partial_sum(x: Sequence[Tensor], start_index: int = 0, length: int = -1) -> Tensor:
    return ops.add_n(_columns(x, start_index, length))


@op(
    f"""set_value Input ValueTensor {_BOUNDS} StepsTensorList=steps bool_values=values
    fp16_values=values fp32_values=values fp64_values=values int32_values=values
    int64_values=values"""
)
def legacy_set_value(
    x: Tensor,
    value: Tensor | None = None,
    starts: Any = (),
    ends: Any = (),
    steps: Any = (),
    axes: Sequence[int] = (),
    decrease_axes: Sequence[int] = (),
    none_axes: Sequence[int] = (),
    shape: Sequence[int] = (),
    values: Sequence[Any] = (),
    dtype: Hint[Any] = None,
) -> Tensor:
    where = starts, ends, steps or [1] * len(axes), axes, decrease_axes, none_axes
    if value is None:
        return set_value(x, *where, shape, values)
    return set_value_with_tensor(x, value, *where)


@op("* X Paddings")
def pad2d(
    x: Tensor,
    paddings: Any,
    mode: str = "constant",
    pad_value: float = 0.0,
    data_format: str = "NCHW",
) -> Tensor:
    """`paddings` are top, bottom, left and right."""
    top, bottom, left, right = as_ints(paddings)
    mode = "replicate" if mode == "edge" else mode
    return F.pad(x, [left, right, top, bottom], mode, pad_value, data_format)


@op("expand X expand_times_tensor ExpandTimes=expand_times")
def legacy_expand(x: Tensor, expand_times: Any) -> Tensor:
    return ops.tile(x, expand_times)


@op("index_put x indices value -> out")
def legacy_index_put(
    x: Tensor, indices: Sequence[Tensor], value: Tensor, accumulate: bool = False
) -> Tensor:
    return ops.index_put(x, indices, value, accumulate)
