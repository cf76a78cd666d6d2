"""Windows and the mel scale."""

from ..._core.base.namespace import export_submodules
from .functional import *
from .window import *

export_submodules(__name__)
