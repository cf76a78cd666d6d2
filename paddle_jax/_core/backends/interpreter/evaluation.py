"""Evaluating a jaxpr with NumPy."""

from __future__ import annotations

import importlib
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from jax import lax

MOST_ELEMENTS = 1 << 20
_CALLS = {
    "jit": "jaxpr",
    "closed_call": "call_jaxpr",
    "custom_jvp_call": "call_jaxpr",
    "custom_vjp_call": "call_jaxpr",
}


def _broadcast_in_dim(x: Any, *, shape: Any, broadcast_dimensions: Any, **_: Any) -> Any:
    sizes = dict(zip(broadcast_dimensions, x.shape, strict=True))
    x = x.reshape([sizes.get(axis, 1) for axis in range(len(shape))])
    return x if x.shape == shape else np.broadcast_to(x, shape)


def _dot_general(x: Any, y: Any, *, dimension_numbers: Any, **_: Any) -> Any:
    (summed_x, summed_y), (batch_x, batch_y) = dimension_numbers
    free_x = [axis for axis in range(x.ndim) if axis not in (*summed_x, *batch_x)]
    free_y = [axis for axis in range(y.ndim) if axis not in (*summed_y, *batch_y)]
    batch, rows, columns = (
        [x.shape[each] for each in batch_x],
        [x.shape[each] for each in free_x],
        [y.shape[each] for each in free_y],
    )
    left = x.transpose(*batch_x, *free_x, *summed_x).reshape(*batch, math.prod(rows), -1)
    right = y.transpose(*batch_y, *summed_y, *free_y).reshape(*batch, -1, math.prod(columns))
    return (left @ right).reshape(batch + rows + columns)


def _window(x: Any, starts: Sequence[Any], sizes: Sequence[int]) -> tuple[slice, ...]:
    corner = [
        min(max(int(start), 0), whole - size)
        for start, whole, size in zip(starts, x.shape, sizes, strict=True)
    ]
    return tuple(slice(start, start + size) for start, size in zip(corner, sizes, strict=True))


def _dynamic_update_slice(x: Any, update: Any, *starts: Any) -> Any:
    result = np.array(x)
    result[_window(x, starts, update.shape)] = update
    return result


def _pad(x: Any, value: Any, *, padding_config: Any) -> Any:
    kept = [(max(low, 0), max(high, 0), inner + 1) for low, high, inner in padding_config]
    spans = [(size - 1) * step + 1 for size, (_, _, step) in zip(x.shape, kept, strict=True)]
    result = np.full(
        [low + span + high for span, (low, high, _) in zip(spans, kept, strict=True)],
        value,
        x.dtype,
    )
    result[
        tuple(
            slice(low, low + span, step) for span, (low, _, step) in zip(spans, kept, strict=True)
        )
    ] = x
    return result[
        tuple(slice(max(-low, 0), min(high, 0) or None) for low, high, _ in padding_config)
    ]


def _coordinates(shape: Any, indices: Any, sizes: Any, numbers: Any) -> tuple[tuple[Any, ...], Any]:
    """The elements of an operand that a gather's or a scatter's windows cover, and which fit."""
    window_axes, collapsed, indexed, batching, index_batching = numbers
    rank = indices.ndim - 1 + len(window_axes)
    indices = np.expand_dims(indices.astype(np.int64), window_axes)
    batch_axes = [axis for axis in range(rank) if axis not in window_axes]

    def along(axis: int, size: int) -> Any:
        return np.arange(size).reshape([size if each == axis else 1 for each in range(rank)])

    coordinates = [np.zeros(indices.shape[:-1], np.int64)] * len(shape)
    fits = np.ones(indices.shape[:-1], bool)
    for column, axis in enumerate(indexed):
        coordinates[axis] = np.clip(indices[..., column], 0, shape[axis] - sizes[axis])
        fits &= coordinates[axis] == indices[..., column]
    for axis, index_axis in zip(batching, index_batching, strict=True):
        coordinates[axis] = along(batch_axes[index_axis], shape[axis])
    spanned = [axis for axis in range(len(shape)) if axis not in (*collapsed, *batching)]
    for axis, window_axis in zip(spanned, window_axes, strict=True):
        coordinates[axis] = coordinates[axis] + along(window_axis, sizes[axis])
    return tuple(coordinates), fits


