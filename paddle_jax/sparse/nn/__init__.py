"""Layers on sparse tensors."""

from ..._core.base.namespace import export_submodules
from . import functional
from .layers import *

export_submodules(__name__)
