# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from builtins import complex as _complex
from collections.abc import Sequence
from paddle_jax._core.authoring.args import AxesLike
from paddle_jax._core.authoring.args import IntLike
from paddle_jax._core.authoring.args import Name
from paddle_jax._core.authoring.args import Operand
from paddle_jax._core.authoring.args import ShapeLike
from paddle_jax._core.base.dtype import DTypeLike
from paddle_jax._core.base.hints import Hint
from paddle_jax._core.base.place import PlaceLike
from paddle_jax._core.engine.tensor import Tensor
from paddle_jax.tensor.attribute import _finfo
from paddle_jax.tensor.attribute import _iinfo
from paddle_jax.tensor.creation.filled import Device as _Device
from paddle_jax.tensor.creation.ranges import Device
from paddle_jax.tensor.random.samplers import Device as __Device
from paddle_jax.tensor.search.sorting import ValuesAndIndices
from typing import Any
from typing import overload

from . import array as array
from . import assignment as assignment
from . import attribute as attribute
from . import conversion as conversion
from . import creation as creation
from . import forms as forms
from . import indexing as indexing
from . import linalg as linalg
from . import logic as logic
from . import manipulation as manipulation
from . import math as math
from . import members as members
from . import random as random
from . import search as search
from . import stat as stat
from . import subscripts as subscripts
from . import to_string as to_string
from paddle_jax.tensor.math.arithmetic import add_n as add_n
from paddle_jax.tensor.search.selection import argwhere as argwhere
from paddle_jax.tensor.array import array_length as array_length
from paddle_jax.tensor.array import array_read as array_read
from paddle_jax.tensor.creation.from_data import as_tensor as as_tensor
from paddle_jax.tensor.creation.from_data import asarray as asarray
from paddle_jax.tensor.random.discrete import binomial as binomial
from paddle_jax.tensor.creation.matrices import block_diag as block_diag
from paddle_jax.tensor.attribute import broadcast_shape as broadcast_shape
from paddle_jax.tensor.attribute import broadcast_shapes as broadcast_shapes
from paddle_jax.tensor.manipulation.repeating import broadcast_tensors as broadcast_tensors
from paddle_jax.tensor.array import create_array as create_array
from paddle_jax.tensor.creation.from_data import create_tensor as create_tensor
from paddle_jax.tensor.creation.matrices import diag_embed as diag_embed
from paddle_jax.tensor.einsum import einsum as einsum
from paddle_jax.tensor.creation.from_data import from_numpy as from_numpy
from paddle_jax.tensor.stat.histograms import histogram as histogram
from paddle_jax.tensor.stat.histograms import histogram_bin_edges as histogram_bin_edges
from paddle_jax.tensor.creation.ranges import logspace as logspace
from paddle_jax.tensor.linalg.solvers import lu_solve as lu_solve
from paddle_jax.tensor.creation.ranges import meshgrid as meshgrid
from paddle_jax.tensor.search.selection import multiplex as multiplex
from paddle_jax.tensor.manipulation.parts import narrow as narrow
from paddle_jax.tensor.random.samplers import rand_like as rand_like
from paddle_jax.tensor.attribute import rank as rank
from paddle_jax.tensor.manipulation.shape import ravel as ravel
from paddle_jax.tensor.manipulation.scattering import scatter_add as scatter_add
from paddle_jax.tensor.manipulation.scattering import scatter_reduce as scatter_reduce
from paddle_jax.tensor.to_string import set_printoptions as set_printoptions
from paddle_jax.tensor.manipulation.shape import shape as shape
from paddle_jax.tensor.manipulation.gathering import shard_index as shard_index
from paddle_jax.tensor.manipulation.shape import t as t
from paddle_jax.tensor.creation.from_data import to_tensor as to_tensor
from paddle_jax.tensor.creation.matrices import tril_indices as tril_indices
from paddle_jax.tensor.creation.matrices import triu_indices as triu_indices
from paddle_jax.tensor.manipulation.strided import view_as_complex as view_as_complex
from paddle_jax.tensor.manipulation.strided import view_as_real as view_as_real

