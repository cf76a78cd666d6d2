"""The sparse Tensor: coordinates, and a dense Tensor of values that carries the gradients."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Self

import jax.numpy as jnp
import numpy as np
from jax import Array

from .. import tensor as ops
from .._core.authoring.args import Name
from .._core.base.dtype import DTypeLike
from .._core.base.errors import require, unimplemented
from .._core.base.hints import Hint
from .._core.base.spec import Spec, Symbol
from .._core.base.upward import forwarding
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor


class _NotDense(Symbol):
    def force(self) -> Any:
        raise unimplemented("this op takes dense tensors: use paddle.sparse, or call to_dense()")


def _through_values(name: str) -> property:
    return property(
        lambda self: getattr(self.entries, name),
        lambda self, value: setattr(self.entries, name, value),
    )


class SparseTensor(Tensor):
    """CSR is held as sorted coordinates too, and compresses its rows when they are asked for."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        return object.__new__(cls)

    def __init__(
        self,
        coordinates: Tensor,
        entries: Tensor,
        shape: Sequence[int],
        csr: bool = False,
        coalesced: bool = False,
    ) -> None:
        self.coordinates, self.entries, self.csr, self.coalesced = (
            coordinates,
            entries,
            csr,
            coalesced or csr,
        )
        self._value = _NotDense(Spec(tuple(shape), entries.dtype.np))

    def holding(self, entries: Tensor) -> SparseTensor:
        """The same pattern with other values."""
        return SparseTensor(
            self.coordinates,
            entries,
            [*self.shape[: self.sparse_dim()], *entries.shape[1:]],
            self.csr,
            self.coalesced,
        )

    stop_gradient, is_leaf, place = map(_through_values, ("stop_gradient", "is_leaf", "place"))
    __add__, __sub__, __mul__, __truediv__, __matmul__, __neg__ = (
        forwarding(__name__, name)
        for name in ("add", "subtract", "multiply", "divide", "matmul", "neg")
    )

    @property  # type: ignore[misc]
    def grad(self) -> SparseTensor | None:  # type: ignore[override]
        return None if self.entries.grad is None else self.holding(self.entries.grad)

    def backward(self, grad_tensor: Any = None, retain_graph: bool = False, **options: Any) -> None:
        seed = None if grad_tensor is None else values_at(grad_tensor, self.coordinates)
        self.entries.backward(seed, retain_graph, **options)

    def retain_grads(self) -> None:
        self.entries.retain_grads()

    def clear_gradient(self, set_to_zero: bool = True) -> None:
        self.entries.clear_gradient(set_to_zero)

    clear_grad = clear_gradient

    def detach(self) -> SparseTensor:
        return self.holding(self.entries.detach())

    def copy_(self, other: Tensor, blocking: Hint[bool] = True) -> Self:  # type: ignore[override]
        source = sparse_operand(other, "copy_")
        require(source.shape == self.shape, f"cannot copy shape {source.shape} to {self.shape}")
        self.coordinates, self.coalesced = source.coordinates, source.coalesced
        frozen, self.entries = (
            self.stop_gradient,
            source.entries.detach().astype(self.dtype).clone(),
        )
        self.stop_gradient = frozen
        return self

    def clone(self, name: Name = None) -> SparseTensor:
        return self.holding(self.entries.clone())

    def astype(self, dtype: DTypeLike) -> SparseTensor:
        return self.holding(self.entries.astype(dtype))

    def numpy(self) -> Any:  # type: ignore[override]
        return self.to_dense().numpy()

    def is_dense(self) -> bool:
        return False

    def is_sparse(self) -> bool:
        return True

    def is_sparse_coo(self) -> bool:
        return not self.csr

    def is_sparse_csr(self) -> bool:
        return self.csr

    def sparse_dim(self) -> int:
        return self.coordinates.shape[0]

    def dense_dim(self) -> int:
        return self.ndim - self.sparse_dim()

    def __repr__(self) -> str:
        parts = (
            {"crows": self.crows(), "cols": self.cols()}
            if self.csr
            else {"indices": self.coordinates}
        )
        lines = [
            f"Tensor(shape={self.shape}, dtype={self.dtype}, place={self.place}, "
            f"stop_gradient={self.stop_gradient}"
        ]
        lines += [
            f"       {name}="
            + np.array2string(each.numpy(), separator=", ", prefix=f"       {name}=")
            for name, each in (parts | {"values": self.entries}).items()
        ]
        return ", \n".join(lines) + ")"

    __str__ = __repr__


def sparse_operand(x: Any, op: str) -> SparseTensor:
    require(
        isinstance(x, SparseTensor),
        f"sparse.{op} takes a sparse tensor, got a dense {type(x).__name__}",
        unimplemented,
    )
    return x


def flat_positions(coordinates: Tensor, sizes: Sequence[int]) -> Tensor:
    strides = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
    return (coordinates.astype("int64") * ops.to_tensor(strides, "int64").unsqueeze(1)).sum(0)


def coordinates_of(positions: Tensor, sizes: Sequence[int]) -> Tensor:
    return ops.stack(
        [
            positions // max(math.prod(sizes[axis + 1 :]), 1) % max(size, 1)
            for axis, size in enumerate(sizes)
        ]
    )


@kernel(name="sparse_sum")
def summed_into(entries: Array, slots: Array, like: Array) -> Array:
    """One row for each of `like`, with the sum of the entries that name it."""
    return jnp.zeros((len(like), *entries.shape[1:]), entries.dtype).at[slots].add(entries)


def merged(
    coordinates: Tensor, entries: Tensor, shape: Sequence[int], csr: bool = False
) -> SparseTensor:
    """Sorted, with the values at equal coordinates added up."""
    sizes = shape[: coordinates.shape[0]]
    positions, slots = ops.unique(flat_positions(coordinates, sizes), return_inverse=True)
    return SparseTensor(
        coordinates_of(positions, sizes).astype(coordinates.dtype),
        summed_into(entries, slots, positions),
        shape,
        csr,
        True,
    )


def coalesced(x: SparseTensor) -> SparseTensor:
    return x if x.coalesced else merged(x.coordinates, x.entries, x.shape)


@kernel(name="sparse_lookup")
def _looked_up(entries: Array, positions: Array, wanted: Array) -> Array:
    slots = jnp.searchsorted(positions, wanted) if len(positions) else jnp.zeros_like(wanted)
    found = jnp.append(positions, -1)[slots] == wanted
    return jnp.concatenate([entries, jnp.zeros((1, *entries.shape[1:]), entries.dtype)])[
        jnp.where(found, slots, -1)
    ]


@kernel(name="sparse_gather")
def _gathered(x: Array, coordinates: Array) -> Array:
    return x[tuple(coordinates)]


def values_at(x: Tensor, coordinates: Tensor) -> Tensor:
    """The elements of a dense or a sparse tensor at these coordinates."""
    if not isinstance(x, SparseTensor):
        return _gathered(x, coordinates)
    x, sizes = coalesced(x), x.shape[: coordinates.shape[0]]
    return _looked_up(
        x.entries, flat_positions(x.coordinates, sizes), flat_positions(coordinates, sizes)
    )
