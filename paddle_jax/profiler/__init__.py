"""`paddle.profiler` on JAX's profiler."""

from .._core.base.namespace import export_submodules, lazy_attributes
from .profiler import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
