"""Checks of versions, optional packages and the installation."""

from __future__ import annotations

import functools
import importlib
import re
import types
import warnings
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from .. import tensor as ops
from .. import version
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.state import running, tracking


@export
def deprecated(
    update_to: str = "", since: str = "", reason: str = "", level: int = 0
) -> Callable[[Any], Any]:
    """A decorator. Level 0 notes it in the docstring, 1 also warns, and 2 raises."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        message = (
            f'API "{function.__module__}.{function.__name__}" is deprecated'
            + f" since {since}" * bool(since)
            + "."
            + f' Please use "{update_to}" instead.' * bool(update_to)
            + f" Reason: {reason}" * bool(reason)
        )
        function.__doc__ = f"Warning:\n    {message}\n\n{function.__doc__ or ''}"

        @functools.wraps(function)
        def warning(*args: Any, **kwargs: Any) -> Any:
            require(level < 2, message, RuntimeError)
            warnings.warn(message, np.exceptions.VisibleDeprecationWarning, stacklevel=2)
            return function(*args, **kwargs)

        return warning if level else function

    return decorate


def _numbers(text: Any) -> list[int]:
    require(isinstance(text, str), f"a version is a string, got {type(text).__name__}", TypeError)
    require(re.fullmatch(r"\d+(\.\d+){0,3}", text), f"a version looks like '1.5.2.0', got {text!r}")
    return [*map(int, text.split(".")), 0, 0, 0][:4]


@export
def require_version(min_version: str, max_version: str | None = None) -> None:
    """Raise unless the version of Paddle's API is within these."""
    own = _numbers(version.full_version)
    if not _numbers(min_version) <= own <= (own if max_version is None else _numbers(max_version)):
        raise Exception(
            f"VersionError: PaddlePaddle version in [{min_version}, {max_version or '...'}] "
            f"required, but {version.full_version} installed"
        )


@export
def try_import(module_name: str, err_msg: str | None = None) -> types.ModuleType:
    try:
        return importlib.import_module(module_name)
    except ImportError as error:
        raise ImportError(
            err_msg or f"this needs the package {module_name}: install it with pip"
        ) from error


@export
def run_check() -> None:
    """Compute a gradient on the current device, and say whether it is right."""
    with running(None), tracking(True):
        x = ops.to_tensor([[1.0, 2.0]], stop_gradient=False)
        (x @ x.t()).sum().backward()
        require(
            x.grad is not None and x.grad.tolist() == [[2.0, 4.0]],
            f"a test computation went wrong on {x.place}",
            RuntimeError,
        )
    print(f"paddle_jax works on {x.place}, with JAX {jax.__version__}.")
