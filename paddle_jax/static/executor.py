"""Running Programs."""

from __future__ import annotations

from typing import Any

from .._core.convert import host_array
from .._core.namespace import export
from .._core.plan import Plan
from .._core.state import running
from .._core.tensor import wrap
from .._core.variable import Variable
from .program import Program, default_main_program
from .scope import global_scope


@export
class Executor:
    def __init__(self, place: Any = None) -> None:
        self.place = place

    def run(self, program: Program | None = None, feed: Any = None, fetch_list: Any = None) -> Any:
        """Run the Program, update its state, and return the fetched values."""
        program, scope = program or default_main_program(), global_scope().values
        fetched = [program.read(tensor) for tensor in fetch_list or ()]
        plan = Plan(program.nodes, [*fetched, *program.written.values()])
        given: dict[Variable, Any] = {
            program.feeds[name]: host_array(value) for name, value in (feed or {}).items()
        }
        with running(None):
            for tensor, variable in program.captured.items():
                in_scope = isinstance(tensor._value, Variable)
                given[variable] = scope.get(tensor.name) if in_scope else tensor._array()
            results = plan.run([given[variable] for variable in plan.inputs])
            for tensor, value in zip(program.written, results[len(fetched) :], strict=True):
                scope[tensor.name] = value
            return [wrap(value).numpy() for value in results[: len(fetched)]]
