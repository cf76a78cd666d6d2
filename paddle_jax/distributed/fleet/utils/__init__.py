"""Helpers for large models."""

from ...._core.base.namespace import inner_paths, lazy_attributes
from . import hybrid_parallel_util
from .recomputation import recompute

__all__ = ["recompute"]
inner_paths(__name__, "log_util mix_precision_utils", ".hybrid_parallel_util")
__getattr__ = lazy_attributes(__name__)
