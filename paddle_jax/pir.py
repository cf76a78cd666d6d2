"""`paddle.pir`: the classes of a static graph."""

from ._core.base.namespace import lazy_attributes
from ._core.engine.tensor import Tensor
from .base import core
from .static.listing import Operation
from .static.program import Program

__all__ = ["Operation", "Program", "Value", "core"]
Value = Tensor
__getattr__ = lazy_attributes(__name__)