def _gather(
    x: Any,
    indices: Any,
    *,
    dimension_numbers: Any,
    slice_sizes: Any,
    mode: Any,
    fill_value: Any,
    **_: Any,
) -> Any:
    rows = tuple(range(indices.ndim - 1, indices.ndim + x.ndim - 2)), (0,), (0,), (), ()
    takes_rows = tuple(dimension_numbers) == rows and slice_sizes[1:] == x.shape[1:]
    if takes_rows and 0 <= indices.min() <= indices.max() < len(x):
        return x[indices[..., 0]]
    coordinates, fits = _coordinates(x.shape, indices, slice_sizes, dimension_numbers)
    return (
        np.where(fits, x[coordinates], fill_value)
        if mode == lax.GatherScatterMode.FILL_OR_DROP
        else x[coordinates]
    )


def _scatter_add(
    x: Any, indices: Any, updates: Any, *, dimension_numbers: Any, mode: Any, **_: Any
) -> Any:
    window_axes, collapsed, _, batching, _ = dimension_numbers
    spans = iter(updates.shape[axis] for axis in window_axes)
    sizes = [1 if axis in (*collapsed, *batching) else next(spans) for axis in range(x.ndim)]
    coordinates, fits = _coordinates(x.shape, indices, sizes, dimension_numbers)
    result = np.array(x)
    np.add.at(
        result,
        coordinates,
        updates if mode == lax.GatherScatterMode.CLIP else np.where(fits, updates, 0),
    )
    return result


def _reducing(function: Any) -> Callable[..., Any]:
    return lambda x, axes, **_: function.reduce(x, axes, x.dtype)


def _reduce_sum(x: Any, *, axes: Any, **_: Any) -> Any:
    """In float64: except along the last axis, NumPy adds one by one, and float32 would drift."""
    return np.add.reduce(x, axes, np.float64 if x.dtype == np.float32 else x.dtype)


_SPECIAL = {"erf": "erf", "erfc": "erfc", "logistic": "expit"}
"""Functions of `scipy.special`, which is too slow to import before one is needed."""
_ELEMENTWISE: dict[str, Any] = {
    "abs": np.abs,
    "add": np.add,
    "add_any": np.add,
    "and": np.bitwise_and,
    "ceil": np.ceil,
    "cos": np.cos,
    "div": np.divide,
    "eq": np.equal,
    "exp": np.exp,
    "expm1": np.expm1,
    "floor": np.floor,
    "ge": np.greater_equal,
    "gt": np.greater,
    "is_finite": np.isfinite,
    "le": np.less_equal,
    "log": np.log,
    "log1p": np.log1p,
    "lt": np.less,
    "max": np.maximum,
    "min": np.minimum,
    "mul": np.multiply,
    "ne": np.not_equal,
    "neg": np.negative,
    "not": np.invert,
    "one_minus_square": lambda x: (1 - x) * (1 + x),
    "or": np.bitwise_or,
    "pow": np.power,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "shift_right_logical": np.right_shift,
    "sign": np.sign,
    "sin": np.sin,
    "sqrt": np.sqrt,
    "square": np.square,
    "sub": np.subtract,
    "tanh": np.tanh,
    "xor": np.bitwise_xor,
}
_RULES: dict[str, Callable[..., Any]] = {
    "argmax": lambda x, axes, **_: x.argmax(axes[0]),
    "argmin": lambda x, axes, **_: x.argmin(axes[0]),
    "broadcast_in_dim": _broadcast_in_dim,
    "concatenate": lambda *parts, dimension: np.concatenate(parts, dimension),
    "convert_element_type": lambda x, **_: x,
    "copy": lambda x: x,
    "dot_general": _dot_general,
    "dynamic_slice": lambda x, *starts, slice_sizes: x[_window(x, starts, slice_sizes)],
    "dynamic_update_slice": _dynamic_update_slice,
    "gather": _gather,
    "integer_pow": lambda x, y: x**y,
    "iota": lambda shape, dimension, **_: _broadcast_in_dim(
        np.arange(shape[dimension]), shape=shape, broadcast_dimensions=[dimension]
    ),
    "pad": _pad,
    "platform_index": lambda platforms: next(
        at for at, each in enumerate(platforms) if each is None or "cpu" in each
    ),
    "reduce_and": _reducing(np.bitwise_and),
    "reduce_max": _reducing(np.maximum),
    "reduce_min": _reducing(np.minimum),
    "reduce_or": _reducing(np.bitwise_or),
    "reduce_sum": _reduce_sum,
    "reshape": lambda x, new_sizes, dimensions, **_: (
        x if dimensions is None else x.transpose(dimensions)
    ).reshape(new_sizes),
    "rev": lambda x, dimensions: np.flip(x, dimensions),
    "scatter-add": _scatter_add,
    "select_n": lambda which, *cases: (
        np.where(which, cases[1], cases[0]) if len(cases) == 2 else np.choose(which, cases)
    ),
    "slice": lambda x, start_indices, limit_indices, strides: x[
        tuple(map(slice, start_indices, limit_indices, strides or [1] * x.ndim))
    ],
    "split": lambda x, sizes, axis: np.split(x, np.cumsum(sizes)[:-1], axis),
    "squeeze": lambda x, dimensions: x.squeeze(dimensions),
    "stack": lambda *parts, axis: np.stack(parts, axis),
    "stop_gradient": lambda x: x,
    "transpose": lambda x, permutation: x.transpose(permutation),
    "unstack": lambda x, axis: list(np.moveaxis(x, axis, 0)),
}


