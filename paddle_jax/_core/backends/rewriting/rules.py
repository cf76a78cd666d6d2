"""How primitives run on Laid values. A rule gives None where the plain order is needed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from jax import lax

from ..interpreter import pointwise
from .equations import Equation
from .layouts import Laid, leader
from .products import product
from .sorts import sorted_by_key

ELEMENTWISE = {*pointwise.RULES, "convert_element_type"}
_ONE_FOR_EACH_AXIS = ("start_indices", "limit_indices", "strides", "padding_config")


def _shape(equation: Equation) -> tuple[int, ...]:
    return tuple(equation.outputs[0].aval.shape)


def _elementwise(equation: Equation, *operands: Laid) -> Laid:
    shape, varying = _shape(equation), {axis for each in operands for axis in each.varying}
    order = [axis for axis in leader([e for e in operands if e.shape]).order() if axis in varying]
    arrays = [
        Laid(each.array, each.axes, shape).arranged(order) if each.shape else each.array
        for each in operands
    ]
    return Laid(equation.source.primitive.bind(*arrays, **equation.params), order, shape)


def _transpose(equation: Equation, x: Laid) -> Laid:
    return x.renamed(np.argsort(equation.params["permutation"]).tolist(), _shape(equation))


def _broadcast(equation: Equation, x: Laid) -> Laid:
    return x.renamed(list(map(int, equation.params["broadcast_dimensions"])), _shape(equation))


def _reshape(equation: Equation, x: Laid) -> Laid | None:
    return x.reshaped(_shape(equation)) if equation.params.get("dimensions") is None else None


def _reduce(equation: Equation, x: Laid) -> Laid:
    order, axes = x.order(), equation.params["axes"]
    params = equation.params | {"axes": tuple(sorted(map(order.index, axes)))}
    kept = [axis for axis in range(len(order)) if axis not in axes]
    return Laid(
        equation.source.primitive.bind(x.arranged(order), **params),
        [kept.index(axis) for axis in order if axis in kept],
        _shape(equation),
    )


def _along_axes(equation: Equation, *operands: Laid) -> list[Laid]:
    """For a primitive that keeps the rank, with its axes named anew."""
    order, params = leader([each for each in operands if each.shape]).order(), {}
    for name, value in equation.params.items():
        if name in _ONE_FOR_EACH_AXIS and value is not None:
            value = tuple([value[axis] for axis in order])
        elif name == "dimensions":
            value = tuple(map(order.index, value))
        elif name in ("axis", "dimension"):
            value = order.index(value)
        params[name] = value
    primitive = equation.source.primitive
    found = primitive.bind(*[e.arranged(order) if e.shape else e.array for e in operands], **params)
    arrays = found if primitive.multiple_results else [found]
    return [Laid(x, order, t.aval.shape) for x, t in zip(arrays, equation.outputs, strict=True)]


def _stack(equation: Equation, *operands: Laid) -> Laid:
    axis, shape = equation.params["axis"], _shape(equation)
    parts = [each.reshaped((*shape[:axis], 1, *shape[axis + 1 :])) for each in operands]
    order = leader(parts).order()
    return Laid(
        lax.concatenate([e.arranged(order) for e in parts], order.index(axis)), order, shape
    )


def _unstack(equation: Equation, x: Laid) -> list[Laid]:
    order, axis = x.order(), equation.params["axis"]
    parts = lax.split(x.arranged(order), [1] * x.shape[axis], order.index(axis))
    shape = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
    return [Laid(each, order, shape).reshaped(_shape(equation)) for each in parts]


RULES: dict[str, Callable[..., Laid | Sequence[Laid] | None]] = {
    **dict.fromkeys(ELEMENTWISE, _elementwise),
    **{f"reduce_{name}": _reduce for name in ("and", "max", "min", "or", "prod", "sum")},
    **dict.fromkeys(("concatenate", "pad", "rev", "slice", "split"), _along_axes),
    "broadcast_in_dim": _broadcast,
    "dot_general": product,
    "reshape": _reshape,
    "sort": sorted_by_key,
    "squeeze": lambda equation, x: x.reshaped(_shape(equation)),
    "stack": _stack,
    "transpose": _transpose,
    "unstack": _unstack,
}


def results_of(equation: Equation, operands: Sequence[Laid]) -> Sequence[Laid]:
    rule = RULES.get(equation.name)
    if rule is not None and has_axes_to_order(equation):
        found = rule(equation, *operands)
        if found is not None:
            return [found] if isinstance(found, Laid) else found
    return list(map(Laid.of, bound(equation, [each.plain() for each in operands])))


def bound(equation: Equation, arrays: Sequence[Any]) -> Sequence[Any]:
    """The equation's outputs, as it stands."""
    primitive = equation.source.primitive
    with equation.source.ctx.manager:
        found = primitive.bind(*arrays, **equation.params)
    return found if primitive.multiple_results else [found]


def has_axes_to_order(equation: Equation) -> bool:
    avals: list[Any] = [each.aval for each in (*equation.inputs, *equation.outputs)]
    is_ordinary = all(isinstance(each.dtype, np.dtype) and each.size for each in avals)
    return is_ordinary and any(each.shape for each in avals)
