"""Comparisons and logical connectives, with their operators."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import add_method, api, declared
from ..._core.authoring.args import Name, Operand, as_number, check_same_dtype
from ..._core.authoring.promotion import promote
from ..._core.backends.forms import PLAIN, Form
from ..._core.base.errors import require
from ..._core.engine.basics import widened
from ..._core.engine.convert import from_host
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor


def _comparison(name: str, stem: str, also: str) -> Callable[..., Tensor]:
    function = getattr(operator, stem)

    def in_numpy(x: Any, y: Any) -> Any:
        # An int that the dtype cannot hold must raise: the kernel does not compare it exactly.
        return function(x, x.dtype.type(y) if type(y) is int else y)

    compiled = Kernel(
        lambda x, y: function(x, y),
        name,
        differentiable=False,
        elementwise=True,
        in_numpy=Form(in_numpy, dtypes=PLAIN),
    )

    def public(x: Tensor, y: Operand, name: Name = None) -> Tensor:
        return compiled(*promote(x, y, compiled.name))

    def spelled(x: Tensor, y: Any) -> Tensor:
        if isinstance(y, list | tuple) and stem not in ("eq", "ne"):
            y = from_host(y)
        if not isinstance(y, Tensor | int | float | complex | np.ndarray | np.generic):
            return NotImplemented
        return compiled(*promote(x, y, name))

    add_method(f"__{stem}__", spelled)
    doc = f"`operator.{stem}`, element by element."
    return declared(
        public,
        name,
        __name__,
        doc,
        method=True,
        inplace="keep_dtype",
        out=True,
        also=f"{stem} {also}",
    )


equal = _comparison("equal", "eq", "")
not_equal = _comparison("not_equal", "ne", "")
less_than = _comparison("less_than", "lt", "less")
less_equal = _comparison("less_equal", "le", "")
greater_than = _comparison("greater_than", "gt", "greater")
greater_equal = _comparison("greater_equal", "ge", "")


def _connective(stem: str) -> Callable[..., Tensor]:
    function = getattr(jnp, f"logical_{stem}")
    compiled = Kernel(
        lambda x, y: function(x != 0, y != 0),
        f"logical_{stem}",
        differentiable=False,
        elementwise=True,
        in_numpy=Form(getattr(np, f"logical_{stem}"), dtypes=PLAIN),
    )

    def public(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
        return compiled(x, y)

    doc = f"x {stem} y, where any value but zero is true."
    return declared(
        public, compiled.name, __name__, doc, method=True, inplace="keep_dtype", out=True
    )


logical_and = _connective("and")
logical_or = _connective("or")
logical_xor = _connective("xor")
_logical_not = kernel(
    lambda x: x == 0,
    name="logical_not",
    differentiable=False,
    elementwise=True,
    in_numpy=Form(np.logical_not, dtypes=PLAIN),
)


@api(method=True, inplace="keep_dtype", out=True)
def logical_not(x: Tensor, name: Name = None) -> Tensor:
    """Whether each value is zero."""
    return _logical_not(x)


@kernel(differentiable=False)
def _equal_all(x: Array, y: Array) -> Array:
    return jnp.array_equal(x, y)


@api(method=True)
def equal_all(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """Whether the shapes and all the values are equal."""
    return _equal_all(x, y)


@kernel(differentiable=False, elementwise=True)
def _isclose(x: Array, y: Array, rtol: Array, atol: Array, *, equal_nan: bool) -> Array:
    return jnp.isclose(widened(x), widened(y), rtol, atol, equal_nan)


@api(method=True, in_graphs="x y: float complex")
def isclose(
    x: Tensor,
    y: Tensor,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
    name: Name = None,
) -> Tensor:
    """Whether |x - y| <= atol + rtol * |y|, element by element."""
    return _close(x, y, rtol, atol, equal_nan)


def _close(x: Tensor, y: Tensor, rtol: Any, atol: Any, equal_nan: bool) -> Tensor:
    check_same_dtype("isclose", x, y)
    return _isclose(x, y, as_number(rtol), as_number(atol), equal_nan=bool(equal_nan))


@api(method=True)
def allclose(
    x: Tensor,
    y: Tensor,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
    name: Name = None,
) -> Tensor:
    """Whether `isclose` holds everywhere."""
    same = x.shape == y.shape or -1 in x.shape + y.shape
    require(same, f"allclose takes tensors of one shape, got {x.shape} and {y.shape}")
    return _close(x, y, rtol, atol, equal_nan).all()
