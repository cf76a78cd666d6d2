"""From a jaxpr to steps: calls are inlined, repeats shared, and small constants folded."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping, Sequence
from operator import methodcaller
from typing import Any

import jax
import numpy as np
from jax.extend.core import Literal

from . import pointwise
from .steps import Function, Shape, Step, Value, needed_for

Rules = Mapping[str, Callable[..., Function | None]]
"""By primitive: from (its Step, **its parameters) to a function of arrays."""
Lazy = tuple[Value, Shape]
"""A value, and the shape that it stands for. It is broadcast only for a step that needs that."""

CALLS = {
    "jit": "jaxpr",
    "closed_call": "call_jaxpr",
    "custom_jvp_call": "call_jaxpr",
    "custom_vjp_call": "call_jaxpr",
    "remat2": "jaxpr",
}
_IDENTITIES = {"copy", "name", "optimization_barrier", "stop_gradient"}
_IDENTITIES |= {"random_clone", "random_unwrap", "random_wrap"}
_FLOAT32, _UINT32 = np.dtype("float32"), np.dtype("uint32")
HALVES = frozenset((np.dtype("float16"), np.dtype(jax.numpy.bfloat16)))
_DTYPES = HALVES | {np.dtype(code) for code in "?bhilqBHILQfdFD"} | {jax.dtypes.float0}
_KEEPING_HALVES = {
    *("bitcast_convert_type", "convert_element_type", "nextafter", "same_bits", "select_n"),
    *("concatenate", "dynamic_slice", "dynamic_update_slice", "gather", "pad", "reshape", "rev"),
    *("scatter", "slice", "split", "squeeze", "stack", "tile", "transpose", "unstack"),
    *("cond", "scan", "while"),
}
"""Every other primitive computes in float32, and rounds its result."""
_ON_KEYS = {"broadcast_in_dim", "concatenate", "reshape", "slice", "split", "squeeze"}
_ON_KEYS |= {"cond", "scan", "stack", "unstack", "while"}
"""A random key is two uint32 on one more axis, which these do not mind."""


class _NeedsXla(Exception):
    pass


def lowered(
    closed: Any, rules: Rules, most_folded: int
) -> tuple[list[Value], list[Step], list[Value]] | None:
    """Inputs, steps and outputs; None if something that the outputs need has no rule."""
    lowering, jaxpr = _Lowering(rules, most_folded), getattr(closed, "jaxpr", closed)
    try:
        inputs = [_value(each.aval) for each in jaxpr.invars]
        with np.errstate(all="ignore"):
            found = lowering.call(closed, [(each, each.shape) for each in inputs])
            outputs = [lowering.whole(each) for each in found]
    except _NeedsXla:
        return None
    steps = needed_for(outputs, lowering.steps)
    return (inputs, steps, outputs) if all(step.function for step in steps) else None


def _is_key(aval: Any) -> bool:
    return not isinstance(aval.dtype, np.dtype)


def _value(aval: Any) -> Value:
    dtype = getattr(aval, "dtype", None)
    if dtype in _DTYPES:
        return Value(aval.shape, dtype)
    if str(dtype) == "key<fry>":
        return Value((*aval.shape, 2), _UINT32)
    raise _NeedsXla


def on_cpu(platforms: Sequence[Any]) -> int:
    return next(at for at, each in enumerate(platforms) if each is None or "cpu" in each)


def _spreading(shape: Shape, dtype: np.dtype[Any]) -> Function:
    def spread(x: Any) -> Any:
        out = np.empty(shape, dtype)
        out[...] = x
        return out

    return spread


class _Lowering:
    def __init__(self, rules: Rules, most_folded: int) -> None:
        self.rules, self.most_folded = rules, most_folded
        self.steps: list[Step] = []
        self._made: dict[Any, Any] = {}

    def call(self, called: Any, operands: Sequence[Lazy]) -> list[Lazy]:
        jaxpr = getattr(called, "jaxpr", called)
        if jaxpr.effects:
            raise _NeedsXla
        known = dict(zip(jaxpr.invars, operands, strict=True))
        for variable, array in zip(jaxpr.constvars, getattr(called, "consts", ()), strict=True):
            known[variable] = self._constant(array, variable.aval)

        def read(atoms: Sequence[Any]) -> list[Lazy]:
            return [
                self._constant(each.val, each.aval) if type(each) is Literal else known[each]
                for each in atoms
            ]

        for equation in jaxpr.eqns:
            found = self._equation(equation, read(equation.invars))
            known.update(zip(equation.outvars, found, strict=True))
        return read(jaxpr.outvars)

    def whole(self, lazy: Lazy) -> Value:
        value, shape = lazy
        if value.shape == shape:
            return value
        spread = Value(shape, value.dtype)
        if spread.size == value.size:
            return self._reshaped(value, shape)
        return self._simple("spread", value, spread, _spreading(shape, value.dtype))

    def _constant(self, array: Any, aval: Any) -> Lazy:
        if isinstance(array, jax.core.Tracer) or _is_key(aval):
            raise _NeedsXla
        value = _value(aval)
        value.constant = np.asarray(array).astype(value.dtype, copy=False)
        if not value.shape:
            value = self._made.setdefault((value.dtype, value.constant.tobytes()), value)
        return value, value.shape

    def _equation(self, equation: Any, operands: list[Lazy]) -> Sequence[Lazy]:
        name, parameters = equation.primitive.name, equation.params
        if name in CALLS:
            return self.call(parameters[CALLS[name]], operands)
        if name == "custom_linear_solve":
            counts = parameters["const_lengths"]
            constants = operands[counts.matvec + counts.vecmat :][: counts.solve]
            return self.call(parameters["jaxprs"].solve, constants + operands[sum(counts) :])
        if name == "cond" and (platforms := parameters.get("branches_platforms")):
            return self.call(parameters["branches"][on_cpu(platforms)], operands[1:])
        outputs = [_value(each.aval) for each in equation.outvars]
        if name in _IDENTITIES or not outputs:
            return operands[: len(outputs)]
        takes_keys = name in _ON_KEYS or name.startswith("random_")
        if not takes_keys and any(_is_key(each.aval) for each in equation.invars):
            raise _NeedsXla
        shapes = [each.shape for each in outputs]
        if name == "broadcast_in_dim":
            axes = [*parameters["broadcast_dimensions"]]
            axes += range(len(parameters["shape"]), len(shapes[0]))
            return [(self._aligned(operands[0][0], axes, len(shapes[0])), shapes[0])]
        if name == "convert_element_type":
            return [(self._converted(operands[0][0], outputs[0].dtype), shapes[0])]
        if name == "bitcast_convert_type" and operands[0][1] == shapes[0]:
            name = "same_bits"
        if name in pointwise.RULES:
            inputs = [value for value, _ in operands]
            outputs = [Value(_broadcast([each.shape for each in inputs]), outputs[0].dtype)]
        elif name == "iota":
            size, *later = shapes[0][parameters["dimension"] :]
            inputs, outputs = [], [Value((size, *[1] * len(later)), outputs[0].dtype)]
        else:
            inputs = [self.whole(each) for each in operands]
        dtypes = [each.dtype for each in outputs]
        if name not in _KEEPING_HALVES:
            inputs = [self._converted(each, _wide(each.dtype)) for each in inputs]
            for each in outputs:
                each.dtype = _wide(each.dtype)
        step = Step(name, inputs, outputs)
        step.several = equation.primitive.multiple_results
        found = self._by_rule(step, parameters)
        return list(zip(map(self._converted, found, dtypes), shapes, strict=True))

    def _by_rule(self, step: Step, parameters: Mapping[str, Any]) -> Sequence[Value]:
        key: Any = (step.name, *step.inputs, *parameters.values(), step.output.dtype)
        try:
            if key in self._made:
                return self._made[key]
        except TypeError:  # A parameter has no hash.
            key = step
        step.is_pointwise = step.name in pointwise.RULES
        if not any(each.size for each in step.outputs):
            empty = [np.empty(each.shape, each.dtype) for each in step.outputs]
            return [Value(each.shape, each.dtype, each) for each in empty]
        if rule := (pointwise.RULES if step.is_pointwise else self.rules).get(step.name):
            with contextlib.suppress(TypeError):  # A later JAX has other parameters: XLA runs it.
                step.function = rule(step, **parameters)
        return self._add(key, step)

    def _add(self, key: Any, step: Step) -> Sequence[Value]:
        most = self.most_folded
        if (
            all(each.constant is not None and each.size <= most for each in step.inputs)
            and all(each.size <= most for each in step.outputs)
            and step.function is not None
            and step.name not in ("scan", "while")
        ):
            found = step.function(*[each.constant for each in step.inputs])
            for value, array in zip(step.outputs, found if step.several else [found], strict=True):
                value.constant = np.asarray(array)
        else:
            self.steps.append(step)
        self._made[key] = step.outputs
        return step.outputs

    def _simple(self, name: str, x: Value, output: Value, function: Function) -> Value:
        key = (name, x, output.shape, output.dtype, None)
        if key not in self._made:
            step = Step(name, [x], [output])
            step.function, step.is_pointwise = function, name == "convert"
            self._add(key, step)
        return self._made[key][0]

    def _reshaped(self, x: Value, shape: Shape) -> Value:
        if x.shape == shape:
            return x
        return self._simple("reshape", x, Value(shape, x.dtype), methodcaller("reshape", shape))

    def _converted(self, x: Value, dtype: np.dtype[Any]) -> Value:
        if x.dtype == dtype:
            return x
        function = pointwise.conversion(x.dtype, dtype)
        return self._simple("convert", x, Value(x.shape, dtype), function)

    def _aligned(self, x: Value, axes: list[int], rank: int) -> Value:
        """`x` shaped so that NumPy's broadcasting puts its axes at the last of `axes`."""
        if x.size == 1:
            return self._reshaped(x, ())
        axes = axes[-x.ndim :]
        if axes != sorted(axes):
            raise _NeedsXla
        sizes = dict(zip(axes, x.shape, strict=True))
        return self._reshaped(x, tuple([sizes.get(at, 1) for at in range(axes[0], rank)]))


def _wide(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return _FLOAT32 if dtype in HALVES else dtype


def _broadcast(shapes: list[Shape]) -> Shape:
    distinct = set(shapes) - {()}
    return np.broadcast_shapes(*distinct) if len(distinct) > 1 else max(shapes)
