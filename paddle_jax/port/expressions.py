"""Translating the expressions of a function."""

from __future__ import annotations

import ast
import builtins
import contextlib
import sys
import types
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import nn
from .._core.base.dtype import DType
from .._core.base.size import Size
from .knowledge import Knowledge, is_switch, setting_of
from .layers import held_name, is_own
from .syntax import (
    RESERVED,
    attribute,
    bound_in,
    expression,
    is_named_tuple,
    is_plain,
    literal,
    shallow,
    spread,
)
from .templates import NoTranslation
from .values import VARIES, Array, Record, always, ever, is_data, is_mask, seen
from .watching import Unit, getter_of, is_paddles

if TYPE_CHECKING:
    from .translation import Translation

_TENSOR_ATTRIBUTES = frozenset(("shape", "dtype", "ndim", "size", "T", "mT"))
UNREACHED = "no run reached it"


def noted(node: Any, **notes: Any) -> Any:
    vars(node).update(notes)
    return node


def problems_in(*trees: ast.AST) -> list[Any]:
    return [vars(e)["problem"] for tree in trees for e in ast.walk(tree) if "problem" in vars(e)]


def is_sequence_sum(node: ast.BinOp) -> bool:
    """A shape is a list in Paddle and a tuple in JAX, so `+` may not join it to another."""
    return isinstance(node.op, ast.Add) and (ever(node.left, Size) or ever(node.right, Size))


