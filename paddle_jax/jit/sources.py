"""What Paddle's `dy2static` package offers for looking at converted code."""

from __future__ import annotations

import inspect
import textwrap
from typing import Any

from .._core.base.errors import require
from .conversion.functions import converted as convert_to_static
from .conversion.runtime import ConversionError as Dygraph2StaticException
from .conversion.runtime import callee as Call

__all__ = ["Call", "Dygraph2StaticException", "convert_to_static", "func_to_source_code"]


def func_to_source_code(function: Any, dedent: bool = True) -> str:
    """The source as it was written, without the lines that hold only a comment."""
    require(
        inspect.isfunction(function) or inspect.ismethod(function),
        f"expected a function or a method, got {type(function).__name__}",
        TypeError,
    )
    lines = inspect.getsourcelines(function)[0]
    text = "".join("\n" if each.lstrip().startswith("#") else each for each in lines)
    return textwrap.dedent(text) if dedent else text
