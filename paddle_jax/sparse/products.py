"""Matrix products with sparse operands."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from .. import linalg
from .. import tensor as ops
from .._core.authoring.api import api
from .._core.authoring.args import Name
from .._core.base.errors import require
from .._core.base.spec import Spec
from .._core.engine.kernel import host_kernel, kernel
from .._core.engine.tensor import Tensor
from .structure import transpose
from .tensor import SparseTensor, coalesced, flat_positions, merged, sparse_operand, values_at


@kernel(name="sparse_matmul")
def _times_dense(entries: Array, coordinates: Array, y: Array, *, rows: int) -> Array:
    *batch, row, column = coordinates
    return (
        jnp.zeros((*y.shape[:-2], rows, y.shape[-1]), y.dtype)
        .at[(*batch, row)]
        .add(entries[:, None] * y[(*batch, column)])
    )


@host_kernel(lambda left, right: (Spec((-1,), np.dtype(np.int64)),) * 2)
def _equal_pairs(left: Any, right: Any) -> tuple[Any, Any]:
    """Every (i, j) with left[i] == right[j]; `right` is sorted."""
    first = np.searchsorted(right, left)
    counts = np.searchsorted(right, left, "right") - first
    return np.repeat(np.arange(len(left)), counts), np.arange(counts.sum()) + np.repeat(
        first - (counts.cumsum() - counts), counts
    )


@api
def matmul(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """A sparse matrix times a dense one, which is dense, or times a sparse one, which is sparse."""
    x = sparse_operand(x, "matmul")
    require(
        x.ndim == y.ndim >= 2
        and [*x.shape[:-2], x.shape[-1]] == y.shape[:-1]
        and not x.dense_dim(),
        f"cannot multiply {x.shape} by {y.shape}",
    )
    if not isinstance(y, SparseTensor):
        return _times_dense(x.entries, x.coordinates, y, rows=x.shape[-2])
    y = coalesced(y)
    inner = x.coordinates[[*range(x.ndim - 2), -1]]
    left, right = _equal_pairs(
        flat_positions(inner, y.shape[:-1]), flat_positions(y.coordinates[:-1], y.shape[:-1])
    )
    coordinates = ops.concat([x.coordinates[:-1][:, left], y.coordinates[-1:][:, right]])
    return merged(
        coordinates, x.entries[left] * y.entries[right], [*x.shape[:-1], y.shape[-1]], x.csr
    )


@api
def mv(x: Tensor, vec: Tensor, name: Name = None) -> Tensor:
    """A sparse matrix times a dense vector."""
    return matmul(x, vec.unsqueeze(-1)).squeeze(-1)


@api
def masked_matmul(x: Tensor, y: Tensor, mask: Tensor, name: Name = None) -> SparseTensor:
    """The product of two dense matrices, computed only where `mask` stores a value."""
    mask = sparse_operand(mask, "masked_matmul")
    require(
        mask.shape == [*x.shape[:-1], y.shape[-1]],
        f"a mask of shape {mask.shape} does not fit {x.shape} times {y.shape}",
    )
    columns = mask.coordinates[[*range(mask.ndim - 2), -1]]
    return mask.holding((values_at(x, mask.coordinates[:-1]) * values_at(y.mT, columns)).sum(-1))


@api
def addmm(
    input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None
) -> Tensor:
    """beta * input + alpha * matmul(x, y)."""
    return input * beta + matmul(x, y) * alpha


@api
def pca_lowrank(
    x: Tensor, q: int | None = None, center: bool = True, niter: int = 2, name: Name = None
) -> tuple[Tensor, Tensor, Tensor]:
    """Approximate principal components (U, S, V) of a sparse matrix, which is never made dense."""
    x = sparse_operand(x, "pca_lowrank")
    require(x.ndim == 2, f"pca_lowrank takes a matrix, got shape {x.shape}", ValueError)
    q = min(6, *x.shape) if q is None else q
    require(
        0 <= q <= min(x.shape) and niter >= 0,
        f"q must be in [0, {min(x.shape)}], and niter not negative",
        ValueError,
    )
    flipped = transpose(x, [1, 0])
    mean = matmul(flipped, ops.full([x.shape[0], 1], center / x.shape[0], x.dtype))

    def forth(y: Tensor) -> Tensor:
        return linalg.qr(matmul(x, y) - mean.T @ y)[0]

    def back(y: Tensor) -> Tensor:
        return matmul(flipped, y) - mean * y.sum(0)

    basis = forth(ops.randn([x.shape[1], q], x.dtype))
    for _ in range(niter):
        basis = forth(linalg.qr(back(basis))[0])
    u, s, vh = linalg.svd(back(basis).T)
    return basis @ u, s, vh.T
