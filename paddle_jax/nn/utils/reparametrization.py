"""Weights that are computed from other parameters before each call."""

from __future__ import annotations

import functools
from typing import Any

from ... import nn
from ... import tensor as ops
from ..._core.authoring.args import axis_index
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state
from .. import functional as F
from .. import initializer as init
from ..layer.layers import Layer
from ..layer.norm import power_iteration


def _norm_except(weight: Tensor, dim: int | None) -> Tensor:
    squares = weight.square()
    return (
        (
            squares.sum()
            if dim is None
            else squares.moveaxis(dim, 0).reshape([weight.shape[dim], -1]).sum(1)
        )
        + 1e-12
    ).sqrt()


class WeightNorm:
    def __init__(self, name: str, dim: int | None) -> None:
        self.name, self.dim = name, dim

    def compute_weight(self, layer: Layer) -> Tensor:
        direction = getattr(layer, f"{self.name}_v")
        scale = getattr(layer, f"{self.name}_g") / _norm_except(direction, self.dim)
        return direction * (
            scale
            if self.dim is None
            else scale.reshape([-1] + [1] * (direction.ndim - self.dim - 1))
        )

    def __call__(self, layer: Layer, inputs: Hint[Any]) -> None:
        vars(layer)[self.name] = self.compute_weight(layer)


def _hook_key(layer: Layer, kind: type, name: str) -> int | None:
    return next(
        (
            key
            for key, hook in layer._forward_pre_hooks.items()
            if isinstance(hook, kind) and vars(hook)["name"] == name
        ),
        None,
    )


def _parameter_from(layer: Layer, value: Tensor) -> Tensor:
    return layer.create_parameter(value.shape, dtype=value.dtype, attr=init.Assign(value))


@export
def weight_norm(layer: Layer, name: str = "weight", dim: int | None = 0) -> Layer:
    """Split a weight into a length `name_g` and a direction `name_v`."""
    require(
        _hook_key(layer, WeightNorm, name) is None, f"'{name}' is normalised already", RuntimeError
    )
    weight = layer._parameters[name]
    hook = WeightNorm(
        name, None if dim is None or dim == -1 else axis_index(dim, weight.ndim, AssertionError)
    )
    del layer._parameters[name]
    layer.add_parameter(f"{name}_v", _parameter_from(layer, weight))
    layer.add_parameter(f"{name}_g", _parameter_from(layer, _norm_except(weight, hook.dim)))
    hook(layer, None)
    layer.register_forward_pre_hook(hook)
    return layer


@export
def remove_weight_norm(layer: Layer, name: str = "weight") -> Layer:
    """Make the weight one parameter again."""
    key = _hook_key(layer, WeightNorm, name)
    if key is None:
        raise ValueError(f"'{name}' of {type(layer).__name__} has no weight_norm")
    weight = layer._forward_pre_hooks.pop(key).compute_weight(layer)
    del layer._parameters[f"{name}_v"], layer._parameters[f"{name}_g"]
    setattr(layer, name, _parameter_from(layer, weight))
    return layer


class _SpectralNorm:
    def __init__(self, name: str, dim: int, steps: int, eps: float) -> None:
        self.name, self.dim, self.steps, self.eps = name, dim, steps, eps

    def __call__(self, layer: Layer, inputs: Hint[Any]) -> None:
        weight, u, v = (getattr(layer, f"{self.name}_{part}") for part in ("orig", "u", "v"))
        unit = functools.partial(F.normalize, axis=0, epsilon=self.eps)
        vars(layer)[self.name], new_u, new_v = power_iteration(
            weight, u, v, self.dim, self.steps * layer.training, unit
        )
        set_state(u, new_u)
        set_state(v, new_v)


@export
def spectral_norm(
    layer: Layer,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Layer:
    """Divide a weight, kept as `name_orig`, by its largest singular value."""
    require(
        n_power_iterations > 0, f"n_power_iterations must be positive, got {n_power_iterations}"
    )
    require(
        _hook_key(layer, _SpectralNorm, name) is None,
        f"'{name}' is normalised already",
        RuntimeError,
    )
    if dim is None:
        dim = int(
            isinstance(
                layer, (nn.Linear, nn.Conv1DTranspose, nn.Conv2DTranspose, nn.Conv3DTranspose)
            )
        )
    weight = layer._parameters.pop(name)
    layer.add_parameter(f"{name}_orig", weight)
    for part, size in (("u", weight.shape[dim]), ("v", weight.size // weight.shape[dim])):
        layer.create_parameter([size])  # Paddle does, which uses up a name and random numbers.
        layer.register_buffer(
            f"{name}_{part}", F.normalize(ops.randn([size], weight.dtype), axis=0, epsilon=eps)
        )
    vars(layer)[name] = weight * 1.0
    layer.register_forward_pre_hook(_SpectralNorm(name, dim, n_power_iterations, eps))
    return layer
