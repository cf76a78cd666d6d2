"""Groups of ranks, each a JAX mesh with one device from each process."""

from __future__ import annotations

import datetime
import functools
import itertools
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import jax

from ..._core.base.errors import require, unsupported
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.base.place import current_place
from ..._core.base.ranks import world_rank, world_size
from ..._core.engine.op import Op

AXIS = "ranks"


def _on_each_rank(op: Op, mesh: jax.sharding.Mesh) -> Any:
    return jax.jit(
        jax.shard_map(op.trace, mesh=mesh, in_specs=jax.P(), out_specs=jax.P(), check_vma=False)
    )


class Group:
    def __init__(self, ranks: Iterable[int], id: int) -> None:
        self.ranks, self.id, self.name = list(ranks), id, f"_default_pg{id or ''}"
        self.rank = self.get_group_rank(world_rank())
        self.nranks = self.world_size = len(self.ranks) if self.rank >= 0 else -1

    def get_group_rank(self, rank: int) -> int:
        return self.ranks.index(rank) if rank in self.ranks else -1

    def is_member(self) -> bool:
        return self.rank >= 0

    @property
    def backend(self) -> str:
        return {"cpu": "GLOO", "gpu": "NCCL"}.get(current_place().kind, "XLA")

    @functools.cached_property
    def _everywhere(self) -> jax.sharding.NamedSharding:
        devices = [jax.local_devices(rank)[0] for rank in self.ranks]
        return jax.sharding.NamedSharding(jax.sharding.Mesh(devices, (AXIS,)), jax.P())

    def launch(self, op: Op, values: Sequence[Any]) -> Any:
        """Run the op on each member's own values, with AXIS for its collectives.

        The arrays are declared replicated although they differ, which is only a way to pass them
        without a copy: the body of a `shard_map` sees the local ones.
        """
        sharding, device = self._everywhere, jax.local_devices()[0]

        def spread_out(value: Any) -> Any:
            local = jax.device_put(value, device)
            return jax.make_array_from_single_device_arrays(local.shape, sharding, [local])

        return jax.tree.map(
            lambda array: array.addressable_data(0),
            op.derived(_on_each_rank, sharding.mesh)(*jax.tree.map(spread_out, list(values))),
        )

    def __repr__(self) -> str:
        return (
            f"rank: {self.rank}, nranks: {self.nranks}, id: {self.id}, ranks: "
            f"{', '.join(map(str, self.ranks))}"
        )


registry: dict[int, Group] = {}
_suspended: set[int] = set()
_ids = itertools.count(1)


def _get_global_group() -> Group:
    require(
        0 in registry or world_size() == 1,
        "call paddle.distributed.init_parallel_env() first",
        RuntimeError,
    )
    return registry.get(0) or Group([0], 0)


def member_of(group: Group | None) -> Group | None:
    """The group meant; None, with a warning, if this rank is outside it."""
    group = group or _get_global_group()
    require(
        group.id not in _suspended,
        f"group {group.name} is shut down: call restart_process_group() first",
        RuntimeError,
    )
    if not group.is_member():
        warnings.warn(f"rank {world_rank()} is not in group {group.name}", stacklevel=3)
    return group if group.is_member() else None


@export
def new_group(
    ranks: Sequence[int] | None = None,
    backend: Hint[str | None] = None,
    timeout: Hint[datetime.timedelta] = datetime.timedelta(seconds=1800),
    nccl_comm_init_option: Hint[int] = 0,
    nccl_config: Any = None,
) -> Group:
    """A group of some ranks. Every rank must make the same groups, in the same order."""
    if nccl_config is not None:
        raise unsupported("new_group(nccl_config=...)", "XLA configures NCCL")
    chosen = _get_global_group().ranks if ranks is None else sorted(map(int, ranks))
    require(
        set(chosen) <= set(range(world_size())),
        f"the job has {world_size()} ranks, so {chosen} cannot be a group",
    )
    group = Group(chosen, next(_ids))
    registry[group.id] = group
    return group


@export
def get_group(id: int = 0) -> Group | None:
    return registry.get(id)


@export
def get_backend(group: Group | None = None) -> str:
    return (group or _get_global_group()).backend


@export
def is_initialized() -> bool:
    return 0 in registry


@export
def is_available() -> bool:
    return True


@export
def destroy_process_group(group: Group | None = None) -> None:
    """Forget a group, or all of them."""
    for each in list(registry) if group is None or group.id == 0 else [group.id]:
        registry.pop(each, None)
        _suspended.discard(each)


@export
def shutdown_process_group(group: Group | None = None) -> None:
    """Suspend a group, or all of them. XLA keeps their connections."""
    _suspended.update([0, *registry] if group is None else [group.id])


@export
def restart_process_group(group: Group | None = None) -> None:
    """Undo `shutdown_process_group`."""
    _suspended.difference_update([0, *registry] if group is None else [group.id])
