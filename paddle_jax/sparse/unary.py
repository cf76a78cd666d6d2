"""Functions of each stored value."""

from __future__ import annotations

from collections.abc import Callable

from .. import tensor as ops
from .._core.authoring.api import api, declared
from .._core.authoring.args import Name
from .._core.base.dtype import DTypeLike
from .._core.engine.tensor import Tensor
from .tensor import SparseTensor, coalesced, sparse_operand


def _on_values(name: str) -> Callable[..., SparseTensor]:
    function = getattr(ops, name)

    def public(x: Tensor, name: Name = None) -> SparseTensor:
        merged = coalesced(sparse_operand(x, function.__name__))
        return merged.holding(function(merged.entries))

    return declared(public, name, __name__, f"`paddle.{name}` of the stored values.")


for (
    _name
) in """abs asin asinh atan atanh deg2rad expm1 isnan log1p neg rad2deg sin sinh sqrt square tan
    tanh""".split():
    _on_values(_name)


@api
def pow(x: Tensor, factor: float, name: Name = None) -> SparseTensor:
    """The stored values to a power."""
    merged = coalesced(sparse_operand(x, "pow"))
    return merged.holding(merged.entries**factor)


@api
def cast(
    x: Tensor,
    index_dtype: DTypeLike | None = None,
    value_dtype: DTypeLike | None = None,
    name: Name = None,
) -> SparseTensor:
    """Other dtypes for the indices and the values."""
    result = sparse_operand(x, "cast").astype(value_dtype or x.dtype)
    result.coordinates = result.coordinates.astype(index_dtype or result.coordinates.dtype)
    return result
