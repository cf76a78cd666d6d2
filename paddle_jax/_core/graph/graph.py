"""A graph that is recorded once, on placeholders: a static Program, a branch or a loop body."""

from __future__ import annotations

import copy
from typing import Any, Self

from ..base.errors import UnknownValueError
from ..base.spec import Spec, Symbol, spec_of
from ..engine.op import Op, as_tuple
from ..engine.state import Mode
from ..engine.tensor import Tensor, wrap
from .inference import infer
from .variable import GraphNode, Variable


class Graph(Mode):
    """Tensors from outside (parameters, an outer graph's values) are captured by identity.

    Each becomes a placeholder that the runner fills. Writing to one leaves it untouched and is
    noted in `written`, for the runner to carry out.
    """

    symbolic = captures = True
    why_no_value = (
        "is a placeholder in a static graph and has no value yet. Fetch it with Executor.run; to "
        "branch or loop on it use paddle.static.nn.cond or while_loop; or call "
        "paddle.disable_static()."
    )

    def __init__(self) -> None:
        self.nodes: list[GraphNode] = []
        self.members: set[Variable] = set()
        self.captured: dict[Tensor, Variable] = {}
        self.written: dict[Tensor, Variable] = {}

    def copy(self) -> Self:
        """A graph with the same variables, which grows apart from this one."""
        twin = copy.copy(self)
        twin.nodes, twin.members = list(self.nodes), set(self.members)
        twin.captured, twin.written = dict(self.captured), dict(self.written)
        return twin

    def placeholder(self, like: Spec | Variable) -> Variable:
        variable = Variable(like) if isinstance(like, Spec) else Variable(like.spec, like.examples)
        self.members.add(variable)
        variable.graph = self
        return variable

    def owns(self, value: Any) -> bool:
        return type(value) is Variable and value in self.members

    def constant(self, value: Any) -> Variable:
        variable = self.placeholder(spec_of(value))
        variable.constant, variable.needs_no_data, variable.is_constant = value, True, True
        return variable

    def read(self, tensor: Tensor) -> Variable:
        value = tensor._value
        if self.owns(value):
            return value
        found = self.written.get(tensor) or self.captured.get(tensor)
        if found is None:
            like = value if type(value) is Variable else spec_of(value)
            found = self.captured[tensor] = self.placeholder(like)
        return found

    def write(self, holder: Any, value: Any) -> None:
        if self.owns(holder._value):
            holder._value = self._operand(value)
        else:
            self.written[holder] = self._operand(value)

    def inspect(self, tensor: Tensor) -> Any:
        if self.owns(tensor._value):
            return tensor._value
        raise UnknownValueError(
            f"the value of {tensor.name} was read while a graph was being recorded, which would "
            "freeze it. Compute with the tensor itself, or read it outside the compiled function."
        )

    def _operand(self, value: Any) -> Variable:
        if self.owns(value):
            return value
        return self.read(wrap(value)) if isinstance(value, Symbol) else self.constant(value)

    def run(self, op: Op, values: list[Any]) -> Any:
        operands = [None if value is None else self._operand(value) for value in values]
        result = infer(op, operands)
        node = GraphNode(op, operands, as_tuple(result))
        reads = node.reads()
        if op.traits.shape_only:
            # A size that merely looks constant at the probes must not be frozen.
            dataless, constant = (
                True,
                all(each.node is None and -1 not in each.shape for each in reads),
            )
        else:
            dataless = not op.traits.host and all(each.needs_no_data for each in reads)
            constant = dataless and all(each.is_constant for each in reads)
        for output in node.outputs:
            output.node, output.graph = node, self
            output.needs_no_data, output.is_constant = dataless, constant
        self.members.update(node.outputs)
        self.nodes.append(node)
        return result
