"""A Program is the core's graph, with named feeds and state that lives in a Scope."""

from __future__ import annotations

import contextlib
import copy
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from .._core.authoring.args import one_of
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.residence import on_device
from .._core.base.spec import spec_of
from .._core.engine.convert import host_array
from .._core.engine.op import Op
from .._core.engine.state import running, state
from .._core.engine.tensor import Tensor, wrap
from .._core.graph.graph import Graph
from .._core.graph.plan import Plan
from .._core.graph.variable import GraphNode, Variable
from .._core.random.generator import default_generator
from ..framework.parameter import Parameter
from ..utils.layers_utils import flatten
from .listing import ProgramBlock, listing
from .scope import Scope, global_scope


@export
class Program(Graph):
    random_seed = 0
    rewrite: Callable[[Op, Sequence[Any]], list[Any] | None] | None = None
    """It may record other ops in the place of a gradient op, and return their outputs."""

    def __init__(self) -> None:
        super().__init__()
        self.feeds: dict[str, Variable] = {}
        self.feed_tensors: dict[str, Tensor] = {}
        self.declared: dict[Tensor, None] = {}
        self.plans: dict[Any, Any] = {}
        self._updates: set[GraphNode] = set()
        self._updated: set[Tensor] = set()

    def copy(self) -> Self:
        twin = super().copy()
        twin.feeds, twin.feed_tensors, twin.declared, twin.plans = (
            dict(self.feeds),
            dict(self.feed_tensors),
            dict(self.declared),
            {},
        )
        twin._updates, twin._updated = set(self._updates), set(self._updated)
        return twin

    def clone(self, for_test: bool = False) -> Self:
        """A copy.

        One for testing updates nothing, drops nothing out and uses running statistics.
        """
        twin = self.copy()
        if for_test:
            twin.nodes = [_for_test(node) for node in self.nodes if node not in self._updates]
            twin.members -= {each for node in self._updates for each in node.outputs}
            twin.written = {
                tensor: value
                for tensor, value in self.written.items()
                if tensor not in self._updated
            }
        return twin

    def _prune(self, targets: Any) -> Self:
        """A copy with only the feeds and ops that lead to `targets`.

        As in Paddle, a clone does not know the tensors that its original computed.
        """
        values = [each._value for each in flatten(targets) if isinstance(each, Tensor)]
        own = [each for each in values if getattr(each, "graph", None) is self]
        twin, plan = self.copy(), Plan(self.nodes if own else [], own)
        twin.nodes, twin.written = plan.nodes, {}
        twin.feeds = {name: each for name, each in self.feeds.items() if each in plan.inputs}
        twin.feed_tensors = {name: self.feed_tensors[name] for name in twin.feeds}
        return twin

    def run(self, op: Op, values: list[Any]) -> Any:
        if self.rewrite is not None:
            operands = [None if each is None else self._operand(each) for each in values]
            if (results := self.rewrite(op, operands)) is not None:
                return tuple(results)
        return super().run(op, values)

    def take_place_of(self, old: GraphNode, new: Sequence[GraphNode]) -> None:
        """Note that the `new` nodes stand for `old`."""
        if old in self._updates:
            self._updates.update(new)

    def inspect(self, tensor: Tensor) -> Any:
        return tensor._value

    def declare(self, tensor: Tensor, initial: Callable[[], Tensor]) -> None:
        self.declared[tensor] = None
        startup = default_startup_program()
        state.fixed_seed = startup.random_seed
        with running(startup):
            startup.write(tensor, initial()._current())

    def set_persistent(self, tensor: Tensor, array: Any) -> None:
        global_scope().assign(tensor, array)

    def persistables(self) -> list[Tensor]:
        return [
            each for each in {**self.declared, **self.captured, **self.written} if each.persistable
        ]

    def all_parameters(self) -> list[Tensor]:
        return [each for each in self.persistables() if isinstance(each, Parameter)]

    def kept_values(self) -> list[Tensor]:
        """The feeds and results that were marked persistable, and need gradients."""
        named = [
            each.named for node in self.nodes for each in node.outputs if each.named is not None
        ]
        found = dict.fromkeys([*self.feed_tensors.values(), *named])
        return [each for each in found if each.persistable and not each.stop_gradient]

    def named_tensors(self) -> dict[str, Tensor]:
        named = [each.named for each in self.members if each.named is not None]
        return {each.name: each for each in [*named, *self.persistables()]} | self.feed_tensors

    def list_vars(self) -> list[Tensor]:
        made = [
            each.named if each.named is not None else wrap(each)
            for node in self.nodes
            for each in node.outputs
        ]
        return [*self.feed_tensors.values(), *self.persistables(), *made]

    def global_block(self) -> ProgramBlock:
        return ProgramBlock(self)

    current_block = global_block

    def block(self, index: int) -> ProgramBlock:
        return self.blocks[index]

    @property
    def blocks(self) -> list[ProgramBlock]:
        return [self.global_block()]

    num_blocks = 1

    def num_ops(self) -> int:
        return len(self.feeds) + len(self.nodes)

    def parameters_num(self) -> int:
        return len(self.all_parameters())

    def get_all_parameter_values(self) -> dict[str, Tensor]:
        return {each.name: each for each in self.all_parameters()}

    def get_parameter_value_by_name(self, name: str) -> Tensor:
        return self.global_block().var(name)

    def global_seed(self, seed: int = 0) -> None:
        self.random_seed = seed
        default_generator.manual_seed(seed)

    def state_dict(self, mode: str = "all", scope: Scope | None = None) -> dict[str, Tensor]:
        """The values of the parameters ("param"), of the other state ("opt"), or of both."""
        one_of(mode, ("all", "param", "opt"), "mode")
        chosen = [
            each
            for each in self.persistables()
            if mode == "all" or isinstance(each, Parameter) == (mode == "param")
        ]
        found = {each.name: wrap((scope or global_scope()).value_of(each)) for each in chosen}
        for name, value in found.items():
            value.name = name
        return found

    def set_state_dict(self, state_dict: Mapping[str, Any], scope: Scope | None = None) -> None:
        """Assign the entries that name state of this Program; a bad one changes nothing."""
        own = {each.name: each for each in self.persistables()}
        with running(None):
            arrays = {
                name: value._array() if isinstance(value, Tensor) else host_array(np.asarray(value))
                for name, value in state_dict.items()
                if name in own
            }
        for name, array in arrays.items():
            require(
                spec_of(array) == spec_of(own[name]._value),
                f"{name} is {spec_of(own[name]._value)}, but the given value is {spec_of(array)}",
                AssertionError,
            )
        if unused := [
            name for name in state_dict if name not in own and name != "StructuredToParameterName@@"
        ]:
            warnings.warn(f"the Program has no state named {', '.join(unused)}", stacklevel=2)
        for name, array in arrays.items():
            (scope or global_scope()).assign(own[name], on_device(array))

    def to_string(
        self, throw_on_error: Hint[bool] = False, with_details: Hint[bool] = False
    ) -> str:
        return str(self)

    def __str__(self) -> str:
        labels = {variable: name for name, variable in self.feeds.items()} | {
            variable: tensor.name for tensor, variable in self.captured.items()
        }
        lines = [
            f"    {name}: {variable.spec} = "
            f"{'pd_op.data' if name in self.feeds else 'builtin.parameter'}()"
            for variable, name in labels.items()
        ]
        lines += listing(self.nodes, labels)
        lines += [
            f"    {tensor.name} <- {labels.get(value, value.spec)}"
            for tensor, value in self.written.items()
        ]
        return "\n".join(["{", *lines, "}"])


