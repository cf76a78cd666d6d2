"""Tensors of one value."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import accepting, add_method, api, declared, method
from ..._core.authoring.args import Name, Operand, ShapeLike, as_number, as_shape
from ..._core.backends.forms import Form
from ..._core.base.dtype import DType, DTypeLike, as_dtype, bool_, complex128
from ..._core.base.errors import require
from ..._core.base.flags import flag
from ..._core.base.place import PlaceLike, current
from ..._core.base.residence import HOST_BYTES, resident
from ..._core.base.spec import Spec
from ..._core.engine.basics import cast_kernel, full_in_numpy
from ..._core.engine.convert import host_array
from ..._core.engine.kernel import kernel
from ..._core.engine.state import state
from ..._core.engine.tensor import Tensor, constant
from ..._core.engine.writes import overwrite, snapshot
from .from_data import placed

Device = PlaceLike | None


def _converted(value: Array, dtype: np.dtype[Any]) -> Array:
    return cast_kernel.function(jnp.asarray(value), dtype=dtype)


@kernel(
    differentiable=False,
    infer=lambda value, shape, dtype: Spec(shape, dtype),
    in_numpy=Form(lambda value, shape, dtype: full_in_numpy(shape, value, dtype), dtypes=None),
)
def _full(value: Array, *, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    return jnp.full(shape, _converted(value, dtype))


@kernel(
    differentiable=False,
    in_numpy=Form(lambda x, value, dtype: full_in_numpy(x.shape, value, dtype), dtypes=None),
)
def _full_like(x: Array, value: Array, *, dtype: np.dtype[Any]) -> Array:
    return jnp.full(x.shape, _converted(value, dtype))


def _fill_value(value: Any) -> Any:
    return as_number(float(value) if isinstance(value, str) else value)


def _filled(shape: tuple[Any, ...], value: Any, dtype: DType) -> Tensor:
    is_plain = state.mode is None and not (isinstance(value, Tensor) or flag("FLAGS_check_nan_inf"))
    if is_plain and current.is_host and math.prod(shape) < HOST_BYTES // 8:
        # NumPy needs no compilation for a new shape.
        return constant(resident(np.full(shape, host_array(value, dtype))))
    return _full(value, shape=shape, dtype=dtype)


@api(out=True)
def full(
    shape: ShapeLike,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """A tensor of `fill_value`. Ints and floats both give the default dtype."""
    value = _fill_value(fill_value)
    default = {bool: bool_, complex: complex128}.get(type(value))
    return placed(
        _filled(as_shape(shape), value, as_dtype(dtype, default)), device, requires_grad, pin_memory
    )


@api
def full_like(
    x: Tensor,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """A tensor of `fill_value` with the shape of `x`, and by default its dtype."""
    value, wanted = _fill_value(fill_value), as_dtype(dtype, x.dtype)
    if state.mode is None:
        return placed(
            _filled(tuple(x.shape), value, wanted), device or x.place, requires_grad, pin_memory
        )
    return placed(_full_like(x, value, dtype=wanted), device, requires_grad, pin_memory)


def _constant_family(
    stem: str, value: int, doc: str
) -> tuple[Callable[..., Tensor], Callable[..., Tensor]]:
    def of_shape(
        shape: ShapeLike,
        dtype: DTypeLike | None = None,
        name: Name = None,
        *,
        device: Device = None,
        requires_grad: bool = False,
        pin_memory: bool = False,
    ) -> Tensor:
        return placed(
            _filled(as_shape(shape), value, as_dtype(dtype)), device, requires_grad, pin_memory
        )

    def like(
        x: Tensor,
        dtype: DTypeLike | None = None,
        name: Name = None,
        *,
        device: Device = None,
        requires_grad: bool = False,
        pin_memory: bool = False,
    ) -> Tensor:
        return full_like(
            x, value, dtype, device=device, requires_grad=requires_grad, pin_memory=pin_memory
        )

    def new(
        self: Tensor,
        size: ShapeLike,
        *,
        dtype: DTypeLike | None = None,
        device: Device = None,
        requires_grad: bool = False,
        pin_memory: bool = False,
    ) -> Tensor:
        return new_full(
            self,
            size,
            value,
            dtype=dtype,
            device=device,
            requires_grad=requires_grad,
            pin_memory=pin_memory,
        )

    add_method(f"new_{stem}", accepting(new, varargs="size"))
    return declared(of_shape, stem, __name__, doc, out=True, varargs="shape"), declared(
        like, f"{stem}_like", __name__, f"`{stem}` with the shape of `x`, and by default its dtype."
    )


zeros, zeros_like = _constant_family("zeros", 0, "A tensor of zeros.")
ones, ones_like = _constant_family("ones", 1, "A tensor of ones.")
empty, empty_like = _constant_family(
    "empty", 0, "A tensor to be filled in. XLA has no unset memory, so it is zero."
)


@method
def new_full(
    self: Tensor,
    size: ShapeLike,
    fill_value: Any,
    *,
    dtype: DTypeLike | None = None,
    device: Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """`full`, by default with this tensor's dtype and device."""
    return full(
        size,
        fill_value,
        dtype or self.dtype,
        device=device or self.place,
        requires_grad=requires_grad,
        pin_memory=pin_memory,
    )


@api
def fill_constant(
    shape: ShapeLike,
    dtype: DTypeLike,
    value: Any,
    force_cpu: bool = False,
    out: Tensor | None = None,
    place: Device = None,
    name: Name = None,
) -> Tensor:
    """`full`, with its arguments in their older order."""
    return full(shape, value, dtype, out=out, device="cpu" if force_cpu else place)  # type: ignore[call-arg]


_fill = kernel(
    lambda x, value: jnp.where(True, _converted(value, x.dtype), x),
    name="fill",
    in_numpy=Form(
        lambda x, value: full_in_numpy(x.shape, value, x.dtype),
        lambda wanted, *_: None if wanted[1] else (),
        dtypes=None,
    ),
)


@method
def fill_(x: Tensor, value: Operand) -> Tensor:
    """Set every element to `value`."""
    require(
        isinstance(value, int | float | complex | np.number | Tensor),
        f"cannot fill with {type(value).__name__}",
        TypeError,
    )
    return overwrite(x, _fill(snapshot(x), as_number(value)))


@method
def zero_(x: Tensor) -> Tensor:
    """Set every element to zero."""
    return fill_(x, 0)
