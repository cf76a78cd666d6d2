"""Static graphs: Programs and their Executor."""

from .._core.namespace import export_submodules, lazy_attributes
from .backward import *
from .executor import *
from .input import *
from .program import *
from .scope import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
