"""A stack of nested Scopes for each thread."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from ..static.scope import DenseTensor, Scope


class _Stack(threading.local):
    def __init__(self) -> None:
        self.scopes = [Scope()]


_stack = _Stack()


def get_cur_scope() -> Scope:
    return _stack.scopes[-1]


def enter_local_scope() -> None:
    _stack.scopes.append(get_cur_scope().new_scope())


def leave_local_scope() -> None:
    _stack.scopes.pop()


def var(name: str) -> DenseTensor:
    return get_cur_scope().var(name)


def find_var(name: str) -> DenseTensor | None:
    return get_cur_scope().find_var(name)


def scoped_function(func: Callable[[], Any]) -> None:
    enter_local_scope()
    try:
        func()
    finally:
        leave_local_scope()
