"""The tensor library, by family."""

from .._core.namespace import export_submodules, lazy_attributes
from .creation import *
from .indexing import *
from .linalg import *
from .logic import *
from .manipulation import *
from .math import *
from .random import *
from .search import *
from .stat import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
