"""Compiling eager code, and saving and loading compiled models."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from .api import *

__getattr__ = lazy_attributes(
    __name__,
    {
        ".._core.deferred.recorder": "fuse",
        ".._core.base.compilations": "report",
    },
)

export_submodules(__name__)
inner_paths(
    __name__,
    "dy2static dy2static.program_translator dy2static.utils translated_layer",
    ".api",
    ".",
    ".sources",
)
