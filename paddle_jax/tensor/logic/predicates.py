"""Tests of single values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import Name
from ..._core.backends.forms import NUMBERS, Form
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..math.elementwise import unary


def _predicate(
    name: str, function: Callable[[Array], Array], doc: str, kinds: str = "buifc"
) -> Callable[..., Tensor]:
    return unary(
        name,
        function,
        doc,
        to_float=False,
        inplace=False,
        kinds=kinds,
        module=__name__,
        differentiable=False,
    )


isfinite = _predicate("isfinite", jnp.isfinite, "Whether each value is neither NaN nor infinite.")
isinf = _predicate("isinf", jnp.isinf, "Whether each value is infinite.")
isnan = _predicate("isnan", jnp.isnan, "Whether each value is NaN.")
isneginf = _predicate("isneginf", jnp.isneginf, "Whether each value is -inf.", "buif")
isposinf = _predicate("isposinf", jnp.isposinf, "Whether each value is +inf.", "buif")
isreal = _predicate("isreal", jnp.isreal, "Whether each imaginary part is zero.")
signbit = unary(
    "signbit",
    jnp.signbit,
    "Whether each sign bit is set.",
    to_float=False,
    inplace=False,
    takes="bool small int float",
    module=__name__,
    differentiable=False,
)


def _isin_in_numpy(x: Any, test: Any, *, invert: bool) -> Any:
    return np.isin(x, test, invert=invert) if x.dtype == test.dtype else None


@kernel(differentiable=False, in_numpy=Form(_isin_in_numpy, dtypes=NUMBERS))
def _isin(x: Array, test: Array, *, invert: bool) -> Array:
    if not (x.size and test.size):
        return jnp.full(x.shape, invert)
    known = jnp.sort(test.ravel())
    return (known[jnp.minimum(jnp.searchsorted(known, x), known.size - 1)] == x) != invert


@kernel(differentiable=False)
def _recurs(x: Array) -> Array:
    order = jnp.argsort(x.ravel(), stable=True)
    ranked = x.ravel()[order]
    return jnp.zeros(x.size, bool).at[order[:-1]].set(ranked[1:] == ranked[:-1]).reshape(x.shape)


@api(method=True, alias={"elements": "x", "test_elements": "test_x"})
def isin(
    x: Tensor,
    test_x: Tensor,
    assume_unique: bool = False,
    invert: bool = False,
    name: Name = None,
) -> Tensor:
    """Whether each value occurs in `test_x`. With `assume_unique`, `x` must not repeat one."""
    found = _isin(x, test_x, invert=bool(invert))
    if not assume_unique or test_x.size < 10 * max(x.size, 0) ** 0.145:
        return found
    # Paddle then looks for equal neighbours after sorting, so a later copy in `x` counts too.
    return found & ~_recurs(x) if invert else found | _recurs(x)


_is_empty = kernel(
    lambda x: np.array(0 in x.shape), name="is_empty", shape_only=True, differentiable=False
)


@api(method=True, in_graphs="int float")
def is_empty(x: Tensor, name: Name = None) -> Tensor:
    """Whether `x` has no elements."""
    return _is_empty(x)


@api(method=True, alias={"obj": "x"})
def is_tensor(x: Any) -> bool:
    """Whether `x` is a Tensor."""
    return isinstance(x, Tensor)
