"""Binary arithmetic."""

from __future__ import annotations

import jax.numpy as jnp

from ..._core.api import add_method, api
from ..._core.dispatch import kernel
from ..._core.promotion import promote
from ..._core.tensor import Tensor

_add = kernel(jnp.add, name="add")
_multiply = kernel(jnp.multiply, name="multiply", saves="inputs")


@api(method=True, inplace=True, out=True)
def add(x: Tensor, y: Tensor, name: str | None = None) -> Tensor:
    """x + y."""
    return _add(*promote(x, y, "add"))


add_method("__add__", lambda x, y: _add(*promote(x, y, "add")))
add_method("__mul__", lambda x, y: _multiply(*promote(x, y, "multiply")))
