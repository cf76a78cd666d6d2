"""Linear systems, inverses, determinants and functions of matrices."""

from __future__ import annotations

import jax.numpy as jnp
import jax.scipy.linalg as jsl
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, Operand, as_int, check_same_dtype, one_of
from ..._core.base.dtype import float32, int64
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.engine.basics import widened
from ..._core.engine.convert import from_host
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from .decompositions import adjoint, check_square


def _solved(a: Array, b: Array, op: str) -> Array:
    check_square(a, op)
    packed = lax.linalg.lu(lax.stop_gradient(a))[0]
    fault(
        jnp.diagonal(packed, 0, -2, -1) == 0, f"{op} got a singular matrix, which is not invertible"
    )
    return jnp.linalg.solve(*_batched(a, b))


def _batched(a: Array, b: Array) -> list[Array]:
    batch = jnp.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    return [jnp.broadcast_to(each, batch + each.shape[-2:]) for each in (a, b)]


@kernel
def _inverse(x: Array) -> Array:
    check_square(x, "inverse")
    return _solved(x, jnp.eye(x.shape[-1], dtype=x.dtype), "inverse")


@api(method=True, out=True, also="inv", alias={"A": "x"})
def inverse(x: Tensor, name: Name = None) -> Tensor:
    """The inverse of each matrix."""
    return _inverse(x)


@kernel
def _solve(a: Array, b: Array) -> Array:
    is_vector = b.ndim == 1 or b.shape == a.shape[:-1]
    return _solved(a, b[..., None], "solve")[..., 0] if is_vector else _solved(a, b, "solve")


@api(method=True, out=True, alias={"A": "x", "B": "y"})
def solve(x: Tensor, y: Tensor, left: bool = True, name: Name = None) -> Tensor:
    """The solution of `x @ result = y`; without `left`, of `result @ x = y`."""
    check_same_dtype("solve", x, y)
    return _solve(x, y) if left else _solve(x.mT, y.mT).mT


@kernel
def _triangular_solve(a: Array, b: Array, *, upper: bool, transpose: bool, unit: bool) -> Array:
    check_square(a, "triangular_solve")
    return lax.linalg.triangular_solve(
        *_batched(a, b), left_side=True, lower=not upper, transpose_a=transpose, unit_diagonal=unit
    )


@api
def triangular_solve(
    x: Tensor,
    y: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
    name: Name = None,
) -> Tensor:
    """The solution of `x @ result = y`, reading one triangle of `x`."""
    return _triangular_solve(
        x, y, upper=bool(upper), transpose=bool(transpose), unit=bool(unitriangular)
    )


