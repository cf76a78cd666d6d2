"""What libraries import to write ops of their own."""

from __future__ import annotations

from typing import Any

from ._core.errors import unsupported
from ._core.state import in_dynamic_mode
from .base.data_feeder import check_dtype, check_type, check_variable_and_dtype, convert_dtype
from .base.framework import Variable, core, dygraph_only, in_dygraph_mode

__all__ = [
    "LayerHelper",
    "Variable",
    "check_dtype",
    "check_type",
    "check_variable_and_dtype",
    "convert_dtype",
    "core",
    "dygraph_only",
    "in_dygraph_mode",
    "in_dynamic_mode",
]


class LayerHelper:
    """Libraries import this for Paddle's pre-3.0 graphs. Using it is refused."""

    def __init__(self, layer_type: str, **kwargs: Any) -> None:
        raise unsupported(
            f"LayerHelper({layer_type!r})", "call paddle._C_ops, which works in every mode"
        )
