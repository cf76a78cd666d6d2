"""The few kernels that the core itself needs."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from ..base.dtype import INEXACT, DType, float32
from ..base.place import Place, PlaceLike, as_place
from .kernel import host_kernel, kernel
from .state import in_dynamic_mode, state
from .tensor import Tensor, wrap


@kernel(name="add_grads")
def add_gradients(first: Array, second: Array) -> Array:
    return first + second


@kernel(differentiable=False, autocast="never")
def filled_like(x: Array, *, value: int) -> Array:
    return jnp.full_like(x, value)


@kernel(name="cast", autocast="never")
def cast_kernel(x: Array, *, dtype: np.dtype[Any]) -> Array:
    if dtype.kind == "b":
        return x != 0
    if jnp.iscomplexobj(x) and dtype.kind != "c":
        x = x.real
    if dtype.kind in "iu" and dtype.itemsize < 4 and jnp.issubdtype(x.dtype, jnp.floating):
        x = x.astype(jnp.int32)  # C++ wraps around where XLA would saturate.
    return x.astype(dtype)


@kernel(name="assign", on_sizes="moves_first")
def copy_kernel(x: Array) -> Array:
    return x


def copied(x: Tensor) -> Tensor:
    """A copy. Arrays never change, so it runs an op only to be a step of its own on the tape."""
    is_taped = state.grad_enabled and not x.stop_gradient
    return copy_kernel(x) if is_taped else wrap(x._current())


def itself(x: Tensor) -> Tensor:
    """The result of an op that has nothing to do: `x`, except that a graph's ops give copies."""
    return x if in_dynamic_mode() else copy_kernel(x)


def cast_to(x: Tensor, dtype: DType) -> Tensor:
    """`x` itself if it has that dtype already."""
    return x if x._value.dtype == dtype.np else cast_kernel(x, dtype=dtype)


def floating(x: Tensor) -> Tensor:
    """`x`, as float32 if it holds booleans or integers."""
    return x if x._value.dtype in INEXACT else cast_kernel(x, dtype=float32)


def widened(x: Array) -> Array:
    """In a kernel: half-precision values as float32, for sums that must not lose digits."""
    return x.astype(jnp.float32) if x.dtype in INEXACT and x.dtype.itemsize < 4 else x


@host_kernel(lambda x, place: x, differentiable=True, name="copy_to", autocast="never")
def _copy_to(x: Array, *, place: Place) -> Array:
    return jax.device_put(x, place.device)


def moved(x: Tensor, place: PlaceLike | None) -> Tensor:
    """`x` on a device; itself if it is there, or if `place` is None."""
    target = None if place is None else as_place(place)
    if target is None or target == x.place or not in_dynamic_mode():
        return x
    return _copy_to(x, place=target)
