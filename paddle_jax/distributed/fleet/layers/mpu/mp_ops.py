"""`paddle.distributed.split`, and the exchanges under Paddle's path for them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ....._core.authoring.args import Name, one_of
from ....._core.base.errors import require
from ....._core.engine.tensor import Tensor
from ....communication.group import _get_global_group
from . import layers
from .exchanges import _c_concat, _c_identity, _c_split, _mp_allreduce

__all__ = ["_c_concat", "_c_identity", "_c_split", "_mp_allreduce", "split"]


def split(
    x: Tensor,
    size: Sequence[int],
    operation: str,
    axis: int = 0,
    num_partitions: int = 1,
    gather_out: bool = True,
    weight_attr: Any = None,
    bias_attr: Any = None,
    name: Name = None,
) -> Tensor:
    """A new linear map or embedding, split among all the ranks, applied to `x`."""
    group = _get_global_group()
    require(
        num_partitions == group.nranks,
        f"num_partitions must be the number of ranks, {group.nranks}",
        AssertionError,
    )
    layer: Any
    if one_of(operation, ("linear", "embedding"), "operation") == "embedding":
        layer = layers.VocabParallelEmbedding(size[0], size[1], weight_attr, group)
    elif axis == 0:
        layer = layers.RowParallelLinear(
            size[0],
            size[1],
            weight_attr,
            bias_attr is not False,
            x.shape[-1] != size[0],
            mp_group=group,
        )
    else:
        layer = layers.ColumnParallelLinear(
            size[0], size[1], weight_attr, bias_attr is not False, gather_out, mp_group=group
        )
    return layer(x)
