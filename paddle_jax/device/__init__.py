"""Choosing and querying devices."""

from .._core.base.namespace import export_submodules, lazy_attributes, make_callable
from ..tensor.conversion import Device
from .memory import *
from .selection import *
from .streams import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, search="..tensor")
make_callable(__name__, Device)
