"""Loops inside `jax.shard_map`, where a value's type says whether it differs between devices."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp


def varying_like(start: Any, *operands: Any) -> Any:
    """A loop's first carry, typed as differing wherever one of the loop's operands does."""
    if not jax.sharding.get_abstract_mesh().manual_axes:
        return start
    # JAX joins the types of a `where`, and XLA drops this one.
    mark = sum(jnp.any(each) for each in jax.tree.leaves((start, operands)))
    return jax.tree.map(
        lambda each: jnp.where(True, each, jnp.asarray(mark, jnp.result_type(each))), start
    )
