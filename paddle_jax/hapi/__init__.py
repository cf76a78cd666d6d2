"""The high-level training loop."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from . import callbacks
from .model import *
from .model_summary import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
inner_paths(__name__, "logger", "..utils.log_helper")
