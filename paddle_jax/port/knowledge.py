"""Which expressions of a function are constant, whatever the model is given."""

from __future__ import annotations

import ast
import dataclasses
import types
from typing import Any

from .. import nn
from .._core.base.dtype import DType
from .syntax import bound_in, is_plain
from .values import VARIES, Array, always, ever, is_data, only_value, seen
from .watching import Unit

PRESENT: Any = object()
"""A variable that is not constant, but is never None."""
_KIND_TESTS = (isinstance, hasattr, callable, type)
_KINDS = frozenset(("dtype", "ndim", "place", "is_distributed"))


@dataclasses.dataclass(frozen=True)
class Constant:
    value: Any


def is_switch(value: Any) -> bool:
    """Whether it is the kind of constant that chooses among code, rather than enters a formula."""
    if isinstance(value, tuple | dict) and not value:
        return True
    if is_plain(value):
        return value is None or isinstance(value, bool | str | DType)
    return (
        value is not VARIES and not is_data(value) and not callable(value) and not _is_sized(value)
    )


def is_built_into(value: Any) -> bool:
    """Whether a function that is always given this constant is better off without the parameter."""
    return (is_switch(value) and not isinstance(value, DType)) or (
        type(value) is int and value == 0
    )


def _has_only_none(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(each is None for each in value)


def _is_sized(value: Any) -> bool:
    return isinstance(value, list | tuple | dict | set | range | slice) or hasattr(value, "shape")


def setting_of(node: ast.AST) -> tuple[ast.expr, list[str]] | None:
    """For `layer.config.size`: the layer's expression, and the names that lead on from it."""
    path: list[str] = []
    while isinstance(node, ast.Attribute):
        path.insert(0, node.attr)
        node = node.value
        if always(node, nn.Layer):
            return node, path
        if not always(node, lambda each: not is_data(each) and not is_plain(each)):
            break
    return None


class Knowledge:
    """What is certain at one point of a function."""

    def __init__(self, unit: Unit, written: set[tuple[type, str]]) -> None:
        self.unit, self.locals = unit, set(bound_in(unit.tree)) - {unit.tree.name}
        self.written = written
        """The attributes that some `forward` assigns, by class."""
        self.variables: dict[str, Any] = {}
        """A Constant, or PRESENT."""

    def constant(self, node: ast.AST) -> Any:
        """Its value, or VARIES if a call of the port could give it another."""
        if isinstance(node, ast.Name) and node.id in self.locals:
            known = self.variables.get(node.id)
            return known.value if isinstance(known, Constant) else VARIES
        value = only_value(node)
        return value if value is not VARIES and self._is_fixed(node, value) else VARIES

    def is_fixed(self, node: ast.AST) -> bool:
        return self.constant(node) is not VARIES

    def _all_fixed(self, *nodes: Any) -> bool:
        return all(
            self.is_fixed(each.value if isinstance(each, ast.Starred | ast.keyword) else each)
            for each in nodes
            if each is not None
        )

    def _is_fixed(self, node: ast.AST, value: Any) -> bool:
        if is_data(value):
            return False
        match node:
            case ast.Constant() | ast.Name():
                return True
            case ast.Attribute(base, name):
                if (setting := setting_of(node)) is not None:
                    first = setting[1][0]
                    changes = any((type(e), first) in self.written for e in seen(setting[0]))
                    return first != "training" and not changes
                return name in _KINDS if always(base, Array) else self.is_fixed(base)
            case ast.Call():
                return self._is_fixed_call(node, value)
            case ast.BoolOp(operator, parts):
                decisive = isinstance(operator, ast.Or)
                ran = [each for each in parts if seen(each) or isinstance(each, ast.Constant)]
                return self._all_fixed(*ran) or (
                    value is decisive and any(self.constant(each) is decisive for each in ran)
                )
            case ast.IfExp(test, first, second):
                return self.is_fixed(test) and self.is_fixed(
                    first if self.constant(test) else second
                )
            case ast.Compare(left, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                return self.is_fixed(left) or self.is_present(left)
            case ast.Compare(ast.Constant(), [ast.In() | ast.NotIn()], [entries]) if always(
                entries, dict
            ):
                return True
            case ast.Subscript(base) if always(base, _has_only_none) and value is None:
                return True
            case ast.Subscript(base, ast.Slice() as part):
                return self._all_fixed(base, part.lower, part.upper, part.step)
            case (
                ast.Lambda() | ast.ListComp() | ast.GeneratorExp() | ast.DictComp() | ast.SetComp()
            ):
                return False
        parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        return self._all_fixed(*parts)

    def _is_fixed_call(self, node: ast.Call, value: Any) -> bool:
        callee, arguments = seen(node.func)[0], [*node.args, *node.keywords]
        if (
            any(callee is each for each in _KIND_TESTS)
            or getattr(callee, "__name__", "") == "is_tensor"
        ):
            return True
        if callee is getattr and always(node.args[0], nn.Layer):
            return self._all_fixed(*node.args[1:])
        if callee is len and getattr(node.args[0], "attr", "") == "shape":
            return True
        if isinstance(getattr(callee, "__self__", None), nn.Layer):
            return value is not None and self._all_fixed(*arguments)
        is_function = isinstance(callee, types.FunctionType | type) and self.is_fixed(node.func)
        on_constant = isinstance(node.func, ast.Attribute) and self.is_fixed(node.func.value)
        is_named = isinstance(node.func, ast.Name) and self.is_fixed(node.func)
        is_random = (
            "random" in f"{getattr(callee, '__module__', '')}{type(getattr(callee, '__self__', 0))}"
        )
        return (
            (is_function or on_constant or is_named)
            and not is_random
            and self._all_fixed(*arguments)
        )

    def is_present(self, node: ast.AST) -> bool:
        """Whether it can never be None."""
        if isinstance(node, ast.Name) and node.id in self.locals:
            return self.variables.get(node.id) is PRESENT
        if isinstance(node, ast.IfExp) and not self.is_fixed(node.test):
            return self.is_present(node.body) and self.is_present(node.orelse)
        return bool(seen(node)) and not ever(node, types.NoneType)

    def assign(self, target: ast.AST, source: ast.AST | None) -> None:
        """Note that `target` takes the value of `source`, or one of which nothing is known."""
        if isinstance(target, ast.Name):
            value = VARIES if source is None else self.constant(source)
            if value is not VARIES and not isinstance(value, list | dict | set):
                self.variables[target.id] = Constant(value)
            elif source is not None and self.is_present(source):
                self.variables[target.id] = PRESENT
            else:
                self.variables.pop(target.id, None)
        elif isinstance(target, ast.Tuple | ast.List):
            results = seen(source) if source is not None else []
            for at, each in enumerate(target.elts):
                self.assign(
                    getattr(each, "value", each) if type(each) is ast.Starred else each, None
                )
                is_whole = all(
                    isinstance(e, list | tuple) and len(e) == len(target.elts) for e in results
                )
                if isinstance(each, ast.Name) and results and is_whole:
                    self._note_part(each.id, [result[at] for result in results])

    def _note_part(self, name: str, values: list[Any]) -> None:
        if all(each is not None for each in values):
            self.variables[name] = PRESENT

    def merge(self, first: dict[str, Any], second: dict[str, Any]) -> None:
        """Keep what holds after either of two branches."""

        def is_present(known: Any) -> bool:
            return known is PRESENT or known.value is not None

        self.variables = {}
        for name in first.keys() & second.keys():
            one, other = first[name], second[name]
            if one is other or (PRESENT not in (one, other) and one.value is other.value):
                self.variables[name] = one
            elif is_present(one) and is_present(other):
                self.variables[name] = PRESENT
