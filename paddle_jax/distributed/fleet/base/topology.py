"""Ranks as a grid, with a group along each of its axes."""

from __future__ import annotations

import collections
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...._core.base.errors import require
from ...._core.base.hints import Hint
from ...._core.base.ranks import world_rank, world_size
from ...communication.group import Group, new_group


class ParallelMode:
    DATA_PARALLEL, TENSOR_PARALLEL, PIPELINE_PARALLEL, SHARDING_PARALLEL, SEGMENT_PARALLEL = range(
        5
    )


class CommunicateTopology:
    def __init__(
        self,
        hybrid_group_names: Sequence[str] = ["data", "pipe", "sharding", "sep", "context", "model"],
        dims: Sequence[int] = [1, 1, 1, 1, 1, 1],
    ) -> None:
        self._names, self._grid = list(hybrid_group_names), np.arange(math.prod(dims)).reshape(dims)

    def get_hybrid_group_names(self) -> list[str]:
        return self._names

    def get_dim(self, axis_name: str) -> int:
        return (
            int(self._grid.shape[self._names.index(axis_name)]) if axis_name in self._names else 1
        )

    get_dim_size = get_dim

    def world_size(self) -> int:
        return int(self._grid.size)

    def get_rank(self, **args: int) -> int:
        require(
            args.keys() == set(self._names),
            f"get_rank takes {list(self._names)}, got {list(args)}",
            AssertionError,
        )
        return int(self._grid[tuple(args[name] for name in self._names)])

    def get_coord(self, rank: int) -> Any:
        return collections.namedtuple("Coordinate", self._names)(
            *np.argwhere(self._grid == rank)[0].tolist()
        )

    def get_axis_list(self, axis_name: str, index: int) -> list[int]:
        return self._grid.take(index, self._names.index(axis_name)).ravel().tolist()

    def get_fused_ranks(self, fused_axis: Sequence[str]) -> list[list[int]]:
        """The groups that span these axes."""
        axes = [self._names.index(name) for name in fused_axis if name in self._names]
        moved = np.moveaxis(self._grid, axes, range(-len(axes), 0))
        return moved.reshape(-1, math.prod(map(self.get_dim, fused_axis))).tolist()

    def get_comm_list(self, axis_name: str) -> list[list[int]]:
        return self.get_fused_ranks([axis_name])

    def get_rank_from_stage(self, global_rank: int, **kwargs: int) -> int:
        return self.get_rank(**self.get_coord(global_rank)._asdict() | kwargs)


class HybridCommunicateGroup:
    """For each of data, model, sharding, pipe and sep: `get_NAME_parallel_group`, and its kin."""

    def __init__(self, topology: CommunicateTopology, hybrid_configs: Hint[Any] = None) -> None:
        require(
            topology.world_size() == world_size(),
            f"the degrees multiply to {topology.world_size()}, but the job has {world_size()} "
            "ranks",
            AssertionError,
        )
        self._topology, self.global_rank, self.nranks = topology, world_rank(), world_size()
        for axis in ("data", "model", "sharding", "pipe", "sep"):
            group = self._own_group(axis)
            answers = {
                "group": group,
                "rank": group.rank,
                "world_size": group.nranks,
                "group_src_rank": group.ranks[0],
            }
            vars(self).update(
                {f"get_{axis}_parallel_{name}": partial(answers.get, name) for name in answers}
            )
        self.replicas = self._own_group("data", "sharding")
        """The ranks that hold the same weights and see different data."""
        current[:] = [self]

    def _own_group(self, *axes: str) -> Group:
        groups = list(map(new_group, self._topology.get_fused_ranks(axes)))
        return next(each for each in groups if each.is_member())

    def topology(self) -> CommunicateTopology:
        return self._topology

    def get_global_rank(self) -> int:
        return self.global_rank

    def get_stage_id(self) -> int:
        return 0

    def get_parallel_mode(self) -> int:
        if self._topology.get_dim("model") > 1:
            return ParallelMode.TENSOR_PARALLEL
        return (
            ParallelMode.SHARDING_PARALLEL
            if self._topology.get_dim("sharding") > 1
            else ParallelMode.DATA_PARALLEL
        )


current: list[HybridCommunicateGroup] = []


def get_hybrid_communicate_group() -> Any:
    require(current, "call fleet.init first", AssertionError)
    return current[0]
