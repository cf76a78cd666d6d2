"""Choosing the library that multiplies a graph's matrices on a CPU.

XLA's default, YNNPACK, is best for large products and for few rows. Eigen spreads small products
over threads better, and is about a fifth faster on a graph of those.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
from jax.extend.core import subjaxprs

from ..base.faults import collect_faults

MOST_ELEMENTS = 1 << 18
MOST_MULTIPLICATIONS = 1 << 24
FEWEST_ROWS = 64
_EIGEN = {"xla_cpu_experimental_ynn_fusion_type": "LIBRARY_FUSION_TYPE_REDUCE"}


def tuned_options(function: Callable[..., Any], inputs: Sequence[Any]) -> dict[str, Any] | None:
    if any(np.size(each) > MOST_ELEMENTS for each in jax.tree.leaves(inputs)):
        return None  # It is not worth another trace.
    with jax.enable_x64(True), collect_faults():
        jaxpr = jax.make_jaxpr(function)(*inputs).jaxpr
    verdicts = list(map(_suits_eigen, _products(jaxpr)))
    return _EIGEN if verdicts and all(verdicts) and _is_known() else None


def _products(jaxpr: Any) -> list[Any]:
    own = [each for each in jaxpr.eqns if each.primitive.name == "dot_general"]
    return own + [each for inner in subjaxprs(jaxpr) for each in _products(inner)]


def _suits_eigen(product: Any) -> bool:
    x, y = (each.aval.shape for each in product.invars)
    (summed, _), (batch, _) = product.params["dimension_numbers"]
    inner = math.prod(x[axis] for axis in summed)
    if batch or math.prod(x) * math.prod(y) > MOST_MULTIPLICATIONS * inner:
        return False
    return math.prod(x) >= FEWEST_ROWS * inner or min(math.prod(x), math.prod(y)) < FEWEST_ROWS**2


@functools.cache
def _is_known() -> bool:
    """XLA marks the option as experimental, so a later release may refuse it."""
    try:
        jax.jit(lambda: 0, compiler_options=_EIGEN).lower().compile()
    except jax.errors.JaxRuntimeError:
        return False
    return True
