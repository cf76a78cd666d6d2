"""Products of vectors, matrices and tensors."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, as_ints, axis_index, check_same_dtype, one_of, tensors_of
from ..._core.authoring.promotion import promote
from ..._core.backends import arrays
from ..._core.backends.forms import Form
from ..._core.backends.threads import in_parallel
from ..._core.base.dtype import float32
from ..._core.base.errors import invalid_argument, out_of_range, require
from ..._core.base.hints import Hint
from ..._core.base.spec import Spec
from ..._core.engine.basics import cast_to
from ..._core.engine.convert import as_tensor
from ..._core.engine.kernel import kernel
from ..._core.engine.state import state
from ..._core.engine.tensor import Tensor
from ..math.arithmetic import add_operators
from ..math.rescaling import activated

Times = Callable[[Any, Any], Any]
_WORTH_ONE_CORE = range(1 << 22, 1 << 24)
"""Numbers of multiplications that are too few to share out, but repay a thread."""


def product(x: Array, y: Array, times: Times = operator.matmul) -> Array:
    """In a kernel: `x @ y`, as one plain matrix product where `y` has no batch axes."""
    require(x.ndim and y.ndim, "matmul cannot take a 0-D tensor")
    inner_sizes = x.shape[-1], y.shape[-2 if y.ndim > 1 else 0]
    if inner_sizes[0] != inner_sizes[1]:
        raise invalid_argument(f"matmul cannot multiply shapes {list(x.shape)} and {list(y.shape)}")
    if x.ndim > 2 and y.ndim == 2:
        return times(x.reshape(math.prod(x.shape[:-1]), x.shape[-1]), y).reshape(
            *x.shape[:-1], y.shape[1]
        )
    return times(x, y)


def product_gradients(
    wanted: Sequence[bool],
    dy: Any,
    x: Any,
    y: Any,
    *,
    transpose_x: bool = False,
    transpose_y: bool = False,
) -> list[Any]:
    """In a NumPy form: the gradients of `matmul`, in their operands' order of elements."""
    if y.ndim == 1:
        y, dy, transpose_y = y[:, None], dy[..., None], False
    if x.ndim == 1:
        x, dy, transpose_x = x[None], dy[..., None, :], False
    if y.ndim == 2 and not transpose_x:
        x, dy = x.reshape(-1, x.shape[-1]), dy.reshape(-1, dy.shape[-1])
    left, right = x.mT if transpose_x else x, y.mT if transpose_y else y
    factors = (
        (right, dy.mT) if transpose_x else (dy, right.mT),
        (dy.mT, left) if transpose_y else (left.mT, dy),
    )

    def gradient(at: int) -> Any:
        return arrays.sum_to(arrays.matmul(*factors[at]), (x, y)[at].shape) if wanted[at] else None

    if wanted[0] and wanted[1] and dy.size * left.shape[-1] in _WORTH_ONE_CORE:
        return in_parallel(gradient, (0, 1))
    return [gradient(0), gradient(1)]


def product_multiplications(output: Spec, x: Spec, y: Spec, *_: Hint[Spec | None]) -> float:
    """Whatever is transposed, the inner size is that axis of `x` which the output lacks."""
    is_transposed = min(x.ndim, y.ndim) > 1 and x.shape[-2] != output.shape[-2]
    return output.size * x.shape[-2 if is_transposed else -1]


def _transposed_product(
    times: Times, x: Array, y: Array, *, transpose_x: bool = False, transpose_y: bool = False
) -> Array:
    return product(
        x.mT if transpose_x and x.ndim > 1 else x, y.mT if transpose_y and y.ndim > 1 else y, times
    )


_matmul = kernel(
    partial(_transposed_product, operator.matmul),
    name="matmul",
    saves="inputs",
    autocast="low",
    in_numpy=Form(
        partial(_transposed_product, arrays.matmul),
        product_gradients,
        multiplications=product_multiplications,
    ),
)