def _agrees_with_xla(equation: Any) -> bool:
    """NumPy differs in integer division, signed shifts, and floats that overflow an integer."""
    kinds = "".join(each.aval.dtype.kind for each in (*equation.invars[:1], *equation.outvars[:1]))
    name = equation.primitive.name
    return not (
        (name in ("div", "pow") and kinds != "ff")
        or (name == "shift_right_logical" and kinds != "uu")
        or (name == "convert_element_type" and kinds in ("fi", "fu"))
    )


def _is_plain(aval: Any) -> bool:
    dtype = getattr(aval, "dtype", None)
    return (
        isinstance(dtype, np.dtype)
        and (dtype.kind in "biu" or dtype in (np.float32, np.float64))
        and aval.size > 0
    )


def _rule(equation: Any) -> Callable[..., Any] | None:
    name, parameters = equation.primitive.name, equation.params
    if not all(_is_plain(each.aval) for each in (*equation.invars, *equation.outvars)):
        return None
    if name in _CALLS:
        return evaluator(parameters[_CALLS[name]])
    if name == "cond":
        platforms = parameters.get("branches_platforms")
        chosen = platforms and _RULES["platform_index"](platforms)
        branch = None if platforms is None else evaluator(parameters["branches"][chosen])
        return branch and (lambda _, *values: branch(*values))
    if any(each.aval.size > MOST_ELEMENTS for each in equation.outvars) or not _agrees_with_xla(
        equation
    ):
        return None
    if name in _SPECIAL:
        return getattr(importlib.import_module("scipy.special"), _SPECIAL[name])
    return _ELEMENTWISE.get(name) or (
        partial(_RULES[name], **parameters) if name in _RULES else None
    )


def evaluator(closed: Any) -> Callable[..., list[Any]] | None:
    """The jaxpr as a function of NumPy arrays; None if NumPy cannot, or is slow."""
    jaxpr = closed.jaxpr
    steps = []
    for equation in jaxpr.eqns:
        if (rule := _rule(equation)) is None:
            return None
        steps.append(
            (
                rule,
                [id(each) for each in equation.invars],
                [(id(each), each.aval.dtype) for each in equation.outvars],
                equation.primitive.multiple_results,
            )
        )
    read = [*(each for equation in jaxpr.eqns for each in equation.invars), *jaxpr.outvars]
    constants = {
        id(each): np.asarray(each.val, each.aval.dtype) for each in read if hasattr(each, "val")
    }
    constants |= {
        id(each): np.asarray(value, each.aval.dtype)
        for each, value in zip(jaxpr.constvars, closed.consts, strict=True)
    }

    def evaluate(*inputs: Any) -> list[Any]:
        values = constants | {
            id(each): np.asarray(value, each.aval.dtype)
            for each, value in zip(jaxpr.invars, inputs, strict=True)
        }
        for rule, operands, results, several in steps:
            found = rule(*[values[each] for each in operands])
            for (result, dtype), value in zip(results, found if several else (found,), strict=True):
                values[result] = np.asarray(value, dtype)
        return [values[id(each)] for each in jaxpr.outvars]

    sizes = [each.aval.size for equation in jaxpr.eqns for each in equation.outvars]
    evaluate.work = sum(sizes), 0, 1 + len(steps) / 8
    return evaluate
