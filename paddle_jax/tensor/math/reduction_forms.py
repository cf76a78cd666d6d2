"""The NumPy forms of reductions."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.authoring.args import reduced_axes
from ..._core.backends.arrays import total
from ..._core.backends.forms import FLOATS, NUMBERS, PLAIN, Form
from ..._core.engine.basics import cast_in_numpy

Axes = tuple[int, ...]


def _reducing(
    reduce: Callable[..., Any], gradient: Callable[..., Any] | None, dtypes: frozenset[Any]
) -> Form:
    """From `reduce(x, axes)` and `gradient(dy, x, axes)`, in which reduced axes have size 1."""

    def forward(x: Any, *, axes: Axes | None, keepdim: bool, **attrs: Any) -> Any:
        axes = reduced_axes(axes, x.ndim)
        y = reduce(x, axes, **attrs)
        return y if keepdim or y is None else y.squeeze(axes)

    def backward(_: Any, dy: Any, x: Any, *, axes: Axes | None, keepdim: bool, **attrs: Any) -> Any:
        axes = reduced_axes(axes, x.ndim)
        if not keepdim:
            dy = dy.reshape([1 if axis in axes else size for axis, size in enumerate(x.shape)])
        found = gradient and gradient(dy, x, axes, **attrs)
        if found is None:
            return None
        return (found if found.shape == x.shape else np.full(x.shape, found),)

    return Form(forward, gradient and backward, dtypes=dtypes)


def _count(x: Any, axes: Axes) -> int:
    return math.prod([x.shape[axis] for axis in axes])


def _sum(x: Any, axes: Axes, dtype: np.dtype[Any]) -> Any:
    if dtype not in NUMBERS:
        return None
    return total(x if x.dtype == dtype else cast_in_numpy(x, dtype=dtype), axes, True)


def _mean(x: Any, axes: Axes) -> Any:
    return total(x, axes, True) / _count(x, axes)


def _folding(function: np.ufunc) -> Callable[..., Any]:
    return lambda x, axes: function.reduce(x, axes, x.dtype, keepdims=True)


def _extreme(function: np.ufunc) -> Form:
    reduce = _folding(function)

    def gradient(dy: Any, x: Any, axes: Axes) -> Any:
        chosen = (x == reduce(x, axes)).astype(x.dtype)
        ties = total(chosen, axes, True)
        return chosen * (dy / ties) if ties.all() else None

    return _reducing(reduce, gradient, PLAIN)


def _prod_gradient(dy: Any, x: Any, axes: Axes) -> Any:
    product = np.prod(x, axes, keepdims=True)
    can_divide = np.isfinite(product) & (abs(product) >= np.finfo(x.dtype).tiny)
    return product / x * dy if can_divide.all() else None


def _var(x: Any, axes: Axes, correction: float, root: bool) -> Any:
    squares = total(np.square(x - _mean(x, axes)), axes, True)
    variance = squares / max(_count(x, axes) - correction, 0)
    return np.sqrt(variance) if root else variance


def _var_gradient(dy: Any, x: Any, axes: Axes, correction: float, root: bool) -> Any:
    slope = dy / _var(x, axes, correction, True) if root else 2 * dy
    slope = slope / max(_count(x, axes) - correction, 0)
    return (x - _mean(x, axes)) * slope if np.isfinite(slope).all() else None


SUM = _reducing(_sum, lambda dy, *_, **__: dy, PLAIN)
MEAN = _reducing(_mean, lambda dy, x, axes: dy / _count(x, axes), FLOATS)
MAX, MIN = _extreme(np.maximum), _extreme(np.minimum)
PROD = _reducing(_folding(np.multiply), _prod_gradient, NUMBERS)
VAR = _reducing(_var, _var_gradient, FLOATS)
ALL = _reducing(lambda x, axes: x.all(axes, keepdims=True), None, PLAIN)
ANY = _reducing(lambda x, axes: x.any(axes, keepdims=True), None, PLAIN)
