"""The operators behind `geometric`: segments, and messages along a graph's edges."""

from __future__ import annotations

from typing import Any

from .. import geometric
from .. import tensor as ops
from .._core.authoring.args import as_ints
from .._core.engine.tensor import Tensor
from .table import op


@op("* X SegmentIds")
def segment_pool(x: Tensor, segment_ids: Tensor, pooltype: str = "SUM") -> Tensor:
    return getattr(geometric, f"segment_{pooltype.lower()}")(x, segment_ids)


def _with_counts(received: Tensor, dst_index: Tensor) -> tuple[Tensor, Tensor]:
    """And how many messages each row has received."""
    counts = ops.zeros(ops.shape(received)[:1], "int32")
    return received, ops.index_add(counts, dst_index, 0, ops.ones_like(dst_index, "int32"))


@op("graph_send_recv X Src_index Dst_index Out_size=out_size -> Out Dst_count", shown=1)
def send_u_recv(
    x: Tensor, src_index: Tensor, dst_index: Tensor, reduce_op: str = "SUM", out_size: Any = (0,)
) -> tuple[Tensor, Tensor]:
    found = geometric.send_u_recv(x, src_index, dst_index, reduce_op, as_ints(out_size)[0])
    return _with_counts(found, dst_index)


@op("graph_send_ue_recv X Y Src_index Dst_index Out_size=out_size -> Out Dst_count", shown=1)
def send_ue_recv(
    x: Tensor,
    y: Tensor,
    src_index: Tensor,
    dst_index: Tensor,
    message_op: str = "ADD",
    reduce_op: str = "SUM",
    out_size: Any = (0,),
) -> tuple[Tensor, Tensor]:
    found = geometric.send_ue_recv(
        x, y, src_index, dst_index, message_op.lower(), reduce_op, as_ints(out_size)[0]
    )
    return _with_counts(found, dst_index)


@op("graph_send_uv x y src_index dst_index -> out")
def send_uv(
    x: Tensor, y: Tensor, src_index: Tensor, dst_index: Tensor, message_op: str = "ADD"
) -> Tensor:
    return geometric.send_uv(x, y, src_index, dst_index, message_op.lower())
