"""Reading and writing the values of a Program's parameters."""

from .._core.base.namespace import lazy_attributes

__getattr__ = lazy_attributes(__name__)
