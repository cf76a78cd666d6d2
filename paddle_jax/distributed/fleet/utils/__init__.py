"""Helpers for large models."""

from ...._core.base.namespace import inner_paths, lazy_attributes, refused_paths
from . import hybrid_parallel_util
from .recomputation import recompute

__all__ = ["recompute"]
inner_paths(__name__, "log_util mix_precision_utils", ".hybrid_parallel_util")
refused_paths(
    f"{__name__}.mix_precision_utils",
    "MixPrecisionLayer MixPrecisionOptimizer MixPrecisionScaler",
    "use paddle.amp.decorate, with an optimizer that has multi_precision=True",
)
__getattr__ = lazy_attributes(__name__)
