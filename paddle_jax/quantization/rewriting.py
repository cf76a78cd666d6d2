"""Putting quanters into a model, and fixing them for deployment."""

from __future__ import annotations

import copy
from typing import Any

from .. import nn
from .._core.base.errors import require
from .._core.base.namespace import export
from .base import BaseQuanter
from .config import QuantConfig
from .layers import LinearQuanterDequanter, ObserveWrapper


class Quantization:
    def __init__(self, config: QuantConfig) -> None:
        self._config = copy.deepcopy(config)

    def _rewrite(self, parent: nn.Layer, inherited: Any) -> None:
        config = self._config
        for name, child in list(parent.named_children()):
            setting = config.setting_of(child, inherited)
            if setting is not None and type(child) in config.qat_layer_mappings:
                replacement = config.qat_layer_mappings[type(child)](child, setting)
            elif (
                setting is not None
                and setting.activation is not None
                and (not child._sub_layers or type(child) in config.customized_leaves)
            ):
                replacement = ObserveWrapper(setting.activation._instance(child), child)
            else:
                self._rewrite(child, setting)
                continue
            parent._sub_layers[name] = replacement.train(parent.training)

    def _quantize(self, model: nn.Layer, inplace: bool) -> nn.Layer:
        model = model if inplace else copy.deepcopy(model)
        self._rewrite(model, self._config.setting_of(model, self._config.global_config))
        return model

    def convert(
        self, model: nn.Layer, inplace: bool = False, remain_weight: bool = False
    ) -> nn.Layer:
        """Fix every scale. Unless `remain_weight`, weights are stored as their levels."""
        model = model if inplace else copy.deepcopy(model)
        for parent in model.sublayers(include_self=True):
            for name, child in list(parent.named_children()):
                if isinstance(child, BaseQuanter):
                    fixed = parent._sub_layers[name] = LinearQuanterDequanter(child)
                    if name == "weight_quanter" and not remain_weight:
                        parent.weight.set_value(fixed._quanter(parent.weight))
                        fixed._quanter = None
        return model


@export
class QAT(Quantization):
    """Quantization-aware training."""

    def quantize(self, model: nn.Layer, inplace: bool = False) -> nn.Layer:
        require(
            model.training, "QAT takes a model that is training: call model.train()", AssertionError
        )
        return self._quantize(model, inplace)


@export
class PTQ(Quantization):
    """Quantization after training: run data through the result, then `convert` it."""

    def quantize(self, model: nn.Layer, inplace: bool = False) -> nn.Layer:
        return self._quantize(model, inplace).eval()
