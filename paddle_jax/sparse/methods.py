"""The methods of Tensor that concern sparse ones."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array

from .._core.base.errors import require
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor
from .structure import coalesce
from .tensor import SparseTensor, coalesced, sparse_operand, values_at

__all__ = ["coalesce"]


@kernel(name="to_dense")
def _scattered(entries: Array, coordinates: Array, *, shape: tuple[int, ...]) -> Array:
    places = jnp.zeros(shape, entries.dtype).at[tuple(coordinates)]
    return places.max(entries) if entries.dtype == bool else places.add(entries)


def to_dense(self: Tensor) -> Tensor:
    return (
        _scattered(self.entries, self.coordinates, shape=tuple(self.shape))
        if isinstance(self, SparseTensor)
        else self
    )


def to_sparse_coo(self: Tensor, sparse_dim: int | None = None) -> SparseTensor:
    if isinstance(self, SparseTensor):
        return SparseTensor(self.coordinates, self.entries, self.shape, False, self.coalesced)
    sparse_dim = self.ndim if sparse_dim is None else sparse_dim
    require(
        0 < sparse_dim <= self.ndim, f"sparse_dim must be in [1, {self.ndim}], got {sparse_dim}"
    )
    stored = self.astype("bool")
    coordinates = (
        (stored if sparse_dim == self.ndim else stored.any(list(range(sparse_dim, self.ndim))))
        .nonzero()
        .T
    )
    return SparseTensor(coordinates, values_at(self, coordinates), self.shape, coalesced=True)


def to_sparse_csr(self: Tensor) -> SparseTensor:
    require(self.ndim in (2, 3), f"a CSR tensor is 2-D or 3-D, got shape {self.shape}")
    found = coalesced(to_sparse_coo(self))
    if not found.stop_gradient:  # In Paddle it is a leaf, so it keeps its gradient.
        found.retain_grads()
    return SparseTensor(found.coordinates, found.entries, found.shape, csr=True)


def _in_form(self: Tensor, csr: bool, method: str) -> SparseTensor:
    require(
        isinstance(self, SparseTensor) and self.csr == csr,
        f"{method}() is for {'CSR' if csr else 'COO'} tensors",
        RuntimeError,
    )
    return self  # type: ignore[return-value]


def indices(self: Tensor) -> Tensor:
    return _in_form(self, False, "indices").coordinates


def cols(self: Tensor) -> Tensor:
    return _in_form(self, True, "cols").coordinates[-1]


@kernel(differentiable=False)
def _crows(coordinates: Array, *, shape: tuple[int, ...]) -> Array:
    counts = jnp.zeros((*shape[:-2], shape[-2] + 1), coordinates.dtype)
    return counts.at[(*coordinates[:-2], coordinates[-2] + 1)].add(1).cumsum(-1).ravel()


def crows(self: Tensor) -> Tensor:
    return _crows(_in_form(self, True, "crows").coordinates, shape=tuple(self.shape))


def values(self: Tensor) -> Tensor:
    return sparse_operand(self, "values").entries


def nnz(self: Tensor) -> int:
    return values(self).shape[0]


def is_coalesced(self: Tensor) -> bool:
    require(self.is_sparse_coo(), "is_coalesced() is for COO tensors", TypeError)
    return _in_form(self, False, "is_coalesced").coalesced
