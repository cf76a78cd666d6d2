"""Attention without the whole matrix of scores: in blocks of queries, or in cuDNN's kernel."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from ..._core.base.place import for_any_platform

MOST_SCORES = 2048 * 1024
"""For each head. A longer sequence is taken in blocks."""
BLOCK = 256


def is_long(q: Any, k: Any) -> bool:
    lengths = q.shape[1], k.shape[1]
    is_known = all(type(each) is int for each in lengths)
    return is_known and lengths[0] > BLOCK and lengths[0] * lengths[1] > MOST_SCORES


def in_blocks(attend: Callable[[Array, Array], Array], q: Array) -> Array:
    """`attend(queries, their positions)` for each block. The backward pass computes it again."""
    length = q.shape[1]
    positions = jnp.minimum(jnp.arange(length + -length % BLOCK), length - 1).reshape(-1, BLOCK)
    blocks = lax.map(jax.checkpoint(lambda rows: attend(q[:, rows], rows)), positions)
    return lax.collapse(blocks.swapaxes(0, 1), 1, 3)[:, :length]


def suits_cudnn(q: Array, k: Array, v: Array, causal: bool) -> bool:
    """Whether JAX runs on a GPU whose flash kernel takes these operands, without a mask."""
    capability = getattr(jax.local_devices()[0], "compute_capability", "0")
    depth = q.shape[-1]
    return (
        not for_any_platform.value
        and capability.partition(".")[0].isdigit()
        and int(capability.partition(".")[0]) >= 8
        and q.dtype == k.dtype == v.dtype
        and q.dtype in (jnp.float16, jnp.bfloat16)
        and k.shape == v.shape
        and depth <= 128
        and depth % 8 == 0
        and q.size > 0 < k.size
        and (not causal or q.shape[1] == k.shape[1])
    )


def in_cudnn(q: Array, k: Array, v: Array, scale: float, causal: bool) -> Array:
    return jax.nn.dot_product_attention(
        q, k, v, scale=scale, is_causal=causal, implementation="cudnn"
    )
