"""A Program as Paddle shows it: a block of named operations, and text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from .._core.base.dtype import as_dtype
from .._core.base.errors import require, unsupported
from .._core.engine.op import Op
from .._core.engine.tensor import Tensor, wrap
from .._core.graph.variable import GraphNode, Variable


class Operation:
    def __init__(self, node: GraphNode) -> None:
        self._node, self.type = node, node.op.name

    def name(self) -> str:
        return f"pd_op.{self.type}"

    def attrs(self) -> dict[str, Any]:
        return dict(self._node.op.attrs)

    def operands_source(self) -> list[Tensor]:
        return [wrap(each) for each in self._node.inputs if each is not None]

    def results(self) -> list[Tensor]:
        return list(map(wrap, self._node.outputs))

    def result(self, index: int) -> Tensor:
        return self.results()[index]

    def __repr__(self) -> str:
        return self.name()


class DataOperation(Operation):
    """A feed. It is no node of the graph, but Paddle lists it among the ops."""

    def __init__(self, name: str, variable: Variable) -> None:
        attrs = {"name": name, "shape": list(variable.shape), "dtype": as_dtype(variable.dtype)}
        super().__init__(GraphNode(Op("data", tuple, attrs), [], [variable]))


class ProgramBlock:
    idx = 0

    def __init__(self, program: Any) -> None:
        self.program = program

    @property
    def ops(self) -> list[Operation]:
        feeds = [DataOperation(*each) for each in self.program.feeds.items()]
        return [*feeds, *map(Operation, self.program.nodes)]

    def num_ops(self) -> int:
        return self.program.num_ops()

    def create_parameter(self, *args: Any, **kwargs: Any) -> Any:
        raise unsupported("building a Block by hand", "use static.data and static.create_parameter")

    create_var = append_op = create_parameter

    @property
    def vars(self) -> dict[str, Tensor]:
        return self.program.named_tensors()

    def has_var(self, name: str) -> bool:
        return name in self.vars

    def var(self, name: str) -> Tensor:
        require(self.has_var(name), f"the Program has no variable named {name!r}")
        return self.vars[name]

    def all_parameters(self) -> list[Tensor]:
        return self.program.all_parameters()


def listing(
    nodes: Sequence[GraphNode], labels: dict[Variable, str], indent: str = "    "
) -> Iterator[str]:
    """One line for each node, and the lines of its branches or body below it."""

    def label(variable: Variable | None) -> str:
        if variable is None:
            return "None"
        if variable.constant is not None:
            return str(variable.spec if variable.shape else variable.constant)
        return labels.setdefault(variable, f"%{len(labels)}")

    for node in nodes:
        attrs = node.op.attrs
        routines = [attrs["body"]] if node.op.name == "while" else attrs.get("routines", ())
        arguments = [
            *map(label, node.inputs),
            *(
                f"{key}={getattr(value, '__name__', value)}"
                for key, value in attrs.items()
                if not routines
            ),
        ]
        results = ", ".join(f"{label(each)}: {each.spec}" for each in node.outputs)
        yield f"{indent}{results} = pd_op.{node.op.name}({', '.join(arguments)})"
        for routine in routines:
            yield f"{indent}  block({', '.join(map(label, routine.arguments))}):"
            yield from listing(routine.plan.nodes, labels, indent + "    ")
            yield f"{indent}    yield {', '.join(map(label, routine.plan.outputs))}"
