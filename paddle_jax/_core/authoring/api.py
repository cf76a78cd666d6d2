"""Declarations that turn one function into Paddle's family of spellings for it."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeVar, overload

import numpy as np

from ..base.errors import ErrorFactory, invalid_argument
from ..engine.basics import cast_to
from ..engine.methods import TensorMethods
from ..engine.tensor import Tensor
from ..engine.writes import become, check_writable, overwrite, snapshot, write_output
from .args import bad_type, check_tensor
from .dtype_rules import with_dtypes

F = TypeVar("F", bound=Callable[..., Any])
InPlace = bool | Literal["view", "keep_dtype", "any_shape"]

Rewrite = Callable[[tuple[Any, ...], dict[str, Any]], tuple[Any, ...]]

COMMON_ALIASES = {
    "input": ("x",),
    "other": ("y",),
    "dim": ("axis",),
    "dims": ("axis", "axes", "perm"),
    "size": ("shape",),
    "tensors": ("x",),
    "keepdims": ("keepdim",),
    "target": ("label",),
    "eps": ("epsilon",),
    "return_indices": ("return_mask",),
}
"""PyTorch's keywords, each with the parameters of Paddle that it may stand for."""


class Spellings(NamedTuple):
    """The calls that a function takes beyond its signature. The stubs are written from it."""

    aliases: Mapping[str, str]
    varargs: str | None
    has_other_forms: bool


@overload
def api(function: F, /) -> F: ...
@overload
def api(
    *,
    method: bool = False,
    inplace: InPlace = False,
    out: bool = False,
    alias: Mapping[str, str] | None = None,
    varargs: str | None = None,
    also: str = "",
    overload: Rewrite | None = None,
    takes: str = "",
    in_graphs: str = "",
) -> Callable[[F], F]: ...
def api(
    function: Any = None,
    /,
    *,
    method: bool = False,
    inplace: InPlace = False,
    out: bool = False,
    alias: Mapping[str, str] | None = None,
    varargs: str | None = None,
    also: str = "",
    overload: Rewrite | None = None,
    takes: str = "",
    in_graphs: str = "",
) -> Any:
    """Declare a public function, and add it to its module's `__all__`.

    Parameters annotated as plain `Tensor` are checked, and COMMON_ALIASES apply.

    Args:
        method: it is a method of Tensor too.
        inplace: add `name_`, which writes the result to the first argument. With "view" that
            becomes the returned view, with "keep_dtype" the result is cast back, and with
            "any_shape" the shape may change.
        out: accept `out=`, a Tensor or a tuple of them that takes the result.
        alias: more keywords, each with the parameter that it stands for.
        varargs: a parameter whose integers may be given as separate arguments.
        also: other names for the same function, separated by spaces.
        overload: turns a call in another form into this one. It edits the keywords, and returns
            the positional arguments.
        takes: the dtypes outside which Paddle raises TypeError, as `with_dtypes` reads them. It
            then raises that for what is no Tensor, too.
        in_graphs: like `takes`, where Paddle checks only while it builds a graph.
    """

    def declare(function: Any) -> Any:
        if takes or in_graphs:
            function = with_dtypes(function, takes or in_graphs, always=bool(takes))
        spellings: dict[str, Any] = {"alias": alias, "varargs": varargs, "overload": overload}
        spellings["error"] = TypeError if takes else bad_type
        public = accepting(function, out=out, **spellings)
        twins = {"": public}
        if inplace:
            twins["_"] = accepting(_in_place(function, inplace), **spellings)
        namespace = vars(sys.modules[function.__module__])
        for name in (function.__name__, *also.split()):
            for suffix, twin in twins.items():
                namespace[name + suffix] = twin
                namespace.setdefault("__all__", []).append(name + suffix)
                if method:
                    add_method(name + suffix, twin)
        return public

    return declare if function is None else declare(function)


def add_method(name: str, member: Any) -> None:
    """Give Tensor a method or a property."""
    if vars(TensorMethods).get(name) is not None:
        raise RuntimeError(f"Tensor.{name} is defined twice")
    setattr(TensorMethods, name, member)


def method(function: F) -> F:
    """Declare a function that is only a method of Tensor."""
    add_method(function.__name__, function)
    return function


def read_only(getter: F) -> F:
    """Declare a property of Tensor that cannot be set."""
    add_method(getter.__name__, property(getter))
    return getter


