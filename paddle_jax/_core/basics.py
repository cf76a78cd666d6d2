"""The few kernels that the core itself needs."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from .dispatch import kernel
from .dtype import DType
from .tensor import Tensor


@kernel(name="add_grads")
def add_gradients(first: Array, second: Array) -> Array:
    return first + second


@kernel(name="full_like", differentiable=False)
def filled_like(x: Array, *, value: int) -> Array:
    return jnp.full_like(x, value)


@kernel(name="cast")
def cast_kernel(x: Array, *, dtype: np.dtype[Any]) -> Array:
    if dtype.kind == "b":
        return x != 0
    if jnp.iscomplexobj(x) and dtype.kind != "c":
        x = x.real
    if dtype.kind in "iu" and dtype.itemsize < 4 and jnp.issubdtype(x.dtype, jnp.floating):
        x = x.astype(jnp.int32)  # C++ wraps around where XLA would saturate.
    return x.astype(dtype)


def cast_to(x: Tensor, dtype: DType) -> Tensor:
    """`x` itself if it has that dtype already."""
    return x if x._value.dtype == dtype.np else cast_kernel(x, dtype=dtype)
