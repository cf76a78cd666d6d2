"""The tensor library, by family."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes, make_callable
from .array import *
from .assignment import *
from .attribute import *
from .conversion import *
from .creation import *
from .einsum import *
from .indexing import *
from .linalg import *
from .logic import *
from .manipulation import *
from .math import *
from .members import *
from .random import *
from .search import *
from .stat import *
from .to_string import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)

make_callable(__name__, as_tensor)
inner_paths(__name__, "layer_function_generator ops")
