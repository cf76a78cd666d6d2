"""What the NumPy forms of kernels that move elements have in common."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._core.backends.arrays import sum_to
from .._core.backends.forms import PLAIN, Form

RESHAPING = Form(None, lambda _, dy, x, **__: (dy,), dtypes=None)
"""For a kernel that takes NumPy arrays, and keeps the elements in their order."""


def gathering(forward: Callable[..., Any]) -> Form:
    """For a kernel that copies elements of its first operand, wherever the others say."""

    def gradient(_: Any, dy: Any, x: Any, *others: Any, **attrs: Any) -> Any:
        sources = forward(np.arange(x.size).reshape(x.shape), *others, **attrs)
        if sources is None:
            return None
        dx = np.zeros(x.size, dy.dtype)
        np.add.at(dx, sources.ravel(), dy.ravel())
        return (dx,)

    return Form(forward, gradient, dtypes=PLAIN)


def cut(x: Any, sizes: Sequence[int], axis: int) -> list[Any]:
    """Consecutive parts along an axis that is counted from the front."""
    before, ends = (slice(None),) * axis, itertools.accumulate(sizes, initial=0)
    return [x[(*before, slice(*pair))] for pair in itertools.pairwise(ends)]


def assigned(x: Any, at: Any, values: Any, window: Any = ...) -> Any:
    """A copy of `x` in which `x[window][at]` is `values`; of duplicates, the last wins."""
    out = x.copy()
    out[window][at] = values
    return out


def assignment_gradients(
    wanted: Sequence[bool], dy: Any, at: Any, values: Any, window: Any = ...
) -> tuple[Any, Any]:
    """Those of `assigned`, for `x` and for `values`."""
    dx = assigned(dy, at, 0, window) if wanted[0] else None
    if not wanted[1]:
        return dx, None
    view = dy[window]
    part = view[at]
    if at is not ...:
        order, last = np.arange(part.size).reshape(part.shape), np.empty(view.shape, np.intp)
        last[at] = order
        part = np.where(last[at] == order, part, 0)
    return dx, sum_to(part, values.shape[max(values.ndim - part.ndim, 0) :])
