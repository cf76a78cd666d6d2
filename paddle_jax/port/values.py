"""What is remembered of the values that an expression had."""

from __future__ import annotations

import ast
import dataclasses
import types
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from .. import nn
from .._core.base.dtype import DType
from .._core.base.size import Size
from .._core.engine.tensor import Tensor
from .syntax import is_named_tuple, is_plain


@dataclasses.dataclass(frozen=True, eq=False)
class Array:
    """A tensor, without its values."""

    shape: tuple[int, ...]
    dtype: DType
    variable: Tensor | None
    """The tensor itself, if a layer holds it."""

    @property
    def ndim(self) -> int:
        return len(self.shape)


@dataclasses.dataclass(frozen=True)
class Method:
    """A method of a tensor."""

    function: Any


class Record(dict[str, Any]):
    """A dataclass, or a dict of a class of its own."""


VARIES: Any = object()


def described(value: Any, variables: Collection[int]) -> Any:
    """A snapshot that keeps no activations. `variables` has the ids of the model's tensors."""
    if isinstance(value, Tensor):
        return Array(tuple(value.shape), value.dtype, value if id(value) in variables else None)
    if isinstance(value, types.MethodType) and isinstance(value.__self__, Tensor):
        return Method(value.__func__)
    if is_named_tuple(value) and not isinstance(value, type):
        return value._make(described(each, variables) for each in value)
    if isinstance(value, list | tuple):
        kind = Size if isinstance(value, Size) else list if isinstance(value, list) else tuple
        return kind([described(each, variables) for each in value])
    if isinstance(value, dict) or is_record(type(value)):
        items = value if isinstance(value, dict) else vars(value)
        found = {key: described(each, variables) for key, each in items.items()}
        if not is_record(type(value)):
            return found
        return Record(found) if holds(found, Array) else value
    return value


def is_record(kind: Any) -> bool:
    return isinstance(kind, type) and dataclasses.is_dataclass(kind)


def key_of(value: Any) -> Any:
    """Equal for snapshots that say the same."""
    if isinstance(value, Array):
        return value.shape, value.dtype, id(value.variable)
    if isinstance(value, list | tuple):
        return type(value), *map(key_of, value)
    if type(value) in (dict, Record):
        return type(value), *map(key_of, value.items())
    if type(value).__name__.lstrip("_") in ("finfo", "iinfo"):
        return repr(value)
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, types.MethodType | types.BuiltinMethodType):
        return value.__qualname__, id(value.__self__)
    return (type(value), repr(value)) if is_plain(value) or type(value) is Method else id(value)


def holds(value: Any, kinds: Any) -> bool:
    if isinstance(value, list | tuple | dict) and not isinstance(value, kinds):
        return any(holds(e, kinds) for e in (value.values() if isinstance(value, dict) else value))
    return isinstance(value, kinds)


def is_data(value: Any) -> bool:
    """Whether it has a tensor or a layer in it, so that no constant can stand for it."""
    return holds(value, Array | Tensor | Method | nn.Layer)


def seen(node: ast.AST) -> list[Any]:
    """The different values that the runs gave it."""
    return list(vars(node).get("seen", {}).values())


def always(node: ast.AST, test: type | types.UnionType | Callable[[Any], Any]) -> bool:
    """Whether it ran, and each value had this type or passed this test."""
    is_type = isinstance(test, type | types.UnionType)
    values = seen(node)
    return bool(values) and all(isinstance(e, test) if is_type else test(e) for e in values)  # type: ignore[arg-type, operator]


def ever(node: ast.AST, kind: Any) -> bool:
    return any(isinstance(each, kind) for each in seen(node))


def only_value(node: ast.AST) -> Any:
    """The one value that it always had, or VARIES."""
    if isinstance(node, ast.Constant):
        return node.value
    values = seen(node)
    return values[0] if len(values) == 1 else VARIES


def is_mask(value: Any) -> bool:
    return isinstance(value, Array) and value.dtype.kind == "b"


def was_reached(node: ast.AST) -> bool:
    return "reached" in vars(node)
