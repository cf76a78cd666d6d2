"""Collectives with gradients, for a result that every rank of the group goes on to use alike."""

from __future__ import annotations

from typing import Any

from ..... import tensor as ops
from ....._core.base.errors import require
from ....._core.base.hints import Hint
from ....._core.engine.tensor import Tensor
from .....autograd import PyLayer
from ....communication.group import _get_global_group
from ....communication.primitives import gathered, reduced


class _Exchange(PyLayer):
    @staticmethod
    def forward(ctx: Any, x: Tensor, forth: Any, back: Any, group: Any) -> Tensor:
        ctx.back, ctx.group = back, group
        return forth(x, group)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return ctx.back(gradient, ctx.group)


def exchange(x: Tensor, group: Any, forth: Any, back: Any) -> Tensor:
    group = group or _get_global_group()
    return x if group.nranks == 1 else _Exchange.apply(x, forth, back, group)


def copied(x: Tensor, group: Hint[Any]) -> Tensor:
    return x.clone()


def summed(x: Tensor, group: Any) -> Tensor:
    return reduced([x], group)[0]


def joined(x: Tensor, group: Any, axis: int = -1) -> Tensor:
    return ops.concat(gathered(x, group).unbind(), axis)


def own_part(x: Tensor, group: Any, axis: int = -1) -> Tensor:
    return x.split(group.nranks, axis)[group.rank]


def _c_identity(
    tensor: Tensor, group: Any = None, skip_c_identity_dynamic: Hint[bool] = False
) -> Tensor:
    return exchange(tensor, group, copied, summed)


def _mp_allreduce(
    tensor: Tensor,
    op: int = 0,
    group: Any = None,
    use_calc_stream: Hint[bool] = True,
    use_model_parallel: Hint[bool] = True,
) -> Tensor:
    require(op == 0, "only the sum has a gradient")
    return exchange(tensor, group, summed, copied)


def _c_concat(tensor: Tensor, group: Any = None) -> Tensor:
    return exchange(tensor, group, joined, own_part)


def _c_split(tensor: Tensor, group: Any = None) -> Tensor:
    return exchange(tensor, group, own_part, joined)
