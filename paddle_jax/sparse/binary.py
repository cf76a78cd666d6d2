"""Elementwise arithmetic of two tensors."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from .. import tensor as ops
from .._core.authoring.api import api
from .._core.authoring.args import Name
from .._core.base.errors import require, unimplemented
from .._core.engine.tensor import Tensor
from .tensor import SparseTensor, coordinates_of, flat_positions, sparse_operand, values_at


def _combined(function: Callable[[Any, Any], Tensor], x: Any, y: Any) -> Any:
    """`function` wherever either stores a value."""
    x = sparse_operand(x, function.__name__)
    if not isinstance(y, SparseTensor):
        if isinstance(y, Tensor) and y.ndim == 1 and x.dense_dim() == 1:
            return x.holding(function(x.entries, y))
        require(
            not isinstance(y, Tensor),
            f"sparse.{function.__name__} takes two sparse tensors",
            unimplemented,
        )
        return x.holding(function(x.entries, ops.full([], y, x.dtype)))
    require(
        x.shape == y.shape and x.csr == y.csr,
        f"the operands must have one shape and one form, got {x.shape} and {y.shape}",
    )
    sizes = x.shape[: x.sparse_dim()]
    if function is ops.divide:  # 0 / 0 is not 0, so every element is stored.
        positions = ops.arange(math.prod(sizes))
    else:
        positions = ops.unique(
            ops.concat([flat_positions(each.coordinates, sizes) for each in (x, y)])
        )
    coordinates = coordinates_of(positions, sizes)
    entries = function(values_at(x, coordinates), values_at(y, coordinates).astype(x.dtype))
    return SparseTensor(coordinates.astype(x.coordinates.dtype), entries, x.shape, x.csr, True)


@api
def add(x: Tensor, y: Tensor, name: Name = None) -> SparseTensor:
    """x + y."""
    return _combined(ops.add, x, y)


@api
def subtract(x: Tensor, y: Tensor, name: Name = None) -> SparseTensor:
    """x - y."""
    return _combined(ops.subtract, x, y)


@api
def multiply(x: Tensor, y: Any, name: Name = None) -> SparseTensor:
    """x * y, where y may be a number."""
    return _combined(ops.multiply, x, y)


@api
def divide(x: Tensor, y: Any, name: Name = None) -> SparseTensor:
    """x / y, where y may be a number."""
    return _combined(ops.divide, x, y)


@api
def is_same_shape(x: Tensor, y: Tensor) -> bool:
    """Whether the shapes are equal, in whichever forms."""
    return x.shape == y.shape


@api
def mask_as(x: Tensor, mask: Tensor, name: Name = None) -> SparseTensor:
    """The elements of a dense tensor at which `mask` stores a value."""
    pattern = sparse_operand(mask, "mask_as")
    require(x.shape == mask.shape, f"x has shape {x.shape}, but the mask has {mask.shape}")
    return pattern.holding(values_at(x, pattern.coordinates))
