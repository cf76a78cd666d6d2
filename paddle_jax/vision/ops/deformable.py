"""Convolution whose taps move by learned offsets."""

from __future__ import annotations

import itertools
import math
import operator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from paddle_jax import nn
from paddle_jax._core.authoring.api import api
from paddle_jax._core.authoring.args import Name, spread
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.namespace import export
from paddle_jax._core.base.spec import Spec
from paddle_jax._core.engine.kernel import kernel
from paddle_jax._core.engine.tensor import Tensor
from paddle_jax.nn import initializer as init


def _deformed_spec(x: Spec, offset: Spec, weight: Spec, *_: Any, **__: Any) -> Spec:
    return Spec((x.shape[0], weight.shape[0], *offset.shape[2:]), x.dtype)


@kernel(name="deformable_conv", residuals=True, infer=_deformed_spec)
def _deform(
    x: Array,
    offset: Array,
    weight: Array,
    mask: Array | None,
    *,
    stride: Any,
    padding: Any,
    dilation: Any,
    parts: int,
    groups: int,
) -> Array:
    batch, channels, height, width = x.shape
    window = weight.shape[2:]
    size = [
        (x.shape[2 + at] + 2 * padding[at] - dilation[at] * (window[at] - 1) - 1) // stride[at] + 1
        for at in (0, 1)
    ]
    taps = math.prod(window)
    require(
        channels == weight.shape[1] * groups and channels % parts == 0,
        f"{channels} channels do not fit the weight {weight.shape} in {groups} groups",
    )
    require(
        list(offset.shape[1:]) == [2 * parts * taps, *size],
        f"offset must have the shape [N, {2 * parts * taps}, {size[0]}, {size[1]}], got "
        f"{offset.shape}",
    )
    offset = offset.reshape(batch, parts, taps, 2, *size)
    tap, spot = np.indices(window).reshape(2, taps, 1, 1), jnp.indices(size)
    rows, columns = (
        offset[:, :, :, at]
        + (tap[at] * dilation[at] + spot[at] * stride[at] - padding[at]).astype(x.dtype)
        for at in (0, 1)
    )
    planes = x.reshape(batch, parts, channels // parts, height * width).swapaxes(2, 3)
    sampled: Any = 0
    for down, right in itertools.product((0, 1), repeat=2):
        row, column = jnp.floor(rows) + down, jnp.floor(columns) + right
        share = (rows - row + 1 if down else row + 1 - rows) * (
            columns - column + 1 if right else column + 1 - columns
        )
        share = jnp.where((row >= 0) & (row < height) & (column >= 0) & (column < width), share, 0)
        index = row.clip(0, height - 1).astype(jnp.int32) * width + column.clip(
            0, width - 1
        ).astype(jnp.int32)
        sampled += jax.vmap(jax.vmap(operator.getitem))(planes, index) * share[..., None]
    if mask is not None:
        sampled *= mask.reshape(batch, parts, taps, *size, 1)
    sampled = jnp.moveaxis(sampled, 1, -2).reshape(batch, taps, *size, groups, channels // groups)
    filters = weight.reshape(groups, weight.shape[0] // groups, weight.shape[1], taps)
    return jnp.einsum("nthwgc,goct->ngohw", sampled, filters).reshape(batch, weight.shape[0], *size)


@api
def deform_conv2d(
    x: Tensor,
    offset: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    deformable_groups: int = 1,
    groups: int = 1,
    mask: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """Deformable convolution; version 2 if `mask` is given."""
    require(x.ndim == offset.ndim == weight.ndim == 4, "deform_conv2d takes 4-D tensors")
    out = _deform(
        x,
        offset,
        weight,
        mask,
        stride=spread(stride, 2, "stride"),
        padding=spread(padding, 2, "padding"),
        dilation=spread(dilation, 2, "dilation"),
        parts=deformable_groups,
        groups=groups,
    )
    return out if bias is None else out + bias.reshape([-1, 1, 1])


@export
class DeformConv2D(nn.Layer):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        deformable_groups: int = 1,
        groups: int = 1,
        weight_attr: Any = None,
        bias_attr: Any = None,
    ) -> None:
        super().__init__()
        require(in_channels % groups == 0, "in_channels must be divisible by groups")
        self._in_channels, self._out_channels, self._kernel_size = (
            in_channels,
            out_channels,
            list(spread(kernel_size, 2, "kernel_size")),
        )
        self._stride, self._padding, self._dilation, self._deformable_groups, self._groups = (
            stride,
            padding,
            dilation,
            deformable_groups,
            groups,
        )
        first = init.Normal(0.0, math.sqrt(2 / (in_channels * math.prod(self._kernel_size))))
        self.weight = self.create_parameter(
            [out_channels, in_channels // groups, *self._kernel_size],
            weight_attr,
            default_initializer=first,
        )
        self.bias = self.create_parameter([out_channels], bias_attr, is_bias=True)

    def forward(self, x: Tensor, offset: Tensor, mask: Tensor | None = None) -> Tensor:
        return deform_conv2d(
            x,
            offset,
            self.weight,
            self.bias,
            self._stride,
            self._padding,
            self._dilation,
            self._deformable_groups,
            self._groups,
            mask,
        )
