"""Helpers around Paddle's API."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from .environment import *
from .layers_utils import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
inner_paths(__name__, "lazy_import")
