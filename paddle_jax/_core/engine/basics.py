"""The few kernels that the core itself needs."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..backends.forms import PLAIN, Form
from ..base.dtype import INEXACT, DType, float32
from ..base.place import Place, PlaceLike, as_place
from ..base.residence import on_device
from .kernel import host_kernel, kernel
from .state import in_dynamic_mode, state
from .tensor import Tensor, wrap


@kernel(name="add_grads", elementwise=True, in_numpy=Form(np.add, lambda _, dy, *__: (dy, dy)))
def add_gradients(first: Array, second: Array) -> Array:
    return first + second


def full_in_numpy(shape: tuple[int, ...], value: Any, dtype: np.dtype[Any]) -> Any:
    """For a form: an array of one value, converted as `cast` does; None for an unusual dtype."""
    value = cast_in_numpy(np.asarray(value), dtype=dtype)
    if value is None:
        return None
    return np.full(shape, value) if any(value.tobytes()) else np.zeros(shape, dtype)


@kernel(
    differentiable=False,
    autocast="never",
    in_numpy=Form(lambda x, value: np.full(x.shape, value, x.dtype), dtypes=None),
)
def filled_like(x: Array, *, value: int) -> Array:
    return jnp.full_like(x, value)


def cast_in_numpy(x: Any, *, dtype: np.dtype[Any]) -> Any:
    if dtype not in PLAIN or x.dtype not in PLAIN:
        return None
    if x.dtype.kind == "f" and dtype.kind in "iu":
        with np.errstate(invalid="raise"):  # Values out of range are left to the kernel.
            x = x.astype(np.promote_types(dtype, np.int32))
    return x.astype(dtype, copy=False)


@kernel(
    name="cast",
    autocast="never",
    elementwise=True,
    in_numpy=Form(cast_in_numpy, lambda _, dy, x, dtype: (dy,), dtypes=PLAIN),
)
def cast_kernel(x: Array, *, dtype: np.dtype[Any]) -> Array:
    if dtype.kind == "b":
        return x != 0
    if jnp.iscomplexobj(x) and dtype.kind != "c":
        x = x.real
    if dtype.kind in "iu" and dtype.itemsize < 4 and jnp.issubdtype(x.dtype, jnp.floating):
        x = x.astype(jnp.int32)  # C++ wraps around where XLA would saturate.
    if dtype in INEXACT and dtype.itemsize == 1:  # Paddle saturates where JAX gives NaN or inf.
        limit = float(jnp.finfo(dtype).max)
        x = jnp.clip(x.astype(jnp.float32), -limit, limit)
    return x.astype(dtype)


@kernel(
    name="assign",
    on_sizes="moves_first",
    elementwise=True,
    in_numpy=Form(None, lambda _, dy, x: (dy,), dtypes=None),
)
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
    return on_device(x, place.device)


def moved(x: Tensor, place: PlaceLike | None) -> Tensor:
    """`x` on a device; itself if it is there, or if `place` is None."""
    target = None if place is None else as_place(place)
    if target is None or target == x.place or not in_dynamic_mode():
        return x
    result = _copy_to(x, place=target)
    if target.is_cuda_pinned_place():
        result._pinned = result._value
    return result
