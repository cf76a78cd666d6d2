"""The path of layers that names an op in HLO and in profiles."""

from __future__ import annotations

from typing import Any

from ..._core.engine.state import state


class LayerScope:
    """One call of a layer. Its name is worked out only if something is compiled."""

    __slots__ = ("_name", "layer", "outer")

    def __init__(self, layer: Any, outer: Any) -> None:
        self.layer, self.outer, self._name = layer, outer, ""

    def __str__(self) -> str:
        """Such as `ResNet/layer1.0/conv1`: attribute names, or a class's where there is none."""
        if not self._name:
            self._name = type(self.layer).__name__
            if self.outer is not None:
                inside = self.outer.layer.named_sublayers()
                own = next((name for name, each in inside if each is self.layer), self._name)
                self._name = f"{self.outer}/{own}"
        return self._name


def call_forward(layer: Any, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Call `forward` as the current mode wants it, with the ops that it records in its scope."""
    mode = state.mode
    if mode is None:
        return layer.forward(*inputs, **kwargs)
    outer = state.scope
    try:
        state.scope = LayerScope(layer, outer)
        return mode.forward_of(layer)(*inputs, **kwargs)
    finally:
        state.scope = outer
