"""Losses."""

from ...._core.base.namespace import export_submodules, lazy_attributes
from .classification import *
from .elementwise import *
from .hierarchical import *
from .margin import *
from .sequence import *

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__, {".sequence": "edit_distance"})
