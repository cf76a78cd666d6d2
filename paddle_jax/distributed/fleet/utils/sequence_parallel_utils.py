"""Sequence parallelism: between tensor-parallel layers, ranks split the first axis."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from .... import nn
from ...._core.authoring.args import Name
from ...._core.base.errors import require
from ...._core.base.hints import Hint
from ...._core.engine.state import tracking
from ...._core.engine.tensor import Tensor
from ....nn import functional as F
from ...communication.collectives import all_reduce
from ...communication.group import is_initialized
from ..base.topology import get_hybrid_communicate_group
from ..layers.mpu.exchanges import exchange, joined, own_part, summed
from ..layers.mpu.layers import ColumnParallelLinear, RowParallelLinear

Collective = Callable[..., Tensor]


def _or_default(group: Any) -> Any:
    return group or get_hybrid_communicate_group().get_model_parallel_group()


def scatter(input: Tensor, group: Any = None) -> Tensor:
    """This rank's part of the first axis."""
    group = _or_default(group)
    require(
        input.shape[0] % group.nranks == 0,
        f"a sequence of {input.shape[0]} does not divide among {group.nranks} ranks",
        AssertionError,
    )
    return own_part(input, group, 0)


def all_gather(input: Tensor, group: Any = None) -> Tensor:
    """Every rank's part, joined along the first axis."""
    return joined(input, _or_default(group), 0)


def reduce_scatter(input: Tensor, group: Any = None) -> Tensor:
    """This rank's part of the sum over the ranks."""
    return scatter(summed(input, _or_default(group)), group)


class _WithGradient:
    """A collective, and the one that its gradient goes through."""

    def __init__(self, forth: Collective, back: Collective) -> None:
        self.forth, self.back = forth, back

    def apply(self, input: Tensor, group: Any = None) -> Tensor:
        return exchange(input, _or_default(group), self.forth, self.back)


ScatterOp, GatherOp = _WithGradient(scatter, all_gather), _WithGradient(all_gather, scatter)
AllGatherOp = _WithGradient(all_gather, reduce_scatter)
ReduceScatterOp = _WithGradient(reduce_scatter, all_gather)


def mark_as_sequence_parallel_parameter(parameter: Tensor) -> None:
    """Note that each rank's gradient of it covers only that rank's part of the sequence."""
    vars(parameter)["sequence_parallel"] = True


def is_sequence_parallel_parameter(parameter: Tensor) -> bool:
    return bool(getattr(parameter, "sequence_parallel", False))


def create_non_fused_allreduce_gradient_hook(
    param: Tensor, accumulation_steps: int
) -> Callable[[], None]:
    """A backward hook that sums the gradient over the ranks, once in `accumulation_steps`."""
    group, steps = _or_default(None), itertools.count(1)

    def hook() -> None:
        if next(steps) % accumulation_steps == 0:
            with tracking(False):
                all_reduce(getattr(param, "main_grad", param.grad), group=group)

    return hook


def register_sequence_parallel_allreduce_hooks(
    model: nn.Layer, accumulation_steps: int, fuse_sequence_parallel_allreduce: Hint[bool]
) -> None:
    """Let the marked parameters of `model` get whole gradients."""
    if accumulation_steps > 0 and is_initialized() and _or_default(None).nranks > 1:
        for each in model.parameters():
            if is_sequence_parallel_parameter(each) and not each.stop_gradient:
                each._register_backward_hook(
                    create_non_fused_allreduce_gradient_hook(each, accumulation_steps)
                )


class ColumnSequenceParallelLinear(ColumnParallelLinear):
    """From this rank's part of the sequence to its columns for the whole sequence."""

    def forward(self, x: Tensor) -> Tensor:
        require(not self.gather_output, "pass gather_output=False", AssertionError)
        return F.linear(AllGatherOp.apply(x, self.model_parallel_group), self.weight, self.bias)


class RowSequenceParallelLinear(RowParallelLinear):
    """From this rank's columns for the whole sequence to its part of the sequence."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: Any = None,
        has_bias: bool = True,
        input_is_parallel: bool = False,
        fuse_matmul_bias: Hint[bool] = False,
        mp_group: Any = None,
        name: Name = None,
    ) -> None:
        require(input_is_parallel, "pass input_is_parallel=True", AssertionError)
        super().__init__(in_features, out_features, weight_attr, has_bias, True, mp_group=mp_group)
        if self.bias is not None and self.is_mp:
            mark_as_sequence_parallel_parameter(self.bias)

    def forward(self, x: Tensor) -> Tensor:
        y = ReduceScatterOp.apply(F.linear(x, self.weight), self.model_parallel_group)
        return y if self.bias is None else y + self.bias