def _for_test(node: GraphNode) -> GraphNode:
    if node.op.traits.for_test is None:
        return node
    twin = copy.copy(node)
    twin.op = node.op.traits.for_test.bind(node.op.attrs)
    return twin


class _Defaults(threading.local):
    def __init__(self) -> None:
        self.main, self.startup = Program(), Program()


_defaults = _Defaults()


@export
def default_main_program() -> Program:
    return _defaults.main


@export
def default_startup_program() -> Program:
    return _defaults.startup


@export
@contextlib.contextmanager
def program_guard(main_program: Program, startup_program: Program | None = None) -> Iterator[None]:
    """Build into these Programs inside the block."""
    for each in (main_program, startup_program or main_program):
        require(
            isinstance(each, Program),
            f"program_guard takes Programs, got {type(each).__name__}",
            TypeError,
        )
    before = _defaults.main, _defaults.startup
    switch_programs(main_program, startup_program or _defaults.startup)
    try:
        yield
    finally:
        switch_programs(*before)


def switch_programs(main: Program, startup: Program) -> None:
    _defaults.main, _defaults.startup = main, startup
    if isinstance(state.mode, Program):
        state.mode = main


def startup_program_of(parameters: Iterable[Parameter]) -> Program:
    """A Program that gives the parameters made under `LazyGuard` their first values."""
    program = Program()
    with running(program):
        for each in parameters:
            if each._deferred_value is not None:
                program.write(each, each._deferred_value()._current())
    return program


def program_of(tensor: Tensor) -> Program:
    """The Program that computes a tensor."""
    value = tensor._value
    if default_main_program().owns(value) or not isinstance(getattr(value, "graph", None), Program):
        return default_main_program()
    return value.graph


@contextlib.contextmanager
def building_update(loss: Tensor, startup_program: Program | None = None) -> Iterator[Program]:
    """Record into the Program of `loss` the ops that `clone(for_test=True)` leaves out."""
    program = program_of(loss)
    start, before = len(program.nodes), dict(program.written)
    with program_guard(program, startup_program):
        yield program
    program._updates.update(program.nodes[start:])
    program._updated.update(
        tensor for tensor, value in program.written.items() if before.get(tensor) is not value
    )
