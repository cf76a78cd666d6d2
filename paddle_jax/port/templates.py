"""Writing a call of one of Paddle's functions by the table in ops.txt."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import functools
import inspect
import itertools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._core.base.dtype import DType, as_dtype, float32
from .syntax import expression, literal, names_in, substituted
from .values import Array, holds

_HARMLESS = frozenset(("name", "inplace", "place", "device", "blocking"))
_IN_GUARDS = {"is_array": lambda value: isinstance(value, Array), "ignored": lambda _: True}
_MOST_COMBINATIONS = 4096


class NoTranslation(Exception):
    """Its text says what a port cannot express."""


@dataclasses.dataclass
class Argument:
    code: ast.expr
    values: Sequence[Any]
    is_fixed: bool
    """It cannot have another value than the one that was seen."""

    @classmethod
    def of(cls, value: Any) -> Argument:
        return cls(literal(value), [value], True)

    @classmethod
    def listing(cls, parts: Sequence[Argument]) -> Argument:
        code = ast.List([each.code for each in parts])
        count = max((len(each.values) for each in parts), default=1)
        values = [[each.values[at % len(each.values)] for each in parts] for at in range(count)]
        return cls(code, values, all(each.is_fixed for each in parts))


@functools.cache
def table() -> dict[str, list[tuple[str, str]]]:
    """By the name of a function, its guards and templates."""
    rows: dict[str, list[tuple[str, str]]] = {}
    for line in Path(__file__).with_name("ops.txt").read_text("utf-8").splitlines():
        head, _, template = line.partition("#")[0].partition(": ")
        names, _, guard = head.partition(" if ")
        for name in names.split():
            rows.setdefault(name, []).append((guard or "True", template.replace("NAME", name)))
    return rows


def _bound(
    function: Any, args: Sequence[Argument], kwargs: Mapping[str, Argument]
) -> tuple[dict[str, Argument], dict[str, Any]]:
    """The arguments that were given, and the defaults, by the names of the parameters."""
    signature, spellings = inspect.signature(function), getattr(function, "spellings", None)
    names = list(signature.parameters)
    if spellings is not None:
        kwargs = {spellings.aliases.get(key, key): each for key, each in kwargs.items()}
        at = names.index(spellings.varargs) if spellings.varargs else len(args)
        if len(args) > at and isinstance(args[at].values[0], int | np.integer):
            args = [*args[:at], Argument.listing(args[at:])]
    try:
        given = dict(signature.bind(*args, **kwargs).arguments)
    except TypeError:
        raise NoTranslation(f"this form of {function.__name__}") from None
    defaults = {}
    for name, each in signature.parameters.items():
        if each.kind is each.VAR_POSITIONAL:
            given[name] = Argument.listing(given.get(name, ()))
        elif each.kind is each.VAR_KEYWORD:
            given |= given.pop(name, {})
        elif each.default is not each.empty:
            defaults[name] = each.default
    return given, defaults


def _holds(guard: str, values: Mapping[str, Sequence[Any]]) -> bool:
    names = sorted(names_in(expression(guard)) & values.keys())
    combinations = itertools.product(*(values[name] for name in names))
    with contextlib.suppress(TypeError, ValueError, IndexError, AttributeError):
        return all(
            eval(guard, _IN_GUARDS | dict(zip(names, each, strict=True)))
            for each in itertools.islice(combinations, _MOST_COMBINATIONS)
        )
    return False


def _with_sizes_for_zeros(x: Argument, shape: Argument) -> Argument:
    """In Paddle's `reshape`, 0 means the size that the axis has."""
    if not isinstance(x.code, ast.Name) or not isinstance(shape.code, ast.List | ast.Tuple):
        return shape
    zeros = [at for at, e in enumerate(shape.code.elts) if getattr(e, "value", None) == 0]
    sizes = [
        expression(f"x.shape[{at}]", x=x.code) if at in zeros else each
        for at, each in enumerate(shape.code.elts)
    ]
    values = [[1 if at in zeros else e for at, e in enumerate(each)] for each in shape.values]
    return Argument(ast.List(sizes), values, False)


def written(
    function: Any,
    args: Sequence[Argument],
    kwargs: Mapping[str, Argument],
    results: Sequence[Any],
    key: Callable[[], ast.expr],
) -> ast.expr:
    """The call in JAX. `key` gives the source of a new random key."""
    name = function.__name__
    name = name if name in table() else name.removesuffix("_")  # The caller assigns the result.
    if name not in table():
        raise NoTranslation(f"Paddle's {name}")
    if name == "transpose" and len(args) == 3 and isinstance(args[1].values[0], int):
        return expression(
            "x.swapaxes(a, b)", **dict(zip("xab", (e.code for e in args), strict=True))
        )
    given, defaults = _bound(function, args, kwargs)
    if "self" in given and name == "astype":
        given["x"] = given.pop("self")
    if name == "reshape":
        given["shape"] = _with_sizes_for_zeros(given["x"], given["shape"])
    given = {
        label: each
        for label, each in given.items()
        if label not in _HARMLESS
        and not (each.is_fixed and label in defaults and _same(each.values[0], defaults[label]))
    }
    if name == "to":
        given = {"self": given["self"]}
    if "dtype" in given and isinstance(given["dtype"].code, ast.Constant):
        given["dtype"] = Argument.of(as_dtype(given["dtype"].values[0]))
    values: dict[str, Sequence[Any]] = {label: [each] for label, each in defaults.items()}
    values |= {label: each.values for label, each in given.items()} | {"result": results}
    for guard, template in table()[name]:
        tree = expression(template)
        used, tested = names_in(tree), names_in(expression(guard))
        accounted = all(
            label in used or (label in tested and (each.is_fixed or f"ignored({label})" in guard))
            for label, each in given.items()
        )
        if accounted and _holds(guard, values):
            parts = {label: literal(defaults[label]) for label in used & defaults.keys()}
            parts |= {label: each.code for label, each in given.items()}
            return _filled(tree, parts, defaults.keys() - given.keys(), results, key)
    shown = [label for label, each in given.items() if not holds(each.values[0], Array)]
    raise NoTranslation(f"Paddle's {name} with these {', '.join(shown) or 'arguments'}")


def _same(value: Any, default: Any) -> bool:
    return not holds(value, Array) and type(value) is type(default) and bool(value == default)


def _filled(
    tree: ast.expr,
    parts: dict[str, ast.expr],
    absent: set[str],
    results: Sequence[Any],
    key: Callable[[], ast.expr],
) -> ast.expr:
    dtype: DType = getattr(results[0], "dtype", float32) if results else float32
    parts["DTYPE"] = parts["RESULT_DTYPE"] = literal(dtype)
    if "KEY" in names_in(tree):
        parts["KEY"] = key()
    absent = absent | ({"RESULT_DTYPE"} if dtype is float32 else set())
    for call in ast.walk(tree):
        if isinstance(call, ast.Call):
            call.keywords = [e for e in call.keywords if getattr(e.value, "id", "") not in absent]
            if isinstance(call.func, ast.Name):  # A builtin, though a parameter may share its name.
                call.func = ast.Name(f" {call.func.id}")
    result = substituted(tree, parts)
    for node in ast.walk(result):
        if isinstance(node, ast.Name):
            node.id = node.id.strip()
    return _tidied(result)


def _tidied(node: ast.expr) -> ast.expr:
    """`*[a][0]`, which a template makes of a list that was given whole, as `*a`."""
    for each in getattr(node, "args", ()):
        match each:
            case ast.Starred(ast.Subscript(ast.List([only]), ast.Constant(0))):
                each.value = only
    return substituted(node, {"": node})