def check_factors(op: str, *tensors: Tensor | None) -> None:
    """Products do not promote; under `auto_cast`, their operands are about to be cast."""
    if state.autocast is None:
        check_same_dtype(op, *tensors)


@api(method=True, out=True)
def matmul(
    x: Tensor, y: Tensor, transpose_x: bool = False, transpose_y: bool = False, name: Name = None
) -> Tensor:
    """The matrix product over the last two axes; the others broadcast."""
    if x._value.dtype != y._value.dtype:
        if x.dtype.is_complex or y.dtype.is_complex:
            x, y = promote(x, y, "matmul")
        check_factors("matmul", x, y)
    if transpose_x or transpose_y:
        return _matmul(x, y, transpose_x=bool(transpose_x), transpose_y=bool(transpose_y))
    return _matmul(x, y)


def _at(x: Any, y: Any) -> Tensor:
    return matmul(as_tensor(x), as_tensor(y))


add_operators("matmul", _at)


@api(method=True, out=True)
def mm(input: Tensor, mat2: Tensor, name: Name = None) -> Tensor:
    """`matmul`."""
    return matmul(input, mat2)


@api(method=True, out=True, alias={"mat2": "y"})
def bmm(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The products of two batches of matrices."""
    same_batch = x.ndim == y.ndim == 3 and (
        x.shape[0] == y.shape[0] or -1 in (x.shape[0], y.shape[0])
    )
    require(same_batch, f"bmm takes two 3-D tensors of one batch size, got {x.shape} and {y.shape}")
    return matmul(x, y)


@api(method=True, out=True)
def mv(x: Tensor, vec: Tensor, name: Name = None) -> Tensor:
    """A matrix times a vector."""
    require(
        (x.ndim, vec.ndim) == (2, 1),
        f"mv takes a matrix and a vector, got {x.shape} and {vec.shape}",
    )
    return matmul(x, vec)


@kernel(saves="inputs")
def _addmm(input: Array, x: Array, y: Array, beta: Array, alpha: Array) -> Array:
    scaled = alpha * product(x, y)
    return (beta * jnp.broadcast_to(input, scaled.shape) + scaled).astype(x.dtype)


@api(method=True, inplace=True, out=True, alias={"mat1": "x", "mat2": "y"})
def addmm(
    input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None
) -> Tensor:
    """`beta * input + alpha * x @ y` for matrices."""
    require(
        x.ndim == y.ndim == 2 and input.ndim in (1, 2),
        f"addmm cannot take {input.shape}, {x.shape} and {y.shape}",
    )
    return _addmm(input, x, y, beta, alpha)


@api(method=True, inplace=True, out=True, alias={"batch1": "x", "batch2": "y"})
def baddbmm(
    input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None
) -> Tensor:
    """`beta * input + alpha * x @ y` for batches of matrices."""
    require(x.ndim == y.ndim == 3, f"baddbmm takes 3-D factors, got {x.shape} and {y.shape}")
    return _addmm(input, x, y, beta, alpha)


def _dot_in_numpy(x: Any, y: Any) -> Any:
    return np.add.reduce(x * y, -1) if x.shape == y.shape and x.ndim in (1, 2) else None


def _dot_gradients(wanted: Sequence[bool], dy: Any, x: Any, y: Any) -> list[Any]:
    return [dy[..., None] * y if wanted[0] else None, dy[..., None] * x if wanted[1] else None]


@kernel(saves="inputs", in_numpy=Form(_dot_in_numpy, _dot_gradients))
def _dot(x: Array, y: Array) -> Array:
    require(
        x.shape == y.shape and x.ndim in (1, 2),
        f"dot takes vectors, or batches of them, of one shape; got {list(x.shape)} and "
        f"{list(y.shape)}",
    )
    return jnp.sum(x * y, -1).astype(x.dtype)


@api(method=True, out=True, alias={"tensor": "y"})
def dot(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The inner product of two vectors, or of each pair of rows."""
    check_same_dtype("dot", x, y)
    return _dot(x, y)


@api(method=True, out=True)
def vecdot(x: Tensor, y: Tensor, axis: int = -1, name: Name = None) -> Tensor:
    """The sum of `conj(x) * y` along `axis`."""
    return (x.conj() * y).sum(axis)


_inner = kernel(jnp.inner, name="inner")
_outer = kernel(lambda x, y: x.reshape(x.size, 1) * y.ravel(), name="outer")
_kron = kernel(jnp.kron, name="kron")


@api(method=True, out=True, in_graphs="x y: float")
def inner(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """Sums of products over the last axes."""
    return _inner(*promote(x, y, "inner"))


@api(method=True, out=True, also="ger", alias={"vec2": "y"})
def outer(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The outer product of the flattened tensors."""
    return _outer(*promote(x, y, "outer"))


@api(method=True, out=True)
def kron(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The Kronecker product."""
    return _kron(*promote(x, y, "kron"))


@kernel
def _cross(x: Array, y: Array, *, axis: int | None) -> Array:
    require(
        x.shape == y.shape and 3 in x.shape,
        f"cross takes one shape with an axis of 3, got {list(x.shape)} and {list(y.shape)}",
    )
    axis = x.shape.index(3) if axis is None else axis_index(axis, x.ndim, out_of_range)
    require(x.shape[axis] == 3, f"axis {axis} of {list(x.shape)} does not have size 3")
    return jnp.cross(x, y, axis=axis)


@api(method=True, out=True)
def cross(x: Tensor, y: Tensor, axis: int | None = 9, name: Name = None) -> Tensor:
    """The cross product along `axis`; by default the first of size 3."""
    return _cross(x, y, axis=None if axis == 9 else axis)


_multi_dot = kernel(lambda *factors: jnp.linalg.multi_dot(factors), name="multi_dot")


@api(method=True)
def multi_dot(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """The product of several matrices, in the cheapest order."""
    return _multi_dot(*tensors_of(x, "multi_dot"))


@kernel
def _tensordot(x: Array, y: Array, *, left: tuple[int, ...], right: tuple[int, ...]) -> Array:
    for first, second in zip(left, right, strict=True):
        if x.shape[first] == 1:
            y = y.sum(second, keepdims=True)
        elif y.shape[second] == 1:
            x = x.sum(first, keepdims=True)
    return jnp.tensordot(x, y, (left, right))


@api(method=True)
def tensordot(x: Tensor, y: Tensor, axes: Any = 2, name: Name = None) -> Tensor:
    """Sums of products over pairs of axes. A short list of axes is completed from the other."""
    axes = axes.tolist() if isinstance(axes, Tensor) else axes
    if isinstance(axes, int | np.integer):
        require(axes >= 0, f"the number of axes cannot be {axes}", AssertionError)
        left, right = tuple(range(x.ndim - axes, x.ndim)), tuple(range(axes))
    elif not axes or isinstance(axes[0], int | np.integer):
        left = right = as_ints(axes)
    else:
        left, right = as_ints(axes[0]), as_ints(axes[1] if len(axes) > 1 else ())
    return _tensordot(x, y, left=left + right[len(left) :], right=right + left[len(right) :])


@api
def fp8_fp8_half_gemm_fused(
    x: Tensor,
    y: Tensor,
    transpose_x: bool = False,
    transpose_y: bool = False,
    bias: Tensor | None = None,
    scale: float = 1.0,
    output_dtype: str = "float16",
    act: str = "identity",
    name: Name = None,
) -> Tensor:
    """`act(scale * x @ y + bias)` for float8 matrices, summed in float32."""
    one_of(output_dtype, ("float16", "bfloat16"), "output_dtype")
    result = matmul(cast_to(x, float32), cast_to(y, float32), transpose_x, transpose_y) * scale
    result = result if bias is None else result + cast_to(bias, float32)
    return activated(result, None if act == "identity" else act).astype(output_dtype)
