"""Messages between two ranks. They wait in JAX's coordination service, so a send never blocks."""

from __future__ import annotations

import collections
import itertools
import pickle
from collections.abc import Iterator
from typing import Any

from ... import tensor as ops
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.base.ranks import coordinator, world_rank
from ..._core.engine.tensor import Tensor
from .collectives import Task, fill, in_group, place_in
from .group import Group
from .primitives import run_pending

PATIENCE_MS = 30 * 60 * 1000
_counts: dict[tuple[int, int, int], Iterator[int]] = collections.defaultdict(itertools.count)


def _next_key(group: Group, source: int, target: int) -> str:
    for rank in (source, target):
        place_in(group, rank)
    require(source != target, f"rank {source} cannot send to itself")
    return f"paddle_jax/{group.id}/{source}/{target}/{next(_counts[group.id, source, target])}"


def _post(item: Any, target: int, group: Group) -> None:
    run_pending()
    coordinator().key_value_set_bytes(_next_key(group, world_rank(), target), pickle.dumps(item))


def _collect(key: str) -> Any:
    run_pending()
    item = pickle.loads(coordinator().blocking_key_value_get_bytes(key, PATIENCE_MS))
    coordinator().key_value_delete(key)
    return item


@in_group
def send(tensor: Tensor, dst: int = 0, group: Any = None, sync_op: Hint[bool] = True) -> None:
    _post(tensor.numpy(), dst, group)


@in_group
def recv(tensor: Tensor, src: int = 0, group: Any = None, sync_op: bool = True) -> Task:
    """Without `sync_op`, the tensor is written by the task's `wait`."""
    key = _next_key(group, src, world_rank())
    task = Task(lambda: fill(tensor, ops.to_tensor(_collect(key), tensor.dtype)))
    if sync_op:
        task.wait()
    return task


@export
def isend(tensor: Tensor, dst: int, group: Any = None) -> Any:
    return send(tensor, dst, group, False)


@export
def irecv(tensor: Tensor, src: int | None = None, group: Any = None) -> Any:
    return recv(tensor, src, group, False)


@in_group
def send_object_list(
    object_list: list[Any], dst: Any = None, group: Any = None, dst_in_group: int | None = None
) -> None:
    _post(object_list, dst if dst_in_group is None else group.ranks[dst_in_group], group)


@in_group
def recv_object_list(
    object_list: list[Any], src: Any = None, group: Any = None, src_in_group: int | None = None
) -> None:
    object_list[:] = _collect(
        _next_key(group, src if src_in_group is None else group.ranks[src_in_group], world_rank())
    )