class Expressions:
    def __init__(self, unit: Unit, translation: Translation) -> None:
        self.unit, self.translation = unit, translation
        self.known = Knowledge(unit, translation.written)
        self.own_name = unit.tree.args.args[0].arg if unit.owner else None

    def local(self, name: str) -> str:
        return f"{name}_" if name in RESERVED else name

    def unported(self, node: ast.AST, reason: str) -> ast.expr:
        problem = self.translation.problem(self.unit, node, reason)
        return noted(expression("ops.not_ported(a)", a=literal(str(problem))), problem=problem)

    def expression(self, node: Any) -> Any:
        value = self.known.constant(node)
        is_literal = isinstance(node, ast.Constant | ast.Tuple | ast.Dict)
        is_read = isinstance(value, DType) and (
            getattr(node, "id", "") in self.known.locals
            or ever(getattr(node, "value", node), Array)
        )
        if is_switch(value) and is_plain(value) and not is_literal and not is_read:
            return self.folded(node, value)
        try:
            result = getattr(self, f"_{type(node).__name__}", self._parts)(node)
        except NoTranslation as error:
            result = self.unported(node, str(error))
        if value is not VARIES and is_plain(value) and problems_in(result):
            return self.folded(node, value)
        return result

    def folded(self, node: ast.AST, value: Any) -> ast.expr:
        self.pin(node)
        return literal(value)

    def pin(self, node: ast.AST) -> None:
        """The port has the present values of the settings in `node` built in."""
        for each in ast.walk(node):
            if (setting := setting_of(each)) is not None:
                self.translation.pinned.update((type(e), *setting[1]) for e in seen(setting[0]))

    def _parts(self, node: ast.AST) -> Any:
        def part(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(part, value))
            if isinstance(value, ast.expr):
                return self.expression(value)
            return self._parts(value) if isinstance(value, ast.keyword) else value

        return shallow(node, **{key: part(value) for key, value in ast.iter_fields(node)})

    def _Name(self, node: ast.Name) -> ast.expr:
        if node.id in self.known.locals:
            return ast.Name(self.local(node.id))
        if not seen(node) and hasattr(builtins, node.id):
            return ast.Name(node.id)
        return self.outside(node, node.id)

    def outside(self, node: ast.AST, name: str) -> ast.expr:
        """A module, a function or a constant from outside the function."""
        value = self.known.constant(node)
        if value is VARIES:
            raise NoTranslation(
                f"{name}, which is kept outside the model" if seen(node) else UNREACHED
            )
        if is_plain(value):
            is_global = name in self.unit.function.__globals__ and isinstance(node, ast.Name)
            return self.translation.constant(name, value) if is_global else literal(value)
        if isinstance(value, types.ModuleType):
            if value is not np and value.__name__.partition(".")[0] not in sys.stdlib_module_names:
                raise NoTranslation(f"the module {value.__name__}")
            return noted(expression("np" if value is np else value.__name__), imports=value)
        return self.translation.function(value)

    def _Attribute(self, node: ast.Attribute) -> ast.expr:
        base, name = node.value, node.attr
        if not seen(base):
            if name not in ("shape", "ndim"):
                raise NoTranslation(UNREACHED)
            return ast.Attribute(self.expression(base), name)
        if any(map(is_data, seen(node))) and always(base, lambda each: getter_of(each, name)):
            return self.translation.method(getter_of(seen(base)[0], name), self.expression(base))
        if (setting := setting_of(node)) is not None and not always(node, types.MethodType):
            return self.read(node, self.held(*setting))
        if always(base, Array):
            if name not in _TENSOR_ATTRIBUTES:
                raise NoTranslation(f"the attribute {name} of a tensor")
            code = self.expression(base)
            is_variable = name not in ("T", "mT") and "variable" in vars(code)
            return ast.Attribute(code.value if is_variable else code, name)
        if always(base, types.ModuleType) and problems_in(self.expression(base)):
            return self.outside(node, name)
        if always(base, lambda each: is_named_tuple(each) and name in each._fields):
            [at] = {each._fields.index(name) for each in seen(base)}
            return ast.Subscript(self.expression(base), ast.Constant(at))
        if always(base, Record):
            return ast.Attribute(self.expression(base), name)
        if always(base, nn.Layer):
            return self.translation.method(seen(node)[0], self.expression(base))
        if any(map(is_paddles, map(type, seen(base)))) and not always(base, _is_like_jaxs):
            return self.outside(node, name)
        return ast.Attribute(self.expression(base), name)

    def held(self, base: ast.expr, path: list[str]) -> ast.expr:
        """The source of an attribute of the layers that `base` stands for."""
        code, layers = self.expression(base), seen(base)
        if path[0] in ("_parameters", "_buffers"):
            raise NoTranslation(f"this use of {path[0]}")
        if path == ["training"]:
            if not all(is_own(type(each)) for each in layers):
                raise NoTranslation("the mode of one of Paddle's layers")
            flag = noted(ast.Attribute(code, "deterministic"), reads=(layers, "training"))
            return ast.UnaryOp(ast.Not(), flag)
        names = {held_name(each, path, self.translation.inherits) for each in layers}
        if len(names) != 1 or None in names:
            raise NoTranslation(f"the attribute {'.'.join(path)} of {type(layers[0]).__name__}")
        for each in (steps := names.pop() or ()):
            code = attribute(code, each)
        return noted(code, reads=(layers, *path), steps=steps)

    def read(self, node: ast.AST, code: ast.expr) -> ast.expr:
        """With `[...]` where it is a variable, whose array that gives."""
        is_held = always(node, lambda each: isinstance(each, Array) and each.variable is not None)
        if is_held or (always(node, np.ndarray) and "reads" in vars(code)):
            return noted(ast.Subscript(code, ast.Constant(...)), variable=True)
        if "reads" in vars(code) and always(node, lambda e: e is None or isinstance(e, Array)):
            return expression("ops.value_of(a)", a=code) if ever(node, Array) else code
        return code

    def container(self, node: ast.expr) -> ast.expr:
        """The source of something that is indexed, counted or looped over."""
        code = self.expression(node)
        if ever(node, nn.Sequential):
            if not always(node, nn.Sequential):
                raise NoTranslation("a Sequential in the place of another container")
            return ast.Attribute(code, "layers")
        return code

    def index(self, node: ast.expr) -> ast.expr:
        parts = node.elts if isinstance(node, ast.Tuple) else [node]
        if any(any(map(is_mask, seen(each))) for each in parts):
            raise NoTranslation("a mask as an index, which gives a shape that depends on the data")
        if any(
            isinstance(e, ast.Slice) and any(ever(b, Array) for b in ast.iter_child_nodes(e))
            for e in parts
        ):
            raise NoTranslation("a slice whose bounds are tensors")
        found = [self.expression(each) for each in parts]
        if not isinstance(node, ast.Tuple) and always(node, list):
            return expression("jnp.array(a)", a=found[0])
        return ast.Tuple(found) if isinstance(node, ast.Tuple) else found[0]

    def _Subscript(self, node: ast.Subscript) -> ast.expr:
        if not seen(node.value):
            raise NoTranslation(UNREACHED)
        if ever(node.value, Array):
            return ast.Subscript(self.expression(node.value), self.index(node.slice))
        if always(node.value, nn.Sequential) and isinstance(
            label := self.known.constant(node.slice), str
        ):
            return self.held(node.value, [label])
        code = self.container(node.value)
        if ever(node.value, nn.Sequential) and not always(node, nn.Layer):
            raise NoTranslation("this part of a Sequential")
        if ever(node.value, nn.Sequential) and isinstance(node.slice, ast.Slice):
            return expression(
                "ops.Sequential(*a)", a=ast.Subscript(code, self.expression(node.slice))
            )
        is_stored = any("reads" in vars(each) for each in ast.walk(code))
        result = ast.Subscript(code, self.expression(node.slice))
        return self.read(node, result) if is_stored else result

    def _BinOp(self, node: ast.BinOp) -> ast.expr:
        left, right = self._sizes(node.left), self._sizes(node.right)
        if is_sequence_sum(node):
            return ast.List(spread([ast.Starred(left), ast.Starred(right)]))
        return ast.BinOp(left, node.op, right)

    def _sizes(self, node: ast.expr) -> ast.expr:
        """`paddle.shape` gives a vector, on which arithmetic goes by element."""
        code = self.expression(node)
        if always(node, lambda each: isinstance(each, np.ndarray) and each.ndim == 1):
            return noted(expression("np.array(a)", a=code), imports=np)
        return code

    def _Compare(self, node: ast.Compare) -> ast.expr:
        result, sides = self._parts(node), [node.left, *node.comparators]
        if isinstance(node.ops[0], ast.Eq | ast.NotEq) and any(ever(each, Size) for each in sides):
            result.left, *result.comparators = (
                code if always(side, Size) and not isinstance(side, ast.Name) else _as_tuple(code)
                for side, code in zip(sides, [result.left, *result.comparators], strict=True)
            )
        return result

    def _UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        operand = self.expression(node.operand)
        if not isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, operand)
        if ever(node.operand, Array):
            raise NoTranslation("`not` on a tensor")
        is_double = isinstance(operand, ast.UnaryOp) and isinstance(operand.op, ast.Not)
        return operand.operand if is_double else ast.UnaryOp(node.op, operand)

    def _BoolOp(self, node: ast.BoolOp) -> ast.expr:
        if any(ever(each, Array) for each in node.values[:-1]):
            raise NoTranslation("`and` or `or` on a tensor")
        decisive = isinstance(node.op, ast.Or)
        parts: list[ast.expr] = []
        for each in node.values:
            value = self.known.constant(each)
            is_idle = value is not VARIES and bool(value) != decisive
            if is_idle and (each is not node.values[-1] or (parts and isinstance(value, bool))):
                self.pin(each)
                continue
            parts.append(self.expression(each))
            if value is not VARIES:
                break
        return ast.BoolOp(node.op, parts) if len(parts) > 1 else parts[0]

    def truth(self, test: ast.expr) -> ast.expr:
        """A tensor as the predicate of `nnx.cond`."""
        if always(test, lambda each: is_mask(each) and not each.shape):
            return self.expression(test)
        return expression("a.astype(bool).reshape(())", a=self.expression(test))

    def _IfExp(self, node: ast.IfExp) -> ast.expr:
        if (value := self.known.constant(node.test)) is not VARIES:
            self.pin(node.test)
            return self.expression(node.body if value else node.orelse)
        if ever(node.test, Array):
            parts, own = self._parts(node), self.own_name or ""
            test = self.truth(node.test)
            return expression(
                f"nnx.cond(a, lambda {own}: b, lambda {own}: c, {own})",
                a=test,
                b=parts.body,
                c=parts.orelse,
            )
        return self._parts(node)

    @contextlib.contextmanager
    def inner_scope(self, node: ast.AST) -> Iterator[None]:
        before, hidden = self.known.variables, set(bound_in(node))
        self.known.variables = {key: each for key, each in before.items() if key not in hidden}
        try:
            yield
        finally:
            self.known.variables = before

    def target(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Name):
            return ast.Name(self.local(node.id))
        if isinstance(node, ast.Starred):
            return ast.Starred(self.target(node.value))
        if isinstance(node, ast.Tuple | ast.List):
            return ast.Tuple(list(map(self.target, node.elts)))
        if isinstance(node, ast.Subscript) and always(node.value, list | dict):
            return ast.Subscript(self.expression(node.value), self.expression(node.slice))
        raise NoTranslation(
            "this kind of assignment" if seen(getattr(node, "value", node)) else UNREACHED
        )

    def _comprehension(self, node: Any) -> ast.expr:
        with self.inner_scope(node):
            loops = [
                ast.comprehension(
                    self.target(each.target),
                    self.container(each.iter),
                    list(map(self.expression, each.ifs)),
                    0,
                )
                for each in node.generators
            ]
            return shallow(self._parts(shallow(node, generators=[])), generators=loops)

    _ListComp = _GeneratorExp = _DictComp = _SetComp = _comprehension

    def plain_parameters(self, own: ast.arguments) -> ast.arguments:
        def renamed(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(renamed, value))
            if isinstance(value, ast.arg):
                return ast.arg(self.local(value.arg))
            return value and self.expression(value)

        return ast.arguments(**{key: renamed(value) for key, value in ast.iter_fields(own)})

    def _Lambda(self, node: ast.Lambda) -> ast.expr:
        with self.inner_scope(node):
            return ast.Lambda(self.plain_parameters(node.args), self.expression(node.body))

    def _NamedExpr(self, node: ast.NamedExpr) -> ast.expr:
        value = self.expression(node.value)
        self.known.assign(node.target, None)
        return noted(ast.NamedExpr(self.target(node.target), value), effect=True)


def _is_like_jaxs(value: Any) -> bool:
    return isinstance(value, Size) or type(value).__name__ in ("_finfo", "_iinfo")


def _as_tuple(code: ast.expr) -> ast.expr:
    is_display = isinstance(code, ast.List | ast.Tuple)
    return ast.Tuple(code.elts) if is_display else expression("tuple(a)", a=code)  # type: ignore[attr-defined]
