"""Products, norms, statistics and sorting."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ... import tensor as ops
from ..._core.engine.late import lates_in
from ..._core.engine.tensor import Tensor
from ..writer import Writer, refuse_if
from .registry import expansion, rule


@rule
def _einsum(w: Writer, *operands: Any, equation: str) -> Any:
    refuse_if(len(operands) > 2 or "->" not in equation, "more than two operands, or no output")
    tensors = list(map(w.tensor, operands))
    caches = [[w.like(each._value) for each in tensors] for _ in range(2)]
    attrs = {"equation": equation.replace(" ", "")}
    return w.add("einsum", [tensors], [w.like(w.expected[0]), *caches], attrs)[0]


@expansion
def _addmm(input: Tensor, x: Tensor, y: Tensor, beta: Any, alpha: Any) -> Any:
    return input * beta + (x @ y) * alpha


@expansion
def _dot(x: Tensor, y: Tensor) -> Any:
    return (x * y).sum(-1, x.dtype)


@expansion
def _outer(x: Tensor, y: Tensor) -> Any:
    return x.reshape([-1, 1]) * y.flatten()


@expansion
def _lerp(x: Tensor, y: Tensor, weight: Any) -> Any:
    return x + (y - x) * weight


@expansion
def _p_norm(x: Tensor, *, p: float, axes: Any, keepdim: bool) -> Any:
    if math.isinf(p):
        return (ops.max if p > 0 else ops.min)(x.abs(), axes, keepdim)
    if p == 0:
        return (x != 0).astype(x.dtype).sum(axes, keepdim=keepdim)
    return (x.abs() ** p).sum(axes, keepdim=keepdim) ** (1 / p)


@expansion
def _cosine_similarity(x: Tensor, y: Tensor, *, axis: int, eps: float) -> Any:
    x, y = ops.broadcast_tensors([x, y])
    return (x * y).sum(axis) / ((x * x).sum(axis) * (y * y).sum(axis)).clip(min=eps * eps).sqrt()


@expansion
def _var(x: Tensor, *, axes: Any, keepdim: bool, correction: float, root: bool) -> Any:
    squares = (x - x.mean(axes, keepdim=True)).square().sum(axes, keepdim=keepdim)
    count = ops.ones_like(x).sum(axes, keepdim=keepdim)
    variance = squares / (count - correction).clip(min=0)
    return variance.sqrt() if root else variance


@rule
def _argsort(w: Writer, x: Any, *, axis: int, descending: bool) -> Any:
    return w.direct("argsort", x, axis=axis, descending=descending, stable=True)


@rule
def _searchsorted(w: Writer, rows: Any, values: Any, *, side: str, dtype: Any) -> Any:
    attrs = {"out_int32": bool(dtype == np.int32), "right": side == "right"}
    return w.direct("searchsorted", rows, values, **attrs)


@rule
def _unique(w: Writer, x: Any, *, axis: int | None, dtype: Any) -> Any:
    wanted = dict.fromkeys(("return_index", "return_inverse", "return_counts", "is_sorted"), True)
    return w.direct("unique", x, **wanted, axis=[] if axis is None else [axis], dtype=dtype)


@rule
def _cumprod(w: Writer, x: Any, *, axis: Any) -> Any:
    refuse_if(any(lates_in(axis)), "an axis from a tensor")
    x = w.op("reshape", x, w.ints([-1])) if axis is None else x
    return w.direct("cumprod", x, dim=axis or 0, exclusive=False, reverse=False)


@rule
def _viterbi_decode(w: Writer, potentials: Any, *others: Any, bounded: bool) -> Any:
    """Paddle's paths end with the longest sequence, which is where the caller cuts ours."""
    scores, paths = w.expected
    results = [w.like(scores), w.like(paths.spec._replace(shape=(paths.shape[0], -1)))]
    return w.add("viterbi_decode", [potentials, *others], results, {"include_bos_eos_tag": bounded})
