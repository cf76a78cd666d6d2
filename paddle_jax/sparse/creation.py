"""Making sparse tensors."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from .. import tensor as ops
from .._core.authoring.api import api
from .._core.base.dtype import DTypeLike
from .._core.base.errors import require
from .._core.base.faults import fault
from .._core.engine.kernel import kernel
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from .tensor import SparseTensor


def _parts(values: Any, dtype: Any, place: Any, stop_gradient: bool, *indices: Any) -> list[Tensor]:
    entries = values if isinstance(values, Tensor) else ops.to_tensor(values, dtype, place)
    entries = entries.astype(dtype or entries.dtype)
    entries = entries.detach() if stop_gradient or entries.stop_gradient else entries.clone()
    entries.stop_gradient = stop_gradient
    found = [
        each
        if isinstance(each, Tensor)
        else ops.to_tensor(
            np.asarray(each) if np.size(each) else np.asarray(each, np.int64), place=place
        )
        for each in indices
    ]
    require(
        all(each.dtype.is_integer for each in found),
        "the indices of a sparse tensor must be integers",
        TypeError,
    )
    return [entries, *found]


def _checked(coordinates: Tensor, entries: Tensor, shape: Sequence[int] | None) -> list[int]:
    require(
        coordinates.shape[1] == entries.shape[0] or not in_dynamic_mode(),
        f"there are {coordinates.shape[1]} indices for {entries.shape[0]} values",
        ValueError,
    )
    if not in_dynamic_mode():
        require(shape is not None, "in a graph a sparse tensor needs its shape")
        return list(shape or ())
    array = coordinates.numpy()
    least = [*(array.max(1, initial=-1) + 1).tolist(), *entries.shape[1:]]
    shape = least if shape is None else list(shape)
    require(
        len(shape) == len(least) and all(map(operator.ge, shape, least)),
        f"the minimum shape required is {least}, but got {shape}",
        ValueError,
    )
    require(array.min(initial=0) >= 0, "the indices of a sparse tensor cannot be negative")
    return shape


@api
def sparse_coo_tensor(
    indices: Any,
    values: Any,
    shape: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
    place: Any = None,
    stop_gradient: bool = True,
) -> SparseTensor:
    """From a column of `indices` for each of `values`. Values at equal indices add up."""
    entries, coordinates = _parts(values, dtype, place, stop_gradient, indices)
    require(
        coordinates.ndim == 2, f"indices must be 2-D, got shape {coordinates.shape}", ValueError
    )
    return SparseTensor(coordinates, entries, _checked(coordinates, entries, shape))


@kernel(differentiable=False)
def _expanded_rows(crows: Array, cols: Array, *, shape: tuple[int, ...]) -> Array:
    counts = jnp.diff(crows.reshape(-1, shape[-2] + 1)).ravel()
    fault(
        (counts.sum() != len(cols)) | (counts < 0).any(),
        f"crows must rise to the number of values, {len(cols)}",
    )
    rows = jnp.repeat(jnp.arange(len(counts)), counts, total_repeat_length=len(cols))
    return jnp.stack([*jnp.unravel_index(rows, shape[:-1]), cols]).astype(cols.dtype)


@api
def sparse_csr_tensor(
    crows: Any,
    cols: Any,
    values: Any,
    shape: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
    place: Any = None,
    stop_gradient: bool = True,
) -> SparseTensor:
    """A matrix, or a batch of them, from where each row starts and the column of each value."""
    entries, starts, columns = _parts(values, dtype, place, stop_gradient, crows, cols)
    require(
        entries.ndim == starts.ndim == columns.ndim == 1,
        "crows, cols and values must be 1-D",
        ValueError,
    )
    shape = [starts.shape[0] - 1, int(columns.max()) + 1] if shape is None else list(shape)
    require(len(shape) in (2, 3), f"a CSR tensor is 2-D or 3-D, got shape {shape}", ValueError)
    require(
        starts.shape[0] == math.prod(shape[:-2]) * (shape[-2] + 1),
        f"crows of length {starts.shape[0]} do not fit shape {shape}",
        ValueError,
    )
    coordinates = _expanded_rows(starts, columns, shape=tuple(shape))
    result = SparseTensor(coordinates, entries, _checked(coordinates, entries, shape), csr=True)
    result.coalesced = False  # Columns may come in any order.
    return result
