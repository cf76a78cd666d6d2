"""Evaluating a jaxpr with NumPy."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from . import control, indexing, linalg, products, reductions, shapes, threefry, windows
from .fusion import with_fusions
from .lowering import Rules, lowered
from .steps import Step, Value, as_function

_MOST_FOLDED = 1 << 12
"""An evaluator keeps its constants for as long as it lives, and there is one for each shape."""
_NUMPY_CALLS_PER_CALL = 8


class Work(NamedTuple):
    """What one evaluation takes, as `tiers.estimated_loss` counts it."""

    elements: float
    multiplications: float
    calls: float


class Evaluator:
    """A jaxpr as a function from its flat inputs to a list of arrays. It writes to no input."""

    def __init__(
        self, inputs: Sequence[Value], steps: Sequence[Step], outputs: Sequence[Value]
    ) -> None:
        costs = [step.cost or (sum(each.size for each in step.outputs), 0, 1) for step in steps]
        self.cost = tuple(map(sum, zip((0, 0, 1), *costs, strict=True)))
        """As a Step's."""
        self.run = as_function(inputs, with_fusions(steps, outputs), outputs)
        """For a sequence of NumPy arrays that have the right dtypes."""
        self._dtypes = [each.dtype for each in inputs]

    @property
    def work(self) -> Work:
        elements, multiplications, calls = self.cost
        return Work(elements, multiplications, 1 + calls / _NUMPY_CALLS_PER_CALL)

    def __call__(self, *inputs: Any) -> list[Any]:
        if len(inputs) != len(self._dtypes):
            raise TypeError(f"the jaxpr takes {len(self._dtypes)} inputs, got {len(inputs)}")
        return list(map(np.asarray, self.run(list(map(np.asarray, inputs, self._dtypes)))))


def evaluator(closed: Any) -> Evaluator | None:
    """None if the jaxpr needs XLA."""
    program = lowered(closed, RULES, _MOST_FOLDED)
    return None if program is None else Evaluator(*program)


RULES: Rules = {
    **indexing.RULES,
    **linalg.RULES,
    **products.RULES,
    **reductions.RULES,
    **shapes.RULES,
    **threefry.RULES,
    **windows.RULES,
    "cond": partial(control.cond, evaluator),
    "scan": partial(control.scan, evaluator),
    "while": partial(control.while_loop, evaluator),
}


def jaxpr_of(traced: Any) -> Any:
    """Newer releases of JAX keep some functions, such as `searchsorted`, whole at first."""
    return getattr(traced, "lojax", traced).jaxpr
