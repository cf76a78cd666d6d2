"""Translating calls: of Paddle's functions, of the model's own, of layers, and of Python's."""

from __future__ import annotations

import ast
import builtins
import contextlib
import graphlib
import inspect
import types
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import nn
from .._core.base.dtype import as_dtype
from .expressions import UNREACHED, Expressions, noted
from .knowledge import is_built_into
from .layers import CONTAINERS
from .syntax import attribute, expression, is_named_tuple, is_plain, literal, parameters_of
from .templates import Argument, NoTranslation, written
from .values import VARIES, Array, Method, always, ever, holds, is_record, seen
from .watching import Unit, is_built_in, is_paddles

_ON_CONTAINERS = (enumerate, len, list, reversed, tuple, zip)
_TAKE_TENSORS = (
    *_ON_CONTAINERS,
    abs,
    dict,
    iter,
    map,
    next,
    print,
    sum,
    getattr,
    slice,
    isinstance,
    type,
)
_MOST_ABSENT = 3
_READ_VALUES = ("item", "numpy", "tolist")


class Calls(Expressions):
    def key(self) -> ast.expr:
        return expression("a()", a=self.stream())

    def stream(self) -> ast.expr:
        if not self.unit.draws:
            self.unit.draws = self.translation.has_changed = True
        if self.own_name is None:
            return ast.Name("rng")
        return noted(expression(f"{self.own_name}.rng"), draws=self.unit.owner)

    def _Call(self, node: ast.Call) -> ast.expr:
        callees = seen(node.func)
        if not callees:
            is_builtin = isinstance(node.func, ast.Name) and hasattr(builtins, node.func.id)
            if not is_builtin or node.func.id in self.known.locals:  # type: ignore[attr-defined]
                raise NoTranslation(UNREACHED)
            return self._parts(node)
        callee = callees[0]
        match node.func:
            case ast.Attribute(ast.Attribute(layer, "_sub_layers"), "values"):
                is_listed = always(layer, nn.Sequential | nn.LayerList)
                return self.container(layer) if is_listed else self.children(layer)
        if always(node.func, Method):
            return self._on_tensor(node, callee.function)
        units = [self.translation.watch.unit_called(each) for each in callees]
        if all(units) and not self._is_held_function(node.func):
            return noted(self._of_units(node, list(dict.fromkeys(units))), effect=True)
        self.translation.keep_all(filter(None, units))
        if ever(node.func, nn.Layer) or self._is_held_function(node.func):
            return noted(self._with(node, self.expression(node.func)), effect=True)
        if isinstance(getattr(callee, "__self__", None), nn.Layer):
            return self._on_layer(node, callee)
        if (
            is_paddles(callee)
            and getattr(callee, "__name__", "") == "forward"
            and ever(node.args[0], nn.Layer)
        ):
            return self._of_base(
                ast.Call(node.func, node.args[1:], node.keywords), seen(node.args[0])
            )
        if is_paddles(callee) and not isinstance(callee, type):
            if callee.__name__ == "recompute":
                return self._recomputed(node)
            return self._by_table(node, callee, [])
        if is_record(callee):
            names = list(inspect.signature(callee).parameters)[: len(node.args)]
            named = [*map(ast.keyword, names, node.args), *node.keywords]
            return self._with(ast.Call(node.func, [], named), expression("ops.Record"))
        return self._of_python(node, callee)

    def _recomputed(self, node: ast.Call) -> ast.expr:
        block, *given = node.args
        options = {each.arg for each in node.keywords} - {"use_reentrant", "preserve_rng_state"}
        if (
            options
            or not always(block, nn.Layer)
            or not all(always(e, Array | types.NoneType) for e in given)
        ):
            raise NoTranslation("recompute of anything but a layer on tensors: turn it off")
        call = expression("nnx.remat(lambda layer, *inputs: layer(*inputs))()")
        call.args = list(map(self.expression, node.args))
        return noted(call, effect=True)

    def _is_held_function(self, func: ast.expr) -> bool:
        """A function that a layer or a variable holds, and that may differ between calls."""
        if isinstance(func, ast.Name):
            return (func.id in self.known.locals or len(seen(func)) > 1) and not ever(
                func, nn.Layer
            )
        is_function = any(not isinstance(e, nn.Layer | types.MethodType) for e in seen(func))
        if isinstance(func, ast.Attribute):
            owners = seen(func.value)
            is_stored = any(isinstance(e, nn.Layer) and func.attr in vars(e) for e in owners)
            return is_function and (
                is_stored or len({getattr(e, "__name__", "") for e in seen(func)}) > 1
            )
        return is_function and not self.known.is_fixed(func)

    def _given(self, node: ast.Call) -> tuple[list[ast.expr], list[ast.keyword]]:
        """The arguments, without a `*` or `**` that is always empty."""

        def is_empty(value: ast.expr) -> bool:
            found = self.known.constant(value)
            return isinstance(found, tuple | dict) and not found

        return (
            [e for e in node.args if not (isinstance(e, ast.Starred) and is_empty(e.value))],
            [each for each in node.keywords if each.arg or not is_empty(each.value)],
        )

    def _with(self, node: ast.Call, func: ast.expr, part: Any = None) -> ast.Call:
        args, keywords = self._given(node)
        return ast.Call(
            func, list(map(part or self.expression, args)), list(map(self._parts, keywords))
        )

    def argument(self, node: ast.expr) -> Argument:
        value = self.known.constant(node)
        if isinstance(node, ast.Starred):
            raise NoTranslation("`*` in a call of one of Paddle's functions")
        return Argument(self.expression(node), seen(node) or [value], value is not VARIES)

    def _by_table(self, node: ast.Call, function: Any, first: list[ast.expr]) -> ast.expr:
        args, keywords = self._given(node)
        if any(each.arg is None for each in keywords):
            raise NoTranslation("`**` in a call of one of Paddle's functions")
        if len(args) == 1 and isinstance(args[0], ast.Starred):
            args = [args[0].value]  # Whatever takes several arguments so also takes their list.
        given = [*first, *args, *(each.value for each in keywords)]
        for each in given:
            if self.known.is_fixed(each):
                self._pin_unless_read(each)
        found = list(map(self.argument, given))
        count = len(first) + len(args)
        named = dict(zip((each.arg or "" for each in keywords), found[count:], strict=True))
        return written(function, found[:count], named, seen(node), self.key)

    def _pin_unless_read(self, node: ast.expr) -> None:
        if (
            is_plain(value := self.known.constant(node)) and not value
        ):  # A template may leave out what is zero.
            self.pin(node)

    def _on_tensor(self, node: ast.Call, function: Any) -> ast.expr:
        if not isinstance(node.func, ast.Attribute):
            raise NoTranslation("a tensor's method that was stored")
        if node.func.attr in _READ_VALUES:
            raise NoTranslation(f"{node.func.attr}(), which needs the value of a tensor")
        if node.func.attr in ("float", "int", "long", "bool"):
            return expression(
                "a.astype(b)", a=self.expression(node.func.value), b=literal(seen(node)[0].dtype)
            )
        return self._by_table(node, function, [node.func.value])

    def _of_base(self, node: ast.Call, layers: Sequence[nn.Layer]) -> ast.expr:
        """A call of the `forward` that the layer's class has from one of Paddle's."""
        kinds = set(map(type, layers))
        self.translation.has_changed |= not kinds <= self.translation.inherits
        self.translation.inherits |= kinds
        return noted(self._with(node, expression("super().__call__")), effect=True)

    def _on_layer(self, node: ast.Call, method: Any) -> ast.expr:
        """A method of one of Paddle's layers."""
        func: Any = node.func
        layer, name = method.__self__, method.__name__
        is_super = isinstance(func.value, ast.Call) and seen(func.value.func) == [super]
        if name == "forward" and is_super:
            return self._of_base(node, [layer])
        if name == "forward" and is_built_in(method):
            return noted(self._with(node, self.expression(func.value)), effect=True)
        if name == "children" and always(func.value, nn.Sequential | nn.LayerList):
            return self.container(func.value)
        if name == "children":
            return self.children(func.value)
        is_dict = isinstance(layer, nn.LayerDict) and name in ("items", "keys", "values")
        if is_dict or name == "generate_square_subsequent_mask":
            return self._with(node, ast.Attribute(self.expression(func.value), name))
        raise NoTranslation(f"the method {name} of {type(layer).__name__}")

    def _of_python(self, node: ast.Call, callee: Any) -> ast.expr:
        func: Any = node.func
        if callee is getattr and always(node.args[0], nn.Layer):
            return self._named_attribute(node)
        if callee is hasattr and always(node.args[0], nn.Layer):
            return self._has_attribute(node)
        if is_named_tuple(callee):
            given = dict(zip(callee._fields, node.args, strict=False)) | {
                e.arg: e.value for e in node.keywords
            }
            if given.keys() == set(callee._fields):
                return ast.Tuple([self.expression(given[name]) for name in callee._fields])
        if isinstance(func, ast.Attribute) and always(func.value, np.ndarray | np.generic):
            return self._on_sizes(node, func)
        arguments = [
            e.value if isinstance(e, ast.Starred | ast.keyword) else e
            for e in (*node.args, *node.keywords)
        ]
        is_method = isinstance(func, ast.Attribute) and always(
            func.value, list | tuple | dict | set
        )
        takes_tensors = is_method or any(callee is each for each in _TAKE_TENSORS)
        if not takes_tensors and any(holds(seen(each), Array) for each in arguments):
            name = getattr(callee, "__name__", type(callee).__name__)
            raise NoTranslation(f"{name}() on a tensor, whose value it needs")
        counts = any(callee is each for each in _ON_CONTAINERS)
        result = self._with(node, self.expression(func), self.container if counts else None)
        has_effect = (
            is_method or callee is print or callee is next or always(node.func, types.FunctionType)
        )
        return noted(result, effect=True) if has_effect else result

    def _on_sizes(self, node: ast.Call, func: ast.Attribute) -> ast.expr:
        """What `paddle.shape` gave is Python's numbers in the port."""
        sizes = self.expression(func.value)
        if func.attr in _READ_VALUES:
            return sizes
        if func.attr == "astype" and always(func.value, np.generic):
            kind = "float" if as_dtype(seen(node)[0].dtype).is_inexact else "int"
            return expression(f"{kind}(a)", a=sizes)
        if func.attr == "astype" and always(node, lambda each: each.dtype.kind == "i"):
            return sizes
        return self._with(
            node, ast.Attribute(noted(expression("np.array(a)", a=sizes), imports=np), func.attr)
        )

    def children(self, layer: ast.expr) -> ast.expr:
        """Its sublayers in order. In the port, one that it lacks is None."""
        orders = [list(each._sub_layers) for each in seen(layer)]
        sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
        for order in orders:
            for at, name in enumerate(order):
                sorter.add(name, *order[:at][-1:])
        names: list[str] = []
        with contextlib.suppress(graphlib.CycleError):
            names += sorter.static_order()
        if not names or len(names) > min(map(len, orders)) + _MOST_ABSENT:
            return expression("a.values()", a=self.held(layer, ["_sub_layers"]))
        found = ast.List([self.held(layer, [name]) for name in names])
        if all(len(each) == len(found.elts) for each in orders):
            return found
        return expression("[each for each in a if each is not None]", a=found)

    def _has_attribute(self, node: ast.Call) -> ast.expr:
        """In the port, an attribute that a layer lacks is None."""
        name = self.known.constant(node.args[1])
        if name is VARIES or any(getattr(each, name, 0) is None for each in seen(node.args[0])):
            raise NoTranslation("this use of hasattr")
        return expression("a is not None", a=self.held(node.args[0], [name]))

    def _Subscript(self, node: ast.Subscript) -> ast.expr:
        match node.value:
            case ast.Attribute(layer, "_sub_layers") if not ever(layer, CONTAINERS):
                return self._named_attribute(
                    noted(ast.Call(layer, [layer, node.slice], []), seen=vars(node).get("seen", {}))
                )
        return super()._Subscript(node)

    def _named_attribute(self, node: ast.Call) -> ast.expr:
        layers, label = seen(node.args[0]), node.args[1]
        names = seen(label) or [self.known.constant(label)]
        if self.known.is_fixed(label):
            return self.read(node, self.held(node.args[0], names))
        result = self._with(node, ast.Name("getattr"))
        return self.read(node, noted(result, reads_each=(layers, names)))

    def _of_units(self, node: ast.Call, units: Sequence[Any]) -> ast.expr:
        """A call of the model's own code, without the arguments that it has built in."""
        args, keywords = self._given(node)
        func: Any = node.func
        if ever(func, nn.Layer):
            code = self.expression(func)
        elif units[0].owner is None:
            code = self.translation.named(units[0])
        else:
            is_super = isinstance(func.value, ast.Call) and seen(func.value.func) == [super]
            base = ast.Name(self.own_name or "") if is_super else self.expression(func.value)
            code = noted(attribute(base, self.translation.method_name(units[0])), units=units)
        labels = {tuple(_positional(each)[: len(args)]) for each in units}
        is_open = any(isinstance(e, ast.Starred) for e in args) or any(not e.arg for e in keywords)
        given = dict(zip(min(labels), args, strict=False)) | {e.arg: e.value for e in keywords}
        own = {each.arg for unit in units for each in parameters_of(unit.tree)}
        if is_open or len(labels) > 1 or len(min(labels)) < len(args) or not given.keys() <= own:
            self.translation.keep_all(units)
            result = self._with(node, code)
        else:
            result = self._without_constants(code, units, given, len(args))
        if units[0].owner is None and units[0].draws:
            result.keywords.append(ast.keyword("rng", self.stream()))
        return result

    def _without_constants(
        self, code: ast.expr, units: Sequence[Unit], given: dict[Any, ast.expr], count: int
    ) -> ast.Call:
        for name, value in given.items():
            is_built_in = all(name in self.translation.built_in(each) for each in units)
            if not is_built_in or not is_built_into(self.known.constant(value)):
                self.translation.keep(units, [name])
        result, dropped = ast.Call(code, [], []), self.translation.built_in(units[0])
        orders = {
            tuple(e for e in _positional(unit) if e not in self.translation.built_in(unit))
            for unit in units
        }
        for at, (name, value) in enumerate(given.items()):
            is_next = all(each[len(result.args) :][:1] == (name,) for each in orders)
            if name in dropped:
                self.pin(value)
            elif at < count and is_next and not result.keywords:
                result.args.append(self.expression(value))
            else:
                result.keywords.append(ast.keyword(self.local(name), self.expression(value)))
        return result


def _positional(unit: Unit) -> list[str]:
    own = unit.tree.args
    return [each.arg for each in (*own.posonlyargs, *own.args)][unit.owner is not None :]
