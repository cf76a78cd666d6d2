"""Image transforms for PIL images, HWC arrays and CHW tensors."""

from ..._core.base.namespace import export_submodules, inner_paths
from .base import *
from .color import *
from .functional import *
from .geometry import *

export_submodules(__name__)
inner_paths(__name__, "transforms")
