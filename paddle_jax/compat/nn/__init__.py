"""Layers with PyTorch's signatures."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .attention import *
from .layers import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
