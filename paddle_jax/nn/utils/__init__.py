"""Tools for parameters, gradients and padded sequences."""

from ..._core.namespace import export_submodules, lazy_attributes
from .parameters import *
from .reparametrization import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
