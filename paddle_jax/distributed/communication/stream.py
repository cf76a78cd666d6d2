"""The collectives with `use_calc_stream`. XLA orders them with the computation either way."""

from __future__ import annotations

from typing import Any

from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from . import collectives, messages
from .primitives import ReduceOp


@export
def all_gather(
    tensor_or_tensor_list: Any,
    tensor: Tensor,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return collectives.all_gather(tensor_or_tensor_list, tensor, group)


@export
def all_reduce(
    tensor: Tensor,
    op: int = ReduceOp.SUM,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return collectives.all_reduce(tensor, op, group)


@export
def alltoall(
    out_tensor_or_tensor_list: Any,
    in_tensor_or_tensor_list: Any,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return collectives.alltoall(out_tensor_or_tensor_list, in_tensor_or_tensor_list, group)


@export
def alltoall_single(
    out_tensor: Tensor,
    in_tensor: Tensor,
    out_split_sizes: Any = None,
    in_split_sizes: Any = None,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return collectives.alltoall_single(
        out_tensor, in_tensor, in_split_sizes, out_split_sizes, group
    )


@export
def broadcast(
    tensor: Tensor,
    src: int,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return collectives.broadcast(tensor, src, group)


@export
def gather(
    tensor: Tensor,
    gather_list: Any = None,
    dst: int = 0,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return collectives.gather(tensor, gather_list, dst, group)


@export
def recv(
    tensor: Tensor,
    src: int = 0,
    group: Any = None,
    sync_op: bool = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return messages.recv(tensor, src, group, sync_op)


@export
def reduce(
    tensor: Tensor,
    dst: int = 0,
    op: int = ReduceOp.SUM,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return collectives.reduce(tensor, dst, op, group)


@export
def reduce_scatter(
    tensor: Tensor,
    tensor_or_tensor_list: Any,
    op: int = ReduceOp.SUM,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return collectives.reduce_scatter(tensor, tensor_or_tensor_list, op, group)


@export
def scatter(
    tensor: Tensor,
    tensor_or_tensor_list: Any = None,
    src: int = 0,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return collectives.scatter(tensor, tensor_or_tensor_list, src, group)


@export
def send(
    tensor: Tensor,
    dst: int = 0,
    group: Any = None,
    sync_op: Hint[bool] = True,
    use_calc_stream: Hint[bool] = False,
) -> Any:
    return messages.send(tensor, dst, group)
