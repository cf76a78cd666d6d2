"""Reducing a traced model to the plain primitives that the ONNX converter handles well."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import numpy as np
from jax import lax
from jax.extend.core import ClosedJaxpr, Literal

from .._core.backends.interpreter.control import scan_counts
from .._core.backends.interpreter.evaluation import evaluator
from .._core.backends.interpreter.lowering import CALLS

_IDENTITIES = ("optimization_barrier", "stop_gradient", "copy")


def replay(closed: ClosedJaxpr, *arguments: Any) -> list[Any]:
    """Evaluate it with calls inlined, constants folded and unused equations left out."""
    return _Replay().run(closed, arguments, [True] * len(closed.out_avals))


class _Replay:
    def __init__(self) -> None:
        self._transposes: dict[int, tuple[Any, Sequence[int], Any]] = {}
        """By the id of a result: what was transposed, how, and the result, to keep its id."""

    def run(self, closed: ClosedJaxpr, arguments: Sequence[Any], wanted: Sequence[bool]) -> Any:
        jaxpr: Any = getattr(closed, "jaxpr", closed)
        values = dict(zip(jaxpr.constvars, getattr(closed, "consts", ()), strict=True))
        values |= zip(jaxpr.invars, arguments, strict=True)

        def read(atom: Any) -> Any:
            is_literal = type(atom) is Literal
            return np.asarray(atom.val, atom.aval.dtype) if is_literal else values.get(atom)

        outputs = [each for each, want in zip(jaxpr.outvars, wanted, strict=True) if want]
        needed, kept = {each for each in outputs if type(each) is not Literal}, []
        for equation in reversed(jaxpr.eqns):
            if not needed.isdisjoint(equation.outvars):
                kept.append(equation)
                needed.update(each for each in equation.invars if type(each) is not Literal)
        for equation in reversed(kept):
            name, operands = equation.primitive.name, list(map(read, equation.invars))
            if name in CALLS:
                used = [each in needed for each in equation.outvars]
                results = self.run(equation.params[CALLS[name]], operands, used)
            else:
                results = _folded(equation, operands) or self._bound(equation, operands)
            values.update(zip(equation.outvars, results, strict=True))
        return list(map(read, jaxpr.outvars))

    def _bound(self, equation: Any, operands: list[Any]) -> Sequence[Any]:
        primitive, params = equation.primitive, equation.params
        match primitive.name:
            case name if name in _IDENTITIES:
                return operands
            case "transpose":
                return [self._transposed(operands[0], params["permutation"])]
            case "conv_general_dilated":
                return [self._convolved(primitive, operands, params)]
            case "pad" if not any(between for *_, between in params["padding_config"]):
                return [_padded(operands[0], operands[1], params["padding_config"])]
            case "scan":
                return _scanned(operands, **params)
        found = primitive.bind(*operands, **params)
        return found if primitive.multiple_results else [found]

    def _transposed(self, x: Any, order: Sequence[int]) -> Any:
        """Two in a row become one. The converter does that too, but takes minutes over it."""
        if id(x) in self._transposes:
            x, earlier, _ = self._transposes[id(x)]
            order = [earlier[each] for each in order]
        if list(order) == sorted(order):
            return x
        result = x.transpose(order) if isinstance(x, np.ndarray) else lax.transpose(x, order)
        self._transposes[id(result)] = x, order, result
        return result

    def _convolved(self, primitive: Any, operands: Sequence[Any], params: dict[str, Any]) -> Any:
        """With the channels first, as ONNX has them."""
        layouts = params["dimension_numbers"]
        plain = type(layouts)(*[tuple(range(len(layouts[0])))] * 3)
        given = map(self._transposed, operands, layouts[:2])
        result = primitive.bind(*given, **params | {"dimension_numbers": plain})
        return self._transposed(result, np.argsort(layouts[2]).tolist())


def _folded(equation: Any, operands: Sequence[Any]) -> Sequence[Any] | None:
    """Its results, if they are constants no larger than those that they are made from."""
    if any(isinstance(each, jax.core.Tracer) for each in operands):
        return None
    largest, sizes = max(map(np.size, operands), default=0), [e.aval.size for e in equation.outvars]
    if not all(isinstance(size, int) and size <= largest for size in sizes):
        return None
    traced = jax.make_jaxpr(lambda *given: equation.primitive.bind(*given, **equation.params))
    evaluate = evaluator(traced(*operands))
    return list(map(np.asarray, evaluate(*map(np.asarray, operands)))) if evaluate else None


def _padded(x: Any, value: Any, amounts: Sequence[tuple[Any, Any, int]]) -> Any:
    """By concatenation, since jax2onnx pads only tensors whose sizes are all known."""
    for axis, (before, after, _) in enumerate(amounts):
        if before < 0 or after < 0:
            x = lax.slice_in_dim(x, max(-before, 0), x.shape[axis] + min(after, 0), 1, axis)
        first, last = (
            [lax.broadcast(value, (*x.shape[:axis], size, *x.shape[axis + 1 :]))]
            if size > 0
            else []
            for size in (before, after)
        )
        x = lax.concatenate([*first, x, *last], axis)
    return x


def _scanned(
    operands: Sequence[Any], jaxpr: ClosedJaxpr, length: Any, reverse: bool, **others: Any
) -> list[Any]:
    """Always forwards, since jax2onnx scans only so."""
    num_consts, num_carry = scan_counts(others)
    constants, rest = operands[:num_consts], list(operands[num_consts:])

    def step(carried: list[Any], inputs: list[Any]) -> Any:
        found = replay(jaxpr, *constants, *carried, *inputs)
        return found[:num_carry], found[num_carry:]

    def ordered(arrays: Sequence[Any]) -> list[Any]:
        return [lax.rev(each, [0]) if reverse else each for each in arrays]

    carried, outputs = lax.scan(step, rest[:num_carry], ordered(rest[num_carry:]), length)
    return [*carried, *ordered(outputs)]
