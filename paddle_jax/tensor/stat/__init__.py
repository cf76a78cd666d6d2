"""Statistics."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .histograms import *
from .moments import *
from .order import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, search="..")
