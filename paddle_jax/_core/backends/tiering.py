"""Keeping ever-changing shapes from stalling on the compiler.

Compiling an op for a new shape takes tens of milliseconds. Once some op has met many shapes, work
on a CPU runs in NumPy, until it has taken as long as a compilation would. The extra look-up ends
when no rare shape has come for a while.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from jax.core import Tracer

from .numpy_backend import MOST_ELEMENTS, evaluator

SHAPES_BEFORE_CHURN = 24
CALM_LAUNCHES = 5000
COMPILE_SECONDS = 0.03
HANDOVER_SECONDS = 150e-6
"""What it costs to pass arrays from NumPy to XLA and back."""
SHAPES_PER_OP = 4096
RARE_CALLS = 200
FLOATS, PLAIN_DTYPES = frozenset("fd"), frozenset("?ilfd")


class _Watch:
    launches = 0
    """How many more launches look for new shapes."""


watch = _Watch()


class _Interpreted:
    def __init__(self, evaluate: Callable[..., Any] | None) -> None:
        self.evaluate, self.seconds, self.calls = evaluate, 0.0, 0

    def count(self, seconds: float) -> None:
        self.seconds += seconds
        self.calls += 1
        if self.seconds < COMPILE_SECONDS:
            watch.launches = CALM_LAUNCHES
            return
        watch.launches -= 1
        # While its neighbours run in NumPy, a quick op is better off there too.
        if self.seconds > self.calls * HANDOVER_SECONDS or watch.launches < CALM_LAUNCHES // 2:
            self.evaluate = None


def _is_elsewhere(array: Any) -> bool:
    return isinstance(array, Tracer) or getattr(array, "committed", False)


@np.errstate(all="ignore")
def directly(launcher: Any, values: Sequence[Any]) -> Any:
    """The op's output from its NumPy function; None if that does not take these values."""
    op, operands, dtypes = launcher.op, [], set()
    for each in values:
        if type(each) is not np.ndarray:
            if each is None or type(each) is float or type(each) is int:
                operands.append(each)
                continue
            if _is_elsewhere(each):
                return None
            each = np.asarray(each)
        dtypes.add(each.dtype.char)
        if not each.ndim or not 0 < each.size <= MOST_ELEMENTS:
            return None
        operands.append(each)
    if not dtypes or not dtypes <= op.traits.numpy_dtypes or dtypes >= FLOATS:
        return None
    form = op.traits.in_numpy
    found = op.function(*operands) if form is True else form(*operands, **op.attrs)
    if found is None:
        return None
    result = np.asarray(found, order="C")
    shapes = result.shape, getattr(operands[0], "shape", None)
    calls = _entries(launcher)[shapes] = launcher.interpreted.get(shapes, 0) + 1
    watch.launches = CALM_LAUNCHES if calls < RARE_CALLS else watch.launches - 1
    return result


def _entries(launcher: Any) -> dict[Any, Any]:
    if len(launcher.interpreted) >= SHAPES_PER_OP:
        launcher.interpreted.clear()
    return launcher.interpreted


def _from_jaxpr(evaluate: Callable[..., list[Any]], structure: Any, *values: Any) -> Any:
    results = evaluate(*[each for each in values if each is not None])
    return structure.unflatten([np.array(each, order="C") for each in results])


def _prepare(launcher: Any, values: Sequence[Any]) -> Callable[..., Any] | None:
    if launcher.op.traits.donated or launcher.op.traits.composite:
        return None
    traced = launcher.compiled.trace(*values)
    evaluate = evaluator(traced.jaxpr)
    return evaluate and partial(_from_jaxpr, evaluate, traced.out_tree)


def launch(launcher: Any, values: Sequence[Any]) -> Any:
    """Like `launcher.compiled(*values)`."""
    key: list[Any] = []
    for each in values:
        if type(each) is np.ndarray:
            key += each.shape, each.dtype
        elif not hasattr(each, "shape"):
            key.append(type(each))
        elif _is_elsewhere(each):
            return _compiled(launcher, values)
        else:
            key += each.shape, each.dtype
    found = launcher.interpreted.get(tuple(key))
    if found is None:
        found = _entries(launcher)[tuple(key)] = _Interpreted(_prepare(launcher, values))
    if found.evaluate is None:
        return _compiled(launcher, values)
    start = time.perf_counter()
    with np.errstate(all="ignore"):
        result = found.evaluate(*values)
    found.count(time.perf_counter() - start)
    return result


def _compiled(launcher: Any, values: Sequence[Any]) -> Any:
    watch.launches -= 1
    return launcher.compiled(*values)
