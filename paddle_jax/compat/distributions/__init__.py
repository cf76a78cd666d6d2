"""Distributions with PyTorch's behaviour."""

from .categorical import *

export_submodules(__name__)
