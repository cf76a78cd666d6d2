"""Arithmetic, elementwise functions and reductions."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .arithmetic import *
from .bitwise import *
from .cumulative import *
from .elementwise import *
from .reduction import *
from .rescaling import *
from .special import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, search="..")
