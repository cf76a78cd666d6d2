"""Running a model so that each expression of its source notes the values that it has."""

from __future__ import annotations

import ast
import contextlib
import copy
import functools
import inspect
import sys
import types
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import numpy as np

from .. import nn
from .. import tensor as ops
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.writes import set_state
from ..jit.conversion.functions import compiled_like, ignored_packages, with_code
from ..jit.conversion.rewrite import RUNTIME
from ..jit.recording import flatten
from .syntax import definition_of, expression, parameters_of
from .values import described, ever, key_of

MOST_FORCED_RUNS = 16
_MODELS = "paddle_jax.vision.models"


def is_paddles(member: Any) -> bool:
    """Whether the port's tables stand for it. Paddle's ready models count as a user's code."""
    module = getattr(member, "__module__", None) or ""
    return module.partition(".")[0] == "paddle_jax" and not module.startswith(_MODELS)


def unwrapped(function: Any) -> Any:
    function = inspect.unwrap(getattr(function, "__func__", function))
    return inspect.unwrap(getattr(function, "__func__", function))


def getter_of(layer: Any, name: str) -> Any:
    """The bound method behind a layer's property, or None."""
    found = getattr(type(layer), name, None) if isinstance(layer, nn.Layer) else None
    return (
        types.MethodType(found.fget, layer) if isinstance(found, property) and found.fget else None
    )


def is_built_in(forward: Any) -> bool:
    return unwrapped(forward).__module__.startswith("paddle_jax.nn.")


class Unit:
    """A function, or a method as one class of layers runs it. Its tree has what was seen."""

    def __init__(self, function: types.FunctionType, owner: type | None) -> None:
        self.function, self.owner, self.file = function, owner, function.__code__.co_filename
        self.tree: Any = copy.deepcopy(definition_of(function.__code__))
        self.kept: set[str] = set()
        """The parameters that must stay, even if they always had one value."""
        self.draws = False
        """It needs a source of random numbers."""
        self.code: Any = None


class _Probes(ast.NodeTransformer):
    """Makes a copy of a tree report to the Watch. Both have the numbers of the nodes."""

    def __init__(self, properties: Collection[str]) -> None:
        self.properties = properties

    def _probe(self, name: str, node: Any, *values: Any) -> Any:
        call = expression(f"{RUNTIME}.{name}({node.number})")
        call.args += values
        return ast.copy_location(call, node)

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.pattern | ast.arguments):
            return node
        if isinstance(node, ast.FunctionDef):
            node.decorator_list, node.returns = [], None
            for each in parameters_of(node):
                each.annotation = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.Constant(None)
        self.generic_visit(node)
        if isinstance(node, ast.Call):
            node.func = self._probe("callee", node, node.func)
        elif (
            isinstance(node, ast.Attribute)
            and type(node.ctx) is ast.Load
            and node.attr in self.properties
        ):
            read = self._probe("attribute", node, node.value, ast.Constant(node.attr))
            return self._probe("saw", node, read)
        elif isinstance(node, ast.If | ast.IfExp):
            node.test = self._probe("decided", node, node.test)
        elif isinstance(node, ast.FunctionDef):
            given = [self._probe("saw", e, expression(e.arg)) for e in parameters_of(node)]
            node.body[:0] = map(ast.Expr, given)
        if isinstance(node, ast.stmt):
            return [ast.Expr(self._probe("reached", node)), node]
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_part = isinstance(node, ast.Constant | ast.Starred | ast.Slice | ast.FormattedValue)
        has_slice = any(isinstance(each, ast.Slice) for each in getattr(node, "elts", ()))
        if isinstance(node, ast.expr) and is_read and not is_part and not has_slice:
            return self._probe("saw", node, node)
        return node

    def generic_visit(self, node: Any) -> Any:
        if isinstance(node, ast.FormattedValue):  # Its format must stay a string.
            node.value = self.visit(node.value)
            return node
        return super().generic_visit(node)


