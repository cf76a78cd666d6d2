"""One decoding step of multi-head attention, as one op: a token's ops cost more to start than to
compute."""

from __future__ import annotations

from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np

from ..._core.backends.forms import Form
from ..._core.engine.kernel import kernel
from . import formulas
from .namespaces import JAX, NUMPY, Namespace


def _step(xp: Namespace, join: Any, *operands: Any, heads: int, scale: float) -> Any:
    """From the projected queries, keys and values, a mask, and any cached keys and values, to the
    joined heads and the grown cache."""
    q, k, v = [each.reshape(*each.shape[:2], heads, -1).swapaxes(1, 2) for each in operands[:3]]
    mask, *past = operands[3:]
    if past:
        k, v = join([past[0], k], 2), join([past[1], v], 2)
    found = formulas.attention(xp, q, k, v, [mask], scale=scale)[0].swapaxes(1, 2)
    return found.reshape(*found.shape[:2], -1), k, v


attend_with_cache = kernel(
    partial(_step, JAX, jnp.concatenate),
    name="attend_with_cache",
    differentiable=False,
    in_numpy=Form(partial(_step, NUMPY, np.concatenate)),
)
