"""Arithmetic on shapes while `jax.export` leaves some sizes symbolic.

Such sizes are Python objects, held in NumPy arrays of dtype object, which no kernel can take.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from .errors import unsupported
from .op import Op

_ARITHMETIC = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "maximum": np.frompyfunc(jax.core.max_dim, 2, 1),
    "minimum": np.frompyfunc(jax.core.min_dim, 2, 1),
}
_MOVEMENTS = {
    "assign",
    "clone",
    "concat",
    "flatten",
    "getitem",
    "reshape",
    "slice",
    "split",
    "squeeze",
    "stack",
    "strided_slice",
    "unbind",
    "unsqueeze",
    "unstack",
}


def run_on_sizes(op: Op, values: Sequence[Any]) -> Any:
    """Like `op.run`, for operands that may hold symbolic sizes."""
    symbolic = [isinstance(each, np.ndarray) and each.dtype == object for each in values]
    if not any(symbolic):
        return op.run(values)
    if op.name in _ARITHMETIC:
        return as_sizes(_ARITHMETIC[op.name](*(np.asarray(each).astype(object) for each in values)))  # type: ignore[operator]
    if op.name == "cast" and op.attrs["dtype"].kind == "i":
        return values[0]
    if op.name not in _MOVEMENTS:
        raise unsupported(
            f"exporting a shape that {op.name} computes from a size of None",
            "give that size in input_spec",
        )
    # The op moves positions in a pool of sizes instead.
    pool: list[Any] = []
    operands = list(values)
    for at in range(len(values)) if op.name in ("concat", "stack") else (0,):
        operands[at] = np.arange(np.size(values[at])).reshape(np.shape(values[at])) + len(pool)
        pool += np.ravel(values[at]).tolist()
    return jax.tree.map(
        lambda moved: as_sizes(np.array(pool, object)[np.asarray(moved)]), op.run(operands)
    )


def as_sizes(sizes: Any) -> np.ndarray[Any, Any]:
    array = np.asarray(sizes, object)
    return array if any(map(jax.export.is_symbolic_dim, array.flat)) else array.astype(np.int64)