BFloat16Tensor: Any
BoolTensor: Any
ByteTensor: Any
CharTensor: Any
DoubleTensor: Any
FloatTensor: Any
HalfTensor: Any
IntTensor: Any
LongTensor: Any
ShortTensor: Any
def abs(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The absolute value."""
def abs_(x: Tensor, name: Name = None) -> Tensor:
    """`abs`, written to its first argument."""
def acos(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The inverse cosine."""
def acos_(x: Tensor, name: Name = None) -> Tensor:
    """`acos`, written to its first argument."""
def acosh(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The inverse hyperbolic cosine."""
def acosh_(x: Tensor, name: Name = None) -> Tensor:
    """`acosh`, written to its first argument."""
def add(x: Tensor, y: Operand, name: Name = None, *, alpha: float = 1, out: Any = None) -> Tensor:
    """x + alpha * y."""
def add_(x: Tensor, y: Operand, name: Name = None, *, alpha: float = 1) -> Tensor:
    """`add`, written to its first argument."""
@overload
def addmm(input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None, *, out: Any = None) -> Tensor:
    """`beta * input + alpha * x @ y` for matrices."""
@overload
def addmm(input: Tensor, *, mat1: Tensor, mat2: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None, out: Any = None) -> Tensor: ...
@overload
def addmm_(input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None) -> Tensor:
    """`addmm`, written to its first argument."""
@overload
def addmm_(input: Tensor, *, mat1: Tensor, mat2: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None) -> Tensor: ...
def all(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """Whether no value is zero."""
def allclose(x: Tensor, y: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False, name: Name = None) -> Tensor:
    """Whether `isclose` holds everywhere."""
def amax(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The largest value; ties share the gradient."""
def amin(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The smallest value; ties share the gradient."""
def angle(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The phase in radians."""
def any(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """Whether some value is not zero."""
def arange(start: Any = 0, end: Any = None, step: Any = 1, dtype: DTypeLike | None = None, *, device: Device = None, requires_grad: bool = False, pin_memory: bool = False, name: Name = None, out: Any = None) -> Tensor:
    """Values from `start` up to, but without, `end`."""
def argmax(x: Tensor, axis: IntLike | None = None, keepdim: bool = False, dtype: DTypeLike = 'int64', name: Name = None, *, dim: IntLike | None = None, dims: IntLike | None = None, keepdims: bool = False) -> Tensor:
    """The first index of the largest value along `axis`, or in the flattened tensor."""
def argmin(x: Tensor, axis: IntLike | None = None, keepdim: bool = False, dtype: DTypeLike = 'int64', name: Name = None, *, dim: IntLike | None = None, dims: IntLike | None = None, keepdims: bool = False) -> Tensor:
    """The first index of the smallest value along `axis`, or in the flattened tensor."""
def argsort(x: Tensor, axis: int = -1, descending: bool = False, stable: Hint[bool] = False, name: Name = None, *, dim: int = -1, dims: int = -1) -> Tensor:
    """The indices that sort `x`. The sort is always stable."""
def array_write(x: Tensor, i: IntLike, array: Any = None) -> Any:
    """Set `array[i]`, which may be one past the end, and return the array."""
def as_complex(x: Tensor, name: Name = None) -> Tensor:
    """A view of the pairs along the last axis as complex numbers."""
def as_real(x: Tensor, name: Name = None) -> Tensor:
    """A view of complex numbers as pairs, along a new last axis."""
@overload
def as_strided(x: Tensor, shape: Sequence[int], stride: Sequence[int], offset: int = 0, name: Name = None) -> Tensor:
    """A view of the storage of `x`. Strides count elements, and `offset` bytes."""
@overload
def as_strided(x: Tensor, *, size: Sequence[int], stride: Sequence[int], offset: int = 0, name: Name = None) -> Tensor: ...
def asin(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The inverse sine."""
def asin_(x: Tensor, name: Name = None) -> Tensor:
    """`asin`, written to its first argument."""
def asinh(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The inverse hyperbolic sine."""
def asinh_(x: Tensor, name: Name = None) -> Tensor:
    """`asinh`, written to its first argument."""
def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """A copy of a Tensor, an array, a list or a number, written to `output` if that is given."""
def atan(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The inverse tangent."""
def atan2(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """The angle of the point (y, x)."""
def atan_(x: Tensor, name: Name = None) -> Tensor:
    """`atan`, written to its first argument."""
def atanh(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The inverse hyperbolic tangent."""
def atanh_(x: Tensor, name: Name = None) -> Tensor:
    """`atanh`, written to its first argument."""
def atleast_1d(*inputs: Any, name: Name = None) -> Any:
    """Each input, with at least 1 axes."""
def atleast_2d(*inputs: Any, name: Name = None) -> Any:
    """Each input, with at least 2 axes."""
def atleast_3d(*inputs: Any, name: Name = None) -> Any:
    """Each input, with at least 3 axes."""
@overload
def baddbmm(input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None, *, out: Any = None) -> Tensor:
    """`beta * input + alpha * x @ y` for batches of matrices."""
@overload
def baddbmm(input: Tensor, *, batch1: Tensor, batch2: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None, out: Any = None) -> Tensor: ...
@overload
def baddbmm_(input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None) -> Tensor:
    """`baddbmm`, written to its first argument."""
@overload
def baddbmm_(input: Tensor, *, batch1: Tensor, batch2: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None) -> Tensor: ...
def bernoulli(x: Tensor, p: Operand | None = None, name: Name = None) -> Tensor:
    """1 with probability `x`, or `p` in the shape of `x`, and otherwise 0."""
def bernoulli_(x: Tensor, p: Operand = 0.5, name: Name = None) -> Tensor:
    """Fill with 1 with probability `p`, and otherwise 0."""
def bincount(x: Tensor, weights: Tensor | None = None, minlength: IntLike = 0, name: Name = None) -> Tensor:
    """How often each integer from 0 up occurs, or the sum of its weights."""
def bitwise_and(x: Tensor, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
    """The bits of x and y."""
def bitwise_and_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`bitwise_and`, written to `x`."""
def bitwise_left_shift(x: Tensor, y: Operand, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None) -> Tensor:
    """x << y."""
def bitwise_left_shift_(x: Tensor, y: Operand, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None) -> Tensor:
    """`bitwise_left_shift`, written to its first argument."""
def bitwise_not(x: Tensor, out: Tensor | None = None, name: Name = None) -> Tensor:
    """Every bit flipped."""
def bitwise_not_(x: Tensor, name: Name = None) -> Tensor:
    """`bitwise_not`, written to `x`."""
def bitwise_or(x: Tensor, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
    """The bits of x or y."""
def bitwise_or_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`bitwise_or`, written to `x`."""
def bitwise_right_shift(x: Tensor, y: Operand, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None) -> Tensor:
    """x >> y. An arithmetic shift keeps the sign; a logical one brings in zeros."""
def bitwise_right_shift_(x: Tensor, y: Operand, is_arithmetic: bool = True, out: Tensor | None = None, name: Name = None) -> Tensor:
    """`bitwise_right_shift`, written to its first argument."""
def bitwise_xor(x: Tensor, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
    """The bits of x xor y."""
def bitwise_xor_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`bitwise_xor`, written to `x`."""
@overload
def bmm(x: Tensor, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The products of two batches of matrices."""
@overload
def bmm(x: Tensor, *, mat2: Tensor, name: Name = None, out: Any = None) -> Tensor: ...
@overload
def bucketize(x: Tensor, sorted_sequence: Tensor, out_int32: bool = False, right: bool = False, name: Name = None, *, out: Any = None) -> Tensor:
    """The bucket of each value, given the sorted boundaries."""
@overload
def bucketize(x: Tensor, *, boundaries: Tensor, out_int32: bool = False, right: bool = False, name: Name = None, out: Any = None) -> Tensor: ...
@overload
def cartesian_prod(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """Every way to take one element from each vector, a row each."""
@overload
def cartesian_prod(*, tensors: Sequence[Tensor], name: Name = None) -> Tensor: ...
def cast(x: Tensor, dtype: DTypeLike) -> Tensor:
    """A copy of `x` in another dtype. Floats are truncated toward zero."""
def cast_(x: Tensor, dtype: DTypeLike) -> Tensor:
    """`cast`, written to its first argument."""
def cauchy_(x: Tensor, loc: Operand = 0, scale: Operand = 1, name: Name = None) -> Tensor:
    """Fill with Cauchy values."""
@overload
def cdist(x: Tensor, y: Tensor, p: float = 2.0, compute_mode: str = 'use_mm_for_euclid_dist_if_necessary', name: Name = None) -> Tensor:
    """The distance from each row of `x` to each row of `y`."""
@overload
def cdist(*, x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = 'use_mm_for_euclid_dist_if_necessary', name: Name = None) -> Tensor: ...
def ceil(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Rounded up."""
def ceil_(x: Tensor, name: Name = None) -> Tensor:
    """`ceil`, written to its first argument."""
@overload
def check_shape(shape: Any, op_name: str, expected_shape_type: Any = ..., expected_element_type: Any = ..., expected_tensor_dtype: Sequence[str] = ...) -> None:
    """Raise TypeError unless `shape` can be the shape argument of an op."""
@overload
def check_shape(*, size: Any, op_name: str, expected_shape_type: Any = ..., expected_element_type: Any = ..., expected_tensor_dtype: Sequence[str] = ...) -> None: ...
def cholesky(x: Tensor, upper: bool = False, name: Name = None, *, out: Any = None) -> Tensor:
    """The triangular factor of each positive definite matrix."""
def cholesky_inverse(x: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """The inverse of a matrix, given its Cholesky factor."""
def cholesky_solve(x: Tensor, y: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """The solution of `A @ result = x`, given the Cholesky factor `y` of A."""
def chunk(x: Tensor, chunks: int, axis: IntLike = 0, name: Name = None, *, dim: IntLike = 0, dims: IntLike = 0) -> list[Tensor]:
    """`chunks` equal parts."""
def clip(x: Tensor, min: Operand | None = None, max: Operand | None = None, name: Name = None, *, out: Any = None) -> Tensor:
    """`x`, limited to [min, max]."""
def clip_(x: Tensor, min: Operand | None = None, max: Operand | None = None, name: Name = None) -> Tensor:
    """`clip`, written to its first argument."""
def clone(x: Tensor, name: Name = None) -> Tensor:
    """A copy, through which gradients flow."""
@overload
def column_stack(x: Sequence[Tensor], name: Name = None, *, out: Any = None) -> Tensor:
    """The tensors along axis 1, with vectors as columns."""
@overload
def column_stack(*, tensors: Sequence[Tensor], name: Name = None, out: Any = None) -> Tensor: ...
def combinations(x: Tensor, r: int = 2, with_replacement: bool = False, name: Name = None) -> Tensor:
    """Every choice of `r` elements of a vector, a row each."""
def complex(real: Tensor, imag: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """real + imag * 1j."""
@overload
def concat(x: Sequence[Tensor], axis: IntLike = 0, name: Name = None, *, out: Any = None, dim: IntLike = 0, dims: IntLike = 0) -> Tensor:
    """The tensors, joined along an axis that they have."""
@overload
def concat(*, tensors: Sequence[Tensor], axis: IntLike = 0, name: Name = None, out: Any = None, dim: IntLike = 0, dims: IntLike = 0) -> Tensor: ...
def cond(x: Tensor, p: float | str | None = None, name: Name = None) -> Tensor:
    """The condition number of each matrix."""
def conj(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The complex conjugate."""
def copysign(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """x with the sign of y."""
def copysign_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`copysign`, written to its first argument."""
def corrcoef(x: Tensor, rowvar: bool = True, name: Name = None) -> Tensor:
    """Pearson's correlation matrix of the rows, or of the columns."""
def cos(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The cosine."""
def cos_(x: Tensor, name: Name = None) -> Tensor:
    """`cos`, written to its first argument."""
def cosh(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The hyperbolic cosine."""
def cosh_(x: Tensor, name: Name = None) -> Tensor:
    """`cosh`, written to its first argument."""
def count_nonzero(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """How many values are not zero."""
def cov(x: Tensor, rowvar: bool = True, ddof: bool = True, fweights: Tensor | None = None, aweights: Tensor | None = None, name: Name = None) -> Tensor:
    """The covariance matrix of the rows, or of the columns."""
def crop(x: Tensor, shape: ShapeLike | None = None, offsets: ShapeLike | None = None, name: Name = None, *, size: ShapeLike | None = None) -> Tensor:
    """The block of `shape` that starts at `offsets`; a size of -1 reaches the end."""
def cross(x: Tensor, y: Tensor, axis: int | None = 9, name: Name = None, *, out: Any = None, dim: int | None = 9, dims: int | None = 9) -> Tensor:
    """The cross product along `axis`; by default the first of size 3."""
def cummax(x: Tensor, axis: int | None = None, dtype: DTypeLike = 'int64', name: Name = None, *, out: Any = None, dim: int | None = None, dims: int | None = None) -> tuple[Tensor, Tensor]:
    """Running maxima, and the last index at which each occurs."""
def cummin(x: Tensor, axis: int | None = None, dtype: DTypeLike = 'int64', name: Name = None, *, out: Any = None, dim: int | None = None, dims: int | None = None) -> tuple[Tensor, Tensor]:
    """Running minima, and the last index at which each occurs."""
def cumprod(x: Tensor, dim: int | None = None, dtype: DTypeLike | None = None, name: Name = None, *, out: Any = None) -> Tensor:
    """Running products along `dim`, or of the flattened tensor."""
def cumprod_(x: Tensor, dim: int | None = None, dtype: DTypeLike | None = None, name: Name = None) -> Tensor:
    """`cumprod`, written to its first argument."""
def cumsum(x: Tensor, axis: IntLike | None = None, dtype: DTypeLike | None = None, name: Name = None, *, out: Any = None, dim: IntLike | None = None, dims: IntLike | None = None) -> Tensor:
    """Running sums along `axis`, or of the flattened tensor. Integers are summed as int64."""
def cumsum_(x: Tensor, axis: IntLike | None = None, dtype: DTypeLike | None = None, name: Name = None, *, dim: IntLike | None = None, dims: IntLike | None = None) -> Tensor:
    """`cumsum`, written to its first argument."""
def cumulative_trapezoid(y: Tensor, x: Tensor | None = None, dx: float | None = None, axis: int = -1, name: Name = None, *, input: Tensor | None = None, dim: int = -1, dims: int = -1) -> Tensor:
    """The running integral of `y` by the trapezoid rule."""
def deg2rad(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Degrees as radians."""
@overload
def det(x: Tensor, name: Name = None) -> Tensor:
    """The determinant of each matrix."""
@overload
def det(*, A: Tensor, name: Name = None) -> Tensor: ...
def diag(x: Tensor, offset: int = 0, padding_value: float = 0, name: Name = None, *, out: Any = None, diagonal: int = 0) -> Tensor:
    """The matrix with a vector on a diagonal, or that diagonal of a matrix."""
def diagflat(x: Tensor, offset: int = 0, name: Name = None) -> Tensor:
    """The matrix with the flattened `x` on a diagonal."""
def diagonal(x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None, *, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A view of a diagonal, as the last axis."""
@overload
def diagonal_scatter(x: Tensor, y: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None, *, dim1: int = 0, dim2: int = 1) -> Tensor:
    """`x` with `y` on a diagonal."""
@overload
def diagonal_scatter(x: Tensor, *, src: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None, dim1: int = 0, dim2: int = 1) -> Tensor: ...
def diff(x: Tensor, n: int = 1, axis: int = -1, prepend: Tensor | None = None, append: Tensor | None = None, name: Name = None, *, out: Any = None, dim: int = -1, dims: int = -1) -> Tensor:
    """Differences of neighbours along `axis`, taken `n` times."""
def digamma(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The derivative of `lgamma`."""
def digamma_(x: Tensor, name: Name = None) -> Tensor:
    """`digamma`, written to its first argument."""
def dist(x: Tensor, y: Tensor, p: float = 2, name: Name = None) -> Tensor:
    """The p-norm of `x - y`."""
def divide(x: Tensor, y: Operand, name: Name = None, *, rounding_mode: str | None = None, out: Any = None) -> Tensor:
    """x / y, in floats unless `rounding_mode` is "trunc" or "floor"."""
def divide_(x: Tensor, y: Operand, name: Name = None, *, rounding_mode: str | None = None) -> Tensor:
    """`divide`, written to its first argument."""
@overload
def dot(x: Tensor, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The inner product of two vectors, or of each pair of rows."""
@overload
def dot(x: Tensor, *, tensor: Tensor, name: Name = None, out: Any = None) -> Tensor: ...
def dsplit(x: Tensor, num_or_indices: Any, name: Name = None) -> list[Tensor]:
    """`tensor_split` along axis 2."""
@overload
def dstack(x: Sequence[Tensor], name: Name = None, *, out: Any = None) -> Tensor:
    """The tensors along axis 2."""
@overload
def dstack(*, tensors: Sequence[Tensor], name: Name = None, out: Any = None) -> Tensor: ...
def eig(x: Tensor, name: Name = None) -> tuple[Tensor, Tensor]:
    """The complex eigenvalues and right eigenvectors."""
def eigh(x: Tensor, UPLO: str = 'L', name: Name = None, *, out: Any = None) -> tuple[Tensor, Tensor]:
    """The eigenvalues and eigenvectors of Hermitian matrices, read from one triangle."""
def eigvals(x: Tensor, name: Name = None) -> Tensor:
    """The complex eigenvalues."""
def eigvalsh(x: Tensor, UPLO: str = 'L', name: Name = None, *, out: Any = None) -> Tensor:
    """The eigenvalues of Hermitian matrices, smallest first."""
@overload
def empty(shape: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, *, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor:
    """A tensor to be filled in. XLA has no unset memory, so it is zero."""
@overload
def empty(*, size: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
@overload
def empty(*shape: int | Tensor, dtype: DTypeLike | None = None, name: Name = None, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
def empty_like(x: Tensor, dtype: DTypeLike | None = None, name: Name = None, *, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False) -> Tensor:
    """`empty` with the shape of `x`, and by default its dtype."""
def equal(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """`operator.eq`, element by element."""
def equal_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`equal`, written to its first argument."""
def equal_all(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """Whether the shapes and all the values are equal."""
def erf(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The error function."""
def erf_(x: Tensor, name: Name = None) -> Tensor:
    """`erf`, written to its first argument."""
def erfinv(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The inverse of `erf`."""
def erfinv_(x: Tensor, name: Name = None) -> Tensor:
    """`erfinv`, written to its first argument."""
def exp(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """e to the power x."""
def exp_(x: Tensor, name: Name = None) -> Tensor:
    """`exp`, written to its first argument."""
@overload
def expand(x: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """`x` broadcast to `shape`, in which -1 keeps a size."""
@overload
def expand(x: Tensor, *, size: ShapeLike, name: Name = None) -> Tensor: ...
@overload
def expand(x: Tensor, *shape: int | Tensor, name: Name = None) -> Tensor: ...
def expand_as(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """`x` broadcast to the shape of `y`."""
def expm1(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """exp(x) - 1, exact near 0."""
def expm1_(x: Tensor, name: Name = None) -> Tensor:
    """`expm1`, written to its first argument."""
def exponential_(x: Tensor, lam: float = 1.0, name: Name = None, *, lambd: float = 1.0) -> Tensor:
    """Fill with exponential values of rate `lam`."""
@overload
def eye(num_rows: IntLike, num_columns: IntLike | None = None, dtype: DTypeLike | None = None, name: Name = None, *, device: PlaceLike | None = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None, m: IntLike | None = None) -> Tensor:
    """Ones on the diagonal, and zeros elsewhere."""
@overload
def eye(*, n: IntLike, num_columns: IntLike | None = None, dtype: DTypeLike | None = None, name: Name = None, device: PlaceLike | None = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None, m: IntLike | None = None) -> Tensor: ...
@overload
def fill_constant(shape: ShapeLike, dtype: DTypeLike, value: Any, force_cpu: bool = False, out: Tensor | None = None, place: _Device = None, name: Name = None) -> Tensor:
    """`full`, with its arguments in their older order."""
@overload
def fill_constant(*, size: ShapeLike, dtype: DTypeLike, value: Any, force_cpu: bool = False, out: Tensor | None = None, place: _Device = None, name: Name = None) -> Tensor: ...
def fill_diagonal_tensor(x: Tensor, y: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1, name: Name = None) -> Tensor:
    """`x` with `y` on a diagonal."""
def fill_diagonal_tensor_(x: Tensor, y: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1, name: Name = None) -> Tensor:
    """`fill_diagonal_tensor`, written to its first argument."""
@overload
def finfo(dtype: DTypeLike) -> _finfo:
    """The limits of a floating-point or complex dtype."""
@overload
def finfo(*, type: DTypeLike) -> _finfo: ...
def flatten(x: Tensor, start_axis: int = 0, stop_axis: int = -1, name: Name = None, *, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """`x` with the axes from `start_axis` to `stop_axis` merged."""
def flatten_(x: Tensor, start_axis: int = 0, stop_axis: int = -1, name: Name = None, *, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """`flatten`, written to its first argument."""
@overload
def flip(x: Tensor, axis: AxesLike, name: Name = None) -> Tensor:
    """`x` in reverse order along the axes."""
@overload
def flip(x: Tensor, *, dim: AxesLike, name: Name = None) -> Tensor: ...
@overload
def flip(x: Tensor, *, dims: AxesLike, name: Name = None) -> Tensor: ...
def floor(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Rounded down."""
def floor_(x: Tensor, name: Name = None) -> Tensor:
    """`floor`, written to its first argument."""
def floor_divide(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """x / y, rounded down."""
def floor_divide_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`floor_divide`, written to its first argument."""
def fmax(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """The larger of x and y; NaN loses."""
def fmin(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """The smaller of x and y; NaN loses."""
def fp8_fp8_half_gemm_fused(x: Tensor, y: Tensor, transpose_x: bool = False, transpose_y: bool = False, bias: Tensor | None = None, scale: float = 1.0, output_dtype: str = 'float16', act: str = 'identity', name: Name = None) -> Tensor:
    """`act(scale * x @ y + bias)` for float8 matrices, summed in float32."""
def frac(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The fractional part."""
def frac_(x: Tensor, name: Name = None) -> Tensor:
    """`frac`, written to its first argument."""
def frexp(x: Tensor, name: Name = None) -> tuple[Tensor, Tensor]:
    """The mantissa and the exponent, both in the dtype of `x`."""
@overload
def full(shape: ShapeLike, fill_value: Any, dtype: DTypeLike | None = None, name: Name = None, *, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor:
    """A tensor of `fill_value`. Ints and floats both give the default dtype."""
@overload
def full(*, size: ShapeLike, fill_value: Any, dtype: DTypeLike | None = None, name: Name = None, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
def full_like(x: Tensor, fill_value: Any, dtype: DTypeLike | None = None, name: Name = None, *, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False) -> Tensor:
    """A tensor of `fill_value` with the shape of `x`, and by default its dtype."""
def gammainc(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The regularised lower incomplete gamma function."""
def gammainc_(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """`gammainc`, written to its first argument."""
def gammaincc(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The regularised upper incomplete gamma function."""
def gammaincc_(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """`gammaincc`, written to its first argument."""
def gammaln(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """log |Gamma(x)|."""
def gammaln_(x: Tensor, name: Name = None) -> Tensor:
    """`gammaln`, written to its first argument."""
def gather(x: Any = None, index: Any = None, axis: Any = None, name: Name = None, out: Tensor | None = None, *, input: Tensor | None = None, dim: int | None = None, dims: Any = None) -> Tensor:
    """The slices at `index` along `axis`; or PyTorch's form, `gather(input, dim, index)`."""
def gather_nd(x: Tensor, index: Tensor, name: Name = None) -> Tensor:
    """The slices at the coordinates that the last axis of `index` holds."""
@overload
def gaussian(shape: ShapeLike, mean: _complex = 0.0, std: float = 1.0, seed: int = 0, dtype: DTypeLike | None = None, name: Name = None, *, device: __Device = None, requires_grad: bool = False, out: Any = None) -> Tensor:
    """Normal values."""
@overload
def gaussian(*, size: ShapeLike, mean: _complex = 0.0, std: float = 1.0, seed: int = 0, dtype: DTypeLike | None = None, name: Name = None, device: __Device = None, requires_grad: bool = False, out: Any = None) -> Tensor: ...
def gcd(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """The greatest common divisor."""
def gcd_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`gcd`, written to its first argument."""
def geometric_(x: Tensor, probs: Operand, name: Name = None) -> Tensor:
    """Fill with the number of trials up to the first success."""
def greater_equal(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """`operator.ge`, element by element."""
def greater_equal_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`greater_equal`, written to its first argument."""
def greater_than(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """`operator.gt`, element by element."""
def greater_than_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`greater_than`, written to its first argument."""
def heaviside(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """0 where x < 0, 1 where x > 0, and y at 0."""
def histogramdd(x: Tensor, bins: Any = 10, ranges: Sequence[float] | None = None, density: bool = False, weights: Tensor | None = None, name: Name = None) -> tuple[Tensor, list[Tensor]]:
    """A histogram of the points along the last axis, and its edges."""
def householder_product(x: Tensor, tau: Tensor, name: Name = None) -> Tensor:
    """The first columns of a product of Householder reflectors."""
def hsplit(x: Tensor, num_or_indices: Any, name: Name = None) -> list[Tensor]:
    """`tensor_split` along axis 1, or 0 for a vector."""
@overload
def hstack(x: Sequence[Tensor], name: Name = None, *, out: Any = None) -> Tensor:
    """The tensors side by side: along axis 1, or 0 for vectors."""
@overload
def hstack(*, tensors: Sequence[Tensor], name: Name = None, out: Any = None) -> Tensor: ...
def hypot(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """sqrt(x^2 + y^2)."""
def hypot_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`hypot`, written to its first argument."""
def i0(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The modified Bessel function of order 0."""
def i0_(x: Tensor, name: Name = None) -> Tensor:
    """`i0`, written to its first argument."""
def i0e(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """`i0(x) * exp(-|x|)`."""
def i1(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The modified Bessel function of order 1."""
def i1e(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """`i1(x) * exp(-|x|)`."""
@overload
def iinfo(dtype: DTypeLike) -> _iinfo:
    """The limits of an integer dtype."""
@overload
def iinfo(*, type: DTypeLike) -> _iinfo: ...
def imag(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The imaginary part."""
def increment(x: Tensor, value: float = 1.0, name: Name = None) -> Tensor:
    """Add `value` to a one-element tensor, in place."""
@overload
def index_add(x: Tensor, index: Tensor, axis: int, value: Tensor, alpha: float = 1, name: Name = None, *, out: Any = None) -> Tensor:
    """`x` with `alpha * value` added to the slices at `index`."""
@overload
def index_add(x: Tensor, index: Tensor, *, dim: int, source: Tensor, alpha: float = 1, name: Name = None, out: Any = None) -> Tensor: ...
@overload
def index_add(x: Tensor, index: Tensor, *, dims: int, source: Tensor, alpha: float = 1, name: Name = None, out: Any = None) -> Tensor: ...
@overload
def index_add(*args: Any, **kwargs: Any) -> Tensor: ...
@overload
def index_add_(x: Tensor, index: Tensor, axis: int, value: Tensor, alpha: float = 1, name: Name = None) -> Tensor:
    """`index_add`, written to its first argument."""
@overload
def index_add_(x: Tensor, index: Tensor, *, dim: int, source: Tensor, alpha: float = 1, name: Name = None) -> Tensor: ...
@overload
def index_add_(x: Tensor, index: Tensor, *, dims: int, source: Tensor, alpha: float = 1, name: Name = None) -> Tensor: ...
@overload
def index_add_(*args: Any, **kwargs: Any) -> Tensor: ...
def index_copy(x: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """`x` with the slices at `index` replaced by those of `source`."""
def index_copy_(x: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """`index_copy`, written to its first argument."""
@overload
def index_fill(x: Tensor, index: Tensor, axis: int, value: Operand, name: Name = None) -> Tensor:
    """`x` with the slices at `index` set to `value`."""
@overload
def index_fill(x: Tensor, index: Tensor, *, dim: int, value: Operand, name: Name = None) -> Tensor: ...
@overload
def index_fill(x: Tensor, index: Tensor, *, dims: int, value: Operand, name: Name = None) -> Tensor: ...
@overload
def index_fill(*args: Any, **kwargs: Any) -> Tensor: ...
@overload
def index_fill_(x: Tensor, index: Tensor, axis: int, value: Operand, name: Name = None) -> Tensor:
    """`index_fill`, written to its first argument."""
@overload
def index_fill_(x: Tensor, index: Tensor, *, dim: int, value: Operand, name: Name = None) -> Tensor: ...
@overload
def index_fill_(x: Tensor, index: Tensor, *, dims: int, value: Operand, name: Name = None) -> Tensor: ...
@overload
def index_fill_(*args: Any, **kwargs: Any) -> Tensor: ...
@overload
def index_put(x: Tensor, indices: Sequence[Tensor], value: Tensor, accumulate: bool = False, name: Name = None) -> Tensor:
    """`x` with `value` put in, or added to, `x[indices]`."""
@overload
def index_put(x: Tensor, indices: Sequence[Tensor], *, values: Tensor, accumulate: bool = False, name: Name = None) -> Tensor: ...
@overload
def index_put_(x: Tensor, indices: Sequence[Tensor], value: Tensor, accumulate: bool = False, name: Name = None) -> Tensor:
    """`index_put`, written to its first argument."""
@overload
def index_put_(x: Tensor, indices: Sequence[Tensor], *, values: Tensor, accumulate: bool = False, name: Name = None) -> Tensor: ...
def index_sample(x: Tensor, index: Tensor) -> Tensor:
    """For each row of a matrix, the columns in that row of `index`."""
@overload
def index_select(x: Tensor, index: Tensor, axis: int = 0, name: Name = None, *, out: Any = None, dim: int = 0, dims: int = 0) -> Tensor:
    """The slices at `index` along `axis`."""
@overload
def index_select(*args: Any, **kwargs: Any) -> Tensor: ...
def inner(x: Tensor, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Sums of products over the last axes."""
@overload
def inverse(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The inverse of each matrix."""
@overload
def inverse(*, A: Tensor, name: Name = None, out: Any = None) -> Tensor: ...
def is_complex(x: Any) -> bool:
    """Whether the dtype is complex."""
def is_empty(x: Tensor, name: Name = None) -> Tensor:
    """Whether `x` has no elements."""
def is_floating_point(x: Any) -> bool:
    """Whether the dtype is a real floating-point one."""
def is_integer(x: Any) -> bool:
    """Whether the dtype is an integer one."""
@overload
def is_tensor(x: Any) -> bool:
    """Whether `x` is a Tensor."""
@overload
def is_tensor(*, obj: Any) -> bool: ...
def isclose(x: Tensor, y: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False, name: Name = None) -> Tensor:
    """Whether |x - y| <= atol + rtol * |y|, element by element."""
def isfinite(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Whether each value is neither NaN nor infinite."""
@overload
def isin(x: Tensor, test_x: Tensor, assume_unique: bool = False, invert: bool = False, name: Name = None) -> Tensor:
    """Whether each value occurs in `test_x`. With `assume_unique`, `x` must not repeat one."""
@overload
def isin(*, elements: Tensor, test_elements: Tensor, assume_unique: bool = False, invert: bool = False, name: Name = None) -> Tensor: ...
def isinf(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Whether each value is infinite."""
def isnan(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Whether each value is NaN."""
def isneginf(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Whether each value is -inf."""
def isposinf(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Whether each value is +inf."""
def isreal(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Whether each imaginary part is zero."""
def kron(x: Tensor, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The Kronecker product."""
def kthvalue(x: Tensor, k: int, axis: int | None = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: int | None = None, dims: int | None = None, keepdims: bool = False) -> tuple[Tensor, Tensor]:
    """The k-th smallest value, counted from 1, and its index."""
def lcm(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """The least common multiple."""
def lcm_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`lcm`, written to its first argument."""
def ldexp(x: Tensor, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """x * 2^y."""
def ldexp_(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """`ldexp`, written to its first argument."""
@overload
def lerp(x: Tensor, y: Tensor, weight: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """`x + weight * (y - x)`."""
@overload
def lerp(x: Tensor, *, end: Tensor, weight: Operand, name: Name = None, out: Any = None) -> Tensor: ...
@overload
def lerp_(x: Tensor, y: Tensor, weight: Operand, name: Name = None) -> Tensor:
    """`lerp`, written to its first argument."""
@overload
def lerp_(x: Tensor, *, end: Tensor, weight: Operand, name: Name = None) -> Tensor: ...
def less_equal(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """`operator.le`, element by element."""
def less_equal_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`less_equal`, written to its first argument."""
def less_than(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """`operator.lt`, element by element."""
def less_than_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`less_than`, written to its first argument."""
def lgamma(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """log |Gamma(x)|."""
def lgamma_(x: Tensor, name: Name = None) -> Tensor:
    """`lgamma`, written to its first argument."""
@overload
def linspace(start: Operand, stop: Operand, num: IntLike, dtype: DTypeLike | None = None, name: Name = None, *, device: Device = None, requires_grad: bool = False, out: Any = None) -> Tensor:
    """`num` evenly spaced values from `start` to `stop`."""
@overload
def linspace(start: Operand, *, end: Operand, steps: IntLike, dtype: DTypeLike | None = None, name: Name = None, device: Device = None, requires_grad: bool = False, out: Any = None) -> Tensor: ...
def log(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The natural logarithm."""
def log10(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The logarithm to base 10."""
def log10_(x: Tensor, name: Name = None) -> Tensor:
    """`log10`, written to its first argument."""
def log1p(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """log(1 + x), exact near 0."""
def log1p_(x: Tensor, name: Name = None) -> Tensor:
    """`log1p`, written to its first argument."""
def log2(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The logarithm to base 2."""
def log2_(x: Tensor, name: Name = None) -> Tensor:
    """`log2`, written to its first argument."""
def log_(x: Tensor, name: Name = None) -> Tensor:
    """`log`, written to its first argument."""
def log_normal(mean: Any = 1.0, std: Any = 2.0, shape: ShapeLike | None = None, name: Name = None, *, size: ShapeLike | None = None) -> Tensor:
    """Values whose logarithm is normal."""
def log_normal_(x: Tensor, mean: float = 1.0, std: float = 2.0, name: Name = None) -> Tensor:
    """Fill with values whose logarithm is normal."""
def logaddexp(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """log(exp(x) + exp(y))."""
def logcumsumexp(x: Tensor, axis: int | None = None, dtype: DTypeLike | None = None, name: Name = None, *, out: Any = None, dim: int | None = None, dims: int | None = None) -> Tensor:
    """log(cumsum(exp(x))), without overflow."""
def logical_and(x: Tensor, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """x and y, where any value but zero is true."""
def logical_and_(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """`logical_and`, written to its first argument."""
def logical_not(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Whether each value is zero."""
def logical_not_(x: Tensor, name: Name = None) -> Tensor:
    """`logical_not`, written to its first argument."""
def logical_or(x: Tensor, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """x or y, where any value but zero is true."""
def logical_or_(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """`logical_or`, written to its first argument."""
def logical_xor(x: Tensor, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """x xor y, where any value but zero is true."""
def logical_xor_(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """`logical_xor`, written to its first argument."""
def logit(x: Tensor, eps: float | None = None, name: Name = None, *, out: Any = None) -> Tensor:
    """log(x / (1 - x)), with `x` first clipped to [eps, 1 - eps]."""
def logit_(x: Tensor, eps: float | None = None, name: Name = None) -> Tensor:
    """`logit`, written to its first argument."""
def logsumexp(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """log(sum(exp(x))), without overflow."""
def lstsq(x: Tensor, y: Tensor, rcond: float | None = None, driver: str | None = None, name: Name = None) -> tuple[Tensor, ...]:
    """The solution, residuals, rank and singular values; `driver` says which exist."""
def lu(x: Tensor, pivot: bool = True, get_infos: bool = False, name: Name = None) -> tuple[Tensor, ...]:
    """L and U packed in one matrix, and the pivots counted from 1."""
def lu_unpack(x: Tensor, y: Tensor, unpack_ludata: bool = True, unpack_pivots: bool = True, name: Name = None) -> tuple[Any, Any, Any]:
    """P, L and U from the results of `lu`; None for what is not asked for."""
def masked_fill(x: Tensor, mask: Tensor, value: Operand, name: Name = None) -> Tensor:
    """`x` with `value` wherever `mask` is true."""
def masked_fill_(x: Tensor, mask: Tensor, value: Operand, name: Name = None) -> Tensor:
    """`masked_fill`, written to its first argument."""
@overload
def masked_scatter(x: Tensor, mask: Tensor, value: Tensor, name: Name = None) -> Tensor:
    """`x` with the elements of `value`, in order, wherever `mask` is true."""
@overload
def masked_scatter(x: Tensor, mask: Tensor, *, source: Tensor, name: Name = None) -> Tensor: ...
@overload
def masked_scatter_(x: Tensor, mask: Tensor, value: Tensor, name: Name = None) -> Tensor:
    """`masked_scatter`, written to its first argument."""
@overload
def masked_scatter_(x: Tensor, mask: Tensor, *, source: Tensor, name: Name = None) -> Tensor: ...
def masked_select(x: Tensor, mask: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The values at which `mask` is true, as a vector."""
def matmul(x: Tensor, y: Tensor, transpose_x: bool = False, transpose_y: bool = False, name: Name = None, *, out: Any = None) -> Tensor:
    """The matrix product over the last two axes; the others broadcast."""
def matrix_exp(x: Tensor, name: Name = None) -> Tensor:
    """The exponential of each matrix."""
def matrix_norm(x: Tensor, p: float | str = 'fro', axis: Sequence[int] = ..., keepdim: bool = False, name: Name = None, *, out: Any = None, dim: Sequence[int] = ..., dims: Sequence[int] = ..., keepdims: bool = False, ord: float | str = 'fro') -> Tensor:
    """A norm of the matrices over two axes."""
def matrix_power(x: Tensor, n: int, name: Name = None) -> Tensor:
    """Each matrix to an integer power."""
def matrix_rank(x: Tensor, tol: Operand | None = None, hermitian: bool = False, atol: Operand | None = None, rtol: Operand | None = None, name: Name = None) -> Tensor:
    """How many singular values exceed `max(atol, rtol * largest)`, or `tol`."""
def matrix_transpose(x: Tensor, name: Name = None) -> Tensor:
    """A view with the last two axes swapped."""
def max(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The largest value; ties share the gradient."""
@overload
def maximum(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """The larger of x and y; NaN wins."""
@overload
def maximum(*args: Any, **kwargs: Any) -> Tensor: ...
def mean(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, dtype: DTypeLike | None = None, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The mean over `axis`."""
@overload
def median(x: Tensor, axis: int | None = None, keepdim: bool = False, mode: str = 'avg', name: Name = None, *, out: Any = None, dim: int | None = None, dims: int | None = None, keepdims: bool = False) -> Any:
    """The median. Mode "min" takes the lower of two middle values, and with an axis its index."""
@overload
def median(*args: Any, **kwargs: Any) -> Any: ...
def min(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The smallest value; ties share the gradient."""
@overload
def minimum(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """The smaller of x and y; NaN wins."""
@overload
def minimum(*args: Any, **kwargs: Any) -> Tensor: ...
def mm(input: Tensor, mat2: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """`matmul`."""
def mode(x: Tensor, axis: int = -1, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: int = -1, dims: int = -1, keepdims: bool = False) -> tuple[Tensor, Tensor]:
    """The smallest of the most frequent values, and its last index."""
def moveaxis(x: Tensor, source: int | Sequence[int], destination: int | Sequence[int], name: Name = None) -> Tensor:
    """A view with some axes moved, and the rest in their order."""
def msort(input: Tensor, *, out: Any = None) -> Tensor:
    """`sort` along the first axis."""
@overload
def multi_dot(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """The product of several matrices, in the cheapest order."""
@overload
def multi_dot(*, tensors: Sequence[Tensor], name: Name = None) -> Tensor: ...
def multigammaln(x: Tensor, p: int, name: Name = None) -> Tensor:
    """The logarithm of the gamma function of dimension `p`."""
def multigammaln_(x: Tensor, p: int, name: Name = None) -> Tensor:
    """`multigammaln`, written to its first argument."""
def multinomial(x: Tensor, num_samples: int = 1, replacement: bool = False, name: Name = None, *, out: Any = None) -> Tensor:
    """Indices drawn in proportion to the weights in each row."""
def multiply(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """x * y."""
def multiply_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`multiply`, written to its first argument."""
def mv(x: Tensor, vec: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """A matrix times a vector."""
def nan_to_num(x: Tensor, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None, name: Name = None, *, out: Any = None) -> Tensor:
    """`x` with NaN and infinities replaced; the latter by default with the dtype's extremes."""
def nan_to_num_(x: Tensor, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None, name: Name = None) -> Tensor:
    """`nan_to_num`, written to its first argument."""
def nanmean(x: Tensor, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The mean of the values that are not NaN."""
def nanmedian(x: Tensor, axis: AxesLike = None, keepdim: bool = False, mode: str = 'avg', name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Any:
    """Like `median`, of the values that are not NaN."""
def nanquantile(x: Tensor, q: Any, axis: AxesLike = None, keepdim: bool = False, interpolation: str = 'linear', name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """Like `quantile`, of the values that are not NaN."""
def nansum(x: Tensor, axis: AxesLike = None, dtype: DTypeLike | None = None, keepdim: bool = False, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The sum of the values that are not NaN."""
def neg(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """-x."""
def neg_(x: Tensor, name: Name = None) -> Tensor:
    """`neg`, written to its first argument."""
def nextafter(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """The next float after x, toward y."""
def nonzero(x: Tensor, as_tuple: bool = False, *, out: Any = None) -> Any:
    """The indices of the values that are not zero: a row each, or a tensor for each axis."""
@overload
def norm(x: Tensor, p: float | str | None = None, axis: AxesLike = None, keepdim: bool = False, out: Tensor | None = None, dtype: DTypeLike | None = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False, ord: float | str | None = None) -> Tensor:
    """`matrix_norm` over two axes, and otherwise `vector_norm`."""
@overload
def norm(*, A: Tensor, p: float | str | None = None, axis: AxesLike = None, keepdim: bool = False, out: Tensor | None = None, dtype: DTypeLike | None = None, name: Name = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False, ord: float | str | None = None) -> Tensor: ...
def normal(mean: Any = 0.0, std: Any = 1.0, shape: ShapeLike | None = None, name: Name = None, *, out: Any = None, size: ShapeLike | None = None) -> Tensor:
    """Normal values, in `shape` or in the shape of a Tensor `mean` or `std`."""
def normal_(x: Tensor, mean: _complex = 0.0, std: float = 1.0, name: Name = None) -> Tensor:
    """Fill with normal values."""
def not_equal(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """`operator.ne`, element by element."""
def not_equal_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`not_equal`, written to its first argument."""
def numel(x: Tensor, name: Name = None) -> Tensor:
    """The number of elements, as an int64 tensor."""
@overload
def ones(shape: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, *, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor:
    """A tensor of ones."""
@overload
def ones(*, size: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
@overload
def ones(*shape: int | Tensor, dtype: DTypeLike | None = None, name: Name = None, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
def ones_like(x: Tensor, dtype: DTypeLike | None = None, name: Name = None, *, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False) -> Tensor:
    """`ones` with the shape of `x`, and by default its dtype."""
def ormqr(x: Tensor, tau: Tensor, y: Tensor, left: bool = True, transpose: bool = False, name: Name = None) -> Tensor:
    """`y` multiplied by a product of Householder reflectors."""
@overload
def outer(x: Tensor, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The outer product of the flattened tensors."""
@overload
def outer(x: Tensor, *, vec2: Tensor, name: Name = None, out: Any = None) -> Tensor: ...
def pca_lowrank(x: Tensor, q: int | None = None, center: bool = True, niter: int = 2, name: Name = None) -> tuple[Tensor, Tensor, Tensor]:
    """`svd_lowrank` of the centred rows."""
@overload
def permute(input: Tensor, dims: Sequence[int]) -> Tensor:
    """A view with its axes in the order `dims`."""
@overload
def permute(input: Tensor, *dims: int | Tensor) -> Tensor: ...
def pinv(x: Tensor, rcond: float = 1e-15, hermitian: bool = False, name: Name = None) -> Tensor:
    """The Moore-Penrose pseudo-inverse."""
def poisson(x: Tensor, name: Name = None) -> Tensor:
    """Poisson counts with the rates `x`."""
def polar(abs: Tensor, angle: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """abs * exp(angle * 1j)."""
def polygamma(x: Tensor, n: int, name: Name = None) -> Tensor:
    """The n-th derivative of `digamma`."""
def polygamma_(x: Tensor, n: int, name: Name = None) -> Tensor:
    """`polygamma`, written to its first argument."""
def positive(x: Tensor, name: Name = None) -> Tensor:
    """`x` itself."""
@overload
def pow(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """x to the power y."""
@overload
def pow(x: Tensor, *, exponent: Operand, name: Name = None, out: Any = None) -> Tensor: ...
@overload
def pow_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`pow`, written to its first argument."""
@overload
def pow_(x: Tensor, *, exponent: Operand, name: Name = None) -> Tensor: ...
def prod(x: Tensor, axis: AxesLike = None, keepdim: bool = False, dtype: DTypeLike | None = None, out: Tensor | None = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The product over `axis`."""
@overload
def put_along_axis(arr: Tensor, indices: Tensor, values: Any, axis: int, reduce: str = 'assign', include_self: bool = True, broadcast: bool = True) -> Tensor:
    """`arr` with `values` put, or combined, at the positions that `indices` names along `axis`."""
@overload
def put_along_axis(arr: Tensor, indices: Tensor, values: Any, *, dim: int, reduce: str = 'assign', include_self: bool = True, broadcast: bool = True) -> Tensor: ...
@overload
def put_along_axis(arr: Tensor, indices: Tensor, values: Any, *, dims: int, reduce: str = 'assign', include_self: bool = True, broadcast: bool = True) -> Tensor: ...
@overload
def put_along_axis_(arr: Tensor, indices: Tensor, values: Any, axis: int, reduce: str = 'assign', include_self: bool = True, broadcast: bool = True) -> Tensor:
    """`put_along_axis`, written to its first argument."""
@overload
def put_along_axis_(arr: Tensor, indices: Tensor, values: Any, *, dim: int, reduce: str = 'assign', include_self: bool = True, broadcast: bool = True) -> Tensor: ...
@overload
def put_along_axis_(arr: Tensor, indices: Tensor, values: Any, *, dims: int, reduce: str = 'assign', include_self: bool = True, broadcast: bool = True) -> Tensor: ...
@overload
def qr(x: Tensor, mode: str = 'reduced', name: Name = None, *, out: Any = None) -> Any:
    """Q and R; with mode "r", R alone."""
@overload
def qr(*, A: Tensor, mode: str = 'reduced', name: Name = None, out: Any = None) -> Any: ...
def quantile(x: Tensor, q: Any, axis: AxesLike = None, keepdim: bool = False, interpolation: str = 'linear', name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """Quantiles over `axis`; several make a new first axis."""
def rad2deg(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Radians as degrees."""
@overload
def rand(shape: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, *, device: __Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor:
    """Uniform values in [0, 1)."""
@overload
def rand(*, size: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, device: __Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
@overload
def rand(*shape: int | Tensor, dtype: DTypeLike | None = None, name: Name = None, device: __Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
@overload
def randint(low: int = 0, high: int | None = None, shape: ShapeLike = ..., dtype: DTypeLike | None = None, name: Name = None, *, device: PlaceLike | None = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None, size: ShapeLike = ...) -> Tensor:
    """Integers in [low, high); with one bound, in [0, low)."""
@overload
def randint(*args: Any, **kwargs: Any) -> Tensor: ...
def randint_like(x: Tensor, low: int = 0, high: int | None = None, dtype: DTypeLike | None = None, name: Name = None) -> Tensor:
    """`randint` with the shape of `x`, and by default its dtype."""
@overload
def randn(shape: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, *, device: __Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor:
    """Standard normal values."""
@overload
def randn(*, size: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, device: __Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
@overload
def randn(*shape: int | Tensor, dtype: DTypeLike | None = None, name: Name = None, device: __Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
def randn_like(x: Tensor, dtype: DTypeLike | None = None, name: Name = None, *, device: __Device = None, requires_grad: bool = False) -> Tensor:
    """`randn` with the shape of `x`, and by default its dtype."""
def randperm(n: int, dtype: DTypeLike = 'int64', name: Name = None, *, device: PlaceLike | None = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor:
    """The integers below `n`, shuffled."""
def range(start: Any = 0, end: Any = None, step: Any = 1, dtype: DTypeLike | None = None, *, device: Device = None, requires_grad: bool = False, name: Name = None, out: Any = None) -> Tensor:
    """Values from `start` up to and with `end`, by default as floats."""
def real(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The real part."""
def reciprocal(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """1 / x."""
def reciprocal_(x: Tensor, name: Name = None) -> Tensor:
    """`reciprocal`, written to its first argument."""
def reduce_as(x: Tensor, target: Tensor, name: Name = None) -> Tensor:
    """`x` summed to the shape of `target`, which undoes broadcasting."""
def remainder(x: Tensor, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
    """x % y, with the sign of y."""
def remainder_(x: Tensor, y: Operand, name: Name = None) -> Tensor:
    """`remainder`, written to its first argument."""
@overload
def renorm(x: Tensor, p: float, axis: int, max_norm: float) -> Tensor:
    """Each slice along `axis`, scaled down to a p-norm of at most `max_norm`."""
@overload
def renorm(x: Tensor, p: float, *, dim: int, maxnorm: float) -> Tensor: ...
@overload
def renorm(x: Tensor, p: float, *, dims: int, maxnorm: float) -> Tensor: ...
@overload
def renorm_(x: Tensor, p: float, axis: int, max_norm: float) -> Tensor:
    """`renorm`, written to its first argument."""
@overload
def renorm_(x: Tensor, p: float, *, dim: int, maxnorm: float) -> Tensor: ...
@overload
def renorm_(x: Tensor, p: float, *, dims: int, maxnorm: float) -> Tensor: ...
def repeat_interleave(x: Tensor, repeats: IntLike, axis: int | None = None, name: Name = None, *, output_size: int | None = None, dim: int | None = None, dims: int | None = None) -> Tensor:
    """Each slice along `axis` repeated, all equally often or each by its own count."""
@overload
def reshape(x: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """A view with another shape, or a copy if strides cannot express it; `x` for its own shape."""
@overload
def reshape(x: Tensor, *, size: ShapeLike, name: Name = None) -> Tensor: ...
@overload
def reshape(x: Tensor, *shape: int | Tensor, name: Name = None) -> Tensor: ...
@overload
def reshape_(x: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """`reshape`, written to its first argument."""
@overload
def reshape_(x: Tensor, *, size: ShapeLike, name: Name = None) -> Tensor: ...
@overload
def reshape_(x: Tensor, *shape: int | Tensor, name: Name = None) -> Tensor: ...
def roll(x: Tensor, shifts: AxesLike, axis: AxesLike = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None) -> Tensor:
    """`x` shifted along the axes, or as a flat vector; what leaves one end enters the other."""
def rot90(x: Tensor, k: int = 1, axes: Sequence[int] = ..., name: Name = None, *, dims: Sequence[int] = ...) -> Tensor:
    """`x` turned `k` quarter turns, from the first of `axes` toward the second."""
def round(x: Tensor, decimals: int = 0, name: Name = None, *, out: Any = None) -> Tensor:
    """Rounded to `decimals` places; halves go to the even neighbour."""
def round_(x: Tensor, decimals: int = 0, name: Name = None) -> Tensor:
    """`round`, written to its first argument."""
def rsqrt(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """1 / sqrt(x)."""
def rsqrt_(x: Tensor, name: Name = None) -> Tensor:
    """`rsqrt`, written to its first argument."""
def scale(x: Tensor, scale: Operand = 1.0, bias: Operand = 0.0, bias_after_scale: bool = True, act: str | None = None, name: Name = None) -> Tensor:
    """`x * scale + bias` in the dtype of `x`, then the activation named by `act`."""
def scale_(x: Tensor, scale: Operand = 1.0, bias: Operand = 0.0, bias_after_scale: bool = True, act: str | None = None, name: Name = None) -> Tensor:
    """`scale`, written to its first argument."""
@overload
def scatter(x: Tensor, index: Tensor, updates: Any, overwrite: bool = True, name: Name = None, out: Tensor | None = None, *, dim: int | None = None, reduce: str | None = None) -> Tensor:
    """`x` with the rows at `index` replaced: by the last update, or by the sum of them all."""
@overload
def scatter(*args: Any, **kwargs: Any) -> Tensor: ...
@overload
def scatter_(x: Tensor, index: Tensor, updates: Any, overwrite: bool = True, name: Name = None, out: Tensor | None = None, *, dim: int | None = None, reduce: str | None = None) -> Tensor:
    """`scatter`, written to its first argument."""
@overload
def scatter_(*args: Any, **kwargs: Any) -> Tensor: ...
def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """`scatter_add`, written to its first argument."""
@overload
def scatter_nd(index: Tensor, updates: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """`scatter_nd_add` into zeros of `shape`."""
@overload
def scatter_nd(index: Tensor, updates: Tensor, *, size: ShapeLike, name: Name = None) -> Tensor: ...
def scatter_nd_add(x: Tensor, index: Tensor, updates: Tensor, name: Name = None) -> Tensor:
    """`x` with `updates` added at the coordinates that the last axis of `index` holds."""
def scatter_reduce_(input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True) -> Tensor:
    """`scatter_reduce`, written to its first argument."""
def searchsorted(sorted_sequence: Tensor, values: Tensor, out_int32: bool = False, right: bool = False, name: Name = None, *, side: str | None = None, sorter: Tensor | None = None, out: Any = None) -> Tensor:
    """Where each value would go in the sorted last axis."""
@overload
def select_scatter(x: Tensor, values: Tensor, axis: int, index: int, name: Name = None) -> Tensor:
    """`x` with `values` at one index of `axis`."""
@overload
def select_scatter(x: Tensor, *, src: Tensor, dim: int, index: int, name: Name = None) -> Tensor: ...
@overload
def select_scatter(x: Tensor, *, src: Tensor, dims: int, index: int, name: Name = None) -> Tensor: ...
def sgn(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """x / |x|, and 0 at 0."""
def sigmoid(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """1 / (1 + exp(-x))."""
def sigmoid_(x: Tensor, name: Name = None) -> Tensor:
    """`sigmoid`, written to its first argument."""
def sign(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """-1, 0 or 1."""
def sign_(x: Tensor, name: Name = None) -> Tensor:
    """`sign`, written to its first argument."""
def signbit(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Whether each sign bit is set."""
def sin(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The sine."""
def sin_(x: Tensor, name: Name = None) -> Tensor:
    """`sin`, written to its first argument."""
def sinc(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """sin(pi x) / (pi x)."""
def sinc_(x: Tensor, name: Name = None) -> Tensor:
    """`sinc`, written to its first argument."""
def sinh(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The hyperbolic sine."""
def sinh_(x: Tensor, name: Name = None) -> Tensor:
    """`sinh`, written to its first argument."""
@overload
def slice(input: Tensor, axes: Sequence[int], starts: ShapeLike, ends: ShapeLike) -> Tensor:
    """The part from `starts` to `ends` along `axes`."""
@overload
def slice(input: Tensor, *, dims: Sequence[int], starts: ShapeLike, ends: ShapeLike) -> Tensor: ...
@overload
def slice_scatter(x: Tensor, value: Tensor, axes: Sequence[int], starts: ShapeLike, ends: ShapeLike, strides: ShapeLike, name: Name = None) -> Tensor:
    """`x` with `value` in place of a `strided_slice`."""
@overload
def slice_scatter(x: Tensor, value: Tensor, *, dims: Sequence[int], starts: ShapeLike, ends: ShapeLike, strides: ShapeLike, name: Name = None) -> Tensor: ...
def slogdet(x: Tensor, name: Name = None) -> Tensor:
    """The sign and the logarithm of each determinant's size, stacked."""
@overload
def solve(x: Tensor, y: Tensor, left: bool = True, name: Name = None, *, out: Any = None) -> Tensor:
    """The solution of `x @ result = y`; without `left`, of `result @ x = y`."""
@overload
def solve(*, A: Tensor, B: Tensor, left: bool = True, name: Name = None, out: Any = None) -> Tensor: ...
def sort(x: Tensor, axis: int = -1, descending: bool = False, stable: Hint[bool] = False, name: Name = None, *, dim: int = -1, dims: int = -1) -> Tensor:
    """The values in order, with NaN as the largest. The sort is always stable."""
def split(x: Tensor, num_or_sections: Any, axis: IntLike = 0, name: Name = None, *, dim: IntLike = 0, dims: IntLike = 0) -> list[Tensor]:
    """Copies of equal parts, or of parts of the given sizes, of which one may be -1."""
def sqrt(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The square root."""
def sqrt_(x: Tensor, name: Name = None) -> Tensor:
    """`sqrt`, written to its first argument."""
def square(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """x times x."""
def square_(x: Tensor, name: Name = None) -> Tensor:
    """`square`, written to its first argument."""
def squeeze(x: Tensor, axis: AxesLike = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None) -> Tensor:
    """A view without those of the given axes, by default all, whose size is 1."""
def squeeze_(x: Tensor, axis: AxesLike = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None) -> Tensor:
    """`squeeze`, written to its first argument."""
@overload
def stack(x: Sequence[Tensor], axis: int = 0, name: Name = None, *, out: Any = None, dim: int = 0, dims: int = 0) -> Tensor:
    """The tensors, joined along a new axis."""
@overload
def stack(*, tensors: Sequence[Tensor], axis: int = 0, name: Name = None, out: Any = None, dim: int = 0, dims: int = 0) -> Tensor: ...
def standard_gamma(x: Tensor, name: Name = None) -> Tensor:
    """Gamma values of concentration `x`, differentiable with respect to it."""
def stanh(x: Tensor, scale_a: float = 0.67, scale_b: float = 1.7159, name: Name = None) -> Tensor:
    """`scale_b * tanh(scale_a * x)`."""
def std(x: Tensor, axis: AxesLike = None, unbiased: bool = True, keepdim: bool = False, name: Name = None, *, correction: float | None = None, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The standard deviation."""
@overload
def strided_slice(x: Tensor, axes: Sequence[int], starts: ShapeLike, ends: ShapeLike, strides: ShapeLike, name: Name = None) -> Tensor:
    """The part from `starts` to `ends` along `axes`, in steps of `strides`."""
@overload
def strided_slice(x: Tensor, *, dims: Sequence[int], starts: ShapeLike, ends: ShapeLike, strides: ShapeLike, name: Name = None) -> Tensor: ...
def subtract(x: Tensor, y: Operand, name: Name = None, *, alpha: float = 1, out: Any = None) -> Tensor:
    """x - alpha * y."""
def subtract_(x: Tensor, y: Operand, name: Name = None, *, alpha: float = 1) -> Tensor:
    """`subtract`, written to its first argument."""
def sum(x: Tensor, axis: AxesLike = None, dtype: DTypeLike | None = None, keepdim: bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The sum over `axis`. Booleans and integers are summed as int64."""
@overload
def svd(x: Tensor, full_matrices: bool = False, name: Name = None, *, out: Any = None) -> tuple[Tensor, Tensor, Tensor]:
    """U, the singular values, and the adjoint of V."""
@overload
def svd(*, A: Tensor, full_matrices: bool = False, name: Name = None, out: Any = None) -> tuple[Tensor, Tensor, Tensor]: ...
def svd_lowrank(x: Tensor, q: int | None = None, niter: int = 2, M: Tensor | None = None, name: Name = None) -> tuple[Tensor, Tensor, Tensor]:
    """U, S and V of rank `q` for `x - M`, by randomised subspace iteration."""
@overload
def svdvals(x: Tensor, name: Name = None) -> Tensor:
    """The singular values, largest first."""
@overload
def svdvals(*, A: Tensor, name: Name = None) -> Tensor: ...
def t_(input: Tensor, name: Name = None) -> Tensor:
    """`t`, written to its first argument."""
def take(x: Tensor, index: Tensor, mode: str = 'raise', name: Name = None) -> Tensor:
    """Elements of the flattened `x`. An index out of range may "raise", "wrap" or "clip"."""
@overload
def take_along_axis(arr: Tensor, indices: Tensor, axis: int, broadcast: bool = True, *, out: Any = None) -> Tensor:
    """For each position, the element that `indices` names along `axis`."""
@overload
def take_along_axis(arr: Tensor, indices: Tensor, *, dim: int, broadcast: bool = True, out: Any = None) -> Tensor: ...
@overload
def take_along_axis(arr: Tensor, indices: Tensor, *, dims: int, broadcast: bool = True, out: Any = None) -> Tensor: ...
def tan(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The tangent."""
def tan_(x: Tensor, name: Name = None) -> Tensor:
    """`tan`, written to its first argument."""
def tanh(x: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """The hyperbolic tangent."""
def tanh_(x: Tensor, name: Name = None) -> Tensor:
    """`tanh`, written to its first argument."""
def tensor_array_to_tensor(input: Sequence[Tensor], axis: int = 1, use_stack: bool = False, name: Name = None, *, dim: int = 1, dims: int = 1) -> tuple[Tensor, Tensor]:
    """The tensors of an array joined, and the size of each along `axis`."""
@overload
def tensor_split(x: Tensor, num_or_indices: Any, axis: int = 0, name: Name = None, *, dim: int = 0, dims: int = 0) -> list[Tensor]:
    """Copies of nearly equal parts, or views of the parts between the given indices."""
@overload
def tensor_split(x: Tensor, *, indices_or_sections: Any, axis: int = 0, name: Name = None, dim: int = 0, dims: int = 0) -> list[Tensor]: ...
@overload
def tensor_split(x: Tensor, *, indices: Any, axis: int = 0, name: Name = None, dim: int = 0, dims: int = 0) -> list[Tensor]: ...
@overload
def tensor_split(x: Tensor, *, sections: Any, axis: int = 0, name: Name = None, dim: int = 0, dims: int = 0) -> list[Tensor]: ...
def tensordot(x: Tensor, y: Tensor, axes: Any = 2, name: Name = None, *, dims: Any = 2) -> Tensor:
    """Sums of products over pairs of axes. A short list of axes is completed from the other."""
@overload
def tile(x: Tensor, repeat_times: ShapeLike, name: Name = None) -> Tensor:
    """`x`, repeated whole along each axis."""
@overload
def tile(x: Tensor, *, dims: ShapeLike, name: Name = None) -> Tensor: ...
@overload
def tile(x: Tensor, *repeat_times: int | Tensor, name: Name = None) -> Tensor: ...
def tolist(x: Tensor) -> Any:
    """The values as nested lists."""
def top_p_sampling(x: Tensor, ps: Tensor, threshold: Tensor | None = None, topp_seed: Tensor | None = None, seed: int = -1, k: int = 0, mode: str = 'truncated', return_top: bool = False, name: Name = None) -> tuple[Tensor, ...]:
    """For each row, a probability and its index, drawn from the likeliest that add up to `ps`."""
def topk(x: Tensor, k: IntLike, axis: int | None = None, largest: bool = True, sorted: Hint[bool] = True, name: Name = None, *, out: Any = None, dim: int | None = None, dims: int | None = None) -> ValuesAndIndices:
    """The `k` largest or smallest values, always in order, and their indices."""
def trace(x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None) -> Tensor:
    """The sum of a diagonal."""
@overload
def transpose(x: Tensor, perm: Sequence[int], name: Name = None) -> Tensor:
    """A view with its axes in the order `perm`."""
@overload
def transpose(x: Tensor, *, dims: Sequence[int], name: Name = None) -> Tensor: ...
@overload
def transpose(*args: Any, **kwargs: Any) -> Tensor: ...
@overload
def transpose_(x: Tensor, perm: Sequence[int], name: Name = None) -> Tensor:
    """`transpose`, written to its first argument."""
@overload
def transpose_(x: Tensor, *, dims: Sequence[int], name: Name = None) -> Tensor: ...
@overload
def transpose_(*args: Any, **kwargs: Any) -> Tensor: ...
def trapezoid(y: Tensor, x: Tensor | None = None, dx: float | None = None, axis: int = -1, name: Name = None, *, input: Tensor | None = None, dim: int = -1, dims: int = -1) -> Tensor:
    """The integral of `y` by the trapezoid rule, at the points `x` or with spacing `dx`."""
def triangular_solve(x: Tensor, y: Tensor, upper: bool = True, transpose: bool = False, unitriangular: bool = False, name: Name = None) -> Tensor:
    """The solution of `x @ result = y`, reading one triangle of `x`."""
def tril(x: Tensor, diagonal: int = 0, name: Name = None, *, out: Any = None) -> Tensor:
    """`x` with zeros above a diagonal."""
def tril_(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    """`tril`, written to its first argument."""
def triu(x: Tensor, diagonal: int = 0, name: Name = None, *, out: Any = None) -> Tensor:
    """`x` with zeros below a diagonal."""
def triu_(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    """`triu`, written to its first argument."""
def true_divide(input: Tensor, other: Operand, *, out: Any = None) -> Tensor:
    """input / other, in floats."""
def trunc(input: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
    """Rounded toward zero."""
def trunc_(input: Tensor, name: Name = None) -> Tensor:
    """`trunc`, written to its first argument."""
def unbind(input: Tensor, axis: int = 0, *, dim: int = 0, dims: int = 0) -> list[Tensor]:
    """Views of the slices along `axis`."""
@overload
def unflatten(x: Tensor, axis: int, shape: ShapeLike, name: Name = None) -> Tensor:
    """`x` with one axis split into `shape`."""
@overload
def unflatten(x: Tensor, *, dim: int, size: ShapeLike, name: Name = None) -> Tensor: ...
@overload
def unflatten(x: Tensor, *, dims: int, sizes: ShapeLike, name: Name = None) -> Tensor: ...
@overload
def unfold(x: Tensor, axis: int, size: int, step: int, name: Name = None) -> Tensor:
    """A view of the windows along `axis`; their elements make a new last axis."""
@overload
def unfold(x: Tensor, *, dim: int, size: int, step: int, name: Name = None) -> Tensor: ...
@overload
def unfold(x: Tensor, *, dims: int, size: int, step: int, name: Name = None) -> Tensor: ...
@overload
def unfold(x: Tensor, *, dimension: int, size: int, step: int, name: Name = None) -> Tensor: ...
@overload
def uniform(shape: ShapeLike, dtype: DTypeLike | None = None, min: Operand = 0, max: Operand = 1.0, seed: int = 0, name: Name = None, *, device: __Device = None, requires_grad: bool = False, out: Any = None) -> Tensor:
    """Uniform values in [min, max)."""
@overload
def uniform(*, size: ShapeLike, dtype: DTypeLike | None = None, min: Operand = 0, max: Operand = 1.0, seed: int = 0, name: Name = None, device: __Device = None, requires_grad: bool = False, out: Any = None) -> Tensor: ...
def uniform_(x: Tensor, min: float = 0, max: float = 1.0, seed: int = 0, name: Name = None, *, to: float = 1.0) -> Tensor:
    """Fill with uniform values in [min, max)."""
def unique(x: Tensor, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False, axis: int | None = None, dtype: DTypeLike = 'int64', sorted: Hint[bool] = True, name: Name = None, *, dim: int | None = None, dims: int | None = None) -> Any:
    """The distinct values or slices, always sorted, with first indices, inverse and counts."""
def unique_consecutive(x: Tensor, return_inverse: bool = False, return_counts: bool = False, axis: int | None = None, dtype: DTypeLike = 'int64', name: Name = None, *, dim: int | None = None, dims: int | None = None) -> Any:
    """`x` with each run of equal values or slices cut to one."""
@overload
def unsqueeze(x: Tensor, axis: AxesLike, name: Name = None) -> Tensor:
    """A view with axes of size 1, inserted one after another."""
@overload
def unsqueeze(x: Tensor, *, dim: AxesLike, name: Name = None) -> Tensor: ...
@overload
def unsqueeze(x: Tensor, *, dims: AxesLike, name: Name = None) -> Tensor: ...
@overload
def unsqueeze_(x: Tensor, axis: AxesLike, name: Name = None) -> Tensor:
    """`unsqueeze`, written to its first argument."""
@overload
def unsqueeze_(x: Tensor, *, dim: AxesLike, name: Name = None) -> Tensor: ...
@overload
def unsqueeze_(x: Tensor, *, dims: AxesLike, name: Name = None) -> Tensor: ...
def unstack(x: Tensor, axis: int = 0, num: int | None = None, *, dim: int = 0, dims: int = 0) -> list[Tensor]:
    """Copies of the slices along `axis`. In a graph, `num` gives a size that is -1."""
def vander(x: Tensor, n: int | None = None, increasing: bool = False, name: Name = None, *, N: int | None = None) -> Tensor:
    """The Vandermonde matrix: `n` powers of a vector, as columns."""
def var(x: Tensor, axis: AxesLike = None, unbiased: bool | None = None, keepdim: bool = False, name: Name = None, *, correction: float = 1, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False) -> Tensor:
    """The variance, with `n - correction` as the divisor."""
def vecdot(x: Tensor, y: Tensor, axis: int = -1, name: Name = None, *, out: Any = None, dim: int = -1, dims: int = -1) -> Tensor:
    """The sum of `conj(x) * y` along `axis`."""
def vector_norm(x: Tensor, p: float = 2.0, axis: AxesLike = None, keepdim: bool = False, name: Name = None, *, dtype: DTypeLike | None = None, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: bool = False, ord: float = 2.0) -> Tensor:
    """The p-norm over `axis`."""
@overload
def view(x: Tensor, shape_or_dtype: Any, name: Name = None) -> Tensor:
    """A view with another shape, or of the same bytes as another dtype."""
@overload
def view(x: Tensor, *, size: Any, name: Name = None) -> Tensor: ...
@overload
def view(x: Tensor, *, dtype: Any, name: Name = None) -> Tensor: ...
@overload
def view(x: Tensor, *shape_or_dtype: int | Tensor, name: Name = None) -> Tensor: ...
def view_as(x: Tensor, other: Tensor, name: Name = None) -> Tensor:
    """A view with the shape of `other`."""
def vsplit(x: Tensor, num_or_indices: Any, name: Name = None) -> list[Tensor]:
    """`tensor_split` along axis 0."""
@overload
def vstack(x: Sequence[Tensor], name: Name = None, *, out: Any = None) -> Tensor:
    """The tensors along axis 0, with vectors as rows."""
@overload
def vstack(*, tensors: Sequence[Tensor], name: Name = None, out: Any = None) -> Tensor: ...
def where(condition: Tensor, x: Operand | None = None, y: Operand | None = None, name: Name = None, *, out: Any = None, input: Operand | None = None, other: Operand | None = None) -> Any:
    """`x` where the condition holds and `y` elsewhere. With neither, `nonzero` as a tuple."""
def where_(condition: Tensor, x: Any = None, y: Any = None, name: Name = None, *, input: Any = None, other: Any = None) -> Tensor:
    """`where`, written to `x`."""
@overload
def zeros(shape: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, *, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor:
    """A tensor of zeros."""
@overload
def zeros(*, size: ShapeLike, dtype: DTypeLike | None = None, name: Name = None, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
@overload
def zeros(*shape: int | Tensor, dtype: DTypeLike | None = None, name: Name = None, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False, out: Any = None) -> Tensor: ...
def zeros_like(x: Tensor, dtype: DTypeLike | None = None, name: Name = None, *, device: _Device = None, requires_grad: bool = False, pin_memory: bool = False) -> Tensor:
    """`zeros` with the shape of `x`, and by default its dtype."""
bitwise_invert = bitwise_not
bitwise_invert_ = bitwise_not_
broadcast_to = expand
cat = concat
clamp = clip
clamp_ = clip_
concatenate = concat
div = divide
div_ = divide_
eq = equal
eq_ = equal_
floor_mod = remainder
floor_mod_ = remainder_
ge = greater_equal
ge_ = greater_equal_
ger = outer
greater = greater_than
greater_ = greater_than_
gt = greater_than
gt_ = greater_than_
inv = inverse
le = less_equal
le_ = less_equal_
less = less_than
less_ = less_than_
lt = less_than
lt_ = less_than_
mod = remainder
mod_ = remainder_
mul = multiply
mul_ = multiply_
ne = not_equal
ne_ = not_equal_
negative = neg
negative_ = neg_
reverse = flip
row_stack = vstack
standard_normal = randn
sub = subtract
sub_ = subtract_
swapaxes = transpose
swapaxes_ = transpose_
swapdims = transpose
swapdims_ = transpose_
take_along_dim = take_along_axis
