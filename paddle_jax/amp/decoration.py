"""`decorate`: 16-bit parameters with float32 master weights."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from .. import nn
from .._core.authoring.args import as_list, one_of
from .._core.base.dtype import DType, DTypeLike
from .._core.base.errors import require, unsupported
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from .casting import low_precision


def _keeps_float32(layer: nn.Layer, excluded: Sequence[Any]) -> bool:
    by_class = tuple(each for each in excluded if isinstance(each, type))
    is_norm = any(
        "BatchNorm" in kind.__name__ or "InstanceNorm" in kind.__name__ or kind is nn.LayerNorm
        for kind in type(layer).__mro__
    )
    return (
        is_norm
        or isinstance(layer, by_class)
        or any(layer is each for each in excluded)
        or not getattr(layer, "_cast_to_low_precision", True)
    )


def _lower(layer: nn.Layer, dtype: DType, excluded: Sequence[Any]) -> None:
    if not _keeps_float32(layer, excluded):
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
    """At level O2, cast the parameters of all but the norms to `dtype`."""
    one_of(level, ("O1", "O2"), "level")
    low = low_precision(dtype)
    if level == "O2":
        if master_grad:
            raise unsupported(
                "master_grad=True",
                "gradients have their parameters' dtype; the update itself is in float32",
            )
        one_of(save_dtype, (None, "float16", "bfloat16", "float32", "float64"), "save_dtype")
        for model in as_list(models):
            require(
                isinstance(model, nn.Layer),
                f"models must be Layers, got {type(model).__name__}",
                TypeError,
            )
            _lower(model, low, as_list(excluded_layers))
            if save_dtype is not None:
                model.register_state_dict_hook(functools.partial(_saved_as, save_dtype))
        for optimizer in as_list(optimizers):
            optimizer._multi_precision = master_weight is not False
    return models if optimizers is None else (models, optimizers)
