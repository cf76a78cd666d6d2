"""Layers around the fused functions."""

from __future__ import annotations

from typing import Any

from ... import nn
from ..._core.authoring.args import Name
from ..._core.base.namespace import export, refused
from ..._core.engine.tensor import Tensor
from . import functional


@export
class FusedLinear(nn.Layer):
    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: Any = None,
        bias_attr: Any = None,
        transpose_weight: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__()
        self.weight = self.create_parameter(
            [out_features, in_features] if transpose_weight else [in_features, out_features],
            weight_attr,
        )
        self.bias = self.create_parameter([out_features], bias_attr, is_bias=True)
        self.transpose_weight = transpose_weight

    def forward(self, input: Tensor) -> Tensor:
        return functional.fused_linear(input, self.weight, self.bias, self.transpose_weight)


@export
class FusedDropoutAdd(nn.Layer):
    def __init__(self, p: float = 0.5, mode: str = "upscale_in_train", name: Name = None) -> None:
        super().__init__()
        self.p, self.mode = p, mode

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        return functional.fused_dropout_add(x, y, self.p, self.training, self.mode)


FusedTransformerEncoderLayer, FusedMultiTransformer = (
    refused(name, "use nn.TransformerEncoderLayer, which XLA fuses")
    for name in ("FusedTransformerEncoderLayer", "FusedMultiTransformer")
)
__all__ += ["FusedMultiTransformer", "FusedTransformerEncoderLayer"]  # type: ignore[name-defined]  # noqa: F821
