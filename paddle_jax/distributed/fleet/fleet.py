"""Setting a job up, and wrapping its model and optimizer."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from ... import nn
from ... import tensor as ops
from ..._core.authoring.args import one_of
from ..._core.base.errors import unsupported
from ..._core.base.hints import Hint
from ..._core.base.ranks import world_rank, world_size
from ..._core.engine.writes import set_state
from ...nn.clip import ClipGradByGlobalNorm, overwritten_by_global_norm
from ..communication.collectives import barrier
from ..communication.group import _get_global_group
from ..communication.primitives import gathered_objects, reduced
from ..environment import ParallelEnv, init_parallel_env
from ..parallel import DataParallel, copy_from_first
from ..sharding import partition
from .base import topology
from .base.distributed_strategy import DistributedStrategy
from .layers.mpu.random import model_parallel_random_seed


class PaddleCloudRoleMaker:
    """Ranks come from the launcher's variables, and all are workers."""

    def __init__(self, is_collective: bool = False, **kwargs: Any) -> None:
        self._is_collective = is_collective


class Role:
    WORKER, SERVER, HETER_WORKER, ALL, COORDINATOR = range(1, 6)


class UserDefinedRoleMaker(PaddleCloudRoleMaker):
    """The role is given, and must be what the launcher's variables say."""

    def __init__(
        self, is_collective: bool = False, init_gloo: Hint[bool] = False, **kwargs: Any
    ) -> None:
        super().__init__(is_collective)
        own = {"role": Role.WORKER, "current_id": world_rank(), "worker_num": world_size()}
        for key, value in kwargs.items():
            if key != "worker_endpoints" and value != own.get(key, []):
                raise unsupported(
                    f"{key}={value}", f"this is a worker of the launcher's, with {own}"
                )


class UtilBase:
    """Collectives of plain values."""

    def all_gather(self, input: Any, comm_world: Hint[str] = "worker") -> list[Any]:
        return gathered_objects(input, _get_global_group())

    def all_reduce(self, input: Any, mode: str = "sum", comm_world: Hint[str] = "worker") -> Any:
        return getattr(np, one_of(mode, ("sum", "max", "min"), "mode"))(self.all_gather(input), 0)

    def barrier(self, comm_world: Hint[str] = "worker") -> None:
        barrier()

    def get_file_shard(self, files: Sequence[str]) -> list[str]:
        return [
            files[at] for at in np.array_split(np.arange(len(files)), world_size())[world_rank()]
        ]

    def print_on_rank(self, message: str, rank_id: int) -> None:
        if rank_id == world_rank():
            print(message)


class _ClipAcrossRanks:
    """Clipping by the global norm, of which a split parameter's share is on other ranks."""

    def __init__(self, limit: float, group: Any) -> None:
        self.limit, self.group = limit, group

    def __call__(self, pairs: Sequence[Any]) -> list[Any]:
        counted = {
            each: gradient
            for each, gradient in pairs
            if gradient is not None and getattr(each, "need_clip", True)
        }
        if not counted:
            return list(pairs)
        squares = ops.add_n(
            [
                gradient.astype("float32").square().sum()
                / (1 if each.is_distributed else self.group.nranks)
                for each, gradient in counted.items()
            ]
        )
        factor = self.limit / reduced([squares], self.group)[0].sqrt().clip(min=self.limit)
        for each, gradient in counted.items():
            counted[each] = gradient * factor.astype(gradient.dtype)
            if overwritten_by_global_norm(each, gradient):
                set_state(gradient, counted[each])
        return [(each, counted.get(each, gradient)) for each, gradient in pairs]


class Fleet:
    def __init__(self) -> None:
        self._user_defined_strategy: Any = None

    def init(
        self,
        role_maker: Hint[Any] = None,
        is_collective: Hint[bool] = False,
        strategy: Any = None,
        log_level: Hint[Any] = "INFO",
    ) -> Self:
        """Join the job, and make the groups of `strategy.hybrid_configs`."""
        if "PADDLE_PSERVERS_IP_PORT_LIST" in os.environ:
            raise unsupported("parameter servers")
        self._user_defined_strategy = strategy or DistributedStrategy()
        degrees = {
            name: max(self._user_defined_strategy.hybrid_configs.get(f"{name}_degree", 1), 1)
            for name in ("dp", "pp", "sharding", "sep", "cp", "ep", "mp")
        }
        for name in ("pp", "sep", "cp", "ep"):
            if degrees[name] > 1:
                raise unsupported(
                    f"{name}_degree above 1",
                    "data, sharding and tensor parallelism are implemented",
                )
        init_parallel_env()
        data = (
            degrees["dp"]
            if degrees["dp"] > 1
            else max(world_size() // (degrees["sharding"] * degrees["mp"]), 1)
        )
        self._hcg = topology.HybridCommunicateGroup(
            topology.CommunicateTopology(dims=[data, 1, degrees["sharding"], 1, 1, degrees["mp"]])
        )
        seed = self._user_defined_strategy.tensor_parallel_configs["tensor_init_seed"]
        if degrees["mp"] > 1 and seed != -1:
            model_parallel_random_seed(seed)
        return self

    def distributed_model(self, model: nn.Layer) -> nn.Layer:
        groups = topology.get_hybrid_communicate_group()
        copy_from_first(
            [each for each in model.state_dict().values() if not each.is_distributed],
            groups.get_model_parallel_group(),
        )
        return (
            model
            if world_size() == 1
            else DataParallel(
                model,
                find_unused_parameters=self._user_defined_strategy.find_unused_parameters,
                group=groups.replicas,
            )
        )

    def distributed_optimizer(self, optimizer: Any, strategy: Any = None) -> Any:
        self._user_defined_strategy = strategy or self._user_defined_strategy
        groups = topology.get_hybrid_communicate_group()
        if (
            isinstance(optimizer._grad_clip, ClipGradByGlobalNorm)
            and groups.get_model_parallel_world_size() > 1
        ):
            optimizer._grad_clip = _ClipAcrossRanks(
                optimizer._grad_clip.clip_norm, groups.get_model_parallel_group()
            )
        return partition(optimizer, groups.get_sharding_parallel_group())

    def distributed_scaler(self, scaler: Any) -> Any:
        if topology.get_hybrid_communicate_group().get_model_parallel_world_size() > 1:
            raise unsupported(
                "loss scaling with tensor parallelism", "use bfloat16, which needs none"
            )
        return scaler

    def worker_index(self) -> int:
        return world_rank()

    def worker_num(self) -> int:
        return world_size()

    def local_rank(self) -> int:
        return int(os.environ.get("PADDLE_LOCAL_RANK", "0"))

    def is_first_worker(self) -> bool:
        return world_rank() == 0

    def is_worker(self) -> bool:
        return True

    def is_server(self) -> bool:
        return False

    def worker_endpoints(self, to_string: bool = False) -> Any:
        endpoints = ParallelEnv().trainer_endpoints
        return ",".join(endpoints) if to_string else endpoints

    def barrier_worker(self) -> None:
        barrier()

    def get_hybrid_communicate_group(self) -> Any:
        return topology.get_hybrid_communicate_group()
