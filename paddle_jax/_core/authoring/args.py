"""Helpers that settle recurring arguments: axes, shapes, numbers and dtypes of operands."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from ..base.errors import ErrorFactory, invalid_argument, not_found, require
from ..engine.late import Late
from ..engine.state import in_dynamic_mode
from ..engine.tensor import Tensor
from ..graph.variable import Variable

IntLike = int | Tensor
ShapeLike = Sequence[IntLike] | Tensor
AxesLike = IntLike | Sequence[IntLike] | None

_KINDS = {"b": "bool", "u": "unsigned", "i": "integer", "f": "floating-point", "c": "complex"}


def bad_type(message: str) -> Exception:
    """Paddle's error for an argument of the wrong Python type, which differs between its modes."""
    return invalid_argument(message) if in_dynamic_mode() else TypeError(message)


def check_tensor(value: Any, argument: str, op: str, error: ErrorFactory = bad_type) -> None:
    if not isinstance(value, Tensor):
        raise error(f"{op}(): argument '{argument}' must be Tensor, got {type(value).__name__}")


def check_kind(x: Tensor, kinds: str, op: str) -> None:
    """Refuse a dtype whose kind (b, u, i, f or c) is not in `kinds`, with Paddle's error."""
    if x.dtype.kind not in kinds:
        wanted = " or ".join(_KINDS[kind] for kind in kinds)
        message = f"{op} takes {wanted} tensors, got {x.dtype.label}; convert it with astype()"
        raise not_found(message) if in_dynamic_mode() else TypeError(message)


def check_same_dtype(op: str, *tensors: Tensor | None) -> None:
    if len({each._value.dtype for each in tensors if each is not None}) > 1:
        found = dict.fromkeys(each.dtype.label for each in tensors if each is not None)
        raise invalid_argument(f"{op} takes tensors of one dtype, got {' and '.join(found)}")


def _elements(tensor: Tensor, convert: Callable[[Any], Any]) -> tuple[Any, ...]:
    value = tensor._current()
    if isinstance(value, Variable) and not value.is_constant:
        require(tensor.size >= 0, f"a tensor of settings needs a known length, got {tensor.shape}")
        return tuple(Late(value, index, convert) for index in range(tensor.size))
    return tuple(map(convert, np.ravel(tensor._array()).tolist()))


def _single(tensor: Tensor, convert: Callable[[Any], Any]) -> Any:
    tensor = tensor.reshape([]) if tensor.size == -1 else tensor  # A run will check it.
    require(tensor.size == 1, f"expected a tensor with one element, got shape {tensor.shape}")
    return _elements(tensor, convert)[0]


def as_int(value: Any) -> Any:
    """An int for an attribute, from a number or a one-element Tensor.

    In a graph the result may be a Late: pass it to a kernel, and do arithmetic on it only there.
    """
    if type(value) is int or isinstance(value, Late):
        return value
    if isinstance(value, Tensor):
        return _single(value, int)
    try:
        return operator.index(value.item() if isinstance(value, np.ndarray) else value)
    except (TypeError, ValueError):
        raise TypeError(f"expected an integer or an integer Tensor, got {value!r}") from None


def as_float(value: Any) -> Any:
    """Like `as_int`. A number that may change between calls should be an operand instead."""
    return _single(value, float) if isinstance(value, Tensor) else float(value)


def as_ints(values: Any) -> tuple[Any, ...]:
    """A tuple for an attribute, from an int, a Tensor, or a sequence of either. See `as_int`."""
    if isinstance(values, Tensor):
        return _elements(values, int)
    if isinstance(values, list | tuple | range) or np.ndim(values) > 0:
        return tuple([value if type(value) is int else as_int(value) for value in values])
    return (as_int(values),)


def axis_index(axis: int, ndim: int, error: ErrorFactory = invalid_argument) -> int:
    """An axis counted from the front. A 0-D tensor has the axes 0 and -1, as in Paddle."""
    rank = max(ndim, 1)
    if not -rank <= axis < rank:
        require(False, f"axis {axis} is outside [{-rank}, {rank}) for a {ndim}-D tensor", error)
    return axis % rank


def as_axes(axis: Any) -> tuple[Any, ...] | None:
    """The attribute for `reduced_axes`. None and an empty list both mean every axis."""
    return None if axis is None else as_ints(axis) or None


def reduced_axes(axes: tuple[int, ...] | None, ndim: int) -> tuple[int, ...]:
    """In a kernel: the axes of a reduction, checked and counted from the front."""
    if axes is None:
        return tuple(range(ndim))
    found = tuple(axis_index(axis, ndim) for axis in axes)
    require(len(set(found)) == len(found), f"an axis is repeated in {list(axes)}")
    return found if ndim else ()


Operand = Tensor | complex
Name = str | None


def one_of(value: Any, choices: Collection[Any], argument: str) -> Any:
    """`value`, if it is among the choices."""
    if value not in choices:
        raise invalid_argument(
            f"{argument} is one of {', '.join(map(str, choices))}, not {value!r}"
        )
    return value


def as_shape(shape: Any) -> tuple[Any, ...]:
    """The attribute for the shape of a new tensor."""
    if isinstance(shape, Tensor):
        require(shape.dtype.is_integer, f"a shape cannot be {shape.dtype.label}", TypeError)
    sizes = as_ints(shape)
    require(
        not any(type(size) is int and size < 0 for size in sizes),
        f"shape {list(sizes)} has a negative size",
    )
    return sizes


def as_number(value: Any) -> Any:
    """An operand for a scalar argument: a Python number, or a Tensor as 0-D and off the tape."""
    if isinstance(value, Tensor):
        require(
            value.size in (1, -1), f"expected a tensor with one element, got shape {value.shape}"
        )
        return value.detach().reshape([])
    if isinstance(value, np.ndarray | np.generic):
        return value.item()
    if not isinstance(value, int | float | complex):
        raise bad_type(f"expected a number or a Tensor, got {type(value).__name__}")
    return value


def as_list(value: Any) -> list[Any]:
    """An argument that is None, one thing or several."""
    return (
        [] if value is None else list(value) if isinstance(value, list | tuple | set) else [value]
    )


def tensors_of(values: Any, op: str) -> list[Tensor]:
    """A non-empty list of Tensors. A Tensor stands for its rows."""
    if not isinstance(values, list | tuple | Tensor):
        raise bad_type(f"{op} takes a list of Tensors, got {type(values).__name__}")
    found = list(values)
    require(found, f"{op} needs at least one Tensor")
    for each in found:
        check_tensor(each, "x", op)
    return found


def check_index(index: Tensor, op: str) -> None:
    if not index.dtype.is_integer:
        raise bad_type(f"the index of {op} must be int32 or int64, got {index.dtype.label}")


def spread(value: Any, count: int, argument: str) -> tuple[Any, ...]:
    """`count` integers, from that many or from one."""
    values = as_ints(value)
    require(len(values) in (1, count), f"{argument} takes 1 or {count} integers, got {value}")
    return values * (count // len(values))
