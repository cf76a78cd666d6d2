"""Decorators that keep the signature of what they wrap."""

from __future__ import annotations

import functools
from collections.abc import Callable
from contextlib import contextmanager as signature_safe_contextmanager
from typing import Any

__all__ = ["signature_safe_contextmanager", "wrap_decorator"]
Function = Callable[..., Any]


def wrap_decorator(decorator_func: Callable[[Function], Function]) -> Callable[..., Function]:
    """As in Paddle, `decorator_func` is applied anew on every call."""

    def decorate(func: Function) -> Function:
        return functools.wraps(func)(lambda *args, **kwargs: decorator_func(func)(*args, **kwargs))

    return decorate
