"""A rank's own blocks of tensors that several ranks share."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import jax
import numpy as np

from .._core.base.errors import require, unsupported
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.ranks import world_rank
from .._core.base.residence import resident
from .._core.engine.tensor import Tensor, wrap
from .communication.group import Group, _get_global_group
from .communication.primitives import gathered_objects
from .rearrangement import rearranged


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


def make_replicated_sharded_weight(key: str, tensor: Tensor) -> ShardedWeight:
    return build_sharded_state_dict({key: tensor})[key]


def create_sharded_weight_with_new_local(
    new_key: str, new_local_tensor: Tensor, reference_tensor: ShardedWeight
) -> ShardedWeight:
    """Another block in the same place."""
    shape, wanted = tuple(new_local_tensor.shape), tuple(reference_tensor.local_shape)
    require(shape == wanted, f"the new block has shape {shape}, not {wanted}", ValueError)
    return replace(reference_tensor, key=new_key, local_tensor=new_local_tensor)


def as_block(name: str, value: Any) -> Any:
    is_split = isinstance(value, Tensor) and hasattr(value, "split_group")
    return shard_weight(name, value, value.split_axis, value.split_group) if is_split else value


def whole(value: Any) -> Any:
    if isinstance(value, ShardedWeight) and block_count(value) == 1:
        value = value.local_tensor
    if isinstance(value, ShardedWeight):
        joined = np.zeros(value.global_shape, value.local_tensor.dtype.np)
        for window, part in gathered_objects(
            (value.window(), np.asarray(value.local_tensor._array())), _get_global_group()
        ):
            joined[window] = part
        return joined
    array = value._array()
    return array if isinstance(array, jax.Array) and len(array.devices()) > 1 else np.asarray(array)


def block_count(value: Any) -> int:
    """Among how many ranks it is split."""
    if not isinstance(value, ShardedWeight):
        return 1
    return int(max(math.prod(value.global_shape) // max(math.prod(value.local_shape), 1), 1))


def layer_sharded_state_dict(layer: Any, structured_name_prefix: str = "") -> ShardedStateDict:
    own = layer.state_dict(structured_name_prefix="", include_sublayers=False)
    found = {
        key: block if isinstance(block := as_block(key, each.local_tensor), ShardedWeight) else each
        for key, each in build_sharded_state_dict(own, None, structured_name_prefix).items()
    }
    for name, child in layer._sub_layers.items():
        if child is not None:
            found |= child.sharded_state_dict(f"{structured_name_prefix}{name}.")
    return found


def full_param(
    sharded_state_dict: ShardedStateDict,
    aoa_config: Mapping[str, Any] | None = None,
    memory_growth_threshold: Hint[int] = 0,
    **groups: Any,
) -> Iterator[tuple[str, Tensor]]:
    """Each tensor whole, after `aoa_config`, one at a time. Every rank must go through them all."""
    if given := [name for name, value in groups.items() if value is not None]:
        raise unsupported(f"full({given[0]}=...)", "every rank gets every tensor")

    def array_of(value: ShardedWeight) -> Any:
        return np.asarray(whole(value))

    sources = {key: functools.partial(array_of, each) for key, each in sharded_state_dict.items()}
    blocks = {key: block_count(each) for key, each in sharded_state_dict.items()}
    found = rearranged(aoa_config or {}, sources, blocks)
    return (
        (key, wrap(resident(np.asarray(each(), order="C"))))
        for key, each in found.items()
        if each is not None
    )
