"""A graph recorded from a Python function: a branch, a loop body, or a whole compiled function."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from ..base.dtype import INEXACT
from ..base.errors import unsupported
from ..base.faults import collect_faults, forward_faults
from ..base.spec import Spec, spec_of
from ..engine.dispatch import apply
from ..engine.kernel import kernel
from ..engine.op import Op
from ..engine.state import Mode, running, state
from ..engine.tensor import Edge, Tensor, wrap
from ..random.generator import as_key, next_key
from .graph import Graph
from .plan import Plan, may_carry_gradient
from .variable import Variable


@kernel(name="detach", differentiable=False)
def _detached(x: Array) -> Array:
    return x


@kernel(name="fold_key", differentiable=False)
def fold_key(key: Array, count: Any) -> Array:
    return jax.random.key_data(jax.random.fold_in(as_key(key), count))


class Block(Graph):
    """JAX differentiates it as a whole, so it notes where gradients stop."""

    pure = True
    hostless = False
    """The result must be one JAX trace, even where that rules out reverse-mode gradients."""

    def __init__(self) -> None:
        super().__init__()
        self.parent = state.mode
        self.hostless = isinstance(self.parent, Block) and self.parent.hostless
        self.parameters: list[Variable] = []
        self.key: Tensor | None = None
        self._keys_drawn = 0
        self._borrowed: dict[Tensor, tuple[Edge | None, Edge | None]] = {}

    @contextlib.contextmanager
    def recording(self) -> Iterator[None]:
        try:
            with running(self):
                yield
                for tensor in self.written:
                    self.written[tensor] = self.result(tensor)
        finally:
            for tensor, (edge, live) in self._borrowed.items():
                tensor._set_edge(edge, live is not None)
            self._borrowed.clear()

    def parameter(self, like: Spec | Variable, live: bool) -> Tensor:
        self.parameters.append(self.placeholder(like))
        return wrap(self.parameters[-1], Edge() if live and like.dtype in INEXACT else None)

    def result(self, tensor: Tensor) -> Variable:
        """The tensor as an output of the block."""
        with running(self):
            value = tensor._current()
            return (
                _detached(tensor)._value
                if tensor._live is None and may_carry_gradient(value)
                else value
            )

    def interpose(self, start: int, old: Variable, new: Variable) -> None:
        """Let the nodes before `start` read `new` for `old`. Those from `start` on compute it."""
        readers = [at for at, node in enumerate(self.nodes[:start]) if old in node.inputs]
        if not readers:
            return
        passed, moved = self.nodes[readers[0] : start], self.nodes[start:]
        if {each.node for node in moved for each in node.reads()} & set(passed):
            raise unsupported(
                "a hook that reads values computed from its own tensor, in a whole graph",
                "use full_graph=False",
            )
        for node in passed:
            node.inputs = [new if each is old else each for each in node.inputs]
        self.nodes[readers[0] :] = moved + passed

    def offer(self, tensors: Iterable[Tensor]) -> None:
        """Treat these outside tensors as needing gradients: a later pass of a loop may."""
        for tensor in tensors:
            if tensor._live is None and tensor.dtype.is_inexact and self.borrow(tensor):
                tensor._set_edge(Edge())

    def borrow(self, tensor: Tensor) -> bool:
        self._borrowed.setdefault(tensor, (tensor._edge, tensor._live))
        return True

    def declare(self, tensor: Tensor, initial: Callable[[], Tensor]) -> None:
        (self.parent or Mode()).declare(tensor, initial)

    def forward_of(self, layer: Any) -> Callable[..., Any]:
        return (self.parent or Mode()).forward_of(layer)

    def converted(self, hook: Callable[..., Any]) -> Callable[..., Any]:
        return (self.parent or Mode()).converted(hook)

    def next_key(self) -> Tensor:
        # The key is an operand, so a backward pass that runs the block again draws the same.
        if self.key is None:
            with running(self.parent):
                self.key = next_key()
        self._keys_drawn += 1
        return fold_key(self.key, self._keys_drawn)


class Routine:
    """A finished block as a function of its parameters, then of the `outside` tensors."""

    def __init__(
        self, block: Block, outputs: Sequence[Variable], outside: Sequence[Tensor]
    ) -> None:
        self.plan = Plan(block.nodes, outputs, differentiable=True)
        self.arguments = [*block.parameters, *map(block.captured.get, outside)]
        position_of = {variable: position for position, variable in enumerate(self.arguments)}
        self._positions = [position_of[each] for each in self.plan.inputs]
        self.op = Op("block", self, composite=True)

    def __call__(self, *values: Any) -> list[Any]:
        """Run on JAX arrays or tracers. Faults go to the trace around the call."""
        return self.plan.run([values[position] for position in self._positions], _run_stage)

    def apply(self, *tensors: Any) -> list[Tensor]:
        """Run on Tensors, through the dispatcher."""
        return self.plan.apply([tensors[position] for position in self._positions])


def _run_stage(op: Op, values: list[Any]) -> Any:
    if not op.traits.host:
        return op.inline(values)
    return (
        forward_faults(op.trace(*values))
        if op.traits.differentiable
        else op.run(lax.stop_gradient(values))
    )


def outside_of(*blocks: Block) -> list[Tensor]:
    return list(dict.fromkeys(tensor for block in blocks for tensor in block.captured))


def has_effects(*routines: Routine) -> bool:
    return any(node.op.traits.effect for routine in routines for node in routine.plan.nodes)


def with_gradient(
    outputs: Sequence[Tensor],
    inputs: Sequence[Tensor],
    backward: Callable[..., Sequence[Tensor | None]],
) -> Sequence[Tensor]:
    """In a block: `outputs`, whose gradients `backward` turns into those of `inputs`."""
    block = Block()
    with block.recording():
        seeds = [
            block.parameter(
                each._value if isinstance(each._value, Variable) else spec_of(each._value), False
            )
            for each in outputs
        ]
        grads = backward(*seeds)
        results = [block.result(each) for each in grads if each is not None]
    outside = outside_of(block)
    routine = Routine(block, results, outside)
    if not routine.plan.traceable:
        raise unsupported(
            "a custom gradient that reads values on the host, in a whole graph",
            "use full_graph=False",
        )

    def pull(saved: Any, seeds: Any) -> Any:
        primals, captured = saved
        with collect_faults():
            found = iter(routine(*map(jnp.conj, seeds), *captured))
        return (
            None,
            [
                None if grad is None else jnp.conj(next(found)).reshape(x.shape)
                for grad, x in zip(grads, primals, strict=True)
            ],
            None,
        )

    attach = jax.custom_vjp(lambda values, primals, captured: values)
    attach.defvjp(lambda values, *saved: (values, saved), pull)
    first, second = len(outputs), len(outputs) + len(inputs)
    op = Op(
        "custom_gradient",
        lambda *values: attach(values[:first], list(values[first:second]), values[second:]),
        like=tuple(range(first)),
    )
    return apply(op, [*(wrap(each._current()) for each in outputs), *inputs, *outside])
