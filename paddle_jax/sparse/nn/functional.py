"""Activations, convolutions, pooling and attention on sparse tensors."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax import Array, lax

from ... import tensor as ops
from ..._core.authoring.api import api, declared
from ..._core.authoring.args import Name, spread
from ..._core.base.errors import require, unsupported
from ..._core.base.hints import Hint
from ..._core.base.spec import Spec
from ..._core.engine.kernel import host_kernel, kernel
from ..._core.engine.tensor import Tensor
from ...nn import functional as dense
from ...nn.functional import formulas
from ...nn.functional.layout import as_padding, settled_pads, window_counts
from ...nn.functional.namespaces import JAX
from ..products import masked_matmul, matmul
from ..structure import reshape
from ..tensor import SparseTensor, coalesced, flat_positions, merged, sparse_operand


def _on_values(x: Tensor, function: Callable[..., Tensor], *settings: Any) -> SparseTensor:
    x = coalesced(sparse_operand(x, function.__name__))
    return x.holding(function(x.entries, *settings))


@api
def relu(x: Tensor, name: Name = None) -> SparseTensor:
    """`relu` of the stored values."""
    return _on_values(x, dense.relu)


@api
def relu6(x: Tensor, name: Name = None) -> SparseTensor:
    """`relu6` of the stored values."""
    return _on_values(x, dense.relu6)


@api
def leaky_relu(x: Tensor, negative_slope: float = 0.01, name: Name = None) -> SparseTensor:
    """`leaky_relu` of the stored values."""
    return _on_values(x, dense.leaky_relu, negative_slope)


_BY_GROUP = JAX._replace(
    peak=lambda x, groups: lax.stop_gradient(jax.ops.segment_max(x, groups, len(groups)))[groups],
    sum=lambda x, groups: jax.ops.segment_sum(x, groups, len(groups))[groups],
    floored=lambda shifted: shifted,
)


@kernel
def _softmax_by_group(entries: Array, groups: Array) -> Array:
    return formulas.softmax(_BY_GROUP, entries, groups)


@api
def softmax(x: Tensor, axis: int = -1, name: Name = None) -> SparseTensor:
    """A softmax over the stored values only."""
    x = coalesced(sparse_operand(x, "softmax"))
    axis, count = axis % x.ndim, x.sparse_dim()
    if axis >= count:
        return x.holding(dense.softmax(x.entries, axis - count + 1))
    others = x.coordinates * ops.to_tensor(
        [[each != axis] for each in range(count)], x.coordinates.dtype
    )
    return x.holding(
        _softmax_by_group(
            x.entries, ops.unique(flat_positions(others, x.shape[:count]), return_inverse=True)[1]
        )
    )


@api
def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    sparse_mask: Tensor,
    key_padding_mask: Tensor | None = None,
    attn_mask: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """Attention of [batch, heads, length, width] tensors between the pairs in `sparse_mask`.

    A zero in either dense mask removes a pair.
    """
    scores = masked_matmul(
        query.flatten(0, 1) * query.shape[-1] ** -0.5,
        key.flatten(0, 1).mT,
        reshape(sparse_mask, [-1, query.shape[2], key.shape[2]]),
    )
    head, row, column = scores.coordinates.unbind()
    entries = scores.entries
    for mask, first in ((key_padding_mask, head // query.shape[1]), (attn_mask, row)):
        if mask is not None:
            entries = entries.masked_fill(mask[first, column] == 0, -math.inf)
    return matmul(softmax(scores.holding(entries)), value.flatten(0, 1)).reshape(
        [*query.shape[:3], -1]
    )


def _table_specs(coordinates: Spec, *, window: tuple[int, ...], **_: Any) -> tuple[Spec, Spec]:
    return Spec((coordinates.shape[0], -1), coordinates.dtype), Spec(
        (-1, math.prod(window)), np.dtype(np.int64)
    )


@host_kernel(_table_specs)
def _neighbours(
    coordinates: Any,
    *,
    window: Any,
    strides: Any,
    pads: Any,
    dilations: Any,
    sizes: Any,
    same: bool,
) -> tuple[Any, Any]:
    """The coordinates of the outputs, and for each the input under each tap; -1 is none."""
    taps = np.indices(window).reshape(len(window), -1).T * dilations
    places, rest = np.divmod(coordinates[1:].T[:, None] + pads - taps, strides)
    source, tap = np.nonzero(((rest == 0) & (places >= 0) & (places < sizes[1:])).all(-1))
    reached = np.ravel_multi_index((coordinates[0, source], *places[source, tap].T), sizes)
    outputs = np.ravel_multi_index(coordinates, sizes) if same else np.unique(reached)
    kept = np.isin(reached, outputs)
    table = np.full((len(outputs), len(taps)), -1)
    table[np.searchsorted(outputs, reached[kept]), tap[kept]] = source[kept]
    return np.array(np.unravel_index(outputs, sizes), coordinates.dtype), table


def _windows(
    x: Tensor,
    window: Any,
    stride: Any,
    padding: Any,
    dilation: Any,
    data_format: str,
    fill: float,
    same: bool = False,
) -> tuple[SparseTensor, Tensor]:
    """The output's pattern, and the [outputs, taps, channels] values under its windows."""
    x = coalesced(sparse_operand(x, "convolution"))
    rank = x.ndim - 2
    if not x.dense_dim():
        rows = dense.one_hot(x.coordinates[-1], x.shape[-1]).astype(x.dtype) * x.entries.unsqueeze(
            1
        )
        x = merged(x.coordinates[:-1], rows, x.shape)
    require(
        data_format == f"N{'DHW'[-rank:]}C" and x.dense_dim() == 1,
        f"sparse windows take channels last, as the one dense axis; got {data_format}",
        ValueError,
    )
    window, strides, dilations = (
        spread(each, rank, "a window setting") for each in (window, stride, dilation)
    )
    reach = [(size - 1) * step + 1 for size, step in zip(window, dilations, strict=True)]
    if same:
        strides, pads = (1,) * rank, [(each // 2, (each - 1) // 2) for each in reach]
    else:
        pads = settled_pads(as_padding(padding, rank, True), x.shape[1:-1], window, strides)  # type: ignore[assignment]
    sizes = (x.shape[0], *window_counts(x.shape[1:-1], window, strides, tuple(pads), dilations))
    coordinates, table = _neighbours(
        x.coordinates,
        window=window,
        strides=strides,
        pads=tuple(low for low, _ in pads),
        dilations=dilations,
        sizes=sizes,
        same=same,
    )
    values = ops.concat([x.entries, ops.full([1, x.shape[-1]], fill, x.dtype)])[table]
    return SparseTensor(coordinates, values, [*sizes, x.shape[-1]], coalesced=True), values


def _convolution(name: str, rank: int, same: bool) -> Callable[..., SparseTensor]:
    def public(
        x: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        data_format: str = f"N{'DHW'[-rank:]}C",
        key: Hint[str | None] = None,
        name: Name = None,
    ) -> SparseTensor:
        require(groups == 1, "sparse convolutions take groups=1 only", AssertionError)
        require(
            x.ndim == weight.ndim == rank + 2 and x.shape[-1] == weight.shape[-2],
            f"a filter of shape {weight.shape} does not fit an input of shape {x.shape}",
            ValueError,
        )
        pattern, values = _windows(
            x, weight.shape[:-2], stride, padding, dilation, data_format, 0, same
        )
        return pattern.holding(dense.linear(values.flatten(1), weight.flatten(0, -2), bias))

    if not same:
        signature = inspect.signature(public)
        vars(public)["__signature__"] = signature.replace(
            parameters=[each for each in signature.parameters.values() if each.name != "key"]
        )
    doc = (
        "A convolution, kept only where the input stores values."
        if same
        else "A convolution of a sparse, channels-last tensor."
    )
    return declared(public, name, __name__, doc, also=f"{name}_igemm" if same else "")


conv2d, conv3d = _convolution("conv2d", 2, False), _convolution("conv3d", 3, False)
subm_conv2d, subm_conv3d = (
    _convolution("subm_conv2d", 2, True),
    _convolution("subm_conv3d", 3, True),
)


@api
def max_pool3d(
    x: Tensor,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    data_format: str = "NDHWC",
    name: Name = None,
) -> SparseTensor:
    """The largest stored value in each window that has one."""
    if ceil_mode:
        raise unsupported("sparse max_pool3d(ceil_mode=True)", "pad the input instead")
    pattern, values = _windows(
        x, kernel_size, stride or kernel_size, padding, 1, data_format, -math.inf
    )
    return pattern.holding(values.max(1))
