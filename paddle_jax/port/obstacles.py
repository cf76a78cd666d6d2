"""Everything in a model's source that keeps it from being one `jax.jit` function."""

from __future__ import annotations

import ast
import contextlib
import functools
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import jax
import numpy as np

from .. import nn
from .._core.base.errors import UnknownValueError
from .._core.engine.tensor import Tensor
from ..interop import as_jax
from ..jit.recording import flatten, unflatten
from .syntax import bound_in
from .values import Array, Method, ever, holds, is_mask, seen, was_reached
from .watching import Unit, Watch, is_paddles

BRANCH, VALUE, SHAPE, WRITE = (
    "a branch on a value",
    "a value is read",
    "a shape depends on the data",
    "a stray write",
)
_NEED_NUMBERS = (all, any, bool, float, int, max, min, range, round, sorted)
_READERS = frozenset(("item", "numpy", "tolist"))
_CHANGERS = frozenset(("add", "append", "extend", "insert", "setdefault", "update"))
_PADDED = "use interop.padded_{}, which gives a fixed number of results and says which count"
_FOR_SHAPES = {
    "nonzero": _PADDED.format("nonzero"),
    "where": _PADDED.format("nonzero"),
    "masked_select": _PADDED.format("masked_select"),
    **dict.fromkeys(("nms", "matrix_nms", "multiclass_nms3"), _PADDED.format("nms")),
}


class Obstacle(NamedTuple):
    file: str
    line: int
    kind: str
    code: str
    repair: str


def _needs_values(function: Any, args: Any, kwargs: Any) -> bool:
    """Whether the call fails in a pure function, for want of the values of its tensors."""
    leaves, structure = flatten((args, kwargs))
    tensors = [each for each in leaves if isinstance(each, Tensor)]

    def again(*placeholders: Tensor) -> None:
        given = iter(placeholders)
        args, kwargs = unflatten(
            structure, (next(given) if isinstance(e, Tensor) else e for e in leaves)
        )
        function(*args, **kwargs)

    arrays = [np.broadcast_to(np.zeros((), each.dtype.np), each.shape) for each in tensors]
    with contextlib.suppress(Exception):  # The real call says what else is wrong with it.
        try:
            if tensors:
                jax.eval_shape(functools.partial(as_jax(again), key=jax.random.key(0)), *arrays)
        except UnknownValueError:
            return True
    return False


class _Trying(Watch):
    """It also tries each call of a library as a pure function."""

    def callee(self, number: int, function: Any) -> Any:
        found, node = super().callee(number, function), self.nodes[number]
        on_tensor = isinstance(getattr(function, "__self__", None), Tensor)
        is_numeric = any(function is each for each in _NEED_NUMBERS) or isinstance(
            function, np.ufunc
        )
        is_numeric |= (getattr(function, "__module__", None) or "").partition(".")[0] in (
            "math",
            "numpy",
        )
        is_op = is_paddles(function) and isinstance(function, types.FunctionType)
        if (
            found is not function
            or "needs_values" in vars(node)
            or not (on_tensor or is_numeric or is_op)
        ):
            return found

        def tried(*args: Any, **kwargs: Any) -> Any:
            plain, first = (function.__func__, [function.__self__]) if on_tensor else (function, [])
            if not holds(args, nn.Layer):
                node.needs_values = _needs_values(plain, [*first, *args], kwargs)
            node.gives_tensors = not is_numeric and function.__name__ not in _READERS
            node.called = function.__name__
            return function(*args, **kwargs)

        return tried


def _tests(node: ast.AST) -> list[ast.expr]:
    """The expressions whose truth it asks for."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return [node.operand]
    if isinstance(node, ast.BoolOp):
        return node.values[:-1]
    return [node.test] if hasattr(node, "test") else getattr(node, "ifs", [])


def _branches(node: ast.AST) -> Iterator[tuple[ast.AST, str, str]]:
    repairs: dict[type, str] = {
        ast.While: "use paddle.static.nn.while_loop, or a fixed number of passes with a mask",
        ast.Assert: "check it outside the jitted function",
        ast.BoolOp: "use & and | on the tensors",
        ast.UnaryOp: "use ~ on the tensor",
    }
    usual = "compute both sides and choose with paddle.where, or use paddle.static.nn.cond"
    for test in _tests(node):
        if ever(test, Array):
            yield test, BRANCH, repairs.get(type(node), usual)


def _reads(node: Any) -> Iterator[tuple[ast.AST, str, str]]:
    if vars(node).get("needs_values"):
        usual = "give sizes as Python numbers, or keep the largest shape and mask what is unused"
        if node.gives_tensors:
            yield node, SHAPE, _FOR_SHAPES.get(node.called, usual)
        else:
            yield node, VALUE, "compute with the tensor itself, or return it and read it outside"
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        parts = getattr(node.slice, "elts", [node.slice])
        bounds = [
            e for part in parts if type(part) is ast.Slice for e in ast.iter_child_nodes(part)
        ]
        if not ever(node.value, Array):
            if ever(node.slice, Array):
                yield node, VALUE, "stack the entries, and index that tensor"
        elif any(is_mask(value) for each in parts for value in seen(each)):
            yield node, SHAPE, f"mask with paddle.where, or {_FOR_SHAPES['masked_select']}"
        elif any(ever(each, Array) for each in bounds):
            yield node, SHAPE, "index with start + paddle.arange(length), or mask with paddle.where"


def _writes(node: Any, unit: Unit, state: set[int]) -> Iterator[tuple[ast.AST, str, str]]:
    """`state` has the ids of the tensors that a pure function may change."""
    repair = "return the value, or keep it in a persistable buffer"
    target = None
    if (
        isinstance(node, ast.Global)
        and was_reached(node)
        and set(node.names) & set(bound_in(unit.tree))
    ):
        yield node, WRITE, repair
    elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        layers = [each for each in seen(node.value) if isinstance(each, nn.Layer)]
        if any(id(each._buffers.get(node.attr)) not in state for each in layers):
            yield node, WRITE, repair
    elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
        target = node.value
    elif isinstance(node, ast.Call) and isinstance(func := node.func, ast.Attribute):
        is_in_place = ever(func, Method) and (func.attr.endswith("_") or func.attr == "set_value")
        adds = func.attr in _CHANGERS and not ever(func, Method)
        target = func.value if is_in_place or adds else None
    if target is not None:
        is_global = isinstance(target, ast.Name) and target.id not in bound_in(unit.tree)
        is_kept = is_global or ever(getattr(target, "value", target), nn.Layer)
        for value in seen(target):
            held = getattr(value, "variable", None)
            if (
                (is_kept and isinstance(value, list | dict | set | Array)) or held is not None
            ) and id(held) not in state:
                yield node, WRITE, repair


def obstacles(model: nn.Layer, inputs: Sequence[Any]) -> list[Obstacle]:
    """In the code that these inputs reach in either mode, and on both sides of each branch."""
    (watch := _Trying(model)).run(inputs)
    state = {
        id(each)
        for each in model.state_dict().values()
        if each.stop_gradient or not isinstance(each, nn.Parameter)
    }
    found = set()
    for unit in watch.units.values():
        finders: list[Callable[..., Any]] = [
            _branches,
            _reads,
            functools.partial(_writes, unit=unit, state=state),
        ]
        for node in ast.walk(unit.tree):
            for place, kind, repair in (each for find in finders for each in find(node)):
                found.add(Obstacle(unit.file, place.lineno, kind, ast.unparse(place), repair))
    return sorted(found)
