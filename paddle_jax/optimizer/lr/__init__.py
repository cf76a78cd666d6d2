"""Learning-rate schedules. One moves only when its `step` is called."""

from ..._core.base.namespace import export_submodules
from .cyclic import *
from .decays import *
from .plateau import *
from .scheduler import *

export_submodules(__name__)
