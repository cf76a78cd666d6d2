"""`decorate`: 16-bit parameters with float32 master weights."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from .. import nn
from .._core.authoring.args import as_list, one_of
from .._core.base.dtype import DType, DTypeLike, float16
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor
from ..static.amp.fp16_utils import _keep_layer_norm_scale_bias_to_fp32
from .casting import available, low_precision


def _keeps_float32(layer: nn.Layer, dtype: DType) -> bool:
    kinds = type(layer).__mro__
    return (
        not getattr(layer, "_cast_to_low_precision", True)
        or any("BatchNorm" in kind.__name__ for kind in kinds)
        or (dtype is float16 and any("InstanceNorm" in kind.__name__ for kind in kinds))
        or (
            dtype is float16
            and isinstance(layer, nn.LayerNorm)
            and (in_dynamic_mode() or _keep_layer_norm_scale_bias_to_fp32())
        )
    )


def _lower(layer: nn.Layer, dtype: DType, excluded: Sequence[Any]) -> None:
    """An excluded layer takes its sublayers with it; one of an excluded class does not."""
    if any(layer is each for each in excluded):
        return
    classes = tuple(each for each in excluded if isinstance(each, type))
    if not (isinstance(layer, classes) or _keeps_float32(layer, dtype)):
        layer._convert(None, dtype, True, [layer])
    for child in layer.children():
        _lower(child, dtype, excluded)


def _saved_as(dtype: str, state_dict: dict[str, Tensor]) -> None:
    for key, tensor in state_dict.items():
        if tensor.is_floating_point():
            state_dict[key] = tensor.detach().astype(dtype)
            state_dict[key].name = tensor.name


@export
def decorate(
    models: Any,
    optimizers: Any = None,
    level: str = "O1",
    dtype: DTypeLike = "float16",
    master_weight: bool | None = None,
    save_dtype: str | None = None,
    master_grad: bool = False,
    excluded_layers: Any = None,
) -> Any:
    """At level O2, cast the parameters of all but the norms to `dtype`. Not on a CPU."""
    one_of(level, ("O1", "O2"), "level")
    low = low_precision(dtype)
    if level == "O2" and available():
        one_of(save_dtype, (None, "float16", "bfloat16", "float32", "float64"), "save_dtype")
        for model in as_list(models):
            require(
                isinstance(model, nn.Layer),
                f"models must be Layers, got {type(model).__name__}",
                TypeError,
            )
            _lower(model, low, as_list(excluded_layers))
            for each in model.parameters() if master_grad else ():
                if each._edge is not None and each.dtype is low:
                    each._edge.keeps_float32 = True
            if save_dtype is not None:
                model.register_state_dict_hook(functools.partial(_saved_as, save_dtype))
        for optimizer in as_list(optimizers):
            optimizer._multi_precision = master_weight is not False
    return models if optimizers is None else (models, optimizers)
