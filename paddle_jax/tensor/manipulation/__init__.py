"""Changing the shape, order and dtype of tensors."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .casting import *
from .gathering import *
from .joining import *
from .parts import *
from .repeating import *
from .scattering import *
from .shape import *
from .strided import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, search="..")
