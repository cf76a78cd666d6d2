"""Tensors that are laid out over a mesh of devices. XLA works out the communication."""

from ..._core.base.namespace import export_submodules
from .api import *
from .mesh import *
from .plans import *
from .training import *

export_submodules(__name__)
