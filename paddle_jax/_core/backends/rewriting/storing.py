"""Telling XLA's CPU backend which arrays to keep in memory."""

from __future__ import annotations

import numpy as np
from jax import Array, lax

from ...base.place import is_only_for_cpu

LARGE = 1 << 12
"""From this many elements on, a pass over memory costs more than one more kernel."""


def stored(x: Array) -> Array:
    """`x`, computed once and laid out in the order of its axes. So is its gradient.

    XLA would otherwise compute it again inside each of its readers.
    """
    return lax.optimization_barrier(x) if is_only_for_cpu() and np.size(x) >= LARGE else x
