"""Operators that make tensors, random ones included."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import tensor as ops
from .._core.authoring.args import as_int
from .._core.base.dtype import as_dtype
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from .table import op, public, register

public(ops, "bernoulli poisson multinomial: * X; binomial standard_gamma")
_SHAPED = "ShapeTensorList=shape ShapeTensor=shape"


@op(f"fill_constant {_SHAPED} ValueTensor=value")
def full(
    shape: Any,
    value: Any = 0.0,
    dtype: Any = "float32",
    place: Hint[Any] = None,
    *,
    str_value: str = "",
) -> Tensor:
    if str_value and not isinstance(value, Tensor):
        value = float(str_value)
    if isinstance(value, float) and as_dtype(dtype).is_integer and abs(value) >= 2**63:
        value = int(np.sign(value)) * (2**63 - 1)
    return ops.full(shape, value, dtype)


@op()
def full_with_tensor(value: Tensor, shape: Any, dtype: Any = "float32") -> Tensor:
    return ops.full(shape, value, dtype)


@op()
def full_int_array(value: Sequence[int], dtype: Any = "int64", place: Hint[Any] = None) -> Tensor:
    return ops.to_tensor(np.array(value, np.int64), dtype)


@op("fill_any_like,fill_zeros_like X", also="zeros_like empty_like")
def full_like(x: Tensor, value: Any = 0.0, dtype: Any = None, place: Hint[Any] = None) -> Tensor:
    return ops.full_like(x, value, dtype)


def _like(make: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def operator(x: Tensor, dtype: Any = None, place: Hint[Any] = None) -> Tensor:
        return make(x, dtype)

    return operator


def _shaped(make: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def operator(shape: Any, dtype: Any = None, place: Hint[Any] = None) -> Tensor:
        return make(shape, dtype)

    return operator


register("zeros_like", _like(ops.zeros_like))
register("empty_like", _like(ops.zeros_like))
register("ones_like", _like(ops.ones_like))
register("zeros", _shaped(ops.zeros))
register("empty", _shaped(ops.zeros), f"* {_SHAPED}")
register("ones", _shaped(ops.ones))
register("fill", lambda x, value: ops.full_like(x, value))


@op("fill_constant_batch_size_like Input")
def full_batch_size_like(
    input: Tensor,
    shape: Sequence[int],
    dtype: Any = "float32",
    value: float = 0.0,
    input_dim_idx: int = 0,
    output_dim_idx: int = 0,
    place: Hint[Any] = None,
    *,
    str_value: str = "",
) -> Tensor:
    sizes: list[Any] = list(shape)
    sizes[output_dim_idx] = ops.shape(input)[input_dim_idx]
    return full(sizes, value, dtype, str_value=str_value)


@op(
    "* fp32_values=values fp64_values=values int32_values=values int64_values=values "
    "bool_values=values"
)
def assign_value(
    output: Hint[Tensor | None] = None,
    shape: Sequence[int] = (),
    dtype: Any = "float32",
    values: Sequence[Any] = (),
    place: Hint[Any] = None,
) -> Tensor:
    return ops.to_tensor(np.reshape(values, shape), dtype)


@op("range Start End Step", also="range_v2")
def arange(start: Any, end: Any, step: Any, dtype: Any = None, place: Hint[Any] = None) -> Tensor:
    return ops.arange(start, end, step, dtype or start.dtype)


@op("* Start Stop Num")
def linspace(
    start: Any, stop: Any, number: Any, dtype: Any = "float32", place: Hint[Any] = None
) -> Tensor:
    return ops.linspace(start, stop, number, dtype)


@op("*")
def eye(
    num_rows: Any, num_columns: Any = -1, dtype: Any = "float32", place: Hint[Any] = None
) -> Tensor:
    return ops.eye(num_rows, None if as_int(num_columns) == -1 else num_columns, dtype)


@op(f"gaussian_random {_SHAPED}")
def gaussian(
    shape: Any,
    mean: float = 0.0,
    std: float = 1.0,
    seed: int = 0,
    dtype: Any = "float32",
    place: Hint[Any] = None,
) -> Tensor:
    return ops.gaussian(shape, mean, std, seed, dtype)


@op(f"uniform_random {_SHAPED}")
def uniform(
    shape: Any,
    dtype: Any = "float32",
    min: Any = -1.0,
    max: Any = 1.0,
    seed: int = 0,
    place: Hint[Any] = None,
) -> Tensor:
    return ops.uniform(shape, dtype, float(min), float(max), seed)


@op(f"* {_SHAPED}")
def randint(
    low: int, high: int, shape: Any, dtype: Any = "int64", place: Hint[Any] = None
) -> Tensor:
    return ops.randint(low, high, shape, dtype)


@op("*")
def randperm(n: int, dtype: Any = "int64", place: Hint[Any] = None) -> Tensor:
    return ops.randperm(n, dtype)
