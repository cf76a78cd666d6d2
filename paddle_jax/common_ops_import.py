"""What libraries import to write ops of their own."""

from __future__ import annotations

from typing import Any

import jax

from . import tensor as ops
from ._core.base.errors import unsupported
from ._core.engine.state import in_dynamic_mode
from ._core.engine.writes import overwrite
from .base.data_feeder import check_dtype, check_type, check_variable_and_dtype, convert_dtype
from .base.framework import Variable, core, dygraph_only, in_dygraph_mode
from .inference import Tensor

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
    """Paddle's older way to add an op: make empty outputs, then name a type from the table."""

    def __init__(self, layer_type: str, **kwargs: Any) -> None:
        self.layer_type, self.kwargs = layer_type, kwargs
        self._without_gradient: set[Any] = set()

    def input_dtype(self, input_param_name: str = "input") -> Any:
        given = self.kwargs[input_param_name]
        return (given[0] if isinstance(given, list | tuple) else given).dtype

    def create_variable_for_type_inference(self, dtype: Any, stop_gradient: bool = False) -> Tensor:
        output: Any = ops.zeros([0], dtype)
        if stop_gradient:
            self._without_gradient.add(output)
        return output

    def append_op(
        self,
        type: str,
        inputs: Any = None,
        outputs: Any = None,
        attrs: Any = None,
        stop_gradient: bool = False,
    ) -> None:
        from .operators.table import LEGACY

        if type not in LEGACY:
            raise unsupported(f"the operator {type}", "it is not in the operator table")
        results = LEGACY[type](inputs or {}, attrs or {})
        for name, targets in (outputs or {}).items():
            for target, result in zip(
                jax.tree.leaves(targets), jax.tree.leaves(results[name]), strict=False
            ):
                is_cut = stop_gradient or target in self._without_gradient
                overwrite(target, result.detach() if is_cut else result)