class Watch:
    """The runs of one model."""

    def __init__(self, model: nn.Layer) -> None:
        self.model = model
        self.layers: list[Any] = model.sublayers(include_self=True)
        self.units: dict[tuple[Any, ...], Unit] = {}
        self.variables = {id(each): each for each in self._tensors()}
        self.results: dict[int, bool] = {}
        """By the id of each layer that ran: whether it gave a tuple or a dict."""
        self._properties = {
            name
            for kind in {base for layer in self.layers for base in type(layer).__mro__}
            for name, each in vars(kind).items()
            if isinstance(each, property) and not is_paddles(each.fget)
        }
        self.nodes: list[Any] = []
        self._outcomes: dict[int, set[bool]] = {}
        self._forced: dict[int, bool] = {}

    def _tensors(self) -> Iterator[Tensor]:
        known, waiting = set(), list(self.layers)
        self.layers = []
        while waiting:  # A plain list may hold layers that are registered nowhere.
            if id(layer := waiting.pop(0)) not in known:
                known.add(id(layer))
                self.layers.append(layer)
                leaves = flatten(list(vars(layer).values()))[0]
                waiting += [each for each in leaves if isinstance(each, nn.Layer)]
                yield from (each for each in leaves if isinstance(each, Tensor))

    def unit_for(self, function: Any, owner: type | None = None) -> Unit | None:
        """None if it is not a model's own code, or has no source."""
        function = unwrapped(function)
        if not isinstance(function, types.FunctionType) or RUNTIME in function.__code__.co_freevars:
            return None
        # Closures of one code may differ in all that they do.
        cells = () if owner else [each.cell_contents for each in function.__closure__ or ()]
        key = function.__code__, owner, *map(key_of, cells)
        if key not in self.units:
            package = function.__module__.partition(".")[0]
            is_layers = owner is not None and not is_built_in(function)
            is_foreign = (
                is_paddles(function) if package == "paddle_jax" else package in ignored_packages
            )
            if (is_foreign and not is_layers) or definition_of(function.__code__) is None:
                return None
            unit = self.units[key] = Unit(function, owner)
            for node in ast.walk(unit.tree):
                if not isinstance(node, ast.expr_context | ast.operator | ast.cmpop):
                    vars(node)["number"] = len(self.nodes)
                    self.nodes.append(node)
            _, probed = _Probes(self._properties).visit(copy.deepcopy(unit.tree))
            unit.code = compiled_like(function.__code__, ast.fix_missing_locations(probed))
        return self.units[key]

    def unit_called(self, callee: Any) -> Unit | None:
        """The unit that a call of this layer, method or function runs."""
        if isinstance(callee, nn.Layer):
            return self.unit_for(callee.forward, type(callee))
        if not isinstance(callee, types.MethodType):
            return self.unit_for(callee)
        owner = callee.__self__
        return self.unit_for(callee, type(owner)) if isinstance(owner, nn.Layer) else None

    def _watched(self, callee: Any) -> Any:
        if (unit := self.unit_called(callee)) is None:
            return callee
        twin = with_code(unwrapped(callee), unit.code, self)
        return twin if unit.owner is None else types.MethodType(twin, callee.__self__)

    def attribute(self, number: Hint[int], owner: Any, name: str) -> Any:
        getter = getter_of(owner, name)
        return getattr(owner, name) if getter is None else self._watched(getter)()

    def saw(self, number: int, value: Any) -> Any:
        snapshot = described(value, self.variables)
        vars(self.nodes[number]).setdefault("seen", {}).setdefault(key_of(snapshot), snapshot)
        return value

    def reached(self, number: int) -> None:
        self.nodes[number].reached = getattr(self.nodes[number], "reached", 0) + 1

    def decided(self, number: int, test: Any) -> Any:
        if isinstance(test, Tensor):
            node, bound = self.nodes[number], set(sys._getframe(1).f_locals)
            node.bound = getattr(node, "bound", bound) & bound
            test = self._forced.get(number, bool(test))
            self._outcomes.setdefault(number, set()).add(test)
        return test

    def callee(self, number: Hint[int], function: Any) -> Any:
        if function is ops.shape:  # Sizes are numbers in JAX.
            return lambda x: np.array(x.shape)
        return function if isinstance(function, nn.Layer) else self._watched(function)

    def _forward(self, layer: nn.Layer) -> Callable[..., Any]:
        unit, watched = self.unit_called(layer), layer.forward
        if unit is not None:
            watched = types.MethodType(with_code(unwrapped(watched), unit.code, self), layer)

        @functools.wraps(layer.forward)
        def forward(*args: Any, **kwargs: Any) -> Any:
            caller: Any = sys._getframe(1)
            while caller.f_code.co_name in ("__call__", "_dygraph_call_func", "call_forward"):
                caller = caller.f_back
            if unit and RUNTIME not in caller.f_code.co_freevars:  # That call is not translated.
                names = [each.arg for each in parameters_of(unit.tree)]
                unit.kept.update(names[: len(args) + 1], kwargs)
            result = watched(*args, **kwargs)
            self.results[id(layer)] = self.results.get(id(layer)) or isinstance(
                result, tuple | dict
            )
            return result

        return forward

    def run(self, inputs: Sequence[Any]) -> None:
        """In both modes, and then down each side of a branch on a tensor that neither took."""
        with contextlib.ExitStack() as stack:
            for layer in self.layers:
                stack.enter_context(_replaced(layer, "forward", self._forward(layer)))
            for training in (False, True):
                call(self.model, inputs, training)
            if (larger := with_one_more_sample(inputs)) is not None:
                with contextlib.suppress(Exception):  # It may take only one batch size.
                    call(self.model, larger, False)
            if any(map(_writes_attributes, self.units.values())):
                with restoring(self.model):  # A second call finds what the first has stored.
                    self.model.eval()
                    for _ in range(2):
                        self.model(*mapped(Tensor.clone, inputs))
            tried: set[tuple[int, bool]] = set()
            while len(tried) < MOST_FORCED_RUNS and (
                untaken := {
                    (number, side)
                    for number, taken in self._outcomes.items()
                    for side in {False, True} - taken
                }
                - tried
            ):
                tried.add(choice := min(untaken))
                self._forced[choice[0]] = choice[1]
                for training in (False, True):
                    with contextlib.suppress(Exception):  # That side may need other data.
                        call(self.model, inputs, training)


