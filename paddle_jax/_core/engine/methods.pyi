# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"

from builtins import bool as _bool
from builtins import float as _float
from builtins import int as _int
from collections.abc import Callable
from collections.abc import Iterator
from collections.abc import Sequence
from paddle_jax._core.authoring.args import AxesLike
from paddle_jax._core.authoring.args import IntLike
from paddle_jax._core.authoring.args import Name
from paddle_jax._core.authoring.args import Operand
from paddle_jax._core.authoring.args import ShapeLike
from paddle_jax._core.base.dtype import DType
from paddle_jax._core.base.dtype import DTypeLike
from paddle_jax._core.base.hints import Hint
from paddle_jax._core.base.place import Place
from paddle_jax._core.base.place import PlaceLike
from paddle_jax._core.engine.node import Node
from paddle_jax._core.engine.tensor import Tensor
from paddle_jax.autograd.backward_mode import HookHandle
from paddle_jax.sparse.tensor import SparseTensor
from paddle_jax.tensor.conversion import Device
from paddle_jax.tensor.creation.filled import Device as _Device
from paddle_jax.tensor.search.sorting import ValuesAndIndices
from typing import Any
from typing import overload

class TensorMethods:
    @property
    def T(self) -> Tensor:
        """A view with the axes in reverse order. A vector stays as it is."""
    def __abs__(self) -> Tensor: ...
    def __add__(self, y: Any) -> Tensor: ...
    def __and__(self, y: Any) -> Tensor: ...
    def __array__(self, dtype: Any = None, copy: _bool | None = None) -> Any: ...
    def __bool__(self) -> _bool: ...
    def __complex__(self) -> complex: ...
    def __deepcopy__(self, memo: dict[_int, Any]) -> Tensor: ...
    def __div__(self, y: Any) -> Tensor: ...
    def __dlpack__(self, **options: Any) -> Any: ...
    def __dlpack_device__(self) -> tuple[_int, _int | None]: ...
    def __eq__(self, y: Any) -> Tensor: ...
    def __float__(self) -> _float: ...
    def __floordiv__(self, y: Any) -> Tensor: ...
    def __format__(self, spec: str) -> str: ...
    def __ge__(self, y: Any) -> Tensor: ...
    def __getitem__(self, index: Any) -> Tensor: ...
    def __gt__(self, y: Any) -> Tensor: ...
    def __index__(self) -> _int: ...
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """From data or from sizes. Unlike in `to_tensor`, lists become float32."""
    def __int__(self) -> _int: ...
    def __invert__(self) -> Tensor: ...
    def __iter__(self) -> Iterator[Tensor]: ...
    def __le__(self, y: Any) -> Tensor: ...
    def __len__(self) -> _int: ...
    def __lshift__(self, y: Operand, is_arithmetic: _bool = True) -> Tensor: ...
    def __lt__(self, y: Any) -> Tensor: ...
    def __matmul__(self, y: Any) -> Tensor: ...
    def __mod__(self, y: Any) -> Tensor: ...
    def __mul__(self, y: Any) -> Tensor: ...
    def __ne__(self, y: Any) -> Tensor: ...
    def __neg__(self) -> Tensor: ...
    def __nonzero__(self) -> _bool: ...
    def __or__(self, y: Any) -> Tensor: ...
    def __pos__(self) -> Tensor: ...
    def __pow__(self, y: Any) -> Tensor: ...
    def __radd__(self, x: Any) -> Tensor: ...
    def __rand__(self, x: Any) -> Tensor: ...
    def __rdiv__(self, x: Any) -> Tensor: ...
    def __reduce__(self) -> tuple[Any, ...]: ...
    def __repr__(self) -> str: ...
    def __rfloordiv__(self, x: Any) -> Tensor: ...
    def __rlshift__(self, x: Operand, is_arithmetic: _bool = True) -> Tensor: ...
    def __rmatmul__(self, x: Any) -> Tensor: ...
    def __rmod__(self, x: Any) -> Tensor: ...
    def __rmul__(self, x: Any) -> Tensor: ...
    def __ror__(self, x: Any) -> Tensor: ...
    def __rpow__(self, x: Any) -> Tensor: ...
    def __rrshift__(self, x: Operand, is_arithmetic: _bool = True) -> Tensor: ...
    def __rshift__(self, y: Operand, is_arithmetic: _bool = True) -> Tensor: ...
    def __rsub__(self, x: Any) -> Tensor: ...
    def __rtruediv__(self, x: Any) -> Tensor: ...
    def __rxor__(self, x: Any) -> Tensor: ...
    def __setitem__(self, index: Any, value: Any) -> None: ...
    def __sub__(self, y: Any) -> Tensor: ...
    def __truediv__(self, y: Any) -> Tensor: ...
    def __xor__(self, y: Any) -> Tensor: ...
    def _bump_inplace_version(self) -> None: ...
    def _clear(self) -> None: ...
    def _clear_data(self) -> None: ...
    def _copy_to(self, place: Place | str, blocking: Hint[_bool] = True) -> Tensor: ...
    def _dtype(self) -> DType: ...
    def _grad_ivar(self) -> Tensor | None: ...
    def _inplace_assign(self, other: Tensor) -> Tensor: ...
    def _is_initialized(self) -> _bool: ...
    def _is_shared_buffer_with(self, other: Tensor) -> _bool: ...
    def _md5sum(self) -> str: ...
    def _numel(self) -> _int: ...
    def _place(self) -> Place: ...
    def _register_backward_hook(self, hook: Callable[[], Any]) -> HookHandle:
        """Call `hook` once this leaf's `.grad` has been accumulated."""
    def _share_buffer_to(self, other: Tensor) -> None: ...
    def _share_data_with(self, other: Tensor) -> None:
        """Become an alias of `other`, under this tensor's own name."""
    def _share_underline_tensor_to(self, other: Tensor) -> None: ...
    def _to(self, *args: Any, **kwargs: Any) -> Tensor:
        """The tensor on a device, in a dtype, or like another; itself if nothing changes."""
    def _use_gpudnn(self, use_gpudnn: Hint[_bool]) -> Tensor:
        """XLA chooses its kernels itself."""
    def _zero_grads(self) -> None: ...
    def abs(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The absolute value."""
    def abs_(self, name: Name = None) -> Tensor:
        """`abs`, written to its first argument."""
    def acos(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The inverse cosine."""
    def acos_(self, name: Name = None) -> Tensor:
        """`acos`, written to its first argument."""
    def acosh(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The inverse hyperbolic cosine."""
    def acosh_(self, name: Name = None) -> Tensor:
        """`acosh`, written to its first argument."""
    def add(self, y: Operand, name: Name = None, *, alpha: _float = 1, out: Any = None) -> Tensor:
        """x + alpha * y."""
    def add_(self, y: Operand, name: Name = None, *, alpha: _float = 1) -> Tensor:
        """`add`, written to its first argument."""
    def add_n(self, name: Name = None) -> Tensor:
        """The sum of tensors of one shape."""
    @overload
    def addmm(self, x: Tensor, y: Tensor, beta: _float = 1.0, alpha: _float = 1.0, name: Name = None, *, out: Any = None) -> Tensor:
        """`beta * input + alpha * x @ y` for matrices."""
    @overload
    def addmm(self, *, mat1: Tensor, mat2: Tensor, beta: _float = 1.0, alpha: _float = 1.0, name: Name = None, out: Any = None) -> Tensor: ...
    @overload
    def addmm_(self, x: Tensor, y: Tensor, beta: _float = 1.0, alpha: _float = 1.0, name: Name = None) -> Tensor:
        """`addmm`, written to its first argument."""
    @overload
    def addmm_(self, *, mat1: Tensor, mat2: Tensor, beta: _float = 1.0, alpha: _float = 1.0, name: Name = None) -> Tensor: ...
    def all(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """Whether no value is zero."""
    def allclose(self, y: Tensor, rtol: _float = 1e-05, atol: _float = 1e-08, equal_nan: _bool = False, name: Name = None) -> Tensor:
        """Whether `isclose` holds everywhere."""
    def amax(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The largest value; ties share the gradient."""
    def amin(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The smallest value; ties share the gradient."""
    def angle(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The phase in radians."""
    def any(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """Whether some value is not zero."""
    def apply(self, func: Callable[[Tensor], Tensor]) -> Tensor:
        """`func(self)`, for a tensor that needs no gradient."""
    def apply_(self, func: Callable[[Tensor], Tensor]) -> Tensor:
        """`apply`, written to this tensor."""
    def argmax(self, axis: IntLike | None = None, keepdim: _bool = False, dtype: DTypeLike = 'int64', name: Name = None, *, dim: IntLike | None = None, dims: IntLike | None = None, keepdims: _bool = False) -> Tensor:
        """The first index of the largest value along `axis`, or in the flattened tensor."""
    def argmin(self, axis: IntLike | None = None, keepdim: _bool = False, dtype: DTypeLike = 'int64', name: Name = None, *, dim: IntLike | None = None, dims: IntLike | None = None, keepdims: _bool = False) -> Tensor:
        """The first index of the smallest value along `axis`, or in the flattened tensor."""
    def argsort(self, axis: _int = -1, descending: _bool = False, stable: Hint[_bool] = False, name: Name = None, *, dim: _int = -1, dims: _int = -1) -> Tensor:
        """The indices that sort `x`. The sort is always stable."""
    def argwhere(self) -> Tensor:
        """The indices of the values that are not zero, a row each."""
    def as_complex(self, name: Name = None) -> Tensor:
        """A view of the pairs along the last axis as complex numbers."""
    def as_real(self, name: Name = None) -> Tensor:
        """A view of complex numbers as pairs, along a new last axis."""
    @overload
    def as_strided(self, shape: Sequence[_int], stride: Sequence[_int], offset: _int = 0, name: Name = None) -> Tensor:
        """A view of the storage of `x`. Strides count elements, and `offset` bytes."""
    @overload
    def as_strided(self, *, size: Sequence[_int], stride: Sequence[_int], offset: _int = 0, name: Name = None) -> Tensor: ...
    def asin(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The inverse sine."""
    def asin_(self, name: Name = None) -> Tensor:
        """`asin`, written to its first argument."""
    def asinh(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The inverse hyperbolic sine."""
    def asinh_(self, name: Name = None) -> Tensor:
        """`asinh`, written to its first argument."""
    def astype(self, dtype: DTypeLike) -> Tensor:
        """Like `cast`, but a tensor of that dtype is returned as it is."""
    def atan(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The inverse tangent."""
    def atan2(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """The angle of the point (y, x)."""
    def atan_(self, name: Name = None) -> Tensor:
        """`atan`, written to its first argument."""
    def atanh(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The inverse hyperbolic tangent."""
    def atanh_(self, name: Name = None) -> Tensor:
        """`atanh`, written to its first argument."""
    def atleast_1d(self, *inputs: Any, name: Name = None) -> Any:
        """Each input, with at least 1 axes."""
    def atleast_2d(self, *inputs: Any, name: Name = None) -> Any:
        """Each input, with at least 2 axes."""
    def atleast_3d(self, *inputs: Any, name: Name = None) -> Any:
        """Each input, with at least 3 axes."""
    def backward(self, grad_tensor: Tensor | None = None, retain_graph: _bool = False, *, dump_backward_graph_path: str | None = None) -> None:
        """Add this tensor's gradient to the `.grad` of every leaf behind it."""
    @overload
    def baddbmm(self, x: Tensor, y: Tensor, beta: _float = 1.0, alpha: _float = 1.0, name: Name = None, *, out: Any = None) -> Tensor:
        """`beta * input + alpha * x @ y` for batches of matrices."""
    @overload
    def baddbmm(self, *, batch1: Tensor, batch2: Tensor, beta: _float = 1.0, alpha: _float = 1.0, name: Name = None, out: Any = None) -> Tensor: ...
    @overload
    def baddbmm_(self, x: Tensor, y: Tensor, beta: _float = 1.0, alpha: _float = 1.0, name: Name = None) -> Tensor:
        """`baddbmm`, written to its first argument."""
    @overload
    def baddbmm_(self, *, batch1: Tensor, batch2: Tensor, beta: _float = 1.0, alpha: _float = 1.0, name: Name = None) -> Tensor: ...
    def bernoulli(self, p: Operand | None = None, name: Name = None) -> Tensor:
        """1 with probability `x`, or `p` in the shape of `x`, and otherwise 0."""
    def bernoulli_(self, p: Operand = 0.5, name: Name = None) -> Tensor:
        """Fill with 1 with probability `p`, and otherwise 0."""
    def bfloat16(self) -> Tensor:
        """The tensor in bfloat16."""
    def bincount(self, weights: Tensor | None = None, minlength: IntLike = 0, name: Name = None) -> Tensor:
        """How often each integer from 0 up occurs, or the sum of its weights."""
    def bitwise_and(self, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
        """The bits of x and y."""
    def bitwise_and_(self, y: Operand, name: Name = None) -> Tensor:
        """`bitwise_and`, written to `x`."""
    def bitwise_invert(self, out: Tensor | None = None, name: Name = None) -> Tensor:
        """Every bit flipped."""
    def bitwise_invert_(self, name: Name = None) -> Tensor:
        """`bitwise_not`, written to `x`."""
    def bitwise_left_shift(self, y: Operand, is_arithmetic: _bool = True, out: Tensor | None = None, name: Name = None) -> Tensor:
        """x << y."""
    def bitwise_left_shift_(self, y: Operand, is_arithmetic: _bool = True, out: Tensor | None = None, name: Name = None) -> Tensor:
        """`bitwise_left_shift`, written to its first argument."""
    def bitwise_not(self, out: Tensor | None = None, name: Name = None) -> Tensor:
        """Every bit flipped."""
    def bitwise_not_(self, name: Name = None) -> Tensor:
        """`bitwise_not`, written to `x`."""
    def bitwise_or(self, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
        """The bits of x or y."""
    def bitwise_or_(self, y: Operand, name: Name = None) -> Tensor:
        """`bitwise_or`, written to `x`."""
    def bitwise_right_shift(self, y: Operand, is_arithmetic: _bool = True, out: Tensor | None = None, name: Name = None) -> Tensor:
        """x >> y. An arithmetic shift keeps the sign; a logical one brings in zeros."""
    def bitwise_right_shift_(self, y: Operand, is_arithmetic: _bool = True, out: Tensor | None = None, name: Name = None) -> Tensor:
        """`bitwise_right_shift`, written to its first argument."""
    def bitwise_xor(self, y: Operand, out: Tensor | None = None, name: Name = None) -> Tensor:
        """The bits of x xor y."""
    def bitwise_xor_(self, y: Operand, name: Name = None) -> Tensor:
        """`bitwise_xor`, written to `x`."""
    @property
    def block(self) -> Any:
        """The default Program's global block."""
    def block_diag(self, name: Name = None) -> Tensor:
        """A matrix with these blocks along its diagonal."""
    @overload
    def bmm(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """The products of two batches of matrices."""
    @overload
    def bmm(self, *, mat2: Tensor, name: Name = None, out: Any = None) -> Tensor: ...
    def bool(self) -> Tensor:
        """The tensor in bool."""
    def broadcast_shape(self, y_shape: Sequence[_int]) -> list[_int]:
        """The shape that two shapes broadcast to."""
    def broadcast_shapes(self, *shapes: Sequence[_int]) -> list[_int]:
        """The shape that these shapes broadcast to; -1 is a size that is not known."""
    def broadcast_tensors(self, name: Name = None) -> list[Tensor]:
        """The tensors, broadcast to one shape."""
    @overload
    def broadcast_to(self, shape: ShapeLike, name: Name = None) -> Tensor:
        """`x` broadcast to `shape`, in which -1 keeps a size."""
    @overload
    def broadcast_to(self, *, size: ShapeLike, name: Name = None) -> Tensor: ...
    @overload
    def broadcast_to(self, *shape: _int | Tensor, name: Name = None) -> Tensor: ...
    @overload
    def bucketize(self, sorted_sequence: Tensor, out_int32: _bool = False, right: _bool = False, name: Name = None, *, out: Any = None) -> Tensor:
        """The bucket of each value, given the sorted boundaries."""
    @overload
    def bucketize(self, *, boundaries: Tensor, out_int32: _bool = False, right: _bool = False, name: Name = None, out: Any = None) -> Tensor: ...
    def byte(self) -> Tensor:
        """The tensor in uint8."""
    def cast(self, dtype: DTypeLike) -> Tensor:
        """A copy of `x` in another dtype. Floats are truncated toward zero."""
    def cast_(self, dtype: DTypeLike) -> Tensor:
        """`cast`, written to its first argument."""
    def cat(self, axis: IntLike = 0, name: Name = None, *, out: Any = None, dim: IntLike = 0, dims: IntLike = 0) -> Tensor:
        """The tensors, joined along an axis that they have."""
    def cauchy_(self, loc: Operand = 0, scale: Operand = 1, name: Name = None) -> Tensor:
        """Fill with Cauchy values."""
    @overload
    def cdist(self, y: Tensor, p: _float = 2.0, compute_mode: str = 'use_mm_for_euclid_dist_if_necessary', name: Name = None) -> Tensor:
        """The distance from each row of `x` to each row of `y`."""
    @overload
    def cdist(self, *, x2: Tensor, p: _float = 2.0, compute_mode: str = 'use_mm_for_euclid_dist_if_necessary', name: Name = None) -> Tensor: ...
    def cdouble(self) -> Tensor:
        """The tensor in complex128."""
    def ceil(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Rounded up."""
    def ceil_(self, name: Name = None) -> Tensor:
        """`ceil`, written to its first argument."""
    def cfloat(self) -> Tensor:
        """The tensor in complex64."""
    def char(self) -> Tensor:
        """The tensor in int8."""
    def cholesky(self, upper: _bool = False, name: Name = None, *, out: Any = None) -> Tensor:
        """The triangular factor of each positive definite matrix."""
    def cholesky_inverse(self, upper: _bool = False, name: Name = None) -> Tensor:
        """The inverse of a matrix, given its Cholesky factor."""
    def cholesky_solve(self, y: Tensor, upper: _bool = False, name: Name = None) -> Tensor:
        """The solution of `A @ result = x`, given the Cholesky factor `y` of A."""
    def chunk(self, chunks: _int, axis: IntLike = 0, name: Name = None, *, dim: IntLike = 0, dims: IntLike = 0) -> list[Tensor]:
        """`chunks` equal parts."""
    def clamp(self, min: Operand | None = None, max: Operand | None = None, name: Name = None, *, out: Any = None) -> Tensor:
        """`x`, limited to [min, max]."""
    def clamp_(self, min: Operand | None = None, max: Operand | None = None, name: Name = None) -> Tensor:
        """`clip`, written to its first argument."""
    def clear_grad(self, set_to_zero: _bool = True) -> None:
        """Make `.grad` zero, or None."""
    def clear_gradient(self, set_to_zero: _bool = True) -> None:
        """Make `.grad` zero, or None."""
    def clip(self, min: Operand | None = None, max: Operand | None = None, name: Name = None, *, out: Any = None) -> Tensor:
        """`x`, limited to [min, max]."""
    def clip_(self, min: Operand | None = None, max: Operand | None = None, name: Name = None) -> Tensor:
        """`clip`, written to its first argument."""
    def clone(self, name: Name = None) -> Tensor:
        """A copy, through which gradients flow."""
    def coalesce(self, name: Name = None) -> SparseTensor:
        """Sorted by index, with the values at equal indices added up."""
    def cols(self) -> Tensor: ...
    def combinations(self, r: _int = 2, with_replacement: _bool = False, name: Name = None) -> Tensor:
        """Every choice of `r` elements of a vector, a row each."""
    def complex128(self) -> Tensor:
        """The tensor in complex128."""
    def complex64(self) -> Tensor:
        """The tensor in complex64."""
    def concat(self, axis: IntLike = 0, name: Name = None, *, out: Any = None, dim: IntLike = 0, dims: IntLike = 0) -> Tensor:
        """The tensors, joined along an axis that they have."""
    def concatenate(self, axis: IntLike = 0, name: Name = None, *, out: Any = None, dim: IntLike = 0, dims: IntLike = 0) -> Tensor:
        """The tensors, joined along an axis that they have."""
    def cond(self, p: _float | str | None = None, name: Name = None) -> Tensor:
        """The condition number of each matrix."""
    def conj(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The complex conjugate."""
    def contiguous(self) -> Tensor:
        """The tensor itself, which stops being a view if its strides were not dense."""
    def copy_(self, src: Tensor, blocking: Hint[_bool] = True, non_blocking: Hint[_bool] = False) -> Tensor:
        """Take the values and the shape of `src`."""
    def copysign(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """x with the sign of y."""
    def copysign_(self, y: Operand, name: Name = None) -> Tensor:
        """`copysign`, written to its first argument."""
    def corrcoef(self, rowvar: _bool = True, name: Name = None) -> Tensor:
        """Pearson's correlation matrix of the rows, or of the columns."""
    def cos(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The cosine."""
    def cos_(self, name: Name = None) -> Tensor:
        """`cos`, written to its first argument."""
    def cosh(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The hyperbolic cosine."""
    def cosh_(self, name: Name = None) -> Tensor:
        """`cosh`, written to its first argument."""
    def count_nonzero(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """How many values are not zero."""
    def cov(self, rowvar: _bool = True, ddof: _bool = True, fweights: Tensor | None = None, aweights: Tensor | None = None, name: Name = None) -> Tensor:
        """The covariance matrix of the rows, or of the columns."""
    def cpu(self) -> Tensor:
        """The tensor in host memory."""
    def create_parameter(self, dtype: DTypeLike, name: str | None = None, attr: Any = None, is_bias: _bool = False, default_initializer: Any = None) -> Any:
        """A parameter that belongs to no layer."""
    def create_tensor(self, name: str | None = None, persistable: _bool = False) -> Tensor:
        """An empty tensor, to be the output of `assign`."""
    def cross(self, y: Tensor, axis: _int | None = 9, name: Name = None, *, out: Any = None, dim: _int | None = 9, dims: _int | None = 9) -> Tensor:
        """The cross product along `axis`; by default the first of size 3."""
    def crows(self) -> Tensor: ...
    def cuda(self, device_id: Any = None, blocking: Hint[_bool] = True) -> Tensor:
        """The tensor on a GPU."""
    def cummax(self, axis: _int | None = None, dtype: DTypeLike = 'int64', name: Name = None, *, out: Any = None, dim: _int | None = None, dims: _int | None = None) -> tuple[Tensor, Tensor]:
        """Running maxima, and the last index at which each occurs."""
    def cummin(self, axis: _int | None = None, dtype: DTypeLike = 'int64', name: Name = None, *, out: Any = None, dim: _int | None = None, dims: _int | None = None) -> tuple[Tensor, Tensor]:
        """Running minima, and the last index at which each occurs."""
    def cumprod(self, dim: _int | None = None, dtype: DTypeLike | None = None, name: Name = None, *, out: Any = None) -> Tensor:
        """Running products along `dim`, or of the flattened tensor."""
    def cumprod_(self, dim: _int | None = None, dtype: DTypeLike | None = None, name: Name = None) -> Tensor:
        """`cumprod`, written to its first argument."""
    def cumsum(self, axis: IntLike | None = None, dtype: DTypeLike | None = None, name: Name = None, *, out: Any = None, dim: IntLike | None = None, dims: IntLike | None = None) -> Tensor:
        """Running sums along `axis`, or of the flattened tensor. Integers are summed as int64."""
    def cumsum_(self, axis: IntLike | None = None, dtype: DTypeLike | None = None, name: Name = None, *, dim: IntLike | None = None, dims: IntLike | None = None) -> Tensor:
        """`cumsum`, written to its first argument."""
    def cumulative_trapezoid(self, x: Tensor | None = None, dx: _float | None = None, axis: _int = -1, name: Name = None, *, input: Tensor | None = None, dim: _int = -1, dims: _int = -1) -> Tensor:
        """The running integral of `y` by the trapezoid rule."""
    @property
    def data(self) -> Tensor:
        """A tensor that shares the values of `x` and is off the tape."""
    @data.setter
    def data(self, value: Tensor) -> None: ...
    def data_ptr(self) -> _int:
        """The address of the first element in a copy on the host, which each call brings up to date."""
    def deg2rad(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Degrees as radians."""
    def dense_dim(self) -> _int:
        """The number of dense axes."""
    def detach(self) -> Tensor:
        """A tensor that shares the values of `x` and is off the tape."""
    def detach_(self) -> Tensor:
        """Take this tensor off the tape."""
    @property
    def device(self) -> Device:
        """`place`, by PyTorch's spelling."""
    def diag(self, offset: _int = 0, padding_value: _float = 0, name: Name = None, *, out: Any = None, diagonal: _int = 0) -> Tensor:
        """The matrix with a vector on a diagonal, or that diagonal of a matrix."""
    def diag_embed(self, offset: _int = 0, dim1: _int = -2, dim2: _int = -1) -> Tensor:
        """Matrices over `dim1` and `dim2`, with the last axis of `input` on a diagonal."""
    def diagflat(self, offset: _int = 0, name: Name = None) -> Tensor:
        """The matrix with the flattened `x` on a diagonal."""
    def diagonal(self, offset: _int = 0, axis1: _int = 0, axis2: _int = 1, name: Name = None, *, dim1: _int = 0, dim2: _int = 1) -> Tensor:
        """A view of a diagonal, as the last axis."""
    @overload
    def diagonal_scatter(self, y: Tensor, offset: _int = 0, axis1: _int = 0, axis2: _int = 1, name: Name = None, *, dim1: _int = 0, dim2: _int = 1) -> Tensor:
        """`x` with `y` on a diagonal."""
    @overload
    def diagonal_scatter(self, *, src: Tensor, offset: _int = 0, axis1: _int = 0, axis2: _int = 1, name: Name = None, dim1: _int = 0, dim2: _int = 1) -> Tensor: ...
    def diff(self, n: _int = 1, axis: _int = -1, prepend: Tensor | None = None, append: Tensor | None = None, name: Name = None, *, out: Any = None, dim: _int = -1, dims: _int = -1) -> Tensor:
        """Differences of neighbours along `axis`, taken `n` times."""
    def digamma(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The derivative of `lgamma`."""
    def digamma_(self, name: Name = None) -> Tensor:
        """`digamma`, written to its first argument."""
    def dim(self) -> _int:
        """The number of axes."""
    def dist(self, y: Tensor, p: _float = 2, name: Name = None) -> Tensor:
        """The p-norm of `x - y`."""
    def div(self, y: Operand, name: Name = None, *, rounding_mode: str | None = None, out: Any = None) -> Tensor:
        """x / y, in floats unless `rounding_mode` is "trunc" or "floor"."""
    def div_(self, y: Operand, name: Name = None, *, rounding_mode: str | None = None) -> Tensor:
        """`divide`, written to its first argument."""
    def divide(self, y: Operand, name: Name = None, *, rounding_mode: str | None = None, out: Any = None) -> Tensor:
        """x / y, in floats unless `rounding_mode` is "trunc" or "floor"."""
    def divide_(self, y: Operand, name: Name = None, *, rounding_mode: str | None = None) -> Tensor:
        """`divide`, written to its first argument."""
    @overload
    def dot(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """The inner product of two vectors, or of each pair of rows."""
    @overload
    def dot(self, *, tensor: Tensor, name: Name = None, out: Any = None) -> Tensor: ...
    def double(self) -> Tensor:
        """The tensor in float64."""
    def dsplit(self, num_or_indices: Any, name: Name = None) -> list[Tensor]:
        """`tensor_split` along axis 2."""
    def eig(self, name: Name = None) -> tuple[Tensor, Tensor]:
        """The complex eigenvalues and right eigenvectors."""
    def eigvals(self, name: Name = None) -> Tensor:
        """The complex eigenvalues."""
    def eigvalsh(self, UPLO: str = 'L', name: Name = None, *, out: Any = None) -> Tensor:
        """The eigenvalues of Hermitian matrices, smallest first."""
    def element_size(self) -> _int:
        """The bytes in one element."""
    def eq(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.eq`, element by element."""
    def eq_(self, y: Operand, name: Name = None) -> Tensor:
        """`equal`, written to its first argument."""
    def equal(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.eq`, element by element."""
    def equal_(self, y: Operand, name: Name = None) -> Tensor:
        """`equal`, written to its first argument."""
    def equal_all(self, y: Tensor, name: Name = None) -> Tensor:
        """Whether the shapes and all the values are equal."""
    def erf(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The error function."""
    def erf_(self, name: Name = None) -> Tensor:
        """`erf`, written to its first argument."""
    def erfinv(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The inverse of `erf`."""
    def erfinv_(self, name: Name = None) -> Tensor:
        """`erfinv`, written to its first argument."""
    def exp(self, name: Name = None, *, out: Any = None) -> Tensor:
        """e to the power x."""
    def exp_(self, name: Name = None) -> Tensor:
        """`exp`, written to its first argument."""
    @overload
    def expand(self, shape: ShapeLike, name: Name = None) -> Tensor:
        """`x` broadcast to `shape`, in which -1 keeps a size."""
    @overload
    def expand(self, *, size: ShapeLike, name: Name = None) -> Tensor: ...
    @overload
    def expand(self, *shape: _int | Tensor, name: Name = None) -> Tensor: ...
    def expand_as(self, y: Tensor, name: Name = None) -> Tensor:
        """`x` broadcast to the shape of `y`."""
    def expm1(self, name: Name = None, *, out: Any = None) -> Tensor:
        """exp(x) - 1, exact near 0."""
    def expm1_(self, name: Name = None) -> Tensor:
        """`expm1`, written to its first argument."""
    def exponential_(self, lam: _float = 1.0, name: Name = None, *, lambd: _float = 1.0) -> Tensor:
        """Fill with exponential values of rate `lam`."""
    def fill_(self, value: Operand) -> Tensor:
        """Set every element to `value`."""
    def fill_diagonal_(self, value: _float, offset: _int = 0, wrap: _bool = False, name: Name = None) -> Tensor:
        """Set a diagonal to `value`. With `wrap`, it starts again below in a tall matrix."""
    def fill_diagonal_tensor(self, y: Tensor, offset: _int = 0, dim1: _int = 0, dim2: _int = 1, name: Name = None) -> Tensor:
        """`x` with `y` on a diagonal."""
    def fill_diagonal_tensor_(self, y: Tensor, offset: _int = 0, dim1: _int = 0, dim2: _int = 1, name: Name = None) -> Tensor:
        """`fill_diagonal_tensor`, written to its first argument."""
    def flatten(self, start_axis: _int = 0, stop_axis: _int = -1, name: Name = None, *, start_dim: _int = 0, end_dim: _int = -1) -> Tensor:
        """`x` with the axes from `start_axis` to `stop_axis` merged."""
    def flatten_(self, start_axis: _int = 0, stop_axis: _int = -1, name: Name = None, *, start_dim: _int = 0, end_dim: _int = -1) -> Tensor:
        """`flatten`, written to its first argument."""
    @overload
    def flip(self, axis: AxesLike, name: Name = None) -> Tensor:
        """`x` in reverse order along the axes."""
    @overload
    def flip(self, *, dim: AxesLike, name: Name = None) -> Tensor: ...
    @overload
    def flip(self, *, dims: AxesLike, name: Name = None) -> Tensor: ...
    def float(self) -> Tensor:
        """The tensor in float32."""
    def float16(self) -> Tensor:
        """The tensor in float16."""
    def float32(self) -> Tensor:
        """The tensor in float32."""
    def float64(self) -> Tensor:
        """The tensor in float64."""
    def floor(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Rounded down."""
    def floor_(self, name: Name = None) -> Tensor:
        """`floor`, written to its first argument."""
    def floor_divide(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """x / y, rounded down."""
    def floor_divide_(self, y: Operand, name: Name = None) -> Tensor:
        """`floor_divide`, written to its first argument."""
    def floor_mod(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """x % y, with the sign of y."""
    def floor_mod_(self, y: Operand, name: Name = None) -> Tensor:
        """`remainder`, written to its first argument."""
    def fmax(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """The larger of x and y; NaN loses."""
    def fmin(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """The smaller of x and y; NaN loses."""
    def frac(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The fractional part."""
    def frac_(self, name: Name = None) -> Tensor:
        """`frac`, written to its first argument."""
    def frexp(self, name: Name = None) -> tuple[Tensor, Tensor]:
        """The mantissa and the exponent, both in the dtype of `x`."""
    def gammainc(self, y: Tensor, name: Name = None) -> Tensor:
        """The regularised lower incomplete gamma function."""
    def gammainc_(self, y: Tensor, name: Name = None) -> Tensor:
        """`gammainc`, written to its first argument."""
    def gammaincc(self, y: Tensor, name: Name = None) -> Tensor:
        """The regularised upper incomplete gamma function."""
    def gammaincc_(self, y: Tensor, name: Name = None) -> Tensor:
        """`gammaincc`, written to its first argument."""
    def gammaln(self, name: Name = None, *, out: Any = None) -> Tensor:
        """log |Gamma(x)|."""
    def gammaln_(self, name: Name = None) -> Tensor:
        """`gammaln`, written to its first argument."""
    def gather(self, index: Any = None, axis: Any = None, name: Name = None, out: Tensor | None = None, *, input: Tensor | None = None, dim: _int | None = None, dims: Any = None) -> Tensor:
        """The slices at `index` along `axis`; or PyTorch's form, `gather(input, dim, index)`."""
    def gather_nd(self, index: Tensor, name: Name = None) -> Tensor:
        """The slices at the coordinates that the last axis of `index` holds."""
    def gcd(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """The greatest common divisor."""
    def gcd_(self, y: Operand, name: Name = None) -> Tensor:
        """`gcd`, written to its first argument."""
    def ge(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.ge`, element by element."""
    def ge_(self, y: Operand, name: Name = None) -> Tensor:
        """`greater_equal`, written to its first argument."""
    def geometric_(self, probs: Operand, name: Name = None) -> Tensor:
        """Fill with the number of trials up to the first success."""
    @overload
    def ger(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """The outer product of the flattened tensors."""
    @overload
    def ger(self, *, vec2: Tensor, name: Name = None, out: Any = None) -> Tensor: ...
    def get_defining_op(self) -> Any:
        """The operation of a graph that computes it."""
    def get_device(self) -> _int:
        """The index of its device, or -1 on the CPU."""
    def get_strides(self, dim: _int | None = None, /) -> Any:
        """The strides that the tensor has in Paddle, in elements; or that of one axis."""
    def get_tensor(self) -> Tensor:
        """The tensor itself, which is its own variable and storage here."""
    @property
    def grad(self) -> Tensor | None:
        """The gradient that `backward` has accumulated, or None."""
    @grad.setter
    def grad(self, value: Tensor | None) -> None: ...
    @property
    def grad_(self) -> Tensor | None: ...
    @grad_.setter
    def grad_(self, value: Tensor | None) -> None: ...
    @property
    def grad_fn(self) -> Node | None:
        """The step of the tape that made this tensor; None for a leaf."""
    def gradient(self) -> Any:
        """`.grad` as a NumPy array, or None."""
    def greater(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.gt`, element by element."""
    def greater_(self, y: Operand, name: Name = None) -> Tensor:
        """`greater_than`, written to its first argument."""
    def greater_equal(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.ge`, element by element."""
    def greater_equal_(self, y: Operand, name: Name = None) -> Tensor:
        """`greater_equal`, written to its first argument."""
    def greater_than(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.gt`, element by element."""
    def greater_than_(self, y: Operand, name: Name = None) -> Tensor:
        """`greater_than`, written to its first argument."""
    def gt(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.gt`, element by element."""
    def gt_(self, y: Operand, name: Name = None) -> Tensor:
        """`greater_than`, written to its first argument."""
    def half(self) -> Tensor:
        """The tensor in float16."""
    def heaviside(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """0 where x < 0, 1 where x > 0, and y at 0."""
    def histogram(self, bins: _int = 100, min: _float = 0.0, max: _float = 0.0, weight: Tensor | None = None, density: _bool = False, name: Name = None) -> Tensor:
        """Counts in equal bins from `min` to `max`; if those are equal, over the data's range."""
    def histogram_bin_edges(self, bins: _int = 100, min: _float = 0.0, max: _float = 0.0, name: Name = None) -> Tensor:
        """The edges of the bins of `histogram`."""
    def histogramdd(self, bins: Any = 10, ranges: Sequence[_float] | None = None, density: _bool = False, weights: Tensor | None = None, name: Name = None) -> tuple[Tensor, list[Tensor]]:
        """A histogram of the points along the last axis, and its edges."""
    def householder_product(self, tau: Tensor, name: Name = None) -> Tensor:
        """The first columns of a product of Householder reflectors."""
    def hsplit(self, num_or_indices: Any, name: Name = None) -> list[Tensor]:
        """`tensor_split` along axis 1, or 0 for a vector."""
    def hypot(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """sqrt(x^2 + y^2)."""
    def hypot_(self, y: Operand, name: Name = None) -> Tensor:
        """`hypot`, written to its first argument."""
    def i0(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The modified Bessel function of order 0."""
    def i0_(self, name: Name = None) -> Tensor:
        """`i0`, written to its first argument."""
    def i0e(self, name: Name = None, *, out: Any = None) -> Tensor:
        """`i0(x) * exp(-|x|)`."""
    def i1(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The modified Bessel function of order 1."""
    def i1e(self, name: Name = None, *, out: Any = None) -> Tensor:
        """`i1(x) * exp(-|x|)`."""
    def imag(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The imaginary part."""
    def increment(self, value: _float = 1.0, name: Name = None) -> Tensor:
        """Add `value` to a one-element tensor, in place."""
    @overload
    def index_add(self, index: Tensor, axis: _int, value: Tensor, alpha: _float = 1, name: Name = None, *, out: Any = None) -> Tensor:
        """`x` with `alpha * value` added to the slices at `index`."""
    @overload
    def index_add(self, index: Tensor, *, dim: _int, source: Tensor, alpha: _float = 1, name: Name = None, out: Any = None) -> Tensor: ...
    @overload
    def index_add(self, index: Tensor, *, dims: _int, source: Tensor, alpha: _float = 1, name: Name = None, out: Any = None) -> Tensor: ...
    @overload
    def index_add(self, *args: Any, **kwargs: Any) -> Tensor: ...
    @overload
    def index_add_(self, index: Tensor, axis: _int, value: Tensor, alpha: _float = 1, name: Name = None) -> Tensor:
        """`index_add`, written to its first argument."""
    @overload
    def index_add_(self, index: Tensor, *, dim: _int, source: Tensor, alpha: _float = 1, name: Name = None) -> Tensor: ...
    @overload
    def index_add_(self, index: Tensor, *, dims: _int, source: Tensor, alpha: _float = 1, name: Name = None) -> Tensor: ...
    @overload
    def index_add_(self, *args: Any, **kwargs: Any) -> Tensor: ...
    def index_copy(self, dim: _int, index: Tensor, source: Tensor) -> Tensor:
        """`x` with the slices at `index` replaced by those of `source`."""
    def index_copy_(self, dim: _int, index: Tensor, source: Tensor) -> Tensor:
        """`index_copy`, written to its first argument."""
    @overload
    def index_fill(self, index: Tensor, axis: _int, value: Operand, name: Name = None) -> Tensor:
        """`x` with the slices at `index` set to `value`."""
    @overload
    def index_fill(self, index: Tensor, *, dim: _int, value: Operand, name: Name = None) -> Tensor: ...
    @overload
    def index_fill(self, index: Tensor, *, dims: _int, value: Operand, name: Name = None) -> Tensor: ...
    @overload
    def index_fill(self, *args: Any, **kwargs: Any) -> Tensor: ...
    @overload
    def index_fill_(self, index: Tensor, axis: _int, value: Operand, name: Name = None) -> Tensor:
        """`index_fill`, written to its first argument."""
    @overload
    def index_fill_(self, index: Tensor, *, dim: _int, value: Operand, name: Name = None) -> Tensor: ...
    @overload
    def index_fill_(self, index: Tensor, *, dims: _int, value: Operand, name: Name = None) -> Tensor: ...
    @overload
    def index_fill_(self, *args: Any, **kwargs: Any) -> Tensor: ...
    @overload
    def index_put(self, indices: Sequence[Tensor], value: Tensor, accumulate: _bool = False, name: Name = None) -> Tensor:
        """`x` with `value` put in, or added to, `x[indices]`."""
    @overload
    def index_put(self, indices: Sequence[Tensor], *, values: Tensor, accumulate: _bool = False, name: Name = None) -> Tensor: ...
    @overload
    def index_put_(self, indices: Sequence[Tensor], value: Tensor, accumulate: _bool = False, name: Name = None) -> Tensor:
        """`index_put`, written to its first argument."""
    @overload
    def index_put_(self, indices: Sequence[Tensor], *, values: Tensor, accumulate: _bool = False, name: Name = None) -> Tensor: ...
    def index_sample(self, index: Tensor) -> Tensor:
        """For each row of a matrix, the columns in that row of `index`."""
    @overload
    def index_select(self, index: Tensor, axis: _int = 0, name: Name = None, *, out: Any = None, dim: _int = 0, dims: _int = 0) -> Tensor:
        """The slices at `index` along `axis`."""
    @overload
    def index_select(self, *args: Any, **kwargs: Any) -> Tensor: ...
    def indices(self) -> Tensor: ...
    def inner(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """Sums of products over the last axes."""
    def int(self) -> Tensor:
        """The tensor in int32."""
    def int16(self) -> Tensor:
        """The tensor in int16."""
    def int32(self) -> Tensor:
        """The tensor in int32."""
    def int64(self) -> Tensor:
        """The tensor in int64."""
    def int8(self) -> Tensor:
        """The tensor in int8."""
    def inv(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The inverse of each matrix."""
    def inverse(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The inverse of each matrix."""
    def is_coalesced(self) -> _bool: ...
    def is_complex(self) -> _bool:
        """Whether the dtype is complex."""
    def is_contiguous(self) -> _bool:
        """Whether the elements lie in row-major order, without gaps."""
    @property
    def is_cpu(self) -> _bool:
        """Whether it is in host memory."""
    @property
    def is_cuda(self) -> _bool:
        """Whether it is on a GPU."""
    def is_dense(self) -> _bool:
        """Whether every element is stored."""
    def is_dist(self) -> _bool:
        """Whether it is laid out over a mesh."""
    is_distributed: _bool
    def is_empty(self, name: Name = None) -> Tensor:
        """Whether `x` has no elements."""
    def is_floating_point(self) -> _bool:
        """Whether the dtype is a real floating-point one."""
    def is_integer(self) -> _bool:
        """Whether the dtype is an integer one."""
    is_parameter: _bool
    def is_same(self, other: Tensor) -> _bool:
        """Whether both stand for one value of a graph."""
    def is_same_shape(self, y: Tensor) -> _bool:
        """Whether `y` has this shape."""
    def is_selected_rows(self) -> _bool:
        """False: gradients are always dense here."""
    def is_sparse(self) -> _bool:
        """Whether it is a sparse tensor, in either format."""
    def is_sparse_coo(self) -> _bool:
        """Whether it is a sparse tensor of coordinates."""
    def is_sparse_csr(self) -> _bool:
        """Whether it is a sparse tensor of compressed rows."""
    def is_tensor(self) -> _bool:
        """Whether `x` is a Tensor."""
    def isclose(self, y: Tensor, rtol: _float = 1e-05, atol: _float = 1e-08, equal_nan: _bool = False, name: Name = None) -> Tensor:
        """Whether |x - y| <= atol + rtol * |y|, element by element."""
    def isfinite(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Whether each value is neither NaN nor infinite."""
    @overload
    def isin(self, test_x: Tensor, assume_unique: _bool = False, invert: _bool = False, name: Name = None) -> Tensor:
        """Whether each value occurs in `test_x`. With `assume_unique`, `x` must not repeat one."""
    @overload
    def isin(self, *, test_elements: Tensor, assume_unique: _bool = False, invert: _bool = False, name: Name = None) -> Tensor: ...
    def isinf(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Whether each value is infinite."""
    def isnan(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Whether each value is NaN."""
    def isneginf(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Whether each value is -inf."""
    def isposinf(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Whether each value is +inf."""
    def isreal(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Whether each imaginary part is zero."""
    def istft(self, n_fft: _int, hop_length: _int | None = None, win_length: _int | None = None, window: Tensor | None = None, center: _bool = True, normalized: _bool = False, onesided: _bool = True, length: _int | None = None, return_complex: _bool = False, name: Name = None) -> Tensor:
        """The signal whose `stft` is nearest to `x`."""
    def item(self, *args: _int) -> Any:
        """One element as a Python number: the only one, or that at a flat index or at coordinates."""
    @property
    def itemsize(self) -> _int:
        """The bytes in one element."""
    def kron(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """The Kronecker product."""
    def kthvalue(self, k: _int, axis: _int | None = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: _int | None = None, dims: _int | None = None, keepdims: _bool = False) -> tuple[Tensor, Tensor]:
        """The k-th smallest value, counted from 1, and its index."""
    @property
    def layout(self) -> str:
        """The order of its axes, which is never changed here."""
    def lcm(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """The least common multiple."""
    def lcm_(self, y: Operand, name: Name = None) -> Tensor:
        """`lcm`, written to its first argument."""
    def ldexp(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """x * 2^y."""
    def ldexp_(self, y: Tensor, name: Name = None) -> Tensor:
        """`ldexp`, written to its first argument."""
    def le(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.le`, element by element."""
    def le_(self, y: Operand, name: Name = None) -> Tensor:
        """`less_equal`, written to its first argument."""
    @overload
    def lerp(self, y: Tensor, weight: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`x + weight * (y - x)`."""
    @overload
    def lerp(self, *, end: Tensor, weight: Operand, name: Name = None, out: Any = None) -> Tensor: ...
    @overload
    def lerp_(self, y: Tensor, weight: Operand, name: Name = None) -> Tensor:
        """`lerp`, written to its first argument."""
    @overload
    def lerp_(self, *, end: Tensor, weight: Operand, name: Name = None) -> Tensor: ...
    def less(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.lt`, element by element."""
    def less_(self, y: Operand, name: Name = None) -> Tensor:
        """`less_than`, written to its first argument."""
    def less_equal(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.le`, element by element."""
    def less_equal_(self, y: Operand, name: Name = None) -> Tensor:
        """`less_equal`, written to its first argument."""
    def less_than(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.lt`, element by element."""
    def less_than_(self, y: Operand, name: Name = None) -> Tensor:
        """`less_than`, written to its first argument."""
    def lgamma(self, name: Name = None, *, out: Any = None) -> Tensor:
        """log |Gamma(x)|."""
    def lgamma_(self, name: Name = None) -> Tensor:
        """`lgamma`, written to its first argument."""
    def log(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The natural logarithm."""
    def log10(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The logarithm to base 10."""
    def log10_(self, name: Name = None) -> Tensor:
        """`log10`, written to its first argument."""
    def log1p(self, name: Name = None, *, out: Any = None) -> Tensor:
        """log(1 + x), exact near 0."""
    def log1p_(self, name: Name = None) -> Tensor:
        """`log1p`, written to its first argument."""
    def log2(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The logarithm to base 2."""
    def log2_(self, name: Name = None) -> Tensor:
        """`log2`, written to its first argument."""
    def log_(self, name: Name = None) -> Tensor:
        """`log`, written to its first argument."""
    def log_normal_(self, mean: _float = 1.0, std: _float = 2.0, name: Name = None) -> Tensor:
        """Fill with values whose logarithm is normal."""
    def logaddexp(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """log(exp(x) + exp(y))."""
    def logcumsumexp(self, axis: _int | None = None, dtype: DTypeLike | None = None, name: Name = None, *, out: Any = None, dim: _int | None = None, dims: _int | None = None) -> Tensor:
        """log(cumsum(exp(x))), without overflow."""
    def logical_and(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """x and y, where any value but zero is true."""
    def logical_and_(self, y: Tensor, name: Name = None) -> Tensor:
        """`logical_and`, written to its first argument."""
    def logical_not(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Whether each value is zero."""
    def logical_not_(self, name: Name = None) -> Tensor:
        """`logical_not`, written to its first argument."""
    def logical_or(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """x or y, where any value but zero is true."""
    def logical_or_(self, y: Tensor, name: Name = None) -> Tensor:
        """`logical_or`, written to its first argument."""
    def logical_xor(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """x xor y, where any value but zero is true."""
    def logical_xor_(self, y: Tensor, name: Name = None) -> Tensor:
        """`logical_xor`, written to its first argument."""
    def logit(self, eps: _float | None = None, name: Name = None, *, out: Any = None) -> Tensor:
        """log(x / (1 - x)), with `x` first clipped to [eps, 1 - eps]."""
    def logit_(self, eps: _float | None = None, name: Name = None) -> Tensor:
        """`logit`, written to its first argument."""
    def logsumexp(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """log(sum(exp(x))), without overflow."""
    def long(self) -> Tensor:
        """The tensor in int64."""
    def lstsq(self, y: Tensor, rcond: _float | None = None, driver: str | None = None, name: Name = None) -> tuple[Tensor, ...]:
        """The solution, residuals, rank and singular values; `driver` says which exist."""
    def lt(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.lt`, element by element."""
    def lt_(self, y: Operand, name: Name = None) -> Tensor:
        """`less_than`, written to its first argument."""
    def lu(self, pivot: _bool = True, get_infos: _bool = False, name: Name = None) -> tuple[Tensor, ...]:
        """L and U packed in one matrix, and the pivots counted from 1."""
    def lu_unpack(self, y: Tensor, unpack_ludata: _bool = True, unpack_pivots: _bool = True, name: Name = None) -> tuple[Any, Any, Any]:
        """P, L and U from the results of `lu`; None for what is not asked for."""
    @property
    def mT(self) -> Tensor:
        """A view with the last two axes swapped."""
    def masked_fill(self, mask: Tensor, value: Operand, name: Name = None) -> Tensor:
        """`x` with `value` wherever `mask` is true."""
    def masked_fill_(self, mask: Tensor, value: Operand, name: Name = None) -> Tensor:
        """`masked_fill`, written to its first argument."""
    @overload
    def masked_scatter(self, mask: Tensor, value: Tensor, name: Name = None) -> Tensor:
        """`x` with the elements of `value`, in order, wherever `mask` is true."""
    @overload
    def masked_scatter(self, mask: Tensor, *, source: Tensor, name: Name = None) -> Tensor: ...
    @overload
    def masked_scatter_(self, mask: Tensor, value: Tensor, name: Name = None) -> Tensor:
        """`masked_scatter`, written to its first argument."""
    @overload
    def masked_scatter_(self, mask: Tensor, *, source: Tensor, name: Name = None) -> Tensor: ...
    def masked_select(self, mask: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """The values at which `mask` is true, as a vector."""
    def matmul(self, y: Tensor, transpose_x: _bool = False, transpose_y: _bool = False, name: Name = None, *, out: Any = None) -> Tensor:
        """The matrix product over the last two axes; the others broadcast."""
    def matrix_power(self, n: _int, name: Name = None) -> Tensor:
        """Each matrix to an integer power."""
    def matrix_transpose(self, name: Name = None) -> Tensor:
        """A view with the last two axes swapped."""
    def max(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The largest value; ties share the gradient."""
    @overload
    def maximum(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """The larger of x and y; NaN wins."""
    @overload
    def maximum(self, *args: Any, **kwargs: Any) -> Tensor: ...
    def mean(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, dtype: DTypeLike | None = None, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The mean over `axis`."""
    @overload
    def median(self, axis: _int | None = None, keepdim: _bool = False, mode: str = 'avg', name: Name = None, *, out: Any = None, dim: _int | None = None, dims: _int | None = None, keepdims: _bool = False) -> Any:
        """The median. Mode "min" takes the lower of two middle values, and with an axis its index."""
    @overload
    def median(self, *args: Any, **kwargs: Any) -> Any: ...
    def min(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The smallest value; ties share the gradient."""
    @overload
    def minimum(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """The smaller of x and y; NaN wins."""
    @overload
    def minimum(self, *args: Any, **kwargs: Any) -> Tensor: ...
    def mm(self, mat2: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """`matmul`."""
    def mod(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """x % y, with the sign of y."""
    def mod_(self, y: Operand, name: Name = None) -> Tensor:
        """`remainder`, written to its first argument."""
    def mode(self, axis: _int = -1, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: _int = -1, dims: _int = -1, keepdims: _bool = False) -> tuple[Tensor, Tensor]:
        """The smallest of the most frequent values, and its last index."""
    def moveaxis(self, source: _int | Sequence[_int], destination: _int | Sequence[_int], name: Name = None) -> Tensor:
        """A view with some axes moved, and the rest in their order."""
    def msort(self, *, out: Any = None) -> Tensor:
        """`sort` along the first axis."""
    def mul(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """x * y."""
    def mul_(self, y: Operand, name: Name = None) -> Tensor:
        """`multiply`, written to its first argument."""
    def multi_dot(self, name: Name = None) -> Tensor:
        """The product of several matrices, in the cheapest order."""
    def multigammaln(self, p: _int, name: Name = None) -> Tensor:
        """The logarithm of the gamma function of dimension `p`."""
    def multigammaln_(self, p: _int, name: Name = None) -> Tensor:
        """`multigammaln`, written to its first argument."""
    def multinomial(self, num_samples: _int = 1, replacement: _bool = False, name: Name = None, *, out: Any = None) -> Tensor:
        """Indices drawn in proportion to the weights in each row."""
    def multiplex(self, index: Tensor, name: Name = None) -> Tensor:
        """Row i of the result is row i of `inputs[index[i]]`."""
    def multiply(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """x * y."""
    def multiply_(self, y: Operand, name: Name = None) -> Tensor:
        """`multiply`, written to its first argument."""
    def mv(self, vec: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """A matrix times a vector."""
    def nan_to_num(self, nan: _float = 0.0, posinf: _float | None = None, neginf: _float | None = None, name: Name = None, *, out: Any = None) -> Tensor:
        """`x` with NaN and infinities replaced; the latter by default with the dtype's extremes."""
    def nan_to_num_(self, nan: _float = 0.0, posinf: _float | None = None, neginf: _float | None = None, name: Name = None) -> Tensor:
        """`nan_to_num`, written to its first argument."""
    def nanmean(self, axis: AxesLike = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The mean of the values that are not NaN."""
    def nanmedian(self, axis: AxesLike = None, keepdim: _bool = False, mode: str = 'avg', name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Any:
        """Like `median`, of the values that are not NaN."""
    def nanquantile(self, q: Any, axis: AxesLike = None, keepdim: _bool = False, interpolation: str = 'linear', name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """Like `quantile`, of the values that are not NaN."""
    def nansum(self, axis: AxesLike = None, dtype: DTypeLike | None = None, keepdim: _bool = False, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The sum of the values that are not NaN."""
    def narrow(self, dim: _int, start: IntLike, length: _int) -> Tensor:
        """`length` elements from `start` along one axis."""
    def ndimension(self) -> _int:
        """The number of axes."""
    def ne(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.ne`, element by element."""
    def ne_(self, y: Operand, name: Name = None) -> Tensor:
        """`not_equal`, written to its first argument."""
    def neg(self, name: Name = None, *, out: Any = None) -> Tensor:
        """-x."""
    def neg_(self, name: Name = None) -> Tensor:
        """`neg`, written to its first argument."""
    def negative(self, name: Name = None, *, out: Any = None) -> Tensor:
        """-x."""
    def negative_(self, name: Name = None) -> Tensor:
        """`neg`, written to its first argument."""
    @overload
    def new_empty(self, size: ShapeLike, *, dtype: DTypeLike | None = None, device: _Device = None, requires_grad: _bool = False, pin_memory: _bool = False) -> Tensor: ...
    @overload
    def new_empty(self, *size: _int | Tensor, dtype: DTypeLike | None = None, device: _Device = None, requires_grad: _bool = False, pin_memory: _bool = False) -> Tensor: ...
    def new_full(self, size: ShapeLike, fill_value: Any, *, dtype: DTypeLike | None = None, device: _Device = None, requires_grad: _bool = False, pin_memory: _bool = False) -> Tensor:
        """`full`, by default with this tensor's dtype and device."""
    @overload
    def new_ones(self, size: ShapeLike, *, dtype: DTypeLike | None = None, device: _Device = None, requires_grad: _bool = False, pin_memory: _bool = False) -> Tensor: ...
    @overload
    def new_ones(self, *size: _int | Tensor, dtype: DTypeLike | None = None, device: _Device = None, requires_grad: _bool = False, pin_memory: _bool = False) -> Tensor: ...
    @overload
    def new_zeros(self, size: ShapeLike, *, dtype: DTypeLike | None = None, device: _Device = None, requires_grad: _bool = False, pin_memory: _bool = False) -> Tensor: ...
    @overload
    def new_zeros(self, *size: _int | Tensor, dtype: DTypeLike | None = None, device: _Device = None, requires_grad: _bool = False, pin_memory: _bool = False) -> Tensor: ...
    def nextafter(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """The next float after x, toward y."""
    def nnz(self) -> _int: ...
    def nonzero(self, as_tuple: _bool = False, *, out: Any = None) -> Any:
        """The indices of the values that are not zero: a row each, or a tensor for each axis."""
    def norm(self, p: _float | str | None = None, axis: AxesLike = None, keepdim: _bool = False, out: Tensor | None = None, dtype: DTypeLike | None = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False, ord: _float | str | None = None) -> Tensor:
        """`matrix_norm` over two axes, and otherwise `vector_norm`."""
    def normal_(self, mean: complex = 0.0, std: _float = 1.0, name: Name = None) -> Tensor:
        """Fill with normal values."""
    def not_equal(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """`operator.ne`, element by element."""
    def not_equal_(self, y: Operand, name: Name = None) -> Tensor:
        """`not_equal`, written to its first argument."""
    @property
    def num_shard(self) -> _int | None:
        """How many parts the mesh splits it into."""
    def numel(self, name: Name = None) -> Tensor:
        """The number of elements, as an int64 tensor."""
    @property
    def offset(self) -> _int:
        """Bytes from the start of the storage to the first element."""
    def ormqr(self, tau: Tensor, y: Tensor, left: _bool = True, transpose: _bool = False, name: Name = None) -> Tensor:
        """`y` multiplied by a product of Householder reflectors."""
    @overload
    def outer(self, y: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """The outer product of the flattened tensors."""
    @overload
    def outer(self, *, vec2: Tensor, name: Name = None, out: Any = None) -> Tensor: ...
    def pca_lowrank(self, q: _int | None = None, center: _bool = True, niter: _int = 2, name: Name = None) -> tuple[Tensor, Tensor, Tensor]:
        """`svd_lowrank` of the centred rows."""
    @overload
    def permute(self, dims: Sequence[_int]) -> Tensor:
        """A view with its axes in the order `dims`."""
    @overload
    def permute(self, *dims: _int | Tensor) -> Tensor: ...
    def pin_memory(self, blocking: Hint[_bool] = True) -> Tensor:
        """The tensor in host memory. XLA pins its own transfers."""
    def pinv(self, rcond: _float = 1e-15, hermitian: _bool = False, name: Name = None) -> Tensor:
        """The Moore-Penrose pseudo-inverse."""
    @property
    def placements(self) -> Any:
        """Its Placement along each dimension of the mesh, or None."""
    def polar(self, angle: Tensor, name: Name = None, *, out: Any = None) -> Tensor:
        """abs * exp(angle * 1j)."""
    def polygamma(self, n: _int, name: Name = None) -> Tensor:
        """The n-th derivative of `digamma`."""
    def polygamma_(self, n: _int, name: Name = None) -> Tensor:
        """`polygamma`, written to its first argument."""
    def positive(self, name: Name = None) -> Tensor:
        """`x` itself."""
    @overload
    def pow(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """x to the power y."""
    @overload
    def pow(self, *, exponent: Operand, name: Name = None, out: Any = None) -> Tensor: ...
    @overload
    def pow_(self, y: Operand, name: Name = None) -> Tensor:
        """`pow`, written to its first argument."""
    @overload
    def pow_(self, *, exponent: Operand, name: Name = None) -> Tensor: ...
    @property
    def process_mesh(self) -> Any:
        """The ProcessMesh that it is laid out over, or None."""
    def prod(self, axis: AxesLike = None, keepdim: _bool = False, dtype: DTypeLike | None = None, out: Tensor | None = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The product over `axis`."""
    @overload
    def put_along_axis(self, indices: Tensor, values: Any, axis: _int, reduce: str = 'assign', include_self: _bool = True, broadcast: _bool = True) -> Tensor:
        """`arr` with `values` put, or combined, at the positions that `indices` names along `axis`."""
    @overload
    def put_along_axis(self, indices: Tensor, values: Any, *, dim: _int, reduce: str = 'assign', include_self: _bool = True, broadcast: _bool = True) -> Tensor: ...
    @overload
    def put_along_axis(self, indices: Tensor, values: Any, *, dims: _int, reduce: str = 'assign', include_self: _bool = True, broadcast: _bool = True) -> Tensor: ...
    @overload
    def put_along_axis_(self, indices: Tensor, values: Any, axis: _int, reduce: str = 'assign', include_self: _bool = True, broadcast: _bool = True) -> Tensor:
        """`put_along_axis`, written to its first argument."""
    @overload
    def put_along_axis_(self, indices: Tensor, values: Any, *, dim: _int, reduce: str = 'assign', include_self: _bool = True, broadcast: _bool = True) -> Tensor: ...
    @overload
    def put_along_axis_(self, indices: Tensor, values: Any, *, dims: _int, reduce: str = 'assign', include_self: _bool = True, broadcast: _bool = True) -> Tensor: ...
    def qr(self, mode: str = 'reduced', name: Name = None, *, out: Any = None) -> Any:
        """Q and R; with mode "r", R alone."""
    def quantile(self, q: Any, axis: AxesLike = None, keepdim: _bool = False, interpolation: str = 'linear', name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """Quantiles over `axis`; several make a new first axis."""
    def rad2deg(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Radians as degrees."""
    def random_(self, from_: _int = 0, to: _int | None = None, *, generator: None = None) -> Tensor:
        """Fill with integers in [from_, to); by default, with all that the dtype holds exactly."""
    def rank(self) -> Tensor:
        """The number of axes, as an int32 tensor."""
    def ravel(self) -> Tensor:
        """`input` as a vector."""
    def real(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The real part."""
    def reciprocal(self, name: Name = None, *, out: Any = None) -> Tensor:
        """1 / x."""
    def reciprocal_(self, name: Name = None) -> Tensor:
        """`reciprocal`, written to its first argument."""
    def reconstruct_from_(self, other: Tensor) -> None:
        """Become an alias of `other`, under this tensor's own name."""
    def reduce_as(self, target: Tensor, name: Name = None) -> Tensor:
        """`x` summed to the shape of `target`, which undoes broadcasting."""
    def register_hook(self, hook: Callable[[Tensor], Tensor | None]) -> HookHandle:
        """Call `hook` with this tensor's gradient in each backward pass; it may return a new one."""
    def remainder(self, y: Operand, name: Name = None, *, out: Any = None) -> Tensor:
        """x % y, with the sign of y."""
    def remainder_(self, y: Operand, name: Name = None) -> Tensor:
        """`remainder`, written to its first argument."""
    @overload
    def renorm(self, p: _float, axis: _int, max_norm: _float) -> Tensor:
        """Each slice along `axis`, scaled down to a p-norm of at most `max_norm`."""
    @overload
    def renorm(self, p: _float, *, dim: _int, maxnorm: _float) -> Tensor: ...
    @overload
    def renorm(self, p: _float, *, dims: _int, maxnorm: _float) -> Tensor: ...
    @overload
    def renorm_(self, p: _float, axis: _int, max_norm: _float) -> Tensor:
        """`renorm`, written to its first argument."""
    @overload
    def renorm_(self, p: _float, *, dim: _int, maxnorm: _float) -> Tensor: ...
    @overload
    def renorm_(self, p: _float, *, dims: _int, maxnorm: _float) -> Tensor: ...
    @overload
    def repeat(self, repeats: ShapeLike) -> Tensor:
        """`tile`, by PyTorch's name."""
    @overload
    def repeat(self, *repeats: _int | Tensor) -> Tensor: ...
    def repeat_interleave(self, repeats: IntLike, axis: _int | None = None, name: Name = None, *, output_size: _int | None = None, dim: _int | None = None, dims: _int | None = None) -> Tensor:
        """Each slice along `axis` repeated, all equally often or each by its own count."""
    @property
    def requires_grad(self) -> _bool:
        """The opposite of `stop_gradient`."""
    @requires_grad.setter
    def requires_grad(self, value: _bool) -> None: ...
    def requires_grad_(self, requires_grad: _bool = True) -> Tensor:
        """Set `stop_gradient` to the opposite."""
    @overload
    def reshape(self, shape: ShapeLike, name: Name = None) -> Tensor:
        """A view with another shape, or a copy if strides cannot express it; `x` for its own shape."""
    @overload
    def reshape(self, *, size: ShapeLike, name: Name = None) -> Tensor: ...
    @overload
    def reshape(self, *shape: _int | Tensor, name: Name = None) -> Tensor: ...
    @overload
    def reshape_(self, shape: ShapeLike, name: Name = None) -> Tensor:
        """`reshape`, written to its first argument."""
    @overload
    def reshape_(self, *, size: ShapeLike, name: Name = None) -> Tensor: ...
    @overload
    def reshape_(self, *shape: _int | Tensor, name: Name = None) -> Tensor: ...
    def reshape_as(self, other: Tensor) -> Tensor:
        """`reshape` to the shape of `other`."""
    def resize_(self, shape: Sequence[_int], fill_zero: Hint[_bool] = False, name: Name = None) -> Tensor:
        """Give `x` another shape, cut short or extended. New elements are always zero."""
    def retain_grads(self) -> None:
        """Keep the latest `.grad` of a tensor that is not a leaf, as the hooks so far leave it."""
    @overload
    def reverse(self, axis: AxesLike, name: Name = None) -> Tensor:
        """`x` in reverse order along the axes."""
    @overload
    def reverse(self, *, dim: AxesLike, name: Name = None) -> Tensor: ...
    @overload
    def reverse(self, *, dims: AxesLike, name: Name = None) -> Tensor: ...
    def roll(self, shifts: AxesLike, axis: AxesLike = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None) -> Tensor:
        """`x` shifted along the axes, or as a flat vector; what leaves one end enters the other."""
    def rot90(self, k: _int = 1, axes: Sequence[_int] = ..., name: Name = None, *, dims: Sequence[_int] = ...) -> Tensor:
        """`x` turned `k` quarter turns, from the first of `axes` toward the second."""
    def round(self, decimals: _int = 0, name: Name = None, *, out: Any = None) -> Tensor:
        """Rounded to `decimals` places; halves go to the even neighbour."""
    def round_(self, decimals: _int = 0, name: Name = None) -> Tensor:
        """`round`, written to its first argument."""
    def rsqrt(self, name: Name = None, *, out: Any = None) -> Tensor:
        """1 / sqrt(x)."""
    def rsqrt_(self, name: Name = None) -> Tensor:
        """`rsqrt`, written to its first argument."""
    def scale(self, scale: Operand = 1.0, bias: Operand = 0.0, bias_after_scale: _bool = True, act: str | None = None, name: Name = None) -> Tensor:
        """`x * scale + bias` in the dtype of `x`, then the activation named by `act`."""
    def scale_(self, scale: Operand = 1.0, bias: Operand = 0.0, bias_after_scale: _bool = True, act: str | None = None, name: Name = None) -> Tensor:
        """`scale`, written to its first argument."""
    @overload
    def scatter(self, index: Tensor, updates: Any, overwrite: _bool = True, name: Name = None, out: Tensor | None = None, *, dim: _int | None = None, reduce: str | None = None) -> Tensor:
        """`x` with the rows at `index` replaced: by the last update, or by the sum of them all."""
    @overload
    def scatter(self, *args: Any, **kwargs: Any) -> Tensor: ...
    @overload
    def scatter_(self, index: Tensor, updates: Any, overwrite: _bool = True, name: Name = None, out: Tensor | None = None, *, dim: _int | None = None, reduce: str | None = None) -> Tensor:
        """`scatter`, written to its first argument."""
    @overload
    def scatter_(self, *args: Any, **kwargs: Any) -> Tensor: ...
    def scatter_add(self, dim: _int, index: Tensor, src: Tensor) -> Tensor:
        """`input` with `src` added at the positions that `index` names along `dim`."""
    def scatter_add_(self, dim: _int, index: Tensor, src: Tensor) -> Tensor:
        """`scatter_add`, written to its first argument."""
    @overload
    def scatter_nd(self, updates: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
        """`scatter_nd_add` into zeros of `shape`."""
    @overload
    def scatter_nd(self, updates: Tensor, *, size: ShapeLike, name: Name = None) -> Tensor: ...
    def scatter_nd_add(self, index: Tensor, updates: Tensor, name: Name = None) -> Tensor:
        """`x` with `updates` added at the coordinates that the last axis of `index` holds."""
    def scatter_reduce(self, dim: _int, index: Tensor, src: Tensor, reduce: str, *, include_self: _bool = True) -> Tensor:
        """`input` combined with `src` by "sum", "prod", "mean", "amax" or "amin"."""
    def scatter_reduce_(self, dim: _int, index: Tensor, src: Tensor, reduce: str, *, include_self: _bool = True) -> Tensor:
        """`scatter_reduce`, written to its first argument."""
    @overload
    def select_scatter(self, values: Tensor, axis: _int, index: _int, name: Name = None) -> Tensor:
        """`x` with `values` at one index of `axis`."""
    @overload
    def select_scatter(self, *, src: Tensor, dim: _int, index: _int, name: Name = None) -> Tensor: ...
    @overload
    def select_scatter(self, *, src: Tensor, dims: _int, index: _int, name: Name = None) -> Tensor: ...
    def set(self, array: Any, place: PlaceLike | None = None, zero_copy: Hint[_bool] = False) -> None:
        """Take the shape, dtype and values of an array."""
    def set_(self, source: Tensor | None = None, shape: Sequence[_int] | None = None, stride: Sequence[_int] | None = None, offset: _int = 0, name: Name = None) -> Tensor:
        """Make `x` a view of the storage of `source`; without one, make it empty."""
    def set_tensor(self, other: Tensor) -> None:
        """Take the shape, dtype and values of `other`."""
    def set_value(self, value: Any) -> None:
        """Copy in a Tensor or an array of the same shape and dtype."""
    def sgn(self, name: Name = None, *, out: Any = None) -> Tensor:
        """x / |x|, and 0 at 0."""
    def shard_index(self, index_num: _int, nshards: _int, shard_id: _int, ignore_value: _int = -1) -> Tensor:
        """Each index relative to shard `shard_id`, or `ignore_value` if it lies in another."""
    def short(self) -> Tensor:
        """The tensor in int16."""
    def sigmoid(self, name: Name = None, *, out: Any = None) -> Tensor:
        """1 / (1 + exp(-x))."""
    def sigmoid_(self, name: Name = None) -> Tensor:
        """`sigmoid`, written to its first argument."""
    def sign(self, name: Name = None, *, out: Any = None) -> Tensor:
        """-1, 0 or 1."""
    def sign_(self, name: Name = None) -> Tensor:
        """`sign`, written to its first argument."""
    def signbit(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Whether each sign bit is set."""
    def sin(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The sine."""
    def sin_(self, name: Name = None) -> Tensor:
        """`sin`, written to its first argument."""
    def sinc(self, name: Name = None, *, out: Any = None) -> Tensor:
        """sin(pi x) / (pi x)."""
    def sinc_(self, name: Name = None) -> Tensor:
        """`sinc`, written to its first argument."""
    def sinh(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The hyperbolic sine."""
    def sinh_(self, name: Name = None) -> Tensor:
        """`sinh`, written to its first argument."""
    @overload
    def slice(self, axes: Sequence[_int], starts: ShapeLike, ends: ShapeLike) -> Tensor:
        """The part from `starts` to `ends` along `axes`."""
    @overload
    def slice(self, *, dims: Sequence[_int], starts: ShapeLike, ends: ShapeLike) -> Tensor: ...
    @overload
    def slice_scatter(self, value: Tensor, axes: Sequence[_int], starts: ShapeLike, ends: ShapeLike, strides: ShapeLike, name: Name = None) -> Tensor:
        """`x` with `value` in place of a `strided_slice`."""
    @overload
    def slice_scatter(self, value: Tensor, *, dims: Sequence[_int], starts: ShapeLike, ends: ShapeLike, strides: ShapeLike, name: Name = None) -> Tensor: ...
    def slogdet(self, name: Name = None) -> Tensor:
        """The sign and the logarithm of each determinant's size, stacked."""
    def softmax(self, dim: _int | None = None, dtype: DTypeLike | None = None, *, out: Tensor | None = None) -> Tensor:
        """`softmax` with PyTorch's choice of a default axis."""
    @overload
    def solve(self, y: Tensor, left: _bool = True, name: Name = None, *, out: Any = None) -> Tensor:
        """The solution of `x @ result = y`; without `left`, of `result @ x = y`."""
    @overload
    def solve(self, *, B: Tensor, left: _bool = True, name: Name = None, out: Any = None) -> Tensor: ...
    def sort(self, axis: _int = -1, descending: _bool = False, stable: Hint[_bool] = False, name: Name = None, *, dim: _int = -1, dims: _int = -1) -> Tensor:
        """The values in order, with NaN as the largest. The sort is always stable."""
    def sparse_dim(self) -> _int:
        """The number of sparse axes."""
    def split(self, num_or_sections: Any, axis: IntLike = 0, name: Name = None, *, dim: IntLike = 0, dims: IntLike = 0) -> list[Tensor]:
        """Copies of equal parts, or of parts of the given sizes, of which one may be -1."""
    def split_with_sizes(self, split_sizes: Sequence[_int], dim: _int = 0) -> list[Tensor]:
        """Views of parts of the given sizes."""
    def sqrt(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The square root."""
    def sqrt_(self, name: Name = None) -> Tensor:
        """`sqrt`, written to its first argument."""
    def square(self, name: Name = None, *, out: Any = None) -> Tensor:
        """x times x."""
    def square_(self, name: Name = None) -> Tensor:
        """`square`, written to its first argument."""
    def squeeze(self, axis: AxesLike = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None) -> Tensor:
        """A view without those of the given axes, by default all, whose size is 1."""
    def squeeze_(self, axis: AxesLike = None, name: Name = None, *, dim: AxesLike = None, dims: AxesLike = None) -> Tensor:
        """`squeeze`, written to its first argument."""
    def stack(self, axis: _int = 0, name: Name = None, *, out: Any = None, dim: _int = 0, dims: _int = 0) -> Tensor:
        """The tensors, joined along a new axis."""
    def stanh(self, scale_a: _float = 0.67, scale_b: _float = 1.7159, name: Name = None) -> Tensor:
        """`scale_b * tanh(scale_a * x)`."""
    def std(self, axis: AxesLike = None, unbiased: _bool = True, keepdim: _bool = False, name: Name = None, *, correction: _float | None = None, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The standard deviation."""
    def stft(self, n_fft: _int, hop_length: _int | None = None, win_length: _int | None = None, window: Tensor | None = None, center: _bool = True, pad_mode: str = 'reflect', normalized: _bool = False, onesided: _bool | None = None, name: Name = None) -> Tensor:
        """The spectra of windowed frames, as [..., frequencies, frames]."""
    def stride(self, dim: _int | None = None, /) -> Any:
        """The strides that the tensor has in Paddle, in elements; or that of one axis."""
    @overload
    def strided_slice(self, axes: Sequence[_int], starts: ShapeLike, ends: ShapeLike, strides: ShapeLike, name: Name = None) -> Tensor:
        """The part from `starts` to `ends` along `axes`, in steps of `strides`."""
    @overload
    def strided_slice(self, *, dims: Sequence[_int], starts: ShapeLike, ends: ShapeLike, strides: ShapeLike, name: Name = None) -> Tensor: ...
    @property
    def strides(self) -> list[_int]:
        """The strides that the tensor has in Paddle, in elements."""
    def sub(self, y: Operand, name: Name = None, *, alpha: _float = 1, out: Any = None) -> Tensor:
        """x - alpha * y."""
    def sub_(self, y: Operand, name: Name = None, *, alpha: _float = 1) -> Tensor:
        """`subtract`, written to its first argument."""
    def subtract(self, y: Operand, name: Name = None, *, alpha: _float = 1, out: Any = None) -> Tensor:
        """x - alpha * y."""
    def subtract_(self, y: Operand, name: Name = None, *, alpha: _float = 1) -> Tensor:
        """`subtract`, written to its first argument."""
    def sum(self, axis: AxesLike = None, dtype: DTypeLike | None = None, keepdim: _bool = False, name: Name = None, *, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The sum over `axis`. Booleans and integers are summed as int64."""
    def svd_lowrank(self, q: _int | None = None, niter: _int = 2, M: Tensor | None = None, name: Name = None) -> tuple[Tensor, Tensor, Tensor]:
        """U, S and V of rank `q` for `x - M`, by randomised subspace iteration."""
    @overload
    def swapaxes(self, perm: Sequence[_int], name: Name = None) -> Tensor:
        """A view with its axes in the order `perm`."""
    @overload
    def swapaxes(self, *, dims: Sequence[_int], name: Name = None) -> Tensor: ...
    @overload
    def swapaxes(self, *args: Any, **kwargs: Any) -> Tensor: ...
    @overload
    def swapaxes_(self, perm: Sequence[_int], name: Name = None) -> Tensor:
        """`transpose`, written to its first argument."""
    @overload
    def swapaxes_(self, *, dims: Sequence[_int], name: Name = None) -> Tensor: ...
    @overload
    def swapaxes_(self, *args: Any, **kwargs: Any) -> Tensor: ...
    @overload
    def swapdims(self, perm: Sequence[_int], name: Name = None) -> Tensor:
        """A view with its axes in the order `perm`."""
    @overload
    def swapdims(self, *, dims: Sequence[_int], name: Name = None) -> Tensor: ...
    @overload
    def swapdims(self, *args: Any, **kwargs: Any) -> Tensor: ...
    @overload
    def swapdims_(self, perm: Sequence[_int], name: Name = None) -> Tensor:
        """`transpose`, written to its first argument."""
    @overload
    def swapdims_(self, *, dims: Sequence[_int], name: Name = None) -> Tensor: ...
    @overload
    def swapdims_(self, *args: Any, **kwargs: Any) -> Tensor: ...
    def t(self, name: Name = None) -> Tensor:
        """The transpose of a matrix. A vector stays as it is."""
    def t_(self, name: Name = None) -> Tensor:
        """`t`, written to its first argument."""
    def take(self, index: Tensor, mode: str = 'raise', name: Name = None) -> Tensor:
        """Elements of the flattened `x`. An index out of range may "raise", "wrap" or "clip"."""
    @overload
    def take_along_axis(self, indices: Tensor, axis: _int, broadcast: _bool = True, *, out: Any = None) -> Tensor:
        """For each position, the element that `indices` names along `axis`."""
    @overload
    def take_along_axis(self, indices: Tensor, *, dim: _int, broadcast: _bool = True, out: Any = None) -> Tensor: ...
    @overload
    def take_along_axis(self, indices: Tensor, *, dims: _int, broadcast: _bool = True, out: Any = None) -> Tensor: ...
    @overload
    def take_along_dim(self, indices: Tensor, axis: _int, broadcast: _bool = True, *, out: Any = None) -> Tensor:
        """For each position, the element that `indices` names along `axis`."""
    @overload
    def take_along_dim(self, indices: Tensor, *, dim: _int, broadcast: _bool = True, out: Any = None) -> Tensor: ...
    @overload
    def take_along_dim(self, indices: Tensor, *, dims: _int, broadcast: _bool = True, out: Any = None) -> Tensor: ...
    def tan(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The tangent."""
    def tan_(self, name: Name = None) -> Tensor:
        """`tan`, written to its first argument."""
    def tanh(self, name: Name = None, *, out: Any = None) -> Tensor:
        """The hyperbolic tangent."""
    def tanh_(self, name: Name = None) -> Tensor:
        """`tanh`, written to its first argument."""
    @overload
    def tensor_split(self, num_or_indices: Any, axis: _int = 0, name: Name = None, *, dim: _int = 0, dims: _int = 0) -> list[Tensor]:
        """Copies of nearly equal parts, or views of the parts between the given indices."""
    @overload
    def tensor_split(self, *, indices_or_sections: Any, axis: _int = 0, name: Name = None, dim: _int = 0, dims: _int = 0) -> list[Tensor]: ...
    @overload
    def tensor_split(self, *, indices: Any, axis: _int = 0, name: Name = None, dim: _int = 0, dims: _int = 0) -> list[Tensor]: ...
    @overload
    def tensor_split(self, *, sections: Any, axis: _int = 0, name: Name = None, dim: _int = 0, dims: _int = 0) -> list[Tensor]: ...
    def tensordot(self, y: Tensor, axes: Any = 2, name: Name = None, *, dims: Any = 2) -> Tensor:
        """Sums of products over pairs of axes. A short list of axes is completed from the other."""
    @overload
    def tile(self, repeat_times: ShapeLike, name: Name = None) -> Tensor:
        """`x`, repeated whole along each axis."""
    @overload
    def tile(self, *, dims: ShapeLike, name: Name = None) -> Tensor: ...
    @overload
    def tile(self, *repeat_times: _int | Tensor, name: Name = None) -> Tensor: ...
    def to(self, *args: Any, **kwargs: Any) -> Tensor:
        """The tensor on a device, in a dtype, or like another; itself if nothing changes."""
    def to_dense(self) -> Tensor: ...
    def to_sparse_coo(self, sparse_dim: _int | None = None) -> SparseTensor: ...
    def to_sparse_csr(self) -> SparseTensor: ...
    def tolist(self) -> Any:
        """The values as nested lists."""
    def top_p_sampling(self, ps: Tensor, threshold: Tensor | None = None, topp_seed: Tensor | None = None, seed: _int = -1, k: _int = 0, mode: str = 'truncated', return_top: _bool = False, name: Name = None) -> tuple[Tensor, ...]:
        """For each row, a probability and its index, drawn from the likeliest that add up to `ps`."""
    def topk(self, k: IntLike, axis: _int | None = None, largest: _bool = True, sorted: Hint[_bool] = True, name: Name = None, *, out: Any = None, dim: _int | None = None, dims: _int | None = None) -> ValuesAndIndices:
        """The `k` largest or smallest values, always in order, and their indices."""
    def trace(self, offset: _int = 0, axis1: _int = 0, axis2: _int = 1, name: Name = None) -> Tensor:
        """The sum of a diagonal."""
    @overload
    def transpose(self, perm: Sequence[_int], name: Name = None) -> Tensor:
        """A view with its axes in the order `perm`."""
    @overload
    def transpose(self, *, dims: Sequence[_int], name: Name = None) -> Tensor: ...
    @overload
    def transpose(self, *args: Any, **kwargs: Any) -> Tensor: ...
    @overload
    def transpose_(self, perm: Sequence[_int], name: Name = None) -> Tensor:
        """`transpose`, written to its first argument."""
    @overload
    def transpose_(self, *, dims: Sequence[_int], name: Name = None) -> Tensor: ...
    @overload
    def transpose_(self, *args: Any, **kwargs: Any) -> Tensor: ...
    def trapezoid(self, x: Tensor | None = None, dx: _float | None = None, axis: _int = -1, name: Name = None, *, input: Tensor | None = None, dim: _int = -1, dims: _int = -1) -> Tensor:
        """The integral of `y` by the trapezoid rule, at the points `x` or with spacing `dx`."""
    def tril(self, diagonal: _int = 0, name: Name = None, *, out: Any = None) -> Tensor:
        """`x` with zeros above a diagonal."""
    def tril_(self, diagonal: _int = 0, name: Name = None) -> Tensor:
        """`tril`, written to its first argument."""
    def triu(self, diagonal: _int = 0, name: Name = None, *, out: Any = None) -> Tensor:
        """`x` with zeros below a diagonal."""
    def triu_(self, diagonal: _int = 0, name: Name = None) -> Tensor:
        """`triu`, written to its first argument."""
    def true_divide(self, other: Operand, *, out: Any = None) -> Tensor:
        """input / other, in floats."""
    def trunc(self, name: Name = None, *, out: Any = None) -> Tensor:
        """Rounded toward zero."""
    def trunc_(self, name: Name = None) -> Tensor:
        """`trunc`, written to its first argument."""
    @property
    def type(self) -> str:
        """The kind of variable that it is."""
    def type_as(self, other: Tensor) -> Tensor:
        """The tensor in the dtype of `other`."""
    def uint8(self) -> Tensor:
        """The tensor in uint8."""
    def unbind(self, axis: _int = 0, *, dim: _int = 0, dims: _int = 0) -> list[Tensor]:
        """Views of the slices along `axis`."""
    @overload
    def unflatten(self, axis: _int, shape: ShapeLike, name: Name = None) -> Tensor:
        """`x` with one axis split into `shape`."""
    @overload
    def unflatten(self, *, dim: _int, size: ShapeLike, name: Name = None) -> Tensor: ...
    @overload
    def unflatten(self, *, dims: _int, sizes: ShapeLike, name: Name = None) -> Tensor: ...
    @overload
    def unfold(self, axis: _int, size: _int, step: _int, name: Name = None) -> Tensor:
        """A view of the windows along `axis`; their elements make a new last axis."""
    @overload
    def unfold(self, *, dim: _int, size: _int, step: _int, name: Name = None) -> Tensor: ...
    @overload
    def unfold(self, *, dims: _int, size: _int, step: _int, name: Name = None) -> Tensor: ...
    @overload
    def unfold(self, *, dimension: _int, size: _int, step: _int, name: Name = None) -> Tensor: ...
    def uniform_(self, min: _float = 0, max: _float = 1.0, seed: _int = 0, name: Name = None, *, to: _float = 1.0) -> Tensor:
        """Fill with uniform values in [min, max)."""
    def unique(self, return_index: _bool = False, return_inverse: _bool = False, return_counts: _bool = False, axis: _int | None = None, dtype: DTypeLike = 'int64', sorted: Hint[_bool] = True, name: Name = None, *, dim: _int | None = None, dims: _int | None = None) -> Any:
        """The distinct values or slices, always sorted, with first indices, inverse and counts."""
    def unique_consecutive(self, return_inverse: _bool = False, return_counts: _bool = False, axis: _int | None = None, dtype: DTypeLike = 'int64', name: Name = None, *, dim: _int | None = None, dims: _int | None = None) -> Any:
        """`x` with each run of equal values or slices cut to one."""
    @overload
    def unsqueeze(self, axis: AxesLike, name: Name = None) -> Tensor:
        """A view with axes of size 1, inserted one after another."""
    @overload
    def unsqueeze(self, *, dim: AxesLike, name: Name = None) -> Tensor: ...
    @overload
    def unsqueeze(self, *, dims: AxesLike, name: Name = None) -> Tensor: ...
    @overload
    def unsqueeze_(self, axis: AxesLike, name: Name = None) -> Tensor:
        """`unsqueeze`, written to its first argument."""
    @overload
    def unsqueeze_(self, *, dim: AxesLike, name: Name = None) -> Tensor: ...
    @overload
    def unsqueeze_(self, *, dims: AxesLike, name: Name = None) -> Tensor: ...
    def unstack(self, axis: _int = 0, num: _int | None = None, *, dim: _int = 0, dims: _int = 0) -> list[Tensor]:
        """Copies of the slices along `axis`. In a graph, `num` gives a size that is -1."""
    def value(self) -> Tensor:
        """The tensor itself, which is its own variable and storage here."""
    def values(self) -> Tensor: ...
    def vander(self, n: _int | None = None, increasing: _bool = False, name: Name = None, *, N: _int | None = None) -> Tensor:
        """The Vandermonde matrix: `n` powers of a vector, as columns."""
    def var(self, axis: AxesLike = None, unbiased: _bool | None = None, keepdim: _bool = False, name: Name = None, *, correction: _float = 1, out: Any = None, dim: AxesLike = None, dims: AxesLike = None, keepdims: _bool = False) -> Tensor:
        """The variance, with `n - correction` as the divisor."""
    def vecdot(self, y: Tensor, axis: _int = -1, name: Name = None, *, out: Any = None, dim: _int = -1, dims: _int = -1) -> Tensor:
        """The sum of `conj(x) * y` along `axis`."""
    @overload
    def view(self, shape_or_dtype: Any, name: Name = None) -> Tensor:
        """A view with another shape, or of the same bytes as another dtype."""
    @overload
    def view(self, *, size: Any, name: Name = None) -> Tensor: ...
    @overload
    def view(self, *, dtype: Any, name: Name = None) -> Tensor: ...
    @overload
    def view(self, *shape_or_dtype: _int | Tensor, name: Name = None) -> Tensor: ...
    def view_as(self, other: Tensor, name: Name = None) -> Tensor:
        """A view with the shape of `other`."""
    def view_as_complex(self) -> Tensor:
        """`as_complex`, by PyTorch's name."""
    def view_as_real(self) -> Tensor:
        """`as_real`, by PyTorch's name."""
    def vsplit(self, num_or_indices: Any, name: Name = None) -> list[Tensor]:
        """`tensor_split` along axis 0."""
    def where(self, x: Operand | None = None, y: Operand | None = None, name: Name = None, *, out: Any = None, input: Operand | None = None, other: Operand | None = None) -> Any:
        """`x` where the condition holds and `y` elsewhere. With neither, `nonzero` as a tuple."""
    def where_(self, x: Any = None, y: Any = None, name: Name = None, *, input: Any = None, other: Any = None) -> Tensor:
        """`where`, written to `x`."""
    def zero_(self) -> Tensor:
        """Set every element to zero."""
