"""Where each layer was made, so that a port's constructors can use the original's expressions."""

from __future__ import annotations

import ast
import contextlib
import copy
import dataclasses
import functools
import inspect
import itertools
import sys
import types
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unittest import mock

from .. import nn
from .._core.engine.tensor import Tensor
from ..framework.parameter import create_parameter
from .syntax import definition_of, names_in, parameters_of, substituted

INDEX = "#"
"""What the name of a loop's counter starts with, in a Formula."""
_MOST_NODES = 40
_OURS = "paddle_jax.nn"
_PURE = {"float": float, "int": int, "len": len, "max": max, "min": min}
_ARITHMETIC = ast.BinOp | ast.UnaryOp | ast.BoolOp | ast.Compare | ast.IfExp | ast.Subscript


@dataclasses.dataclass
class Formula:
    """An expression in the arguments of a layer's constructor, named like `config.hidden_size`."""

    owner: nn.Layer
    tree: ast.expr
    otherwise: Formula | None = None
    """The next guess, where the constructor assigns a variable more than once."""

    @property
    def symbols(self) -> list[str]:
        return sorted(names_in(self.tree) - _PURE.keys())

    @property
    def counters(self) -> list[str]:
        return [each for each in self.symbols if each.startswith(INDEX)]

    @property
    def is_tidy(self) -> bool:
        """Whether it says more than its values would."""
        parts = list(ast.walk(self.tree))
        picks = any(isinstance(e, ast.Subscript) and not names_in(e.value) for e in parts)
        return (
            bool(self.symbols) and len(self.counters) < 2 and not picks and len(parts) < _MOST_NODES
        )

    def spelled(self, parts: Mapping[str, ast.expr]) -> ast.expr:
        return substituted(copy.deepcopy(self.tree), parts)

    def value(self, values: Mapping[str, Any]) -> Any:
        tree = ast.fix_missing_locations(ast.Expression(self.tree))
        return eval(compile(tree, "<formula>", "eval"), {"__builtins__": _PURE}, dict(values))


@dataclasses.dataclass
class _Origin:
    made: Any
    """Held, so that its id is not used again."""
    signature: Any
    arguments: dict[str, Any]
    constructors: list[types.CodeType]
    maker: Any = None
    """The layer whose constructor made it."""
    site: tuple[types.CodeType, int] | None = None
    fill: float | None = None


class _NotAFormula(Exception):
    pass


def _first_local(frame: types.FrameType) -> Any:
    code = frame.f_code
    return frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None


