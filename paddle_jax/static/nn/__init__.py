"""Layers and control flow for Programs."""

from ..._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from ..host_ops import py_func
from .common import *
from .control_flow import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
inner_paths(__name__, "sequence_lod", "...nn.functional")
