"""Sparse tensors, in COO and CSR form. Memory goes with the number of stored elements."""

from .._core.base.namespace import export_submodules, lazy_attributes
from .binary import *
from .creation import *
from .products import *
from .structure import *
from .unary import *

__getattr__ = lazy_attributes(__name__)

export_submodules(__name__)
