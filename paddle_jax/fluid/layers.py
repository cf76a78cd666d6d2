"""The functions of `fluid.layers` whose names or parameters have changed since."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .. import tensor as ops
from .._core.authoring.args import Name
from .._core.base.hints import Hint
from .._core.base.namespace import lazy_attributes
from .._core.engine.tensor import Tensor
from ..static import data as _data


def concat(input: Sequence[Tensor], axis: Any = 0, name: Name = None) -> Tensor:
    return ops.concat(input, axis)


def fill_constant(
    shape: Any,
    dtype: Any,
    value: Any,
    force_cpu: Hint[bool] = False,
    out: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    return ops.assign(ops.full(shape, value, dtype), out)


def data(
    name: str, shape: Sequence[int], append_batch_size: bool = True, dtype: Any = "float32"
) -> Tensor:
    batched = append_batch_size and all(size not in (None, -1) for size in shape)
    return _data(name, [-1, *shape] if batched else shape, dtype)


def _reduction(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def reduce(input: Tensor, dim: Any = None, keep_dim: bool = False, name: Name = None) -> Tensor:
        return function(input, axis=dim, keepdim=keep_dim)

    return reduce


reduce_sum, reduce_mean, reduce_max, reduce_min, reduce_prod = map(
    _reduction,  # type: ignore[arg-type]
    (ops.sum, ops.mean, ops.max, ops.min, ops.prod),
)
assign, cast, reshape, transpose, mean, scale = (
    ops.assign,
    ops.cast,
    ops.reshape,
    ops.transpose,
    ops.mean,
    ops.scale,
)
__getattr__ = lazy_attributes(__name__)
