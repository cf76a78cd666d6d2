"""Running one of Paddle's programs on Tensors, through the operator table, in any mode."""

from __future__ import annotations

import collections
from collections.abc import Mapping, Sequence
from typing import Any

from .._core.base.errors import unsupported
from .._core.base.spec import Spec
from .._core.engine.tensor import Tensor
from .._core.engine.writes import overwrite
from ..operators.table import OPERATORS
from ..static.nn.control_flow import cond, while_loop
from .pir import Body, Operation

_STRUCTURE = {
    "parameter",
    "data",
    "feed",
    "fetch",
    "if",
    "while",
    "builtin.combine",
    "builtin.split",
    "builtin.slice",
    "builtin.yield",
    "builtin.shadow_output",
}
Values = collections.ChainMap[int, Any]


def _operator(name: str) -> Any:
    return OPERATORS.get(name.removesuffix("_"))


class Interpreter:
    def __init__(self, body: Body, label: str) -> None:
        self.body = body
        unknown = set()
        for each in body.walk():
            if each.name not in _STRUCTURE:
                operator = _operator(each.name)
                strangers = [] if operator is None else operator.unknown(_attrs(each))
                if operator is None or strangers:
                    unknown.add(each.name + "".join(f" with {key}" for key in strangers))
        if unknown:
            raise unsupported(
                f"loading {label}", f"it uses the operators {', '.join(sorted(unknown))}"
            )
        self.inputs: dict[str, Spec] = {
            each.attrs["name"]: each.results[0].type
            for each in body.operations
            if each.name in ("data", "feed")
        }
        parameters = {
            each.attrs["name"]: each
            for each in body.walk()
            if each.name == "parameter" and each.attrs["persistable"]
        }
        self.stored: dict[str, Spec] = {
            name: each.results[0].type for name, each in parameters.items()
        }
        self.trainable = [name for name, each in parameters.items() if each.attrs["trainable"]]
        self.is_dynamic = any(each.name == "create_array" for each in body.walk())
        fetches = [each for each in body.operations if each.name == "fetch"]
        self._fetches = sorted(fetches, key=lambda each: each.attrs["col"])
        self.output_names: list[str] = [each.attrs["name"] for each in self._fetches]
        self.output_specs: list[Spec] = [each.results[0].type for each in self._fetches]

    def __call__(self, state: Mapping[str, Tensor], inputs: Sequence[Tensor]) -> list[Tensor]:
        values: Values = collections.ChainMap({0: None})
        _run(self.body, values, {**state, **dict(zip(self.inputs, inputs, strict=True))})
        return [values[each.results[0].id] for each in self._fetches]


def _attrs(operation: Operation) -> dict[str, Any]:
    """`lambda`, the threshold of mish, cannot name a parameter in Python."""
    return {
        "threshold" if key == "lambda" else key: value for key, value in operation.attrs.items()
    }


def _run(body: Body, values: Values, named: Mapping[str, Tensor]) -> list[Any]:
    """Run the operations, and return what the body yields."""
    for operation in body.operations:
        operands = [values[each] for each in operation.operands]
        if operation.name == "builtin.yield":
            return operands
        results = _results(operation, operands, values, named)
        values.update(zip((each.id for each in operation.results), results, strict=False))
    return []


def _results(
    operation: Operation, operands: list[Any], values: Values, named: Mapping[str, Tensor]
) -> Sequence[Any]:
    def enter(body: Body, *arguments: Any) -> list[Any]:
        inner = dict(zip((each.id for each in body.arguments), arguments, strict=True))
        return _run(body, values.new_child(inner), named)

    match operation.name:
        case "parameter" | "data" | "feed":
            return [named.get(operation.attrs["name"])]
        case "fetch" | "builtin.shadow_output":
            return operands
        case "builtin.combine":
            return [operands]
        case "builtin.split":
            return list(operands[0])
        case "builtin.slice":
            return [operands[0][operation.attrs["index"]]]
        case "if":
            first, second = (*operation.bodies, Body())[:2]
            return cond(operands[0], lambda: enter(first), lambda: enter(second)) or []
        case "while":
            return while_loop(
                lambda again, *_: again,
                lambda _, *carried: enter(operation.bodies[0], *carried),
                operands,
            )[1:]
    operator, attrs = _operator(operation.name), _attrs(operation)
    results = operator(operands, attrs)
    if operation.name.endswith("_"):
        open_ = [name for name in operator.parameters if name not in attrs]
        ids = dict(zip(open_, operation.operands, strict=False))
        if not operation.name.endswith("batch_norm_"):
            for name, result in zip(operator.writes or open_[:1], results, strict=False):
                _write(values, ids.get(name, 0), result)
    return results


def _write(values: Values, target: int, result: Any) -> None:
    """Later operations may read an in-place result under the id of its operand."""
    if target in values.maps[0] and target:
        values[target] = result
    elif isinstance(values[target], Tensor) and values[target] is not result:
        overwrite(values[target], result)
