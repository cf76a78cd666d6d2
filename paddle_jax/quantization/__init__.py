"""Simulated quantization: while training (QAT), or from observed data (PTQ)."""

from .._core.base.namespace import export_submodules, inner_paths
from . import observers, quanters
from .base import *
from .config import *
from .rewriting import *

export_submodules(__name__)
inner_paths(__name__, "base_observer base_quanter factory", ".base")
inner_paths(__name__, "ptq qat quantize", ".rewriting")
inner_paths(__name__, "wrapper", ".layers")
