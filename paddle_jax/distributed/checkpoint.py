"""Sharded checkpoints, through Orbax. They need the `orbax` extra, and load on any mesh."""

from __future__ import annotations

import functools
import json
import secrets
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import jax
import numpy as np
from safetensors import safe_open

from .._core.base.errors import require, unsupported
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.ranks import world_rank
from .._core.base.residence import resident
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.writes import set_state
from .checkpoint_folders import checkpoints_in, commit, number_for
from .communication.collectives import barrier
from .communication.group import _get_global_group
from .communication.primitives import gathered_objects
from .rearrangement import Lazy, rearranged
from .sharded_weights import ShardedWeight, as_block, block_count, whole


def _leaves(state_dict: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """Each entry's path, and the dict and the key under which it lies."""
    for key, value in state_dict.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", state_dict, key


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
    values = {name: as_block(name, holder[key]) for name, holder, key in _leaves(state_dict)}
    arrays = {
        name: whole(value)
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
    described["blocks"] = {name: block_count(values[name]) for name in arrays}
    json.dumps(described)  # A value that it cannot hold fails before anything is written.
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
    path: str, unique_id: int | None, shardings: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, int]]:
    """The entries, as NumPy data but for those with a sharding, and their `block_count`s."""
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
        if (sharding := shardings.get(name))
        else ocp.RestoreArgs(restore_type=np.ndarray)
        for name in found[number]["names"]
    }
    with jax.enable_x64(True), ocp.Checkpointer(ocp.CompositeCheckpointHandler()) as reader:
        saved = reader.restore(
            folder / str(number),
            ocp.args.Composite(arrays=ocp.args.PyTreeRestore(restore_args=wanted)),
        )
    return {**saved["arrays"], **found[number]["values"]}, found[number].get("blocks", {})


def _safetensors_in(folder: Path) -> dict[str, Lazy]:
    """The tensors of a Hugging Face checkpoint, which may be in several files."""
    if any(each.stem.isdigit() for each in folder.glob("*.metadata")):
        raise unsupported(f"loading {folder}", "it holds the shards of Paddle's own ranks")
    found: dict[str, Lazy] = {}
    for path in sorted(folder.glob("*.safetensors")):
        file = safe_open(path, "np")
        repeated = found.keys() & file.keys()
        require(not repeated, f"{path} repeats {sorted(repeated)[:3]} of another file", ValueError)
        found |= {name: functools.partial(file.get_tensor, name) for name in file.keys()}  # noqa: SIM118
    require(found, f"there are no .safetensors files in {folder}", FileNotFoundError)
    return found


def _entries(
    path: str,
    unique_id: int | None,
    safetensors: bool,
    aoa_config: Mapping[str, Any] | None,
    targets: Mapping[str, Any] | None = None,
) -> Mapping[str, Lazy | None]:
    """What the checkpoint has for `targets`, or all of it."""
    blocks: dict[str, int] = {}
    if safetensors:
        found = _safetensors_in(Path(path))
    else:
        shardings = {
            name: each._array().sharding
            for name, each in (targets or {}).items()
            if isinstance(each, Tensor) and each.is_dist() and not aoa_config
        }
        values, blocks = _read(path, unique_id, shardings)
        found = {name: functools.partial(values.get, name) for name in values}
    wanted = None if targets is None else {name: block_count(e) for name, e in targets.items()}
    return rearranged(aoa_config or {}, found, blocks, wanted)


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
    """Fill the tensors, each in the layout that it has. If one does not fit, none changes.

    With `safetensors`, the folder is a Hugging Face checkpoint. `aoa_config` maps its names.
    """
    _refuse("load_state_dict", process_group=process_group, worker_groups=worker_groups)
    entries = list(_leaves(state_dict))
    targets = {name: as_block(name, holder[key]) for name, holder, key in entries}
    found = _entries(path, unique_id, safetensors, aoa_config, targets)
    require(
        targets.keys() <= found.keys(),
        f"the checkpoint lacks {sorted(targets.keys() - found.keys())}",
        KeyError,
    )
    saved = {name: read() for name in targets if (read := found[name]) is not None}
    for name in saved:
        target = targets[name]
        shape = getattr(target, "global_shape", getattr(target, "shape", None))
        require(
            shape is None or tuple(shape) == saved[name].shape,
            f"{name} has shape {shape}, but the checkpoint's has {np.shape(saved[name])}",
        )
    for name, holder, key in (each for each in entries if each[0] in saved):
        target, value = targets[name], saved.pop(name)
        if isinstance(target, ShardedWeight):
            value, target = value[target.window()], target.local_tensor
        if isinstance(target, Tensor):
            set_state(
                target,
                wrap(
                    value
                    if isinstance(value, jax.Array)
                    else resident(np.asarray(value, order="C"))
                ).astype(target.dtype),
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
    found = _entries(path, unique_id, safetensors, aoa_config).items()
    values = {name: read() for name, read in found if read and name.startswith(prefix or "")}
    return {
        name: wrap(resident(np.asarray(value, order="C")))
        if isinstance(value, np.ndarray)
        else value
        for name, value in values.items()
    }
