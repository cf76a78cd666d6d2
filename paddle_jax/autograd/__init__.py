"""Automatic differentiation."""

from .._core.base.namespace import export_submodules, lazy_attributes
from .backward_mode import *
from .derivatives import *
from .grad_mode import *
from .py_layer import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
