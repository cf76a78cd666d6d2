"""Functions with PyTorch's signatures and results."""

from .._core.base.namespace import export_submodules, lazy_attributes
from .functions import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
