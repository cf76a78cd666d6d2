"""Settings for 16-bit Programs. `paddle.amp` casts their ops as they are recorded."""

from __future__ import annotations

from contextlib import AbstractContextManager
from types import SimpleNamespace

from ..._core.base.namespace import refused
from ..settings import name_scope

_layer_norm = SimpleNamespace(keeps_float32=True)


def _keep_layer_norm_scale_bias_to_fp32(*keep: bool) -> bool:
    """Whether `amp.decorate` leaves a Program's layer norms in float32. An argument sets it."""
    before = _layer_norm.keeps_float32
    (_layer_norm.keeps_float32,) = keep or (before,)
    return before


def fp16_guard() -> AbstractContextManager[None]:
    """Marks ops for Paddle's IR rewriters, which are refused here. It changes no result."""
    return name_scope("__use_fp16__")


cast_model_to_fp16, cast_parameters_to_fp16 = (
    refused(f"static.amp.{name}", "it rewrites Paddle's IR; use amp.auto_cast and amp.decorate")
    for name in ("cast_model_to_fp16", "cast_parameters_to_fp16")
)
