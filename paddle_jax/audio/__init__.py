"""Audio files, features and datasets."""

from .._core.base.namespace import lazy_attributes

__all__ = ["backends", "datasets", "features", "functional", "info", "load", "save"]
__getattr__ = lazy_attributes(__name__, {".backends": "info load save"})
