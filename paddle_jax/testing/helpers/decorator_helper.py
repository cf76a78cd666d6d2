"""Decorators of Paddle's unit tests."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

from ... import static
from ...utils import unique_name


def many_times(times: int) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    def decorate(function: Callable[..., Any]) -> Callable[..., None]:
        @functools.wraps(function)
        def repeated(*args: Any, **kwargs: Any) -> None:
            for _ in range(times):
                function(*args, **kwargs)

        return repeated

    return decorate


@contextlib.contextmanager
def prog_scope() -> Iterator[None]:
    """As a decorator: run the function with fresh Programs, names and Scope."""
    with (
        static.scope_guard(static.Scope()),
        static.program_guard(static.Program(), static.Program()),
        unique_name.guard(),
    ):
        yield
