"""Which layers are quantized, and how."""

from __future__ import annotations

from typing import Any, NamedTuple

from .. import nn
from .._core.authoring.args import as_list
from .._core.base.namespace import export
from ..nn.quant import Stub
from .layers import QuantedConv2D, QuantedLinear, QuanterStub


class SingleLayerConfig(NamedTuple):
    activation: Any
    weight: Any

    def __str__(self) -> str:
        return f"activation: {self.activation}\nweight: {self.weight}"


@export
class QuantConfig:
    """A layer's own setting comes first, then its type's, then its parent's."""

    def __init__(self, activation: Any, weight: Any) -> None:
        self.global_config = (
            None if activation is None and weight is None else SingleLayerConfig(activation, weight)
        )
        self.qat_layer_mappings: dict[type, Any] = dict(self.default_qat_layer_mapping)
        self.customized_leaves: list[type] = []
        self._by_name: dict[str, SingleLayerConfig] = {}
        self._by_type: dict[type, SingleLayerConfig] = {}

    @property
    def default_qat_layer_mapping(self) -> dict[type, Any]:
        return {nn.Linear: QuantedLinear, nn.Conv2D: QuantedConv2D, Stub: QuanterStub}

    def add_layer_config(self, layer: Any, activation: Any = None, weight: Any = None) -> None:
        self.add_name_config([each.full_name() for each in as_list(layer)], activation, weight)

    def add_name_config(self, layer_name: Any, activation: Any = None, weight: Any = None) -> None:
        self._by_name |= dict.fromkeys(as_list(layer_name), SingleLayerConfig(activation, weight))

    def add_type_config(self, layer_type: Any, activation: Any = None, weight: Any = None) -> None:
        self._by_type |= dict.fromkeys(as_list(layer_type), SingleLayerConfig(activation, weight))

    def add_qat_layer_mapping(self, source: type, target: type) -> None:
        """Replace layers of type `source` by `target(layer, config)`."""
        self.qat_layer_mappings[source] = target

    def add_customized_leaf(self, layer_type: type) -> None:
        """Observe the output of such a layer as a whole."""
        self.customized_leaves.append(layer_type)

    def setting_of(
        self, layer: nn.Layer, inherited: SingleLayerConfig | None
    ) -> SingleLayerConfig | None:
        return self._by_name.get(layer.full_name()) or self._by_type.get(type(layer)) or inherited

    def details(self) -> str:
        parts = {
            "Global config": self.global_config,
            "Layer type config": self._by_type,
            "Layer prefix config": self._by_name,
        }
        return "".join(f"{title}:\n{value}\n" for title, value in parts.items() if value)

    __str__ = details
