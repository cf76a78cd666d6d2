"""Simulated quantization: while training (QAT), or from observed data (PTQ)."""

from .._core.base.namespace import export_submodules
from . import observers, quanters
from .base import *
from .config import *
from .rewriting import *

export_submodules(__name__)
