"""Translating a graph into Paddle's operators. `rules` says how for each kernel."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .._core.base.spec import Spec, spec_of
from .._core.engine.late import Late
from .._core.engine.op import as_tuple
from .._core.engine.state import running, tracking, without_autocast
from .._core.engine.tensor import Tensor, wrap
from .._core.graph.graph import Graph
from .._core.graph.variable import GraphNode, Variable
from ..operators.table import OPERATORS
from .frozen import Frozen
from .pir import Body, IntArray, Operation, Value

INLINE_ELEMENTS = 64
"""Larger constants go to the parameter file."""
FOLDED_ELEMENTS = 1 << 16
_UNUSED = Spec((-1,), np.dtype(np.uint8))


class Inexpressible(Exception):
    """Paddle's operators cannot express this use of a kernel."""


def refuse_if(condition: Any, what: str) -> None:
    if condition:
        raise Inexpressible(what)


class Writer:
    """Its values are Tensors of a scratch graph, where the operator table infers their types.

    A rule may also be given NumPy arrays and Python numbers, which are constants.
    """

    def __init__(self, rules: Mapping[str, Callable[..., Any]]) -> None:
        self.rules, self.scratch, self.body = rules, Graph(), Body()
        self.arrays: dict[str, Any] = {}
        self.missing: set[str] = set()
        self.expected: Sequence[Variable] = ()
        """The outputs of the node that is being translated."""
        self._top = self.body
        self._ids: dict[Tensor, int] = {}
        self._values: dict[Variable, Any] = {}
        self._numbers = itertools.count(1)

    def program(self, frozen: Frozen) -> Body:
        with running(self.scratch), tracking(False), without_autocast():
            for name, stored in frozen.state.items():
                self._values[stored.variable] = self._parameter(
                    name, stored.array, stored.trainable
                )
            for name, variable in frozen.inputs.items():
                attrs = {
                    "name": name,
                    "shape": IntArray(variable.shape),
                    "dtype": variable.dtype,
                    "place": None,
                }
                [self._values[variable]] = self.add("data", [], [self.like(variable)], attrs)
            for column, output in enumerate(self.translate(frozen.nodes, frozen.outputs)):
                self.add(
                    "fetch",
                    [output],
                    [self.like(output._value)],
                    {"name": f"fetch_name_{column}", "col": column},
                )
        return self._top

    def translate(
        self,
        nodes: Sequence[GraphNode],
        outputs: Sequence[Variable],
        given: Iterable[tuple[Variable | None, Any]] = (),
    ) -> list[Tensor]:
        """Write the nodes, with values for their placeholders, and return those of `outputs`."""
        self._values.update((variable, value) for variable, value in given if variable is not None)
        for node in nodes:
            if node.op.name == "assert" or all(
                each.is_constant and each.spec.size <= FOLDED_ELEMENTS for each in node.outputs
            ):
                continue
            self.expected = node.outputs
            try:
                refuse_if(node.op.name not in self.rules, "")
                results = self.rules[node.op.name](
                    self, *map(self.value, node.inputs), **node.op.attrs
                )
            except Inexpressible as reason:
                self.missing.add(f"{node.op.name} with {reason}" if str(reason) else node.op.name)
                results = self.add("missing", [], list(map(self.like, node.outputs)))
            self._values.update(
                zip(
                    node.outputs,
                    results if isinstance(results, list | tuple) else [results],
                    strict=False,
                )
            )
        return [self.tensor(self.value(each)) for each in outputs]

    def value(self, variable: Variable | None) -> Any:
        if variable is None or variable in self._values:
            return self._values.get(variable)  # type: ignore[arg-type]
        return variable.constant if variable.spec.weak else np.asarray(variable.force())

    def like(self, model: Variable | Spec) -> Tensor:
        return wrap(self.scratch.placeholder(model))

    def add(
        self,
        name: str,
        operands: Sequence[Any],
        results: Sequence[Any],
        attrs: Any = None,
        bodies: Sequence[Body] = (),
    ) -> list[Any]:
        """Append an operation. A list among the operands or results is one value in the file."""
        ids = [self._id(each) for each in operands]
        values = [
            Value(
                next(self._numbers),
                [part._value.spec for part in each]
                if isinstance(each, list)
                else _UNUSED
                if each is None
                else each._value.spec,
            )
            for each in results
        ]
        self.body.operations.append(Operation(name, ids, values, attrs or {}, list(bodies)))
        return [self._named(result, value) for result, value in zip(results, values, strict=True)]

    def _named(self, result: Any, value: Value) -> Any:
        if isinstance(result, list):
            parts = [Value(next(self._numbers), spec) for spec in value.type]
            self.body.operations.append(Operation("builtin.split", [value.id], parts))
            return [self._named(*pair) for pair in zip(result, parts, strict=True)]
        if result is not None:
            result = wrap(result._value)
            self._ids[result] = value.id
        return result

    def _id(self, operand: Any) -> int:
        if isinstance(operand, list):
            parts = list(map(self.tensor, operand))
            value = Value(next(self._numbers), [each._value.spec for each in parts])
            self.body.operations.append(
                Operation("builtin.combine", [self._ids[each] for each in parts], [value])
            )
            return value.id
        return 0 if operand is None else self._ids[self.tensor(operand)]

    def op(self, name: str, *operands: Any, **attrs: Any) -> Any:
        """Write an operator, and return its output or, if it has several, a list of them."""
        tensors = [
            [*map(self.tensor, each)]
            if isinstance(each, list)
            else None
            if each is None
            else self.tensor(each)
            for each in operands
        ]
        plain = {
            key: value.tolist() if isinstance(value, np.generic | np.ndarray) else value
            for key, value in attrs.items()
        }
        results = self.add(name, tensors, OPERATORS[name.removesuffix("_")](tensors, plain), attrs)
        return results[0] if len(results) == 1 else results

    def direct(self, name: str, *operands: Any, **attrs: Any) -> list[Tensor]:
        """Write an operator whose outputs are those of the node that is being translated."""
        return self.add(name, operands, list(map(self.like, self.expected)), attrs)

    def tensor(self, value: Any, dtype: Any = None) -> Tensor:
        """A value as a Tensor of the file, in `dtype` if that is given."""
        if isinstance(value, Late):
            flat = self.op("reshape", self.value(value.variable), self.ints([-1]))
            value = self.sliced(flat, [0], [value.index], [value.index + 1], [0])
        if isinstance(value, Tensor):
            return (
                value
                if dtype is None or value._value.dtype == dtype
                else self.op("cast", value, dtype=np.dtype(dtype))
            )
        array = np.asarray(value, dtype)
        exact = (
            array.dtype.kind != "c"
            and (array.astype(np.float64).astype(array.dtype) == array).all()
        )
        if array.size > INLINE_ELEMENTS or not array.size or not exact:
            return self._parameter(f"constant_{next(self._numbers)}", array, False)
        values = array.astype(np.float64).ravel()
        fixed = wrap(self.scratch.constant(array))
        attrs = {
            "shape": IntArray(array.shape),
            "value": values[0],
            "dtype": array.dtype,
            "place": None,
        }
        [filled] = self.add("full", [], [fixed], attrs)
        if array.size > 1:
            [filled] = self.add(
                "assign_value_",
                [filled],
                [fixed],
                {"shape": array.shape, "dtype": array.dtype, "values": values, "place": None},
            )
        return filled

    def ints(self, values: Iterable[Any]) -> Tensor:
        """An operand for a list of integers, of which some may be known only at run time."""
        items = list(values)
        if any(isinstance(each, Late | Tensor) for each in items):
            return self.op("stack", [self.tensor(each, np.int64) for each in items], axis=0)
        array = np.array(items, np.int64)
        return self.add(
            "full_int_array",
            [],
            [wrap(self.scratch.constant(array))],
            {"value": array, "dtype": array.dtype, "place": None},
        )[0]

    def sliced(
        self, x: Any, axes: list[int], starts: list[Any], ends: list[Any], dropped: list[int]
    ) -> Tensor:
        return self.op(
            "slice",
            x,
            self.ints(starts),
            self.ints(ends),
            axes=np.array(axes, np.int64),
            infer_flags=np.full(len(axes), -1),
            decrease_axis=np.array(dropped, np.int64),
        )

    def _parameter(self, name: str, array: Any, trainable: bool) -> Tensor:
        self.arrays[name] = array
        value = Value(next(self._numbers), spec_of(array))
        self._top.operations.insert(
            0, Operation("parameter", [], [value], {"name": name, "trainable": trainable})
        )
        return self._named(self.like(value.type), value)

    @contextlib.contextmanager
    def nested(self, models: Sequence[Variable] = ()) -> Iterator[tuple[Body, list[Tensor]]]:
        """Write into the body of a branch or a loop, whose arguments are like `models`."""
        outer, self.body = (
            self.body,
            Body([Value(-next(self._numbers), each.spec) for each in models]),
        )
        try:
            yield (
                self.body,
                [
                    self._named(self.like(model), value)
                    for model, value in zip(models, self.body.arguments, strict=True)
                ],
            )
        finally:
            self.body = outer

    def expand(
        self, function: Callable[..., Any], operands: Sequence[Any], attrs: Mapping[str, Any]
    ) -> list[Tensor]:
        """Write what `function`, a composition of other ops, does to the operands."""
        graph = Graph()
        tensors = [self.tensor(each) if isinstance(each, np.ndarray) else each for each in operands]
        inside = [
            wrap(graph.placeholder(each._value)) if isinstance(each, Tensor) else each
            for each in tensors
        ]
        with running(graph):
            results = as_tuple(function(*inside, **attrs))
        expected = self.expected
        given = [
            (inner._value, outer)
            for inner, outer in zip(inside, tensors, strict=True)
            if isinstance(inner, Tensor)
        ]
        found = self.translate(graph.nodes, [graph.read(each) for each in results], given)
        self.expected = expected
        return found
