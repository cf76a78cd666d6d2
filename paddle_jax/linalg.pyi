# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from paddle_jax.tensor import inverse as _inverse
from paddle_jax.tensor import outer as _outer

from paddle_jax.tensor import addmm as addmm
from paddle_jax.tensor import addmm_ as addmm_
from paddle_jax.tensor import baddbmm as baddbmm
from paddle_jax.tensor import baddbmm_ as baddbmm_
from paddle_jax.tensor import bmm as bmm
from paddle_jax.tensor import cdist as cdist
from paddle_jax.tensor import cholesky as cholesky
from paddle_jax.tensor import cholesky_inverse as cholesky_inverse
from paddle_jax.tensor import cholesky_solve as cholesky_solve
from paddle_jax.tensor import cond as cond
from paddle_jax.tensor import corrcoef as corrcoef
from paddle_jax.tensor import cov as cov
from paddle_jax.tensor import cross as cross
from paddle_jax.tensor import det as det
from paddle_jax.tensor import diagonal as diagonal
from paddle_jax.tensor import dist as dist
from paddle_jax.tensor import dot as dot
from paddle_jax.tensor import eig as eig
from paddle_jax.tensor import eigh as eigh
from paddle_jax.tensor import eigvals as eigvals
from paddle_jax.tensor import eigvalsh as eigvalsh
from paddle_jax.tensor import fp8_fp8_half_gemm_fused as fp8_fp8_half_gemm_fused
from paddle_jax.tensor import householder_product as householder_product
from paddle_jax.tensor import inner as inner
from paddle_jax.tensor import inverse as inverse
from paddle_jax.tensor import kron as kron
from paddle_jax.tensor import lstsq as lstsq
from paddle_jax.tensor import lu as lu
from paddle_jax.tensor.linalg.solvers import lu_solve as lu_solve
from paddle_jax.tensor import lu_unpack as lu_unpack
from paddle_jax.tensor import matmul as matmul
from paddle_jax.tensor import matrix_exp as matrix_exp
from paddle_jax.tensor import matrix_norm as matrix_norm
from paddle_jax.tensor import matrix_power as matrix_power
from paddle_jax.tensor import matrix_rank as matrix_rank
from paddle_jax.tensor import matrix_transpose as matrix_transpose
from paddle_jax.tensor import mm as mm
from paddle_jax.tensor import multi_dot as multi_dot
from paddle_jax.tensor import mv as mv
from paddle_jax.tensor import norm as norm
from paddle_jax.tensor import ormqr as ormqr
from paddle_jax.tensor import outer as outer
from paddle_jax.tensor import pca_lowrank as pca_lowrank
from paddle_jax.tensor import pinv as pinv
from paddle_jax.tensor import qr as qr
from paddle_jax.tensor import slogdet as slogdet
from paddle_jax.tensor import solve as solve
from paddle_jax.tensor import svd as svd
from paddle_jax.tensor import svd_lowrank as svd_lowrank
from paddle_jax.tensor import svdvals as svdvals
from paddle_jax.tensor import tensordot as tensordot
from paddle_jax.tensor import triangular_solve as triangular_solve
from paddle_jax.tensor import vecdot as vecdot
from paddle_jax.tensor import vector_norm as vector_norm

ger = _outer
inv = _inverse
