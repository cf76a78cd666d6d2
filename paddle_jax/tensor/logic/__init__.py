"""Comparisons and tests."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .comparison import *
from .predicates import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, search="..")
