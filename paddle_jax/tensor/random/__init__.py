"""Random numbers."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .discrete import *
from .filling import *
from .samplers import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, search="..")
