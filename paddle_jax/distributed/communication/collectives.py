"""Paddle's collectives, which write to their arguments. Ranks are those of the whole job."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from ... import tensor as ops
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.engine.state import tracking
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state
from .group import Group, member_of
from .primitives import ReduceOp, gathered, gathered_objects, reduced, run_pending

__all__ = ["ReduceOp"]


class Task:
    """What a call with `sync_op=False` returns."""

    def __init__(self, finish: Callable[[], None] | None = None) -> None:
        self._finish = finish

    def wait(self, timeout: Hint[Any] = None) -> bool:
        finish, self._finish = self._finish, None
        if finish is not None:
            finish()
        return True

    def is_completed(self) -> bool:
        return self._finish is None


def _get_reduce_op(reduce_op: int, func_name: Hint[str] = "") -> int:
    return reduce_op


def in_group(function: Callable[..., Any]) -> Callable[..., Any]:
    """Export a collective, which gets its `group` settled and is skipped outside that."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def collective(*args: Any, **kwargs: Any) -> Task | None:
        call = signature.bind(*args, **kwargs).arguments
        call["group"] = member_of(call.get("group"))
        with tracking(False):
            return None if call["group"] is None else function(**call) or Task()

    return export(collective)


def place_in(group: Group, rank: int) -> int:
    require(
        rank in group.ranks, f"rank {rank} is not in the group of {group.ranks}", AssertionError
    )
    return group.ranks.index(rank)


def fill(target: Tensor, source: Tensor) -> None:
    require(
        target.size in (source.size, 0),
        f"the output has shape {target.shape}, but the result has {source.shape}",
    )
    set_state(target, source.reshape(target.shape) if target.size else source)


def _fill_all(targets: Any, stacked: Tensor) -> None:
    """The rows go to one Tensor, to those of a list, or to the end of an empty list."""
    if isinstance(targets, Tensor):
        fill(targets, stacked)
    elif len(targets) == len(stacked):
        for target, row in zip(targets, stacked.unbind(), strict=True):
            fill(target, row)
    else:
        targets += [each.clone() for each in stacked.unbind()]


def _rows(parts: Any, group: Group) -> Tensor:
    """A list with a Tensor for each member, or one Tensor to split among them, as rows."""
    require(
        len(parts) % group.nranks == 0 if isinstance(parts, Tensor) else len(parts) == group.nranks,
        f"{len(parts)} parts cannot go to {group.nranks} ranks",
    )
    return parts.unflatten(0, [group.nranks, -1]) if isinstance(parts, Tensor) else ops.stack(parts)


def _from_one(tensor: Tensor, src: int, group: Group) -> Tensor:
    return reduced(
        [tensor if place_in(group, src) == group.rank else ops.zeros_like(tensor)], group
    )[0]


@in_group
def all_reduce(
    tensor: Tensor, op: int = ReduceOp.SUM, group: Any = None, sync_op: Hint[bool] = True
) -> None:
    """Give every rank the reduction of all their tensors."""
    set_state(tensor, reduced([tensor], group, op)[0])
    run_pending()


@in_group
def reduce(
    tensor: Tensor, dst: int, op: int = ReduceOp.SUM, group: Any = None, sync_op: Hint[bool] = True
) -> None:
    """Give `dst` the reduction of all the tensors."""
    [total] = reduced([tensor], group, op)
    run_pending()
    if place_in(group, dst) == group.rank:
        set_state(tensor, total)


@in_group
def broadcast(tensor: Tensor, src: int, group: Any = None, sync_op: Hint[bool] = True) -> None:
    """Give every rank the tensor of `src`."""
    set_state(tensor, _from_one(tensor, src, group))
    run_pending()


@in_group
def all_gather(
    tensor_list: Any, tensor: Tensor, group: Any = None, sync_op: Hint[bool] = True
) -> None:
    """Give every rank all their tensors."""
    _fill_all(tensor_list, gathered(tensor, group))


@in_group
def gather(
    tensor: Tensor,
    gather_list: Any = None,
    dst: int = 0,
    group: Any = None,
    sync_op: Hint[bool] = True,
) -> None:
    """Give `dst` all the tensors."""
    stacked = gathered(tensor, group)
    if place_in(group, dst) == group.rank:
        require(gather_list is not None, "the rank that gathers needs a gather_list")
        _fill_all(gather_list, stacked)


@in_group
def scatter(
    tensor: Tensor,
    tensor_list: Any = None,
    src: int = 0,
    group: Any = None,
    sync_op: Hint[bool] = True,
) -> None:
    """Give each rank its tensor from the list of `src`."""
    rows = (
        _rows(tensor_list, group).reshape([group.nranks, *tensor.shape])
        if place_in(group, src) == group.rank
        else ops.stack([tensor] * group.nranks)
    )
    fill(tensor, _from_one(rows, src, group)[group.rank])
    run_pending()


@in_group
def reduce_scatter(
    tensor: Tensor,
    tensor_list: Any,
    op: int = ReduceOp.SUM,
    group: Any = None,
    sync_op: Hint[bool] = True,
) -> None:
    """Give each rank the reduction of its tensors in all the lists."""
    fill(tensor, reduced([_rows(tensor_list, group)], group, op)[0][group.rank])
    run_pending()


@in_group
def alltoall(
    out_tensor_list: Any, in_tensor_list: Any, group: Any = None, sync_op: Hint[bool] = True
) -> None:
    """Give each rank its tensor from every list."""
    _fill_all(out_tensor_list, gathered(_rows(in_tensor_list, group), group)[:, group.rank])


@in_group
def alltoall_single(
    out_tensor: Tensor,
    in_tensor: Tensor,
    in_split_sizes: Any = None,
    out_split_sizes: Any = None,
    group: Any = None,
    sync_op: Hint[bool] = True,
) -> None:
    """`alltoall` of the rows of one tensor, in equal parts or in parts of these sizes."""
    if not in_split_sizes and not out_split_sizes:
        alltoall(out_tensor, in_tensor, group)
        return
    everyone = gathered_objects(
        [each.numpy() for each in in_tensor.split(in_split_sizes or group.nranks)], group
    )
    fill(
        out_tensor,
        ops.to_tensor(np.concatenate([parts[group.rank] for parts in everyone]), in_tensor.dtype),
    )


@in_group
def barrier(group: Any = None) -> None:
    """Wait for every rank."""
    gathered(ops.zeros([]), group)


@export
def wait(tensor: Tensor, group: Hint[Any] = None, use_calc_stream: Hint[bool] = True) -> None:
    """Wait until the tensor has been computed."""
    jax.block_until_ready(tensor._array())


@in_group
def all_gather_object(object_list: list[Any], obj: Any, group: Any = None) -> None:
    """Give every rank all their objects, which are pickled."""
    object_list[:] = gathered_objects(obj, group)


@in_group
def broadcast_object_list(object_list: list[Any], src: int, group: Any = None) -> None:
    """Give every rank the objects of `src`."""
    source = place_in(group, src)
    object_list[:] = gathered_objects(object_list if source == group.rank else None, group)[source]


@in_group
def scatter_object_list(
    out_object_list: list[Any], in_object_list: Any = None, src: int = 0, group: Any = None
) -> None:
    """Give each rank its object from the list of `src`."""
    source = place_in(group, src)
    out_object_list[:] = [
        gathered_objects(in_object_list if source == group.rank else None, group)[source][
            group.rank
        ]
    ]
