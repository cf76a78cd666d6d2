"""The functions of a whole model in Flax, and what they need of each other and of the layers."""

from __future__ import annotations

import ast
import builtins
import functools
import os
import sys
import types
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import nn
from .._core.base.dtype import float32
from .._core.engine.tensor import Tensor
from .expressions import UNREACHED, noted
from .knowledge import is_built_into
from .layers import is_own, port_name
from .ops_module import parameter_names
from .statements import Statements
from .syntax import (
    attribute,
    expression,
    fresh_name,
    is_name,
    is_plain,
    literal,
    parameters_of,
    source_file,
)
from .templates import Argument, NoTranslation, written
from .values import Array, only_value, seen, was_reached
from .watching import Unit, Watch, getter_of, is_paddles, unwrapped


class Problem(NamedTuple):
    file: str
    line: int
    reason: str
    text: str = ""

    @property
    def is_unreached(self) -> bool:
        return self.reason == UNREACHED

    def __str__(self) -> str:
        return f"{os.path.basename(self.file)}:{self.line}: {self.reason}"


class Translation:
    def __init__(self, watch: Watch) -> None:
        self.watch, self.has_changed = watch, True
        self.inherits: set[type] = set()
        """The classes that call the `forward` of one of Paddle's layers as their base."""
        self.pinned: set[tuple[Any, ...]] = set()
        """The settings whose values are built in: a class, and the path of an attribute."""
        self.read, self.written = (self._attributes(each) for each in (ast.Load, ast.Store))
        self.names: dict[Any, str] = {}
        """Of the classes, functions and constants at the top of the port's module."""
        self.constants: dict[str, ast.expr] = {}
        self._methods: dict[Unit, str] = {}
        self.definitions: dict[Unit, ast.FunctionDef] = {}
        for layer in watch.layers:
            if is_own(type(layer)):
                self.name_for(type(layer), type(layer).__name__)
        self.settle()

    def settle(self) -> None:
        """Translate until no function learns of another that it must keep a parameter."""
        while self.has_changed:
            self.has_changed = False
            self.pinned.clear()
            for unit in [
                each for each in self.watch.units.values() if was_reached(each.tree.body[0])
            ]:
                name = self.method_name(unit) if unit.owner else self._function_name(unit)
                self.definitions[unit] = Statements(unit, self).definition(name)

    def _attributes(self, context: type) -> set[tuple[type, str]]:
        return {
            (type(layer), node.attr)
            for unit in self.watch.units.values()
            for node in ast.walk(unit.tree)
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, context)
            for layer in seen(node.value)
            if isinstance(layer, nn.Layer)
        }

    def problem(self, unit: Unit, node: Any, reason: str) -> Problem:
        file = source_file(unit.file)
        line = getattr(node, "lineno", unit.tree.lineno)
        return Problem(unit.file, line, reason, file.lines[line - 1].strip() if file else "")

    def built_in(self, unit: Unit) -> set[str]:
        """The parameters that every call gives the same switch, and that the port leaves out."""
        return {
            each.arg for each in parameters_of(unit.tree) if is_built_into(only_value(each))
        } - unit.kept

    def keep(self, units: Iterable[Unit], names: Iterable[str]) -> None:
        names = set(names)
        for unit in units:
            self.has_changed |= bool(names & self.built_in(unit))
            unit.kept |= names

    def keep_all(self, units: Iterable[Unit]) -> None:
        for unit in units:
            self.keep([unit], [each.arg for each in parameters_of(unit.tree)])

    def name_for(self, key: Any, wanted: str) -> str:
        if key not in self.names:
            self.names[key] = fresh_name(wanted, {*self.names.values(), "build", *vars(builtins)})
        return self.names[key]

    def _function_name(self, unit: Unit) -> str:
        return self.name_for(unit, unit.tree.name)

    def method_name(self, unit: Unit) -> str:
        """`forward` is `__call__`. An overridden method has its class's name too."""
        if unit not in self._methods:
            assert unit.owner is not None
            layer: Any = next(each for each in self.watch.layers if type(each) is unit.owner)
            name, function = unit.tree.name, unit.function
            if unwrapped(layer.forward).__code__ is function.__code__:
                name = "__call__"
            elif (
                getattr(
                    unwrapped(getter_of(layer, name) or getattr(layer, name, None)),
                    "__code__",
                    None,
                )
                is not function.__code__
            ):
                name = fresh_name("_" + "_".join(function.__qualname__.split(".")[-2:]).lower())
            self._methods[unit] = name if name == "__call__" else port_name(name)
        return self._methods[unit]

    def named(self, unit: Unit) -> ast.expr:
        return noted(ast.Name(self._function_name(unit)), units=[unit])

    def constant(self, name: str, value: Any) -> ast.expr:
        label = self.name_for((name, repr(value)), name)
        self.constants[label] = literal(value)
        return ast.Name(label)

    def method(self, bound: Any, base: ast.expr) -> ast.expr:
        """A method of a layer, as a value."""
        unit = self.watch.unit_called(bound)
        if unit is None or not was_reached(unit.tree.body[0]):
            raise NoTranslation(f"the method {bound.__name__} as a value")
        self.keep_all([unit])
        return noted(attribute(base, self.method_name(unit)), units=[unit])

    def function(self, value: Any) -> ast.expr:
        """A function or a class, as a value."""
        name, module = getattr(value, "__name__", ""), getattr(value, "__module__", None) or ""
        if isinstance(value, functools.partial) and is_paddles(value.func) and not value.args:
            return as_function(value.func, value.keywords)
        if is_paddles(value) and isinstance(value, types.FunctionType):
            return as_function(value, {})
        if value is Tensor:
            return expression("jax.Array")
        if getattr(builtins, name, None) is value:
            return ast.Name(name)
        if getattr(np, name, None) is value:
            return noted(expression(f"np.{name}"), imports=np)
        home = sys.modules.get(module.lstrip("_"))
        if home and home.__name__ in sys.stdlib_module_names and getattr(home, name, None) is value:
            return noted(expression(f"{home.__name__}.{name}"), imports=home)
        unit = self.watch.unit_called(value)
        if unit is None or not was_reached(unit.tree.body[0]):
            raise NoTranslation(f"{name or 'an object of the class ' + type(value).__name__}")
        if unit.draws:
            raise NoTranslation(f"{name} as a value, since it draws random numbers")
        self.keep_all([unit])
        return self.named(unit)


