"""Linear maps, embeddings and a loss, split among the tensor-parallel group."""

from __future__ import annotations

from typing import Any

from ..... import nn
from ..... import tensor as ops
from ....._core.authoring.args import Name
from ....._core.base.errors import require
from ....._core.base.hints import Hint
from ....._core.base.namespace import export
from ....._core.engine.state import tracking
from ....._core.engine.tensor import Tensor
from ....._core.engine.writes import set_state
from .....nn import functional as F
from ....communication.primitives import ReduceOp, reduced
from ...base.topology import get_hybrid_communicate_group
from .exchanges import _c_concat, _c_identity, _c_split, _mp_allreduce


class _Split(nn.Layer):
    def __init__(self, group: Any) -> None:
        super().__init__()
        self.model_parallel_group = (
            group or get_hybrid_communicate_group().get_model_parallel_group()
        )
        self.world_size, self.rank = (
            self.model_parallel_group.nranks,
            self.model_parallel_group.rank,
        )
        self.is_mp = self.world_size > 1

    def _part(self, shape: list[int], axis: int, attr: Any, is_bias: bool = False) -> Any:
        """This rank's share of a parameter that is drawn whole, so that shares differ."""
        require(
            shape[axis] % self.world_size == 0,
            f"{shape[axis]} does not divide among {self.world_size} ranks",
            AssertionError,
        )
        parameter = self.create_parameter(shape, attr, is_bias=is_bias)
        with tracking(False):
            set_state(parameter, parameter.split(self.world_size, axis)[self.rank].clone())
        vars(parameter).update(
            is_distributed=self.is_mp, split_axis=axis, split_group=self.model_parallel_group
        )
        return parameter


@export
class ColumnParallelLinear(_Split):
    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: Any = None,
        has_bias: bool | None = None,
        gather_output: bool = True,
        fuse_matmul_bias: Hint[bool] = False,
        mp_group: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__(mp_group)
        self.gather_output = gather_output
        self.weight = self._part([in_features, out_features], 1, weight_attr)
        self.bias = self._part([out_features], 0, None, True) if has_bias else None

    def forward(self, x: Tensor) -> Tensor:
        y = F.linear(_c_identity(x, self.model_parallel_group), self.weight, self.bias)
        return _c_concat(y, self.model_parallel_group) if self.gather_output else y


@export
class RowParallelLinear(_Split):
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
        super().__init__(mp_group)
        self.input_is_parallel = input_is_parallel
        self.weight = self._part([in_features, out_features], 0, weight_attr)
        self.bias = self.create_parameter([out_features], is_bias=True) if has_bias else None

    def forward(self, x: Tensor) -> Tensor:
        group = self.model_parallel_group
        y = _mp_allreduce(
            F.linear(x if self.input_is_parallel else _c_split(x, group), self.weight), group=group
        )
        return y if self.bias is None else y + self.bias


def _own(ids: Tensor, rank: int, count: int) -> tuple[Tensor, Tensor]:
    """Ids counted from this rank's first, and which of them are another rank's."""
    local = ids - rank * count
    return local.clip(0, count - 1), (local < 0) | (local >= count)


@export
class VocabParallelEmbedding(_Split):
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        weight_attr: Any = None,
        mp_group: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__(mp_group)
        self.num_embeddings = num_embeddings
        self.weight = self._part([num_embeddings, embedding_dim], 0, weight_attr)

    def forward(self, x: Tensor) -> Tensor:
        local, foreign = _own(x, self.rank, self.weight.shape[0])
        # An id that no rank has stays out of range, so that the look-up raises.
        local = ops.where((x < 0) | (x >= self.num_embeddings), x, local)
        return _mp_allreduce(
            F.embedding(local, self.weight).masked_fill(foreign.unsqueeze(-1), 0),
            group=self.model_parallel_group,
        )


@export
class ParallelCrossEntropy(_Split):
    """The loss of each sample, from logits whose classes are split."""

    def __init__(self, mp_group: Any = None, name: Name = None, ignore_index: int = -100) -> None:
        super().__init__(mp_group)
        self.ignore_index = ignore_index

    def forward(self, input: Tensor, label: Tensor) -> Tensor:
        group, label = self.model_parallel_group, label.reshape([*input.shape[:-1], 1])
        shifted = input - reduced([input.max(-1, keepdim=True)], group, ReduceOp.MAX)[0]
        local, foreign = _own(label, self.rank, input.shape[-1])
        parts = ops.stack(
            [
                shifted.exp().sum(-1, keepdim=True),
                shifted.take_along_axis(local, -1).masked_fill(foreign, 0),
            ]
        )
        total, chosen = _mp_allreduce(parts, group=group).unbind()
        return (total.log() - chosen).masked_fill(label == self.ignore_index, 0)
