"""A Layer as a Flax NNX module. It needs the `flax` extra."""

from __future__ import annotations

from typing import Any

from flax import nnx

from .. import nn
from .._core.base.errors import require
from .layers import functionalize


class PaddleModule(nnx.Module):
    """`params` are nnx.Param and `state` is nnx.BatchStat. `train()` and `eval()` set its mode."""

    def __init__(self, layer: nn.Layer, rngs: nnx.Rngs | None) -> None:
        self._apply, params, state = functionalize(layer)
        self.params = nnx.Dict({key: nnx.Param(array) for key, array in params.items()})
        self.state = nnx.Dict({key: nnx.BatchStat(array) for key, array in state.items()})
        self.rngs = nnx.data(rngs)
        self.deterministic = not layer.training

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        params, state = (
            {key: each[...] for key, each in held.items()} for held in (self.params, self.state)
        )
        if self.rngs is not None:
            require("key" not in kwargs, "with rngs, give forward's `key` by position", TypeError)
            kwargs["key"] = self.rngs.dropout()
        output, state = self._apply(params, state, *args, training=not self.deterministic, **kwargs)
        if not self.deterministic:
            for name, array in state.items():
                self.state[name][...] = array
        return output


def to_nnx(layer: nn.Layer, rngs: nnx.Rngs | None = None) -> PaddleModule:
    """A module with the layer's current values. Randomness comes from `rngs.dropout`."""
    return PaddleModule(layer, rngs)