def as_function(function: Any, settings: dict[str, Any], inputs: int = 1) -> ast.expr:
    """One of Paddle's functions of tensors, with these settings, as a value."""

    def no_key() -> ast.expr:
        raise NoTranslation(f"{function.__name__} as a value, since it draws random numbers")

    if not all(is_name(key) and is_plain(value) for key, value in settings.items()):
        raise NoTranslation(f"{function.__name__} with a tensor among its settings")
    example = Array((2, 2, 2, 2), float32, None)
    x, *others = (Argument(ast.Name(each), [example], False) for each in "xyz"[:inputs])
    named = {key: Argument.of(value) for key, value in settings.items()}
    call: Any = written(function, [x, *others], named, [], no_key)
    if others or not isinstance(call, ast.Call) or call.args[:1] != [x.code]:
        return expression(f"lambda {', '.join('xyz'[:inputs])}: a", a=call)
    if len(call.args) > 1:
        return _partial_of(call, call.args[1:])
    return ast.Call(ast.Name("partial"), [call.func], call.keywords) if call.keywords else call.func


def _partial_of(call: ast.Call, others: Sequence[ast.expr]) -> ast.expr:
    """A function of the port's `ops` names its parameters, so they can be given by keyword."""
    names = parameter_names(ast.unparse(call.func))[1:]
    if not names:
        return expression("lambda x: a", a=call)
    keywords = [*map(ast.keyword, names, others), *call.keywords]
    return ast.Call(ast.Name("partial"), [call.func], keywords)
