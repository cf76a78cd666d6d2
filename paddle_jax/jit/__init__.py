"""Compiling eager code."""

from .._core.namespace import export_submodules, lazy_attributes
from .api import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
