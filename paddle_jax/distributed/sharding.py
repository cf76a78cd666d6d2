"""Splitting an optimizer's state among processes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from .. import nn
from .. import tensor as ops
from .._checkpoints import save
from .._core.authoring.args import one_of
from .._core.base.errors import unsupported
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.engine.writes import set_state
from .communication.group import Group, _get_global_group
from .communication.primitives import gathered_objects, reduced
from .parallel import DataParallel, copy_from_first


def partition(optimizer: Any, group: Group) -> Any:
    """Let each rank update, and hold the state of, its own share of the parameters."""
    if group.nranks == 1:
        return optimizer
    loads, mine = [0] * group.nranks, set()
    for parameter in sorted(optimizer._all_parameters(), key=lambda each: -each.size):
        owner = loads.index(min(loads))
        loads[owner] += parameter.size
        if owner == group.rank:
            mine.add(parameter)
    update = optimizer._update

    def update_own(pairs: Sequence[Any], *args: Any, **kwargs: Any) -> None:
        update([pair for pair in pairs if pair[0] in mine], *args, **kwargs)
        for (parameter, _), value in zip(
            pairs,
            reduced([each if each in mine else ops.zeros_like(each) for each, _ in pairs], group),
            strict=True,
        ):
            set_state(parameter, value)

    optimizer._update = update_own
    return optimizer


@export
def group_sharded_parallel(
    model: nn.Layer,
    optimizer: Any,
    level: str,
    scaler: Any = None,
    group: Group | None = None,
    offload: bool = False,
    sync_buffers: bool = False,
    buffer_max_size: Hint[int] = 2**23,
    segment_size: Hint[int] = 2**20,
    sync_comm: Hint[bool] = False,
    dp_group: Any = None,
    exclude_layer: Hint[Any] = None,
) -> tuple[Any, Any, Any]:
    """Data parallelism with the optimizer's state split.

    "os" and "os_g" both keep whole gradients.
    """
    one_of(level, ("os", "os_g", "p_g_os"), "level")
    for name, given in {
        "level='p_g_os'": level == "p_g_os",
        "offload=True": offload,
        "dp_group=...": dp_group,
    }.items():
        if given:
            raise unsupported(
                f"group_sharded_parallel({name})", "use shard_optimizer with ShardingStage3"
            )
    group = group or _get_global_group()
    own = [] if sync_buffers else [(each, each.detach().clone()) for each in model.buffers()]
    wrapped = DataParallel(model, group=group)
    copy_from_first(model.buffers() if sync_buffers else [], group)
    for buffer, value in own:  # DataParallel has overwritten the persistable ones.
        set_state(buffer, value)
    return wrapped, partition(optimizer, group), scaler


@export
def save_group_sharded_model(model: nn.Layer, output: str, optimizer: Any = None) -> None:
    """Write model.pdmodel and model.pdopt, with every rank's share. All ranks must call it."""
    group = getattr(model, "group", None) or _get_global_group()
    shares = gathered_objects(optimizer and optimizer.state_dict(), group)
    if group.rank == 0:
        save(model.state_dict(), os.path.join(output, "model.pdmodel"))
        if optimizer is not None:
            save(
                {key: value for share in shares for key, value in share.items()},
                os.path.join(output, "model.pdopt"),
            )
