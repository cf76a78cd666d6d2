"""Changing a tensor's dtype."""

from __future__ import annotations

from ..._core.authoring.api import api, method
from ..._core.base.dtype import DTypeLike, as_dtype
from ..._core.engine.basics import cast_kernel, cast_to
from ..._core.engine.tensor import Tensor


@api(method=True, inplace=True)
def cast(x: Tensor, dtype: DTypeLike) -> Tensor:
    """A copy of `x` in another dtype. Floats are truncated toward zero."""
    return cast_kernel(x, dtype=as_dtype(dtype))


@method
def astype(self: Tensor, dtype: DTypeLike) -> Tensor:
    """Like `cast`, but a tensor of that dtype is returned as it is."""
    return cast_to(self, as_dtype(dtype))
