"""`paddle.base.framework`: questions about the current mode, and older names of classes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from .._core.base.dtype import as_dtype
from .._core.base.errors import require
from .._core.base.flags import get_flags, set_flags
from .._core.base.namespace import lazy_attributes
from .._core.base.place import current_place
from .._core.engine.state import in_dynamic_mode, state
from .._core.engine.tensor import Tensor
from ..framework.parameter import EagerParamBase, Parameter
from . import core

__all__ = ["EagerParamBase", "Parameter", "core", "get_flags", "in_dynamic_mode", "set_flags"]

Variable = Tensor
in_dygraph_mode = in_dynamic_mode
convert_np_dtype_to_dtype_ = convert_to_proto_type = as_dtype
_current_expected_place = _current_expected_place_ = current_place
paddle_type_to_proto_type = core.vartype_to_datatype


def in_pir_mode() -> bool:
    return not in_dynamic_mode()


def use_pir_api() -> bool:
    """There is one kind of graph, which behaves as Paddle's PIR does."""
    return True


in_dynamic_or_pir_mode = in_pir_executor_mode = use_pir_api


def dygraph_only(func: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator: calling the function while a graph is built is an error."""

    @functools.wraps(func)
    def checked(*args: Any, **kwargs: Any) -> Any:
        require(in_dynamic_mode(), f"{func.__name__} works only in dynamic mode", AssertionError)
        return func(*args, **kwargs)

    return checked


non_static_only = dygraph_only


class _Tracer:
    @property
    def _has_grad(self) -> bool:
        return state.grad_enabled

    @_has_grad.setter
    def _has_grad(self, enabled: bool) -> None:
        state.grad_enabled = enabled


def _dygraph_tracer() -> _Tracer | None:
    return _Tracer() if in_dynamic_mode() else None


__getattr__ = lazy_attributes(__name__, search="paddle_jax.static")
