"""The NumPy forms of sorting: NaN is the largest value, and ties keep their order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.backends.forms import NUMBERS, PLAIN, Form

_LEAST_TO_PACK = 512


def _packed(rows: Any, descending: bool) -> Any:
    """Distinct integers in the order of float32 values, with the position in the lower half.

    NumPy's stable sort is several times slower than its plain one, and it has no stable partition.
    """
    values = rows + np.float32(0)  # -0.0 becomes 0.0.
    values[np.isnan(values)] = np.nan
    bits = values.view(np.int32)
    bits ^= bits >> 31 & 0x7FFFFFFF
    keys = (~bits if descending else bits).astype(np.int64, order="C")
    keys <<= 32
    keys |= np.arange(rows.shape[-1])
    return keys


def _first(x: Any, count: int, axis: int, descending: bool) -> Any:
    """The positions of the first `count` values in order."""
    rows = x.swapaxes(axis, -1)
    if x.dtype == np.float32 and x.size >= _LEAST_TO_PACK:
        keys = _packed(rows, descending)
        if count < rows.shape[-1]:
            keys.partition(count - 1)
        order = np.sort(keys[..., :count]) & 0xFFFFFFFF
    elif descending:
        backward = np.argsort(rows[..., ::-1], stable=True)
        order = rows.shape[-1] - 1 - backward[..., : -count - 1 : -1]
    else:
        order = np.argsort(rows, stable=True)[..., :count]
    return order.swapaxes(axis, -1)


def _ordering(find: Callable[..., Any]) -> Form:
    """For a kernel that gives values and the positions at which `find` has found them."""

    def forward(x: Any, *, axis: int, **attrs: Any) -> Any:
        order = find(x, axis, **attrs)
        return None if order is None else (np.take_along_axis(x, order, axis), order)

    def gradient(_: Any, dy: Any, x: Any, *, axis: int, **attrs: Any) -> Any:
        order = find(x, axis, **attrs)
        if order is None:
            return None
        dx = np.zeros(x.shape, x.dtype)
        np.put_along_axis(dx, order, dy[0], axis)
        return (dx,)

    return Form(forward, gradient, dtypes=NUMBERS)


def _arg_extreme(x: Any, *, axis: int | None, keepdim: bool, largest: bool, dtype: Any) -> Any:
    found = (x.argmax if largest else x.argmin)(axis, keepdims=keepdim)
    return found.astype(dtype, copy=False)


SORT = _ordering(lambda x, axis, descending: _first(x, x.shape[axis], axis, descending))
TOPK = _ordering(
    lambda x, axis, k, largest: _first(x, k, axis, largest) if 0 < k <= x.shape[axis] else None
)
ARG_EXTREME = Form(_arg_extreme, dtypes=PLAIN)
