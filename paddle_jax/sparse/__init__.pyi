# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from collections.abc import Sequence
from paddle_jax._core.authoring.args import Name
from paddle_jax._core.base.dtype import DTypeLike
from paddle_jax._core.engine.tensor import Tensor
from paddle_jax.sparse.tensor import SparseTensor
from typing import Any
from typing import overload

from . import binary as binary
from . import creation as creation
from . import methods as methods
from . import nn as nn
from . import products as products
from . import structure as structure
from . import tensor as tensor
from . import unary as unary

def abs(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.abs` of the stored values."""
def add(x: Tensor, y: Tensor, name: Name = None) -> SparseTensor:
    """x + y."""
def addmm(input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None) -> Tensor:
    """beta * input + alpha * matmul(x, y)."""
def asin(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.asin` of the stored values."""
def asinh(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.asinh` of the stored values."""
def atan(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.atan` of the stored values."""
def atanh(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.atanh` of the stored values."""
def cast(x: Tensor, index_dtype: DTypeLike | None = None, value_dtype: DTypeLike | None = None, name: Name = None) -> SparseTensor:
    """Other dtypes for the indices and the values."""
def coalesce(x: Tensor, name: Name = None) -> SparseTensor:
    """Sorted by index, with the values at equal indices added up."""
def deg2rad(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.deg2rad` of the stored values."""
def divide(x: Tensor, y: Any, name: Name = None) -> SparseTensor:
    """x / y, where y may be a number."""
def expm1(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.expm1` of the stored values."""
def is_same_shape(x: Tensor, y: Tensor) -> bool:
    """Whether the shapes are equal, in whichever forms."""
def isnan(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.isnan` of the stored values."""
def log1p(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.log1p` of the stored values."""
def mask_as(x: Tensor, mask: Tensor, name: Name = None) -> SparseTensor:
    """The elements of a dense tensor at which `mask` stores a value."""
def masked_matmul(x: Tensor, y: Tensor, mask: Tensor, name: Name = None) -> SparseTensor:
    """The product of two dense matrices, computed only where `mask` stores a value."""
def matmul(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """A sparse matrix times a dense one, which is dense, or times a sparse one, which is sparse."""
def multiply(x: Tensor, y: Any, name: Name = None) -> SparseTensor:
    """x * y, where y may be a number."""
def mv(x: Tensor, vec: Tensor, name: Name = None) -> Tensor:
    """A sparse matrix times a dense vector."""
def neg(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.neg` of the stored values."""
def pca_lowrank(x: Tensor, q: int | None = None, center: bool = True, niter: int = 2, name: Name = None) -> tuple[Tensor, Tensor, Tensor]:
    """Approximate principal components (U, S, V) of a sparse matrix, which is never made dense."""
def pow(x: Tensor, factor: float, name: Name = None) -> SparseTensor:
    """The stored values to a power."""
def rad2deg(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.rad2deg` of the stored values."""
@overload
def reshape(x: Tensor, shape: Sequence[int], name: Name = None) -> SparseTensor:
    """Another shape, in which -1 is inferred and 0 keeps a size. Dense axes stay as they are."""
@overload
def reshape(x: Tensor, *, size: Sequence[int], name: Name = None) -> SparseTensor: ...
def sin(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.sin` of the stored values."""
def sinh(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.sinh` of the stored values."""
@overload
def slice(x: Tensor, axes: Any, starts: Any, ends: Any, name: Name = None) -> SparseTensor:
    """The part from `starts` to `ends` along sparse axes."""
@overload
def slice(x: Tensor, *, dims: Any, starts: Any, ends: Any, name: Name = None) -> SparseTensor: ...
def sparse_coo_tensor(indices: Any, values: Any, shape: Sequence[int] | None = None, dtype: DTypeLike | None = None, place: Any = None, stop_gradient: bool = True, *, size: Sequence[int] | None = None) -> SparseTensor:
    """From a column of `indices` for each of `values`. Values at equal indices add up."""
def sparse_csr_tensor(crows: Any, cols: Any, values: Any, shape: Sequence[int] | None = None, dtype: DTypeLike | None = None, place: Any = None, stop_gradient: bool = True, *, size: Sequence[int] | None = None) -> SparseTensor:
    """A matrix, or a batch of them, from where each row starts and the column of each value."""
def sqrt(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.sqrt` of the stored values."""
def square(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.square` of the stored values."""
def subtract(x: Tensor, y: Tensor, name: Name = None) -> SparseTensor:
    """x - y."""
def sum(x: Tensor, axis: Any = None, dtype: DTypeLike | None = None, keepdim: bool = False, name: Name = None, *, dim: Any = None, dims: Any = None, keepdims: bool = False) -> SparseTensor:
    """The sum along some axes, or all. A CSR result keeps its axes."""
def tan(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.tan` of the stored values."""
def tanh(x: Tensor, name: Name = None) -> SparseTensor:
    """`paddle.tanh` of the stored values."""
@overload
def transpose(x: Tensor, perm: Sequence[int], name: Name = None) -> SparseTensor:
    """The axes in another order."""
@overload
def transpose(x: Tensor, *, dims: Sequence[int], name: Name = None) -> SparseTensor: ...
