"""The one dispatcher: it runs an op or hands it to the current mode, and tapes it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np

from .dtype import INEXACT, DType
from .edge import Edge
from .late import lates_in, settled
from .node import OpNode
from .op import Op, Specs
from .spec import Symbol, spec_of
from .state import state
from .tensor import Tensor, wrap

OPS_PER_KERNEL = 512


class Kernel:
    """A pure JAX function, callable on Tensors in every mode.

    Positional arguments are operands: Tensors, None, NumPy arrays or Python numbers. Keyword
    arguments are attributes: hashable, and part of the key of the compiled code.
    """

    def __init__(
        self, function: Callable[..., Any], name: str | None = None, **traits: Any
    ) -> None:
        self.function, self.traits = function, traits
        self.name = name or function.__name__.lstrip("_")
        self.shapes = 0
        self._ops: dict[Any, Op] = {}
        self._plain = self._make({})

    def __call__(self, *operands: Any, **attrs: Any) -> Any:
        return apply(self.bind(attrs) if attrs else self._plain, operands)

    def bind(self, attrs: dict[str, Any]) -> Op:
        values = attrs.values()
        key = (*attrs, *values, *map(type, values))
        try:
            op = self._ops.get(key)
        except TypeError:
            frozen = {name: _frozen(value) for name, value in attrs.items()}
            hash(tuple(frozen.values()))
            return self.bind(frozen)
        if op is None:
            op = self._make(attrs)
            if len(self._ops) >= OPS_PER_KERNEL:
                self._ops.pop(next(iter(self._ops)), None)
            if not op.late:
                self._ops[key] = op
        return op

    def _make(self, given: dict[str, Any]) -> Op:
        attrs = {key: each.np if isinstance(each, DType) else each for key, each in given.items()}
        function = functools.partial(self.function, **attrs)
        op = Op(self.name, function, kernel=self, attrs=attrs, **self.traits)
        if op.infer:
            op.infer = functools.partial(op.infer, **attrs)
        op.late = tuple(dict.fromkeys(late.variable for late in lates_in(tuple(attrs.values()))))
        if op.late:
            op.settle = lambda value_of: self.bind(
                {key: settled(each, value_of) for key, each in attrs.items()}
            )
        return op


def _frozen(attribute: Any) -> Any:
    return tuple(map(_frozen, attribute)) if isinstance(attribute, list | tuple) else attribute


@overload
def kernel(function: Callable[..., Any], /, **traits: Any) -> Kernel: ...
@overload
def kernel(**traits: Any) -> Callable[[Callable[..., Any]], Kernel]: ...
def kernel(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Make a Kernel. The traits are `name` and attributes of `Op`.

    They are `differentiable`, `saves`, `residuals`, `shape_only`, and `infer`: output Specs from
    operand Specs, for a graph in which -1 sizes (and Late attributes, as -1) defeat tracing.
    """
    return functools.partial(Kernel, **traits) if function is None else Kernel(function, **traits)


def host_kernel(
    infer: Callable[..., Specs], *, differentiable: bool = False, **traits: Any
) -> Callable[[Callable[..., Any]], Kernel]:
    """Make a Kernel that runs on values, outside `jax.jit`; it splits a graph in two.

    It takes and returns NumPy arrays (JAX arrays if `differentiable`). `infer` takes Specs and the
    attributes, and gives the output Specs with -1 for sizes that depend on the data.
    """
    return kernel(host=True, infer=infer, differentiable=differentiable, **traits)


def apply(op: Op, operands: Sequence[Any]) -> Any:
    """The op's output as a Tensor, or its outputs as a tuple of Tensors."""
    mode = state.mode
    if state.autocast is not None:
        operands = state.autocast(op, operands)
    values, tracked = [], False
    for operand in operands:
        if isinstance(operand, Tensor):
            storage = operand._storage
            if storage is not None and storage.stamp != operand._stamp:
                storage.refresh(operand)
            if operand._live is not None:
                tracked = True
            if mode is None:
                value = operand._value
                if isinstance(value, Symbol):
                    value = operand._value = value.force()
            else:
                value = mode.read(operand) if mode.captures else operand._value
        elif mode is None and isinstance(operand, Symbol):
            value = operand.force()
        else:
            value = operand.item() if isinstance(operand, np.generic) else operand
        values.append(value)
    if tracked and op.differentiable and state.grad_enabled:
        return _apply_taped(op, operands, values)
    result = op.run(values) if mode is None else mode.run(op, values)
    return tuple(map(wrap, result)) if type(result) is tuple else wrap(result)


def _apply_taped(op: Op, operands: Sequence[Any], values: list[Any]) -> Any:
    mode = state.mode
    node = OpNode(
        op, values, [each._live if isinstance(each, Tensor) else None for each in operands]
    )
    if op.residuals and (mode is None or not mode.captures):
        specs = tuple(None if value is None else spec_of(value) for value in values)
        node.split = split = op.split(node.wanted(), specs)
        result = split.forward.run(values) if mode is None else mode.run(split.forward, values)
        count = len(split.outputs)
        node.residuals = result[count:]
        result = result[0] if split.single else result[:count]
    else:
        result = op.run(values) if mode is None else mode.run(op, values)
    if mode is not None:
        node.fused = mode.fuses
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
    if op.saves is not None and (mode is None or not mode.symbolic):
        first = outputs[0] if type(outputs) is tuple else outputs
        node.guard(operands if op.saves == "inputs" else (first,))
    return outputs
