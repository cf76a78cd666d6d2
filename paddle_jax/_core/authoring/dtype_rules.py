"""Declaring which dtypes a function's arguments may have."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from ..base.dtype import BY_NUMPY, DType, as_dtype
from ..engine.state import in_dynamic_mode
from ..engine.tensor import Tensor

_GROUPS: dict[str, Callable[[DType], bool]] = {
    "bool": lambda dtype: dtype.kind == "b",
    "small": lambda dtype: dtype.is_integer and dtype.itemsize < 4,
    "int": lambda dtype: dtype.is_integer and dtype.itemsize >= 4,
    "int32": lambda dtype: dtype.label == "int32",
    "float": lambda dtype: dtype.kind == "f",
    "complex": lambda dtype: dtype.kind == "c",
}


def with_dtypes(function: Callable[..., Any], rules: str, always: bool) -> Callable[..., Any]:
    """The function, raising TypeError for other dtypes: `always`, or only in a graph.

    `rules` reads "x y: int float; index: int". Without names, it is about the first parameter.
    A parameter named `dtype` is checked by its value.
    """
    code = inspect.unwrap(function).__code__
    names = code.co_varnames[: code.co_argcount]
    checks = []
    for rule in rules.split(";"):
        parameters, _, groups = rule.rpartition(":")
        allowed = [d for d in BY_NUMPY.values() if any(_GROUPS[g](d) for g in groups.split())]
        checks += [(names.index(each), each, allowed) for each in parameters.split() or names[:1]]

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        for at, name, allowed in checks if always or not in_dynamic_mode() else ():
            value = args[at] if at < len(args) else kwargs.get(name)
            if isinstance(value, Tensor) or (name == "dtype" and value is not None):
                dtype = value.dtype if isinstance(value, Tensor) else as_dtype(value)
                if dtype not in allowed:
                    raise TypeError(
                        f"the {name} of {function.__name__} cannot be {dtype.label}; it takes "
                        + ", ".join(each.label for each in allowed)
                    )
        return function(*args, **kwargs)

    return checked
