"""Operators that make tensors, random ones included."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import tensor as ops
from .._core.authoring.args import as_int
from .._core.base.dtype import as_dtype
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from .table import op, public, register

public(ops, "bernoulli poisson multinomial: * X; binomial: * count prob -> out; standard_gamma")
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


@op("fill_any X")
def fill(x: Tensor, value: Any = 0.0) -> Tensor:
    return ops.where(ops.ones_like(x, "bool"), ops.full_like(x, value), x)  # `x` gets zeros back.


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


@op("*")
def truncated_gaussian_random(
    shape: Any,
    mean: float = 0.0,
    std: float = 1.0,
    seed: int = 0,
    a: float = -2.0,
    b: float = 2.0,
    dtype: Any = "float32",
    place: Hint[Any] = None,
) -> Tensor:
    low, high = (math.erf((each - mean) / std / math.sqrt(2)) for each in (a, b))
    drawn = ops.uniform(shape, dtype, low, high, seed).erfinv() * math.sqrt(2)
    return (drawn * std + mean).clip(a, b)


@op("uniform_random_inplace X")
def uniform_inplace(
    x: Tensor,
    min: float = -1.0,
    max: float = 1.0,
    seed: int = 0,
    diag_num: int = 0,
    diag_step: int = 0,
    diag_val: float = 1.0,
) -> Tensor:
    diagonal = {"diag_num": diag_num, "diag_step": diag_step, "diag_val": diag_val}
    return fill(x) + uniform(ops.shape(x), x.dtype, min, max, seed, **diagonal)  # type: ignore[arg-type]


@op("* X lambda=lam")
def exponential(x: Tensor, lam: float = 1.0) -> Tensor:
    return fill(x) + ops.zeros_like(x).exponential_(lam)


@op("* Alpha")
def dirichlet(alpha: Tensor) -> Tensor:
    drawn = ops.standard_gamma(alpha)
    return drawn / drawn.sum(-1, keepdim=True)


@op("*")
def seed(seed: int = 0) -> Tensor:
    return ops.full([1], seed, "int32") if seed else ops.randint(0, 2**31 - 1, [1], "int32")


@op("* Start Stop Num Base")
def logspace(
    start: Any, stop: Any, num: Any, base: Any, dtype: Any = "float32", place: Hint[Any] = None
) -> Tensor:
    return ops.logspace(start, stop, num, base, dtype)


@op("*")
def tril_indices(
    rows: int, cols: int, offset: int = 0, dtype: Any = "int64", place: Hint[Any] = None
) -> Tensor:
    return ops.tril_indices(rows, cols, offset, dtype)


@op("*")
def triu_indices(
    row: int, col: int, offset: int = 0, dtype: Any = "int64", place: Hint[Any] = None
) -> Tensor:
    return ops.triu_indices(row, col, offset, dtype)


@op(f"uniform_random {_SHAPED}")
def uniform(
    shape: Any,
    dtype: Any = "float32",
    min: Any = -1.0,
    max: Any = 1.0,
    seed: int = 0,
    place: Hint[Any] = None,
    *,
    diag_num: int = 0,
    diag_step: int = 0,
    diag_val: float = 1.0,
) -> Tensor:
    drawn = ops.uniform(shape, dtype, min, max, seed)
    if not diag_num:
        return drawn
    flat = drawn.flatten().clone()
    flat[: diag_num * (diag_step + 1) : diag_step + 1] = diag_val
    return flat.reshape(ops.shape(drawn))


@op(f"* {_SHAPED}")
def randint(
    low: int, high: int, shape: Any, dtype: Any = "int64", place: Hint[Any] = None
) -> Tensor:
    return ops.randint(low, high, shape, dtype)


@op("*")
def randperm(n: int, dtype: Any = "int64", place: Hint[Any] = None) -> Tensor:
    return ops.randperm(n, dtype)
