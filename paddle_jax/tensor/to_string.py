"""How tensors print."""

from __future__ import annotations

from typing import Any

import jax
import numpy as np

from .._core.authoring.api import api, method
from .._core.base.dtype import INEXACT
from .._core.base.errors import require
from .._core.engine.tensor import Tensor
from .._core.graph.variable import Variable

_options: dict[str, Any] = {
    "precision": 8,
    "threshold": 1000,
    "edgeitems": 3,
    "sci_mode": False,
    "linewidth": 80,
}


@api
def set_printoptions(
    precision: int | None = None,
    threshold: int | None = None,
    edgeitems: int | None = None,
    sci_mode: bool | None = None,
    linewidth: int | None = None,
) -> None:
    """Choose how tensors print. Above `threshold` elements, only `edgeitems` show at each end."""
    for name, value in zip(
        _options, (precision, threshold, edgeitems, sci_mode, linewidth), strict=True
    ):
        if value is not None:
            require(isinstance(value, int), f"{name} cannot be {value!r}", TypeError)
            _options[name] = value


def _number(value: Any) -> str:
    digits = _options["precision"]
    if isinstance(value, complex):
        style = "e" if _options["sci_mode"] else "f"
        return f"({value.real:.{digits}{style}}{value.imag:+.{digits}{style}}j)"
    if not isinstance(value, float):
        return str(value)
    if _options["sci_mode"]:
        return f"{value:.{digits}e}"
    return f"{value:.0f}." if np.ceil(value) == value else f"{value:.{digits}f}"


def _edges(array: Any) -> Any:
    count = _options["edgeitems"]
    for axis, size in enumerate(array.shape):
        if size > 2 * count:
            array = np.take(array, [*range(count), *range(size - count, size)], axis)
    return array


def _block(array: Any, indent: int, summary: bool, width: int, signed: bool) -> str:
    if array.ndim == 0:
        text = _number(array.item())
        return (" " + text if signed and array.real >= 0 and len(text) < width else text).ljust(
            width
        )
    count = _options["edgeitems"]
    rows = (
        [*array[:count], None, *array[len(array) - count :]]
        if summary and len(array) > 2 * count
        else array
    )
    items = [
        "..." if row is None else _block(row, indent + 1, summary, width, signed) for row in rows
    ]
    if array.ndim > 1:
        return "[" + ("," + "\n" * (array.ndim - 1) + " " * (indent + 1)).join(items) + "]"
    per_line = max(1, (_options["linewidth"] - indent) // (width + 2))
    lines = [", ".join(items[start : start + per_line]) for start in range(0, len(items), per_line)]
    return "[" + (",\n" + " " * (indent + 1)).join(lines) + "]"


def format_values(array: Any, indent: int) -> str:
    array = np.asarray(array)
    array = (
        array.astype(np.float32) if array.dtype in INEXACT and array.dtype.itemsize < 4 else array
    )
    if not array.size:
        return "[]"
    shown = _edges(array)
    width = max(len(_number(value)) for value in shown.ravel().tolist())
    return _block(
        array, indent, array.size > _options["threshold"], width, bool((shown.real < 0).any())
    )


@method
def __repr__(self: Tensor) -> str:
    facts = f"shape={list(self.shape)}, dtype={self.dtype.label}"
    if isinstance(self._value, Variable | jax.core.Tracer):
        return f"Value(name={self.name}, {facts}, stop_gradient={self.stop_gradient})"
    return (
        f"Tensor({facts}, place={self.place}, stop_gradient={self.stop_gradient},\n       "
        f"{format_values(self._array(), 7)})"
    )


@method
def __format__(self: Tensor, spec: str) -> str:
    has_number = self.ndim == 0 and not isinstance(self._value, Variable)
    return format(self.item() if has_number else str(self), spec)
