"""Linear algebra."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .decompositions import *
from .norms import *
from .products import *
from .solvers import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, search="..")
