"""Selections from arrays, padded to a fixed size. Ports get a copy, so it imports only JAX."""

import jax
import jax.numpy as jnp
from jax import Array


def padded_nonzero(x: Array, size: int) -> tuple[Array, Array]:
    """The first `size` indices, as rows padded with zeros, and which rows count."""
    valid = jnp.arange(size) < jnp.count_nonzero(x)
    return jnp.argwhere(x, size=size, fill_value=0), valid


def padded_masked_select(
    x: Array, mask: Array, size: int, fill_value: float = 0
) -> tuple[Array, Array]:
    """The first `size` chosen elements, padded with `fill_value`, and which of them count."""
    x, mask = jnp.broadcast_arrays(x, mask)
    indices, valid = padded_nonzero(mask.ravel(), size)
    chosen = jnp.append(x, jnp.full(1, fill_value, x.dtype))[
        jnp.where(valid, indices[:, 0], x.size)
    ]
    return chosen, valid


def padded_nms(
    boxes: Array,
    size: int,
    iou_threshold: float = 0.3,
    scores: Array | None = None,
    category_idxs: Array | None = None,
) -> tuple[Array, Array]:
    """The indices of the best `size` boxes that are kept, padded with zeros, and which count."""
    if not len(boxes):
        return jnp.zeros(size, int), jnp.zeros(size, bool)
    ranks = -jnp.arange(len(boxes), dtype=float) if scores is None else scores

    def area(low: Array, high: Array) -> Array:
        return jnp.maximum(high - low, 0).prod(-1)

    def keep_best(left: Array, _: None) -> tuple[Array, tuple[Array, Array]]:
        best = jnp.where(left, ranks, -jnp.inf).argmax()
        low, high = boxes[:, :2], boxes[:, 2:]
        shared = area(jnp.maximum(low, low[best]), jnp.minimum(high, high[best]))
        hidden = shared > iou_threshold * (area(low, high) + area(low[best], high[best]) - shared)
        if category_idxs is not None:
            hidden &= category_idxs == category_idxs[best]
        return (left & ~hidden).at[best].set(False), (best, left[best])

    return jax.lax.scan(keep_best, (ranks > -jnp.inf) & ~jnp.isnan(boxes).any(1), length=size)[1]
