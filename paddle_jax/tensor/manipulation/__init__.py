"""Changing the shape, order and dtype of tensors."""

from ..._core.namespace import export_submodules, lazy_attributes
from .casting import *
from .shape import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
