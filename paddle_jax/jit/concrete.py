"""A function's graph as a Program that can be looked at."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._core.engine.state import running
from .._core.engine.tensor import Tensor
from ..static.input import InputSpec, data
from ..static.program import Program, program_guard
from .conversion.functions import converted
from .recording import flatten


def _placeholders(value: Any, name: str) -> Any:
    """Feeds for the tensors in `value`. One without a name gets its key's, or its position's."""
    if isinstance(value, InputSpec | Tensor):
        own = value.name if isinstance(value, InputSpec) else None
        return data(own or name, value.shape, value.dtype)
    if isinstance(value, dict):
        return {key: _placeholders(each, str(key)) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_placeholders(each, f"{name}_{at}") for at, each in enumerate(value))
    return value


class ConcreteProgram:
    def __init__(
        self, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> None:
        self.function, self.main_program = function, Program()
        bound = inspect.signature(function).bind(*args, **kwargs)
        with program_guard(self.main_program), running(self.main_program):
            bound.arguments.update(_placeholders(bound.arguments, ""))
            self.outputs = flatten(converted(function)(*bound.args, **bound.kwargs))[0]
        self.inputs = flatten(bound.arguments)[0]
        self.parameters = self.main_program.all_parameters()