def _writes_attributes(unit: Unit) -> bool:
    stores = (
        e for e in ast.walk(unit.tree) if isinstance(e, ast.Attribute) and type(e.ctx) is ast.Store
    )
    return any(ever(each.value, nn.Layer) for each in stores)


@contextlib.contextmanager
def _replaced(layer: nn.Layer, name: str, value: Any) -> Iterator[None]:
    before = {name: vars(layer)[name]} if name in vars(layer) else {}
    vars(layer)[name] = value
    try:
        yield
    finally:
        del vars(layer)[name]
        vars(layer).update(before)


@contextlib.contextmanager
def restoring(model: nn.Layer) -> Iterator[None]:
    """Afterwards the layers have their modes, attributes and values back."""
    layers = model.sublayers(include_self=True)
    tables = [each for layer in layers for each in (vars(layer), layer._buffers)]
    saved = [(each, dict(each)) for each in tables]
    values = [(each, wrap(each._array())) for each in (*model.parameters(), *model.buffers())]
    try:
        yield
    finally:
        for table, before in saved:
            table.clear()
            table.update(before)
        for tensor, value in values:
            set_state(tensor, value)


def mapped(function: Callable[[Tensor], Any], inputs: Any) -> Any:
    """The inputs with `function` on their tensors. A dict keeps its order."""
    if isinstance(inputs, dict):
        return {key: mapped(function, each) for key, each in inputs.items()}
    if isinstance(inputs, list | tuple):
        return [mapped(function, each) for each in inputs]
    return function(inputs) if isinstance(inputs, Tensor) else inputs


def with_one_more_sample(inputs: Sequence[Any]) -> Any:
    """None if the inputs do not all have one batch size."""
    sizes: set[int] = set()
    mapped(lambda each: sizes.update(each.shape[:1]), inputs)
    if len(sizes) != 1 or not (size := sizes.pop()):
        return None
    rows = [(at + 1) % size for at in range(size + 1)]
    return mapped(lambda each: each[rows] if each.ndim else each, inputs)


def call(model: nn.Layer, inputs: Sequence[Any], training: bool) -> Any:
    """Its output in this mode. It and the inputs stay as they are."""
    with restoring(model):
        model.train() if training else model.eval()
        return model(*mapped(Tensor.clone, inputs))
