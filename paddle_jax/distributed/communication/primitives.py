"""The two collectives that the others are made of. They return new Tensors."""

from __future__ import annotations

import functools
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
from jax import Array, lax
from jax.flatten_util import ravel_pytree

from ... import tensor as ops
from ..._core.base.errors import require, unsupported
from ..._core.base.namespace import export
from ..._core.deferred.recorder import Deferred
from ..._core.engine.dispatch import apply
from ..._core.engine.op import Op
from ..._core.engine.state import in_dynamic_mode, state
from ..._core.engine.tensor import Tensor, wrap
from .group import AXIS, Group


@export
class ReduceOp:
    SUM, MAX, MIN, PROD, AVG = range(5)


_REDUCERS: dict[int, Callable[..., Any]] = {
    ReduceOp.SUM: lax.psum,
    ReduceOp.MAX: lax.pmax,
    ReduceOp.MIN: lax.pmin,
    ReduceOp.PROD: lambda x, axis: lax.all_gather(x, axis).prod(0),
    ReduceOp.AVG: lax.pmean,
}


@functools.cache
def _reduction(group: Group, how: int, count: int) -> Op:
    def reduce(*arrays: Array) -> list[Array]:
        # One buffer for each dtype: a collective costs mostly its latency.
        results = list(arrays)
        for dtype in dict.fromkeys(each.dtype for each in arrays):
            chosen = [at for at, each in enumerate(arrays) if each.dtype == dtype]
            flat, unravel = ravel_pytree([arrays[at] for at in chosen])
            total = _REDUCERS[how](flat.astype(np.int32) if dtype.kind == "b" else flat, AXIS)
            for at, each in zip(chosen, unravel(total.astype(dtype)), strict=True):
                results[at] = each
        return results

    return Op(
        "all_reduce", reduce, like=tuple(range(count)), differentiable=False, across=group.launch
    )


def _require_values() -> None:
    if not in_dynamic_mode():
        raise unsupported(
            "collectives in a Program or a whole graph", "use to_static(full_graph=False)"
        )


def reduced(tensors: Sequence[Tensor], group: Group, how: int = ReduceOp.SUM) -> Sequence[Tensor]:
    """In a compiled step, this becomes part of the executable."""
    require(how in _REDUCERS, f"op must be one of ReduceOp's, got {how!r}", ValueError)
    if group.nranks == 1 or not tensors:
        return [wrap(each._current()) for each in tensors]
    _require_values()
    return apply(_reduction(group, how, len(tensors)), tensors)


_GATHER = Op("all_gather", lambda x: lax.all_gather(x, AXIS))


def run_pending() -> None:
    """Before waiting for another rank, which may be waiting for a collective that is pending."""
    if isinstance(state.mode, Deferred):
        state.mode.flush()


def gathered(tensor: Tensor, group: Group) -> Tensor:
    """Every member's tensor, stacked."""
    if group.nranks == 1:
        return tensor.detach().clone().unsqueeze(0)
    _require_values()
    run_pending()
    with jax.enable_x64(True):
        return wrap(jax.block_until_ready(group.launch(_GATHER, [tensor._array()])))


def gathered_objects(item: Any, group: Group) -> list[Any]:
    data = np.frombuffer(pickle.dumps(item), np.uint8)
    sizes = gathered(ops.to_tensor(len(data)), group).tolist()
    rows = gathered(ops.to_tensor(np.resize(data, 1 << max(sizes).bit_length())), group).numpy()
    return [pickle.loads(row[:size].tobytes()) for row, size in zip(rows, sizes, strict=True)]
