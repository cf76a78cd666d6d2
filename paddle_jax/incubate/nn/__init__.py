"""Paddle's fused layers. XLA does the fusing, so they are plain compositions."""

from ..._core.base.namespace import export_submodules, inner_paths
from . import functional
from .layers import *

inner_paths(__name__, "layer layer.fused_dropout_add layer.fused_linear layer.fused_transformer")

export_submodules(__name__)
