"""Distributions with PyTorch's behaviour."""

from ..._core.base.namespace import export_submodules
from .categorical import *

export_submodules(__name__)
