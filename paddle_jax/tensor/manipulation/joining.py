"""Joining tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import jax.numpy as jnp

from ..._core.authoring.api import api, declared
from ..._core.authoring.args import IntLike, Name, as_int, check_same_dtype, tensors_of
from ..._core.base.dtype import int32
from ..._core.engine.basics import cast_to
from ..._core.engine.convert import from_host
from ..._core.engine.kernel import Kernel
from ..._core.engine.tensor import Tensor
from ..array import concat_kernel, stack_kernel
from .growing_lists import GrowingList


@api(method=True, out=True, also="cat concatenate")
def concat(x: Sequence[Tensor], axis: IntLike = 0, name: Name = None) -> Tensor:
    """The tensors, joined along an axis that they have."""
    if isinstance(x, GrowingList):
        return x.joined(as_int(axis))
    parts = tensors_of(x, "concat")
    filled = [part for part in parts if 0 not in part._value.shape] or parts
    check_same_dtype("concat", *filled)
    return concat_kernel(*(cast_to(part, filled[0].dtype) for part in parts), axis=as_int(axis))


@api(method=True, out=True)
def stack(x: Sequence[Tensor], axis: int = 0, name: Name = None) -> Tensor:
    """The tensors, joined along a new axis."""
    if isinstance(x, GrowingList):
        return x.stacked().moveaxis(0, axis)
    parts = tensors_of(x, "stack")
    check_same_dtype("stack", *parts)
    return stack_kernel(*parts, axis=as_int(axis))


def _stacking(name: str, doc: str, also: str = "") -> Callable[..., Tensor]:
    compiled = Kernel(lambda *parts: getattr(jnp, name)(parts), name)

    def public(x: Sequence[Tensor], name: Name = None) -> Tensor:
        parts = tensors_of(x, compiled.name)
        check_same_dtype(compiled.name, *parts)
        return compiled(*parts)

    return declared(public, name, __name__, doc, out=True, also=also)


hstack = _stacking("hstack", "The tensors side by side: along axis 1, or 0 for vectors.")
vstack = _stacking("vstack", "The tensors along axis 0, with vectors as rows.", "row_stack")
dstack = _stacking("dstack", "The tensors along axis 2.")
column_stack = _stacking("column_stack", "The tensors along axis 1, with vectors as columns.")


@api
def tensor_array_to_tensor(
    input: Sequence[Tensor], axis: int = 1, use_stack: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    """The tensors of an array joined, and the size of each along `axis`."""
    sizes = from_host([each.shape[axis] for each in input], int32)
    return (stack if use_stack else concat)(input, axis), sizes
