"""Errors with Paddle's exception types and categories. Each function returns one, to be raised."""

from __future__ import annotations

import contextlib
import os
import traceback
from collections.abc import Callable
from pathlib import Path

import jax

from .flags import flag

ErrorFactory = Callable[[str], Exception]


def _category(name: str, kind: type[Exception]) -> ErrorFactory:
    def make(message: str) -> Exception:
        label = f"{name}Error:" if flag("FLAGS_call_stack_level") == 2 else f"({name})"
        return _own(kind(f"{label} {message}"))

    return make


def _own(error: Exception) -> Exception:
    vars(error)["_from_paddle_jax"] = True
    return error


def is_own(error: BaseException) -> bool:
    """Whether the error was worded by us, rather than by JAX."""
    return "_from_paddle_jax" in vars(error)


invalid_argument = _category("InvalidArgument", ValueError)
invalid_type = _category("InvalidType", TypeError)
out_of_range = _category("OutOfRange", IndexError)
not_found = _category("NotFound", RuntimeError)
precondition_not_met = _category("PreconditionNotMet", RuntimeError)
permission_denied = _category("PermissionDenied", RuntimeError)
unimplemented = _category("Unimplemented", NotImplementedError)


def require(condition: object, message: str, error: ErrorFactory = invalid_argument) -> None:
    """Raise unless `condition` holds. `error` is a category above, or an exception class."""
    if not condition:
        raise _own(error(message))


def unsupported(what: str, reason: str = "it needs Paddle's C++ runtime") -> Exception:
    return unimplemented(f"paddle_jax does not support {what}: {reason}. See docs/differences.md.")


class UnknownValueError(TypeError):
    """Python asked for the value of a tensor that has none yet."""


_PACKAGE = str(Path(__file__).parent.parent) + os.sep
LIBRARIES = (_PACKAGE, f"{Path(jax.__file__).parent}{os.sep}", contextlib.__file__, "<frozen")
"""How the names of files that are not the user's start."""


def users_line(error: BaseException | None = None) -> str:
    """The innermost line outside paddle_jax and JAX, of an error's traceback or of the stack."""
    frames = traceback.extract_tb(error.__traceback__) if error else traceback.extract_stack()
    found = [each for each in frames if not each.filename.startswith(LIBRARIES)]
    return (
        f'File "{found[-1].filename}", line {found[-1].lineno}: {found[-1].line}'
        if found
        else "a layer of paddle_jax"
    )