def _position(code: types.CodeType, instruction: int) -> Any:
    return next(itertools.islice(code.co_positions(), instruction // 2, None))


class Origins:
    def __init__(self) -> None:
        self._found: dict[int, _Origin] = {}

    @contextlib.contextmanager
    def noting(self) -> Iterator[None]:
        """Around the code that builds the model."""
        initialize = nn.Layer.__init__

        def initializing(layer: nn.Layer, *args: Any, **kwargs: Any) -> None:
            initialize(layer, *args, **kwargs)
            self._note_layer(layer, sys._getframe(1))

        def creating(create: Any) -> Any:
            @functools.wraps(create)
            def noted(*args: Any, **kwargs: Any) -> Any:
                made, frame = create(*args, **kwargs), sys._getframe(1)
                if isinstance(made, Tensor) and not frame.f_globals["__name__"].startswith(_OURS):
                    origin = self._note(made, create_parameter, frame)
                    with contextlib.suppress(Exception):  # It may have no value yet.
                        origin.fill = float(made.max()) if made.max() == made.min() else None
                return made

            return noted

        members = {
            "__init__": initializing,
            "create_parameter": creating(nn.Layer.create_parameter),
        }
        with (
            mock.patch.multiple(nn.Layer, **members),
            mock.patch("paddle_jax.create_parameter", creating(create_parameter)),
        ):
            yield

    def _note(self, made: Any, maker: Any, caller: Any) -> _Origin:
        origin = self._found[id(made)] = _Origin(made, inspect.signature(maker), {}, [])
        origin.site = caller.f_code, caller.f_lasti
        while caller.f_back is not None and caller.f_code.co_name.startswith("<"):
            caller = caller.f_back  # A comprehension.
        if caller.f_code.co_name == "__init__":
            origin.maker = _first_local(caller)
        return origin

    def _note_layer(self, layer: nn.Layer, frame: Any) -> None:
        own = []
        while _first_local(frame) is layer or frame.f_code.co_name in ("public", "__call__"):
            own += [frame] if frame.f_code.co_name == "__init__" else []
            frame = frame.f_back
        origin = self._note(layer, types.MethodType(type(layer).__init__, layer), frame)
        origin.constructors = [each.f_code for each in own[::-1]]
        given = own[-1].f_locals if own else {}
        origin.arguments = {key: given[key] for key in origin.signature.parameters if key in given}

    def arguments(self, layer: nn.Layer) -> dict[str, Any]:
        return self._found[id(layer)].arguments if id(layer) in self._found else {}

    def fill(self, tensor: Tensor) -> float | None:
        """The number that it was filled with when it was made, if there was one."""
        return self._found[id(tensor)].fill if id(tensor) in self._found else None

    def site(self, made: Any) -> tuple[str, int] | None:
        """The file and the line that made it."""
        if id(made) not in self._found or (site := self._found[id(made)].site) is None:
            return None
        return site[0].co_filename, _position(*site)[0]

    def assignments(self, layer: nn.Layer) -> dict[str, tuple[str, int]]:
        """The attributes that its constructors assign, in order, with their files and lines."""
        found: dict[str, tuple[str, int]] = {}
        for code in self._found[id(layer)].constructors[::-1] if id(layer) in self._found else ():
            targets = [
                (node.lineno, node.col_offset, node.attr)
                for node in ast.walk(definition_of(code) or ast.Pass())
                if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
            ]
            for line, _, name in sorted(targets):
                found.setdefault(name, (code.co_filename, line))
        return found

    def symbol(self, layer: nn.Layer, name: str) -> Any:
        first, *rest = name.split(".")
        value = self.arguments(layer)[first]
        for each in rest:
            value = getattr(None if isinstance(value, Tensor | nn.Layer) else value, each)
        return value

    def setting(self, layer: nn.Layer, path: Sequence[str]) -> Formula | None:
        """What the constructor assigned to `self.PATH`."""
        tree: ast.expr = ast.Name("self")
        for name in path:
            tree = ast.Attribute(tree, name)
        for code in self._found[id(layer)].constructors if id(layer) in self._found else ():
            if (definition := definition_of(code)) is not None:
                with contextlib.suppress(_NotAFormula):
                    return _formula(layer, tree, definition, {})
        return None

    def argument(self, made: Any, name: str) -> Formula | None:
        """What its maker gave for the symbol `name`."""
        first, *rest = name.split(".")
        with contextlib.suppress(_NotAFormula, TypeError, KeyError):
            origin, definition, call, loops = self._call_of(made)
            given = list(itertools.takewhile(lambda e: type(e) is not ast.Starred, call.args))
            named = {each.arg: each.value for each in call.keywords if each.arg}
            tree = origin.signature.bind_partial(*given, **named).arguments[first]
            for each in rest:
                tree = ast.Attribute(tree, each)
            return _formula(origin.maker, tree, definition, loops)
        return None

    def count(self, made: Any) -> Formula | None:
        """The length of the loop that made it."""
        with contextlib.suppress(_NotAFormula, ValueError):
            origin, definition, _, loops = self._call_of(made)
            [length] = loops.values()
            return _formula(origin.maker, length, definition, {})
        return None

    def _call_of(self, made: Any) -> tuple[_Origin, ast.FunctionDef, ast.Call, dict[str, ast.expr]]:
        """With the counters of the loops over a `range` around it, and their lengths."""
        origin = self._found.get(id(made))
        if origin is None or origin.site is None or id(origin.maker) not in self._found:
            raise _NotAFormula
        _, line, _, column = _position(*origin.site)
        for definition in filter(
            None, map(definition_of, self._found[id(origin.maker)].constructors)
        ):
            for node in ast.walk(definition):
                if type(node) is ast.Call and (node.end_lineno, node.end_col_offset) == (
                    line,
                    column,
                ):
                    return origin, definition, node, dict(_counters(definition, node))
        raise _NotAFormula


def _counters(definition: ast.FunctionDef, call: ast.Call) -> Iterator[tuple[str, ast.expr]]:
    for node in ast.walk(definition):
        loops = [node] if isinstance(node, ast.For) else getattr(node, "generators", ())
        for loop in loops if any(each is call for each in ast.walk(node)) else ():
            match loop.target, loop.iter:
                case ast.Name(name), ast.Call(ast.Name("range"), [length]):
                    yield name, length


@functools.cache
def _assigned_values(definition: ast.FunctionDef) -> dict[str, list[ast.expr]]:
    """By the source of each target, in order."""
    found: dict[str, list[ast.expr]] = {}
    statements = [each for each in ast.walk(definition) if isinstance(each, ast.Assign)]
    for node in sorted(statements, key=lambda each: each.lineno):
        for target in node.targets:
            sides = [getattr(each, "elts", None) for each in (target, node.value)]
            for name, value in zip(*sides, strict=False) if all(sides) else [(target, node.value)]:
                found.setdefault(ast.unparse(name), []).append(value)
    return found


def _formula(
    owner: Any, tree: Any, definition: ast.FunctionDef, loops: Mapping[str, Any]
) -> Formula:
    found = None
    for choice in (-1, 0):
        with contextlib.suppress(_NotAFormula):
            found = Formula(owner, _resolved(tree, definition, loops, choice), found)
    if found is None:
        raise _NotAFormula
    return found


def _resolved(
    tree: Any, definition: ast.FunctionDef, loops: Mapping[str, Any], choice: int, depth: int = 0
) -> Any:
    """With the constructor's variables replaced by the first or last that it assigned to them."""

    def inner(part: Any) -> Any:
        if isinstance(part, list):
            return list(map(inner, part))
        is_code = isinstance(part, ast.expr)
        return _resolved(part, definition, loops, choice, depth + 1) if is_code else part

    arguments = [each.arg for each in parameters_of(definition)[1:]]
    assigned = _assigned_values(definition).get(ast.unparse(tree), [])
    match tree:
        case _ if depth > 12:
            pass
        case ast.Constant():
            return ast.Constant(tree.value)
        case ast.Name(name) if name in loops or name in arguments:
            return ast.Name(INDEX * (name in loops) + name, ast.Load())
        case ast.Name(name) if assigned:
            return inner(assigned[choice])
        case ast.Attribute(ast.Name("self"), name):
            if assigned or name in arguments:
                return inner(assigned[choice] if assigned else ast.Name(name))
        case ast.Attribute(base, name) if isinstance(base := inner(base), ast.Name):
            return ast.Name(f"{base.id}.{name}", ast.Load())
        case ast.Call(ast.Name(name), given, []) if name in _PURE:
            return ast.Call(ast.Name(name, ast.Load()), inner(given), [])
        case ast.Call(ast.Attribute(ast.Name("math"), "sqrt"), [given]):
            return ast.BinOp(inner(given), ast.Pow(), ast.Constant(0.5))
        case _ if isinstance(tree, _ARITHMETIC | ast.Tuple | ast.List):
            return type(tree)(**{key: inner(value) for key, value in ast.iter_fields(tree)})
    raise _NotAFormula
