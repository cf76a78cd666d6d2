"""Passing messages along edges, and reducing segments."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from .._core.authoring.api import api, declared
from .._core.authoring.args import Name, as_int, one_of
from .._core.base.dtype import INEXACT
from .._core.base.errors import require
from .._core.base.faults import fault
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor

_COMBINE = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}


@kernel
def _segment(data: Array, ids: Array, like: Array | None, *, how: str, count: Any) -> Array:
    """An empty segment gives 0."""
    count = count if like is None else len(like)
    fault((ids < 0) | (ids >= count), f"segment {{}} is outside [0, {count})", ids)
    sizes = jnp.zeros(count, data.dtype).at[ids].add(1).reshape(-1, *[1] * (data.ndim - 1))
    if how in ("max", "min"):
        extreme = lax.stop_gradient(getattr(jax.ops, f"segment_{how}")(data, ids, count))
        result = jnp.where(sizes > 0, extreme, 0)
        if data.dtype not in INEXACT:
            return result
        # As in Paddle, every tie gets the whole gradient.
        ties = jnp.where((data == extreme[ids]) & jnp.isfinite(data), data, 0)
        return result + jax.ops.segment_sum(ties - lax.stop_gradient(ties), ids, count)
    total = jax.ops.segment_sum(data, ids, count)
    return (
        total
        if how == "sum"
        else lax.div(total, jnp.broadcast_to(jnp.maximum(sizes, 1), total.shape))
    )


def _segment_op(how: str) -> Callable[..., Tensor]:
    def public(data: Tensor, segment_ids: Tensor, name: Name = None) -> Tensor:
        require(
            segment_ids.shape[0] == data.shape[0],
            f"there are {segment_ids.shape[0]} segment ids for {data.shape[0]} rows",
        )
        ids = segment_ids.flatten()
        return _segment(data, ids, None, how=how, count=as_int(ids.max() + 1) if ids.size else 0)

    return declared(public, f"segment_{how}", __name__, f"The {how} of the rows with each id.")


segment_sum, segment_mean, segment_min, segment_max = map(
    _segment_op, ("sum", "mean", "min", "max")
)


def _received(
    messages: Tensor, x: Tensor, dst_index: Tensor, reduce_op: str, out_size: Any
) -> Tensor:
    how = one_of(reduce_op.lower(), ("sum", "mean", "max", "min"), "reduce_op")
    count = 0 if out_size is None else as_int(out_size)
    automatic = isinstance(count, int) and count <= 0
    return _segment(
        messages, dst_index.flatten(), x.detach() if automatic else None, how=how, count=count
    )


def _combined(x: Tensor, y: Tensor, message_op: str) -> Tensor:
    rank = max(x.ndim, y.ndim)
    x, y = (
        each.unsqueeze([1] * (rank - each.ndim)) if each.ndim < rank else each for each in (x, y)
    )
    return _COMBINE[one_of(message_op, tuple(_COMBINE), "message_op")](x, y)


@api
def send_u_recv(
    x: Tensor,
    src_index: Tensor,
    dst_index: Tensor,
    reduce_op: str = "sum",
    out_size: Any = None,
    name: Name = None,
) -> Tensor:
    """Reduce at each edge's destination the features of its source."""
    return _received(x.gather(src_index), x, dst_index, reduce_op, out_size)


@api
def send_ue_recv(
    x: Tensor,
    y: Tensor,
    src_index: Tensor,
    dst_index: Tensor,
    message_op: str = "add",
    reduce_op: str = "sum",
    out_size: Any = None,
    name: Name = None,
) -> Tensor:
    """`send_u_recv` of the source's features combined with the edge's."""
    return _received(
        _combined(x.gather(src_index), y, message_op), x, dst_index, reduce_op, out_size
    )


@api
def send_uv(
    x: Tensor,
    y: Tensor,
    src_index: Tensor,
    dst_index: Tensor,
    message_op: str = "add",
    name: Name = None,
) -> Tensor:
    """For each edge, the source's `x` combined with the destination's `y`."""
    return _combined(x.gather(src_index), y.gather(dst_index), message_op)
