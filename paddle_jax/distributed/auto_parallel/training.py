"""Optimizers whose state is split over a mesh, and whole compiled steps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import jax

from ... import jit, nn
from ..._core.authoring.api import api
from ..._core.authoring.args import one_of
from ..._core.base.errors import require, unsupported
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.engine.state import tracking
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state
from .api import lay_out, reshard
from .mesh import Placement, ProcessMesh, Replicate, Shard, given_or_default


@export
class ShardingStage1:
    """Split the optimizer's state along one dimension of the mesh."""

    stage = 1

    def __init__(self, sharding_mesh_dim: str | int, mesh: ProcessMesh | None = None) -> None:
        self.mesh = given_or_default(mesh)
        self.axis = self.mesh.axis_of(sharding_mesh_dim)

    def split(self, parameter: Tensor) -> list[Placement]:
        """The parameter's placements, with its first free axis that divides evenly split too."""
        placements = parameter.placements
        free = [
            axis
            for axis, size in enumerate(parameter.shape)
            if size % self.mesh.shape[self.axis] == 0 and Shard(axis) not in placements
        ]
        if free and placements[self.axis] == Replicate():
            placements[self.axis] = Shard(free[0])
        return placements


@export
class ShardingStage2(ShardingStage1):
    """Split the gradients too."""

    stage = 2


@export
class ShardingStage3(ShardingStage1):
    """Split the parameters too."""

    stage = 3


@api
def shard_optimizer(
    optimizer: Any, shard_fn: Any = None, gradient_accumulation_steps: int = 1
) -> Any:
    """The optimizer, with its state laid out as the parameters are, or as `shard_fn` says.

    That is a sharding stage, or a function of (name, parameter, accumulator).
    """
    if gradient_accumulation_steps != 1:
        raise unsupported(
            "shard_optimizer(gradient_accumulation_steps=...)", "call step() less often"
        )
    stage = getattr(shard_fn, "stage", 0)
    for parameter in optimizer._all_parameters():
        if stage and not parameter.is_dist():
            lay_out(parameter, shard_fn.mesh, [])
        if stage == 3:
            lay_out(parameter, parameter.process_mesh, shard_fn.split(parameter))
    update = optimizer._update

    def update_in_layout(pairs: Sequence[Any], *args: Any, **kwargs: Any) -> None:
        layouts = {
            each: (each.process_mesh, shard_fn.split(each) if stage else each.placements)
            for each, _ in pairs
            if "_layout" in vars(each)
        }
        update(
            [
                (each, reshard(gradient, *layouts[each]) if stage >= 2 else gradient)
                for each, gradient in pairs
            ],
            *args,
            **kwargs,
        )
        # Left to itself, XLA would give the results whichever layout is cheapest in this step.
        for parameter, (mesh, placements) in layouts.items():
            lay_out(parameter, mesh, parameter.placements)
            for slot in optimizer._held(parameter):
                if shard_fn is not None and not stage:
                    set_state(slot, shard_fn(slot.name, parameter, slot))
                else:
                    lay_out(slot, mesh, placements if slot.shape == parameter.shape else [])

    optimizer._update = update_in_layout
    return optimizer


@api
def shard_scaler(scaler: Any) -> Any:
    """The scaler, which sees whole gradients as it is."""
    return scaler


@export
class Strategy:
    """Options for `to_static`. Of Paddle's passes, `sharding` is implemented."""

    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        defaults: dict[str, dict[str, Any]] = {
            "sharding": {"stage": 1, "degree": 8},
            "gradient_merge": {"k_steps": 1, "avg": True},
            "pipeline": {"schedule_mode": "1F1B", "micro_batch_size": 1, "accumulate_steps": 1},
            "amp": {"dtype": "float16", "level": "o1"},
            "fused_passes": {"gemm_epilogue": False, "dropout_add": False},
        }
        for name, options in defaults.items():
            setattr(
                self,
                name,
                SimpleNamespace(**{"enable": False} | options | (config or {}).get(name, {})),
            )


@export
class DistModel:
    """A compiled step that trains, evaluates or predicts. The last input is the label."""

    def __init__(
        self,
        layer: nn.Layer,
        loader: Hint[Any],
        loss: Any = None,
        optimizer: Any = None,
        strategy: Any = None,
        metrics: Any = None,
        input_spec: Hint[Any] = None,
    ) -> None:
        strategy = strategy or Strategy()
        for name in ("gradient_merge", "pipeline", "amp"):
            if getattr(strategy, name).enable:
                raise unsupported(
                    f"the strategy {name}", "write the step yourself, under paddle.jit.to_static"
                )
        if metrics:
            raise unsupported("DistModel(metrics=...)", "update them from the outputs")
        if optimizer is not None and strategy.sharding.enable:
            mesh = next((each.process_mesh for each in layer.parameters() if each.is_dist()), None)
            shard_optimizer(
                optimizer,
                (ShardingStage1, ShardingStage2, ShardingStage3)[strategy.sharding.stage - 1](
                    0, mesh
                ),
            )
        self._layer, self._loss, self._optimizer = layer, loss, optimizer
        self._enter("predict" if loss is None else "eval" if optimizer is None else "train")

    def _enter(self, mode: str) -> None:
        require(
            mode == "predict" or (self._loss and (mode == "eval" or self._optimizer)),
            f"{mode} needs a loss{' and an optimizer' * (mode == 'train')}",
            RuntimeError,
        )
        self._mode = mode
        self._layer.train(mode == "train")

    def train(self) -> None:
        self._enter("train")

    def eval(self) -> None:
        self._enter("eval")

    def predict(self) -> None:
        self._enter("predict")

    @jit.to_static
    def _step(self, *inputs: Any) -> Any:
        if self._mode == "predict":
            return self._layer(*inputs)
        loss = self._loss(self._layer(*inputs[:-1]), inputs[-1])
        if self._mode == "train":
            loss.backward()
            self._optimizer.step()
            self._optimizer.clear_grad()
        return loss

    def __call__(self, *inputs: Any) -> Any:
        with tracking(self._mode == "train"):
            return jax.tree.map(lambda each: each.numpy(), self._step(*inputs))

    def state_dict(self, mode: str = "all") -> dict[str, Any]:
        one_of(mode, ("all", "param", "opt"), "mode")
        return {
            **({} if mode == "opt" else self._layer.state_dict()),
            **({} if mode == "param" or self._optimizer is None else self._optimizer.state_dict()),
        }

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        own = self._layer.state_dict()
        self._layer.set_state_dict({key: value for key, value in state_dict.items() if key in own})
        if self._optimizer is not None and (
            rest := {key: value for key, value in state_dict.items() if key not in own}
        ):
            self._optimizer.set_state_dict(rest)


@api
def to_static(
    layer: nn.Layer,
    loader: Any = None,
    loss: Any = None,
    optimizer: Any = None,
    strategy: Any = None,
    input_spec: Any = None,
) -> DistModel:
    """The layer, its loss and its optimizer as one compiled step."""
    return DistModel(layer, loader, loss, optimizer, strategy, None, input_spec)