def accepting(
    function: F,
    *,
    alias: Mapping[str, str] | None = None,
    varargs: str | None = None,
    out: bool = False,
    overload: Rewrite | None = None,
    error: ErrorFactory = bad_type,
) -> F:
    """The function, also taking PyTorch's spellings. It serves for methods and `__init__` too."""
    name, inner = function.__name__, inspect.unwrap(function)
    code = inner.__code__
    positional = code.co_varnames[: code.co_argcount]
    names = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    aliases = {
        spelling: meant
        for spelling, candidates in COMMON_ALIASES.items()
        for meant in candidates[::-1]
        if meant in names and spelling not in names
    } | dict(alias or {})
    hints = inner.__annotations__
    tensors = [(at, each) for at, each in enumerate(positional) if hints.get(each) == "Tensor"]
    packed = positional.index(varargs) if varargs else None

    @functools.wraps(function)
    def public(*args: Any, **kwargs: Any) -> Any:
        target = None
        if overload is not None:
            args = overload(args, kwargs)
        if packed is not None and len(args) > packed:
            args = _pack(args, packed)
        if kwargs and not names.issuperset(kwargs):
            target = kwargs.pop("out", None) if out else None
            rename_keywords(name, kwargs, aliases, positional[: len(args)])
        for position, parameter in tensors:
            if position < len(args):
                if not isinstance(args[position], Tensor):
                    check_tensor(args[position], parameter, name, error)
            elif parameter in kwargs:
                check_tensor(kwargs[parameter], parameter, name, error)
        result = function(*args, **kwargs)
        return result if target is None else write_out(target, result)

    vars(public)["spellings"] = Spellings(aliases, varargs, overload is not None)
    if out:
        signature = inspect.signature(function)
        extra = inspect.Parameter("out", inspect.Parameter.KEYWORD_ONLY, default=None)
        parameters = sorted([*signature.parameters.values(), extra], key=lambda each: each.kind)
        vars(public)["__signature__"] = signature.replace(parameters=parameters)
    return public  # type: ignore[return-value]


def _pack(args: tuple[Any, ...], start: int) -> tuple[Any, ...]:
    end = start
    while end < len(args) and _is_size(args[end]):
        end += 1
    if end == start or (end == start + 1 and isinstance(args[start], Tensor)):
        return args
    return (*args[:start], list(args[start:end]), *args[end:])


def _is_size(value: Any) -> bool:
    return isinstance(value, int | np.integer | Tensor) and not isinstance(value, bool)


def rename_keywords(
    name: str, kwargs: dict[str, Any], aliases: Mapping[str, str], given: tuple[str, ...]
) -> None:
    for spelling in [each for each in kwargs if each in aliases]:
        meant = aliases[spelling]
        if meant in kwargs:
            raise ValueError(
                f"Cannot specify both '{meant}' and its alias '{spelling}' in {name}()"
            )
        if meant in given:
            raise TypeError(f"{name}() got multiple values for '{meant}', also spelt '{spelling}'")
        kwargs[meant] = kwargs.pop(spelling)


def write_out(target: Any, result: Any) -> Any:
    """Carry out `out=target`."""
    if isinstance(result, Tensor):
        check_tensor(target, "out", "out=")
        if target.is_leaf:
            target.stop_gradient = True  # Its gradient is about to become the result's.
        return write_output(target, result)
    if not isinstance(target, list | tuple) or len(target) != len(result):
        raise TypeError(f"out must be a tuple of {len(result)} Tensors")
    written = [write_out(*pair) for pair in zip(target, result, strict=True)]
    return type(result)(*written) if hasattr(result, "_fields") else type(result)(written)


def _in_place(function: Callable[..., Any], kind: InPlace) -> Callable[..., Any]:
    first = inspect.unwrap(function).__code__.co_varnames[0]

    @functools.wraps(function)
    def in_place(*args: Any, **kwargs: Any) -> Tensor:
        x, rest = (args[0], args[1:]) if args else (kwargs.pop(first), ())
        check_tensor(x, first, in_place.__name__)
        check_writable(x)
        if kind == "view":
            return become(x, function(x, *rest, **kwargs))
        before = snapshot(x)
        rest = tuple(before if each is x else each for each in rest)
        result = function(before, *rest, **kwargs)
        if kind != "any_shape" and result.shape != x.shape and -1 not in x.shape + result.shape:
            raise invalid_argument(
                f"{in_place.__name__} gives shape {list(result.shape)}, which does not fit in "
                f"place in a tensor of shape {list(x.shape)}"
            )
        return overwrite(x, cast_to(result, x.dtype) if kind == "keep_dtype" else result)

    in_place.__name__ = in_place.__qualname__ = f"{function.__name__}_"
    in_place.__doc__ = f"`{function.__name__}`, written to its first argument."
    return in_place


def declared(function: F, name: str, module: str, doc: str, **options: Any) -> F:
    """`@api` for a function that a family's factory has made."""
    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = module, doc
    return api(**options)(function)
