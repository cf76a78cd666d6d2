"""Metrics that accumulate over batches."""

from .._core.base.namespace import export_submodules, lazy_attributes
from .metrics import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
