"""Making tensors."""

from ..._core.base.namespace import export_submodules, lazy_attributes
from .filled import *
from .from_data import *
from .matrices import *  # type: ignore[assignment]
from .ranges import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, search="..")
