"""Sorts as one array of integers, which XLA orders six times as fast as anything else."""

from __future__ import annotations

import jax.numpy as jnp
import numpy as np
from jax import lax

from .equations import Equation
from .layouts import Laid


def sorted_by_key(equation: Equation, *operands: Laid) -> list[Laid] | None:
    """Each integer has a key in its upper half and its position in the lower, so it is stable."""
    keys, axis = operands[0].plain(), equation.params["dimension"]
    if equation.params["num_keys"] != 1 or keys.dtype not in (np.float32, np.int32):
        return None
    if keys.dtype == np.float32:  # As for `lax.sort`, zeros are equal and NaN is the largest.
        bits = lax.bitcast_convert_type(jnp.where(keys == 0, 0, keys), np.int32)
        highest = np.iinfo(np.int32).max
        keys = jnp.where(jnp.isnan(keys), highest, jnp.where(bits < 0, bits ^ highest, bits))
    packed = keys.astype(np.int64) << 32 | lax.broadcasted_iota(np.int64, keys.shape, axis)
    order = lax.sort(packed, axis) & 0xFFFFFFFF
    return [
        Laid.of(jnp.take_along_axis(each.plain(), order, axis, mode="promise_in_bounds"))
        for each in operands
    ]
