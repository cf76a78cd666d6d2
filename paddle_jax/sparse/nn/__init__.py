"""Layers on sparse tensors."""

from ..._core.namespace import export_submodules
from . import functional
from .layers import *

export_submodules(__name__)
