"""Turning the tape on and off, for a block or a function."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Generator
from typing import Any

from .._core.base.namespace import export
from .._core.engine.state import state, tracking


class _GradMode:
    enabled: bool

    def __init__(self) -> None:
        self._before: list[bool] = []

    def __enter__(self) -> None:
        self._before.append(state.grad_enabled)
        state.grad_enabled = self.enabled

    def __exit__(self, *exception: object) -> None:
        state.grad_enabled = self._before.pop()

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            with tracking(self.enabled):
                return function(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            generator, sent = function(*args, **kwargs), None
            try:
                while True:
                    with tracking(self.enabled):
                        item = generator.send(sent)
                    sent = yield item
            except StopIteration as stop:
                return stop.value
            finally:
                generator.close()

        wrapper = generate if inspect.isgeneratorfunction(function) else call
        if inspect.isfunction(function):  # `getfullargspec` does not look through `wraps`.
            vars(wrapper)["__signature__"] = inspect.signature(function)
        return functools.wraps(function)(wrapper)


@export
class no_grad(_GradMode):
    """Results made inside need no gradient. A context manager, or a decorator."""

    enabled = False

    def __new__(cls, func: Callable[..., Any] | None = None) -> Any:
        return super().__new__(cls) if func is None else cls()(func)


@export
class enable_grad(_GradMode):
    """Undo `no_grad` for a block or a function."""

    enabled = True


@export
class set_grad_enabled(_GradMode):
    """Switch the tape at once; as a context manager or a decorator, only for that long."""

    def __init__(self, mode: bool) -> None:
        self._before, self.enabled = [state.grad_enabled], bool(mode)
        state.grad_enabled = self.enabled

    def __enter__(self) -> None:
        if not self._before:
            super().__enter__()

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        self.__exit__()
        return super().__call__(function)


@export
def is_grad_enabled() -> bool:
    return state.grad_enabled


@export
def inference_mode(mode: Any = True) -> Any:
    """`no_grad` if `mode` is true and otherwise `enable_grad`, as a context or a decorator."""
    if callable(mode):
        return no_grad()(mode)
    return no_grad() if mode else enable_grad()
