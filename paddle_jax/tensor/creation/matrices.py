"""Diagonal, triangular and other structured matrices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import jax.scipy.linalg as jsl
import numpy as np
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import IntLike, Name, as_int, as_ints, tensors_of
from ..._core.backends.forms import PLAIN, Form
from ..._core.base.dtype import DTypeLike, as_dtype
from ..._core.base.errors import require
from ..._core.base.place import PlaceLike
from ..._core.base.spec import Spec
from ..._core.engine.convert import as_tensor, from_host
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor
from .from_data import placed


@kernel(
    differentiable=False,
    infer=lambda shape, dtype: Spec(shape, dtype),
    in_numpy=Form(lambda shape, dtype: np.eye(*shape, dtype=dtype)),
)
def _eye(*, shape: tuple[int, int], dtype: np.dtype[Any]) -> Array:
    return jnp.eye(*shape, dtype=dtype)


@api(out=True, alias={"n": "num_rows", "m": "num_columns"})
def eye(
    num_rows: IntLike,
    num_columns: IntLike | None = None,
    dtype: DTypeLike | None = None,
    name: Name = None,
    *,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """Ones on the diagonal, and zeros elsewhere."""
    shape = as_ints([num_rows, num_rows if num_columns is None else num_columns])
    require(
        not any(type(size) is int and size < 0 for size in shape),
        f"eye cannot have shape {shape}",
        TypeError,
    )
    return placed(_eye(shape=shape, dtype=as_dtype(dtype)), device, requires_grad, pin_memory)


@kernel
def _diag(x: Array, *, offset: int, padding: float) -> Array:
    require(x.ndim <= 2, f"diag takes a vector or a matrix, got shape {list(x.shape)}")
    result = jnp.diag(jnp.atleast_1d(x), offset)
    if x.ndim == 2 or padding == 0:
        return result
    return jnp.where(
        jnp.eye(len(result), k=offset, dtype=bool), result, jnp.asarray(padding).astype(x.dtype)
    )


@api(method=True, out=True, alias={"diagonal": "offset"})
def diag(x: Tensor, offset: int = 0, padding_value: float = 0, name: Name = None) -> Tensor:
    """The matrix with a vector on a diagonal, or that diagonal of a matrix."""
    return _diag(x, offset=offset, padding=padding_value)


@api(method=True)
def diagflat(x: Tensor, offset: int = 0, name: Name = None) -> Tensor:
    """The matrix with the flattened `x` on a diagonal."""
    return diag(x.flatten(), offset)


@kernel
def _diag_embed(x: Array, *, offset: int, axes: tuple[int, int]) -> Array:
    size = x.shape[-1] + abs(offset)
    rows = jnp.pad(x, [(0, 0)] * (x.ndim - 1) + [(max(-offset, 0), max(offset, 0))])[..., None]
    matrices = jnp.where(jnp.eye(size, k=offset, dtype=bool), rows, jnp.zeros((), x.dtype))
    return jnp.moveaxis(matrices, (-2, -1), axes)


@api(method=True)
def diag_embed(input: Any, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Matrices over `dim1` and `dim2`, with the last axis of `input` on a diagonal."""
    return _diag_embed(as_tensor(input), offset=offset, axes=(dim1, dim2))


def _triangular(name: str) -> Kernel:
    def in_numpy(x: Any, diagonal: int) -> Any:
        return getattr(np, name)(x, diagonal) if x.ndim > 1 else None

    return Kernel(
        lambda x, diagonal: getattr(jnp, name)(x, diagonal),
        name,
        in_numpy=Form(in_numpy, lambda _, dy, x, diagonal: (in_numpy(dy, diagonal),), dtypes=PLAIN),
    )


_tril, _triu = _triangular("tril"), _triangular("triu")


@api(method=True, inplace=True, out=True)
def tril(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    """`x` with zeros above a diagonal."""
    return _tril(x, diagonal=as_int(diagonal))


@api(method=True, inplace=True, out=True)
def triu(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    """`x` with zeros below a diagonal."""
    return _triu(x, diagonal=as_int(diagonal))


def _triangle(
    find: Callable[..., Any], row: int, col: int | None, offset: int, dtype: DTypeLike
) -> Tensor:
    col = row if col is None else col
    valid = all(isinstance(each, int) for each in (row, col, offset)) and min(row, col) >= 0
    require(
        valid, f"expected sizes and an offset as ints, got {row}, {col} and {offset}", TypeError
    )
    return from_host(np.stack(find(row, offset, col)), as_dtype(dtype))


@api
def tril_indices(row: int, col: int | None, offset: int = 0, dtype: DTypeLike = "int64") -> Tensor:
    """The rows and the columns of the lower triangle."""
    return _triangle(np.tril_indices, row, col, offset, dtype)


@api
def triu_indices(
    row: int, col: int | None = None, offset: int = 0, dtype: DTypeLike = "int64"
) -> Tensor:
    """The rows and the columns of the upper triangle."""
    return _triangle(np.triu_indices, row, col, offset, dtype)


@kernel
def _vander(x: Array, *, n: int | None, increasing: bool) -> Array:
    count = x.size if n is None else n
    require(x.ndim == 1 and count >= 0, f"vander cannot take shape {list(x.shape)} and n={n}")
    factors = jnp.where(jnp.arange(count) > 0, x[:, None], 1)
    powers = jnp.cumprod(factors, 1, x.dtype)
    return powers if increasing else powers[:, ::-1]


@api(method=True, alias={"N": "n"})
def vander(x: Tensor, n: int | None = None, increasing: bool = False, name: Name = None) -> Tensor:
    """The Vandermonde matrix: `n` powers of a vector, as columns."""
    return _vander(x, n=n, increasing=bool(increasing))


_block_diag = kernel(lambda *blocks: jsl.block_diag(*blocks), name="block_diag")


@api(method=True)
def block_diag(inputs: Sequence[Tensor], name: Name = None) -> Tensor:
    """A matrix with these blocks along its diagonal."""
    return _block_diag(*tensors_of(inputs, "block_diag"))
