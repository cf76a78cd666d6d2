"""The mode guards of Paddle's unit tests."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from ... import static
from ..._core.engine.state import running


@contextlib.contextmanager
def static_guard() -> Iterator[None]:
    with running(static.default_main_program()):
        yield


@contextlib.contextmanager
def dygraph_guard() -> Iterator[None]:
    with running(None):
        yield


def compare_legacy_with_pt(function: Callable[..., Any]) -> Callable[..., Any]:
    """There is one executor, so the test runs once."""
    return function
