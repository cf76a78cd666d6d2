"""Choosing elements by a condition."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, Operand, tensors_of
from ..._core.authoring.promotion import promote
from ..._core.backends.forms import FLOATS, Form
from ..._core.base.dtype import int64
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.base.spec import Spec
from ..._core.engine.convert import from_host
from ..._core.engine.kernel import host_kernel, kernel
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import overwrite, snapshot
from ..indexing import checked_indices
from ..manipulation.repeating import broadcast_tensors


@host_kernel(lambda x: Spec((-1, x.ndim), int64.np))
def _nonzero(x: Any) -> Any:
    return np.argwhere(x != 0).astype(np.int64)


@api(method=True, out=True)
def nonzero(x: Tensor, as_tuple: bool = False) -> Any:
    """The indices of the values that are not zero: a row each, or a tensor for each axis."""
    rows = _nonzero(x)
    return tuple(rows[:, axis] for axis in range(x.ndim)) if as_tuple else rows


@api(method=True)
def argwhere(input: Tensor) -> Tensor:
    """The indices of the values that are not zero, a row each."""
    return _nonzero(input)


_where = kernel(
    lambda condition, x, y: jnp.where(condition, x, y),
    name="where",
    elementwise=True,
    in_numpy=Form(np.where, dtypes=FLOATS | {np.dtype(bool)}),
)


@api(method=True, out=True)
def where(
    condition: Tensor, x: Operand | None = None, y: Operand | None = None, name: Name = None
) -> Any:
    """`x` where the condition holds and `y` elsewhere. With neither, `nonzero` as a tuple."""
    if x is None and y is None:
        return nonzero(condition, as_tuple=True)
    require(x is not None and y is not None, "give both x and y, or neither")
    require(condition.dtype.kind == "b", f"the condition must be bool, got {condition.dtype.label}")
    if not isinstance(x, Tensor) and not isinstance(y, Tensor):
        x = from_host(x)
    return _where(condition, *promote(x, y, "where"))


@api(method=True)
def where_(condition: Tensor, x: Any = None, y: Any = None, name: Name = None) -> Tensor:
    """`where`, written to `x`."""
    require(isinstance(x, Tensor) and isinstance(y, Tensor), "where_ needs x and y as Tensors")
    return overwrite(x, where(condition, snapshot(x), y))


@api(method=True, out=True)
def masked_select(x: Tensor, mask: Tensor, name: Name = None) -> Tensor:
    """The values at which `mask` is true, as a vector."""
    require(mask.dtype.kind == "b", f"the mask must be bool, got {mask.dtype.label}")
    if x.shape != mask.shape:
        x, mask = broadcast_tensors([x, mask])
    return x.flatten()[mask.flatten()]


@kernel(elementwise=True)
def _masked_fill(x: Array, mask: Array, value: Array) -> Array:
    return jnp.where(mask, jnp.asarray(value).astype(x.dtype), x)


@api(method=True, inplace=True)
def masked_fill(x: Tensor, mask: Tensor, value: Operand, name: Name = None) -> Tensor:
    """`x` with `value` wherever `mask` is true."""
    return _masked_fill(x, mask, value)


@kernel
def _masked_scatter(x: Array, mask: Array, value: Array) -> Array:
    x, mask = jnp.broadcast_arrays(x, mask)
    fault(
        mask.sum() > value.size,
        f"the mask selects more than the {value.size} values",
        error=AssertionError,
    )
    if not (x.size and value.size):
        return x
    return jnp.where(mask, value.ravel()[jnp.maximum(jnp.cumsum(mask) - 1, 0)].reshape(x.shape), x)


@api(method=True, inplace=True, alias={"source": "value"})
def masked_scatter(x: Tensor, mask: Tensor, value: Tensor, name: Name = None) -> Tensor:
    """`x` with the elements of `value`, in order, wherever `mask` is true."""
    valid = x.dtype is value.dtype and mask.dtype.kind == "b"
    require(valid, "masked_scatter takes a bool mask, and values of the dtype of x", AssertionError)
    return _masked_scatter(x, mask, value)


@kernel
def _multiplex(index: Array, *inputs: Array) -> Array:
    chosen = checked_indices(index.ravel(), len(inputs), "the inputs of multiplex")
    return jnp.stack(inputs)[chosen, jnp.arange(chosen.size)]


@api(method=True)
def multiplex(inputs: Sequence[Tensor], index: Tensor, name: Name = None) -> Tensor:
    """Row i of the result is row i of `inputs[index[i]]`."""
    require(len(inputs) > 1, "multiplex takes at least two tensors")
    return _multiplex(index, *tensors_of(inputs, "multiplex"))
