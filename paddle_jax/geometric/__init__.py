"""Learning on graphs."""

from .._core.base.namespace import export_submodules
from .messages import *
from .sampling import *

export_submodules(__name__)
