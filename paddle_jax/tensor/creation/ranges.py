"""Evenly spaced values, and grids of them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import (
    IntLike,
    Name,
    Operand,
    as_float,
    as_int,
    as_number,
    check_same_dtype,
    one_of,
    tensors_of,
)
from ..._core.backends.arrays import sum_to
from ..._core.backends.forms import FLOATS, PLAIN, Form
from ..._core.base.dtype import DType, DTypeLike, as_dtype, int64
from ..._core.base.errors import require
from ..._core.base.place import PlaceLike
from ..._core.base.spec import Spec
from ..._core.engine.basics import cast_in_numpy
from ..._core.engine.convert import from_host
from ..._core.engine.kernel import kernel
from ..._core.engine.state import in_dynamic_mode
from ..._core.engine.tensor import Tensor
from .from_data import placed

Device = PlaceLike | None


def _number(value: Any) -> Any:
    if isinstance(value, Tensor):
        return as_float(value) if value.dtype.is_inexact else as_int(value)
    return as_number(value)


def _steps(start: Any, end: Any, step: Any, closed: bool) -> Any:
    return start + step * np.arange(_count(start, end, step, closed))


@kernel(
    differentiable=False,
    infer=lambda start, end, step, dtype, closed: Spec((-1,), dtype),
    in_numpy=Form(lambda dtype, **bounds: cast_in_numpy(_steps(**bounds), dtype=dtype)),
)
def _arange(*, start: Any, end: Any, step: Any, dtype: np.dtype[Any], closed: bool) -> Array:
    return (start + step * jnp.arange(_count(start, end, step, closed))).astype(dtype)


def _count(start: Any, end: Any, step: Any, closed: bool) -> Any:
    require(step != 0, "the step cannot be 0")
    if closed:
        return max(int((end - start) / step + 1), 0)
    if any(isinstance(each, float) for each in (start, end, step)):
        require(math.isfinite(end - start), f"cannot count from {start} to {end}")
        return max(math.ceil((end - start) / step), 0)
    count = -((start - end) // step)
    return max(count, 0) if isinstance(count, int) else count


def _stepped(start: Any, end: Any, step: Any, dtype: DType, closed: bool) -> Tensor:
    start, end, step = map(_number, (0, start, step) if end is None else (start, end, step))
    if in_dynamic_mode():
        return from_host(_steps(start, end, step, closed), dtype)
    return _arange(start=start, end=end, step=step, dtype=dtype, closed=closed)


@api(out=True, in_graphs="dtype: int float")
def arange(
    start: Any = 0,
    end: Any = None,
    step: Any = 1,
    dtype: DTypeLike | None = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
    name: Name = None,
) -> Tensor:
    """Values from `start` up to, but without, `end`."""
    has_float = any(
        each.dtype.is_inexact if isinstance(each, Tensor) else isinstance(each, float | np.floating)
        for each in (start, end, step)
    )
    result = _stepped(start, end, step, as_dtype(dtype, None if has_float else int64), False)
    return placed(result, device, requires_grad, pin_memory)


@api(out=True)
def range(
    start: Any = 0,
    end: Any = None,
    step: Any = 1,
    dtype: DTypeLike | None = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
    name: Name = None,
) -> Tensor:
    """Values from `start` up to and with `end`, by default as floats."""
    return placed(_stepped(start, end, step, as_dtype(dtype), True), device, requires_grad)


def _linspace_in_numpy(start: Any, stop: Any, base: Any, *, num: int, dtype: np.dtype[Any]) -> Any:
    if base is not None or dtype not in FLOATS or not np.isfinite(stop - start):
        return None
    return np.linspace(float(dtype.type(start)), float(dtype.type(stop)), num, dtype=dtype)


@kernel(
    differentiable=False,
    infer=lambda start, stop, base, num, dtype: Spec((num,), dtype),
    in_numpy=Form(_linspace_in_numpy),
)
def _linspace(
    start: Array, stop: Array, base: Array | None, *, num: int, dtype: np.dtype[Any]
) -> Array:
    require(num >= 0, f"the number of values cannot be {num}")
    values = jnp.linspace(  # type: ignore[call-overload]
        *(jnp.asarray(each).astype(dtype).astype(float) for each in (start, stop)), num
    )
    return (values if base is None else jnp.asarray(base).astype(float) ** values).astype(dtype)


@api(out=True, alias={"end": "stop", "steps": "num"}, in_graphs="dtype: int float")
def linspace(
    start: Operand,
    stop: Operand,
    num: IntLike,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: Device = None,
    requires_grad: bool = False,
) -> Tensor:
    """`num` evenly spaced values from `start` to `stop`."""
    count = int(num) if isinstance(num, float) and in_dynamic_mode() else as_int(num)
    return placed(
        _linspace(as_number(start), as_number(stop), None, num=count, dtype=as_dtype(dtype)),
        device,
        requires_grad,
    )


@api
def logspace(
    start: Operand,
    stop: Operand,
    num: IntLike,
    base: Operand = 10.0,
    dtype: DTypeLike | None = None,
    name: Name = None,
) -> Tensor:
    """`base` to the powers `linspace(start, stop, num)`."""
    return _linspace(
        as_number(start), as_number(stop), as_number(base), num=as_int(num), dtype=as_dtype(dtype)
    )


def _meshgrid_in_numpy(*vectors: Any, indexing: Any, sparse: bool = False) -> Any:
    if any(each.ndim > 1 for each in vectors):
        return None
    return np.meshgrid(*vectors, indexing=indexing, sparse=sparse, copy=False)


def _meshgrid_gradient(_: Any, dys: Any, *vectors: Any, indexing: str) -> Any:
    lines = _meshgrid_in_numpy(*vectors, indexing=indexing, sparse=True)
    return [
        None if dy is None else sum_to(dy, line.shape) for dy, line in zip(dys, lines, strict=True)
    ]


@kernel(in_numpy=Form(_meshgrid_in_numpy, _meshgrid_gradient, dtypes=PLAIN))
def _meshgrid(*vectors: Array, indexing: str) -> Sequence[Array]:
    require(all(each.ndim <= 1 for each in vectors), "meshgrid takes 0-D or 1-D tensors")
    return jnp.meshgrid(*map(jnp.atleast_1d, vectors), indexing=indexing)


@api
def meshgrid(*args: Any, name: Name = None, indexing: str | None = None) -> list[Tensor]:
    """Each vector, repeated along the axes of the others."""
    vectors = tensors_of(
        args[0] if len(args) == 1 and not isinstance(args[0], Tensor) else args, "meshgrid"
    )
    check_same_dtype("meshgrid", *vectors)
    return list(_meshgrid(*vectors, indexing=one_of(indexing or "ij", ("ij", "xy"), "indexing")))


_rows = kernel(lambda *grids: jnp.stack([grid.ravel() for grid in grids], 1), name="cartesian_prod")


@api
def cartesian_prod(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """Every way to take one element from each vector, a row each."""
    return x[0] if len(x) == 1 else _rows(*meshgrid(x))


@kernel
def _combinations(x: Array, *, r: int, repeat: bool) -> Array:
    choose: Any = itertools.combinations_with_replacement if repeat else itertools.combinations
    picks = np.fromiter(itertools.chain.from_iterable(choose(np.arange(x.size).tolist(), r)), int)
    return x[picks.reshape(-1, r)] if r else x[:0]


@api(method=True)
def combinations(
    x: Tensor, r: int = 2, with_replacement: bool = False, name: Name = None
) -> Tensor:
    """Every choice of `r` elements of a vector, a row each."""
    require(x.ndim == 1, f"combinations takes a vector, got shape {x.shape}", TypeError)
    require(isinstance(r, int) and r >= 0, f"r must be an int that is not negative, got {r}")
    return _combinations(x, r=r, repeat=bool(with_replacement))
