"""Arithmetic on shapes while `jax.export` leaves some sizes symbolic.

Such sizes are Python objects, held in NumPy arrays of dtype object, which no kernel can take.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from ..base.errors import unsupported
from ..engine.op import Op


def run_on_sizes(op: Op, values: Sequence[Any]) -> Any:
    """Like `op.run`, for operands that may hold symbolic sizes."""
    symbolic = [isinstance(each, np.ndarray) and each.dtype == object for each in values]
    if not any(symbolic):
        return op.run(values)
    rule = op.traits.on_sizes
    if callable(rule):
        return as_sizes(rule(*(np.asarray(each).astype(object) for each in values)))
    if op.name == "cast" and op.attrs["dtype"].kind == "i":
        return values[0]
    if rule is None:
        raise unsupported(
            f"exporting a shape that {op.name} computes from a size of None",
            "give that size in input_spec",
        )
    # The op moves positions in a pool of sizes instead.
    pool: list[Any] = []
    operands = list(values)
    for at in range(len(values)) if rule == "moves_all" else (0,):
        operands[at] = np.arange(np.size(values[at])).reshape(np.shape(values[at])) + len(pool)
        pool += np.ravel(values[at]).tolist()
    return jax.tree.map(
        lambda moved: as_sizes(np.array(pool, object)[np.asarray(moved)]), op.run(operands)
    )


def as_sizes(sizes: Any) -> np.ndarray[Any, Any]:
    array = np.asarray(sizes, object)
    return array if any(map(jax.export.is_symbolic_dim, array.flat)) else array.astype(np.int64)
