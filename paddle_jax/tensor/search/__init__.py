"""Finding, ranking and selecting elements."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .selection import *
from .sorting import *
from .uniqueness import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, search="..")
