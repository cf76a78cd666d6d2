"""Joining a job, and questions about it."""

from __future__ import annotations

import os
from typing import Any

from .._core.base.errors import unsupported
from .._core.base.namespace import export
from .._core.base.place import current_place
from .._core.base.ranks import connect, world_rank, world_size
from .communication import group as groups


@export
class ParallelEnv:
    """This process's place in the job."""

    def __init__(self) -> None:
        self.rank = self.local_rank = world_rank()
        self.world_size = self.nranks = world_size()
        self.device_id = self.dev_id = 0  # JAX shows a rank its own device only.
        self.current_endpoint = os.environ.get("PADDLE_CURRENT_ENDPOINT", "")
        self.trainer_endpoints = os.environ.get("PADDLE_TRAINER_ENDPOINTS", "").split(",")

    @property
    def device_type(self) -> str:
        return current_place().kind


@export
def init_parallel_env(nccl_config: Any = None) -> groups.Group:
    """Make the group of all ranks. A process on its own is a group of one."""
    if nccl_config is not None:
        raise unsupported("init_parallel_env(nccl_config=...)", "XLA configures NCCL")
    connect()
    return groups.registry.setdefault(0, groups.Group(range(world_size()), 0))


@export
def get_rank(group: groups.Group | None = None) -> int:
    return world_rank() if group is None else group.rank


@export
def get_world_size(group: groups.Group | None = None) -> int:
    return world_size() if group is None else group.nranks


def in_auto_parallel_align_mode() -> bool:
    """Paddle's mode for comparing its kinds of parallelism bit by bit, which is never on here."""
    return False
