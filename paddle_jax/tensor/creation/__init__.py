"""Making tensors."""

from ..._core.namespace import export_submodules, lazy_attributes
from .from_data import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
