"""The one dispatcher: it runs an op or hands it to the current mode, and tapes it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..base.dtype import INEXACT
from ..base.residence import as_jax_array
from ..base.spec import Spec, Symbol, spec_of
from .integer_node import IntegerNode
from .node import OpNode
from .op import Op
from .pullback import SplitOp
from .state import state
from .tensor import Edge, Tensor, wrap


def apply(op: Op, operands: Sequence[Any]) -> Any:
    """The op's output as a Tensor, or its outputs as a tuple of Tensors."""
    mode = state.mode
    if state.autocast is not None:
        operands = state.autocast(op, operands)
    values, tracked, numpy_weight = [], False, None
    for operand in operands:
        if isinstance(operand, Tensor):
            storage = operand._storage
            if storage is not None and storage.stamp != operand._stamp:
                storage.refresh(operand)
            if operand._live is not None:
                tracked = True
            if mode is None:
                value = operand._value
                if isinstance(value, Symbol):  # Storing the array could undo a write by a thread.
                    value = value.computed()
            else:
                value = mode.read(operand) if mode.captures else operand._value
            if operand.persistable and type(value) is np.ndarray:
                numpy_weight = id(operand)
        elif mode is None and isinstance(operand, Symbol):
            value = operand.computed()
        else:
            value = operand.item() if isinstance(operand, np.generic) else operand
        values.append(value)
    if tracked and op.traits.differentiable and state.grad_enabled:
        outputs = _apply_taped(op, operands, values)
    else:
        result = op.run_for_tensors(values) if mode is None else mode.run(op, values)
        outputs = tuple(map(wrap, result)) if type(result) is tuple else wrap(result)
    if numpy_weight and (type(outputs) is not tuple or outputs):
        found = (outputs[0] if type(outputs) is tuple else outputs)._value
        if isinstance(found, Symbol) and mode is not None:
            found.note_operands(operands)
        elif type(found) is np.ndarray or op.traits.host:
            op.weights_last_in_xla.discard(numpy_weight)
        elif numpy_weight in op.weights_last_in_xla:
            op.weights_last_in_xla.discard(numpy_weight)
            give_weights_to_xla(operands)
        else:
            op.weights_last_in_xla.add(numpy_weight)
    return outputs


def give_weights_to_xla(operands: Iterable[Any]) -> None:
    """XLA has read these. It would copy a weight that is a NumPy array on every later call."""
    for each in operands:
        if isinstance(each, Tensor) and each.persistable and type(old := each._value) is np.ndarray:
            array = as_jax_array(old)
            if each._value is old:  # Another thread may have written meanwhile.
                each._value = array


def _apply_to_integers(node: IntegerNode) -> Any:
    mode = state.mode
    result = node.op.run(node.values) if mode is None else mode.run(node.op, node.values)
    if type(result) is tuple:
        return tuple([wrap(value, Edge(node, index)) for index, value in enumerate(result)])
    return wrap(result, Edge(node))


def _apply_taped(op: Op, operands: Sequence[Any], values: list[Any]) -> Any:
    mode = state.mode
    result: Any
    edges = [each._live if isinstance(each, Tensor) else None for each in operands]
    if IntegerNode.serves(values, edges):
        return _apply_to_integers(IntegerNode(op, values, edges))
    node = OpNode(op, values, edges)
    if op.traits.residuals and (mode is None or not mode.captures):
        specs = tuple(None if value is None else spec_of(value) for value in values)
        node.split = split = op.derived(SplitOp, node.wanted(), specs)
        *results, node.residuals = (
            split.run_for_tensors(values) if mode is None else mode.run(split, values)
        )
        result = results[0] if isinstance(split.outputs, Spec) else tuple(results)
    else:
        result = op.run_for_tensors(values) if mode is None else mode.run(op, values)
    if mode is not None:
        node.resume, node.scope = mode.resume, state.scope
        if mode.symbolic:
            mode.nodes[-1].live = node.wanted()  # type: ignore[attr-defined]
    outputs: Any
    if type(result) is tuple:
        outputs = tuple(
            [
                wrap(value, Edge(node, index) if value.dtype in INEXACT else None)
                for index, value in enumerate(result)
            ]
        )
    else:
        outputs = wrap(result, Edge(node) if result.dtype in INEXACT else None)
    if op.traits.saves is not None and (mode is None or not mode.symbolic):
        for position in op.traits.scales_by:
            if not isinstance(operands[position], Tensor):
                return outputs
        first = outputs[0] if type(outputs) is tuple else outputs
        node.guard(operands if op.traits.saves == "inputs" else (first,))
    return outputs
