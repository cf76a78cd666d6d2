"""Image datasets, from local files or Paddle's servers."""

from ..._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from .folder import *
from .published import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
inner_paths(__name__, "cifar flowers mnist voc2012")
