"""`paddle.base.framework`: questions about the current mode, and older names of classes."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

from .._core.base.dtype import as_dtype
from .._core.base.errors import require
from .._core.base.flags import get_flags, set_flags
from .._core.base.namespace import lazy_attributes, refused
from .._core.base.place import PlaceLike, current_place, set_current_place
from .._core.engine.state import in_dynamic_mode, running, state
from .._core.engine.tensor import Tensor
from ..framework.parameter import EagerParamBase, Parameter
from ..static.listing import ProgramBlock
from ..static.program import Program, default_main_program
from ..utils import unique_name
from . import core

__all__ = [
    "EagerParamBase",
    "Parameter",
    "core",
    "get_flags",
    "in_dynamic_mode",
    "set_flags",
    "unique_name",
]

Block, Variable = ProgramBlock, Tensor
in_dygraph_mode = in_dynamic_mode
convert_np_dtype_to_dtype_ = convert_np_dtype_to_proto_type = convert_to_proto_type = as_dtype
_current_expected_place = _current_expected_place_ = current_place
paddle_type_to_proto_type = core.vartype_to_datatype


def in_pir_mode() -> bool:
    return not in_dynamic_mode()


def use_pir_api() -> bool:
    """There is one kind of graph, which behaves as Paddle's PIR does."""
    return True


in_dynamic_or_pir_mode = in_pir_executor_mode = use_pir_api


def _only_in(mode: str, func: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(func)
    def checked(*args: Any, **kwargs: Any) -> Any:
        current = "dynamic" if in_dynamic_mode() else "static"
        require(current == mode, f"{func.__name__} works only in {mode} mode", AssertionError)
        return func(*args, **kwargs)

    return checked


def dygraph_only(func: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator: calling the function while a graph is built is an error."""
    return _only_in("dynamic", func)


def static_only(func: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator: calling the function in dynamic mode is an error."""
    return _only_in("static", func)


non_static_only, dygraph_not_support = dygraph_only, static_only


def grad_var_name(var_name: str) -> str:
    return f"{var_name}@GRAD"


class _Tracer:
    @property
    def _has_grad(self) -> bool:
        return state.grad_enabled

    @_has_grad.setter
    def _has_grad(self, enabled: bool) -> None:
        state.grad_enabled = enabled

    def _generate_unique_name(self, key: str = "dygraph_tmp") -> str:
        return unique_name.generate(key)


def _dygraph_tracer() -> _Tracer | None:
    return _Tracer() if in_dynamic_mode() else None


@contextlib.contextmanager
def _dygraph_guard(tracer: Any) -> Iterator[None]:
    """Dynamic mode; or static mode, if there is no tracer."""
    dynamic = None if isinstance(state.mode, Program) else state.mode
    with running(default_main_program() if tracer is None else dynamic):
        yield


@contextlib.contextmanager
def _dygraph_place_guard(place: PlaceLike | None) -> Iterator[None]:
    before = current_place()
    set_current_place(before if place is None else place)
    try:
        yield
    finally:
        set_current_place(before)


IrGraph, canonicalize_attrs = refused("IrGraph"), refused("canonicalize_attrs")
__getattr__ = lazy_attributes(
    __name__,
    {
        "..op_protos": "OpProtoHolder",
        "..scalars": "extract_plain_list wrap_as_scalar wrap_as_scalars",
    },
    search="paddle_jax.static",
)
