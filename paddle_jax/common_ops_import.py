"""What libraries import to write ops of their own."""

from ._core.engine.state import in_dynamic_mode
from .base.data_feeder import check_dtype, check_type, check_variable_and_dtype, convert_dtype
from .base.framework import (
    Variable,
    convert_np_dtype_to_dtype_,
    core,
    dygraph_only,
    in_dygraph_mode,
)
from .base.layer_helper import LayerHelper

__all__ = [
    "LayerHelper",
    "Variable",
    "check_dtype",
    "check_type",
    "check_variable_and_dtype",
    "convert_dtype",
    "convert_np_dtype_to_dtype_",
    "core",
    "dygraph_only",
    "in_dygraph_mode",
    "in_dynamic_mode",
]
