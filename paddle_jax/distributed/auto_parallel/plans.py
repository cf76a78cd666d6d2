"""Tensor parallelism without changing a model's code. A plan uses the mesh dimension "mp"."""

from __future__ import annotations

import enum
import fnmatch
import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ... import nn
from ..._core.authoring.api import api
from ..._core.base.errors import require, unsupported
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from .api import lay_out, reshard, shard_layer
from .mesh import ProcessMesh, Replicate, Shard, given_or_default
from .training import ShardingStage1, ShardingStage2, ShardingStage3, shard_optimizer


def _along_mp(tensor: Tensor, mesh: ProcessMesh, placement: Any) -> list[Any]:
    placements = (tensor.placements if "_layout" in vars(tensor) else None) or [
        Replicate()
    ] * mesh.ndim
    placements[mesh.axis_of("mp")] = placement
    return placements


def _first_placed(values: Any, mesh: ProcessMesh, placement: Any, swap: bool = False) -> Any:
    """A tensor, or the first of a tuple, placed along "mp", with its first two axes swapped."""
    if not isinstance(values, Tensor):
        return (_first_placed(values[0], mesh, placement, swap), *values[1:])
    values = values.swapaxes(0, 1) if swap else values
    return reshard(values, mesh, _along_mp(values, mesh, placement))


class _Splitting:
    axes: Mapping[str, int]

    def apply(
        self,
        layer: nn.Layer,
        process_mesh: ProcessMesh,
        shard_param_list: Sequence[str] | None = None,
    ) -> None:
        for name in shard_param_list or self.axes:
            if name in self.axes and (parameter := getattr(layer, name, None)) is not None:
                lay_out(
                    parameter,
                    process_mesh,
                    _along_mp(parameter, process_mesh, Shard(self.axes[name])),
                )


@export
class ColWiseParallel(_Splitting):
    """Split the columns of a Linear or an Embedding."""

    axes = {"weight": 1, "bias": 0}

    def __init__(self, gather_output: bool = False) -> None:
        self.gather_output = gather_output

    def apply(
        self,
        layer: nn.Layer,
        process_mesh: ProcessMesh,
        shard_param_list: Sequence[str] | None = None,
    ) -> None:
        super().apply(layer, process_mesh, shard_param_list)
        if self.gather_output:
            layer.register_forward_post_hook(
                lambda _, __, output: _first_placed(output, process_mesh, Replicate())
            )


@export
class RowWiseParallel(_Splitting):
    """Split the rows of a Linear or an Embedding. XLA splits the input if it is not split yet."""

    axes = {"weight": 0}

    def __init__(self, is_input_parallel: bool = True) -> None:
        self.is_input_parallel = is_input_parallel


class _Hooks:
    before: Any = None
    after: Any = None

    def apply(
        self, layer: nn.Layer, process_mesh: ProcessMesh, shard_param_list: Hint[Any] = None
    ) -> None:
        if self.before is not None:
            layer.register_forward_pre_hook(self.before(process_mesh=process_mesh))
        if self.after is not None:
            layer.register_forward_post_hook(self.after(process_mesh=process_mesh))


def _placing(placement: Any, swap: bool = False) -> Callable[..., Any]:
    """It serves as either hook: the last argument is the inputs or the outputs."""
    return lambda process_mesh: lambda *call: _first_placed(call[-1], process_mesh, placement, swap)


@export
class PrepareLayerInput(_Hooks):
    """`fn(process_mesh)` gives a hook to run before the layer."""

    def __init__(self, fn: Any = None) -> None:
        self.before = fn


@export
class PrepareLayerOutput(_Hooks):
    """`fn(process_mesh)` gives a hook to run after the layer."""

    def __init__(self, fn: Any = None) -> None:
        self.after = fn


@export
class SequenceParallelBegin(_Hooks):
    """Split the layer's output along the sequence, which `need_transpose` moves to the front."""

    def __init__(self, need_transpose: bool = True) -> None:
        self.after = _placing(Shard(0 if need_transpose else 1), need_transpose)


@export
class SequenceParallelEnd(_Hooks):
    """Undo `SequenceParallelBegin` before the layer."""

    def __init__(self, need_transpose: bool = True) -> None:
        self.before = _placing(Replicate(), need_transpose)


@export
class SequenceParallelEnable(_Hooks):
    """Split the sequence inside the layer only."""

    def __init__(self) -> None:
        self.before, self.after = _placing(Shard(0), True), _placing(Replicate(), True)


@export
class SequenceParallelDisable(_Hooks):
    """Have the whole sequence inside the layer only."""

    def __init__(self, need_transpose: bool = True) -> None:
        self.before, self.after = (
            _placing(Replicate(), need_transpose),
            _placing(Shard(0 if need_transpose else 1), need_transpose),
        )


@api
def parallelize(
    model: nn.Layer,
    optimizer: Any = None,
    mesh: ProcessMesh | None = None,
    config: Mapping[str, Any] | None = None,
) -> tuple[nn.Layer, Any]:
    """Apply the "parallelize_plan" of "mp_config" and the "sharding_level" of "dp_config"."""
    config, mesh = config or {}, given_or_default(mesh)
    for name in config.keys() - {"dp_config", "mp_config"}:
        if config[name]:
            raise unsupported(
                f"parallelize with {name}", "data, sharding and tensor parallelism are implemented"
            )
    for pattern, plans in (config.get("mp_config") or {}).get("parallelize_plan", {}).items():
        path, only = re.fullmatch(r"(.*?)(?:\.(weight|bias))?", pattern).groups()  # type: ignore[union-attr]
        layers = [
            each
            for name, each in model.named_sublayers()
            if re.fullmatch(path, name) or fnmatch.fnmatchcase(name, path)
        ]
        require(layers, f"no sublayer matches {pattern!r}")
        for layer, plan in itertools.product(layers, plans if isinstance(plans, list) else [plans]):
            plan.apply(layer, mesh, only and [only])
    shard_layer(model, mesh)
    level = int((config.get("dp_config") or {}).get("sharding_level", 0))
    stage = (
        (ShardingStage1, ShardingStage2, ShardingStage3)[level - 1]("dp", mesh) if level else None
    )
    return model, optimizer and shard_optimizer(optimizer, stage)


@export
class SplitPoint(enum.Enum):
    """Whether a pipeline is cut before or after a layer."""

    BEGINNING, END = 0, 1
