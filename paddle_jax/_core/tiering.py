"""Keeping ever-changing shapes from stalling on the compiler.

Compiling an op for a new shape takes tens of milliseconds. Once some op has met many shapes, small
work on a CPU runs in NumPy, until it has taken as long as a compilation would. The extra look-up
ends when no new shape has come for a while.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from .numpy_backend import evaluator

SHAPES_BEFORE_CHURN = 24
CALM_LAUNCHES = 5000
COMPILE_SECONDS = 0.03
SHAPES_PER_OP = 4096


class _Watch:
    launches = 0
    """How many more launches look for new shapes."""


watch = _Watch()


class _Interpreted:
    def __init__(self, evaluate: Callable[..., list[Any]] | None, structure: Any = None) -> None:
        self.evaluate, self.structure, self.seconds = evaluate, structure, 0.0


def _prepare(op: Any, values: Sequence[Any]) -> _Interpreted:
    if op.donated or op.composite:
        return _Interpreted(None)
    traced = op.compiled.trace(*values)
    return _Interpreted(evaluator(traced.jaxpr), traced.out_tree)


def _is_elsewhere(value: Any) -> bool:
    return isinstance(value, jax.Array) and (isinstance(value, jax.core.Tracer) or value.committed)


def launch(op: Any, values: Sequence[Any]) -> Any:
    """Like `op.compiled(*values)`."""
    key = tuple(
        [(each.shape, each.dtype) if hasattr(each, "shape") else type(each) for each in values]
    )
    found = op.interpreted.get(key)
    if found is None:
        if len(op.interpreted) >= SHAPES_PER_OP:
            op.interpreted.clear()
        found = op.interpreted[key] = _prepare(op, values)
    if found.evaluate is None or any(map(_is_elsewhere, values)):
        watch.launches -= 1
        return op.compiled(*values)
    watch.launches = CALM_LAUNCHES
    start = time.perf_counter()
    with np.errstate(all="ignore"):
        results = [
            np.array(each, order="C")
            for each in found.evaluate(*[each for each in values if each is not None])
        ]
    found.seconds += time.perf_counter() - start
    if found.seconds > COMPILE_SECONDS:
        found.evaluate = None
    return jax.tree.unflatten(found.structure, results)
