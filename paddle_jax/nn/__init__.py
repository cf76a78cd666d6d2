"""Layers and their functions."""

from .._core.namespace import export_submodules, lazy_attributes
from ..framework.parameter import Parameter
from .clip import *
from .decode import *
from .layer import *

export_submodules(__name__)
__all__ += ["Parameter"]
__getattr__ = lazy_attributes(__name__)
