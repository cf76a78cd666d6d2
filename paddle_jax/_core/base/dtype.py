"""Paddle's dtype objects, their NumPy twins and the default dtype."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
import numpy as np


class DType:
    """A Paddle dtype. It equals only itself; `kind` is b, u, i, f or c, as in NumPy."""

    def __init__(self, label: str, value: int, kind: str) -> None:
        self.label, self.name, self.value, self.kind = label, label.upper(), value, kind
        self.np: np.dtype[Any] = np.dtype(getattr(jnp, label))

        self.is_floating_point = kind == "f"
        self.is_complex = kind == "c"
        self.is_inexact = kind in "fc"
        self.is_integer = kind in "iu"
        BY_NUMPY[self.np] = _BY_LABEL[label] = self

    @property
    def itemsize(self) -> int:
        return self.np.itemsize

    def __repr__(self) -> str:
        return f"paddle.{self.label}"

    def __int__(self) -> int:
        return self.value

    def __reduce__(self) -> tuple[Any, ...]:
        return _labelled, (self.label,)


BY_NUMPY: dict[np.dtype[Any], DType] = {}
_BY_LABEL: dict[str, DType] = {}
DTypeLike = DType | str | type | np.dtype[Any]

bool_ = DType("bool", 1, "b")
uint8 = DType("uint8", 2, "u")
int8 = DType("int8", 3, "i")
uint16 = DType("uint16", 4, "u")
int16 = DType("int16", 5, "i")
uint32 = DType("uint32", 6, "u")
int32 = DType("int32", 7, "i")
uint64 = DType("uint64", 8, "u")
int64 = DType("int64", 9, "i")
float32 = DType("float32", 10, "f")
float64 = DType("float64", 11, "f")
complex64 = DType("complex64", 12, "c")
complex128 = DType("complex128", 13, "c")
float16 = DType("float16", 15, "f")
bfloat16 = DType("bfloat16", 16, "f")
float8_e4m3fn = DType("float8_e4m3fn", 17, "f")
float8_e5m2 = DType("float8_e5m2", 18, "f")

for _dtype in BY_NUMPY.values():
    setattr(DType, _dtype.name, _dtype)

INEXACT = frozenset(key for key, dtype in BY_NUMPY.items() if dtype.is_inexact)
"""The NumPy dtypes that can carry a gradient."""

_default = float32


def _labelled(label: str) -> DType:
    return _BY_LABEL[label]


def as_dtype(dtype: DTypeLike | None, default: DType | None = None) -> DType:
    """Any spelling of a dtype. None means `default`, or else the default dtype."""
    if isinstance(dtype, DType):
        return dtype if type(dtype) is DType else _BY_LABEL[dtype.label]
    if dtype is None:
        return default or _default
    try:
        found = _BY_LABEL.get(dtype) if isinstance(dtype, str) else None
        found = found or BY_NUMPY[np.dtype(dtype)]
    except (TypeError, KeyError):
        raise TypeError(f"{dtype!r} is not a dtype; use one of {', '.join(_BY_LABEL)}") from None
    return bfloat16 if found is uint16 else found  # Paddle spells bfloat16 as uint16 for NumPy.


def default_dtype() -> DType:
    return _default


def complex_of(dtype: DType) -> DType:
    """The narrowest complex dtype that holds `dtype`."""
    return complex128 if dtype in (float64, complex128) else complex64


def real_of(dtype: DType) -> DType:
    return {complex64: float32, complex128: float64}.get(dtype, dtype)


def get_default_dtype() -> str:
    """The name of the dtype that Python floats and creation functions get."""
    return _default.label


def set_default_dtype(d: DTypeLike) -> None:
    """Choose the dtype that Python floats and creation functions get."""
    global _default
    dtype = as_dtype(d)
    if dtype not in (float16, bfloat16, float32, float64):
        raise TypeError(f"the default dtype is float16, bfloat16, float32 or float64, not {d}")
    _default = dtype


class _OlderName(DType):
    """It equals its dtype, and has the number that Paddle's files and attributes use for it."""

    def __init__(self, dtype: DType, code: int) -> None:
        vars(self).update(vars(dtype), value=code)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DType) and other.label == self.label

    def __hash__(self) -> int:
        return hash(_BY_LABEL[self.label])


class VarType:
    """Paddle's older enumeration, which holds the dtypes and the kinds of variable."""

    BOOL, INT16, INT32, INT64 = map(_OlderName, (bool_, int16, int32, int64), range(4))
    FP16, FP32, FP64 = map(_OlderName, (float16, float32, float64), range(4, 7))
    UINT8, INT8, BF16 = map(_OlderName, (uint8, int8, bfloat16), range(20, 23))
    COMPLEX64, COMPLEX128 = map(_OlderName, (complex64, complex128), (23, 24))
    FP8_E4M3FN, FP8_E5M2 = map(_OlderName, (float8_e4m3fn, float8_e5m2), (32, 33))
    DENSE_TENSOR = LOD_TENSOR = "VarType.DENSE_TENSOR"
    DENSE_TENSOR_ARRAY = LOD_TENSOR_ARRAY = "VarType.DENSE_TENSOR_ARRAY"
    SELECTED_ROWS, RAW, STRINGS, VOCAB = (
        f"VarType.{kind}" for kind in ("SELECTED_ROWS", "RAW", "STRINGS", "VOCAB")
    )
