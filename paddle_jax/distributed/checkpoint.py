"""Sharded checkpoints, through Orbax. They need the `orbax` extra, and load on any mesh."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import numpy as np

from .._core.base.errors import require, unsupported
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.ranks import world_rank
from .._core.base.residence import on_device
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.writes import set_state
from .checkpoint_folders import checkpoints_in, commit, number_for
from .communication.collectives import barrier
from .communication.group import Group, _get_global_group
from .communication.primitives import gathered_objects


@export
@dataclass
class ShardedWeight:
    """A rank's own block of a larger tensor."""

    key: str
    local_tensor: Tensor
    local_shape: tuple[int, ...]
    global_shape: tuple[int, ...]
    global_offset: tuple[int, ...]
    is_flattened: bool = False
    flattened_range: slice | None = None

    def window(self) -> tuple[slice, ...]:
        if self.is_flattened:
            raise unsupported("a flattened ShardedWeight", "give the block in its own shape")
        return tuple(
            slice(start, start + size)
            for start, size in zip(self.global_offset, self.local_shape, strict=True)
        )


ShardedStateDict = dict[str, ShardedWeight]
__all__ += ["ShardedStateDict"]  # type: ignore[name-defined]  # noqa: F821


@export
def shard_weight(key: str, weight: Tensor, axis: int, group: Group) -> ShardedWeight:
    """`weight` as this rank's share of a tensor that the group splits along `axis`."""
    along = np.arange(weight.ndim) == axis
    return ShardedWeight(
        key,
        weight,
        tuple(weight.shape),
        tuple(np.where(along, group.nranks, 1) * weight.shape),
        tuple(along * group.rank * weight.shape),
    )


@export
def build_sharded_state_dict(
    state_dict: Mapping[str, Tensor], shard_rules: Mapping[str, int] | None = None, prefix: str = ""
) -> ShardedStateDict:
    """`shard_rules` has the axis of each tensor that the tensor-parallel group splits."""
    from .fleet import get_hybrid_communicate_group

    rules = shard_rules or {}
    return {
        prefix + key: shard_weight(
            prefix + key,
            tensor,
            rules.get(key, -1),
            get_hybrid_communicate_group().get_model_parallel_group()
            if key in rules
            else Group([world_rank()], 0),
        )
        for key, tensor in state_dict.items()
    }


