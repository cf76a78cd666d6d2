"""Paddle's older way to add an op: make empty outputs, then name a type from the table."""

from __future__ import annotations

from typing import Any

import jax

from .. import tensor as ops
from .._core.base import names
from .._core.base.errors import unsupported
from .._core.engine.tensor import Tensor
from .._core.engine.writes import overwrite
from ..framework.parameter import new_parameter
from ..operators import LEGACY
from ..static.program import default_main_program, default_startup_program


class LayerHelper:
    main_program = property(lambda _: default_main_program())
    startup_program = property(lambda _: default_startup_program())

    def __init__(self, layer_type: str, **kwargs: Any) -> None:
        self.layer_type, self.kwargs = layer_type, kwargs
        self.name = kwargs.get("name") or names.generate(layer_type)
        self.param_attr, self.bias_attr = kwargs.get("param_attr"), kwargs.get("bias_attr")
        self._without_gradient: set[Any] = set()

    def input_dtype(self, input_param_name: str = "input") -> Any:
        given = self.kwargs[input_param_name]
        return (given[0] if isinstance(given, list | tuple) else given).dtype

    def create_parameter(
        self,
        attr: Any,
        shape: Any,
        dtype: Any = None,
        is_bias: bool = False,
        default_initializer: Any = None,
    ) -> Any:
        return new_parameter(self.name, shape, attr, dtype, is_bias, default_initializer)

    def create_variable_for_type_inference(self, dtype: Any, stop_gradient: bool = False) -> Tensor:
        output = ops.zeros([0], dtype)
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
        if type not in LEGACY:
            raise unsupported(f"the operator {type}", "it is not in the operator table")
        results = LEGACY[type](inputs or {}, attrs or {})
        for name, targets in (outputs or {}).items():
            pairs = zip(jax.tree.leaves(targets), jax.tree.leaves(results.get(name)), strict=False)
            for target, result in pairs:
                is_cut = stop_gradient or target in self._without_gradient
                overwrite(target, result.detach() if is_cut else result)
