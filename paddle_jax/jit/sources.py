"""What Paddle's `dy2static` package offers for looking at converted code."""

from __future__ import annotations

import inspect
import textwrap
from typing import Any

from .._core.base.errors import require
from .._core.base.namespace import refused
from .conversion.functions import converted as convert_to_static
from .conversion.runtime import ConversionError as Dygraph2StaticException
from .conversion.runtime import callee as Call
from .recording import leaf_key

__all__ = ["Call", "Dygraph2StaticException", "convert_to_static", "func_to_source_code"]

INFER_MODEL_SUFFIX, PIR_INFER_MODEL_SUFFIX, INFER_PARAMS_SUFFIX = ".pdmodel", ".json", ".pdiparams"
FunctionNameLivenessAnalysis, NameVisitor, cmpop_node_to_str = (
    refused(f"dy2static's {name}", "the conversion here has other parts")
    for name in ("FunctionNameLivenessAnalysis", "NameVisitor", "cmpop_node_to_str")
)


def index_in_list(array_list: list[Any], item: Any) -> int:
    return array_list.index(item) if item in array_list else -1


def is_paddle_func(func: Any) -> bool:
    """Whether it is one of Paddle's own, which need no conversion."""
    module = inspect.getmodule(getattr(func, "func", func))
    return module is not None and module.__name__.partition(".")[0] == "paddle_jax"


def _compatible_non_tensor_spec(src_spec: Any, desired_spec: Any) -> bool:
    return leaf_key(src_spec) == leaf_key(desired_spec)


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
