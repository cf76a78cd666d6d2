"""Distributions with PyTorch's behaviour."""

from ..._core.namespace import export_submodules
from .categorical import *

export_submodules(__name__)
