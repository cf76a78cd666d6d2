"""Compiling eager code, and saving and loading compiled models."""

from .._core.base.namespace import export_submodules, inner_paths, lazy_attributes
from .api import *
from .logging_utils import *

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
    """dy2static dy2static.convert_call_func dy2static.program_translator dy2static.transformers
    dy2static.transformers.logical_transformer dy2static.transformers.loop_transformer
    dy2static.transformers.utils dy2static.utils pir_translated_layer translated_layer""",
    ".api",
    ".",
    ".sources",
    ".logging_utils",
)
inner_paths(__name__, "dy2static.function_spec", ".function_spec")
inner_paths(__name__, "dy2static.error", ".sources")
inner_paths(__name__, "utils", "..utils.ordered_set")
