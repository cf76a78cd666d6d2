"""Arithmetic, elementwise functions and reductions."""

from ..._core.namespace import export_submodules, lazy_attributes
from .arithmetic import *
from .reduction import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
