"""Tensors from existing data."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, check_same_dtype
from ..._core.authoring.promotion import wider
from ..._core.base.dtype import (
    DType,
    DTypeLike,
    as_dtype,
    bfloat16,
    bool_,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
)
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.base.place import PlaceLike, as_place
from ..._core.engine.basics import cast_to, copied, copy_kernel, moved
from ..._core.engine.convert import from_host
from ..._core.engine.kernel import kernel
from ..._core.engine.state import in_dynamic_mode, state, tracking
from ..._core.engine.tensor import Tensor, wrap
from ..._core.engine.writes import write_output
from ..array import TensorArray, stack_kernel


def placed(
    tensor: Tensor,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """Apply the keywords that all creation functions share."""
    if pin_memory and as_place(device).is_cpu_place():
        raise RuntimeError("pin_memory needs an accelerator as the device")
    tensor = moved(tensor, device)
    if requires_grad:
        tensor.stop_gradient = False
    return tensor


def _holds_tensor(data: Any) -> bool:
    if not isinstance(data, list | tuple):
        return isinstance(data, Tensor)
    kinds = set(map(type, data))
    return not kinds <= {int, float, bool} and any(map(_holds_tensor, data))


def _assembled(data: Any, dtype: DType | None) -> Tensor:
    """A tensor from nested lists that hold Tensors, without reading their values."""
    if not isinstance(data, list | tuple) or not _holds_tensor(data):
        return data if isinstance(data, Tensor) else from_host(data, dtype)
    rows = [_assembled(each, dtype) for each in data]
    dtype = dtype or functools.reduce(wider, [row.dtype for row in rows])
    if any(row.ndim == 0 for row in rows):
        rows = [row.reshape([]) for row in rows]
    return stack_kernel(*(cast_to(row, dtype) for row in rows), axis=0)


@api
def to_tensor(
    data: Any,
    dtype: DTypeLike | None = None,
    place: PlaceLike | None = None,
    stop_gradient: bool = True,
) -> Tensor:
    """A new tensor with a copy of `data`: numbers, nested lists, a NumPy array or a Tensor."""
    wanted = None if dtype is None else as_dtype(dtype)
    if _holds_tensor(data):
        source = _assembled(data, wanted)
        result = moved(cast_to(wrap(source._current()), wanted or source.dtype), place)
    else:
        data = (
            list(data)
            if isinstance(data, range)
            else np.asarray(data)
            if isinstance(data, jax.Array)
            else data
        )
        result = from_host(data, wanted, None if place is None else as_place(place))
    if not stop_gradient:
        result.stop_gradient = False
    return result


@api
def as_tensor(
    data: Any,
    dtype: DTypeLike | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """`to_tensor`, with PyTorch's keywords."""
    return placed(to_tensor(data, dtype), device, requires_grad, pin_memory)


@api
def asarray(
    obj: Any,
    *,
    dtype: DTypeLike | None = None,
    device: PlaceLike | None = None,
    copy: bool | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """`obj` as a tensor. As in Paddle, a Tensor is copied whatever `copy` says."""
    if not isinstance(obj, Tensor):
        require(copy is not False, f"cannot make a Tensor from {type(obj).__name__} without a copy")
        return placed(to_tensor(obj, dtype), device, requires_grad)
    result = moved(cast_to(obj, as_dtype(dtype, obj.dtype)), device)
    require(copy is not False or result is obj, "another dtype or device needs a copy")
    return placed(copied(result), None, requires_grad)


@api
def from_numpy(ndarray: np.ndarray[Any, Any]) -> Tensor:
    """A tensor with a copy of the array."""
    require(
        isinstance(ndarray, np.ndarray),
        f"expected an ndarray, got {type(ndarray).__name__}",
        TypeError,
    )
    return from_host(ndarray)


@api(method=True)
def clone(x: Tensor, name: Name = None) -> Tensor:
    """A copy, through which gradients flow."""
    return copy_kernel(x)


@api
def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """A copy of a Tensor, an array, a list or a number, written to `output` if that is given."""
    if isinstance(x, TensorArray):
        return x.copy()  # type: ignore[return-value]
    if not isinstance(x, Tensor):
        require(
            isinstance(x, np.ndarray | np.generic | list | tuple | int | float),
            f"cannot assign from {type(x).__name__}",
            TypeError,
        )
        if _holds_tensor(x):
            x = _assembled(x, None)
            require(
                in_dynamic_mode() or x.ndim == 1 or x.size == x.shape[0],
                "in a graph, assign takes a list of tensors only if each has one element",
                TypeError,
            )
        else:
            require(
                in_dynamic_mode() or getattr(x, "dtype", None) != np.uint8,
                "in a graph, assign takes no uint8 array",
                TypeError,
            )
            array = np.array([x] if np.isscalar(x) else x)
            require(array.dtype != object, "cannot assign from an array of objects", TypeError)
            x = from_host(array)
    if output is None:
        return copy_kernel(x)
    if (
        output.is_leaf
        and not output.stop_gradient
        and state.grad_enabled
        and not (x.stop_gradient or output.persistable)
    ):
        output.stop_gradient = True  # Its gradient is about to become that of `x`.
    with tracking(state.grad_enabled and (output.stop_gradient or not output.is_leaf)):
        return write_output(output, copy_kernel(x))


@api(method=True)
def create_tensor(dtype: DTypeLike, name: str | None = None, persistable: bool = False) -> Tensor:
    """An empty tensor, to be the output of `assign`."""
    tensor = from_host(0, as_dtype(dtype))
    tensor._name, tensor.persistable = name, persistable
    return tensor


@kernel(elementwise=True)
def _complex(real: Array, imag: Array) -> Array:
    return lax.complex(*jnp.broadcast_arrays(real, imag))


@api(out=True)
def complex(real: Tensor, imag: Tensor, name: Name = None) -> Tensor:
    """real + imag * 1j."""
    check_same_dtype("complex", real, imag)
    return _complex(real, imag)


@api(method=True, out=True)
def polar(abs: Tensor, angle: Tensor, name: Name = None) -> Tensor:
    """abs * exp(angle * 1j)."""
    return complex(abs * angle.cos(), abs * angle.sin())


def _typed_constructor(name: str, dtype: DType) -> Callable[..., Tensor]:
    def construct(*args: Any, **kwargs: Any) -> Tensor:
        data = kwargs.pop("data", args[0] if len(args) == 1 and type(args[0]) is not int else None)
        return to_tensor(
            np.zeros(args or 0) if data is None else data,
            dtype,
            kwargs.pop("device", None),
            **kwargs,
        )

    members = {
        "__new__": lambda cls, *args, **kwargs: construct(*args, **kwargs),
        "__module__": __name__,
        "__doc__": f"A {dtype.label} tensor, from data or from sizes.",
    }
    return export(type(name, (), members))


BFloat16Tensor = _typed_constructor("BFloat16Tensor", bfloat16)
BoolTensor = _typed_constructor("BoolTensor", bool_)
ByteTensor = _typed_constructor("ByteTensor", uint8)
CharTensor = _typed_constructor("CharTensor", int8)
DoubleTensor = _typed_constructor("DoubleTensor", float64)
FloatTensor = _typed_constructor("FloatTensor", float32)
HalfTensor = _typed_constructor("HalfTensor", float16)
IntTensor = _typed_constructor("IntTensor", int32)
LongTensor = _typed_constructor("LongTensor", int64)
ShortTensor = _typed_constructor("ShortTensor", int16)
