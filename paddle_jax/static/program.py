"""A Program is the core's graph, with named feeds and state that lives in a Scope."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

from .._core.graph import Graph
from .._core.namespace import export
from .._core.state import running, state
from .._core.tensor import Tensor
from .._core.variable import Variable


@export
class Program(Graph):
    def __init__(self) -> None:
        super().__init__()
        self.feeds: dict[str, Variable] = {}

    def inspect(self, tensor: Tensor) -> Any:
        return tensor._value

    def declare(self, tensor: Tensor, initial: Callable[[], Tensor]) -> None:
        startup = default_startup_program()
        with running(startup):
            startup.write(tensor, initial()._current())


class _Defaults(threading.local):
    def __init__(self) -> None:
        self.main, self.startup = Program(), Program()


_defaults = _Defaults()


@export
def default_main_program() -> Program:
    return _defaults.main


@export
def default_startup_program() -> Program:
    return _defaults.startup


@export
@contextlib.contextmanager
def program_guard(main_program: Program, startup_program: Program | None = None) -> Iterator[None]:
    """Build into these Programs inside the block."""
    before = _defaults.main, _defaults.startup
    _switch(main_program, startup_program or _defaults.startup)
    try:
        yield
    finally:
        _switch(*before)


def _switch(main: Program, startup: Program) -> None:
    _defaults.main, _defaults.startup = main, startup
    if isinstance(state.mode, Program):
        state.mode = main
