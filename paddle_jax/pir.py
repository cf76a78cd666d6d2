"""`paddle.pir`: the classes of a static graph, and the state that a Program keeps."""

from __future__ import annotations

from typing import Any

from ._core.base import names
from ._core.base.namespace import inner_paths, lazy_attributes
from ._core.engine.tensor import Tensor
from .base.core import vartype_to_datatype
from .framework.param_attr import ParamAttr
from .framework.parameter import new_parameter
from .static.listing import Operation, ProgramBlock
from .static.program import Program

__all__ = ["Block", "Operation", "Program", "Value", "vartype_to_datatype"]
Block, Value, datatype_to_vartype = ProgramBlock, Tensor, vartype_to_datatype


def create_parameter(dtype: Any, shape: Any, name: str | None = None, **attributes: Any) -> Any:
    """The keywords are those of ParamAttr."""
    attr = ParamAttr(name or names.generate("parameter"), **attributes)
    return new_parameter("", shape, attr, dtype, False, None)


def create_persistable_value(
    dtype: Any, shape: Any, name: str | None = None, initializer: Any = None
) -> Tensor:
    """State that is not trained."""
    return create_parameter(dtype, shape, name, initializer=initializer, trainable=False)


__getattr__ = lazy_attributes(__name__)
inner_paths(__name__, "core", __name__, "paddle_jax.base.core", "paddle_jax.static")
