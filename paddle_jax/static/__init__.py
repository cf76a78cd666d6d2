"""Static graphs: Programs and their Executor."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from .._core.engine.tensor import Tensor as Variable
from ..framework.parameter import create_parameter
from .averaging import *
from .backward import *
from .executor import *
from .host_ops import *
from .input import *
from .metrics import *
from .program import *
from .scope import *
from .settings import *
from .state_files import *

__getattr__ = lazy_attributes(__name__)

export_submodules(__name__)
inner_paths(__name__, "io")
inner_paths(__name__, "log_helper", "..utils.log_helper")
