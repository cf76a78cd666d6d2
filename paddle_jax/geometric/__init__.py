"""Learning on graphs."""

from .._core.namespace import export_submodules
from .messages import *
from .sampling import *

export_submodules(__name__)
