"""Facts about tensors and dtypes, and the parts of complex numbers."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np

from .._core.authoring.api import api
from .._core.authoring.args import Name
from .._core.base.dtype import DType, DTypeLike, as_dtype, int32, real_of, uint16
from .._core.base.errors import require
from .._core.base.namespace import lazy_attributes
from .._core.engine.convert import from_host
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor
from .math.elementwise import unary


def _dtype_of(x: Any) -> DType:
    require(isinstance(x, Tensor), f"expected a Tensor, got {type(x).__name__}", TypeError)
    return x.dtype


@api(method=True)
def is_complex(x: Any) -> bool:
    """Whether the dtype is complex."""
    return _dtype_of(x).is_complex


@api(method=True)
def is_floating_point(x: Any) -> bool:
    """Whether the dtype is a real floating-point one."""
    return _dtype_of(x).is_floating_point


@api(method=True)
def is_integer(x: Any) -> bool:
    """Whether the dtype is an integer one."""
    return _dtype_of(x).is_integer


@api(method=True)
def rank(input: Tensor) -> Tensor:
    """The number of axes, as an int32 tensor."""
    return from_host(input.ndim, int32)


_numel = kernel(
    lambda x: np.array(
        math.prod(x.shape), np.int64 if all(type(size) is int for size in x.shape) else None
    ),
    name="numel",
    shape_only=True,
    differentiable=False,
)


@api(method=True)
def numel(x: Tensor, name: Name = None) -> Tensor:
    """The number of elements, as an int64 tensor."""
    return _numel(x)


@api(method=True)
def broadcast_shapes(*shapes: Sequence[int]) -> list[int]:
    """The shape that these shapes broadcast to; -1 is a size that is not known."""
    result = []
    for sizes in itertools.zip_longest(*(list(shape)[::-1] for shape in shapes), fillvalue=1):
        known = set(sizes) - {1, -1}
        require(len(known) <= 1, f"shapes {[list(shape) for shape in shapes]} do not broadcast")
        result.append(known.pop() if known else min(sizes))
    return result[::-1]


@api(method=True)
def broadcast_shape(x_shape: Sequence[int], y_shape: Sequence[int]) -> list[int]:
    """The shape that two shapes broadcast to."""
    return broadcast_shapes(x_shape, y_shape)


@api
def check_shape(
    shape: Any,
    op_name: str,
    expected_shape_type: Any = (list, tuple, Tensor),
    expected_element_type: Any = (int, Tensor),
    expected_tensor_dtype: Sequence[str] = ("int32", "int64"),
) -> None:
    """Raise TypeError unless `shape` can be the shape argument of an op."""
    require(
        isinstance(shape, expected_shape_type), f"{op_name} got a shape of {type(shape)}", TypeError
    )
    for size in [shape] if isinstance(shape, Tensor) else shape:
        valid = (
            size.dtype.label in expected_tensor_dtype
            if isinstance(size, Tensor)
            else isinstance(size, expected_element_type)
        )
        require(valid, f"the shape of {op_name} holds {size!r}", TypeError)


class _Limits:
    _fields: tuple[str, ...]

    def __repr__(self) -> str:
        values = {name: getattr(self, name) for name in self._fields}
        shown = (
            f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"
            for name, value in values.items()
        )
        return f"paddle.{type(self).__name__.strip('_')}({', '.join(shown)})"


class _finfo(_Limits):
    _fields = ("min", "max", "eps", "resolution", "smallest_normal", "tiny", "bits", "dtype")

    def __init__(self, dtype: DType) -> None:
        limits = jnp.finfo(dtype.np)
        self.min, self.max, self.eps = float(limits.min), float(limits.max), float(limits.eps)
        self.tiny = self.smallest_normal = float(limits.tiny)
        self.resolution = 10.0**-limits.precision
        self.bits, self.dtype = limits.bits, real_of(dtype).label


class _iinfo(_Limits):
    _fields = ("min", "max", "bits", "dtype")

    def __init__(self, dtype: DType) -> None:
        limits = np.iinfo(dtype.np)
        self.min, self.max, self.bits = int(limits.min), int(limits.max), limits.bits
        self.dtype = dtype.label


@api(alias={"type": "dtype"})
def finfo(dtype: DTypeLike) -> _finfo:
    """The limits of a floating-point or complex dtype."""
    require(as_dtype(dtype).is_inexact, f"finfo takes a floating-point dtype, got {dtype}")
    return _finfo(as_dtype(dtype))


@api(alias={"type": "dtype"})
def iinfo(dtype: DTypeLike) -> _iinfo:
    """The limits of an integer dtype."""
    found = (
        uint16
        if not isinstance(dtype, DType) and dtype in ("uint16", np.uint16)
        else as_dtype(dtype)
    )
    require(found.is_integer, f"iinfo takes an integer dtype, got {dtype}")
    return _iinfo(found)


real = unary(
    "real",
    jnp.real,
    "The real part.",
    in_graphs="complex",
    to_float=False,
    inplace=False,
    module=__name__,
)
imag = unary(
    "imag",
    jnp.imag,
    "The imaginary part.",
    to_float=False,
    inplace=False,
    module=__name__,
    kinds="c",
)
__getattr__ = lazy_attributes(__name__, search="paddle_jax.tensor")
