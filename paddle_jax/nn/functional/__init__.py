"""The functions behind the layers, by family."""

from ..._core.namespace import export_submodules, lazy_attributes

export_submodules(__name__)
__getattr__ = lazy_attributes(__name__)
