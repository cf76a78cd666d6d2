"""Factorisations, eigenvalues and singular values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, one_of
from ..._core.base.errors import require, unimplemented
from ..._core.base.faults import fault
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..random.samplers import randn


class QR(NamedTuple):
    Q: Tensor
    R: Tensor


def check_square(x: Array, op: str) -> None:
    require(
        x.ndim >= 2 and x.shape[-1] == x.shape[-2],
        f"{op} takes square matrices, got shape {list(x.shape)}",
    )


def adjoint(x: Array) -> Array:
    return x.mT.conj()


@kernel
def _cholesky(x: Array, *, upper: bool) -> Array:
    check_square(x, "cholesky")
    # Paddle reads one triangle, and gives a symmetric gradient.
    half = adjoint(jnp.triu(x)) if upper else jnp.tril(x)
    factor = lax.linalg.cholesky(x + lax.stop_gradient(half + adjoint(jnp.tril(half, -1)) - x))
    fault(
        jnp.isnan(factor),
        "Cholesky decomposition was not successful: a matrix is not positive definite",
    )
    return adjoint(factor) if upper else factor


@api(method=True, out=True)
def cholesky(x: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """The triangular factor of each positive definite matrix."""
    return _cholesky(x, upper=bool(upper))


@kernel
def _qr(x: Array, *, complete: bool) -> Sequence[Array]:
    return tuple(
        jnp.linalg.qr(x, "complete" if complete and x.shape[-2] > x.shape[-1] else "reduced")
    )


@api(method=True, out=True, alias={"A": "x"})
def qr(x: Tensor, mode: str = "reduced", name: Name = None) -> Any:
    """Q and R; with mode "r", R alone."""
    factors = QR(*_qr(x, complete=one_of(mode, ("reduced", "complete", "r"), "mode") == "complete"))
    return factors.R if mode == "r" else factors


@kernel
def _svd(x: Array, *, full: bool) -> Sequence[Array]:
    thin = tuple(jnp.linalg.svd(x, full_matrices=False))
    if not full or x.shape[-1] == x.shape[-2]:
        return thin
    # JAX differentiates only the thin factors, so the extra vectors are constants.
    u, _, vh = jnp.linalg.svd(lax.stop_gradient(x))
    rank = min(x.shape[-2:])
    return u.at[..., :rank].set(thin[0]), thin[1], vh.at[..., :rank, :].set(thin[2])


@api(out=True, alias={"A": "x"})
def svd(x: Tensor, full_matrices: bool = False, name: Name = None) -> tuple[Tensor, Tensor, Tensor]:
    """U, the singular values, and the adjoint of V."""
    return _svd(x, full=bool(full_matrices))


_svdvals = kernel(jnp.linalg.svdvals, name="svdvals")


@api(alias={"A": "x"})
def svdvals(x: Tensor, name: Name = None) -> Tensor:
    """The singular values, largest first."""
    return _svdvals(x)


@partial(jax.custom_jvp, nondiff_argnums=(1,))
def eigenpairs(x: Array, lower: bool) -> tuple[Array, Array]:
    basis, values = lax.linalg.eigh(x, lower=lower, symmetrize_input=False)
    return values, basis


@eigenpairs.defjvp
def _eigenpairs_jvp(lower: bool, primals: tuple[Array], tangents: tuple[Array]) -> Any:
    """As in Paddle the gradient is Hermitian, although only one triangle is read."""
    values, basis = eigenpairs(*primals, lower)
    change = adjoint(basis) @ ((tangents[0] + adjoint(tangents[0])) / 2) @ basis
    same = jnp.eye(values.shape[-1], dtype=bool)
    gaps = jnp.where(same, 1, values[..., None, :] - values[..., None]).astype(basis.dtype)
    return (values, basis), (
        jnp.diagonal(change, 0, -2, -1).real,
        basis @ jnp.where(same, 0, change / gaps),
    )


@kernel
def _eigh(x: Array, *, lower: bool, vectors: bool) -> Any:
    check_square(x, "eigh")
    values, basis = eigenpairs(x, lower)
    return (values, basis) if vectors else values


@api(out=True)
def eigh(x: Tensor, UPLO: str = "L", name: Name = None) -> tuple[Tensor, Tensor]:
    """The eigenvalues and eigenvectors of Hermitian matrices, read from one triangle."""
    return _eigh(x, lower=one_of(UPLO, ("L", "U"), "UPLO") == "L", vectors=True)


@api(method=True, out=True)
def eigvalsh(x: Tensor, UPLO: str = "L", name: Name = None) -> Tensor:
    """The eigenvalues of Hermitian matrices, smallest first."""
    return _eigh(x, lower=one_of(UPLO, ("L", "U"), "UPLO") == "L", vectors=False)


@jax.custom_jvp
def _eigenpairs(x: Array) -> tuple[Array, Array]:
    values, vectors = jnp.linalg.eig(x)
    return values, vectors


@_eigenpairs.defjvp  # type: ignore[no-redef]
def _eigenpairs_jvp(primals: Any, tangents: Any) -> Any:
    values, vectors = _eigenpairs(*primals)
    turned = jnp.linalg.solve(vectors, tangents[0].astype(vectors.dtype) @ vectors)
    gaps, same = values[..., None, :] - values[..., :, None], jnp.eye(values.shape[-1], dtype=bool)
    moved = vectors @ jnp.where(same, 0, turned / jnp.where(same, 1, gaps))
    moved -= vectors * jnp.sum(vectors.conj() * moved, -2, keepdims=True).real  # Keep unit length.
    return (values, vectors), (jnp.diagonal(turned, 0, -2, -1), moved)


@kernel
def _eig(x: Array, *, vectors: bool) -> Any:
    check_square(x, "eig")
    return _eigenpairs(x) if vectors else jnp.linalg.eigvals(x)


@api(method=True)
def eig(x: Tensor, name: Name = None) -> tuple[Tensor, Tensor]:
    """The complex eigenvalues and right eigenvectors."""
    return _eig(x, vectors=True)


@api(method=True)
def eigvals(x: Tensor, name: Name = None) -> Tensor:
    """The complex eigenvalues."""
    return _eig(x, vectors=False)


@kernel
def _lu(x: Array) -> tuple[Array, Array, Array]:
    packed, pivots, _ = lax.linalg.lu(x)
    singular = jnp.diagonal(packed, 0, -2, -1) == 0
    first_zero = jnp.sum(jnp.cumsum(singular, -1) == 0, -1) + 1
    return packed, pivots + 1, jnp.where(singular.any(-1), first_zero, 0).astype(jnp.int32)


@api(method=True)
def lu(
    x: Tensor, pivot: bool = True, get_infos: bool = False, name: Name = None
) -> tuple[Tensor, ...]:
    """L and U packed in one matrix, and the pivots counted from 1."""
    require(pivot, "lu without pivoting is not supported", unimplemented)
    return _lu(x)[: 3 if get_infos else 2]


@kernel
def _lu_unpack(packed: Array, pivots: Array) -> tuple[Array, Array, Array]:
    rows, rank = packed.shape[-2], min(packed.shape[-2:])
    fault((pivots < 1) | (pivots > rows), f"pivot {{}} is outside [1, {rows}]", pivots)
    order = lax.linalg.lu_pivots_to_permutation(pivots.astype(jnp.int32) - 1, rows)
    lower = jnp.tril(packed[..., :rank], -1) + jnp.eye(rows, rank, dtype=packed.dtype)
    return (
        jax.nn.one_hot(order, rows, dtype=packed.dtype).mT,
        lower,
        jnp.triu(packed[..., :rank, :]),
    )


@api(method=True)
def lu_unpack(
    x: Tensor, y: Tensor, unpack_ludata: bool = True, unpack_pivots: bool = True, name: Name = None
) -> tuple[Any, Any, Any]:
    """P, L and U from the results of `lu`; None for what is not asked for."""
    require(
        x.ndim >= 2 and y.ndim >= 1,
        f"lu_unpack takes matrices and pivots, got {x.shape} and {y.shape}",
    )
    permutation, *factors = _lu_unpack(x, y)
    return permutation if unpack_pivots else None, *(factors if unpack_ludata else (None, None))  # type: ignore[return-value]


def _reflect(x: Array, tau: Array, target: Array) -> Array:
    """The reflectors in the columns of `x`, applied to `target` from the left."""
    require(
        tau.shape[:-1] == x.shape[:-2] and tau.shape[-1] <= x.shape[-1],
        f"tau {list(tau.shape)} does not fit {list(x.shape)}",
        AssertionError,
    )
    count = tau.shape[-1]
    vectors = jnp.tril(x[..., :count], -1) + jnp.eye(x.shape[-2], count, dtype=x.dtype)

    def step(result: Array, reflector: Any) -> tuple[Array, None]:
        vector, scale = reflector[0][..., None], reflector[1][..., None, None]
        return result - scale * vector @ (adjoint(vector) @ result), None

    start = jnp.broadcast_to(target, x.shape[:-2] + target.shape[-2:])
    return lax.scan(
        step, start, (jnp.moveaxis(vectors, -1, 0), jnp.moveaxis(tau, -1, 0)), reverse=True
    )[0]


@kernel
def _householder_product(x: Array, tau: Array) -> Array:
    require(
        x.ndim >= 2 and x.shape[-2] >= x.shape[-1],
        f"expected tall matrices, got {list(x.shape)}",
        AssertionError,
    )
    return _reflect(x, tau, jnp.eye(*x.shape[-2:], dtype=x.dtype))  # type: ignore[arg-type, misc]


@api(method=True)
def householder_product(x: Tensor, tau: Tensor, name: Name = None) -> Tensor:
    """The first columns of a product of Householder reflectors."""
    return _householder_product(x, tau)


@kernel
def _ormqr(x: Array, tau: Array, y: Array, *, left: bool, transpose: bool) -> Array:
    q = _reflect(x, tau, jnp.eye(x.shape[-2], dtype=x.dtype))
    q = adjoint(q) if transpose else q
    return q @ y if left else y @ q


@api(method=True)
def ormqr(
    x: Tensor, tau: Tensor, y: Tensor, left: bool = True, transpose: bool = False, name: Name = None
) -> Tensor:
    """`y` multiplied by a product of Householder reflectors."""
    return _ormqr(x, tau, y, left=bool(left), transpose=bool(transpose))


@api(method=True)
def svd_lowrank(
    x: Tensor, q: int | None = None, niter: int = 2, M: Tensor | None = None, name: Name = None
) -> tuple[Tensor, Tensor, Tensor]:
    """U, S and V of rank `q` for `x - M`, by randomised subspace iteration."""
    most = min(x.shape[-2:])
    q = min(6, most) if q is None else q
    require(
        0 <= q <= most and niter >= 0,
        f"q must be in [0, {most}] and niter at least 0, got {q} and {niter}",
    )
    x = x if M is None else x - M
    basis = qr(x @ randn([x.shape[-1], q], x.dtype)).Q
    for _ in range(niter):
        basis = qr(x @ qr(x.mT.conj() @ basis).Q).Q
    u, values, vh = svd(basis.mT.conj() @ x)
    return basis @ u, values, vh.mT.conj()


@api(method=True)
def pca_lowrank(
    x: Tensor, q: int | None = None, center: bool = True, niter: int = 2, name: Name = None
) -> tuple[Tensor, Tensor, Tensor]:
    """`svd_lowrank` of the centred rows."""
    return svd_lowrank(x, q, niter, x.mean(-2, keepdim=True) if center else None)
