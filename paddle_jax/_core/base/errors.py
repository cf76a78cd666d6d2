"""Errors with Paddle's exception types and categories. Each function returns one, to be raised."""

from __future__ import annotations

import contextlib
import linecache
import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import jax

from .flags import flag
from .spec import spec_of

ErrorFactory = Callable[[str], Exception]
Site = tuple[str, int]
"""A file and a line in it."""


def _category(name: str, kind: type[Exception]) -> ErrorFactory:
    def make(message: str) -> Exception:
        label = f"{name}Error:" if flag("FLAGS_call_stack_level") == 2 else f"({name})"
        return own(kind(f"{label} {message}"))

    return make


def own(error: Exception) -> Exception:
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
        raise own(error(message))


def unsupported(what: str, reason: str = "it needs Paddle's C++ runtime") -> Exception:
    return unimplemented(f"paddle_jax does not support {what}: {reason}. See docs/differences.md.")


class UnknownValueError(TypeError):
    """Python asked for the value of a tensor that has none yet."""


_PACKAGE = f"{Path(__file__).parents[2]}{os.sep}"
_JAX = f"{Path(jax.__file__).parent}{os.sep}"
LIBRARIES = (_PACKAGE, _JAX, contextlib.__file__, "<frozen")
"""How the names of files that are not the user's start."""


@contextlib.contextmanager
def spare_own_type_errors() -> Iterator[None]:
    """Around a kernel: a TypeError that JAX did not raise says nothing about the operands.

    Only here can that be told, since `jax.jit` then drops JAX's frames from the traceback.
    """
    try:
        yield
    except TypeError as error:
        if not traceback.extract_tb(error.__traceback__)[-1].filename.startswith(_JAX):
            vars(error)["_from_kernel"] = True
        raise


def explained(error: Exception, op: str, operands: Sequence[Any]) -> Exception:
    """JAX's complaint about shapes or dtypes as Paddle's error; any other error as it is."""
    if notes := getattr(error, "__notes__", None):
        notes[:] = [each for each in notes if "JAX_TRACEBACK_FILTERING" not in each]
    if is_own(error):
        return error.with_traceback(None)
    if "_from_kernel" in vars(error):
        return error
    shown = (str(spec_of(each)) if hasattr(each, "dtype") else repr(each) for each in operands)
    reason = str(error).partition("\n")[0]
    converted = invalid_argument(f"{op} cannot take ({', '.join(shown)}): {reason}")
    converted.__cause__ = error
    for note in notes or ():
        converted.add_note(note)
    return converted


def users_line(error: BaseException | None = None) -> str:
    """The innermost line outside paddle_jax and JAX, of an error's traceback or of the stack."""
    frames = traceback.extract_tb(error.__traceback__) if error else traceback.extract_stack()
    found = [each for each in frames if not each.filename.startswith(LIBRARIES)]
    return quoted((found[-1].filename, found[-1].lineno or 0)) if found else "a layer of paddle_jax"


def quoted(site: Site) -> str:
    return f'File "{site[0]}", line {site[1]}: {linecache.getline(*site).strip()}'