def _leaves(state_dict: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """Each entry's path, and the dict and the key under which it lies."""
    for key, value in state_dict.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", state_dict, key


def _block(name: str, value: Any) -> Any:
    is_split = isinstance(value, Tensor) and hasattr(value, "split_group")
    return shard_weight(name, value, value.split_axis, value.split_group) if is_split else value


def _whole(value: Any) -> Any:
    if isinstance(value, ShardedWeight):
        whole = np.zeros(value.global_shape, value.local_tensor.dtype.np)
        for window, part in gathered_objects(
            (value.window(), np.asarray(value.local_tensor._array())), _get_global_group()
        ):
            whole[window] = part
        return whole
    array = value._array()
    return array if isinstance(array, jax.Array) and len(array.devices()) > 1 else np.asarray(array)


def _refuse(function: str, **options: Any) -> None:
    for name, value in options.items():
        if value:
            raise unsupported(
                f"{function}({name}=...)", "Orbax writes one checkpoint from every rank"
            )


@export
def save_state_dict(
    state_dict: Mapping[str, Any],
    path: str,
    process_group: Any = None,
    coordinator_rank: int = 0,
    unique_id: int | None = None,
    async_save: Hint[bool] = False,
    safetensors: bool = False,
    save_replicas: bool = False,
) -> None:
    """Write a checkpoint to the folder. Those that are saved with a `unique_id` are all kept.

    One without replaces the last such one, which stays until the new one is whole.
    """
    import orbax.checkpoint as ocp

    _refuse(
        "save_state_dict",
        process_group=process_group,
        coordinator_rank=coordinator_rank,
        safetensors=safetensors,
        save_replicas=save_replicas,
    )
    values = {name: _block(name, holder[key]) for name, holder, key in _leaves(state_dict)}
    arrays = {
        name: _whole(value)
        for name, value in values.items()
        if isinstance(value, Tensor | ShardedWeight)
    }
    plain = {name: value for name, value in values.items() if name not in arrays}
    folder = Path(path).resolve()
    number = number_for(folder, unique_id)
    # Orbax's CheckpointManager would take the user's numbered folders for steps, and delete them.
    [token, *_] = gathered_objects(secrets.token_hex(4), _get_global_group())
    draft = folder / f".saving-{token}"
    described = {"names": list(arrays), "values": plain, "rolling": unique_id is None}
    with jax.enable_x64(True), ocp.Checkpointer(ocp.CompositeCheckpointHandler()) as writer:
        writer.save(
            draft,
            ocp.args.Composite(
                arrays=ocp.args.PyTreeSave(arrays), plain=ocp.args.JsonSave(described)
            ),
        )
    if world_rank() == 0:
        commit(draft, number)
    barrier()


def _read(
    path: str, unique_id: int | None, shardings: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The entries that `shardings` names, or all. One without a sharding comes as NumPy data."""
    import orbax.checkpoint as ocp

    folder = Path(path).resolve()
    require(folder.is_dir(), f"there is no checkpoint folder {path}", FileNotFoundError)
    found = checkpoints_in(folder)
    number = max(found, default=-1) if unique_id is None else unique_id
    require(
        number in found,
        f"{path} has no checkpoint of paddle_jax{f' numbered {number}' * (number >= 0)}",
        FileNotFoundError,
    )
    wanted = {
        name: ocp.ArrayRestoreArgs(sharding=sharding)
        if (sharding := (shardings or {}).get(name))
        else ocp.RestoreArgs(restore_type=np.ndarray)
        for name in found[number]["names"]
    }
    with jax.enable_x64(True), ocp.Checkpointer(ocp.CompositeCheckpointHandler()) as reader:
        saved = reader.restore(
            folder / str(number),
            ocp.args.Composite(arrays=ocp.args.PyTreeRestore(restore_args=wanted)),
        )
    return {**saved["arrays"], **found[number]["values"]}


@export
def load_state_dict(
    state_dict: Mapping[str, Any],
    path: str,
    process_group: Any = None,
    coordinator_rank: Hint[int] = 0,
    unique_id: int | None = None,
    offload: Hint[bool] = False,
    mw_name_compatibility: Hint[bool] = True,
    aoa_config: Any = None,
    safetensors: bool = False,
    worker_groups: Any = None,
    comm_method: Hint[str] = "broadcast",
) -> None:
    """Fill the tensors, each in the layout that it has. If one does not fit, none changes."""
    _refuse(
        "load_state_dict",
        process_group=process_group,
        aoa_config=aoa_config,
        safetensors=safetensors,
        worker_groups=worker_groups,
    )
    entries = list(_leaves(state_dict))
    targets = {name: _block(name, holder[key]) for name, holder, key in entries}
    saved = _read(
        path,
        unique_id,
        {
            name: each._array().sharding
            for name, each in targets.items()
            if isinstance(each, Tensor) and each.is_dist()
        },
    )
    require(
        targets.keys() <= saved.keys(),
        f"the checkpoint lacks {sorted(targets.keys() - saved.keys())}",
        KeyError,
    )
    for name, target in targets.items():
        shape = getattr(target, "global_shape", getattr(target, "shape", None))
        require(
            shape is None or tuple(shape) == saved[name].shape,
            f"{name} has shape {shape}, but the checkpoint's has {np.shape(saved[name])}",
        )
    for name, holder, key in entries:
        target, value = targets[name], saved[name]
        if isinstance(target, ShardedWeight):
            value, target = value[target.window()], target.local_tensor
        if isinstance(target, Tensor):
            set_state(
                target,
                wrap(value if isinstance(value, jax.Array) else on_device(value)).astype(
                    target.dtype
                ),
            )
        else:
            holder[key] = value


@export
def load_merged_state_dict(
    path: str,
    prefix: str | None = None,
    unique_id: int | None = None,
    offload: Hint[bool] = False,
    aoa_config: Any = None,
    safetensors: bool = False,
) -> dict[str, Any]:
    """Every entry whose name starts with `prefix`, whole."""
    _refuse("load_merged_state_dict", aoa_config=aoa_config, safetensors=safetensors)
    return {
        name: wrap(on_device(value)) if isinstance(value, np.ndarray) else value
        for name, value in _read(path, unique_id).items()
        if name.startswith(prefix or "")
    }
