"""Operators that reduce, scan, search or multiply."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp

from .. import linalg
from .. import tensor as ops
from .._core.authoring.args import as_int
from .._core.base.hints import Hint
from .._core.engine.op import as_tuple
from .._core.engine.tensor import Tensor
from .table import op, public, register

public(
    ops,
    """kthvalue mode: * X -> Out Indices; bmm dot kron dist: * X Y; mv: * X Vec;
    addmm: * Input X Y Alpha=alpha Beta=beta; baddbmm; cross: * X Y dim=axis;
    trace: * Input; bincount: * X Weights;
    searchsorted: * SortedSequence Values; cummax cummin: * x -> out indices; renorm is_empty: * X;
    nansum; reduce_as: * x target -> out;
    topk: top_k_v2,top_k X K -> Out Indices; numel: size Input; inverse: * Input -> Output""",
)
public(
    linalg,
    """cholesky matrix_power multi_dot eigvals: * X; solve triangular_solve cholesky_solve: * X Y;
    det: determinant Input;
    slogdet: slogdeterminant Input; eigh eig: * X -> Eigenvalues Eigenvectors; qr: * X -> Q R; svd:
    * X -> U S VH; svdvals: * x -> s; lu_solve; lu_unpack: * X Pivots -> Pmat L U""",
)


def _reduction(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def reduce(
        x: Tensor, axis: Any = (0,), keepdim: bool = False, reduce_all: bool = False
    ) -> Tensor:
        return function(x, axis=None if reduce_all else axis, keepdim=keepdim)

    return reduce


_REDUCED = "X dim=axis keep_dim=keepdim"
for _name in "all any amax amin max min mean prod".split():
    register(_name, _reduction(getattr(ops, _name)), f"reduce_{_name} {_REDUCED}")
register("logsumexp", _reduction(ops.logsumexp), "* X")
register(
    "frobenius_norm", _reduction(lambda x, **how: x.square().sum(**how).sqrt()), f"* {_REDUCED}"
)


@op(f"reduce_sum {_REDUCED} out_dtype=dtype")
def sum_(
    x: Tensor,
    axis: Any = (0,),
    dtype: Any = None,
    keepdim: bool = False,
    *,
    reduce_all: bool = False,
) -> Tensor:
    return ops.sum(x, None if reduce_all else axis, dtype, keepdim)


@op("*,mean X")
def mean_all(x: Tensor) -> Tensor:
    return x.mean()


def _position(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def find(
        x: Tensor, axis: Any = -1, keepdims: bool = False, flatten: bool = False, dtype: Any = None
    ) -> Tensor:
        return function(x, None if flatten else axis, keepdims, dtype or "int64")

    return find


register("argmax", _position(ops.argmax), "arg_max X")
register("argmin", _position(ops.argmin), "arg_min X")


@op("* X -> Out Indices")
def argsort(
    x: Tensor, axis: int = -1, descending: bool = False, stable: bool = False
) -> tuple[Tensor, Tensor]:
    return ops.sort(x, axis, descending, stable), ops.argsort(x, axis, descending, stable)


def _scan(
    function: Callable[[Tensor, Any], Tensor],
    identity: float,
    x: Tensor,
    axis: Any,
    exclusive: bool,
    reverse: bool,
) -> Tensor:
    if not (exclusive or reverse):
        return function(x, axis).astype(x.dtype)
    rows = x.moveaxis(as_int(axis), -1)
    rows = function(rows.flip(-1) if reverse else rows, -1).astype(x.dtype)
    if exclusive:
        rows = ops.concat([ops.full_like(rows[..., :1], identity), rows[..., :-1]], -1)
    return (rows.flip(-1) if reverse else rows).moveaxis(-1, as_int(axis))


@op("* X")
def cumsum(
    x: Tensor, axis: Any = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False
) -> Tensor:
    return _scan(ops.cumsum, 0, x.flatten() if flatten else x, axis, exclusive, reverse)


@op("* X")
def logcumsumexp(
    x: Tensor, axis: int = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False
) -> Tensor:
    return _scan(
        ops.logcumsumexp,
        float(jnp.finfo(x.dtype.np).min),
        x.flatten() if flatten else x,
        axis,
        exclusive,
        reverse,
    )


@op("* X")
def cumprod(x: Tensor, dim: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    return _scan(ops.cumprod, 1, x, dim, exclusive, reverse)


@op("* X")
def p_norm(
    x: Tensor,
    porder: float = 2,
    axis: int = -1,
    epsilon: float = 1e-12,
    keepdim: bool = False,
    asvector: bool = False,
) -> Tensor:
    """`epsilon` damps only the gradient. Up to the default it is too small to matter."""
    length = linalg.vector_norm(x, porder, None if asvector else axis, keepdim)
    if epsilon <= 1e-12 or porder == 0 or math.isinf(porder):
        return length
    fixed = length.detach()
    damped = fixed + (length - fixed) / (1 + epsilon * fixed ** (1 - porder))
    return ops.where(fixed.isfinite(), damped, fixed)


@op("* X -> Out Norm")
def norm(
    x: Tensor, axis: int = 1, epsilon: float = 1e-10, is_test: Hint[bool] = False
) -> tuple[Tensor, Tensor]:
    length = (x.square().sum(axis, keepdim=True) + epsilon).sqrt()
    return x / length, length


@op("* X")
def squared_l2_norm(x: Tensor) -> Tensor:
    return x.square().sum().reshape([1])


@op("* X")
def l1_norm(x: Tensor) -> Tensor:
    return x.abs().sum()


@op("* X")
def clip_by_norm(x: Tensor, max_norm: float) -> Tensor:
    return x * (max_norm / linalg.vector_norm(x).clip(min=max_norm))


@op("matmul_v2 X Y trans_x=transpose_x trans_y=transpose_y")
def matmul(x: Tensor, y: Tensor, transpose_x: bool = False, transpose_y: bool = False) -> Tensor:
    return ops.matmul(x, y, transpose_x, transpose_y)


@op("matmul X Y transpose_X=transpose_x transpose_Y=transpose_y")
def legacy_matmul(
    x: Tensor, y: Tensor, transpose_x: bool = False, transpose_y: bool = False, alpha: float = 1.0
) -> Tensor:
    return ops.matmul(x, y, transpose_x, transpose_y) * alpha


@op("mul X Y")
def matmul_with_flatten(
    x: Tensor, y: Tensor, x_num_col_dims: int = 1, y_num_col_dims: int = 1
) -> Tensor:
    return ops.tensordot(x.flatten(x_num_col_dims), y.flatten(0, y_num_col_dims - 1), 1)


@op("* X pivots=pivot -> Out Pivots Infos")
def lu(x: Tensor, pivot: bool = True) -> Any:
    return linalg.lu(x, pivot, get_infos=True)


@op("* X TolTensor=tol")
def matrix_rank(
    x: Tensor, tol: Any = 0.0, use_default_tol: bool = True, hermitian: bool = False
) -> Tensor:
    is_default = use_default_tol and not isinstance(tol, Tensor)
    return linalg.matrix_rank(x, None if is_default else tol, hermitian)


@op("* x -> out")
def matrix_rank_atol_rtol(
    x: Tensor, atol: Any, rtol: Any = None, hermitian: bool = False
) -> Tensor:
    return linalg.matrix_rank(x, None, hermitian, atol, rtol)


@op("* X UPLO=uplo -> Eigenvalues Eigenvectors")
def eigvalsh(x: Tensor, uplo: str = "L", is_test: Hint[bool] = False) -> Any:
    return linalg.eigh(x, uplo)


@op("* X -> Out")
def nanmedian(x: Tensor, axis: Any = (), keepdim: bool = True, mode: str = "avg") -> Tensor:
    return as_tuple(ops.nanmedian(x, list(axis) or None, keepdim, mode))[0]


@op("* Operands -> Out")
def einsum(x: Sequence[Tensor], equation: str) -> tuple[Tensor, list[Tensor], list[Tensor]]:
    return ops.einsum(equation, *x), [], []


@op()
def unique(
    x: Tensor,
    return_index: Hint[bool] = False,
    return_inverse: Hint[bool] = False,
    return_counts: Hint[bool] = False,
    axis: Sequence[int] = (),
    dtype: Any = "int64",
    is_sorted: bool = True,
) -> Any:
    values, first, inverse, counts = ops.unique(
        x, True, True, True, axis[0] if axis else None, dtype
    )
    if is_sorted:
        return values, first, inverse, counts
    order = first.argsort()
    values = values.index_select(order, axis[0] if axis else 0)
    return values, first[order], order.argsort()[inverse].astype(dtype), counts[order]


@op("unique X -> Out Indices Index Counts")
def legacy_unique(
    x: Tensor, axis: Sequence[int] = (), dtype: Any = "int64", is_sorted: bool = False
) -> Any:
    return unique(x, axis=axis, dtype=dtype, is_sorted=is_sorted)


@op("* X -> Out Index Counts")
def unique_consecutive(
    x: Tensor,
    return_inverse: Hint[bool] = False,
    return_counts: Hint[bool] = False,
    axis: Sequence[int] = (),
    dtype: Any = "int64",
) -> Any:
    return ops.unique_consecutive(x, True, True, axis[0] if axis else None, dtype)


@op("where_index Condition")
def nonzero(condition: Tensor) -> Tensor:
    return ops.nonzero(condition)


@op("* X")
def histogram(
    input: Tensor,
    weight: Tensor | None = None,
    bins: int = 100,
    min: float = 0,
    max: float = 0,
    density: bool = False,
) -> Tensor:
    return ops.histogram(input, bins, min, max, weight, density)