@api(method=True)
def cholesky_solve(x: Tensor, y: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """The solution of `A @ result = x`, given the Cholesky factor `y` of A."""
    lower = y.mT.conj() if upper else y
    return triangular_solve(lower.mT.conj(), triangular_solve(lower, x, upper=False))


@api(method=True)
def cholesky_inverse(x: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """The inverse of a matrix, given its Cholesky factor."""
    require(
        x.ndim == 2 and x.shape[0] == x.shape[1], f"expected a square matrix, got shape {x.shape}"
    )
    return inverse(x.T @ x if upper else x @ x.T)


@kernel
def _lu_solve(b: Array, packed: Array, pivots: Array, *, trans: int) -> Array:
    packed, b = _batched(packed, b)
    return jsl.lu_solve(
        (packed, jnp.broadcast_to(pivots.astype(jnp.int32) - 1, packed.shape[:-1])), b, trans
    )


@api
def lu_solve(b: Tensor, lu: Tensor, pivots: Tensor, trans: str = "N", name: Name = None) -> Tensor:
    """The solution of `A @ result = b`, given the results of `lu(A)`."""
    require(b.ndim >= 2 and lu.ndim >= 2, f"lu_solve takes matrices, got {b.shape} and {lu.shape}")
    return _lu_solve(b, lu, pivots, trans="NTC".index(one_of(trans, ("N", "T", "C"), "trans")))


@kernel
def _lstsq(a: Array, b: Array, *, rcond: float) -> tuple[Array, ...]:
    values = jnp.linalg.svdvals(a)
    solution = jnp.linalg.pinv(a, rcond) @ b
    rank = jnp.sum(values > rcond * values[..., :1], -1).astype(jnp.int32)
    return solution, jnp.sum(jnp.square(a @ solution - b), -2), rank, values


@api(method=True)
def lstsq(
    x: Tensor, y: Tensor, rcond: float | None = None, driver: str | None = None, name: Name = None
) -> tuple[Tensor, ...]:
    """The solution, residuals, rank and singular values; `driver` says which exist."""
    driver = one_of(driver or "gelsy", ("gels", "gelsy", "gelsd", "gelss"), "driver")
    require(
        x.dtype is y.dtype and x.shape[-2] == y.shape[-2],
        f"lstsq cannot take {x.shape} and {y.shape}",
    )
    rcond = (1e-7 if x.dtype is float32 else 1e-15) * max(x.shape[-2:]) if rcond is None else rcond
    solution, residuals, rank, values = _lstsq(x, y, rcond=float(rcond))
    nothing = from_host([], x.dtype)
    has_residuals = x.shape[-2] > x.shape[-1] and driver != "gelsy"
    return (
        solution,
        residuals if has_residuals else nothing,
        from_host([], int64) if driver == "gels" else rank if x.size else rank.astype(int64),
        values if driver in ("gelsd", "gelss") else nothing,
    )


@kernel
def _pinv(x: Array, *, rcond: float, hermitian: bool) -> Array:
    if hermitian:
        # The values come from one triangle, and the gradient goes to both.
        below = jnp.tril(x, -1)
        mirrored = lax.stop_gradient(below + adjoint(below) + (jnp.tril(x) - below).real)
        x = mirrored + (x + adjoint(x) - lax.stop_gradient(x + adjoint(x))) / 2
    return jnp.linalg.pinv(x, rcond)


@api(method=True)
def pinv(x: Tensor, rcond: float = 1e-15, hermitian: bool = False, name: Name = None) -> Tensor:
    """The Moore-Penrose pseudo-inverse."""
    return _pinv(x, rcond=float(rcond), hermitian=bool(hermitian))


@kernel
def _det(x: Array) -> Array:
    check_square(x, "det")
    return jnp.linalg.det(widened(x)).astype(x.dtype)


@api(alias={"A": "x"})
def det(x: Tensor, name: Name = None) -> Tensor:
    """The determinant of each matrix."""
    return _det(x)


@kernel
def _slogdet(x: Array) -> Array:
    check_square(x, "slogdet")
    return jnp.stack(jnp.linalg.slogdet(x)).astype(x.dtype)


@api(method=True)
def slogdet(x: Tensor, name: Name = None) -> Tensor:
    """The sign and the logarithm of each determinant's size, stacked."""
    return _slogdet(x)


@kernel
def _matrix_power(x: Array, *, n: int) -> Array:
    check_square(x, "matrix_power")
    return jnp.linalg.matrix_power(_inverse.function(x) if n < 0 else x, abs(n))


@api(method=True)
def matrix_power(x: Tensor, n: int, name: Name = None) -> Tensor:
    """Each matrix to an integer power."""
    return _matrix_power(x, n=as_int(n))


@kernel
def _matrix_exp(x: Array) -> Array:
    if x.size <= 1:
        return jnp.exp(x)
    check_square(x, "matrix_exp")
    return jsl.expm(x, max_squarings=32)


@api
def matrix_exp(x: Tensor, name: Name = None) -> Tensor:
    """The exponential of each matrix."""
    return _matrix_exp(x)


@kernel(differentiable=False)
def _matrix_rank(x: Array, atol: Array, rtol: Array | None, *, hermitian: bool) -> Array:
    values = (
        jnp.abs(jnp.linalg.eigvalsh(x, symmetrize_input=False))
        if hermitian
        else jnp.linalg.svdvals(x)
    )
    if rtol is None:
        rtol = jnp.where(atol > 0, 0, jnp.finfo(x.dtype).eps * max(x.shape[-2:]))
    limit = jnp.maximum(atol, rtol * values.max(-1, initial=0))
    return jnp.sum(values > limit[..., None], -1)


@api
def matrix_rank(
    x: Tensor,
    tol: Operand | None = None,
    hermitian: bool = False,
    atol: Operand | None = None,
    rtol: Operand | None = None,
    name: Name = None,
) -> Tensor:
    """How many singular values exceed `max(atol, rtol * largest)`, or `tol`."""
    require(tol is None or (atol is None and rtol is None), "give tol, or atol and rtol, not both")
    if tol is not None:
        atol, rtol = tol, 0.0
    return _matrix_rank(x, 0.0 if atol is None else atol, rtol, hermitian=bool(hermitian))
