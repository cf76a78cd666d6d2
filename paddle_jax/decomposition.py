"""Rewriting the composite ops of a Program as primitive ones."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

from jax import Array

from . import tensor as ops
from ._core.authoring.args import reduced_axes
from ._core.base.errors import require
from ._core.engine.basics import cast_to
from ._core.engine.kernel import kernel
from ._core.engine.op import Op
from ._core.engine.pullback import Pullback
from ._core.engine.state import running, tracking, without_autocast
from ._core.engine.tape import run_backward
from ._core.engine.tensor import Edge, Tensor, wrap
from ._core.graph.variable import GraphNode
from .nn.functional import formulas
from .nn.functional.dropout import keep_mask
from .nn.functional.namespaces import TENSORS
from .static.program import Program

__all__ = ["decompose"]


@kernel(name="bernoulli_mask", differentiable=False)
def _kept(x: Array, key: Array, p: Array, *, axes: tuple[int, ...] | None) -> Array:
    shape = tuple(size if axes is None or at in axes else 1 for at, size in enumerate(x.shape))
    return keep_mask(key, p, shape)


def _dropout(x: Tensor, key: Tensor, p: Tensor, *, axes: Any, upscale: bool) -> Tensor:
    factor = _kept(x, key, p, axes=axes).astype("float64")
    if upscale:
        factor = factor / (1 - p.astype("float64")).clip(min=1e-30)
    return x * factor.astype(x.dtype)


def _softmax(x: Tensor, *, axis: int) -> Tensor:
    axes = reduced_axes((axis,), x.ndim)
    return cast_to(formulas.softmax(TENSORS, TENSORS.widened(x), axes), x.dtype)


def _log_softmax(x: Tensor, *, axis: int) -> Tensor:
    return cast_to(formulas.log_softmax(TENSORS, x, reduced_axes((axis,), x.ndim)), x.dtype)


def _layer_norm(
    x: Tensor, weight: Tensor | None, bias: Tensor | None, *, start: int, epsilon: float
) -> Tensor:
    return cast_to(formulas.layer_norm(TENSORS, x, weight, bias, start, epsilon).y, x.dtype)


RULES: dict[str, Callable[..., Tensor]] = {
    "dropout": _dropout,
    "layer_norm": _layer_norm,
    "linear": lambda x, weight, bias: x @ weight if bias is None else x @ weight + bias,
    "log_softmax": _log_softmax,
    "relu": lambda x: ops.where(x <= 0, ops.zeros_like(x), x),
    "softmax": _softmax,
    "square": TENSORS.square,
    "swish": lambda x: x * x.sigmoid(),
}


def _expanded(names: Collection[str], op: Op, values: Sequence[Any]) -> list[Any] | None:
    """Record the primitives for an op or for its gradient, if its name is among `names`."""
    forward, wanted = (op.forward, op.wanted) if isinstance(op, Pullback) else (op, ())
    if forward.name not in names or forward.late:
        return None
    operands = [None if each is None else wrap(each) for each in values]
    if forward is op:
        return [RULES[op.name](*operands, **op.attrs)._current()]
    inputs = [
        wrap(each, Edge()) if want else operands[at]
        for at, (each, want) in enumerate(zip(values, wanted, strict=False))
    ]
    edges = [
        each._live
        for each, want in zip(inputs, wanted, strict=True)
        if want and each is not None and each._live
    ]
    with tracking(True):
        result = RULES[forward.name](*inputs, **forward.attrs)
    found = run_backward([result], operands[len(wanted) :], edges)
    return [found[edge]._current() for edge in edges]


def decompose(
    program: Program,
    src_vars: Sequence[Tensor],
    blacklist: Collection[str] = frozenset(),
    whitelist: Collection[str] = frozenset(),
    start_index: int = 0,
    end_index: int = -1,
) -> list[Tensor]:
    """Rewrite in place the ops that RULES covers, and their gradients, now or later.

    `src_vars` stay valid, and are returned. The lists hold names such as "pd_op.dropout".
    """
    require(
        isinstance(program, Program), f"expected a Program, got {type(program).__name__}", TypeError
    )
    chosen = {
        name
        for name in RULES
        if f"pd_op.{name}" not in blacklist and (not whitelist or f"pd_op.{name}" in whitelist)
    }
    span = range(start_index, len(program.nodes) if end_index == -1 else end_index)
    nodes, program.nodes = program.nodes, []
    program.plans.clear()
    with running(program), without_autocast():
        for position, node in enumerate(nodes):
            start = len(program.nodes)
            results = _expanded(chosen, node.op, node.inputs) if position in span else None
            if results is None:
                program.nodes.append(node)
                continue
            program.nodes.append(
                GraphNode(Op("assign", lambda *values: values), results, node.outputs)
            )
            program.take_place_of(node, program.nodes[start:])
    program.rewrite = lambda op, values: (
        _expanded(chosen, op, values) if isinstance(op, Pullback) else None
    )
    return list(src_vars)
