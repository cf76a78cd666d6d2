"""Paddle's type promotion, which is much stricter than JAX's."""

from __future__ import annotations

import functools
from typing import Any

import jax.numpy as jnp
import numpy as np

from ..base.dtype import BY_NUMPY, DType, complex_of, float32, int64
from ..base.errors import invalid_type
from ..engine.basics import cast_to
from ..engine.convert import from_host
from ..engine.tensor import Tensor
from .args import bad_type

_RANK = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}
_NUMBER_RANK = {bool: 0, int: 1, float: 2, complex: 3}


@functools.cache
def wider(first: DType, second: DType) -> DType:
    """The dtype that holds both, whether or not Paddle would mix them."""
    low, high = sorted((first, second), key=lambda dtype: _RANK[dtype.kind])
    if _RANK[low.kind] < min(2, _RANK[high.kind]):
        return high
    return BY_NUMPY[np.dtype(jnp.promote_types(low.np, high.np))]


def common_dtype(x: Tensor, y: Tensor, op: str) -> DType:
    first, second = x.dtype, y.dtype
    if first is second:
        return first
    if first.is_complex or second.is_complex or x.ndim == y.ndim == 0:
        return wider(first, second)
    if x.ndim == 0 or y.ndim == 0:
        same_kind = _RANK[first.kind] == _RANK[second.kind]
        return (first if x.ndim else second) if same_kind else wider(first, second)
    if first.is_floating_point and second.is_floating_point:
        return wider(first, second)
    raise invalid_type(
        f"{op} got {first.label}{list(x.shape)} and {second.label}{list(y.shape)}. Type promotion "
        "only mixes floating-point and complex tensors; convert one with astype()."
    )


def promote(x: Any, y: Any, op: str) -> tuple[Any, Any]:
    """The operands of a binary op, in one dtype. One may be a number or a NumPy array.

    A number stays a Python number, which JAX converts to the tensor's dtype in the kernel.
    """
    if isinstance(x, Tensor):
        if not isinstance(y, Tensor):
            return _with_other(x, y, op)
        if x._value.dtype == y._value.dtype:
            return x, y
        dtype = common_dtype(x, y, op)
        return cast_to(x, dtype), cast_to(y, dtype)
    if not isinstance(y, Tensor):
        raise bad_type(f"{op} needs a Tensor, got {type(x).__name__} and {type(y).__name__}")
    return _with_other(y, x, op)[::-1]


def _with_other(tensor: Tensor, other: Any, op: str) -> tuple[Any, Any]:
    if isinstance(other, np.ndarray):
        return promote(tensor, from_host(other), op)
    number = other.item() if isinstance(other, np.generic) else other
    rank = _NUMBER_RANK.get(type(number))
    if rank is None:
        kinds = [kind for kind in _NUMBER_RANK if isinstance(number, kind)]
        if not kinds:
            raise invalid_type(f"{op} takes a Tensor or a number, got {type(other).__name__}")
        number, rank = kinds[0](number), _NUMBER_RANK[kinds[0]]
    dtype = tensor.dtype
    if rank > _RANK[dtype.kind]:
        tensor = cast_to(tensor, (int64, float32, complex_of(dtype))[rank - 1])
    elif rank == 1 and dtype.is_inexact:
        number = float(number)  # It may not fit in int64, and 2 and 2.0 share compiled code.
    return tensor, number
