"""Making, joining and reshaping tensors."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ... import tensor as ops
from ..._core.base.hints import Hint
from ..._core.engine.late import Late, lates_in
from ..._core.engine.tensor import Tensor
from ..writer import Writer, refuse_if
from .registry import RULES, each_of, expansion, rule


@rule
def _shape(w: Writer, x: Any) -> Any:
    return w.tensor(w.op("shape64", x), w.expected[0].dtype)


@rule
def _numel(w: Writer, x: Any) -> Any:
    return w.op("numel", x)


@rule
def _full(w: Writer, value: Any, *, shape: Any, dtype: Any) -> Any:
    return w.op("expand", w.tensor(value, dtype), w.ints(shape))


@rule
def _filled_like(w: Writer, x: Any, *, value: Any) -> Any:
    return w.op("expand", w.tensor(value, w.expected[0].dtype), w.op("shape64", x))


@rule
def _full_like(w: Writer, x: Any, value: Any, *, dtype: Hint[Any]) -> Any:
    return _filled_like(w, x, value=value)


@rule
def _arange(w: Writer, *, start: Any, end: Any, step: Any, dtype: Any, closed: bool) -> Any:
    refuse_if(closed, "an included end")
    return w.op(
        "arange", *(w.tensor(each, dtype) for each in (start, end, step)), dtype=dtype, place=None
    )


def _with_integers(name: str, w: Writer, x: Any, **attrs: Any) -> Any:
    [integers] = attrs.values()
    return w.op(name, x, w.ints(integers or ()))


each_of("expand reshape squeeze tile unsqueeze", _with_integers)


@rule
def _flatten(w: Writer, x: Any, *, start: int, stop: int) -> Any:
    return w.op("flatten", x, start_axis=start, stop_axis=stop)


@expansion
def _unflatten(x: Tensor, *, axis: int, sizes: Any) -> Any:
    refuse_if(any(lates_in(sizes)), "sizes from a tensor")
    shape, axis = list(ops.shape(x).unbind()), axis % x.ndim
    return x.reshape([*shape[:axis], *sizes, *shape[axis + 1 :]])


@rule
def _transpose(w: Writer, x: Any, *, perm: Any) -> Any:
    return w.op("transpose", x, perm=[each % len(perm) for each in perm])


@rule
def _flip(w: Writer, x: Any, *, axes: Any) -> Any:
    return w.op("flip", x, axis=list(axes))


@rule
def _roll(w: Writer, x: Any, *, shifts: Any, axes: Any) -> Any:
    return w.op("roll", x, w.ints(shifts), axis=np.array(axes or (), np.int64))


@rule
def _concat(w: Writer, *parts: Any, axis: Any) -> Any:
    return w.op("concat", list(parts), w.ints([axis]))


@rule
def _stack(w: Writer, *parts: Any, axis: int) -> Any:
    return w.op("stack", list(parts), axis=axis)


@rule
def _unstack(w: Writer, x: Any, *, axis: int, count: int) -> Any:
    return [w.sliced(x, [axis % x.ndim], [at], [at + 1], [axis % x.ndim]) for at in range(count)]


@rule
def _split(w: Writer, x: Any, *, sections: Any, axis: Any) -> Any:
    axis = axis % x.ndim if isinstance(axis, int) else axis  # Paddle's kernel needs that.
    if isinstance(sections, int):
        return w.op("split_with_num", x, w.ints([axis]), num=sections)
    return w.op("split", x, w.ints(sections), w.ints([axis]))


def _triangle(name: str, w: Writer, x: Any, diagonal: Any) -> Any:
    refuse_if(isinstance(diagonal, Tensor), "a diagonal from a tensor")
    return w.op(name, x, diagonal=int(diagonal))


each_of("tril triu", _triangle)


@rule
def _one_hot(w: Writer, x: Any, *, classes: Any) -> Any:
    return w.op("one_hot", x, w.ints([classes]))


@rule
def _pad(w: Writer, x: Any, value: Any, *, pads: Any, mode: str) -> Any:
    refuse_if(isinstance(value, Tensor) or any(lates_in(pads)), "amounts from a tensor")
    if mode == "constant":
        return w.op(
            "pad",
            x,
            w.tensor(np.array([value], np.float32)),
            paddings=[each for pair in pads for each in pair],
        )
    refuse_if(x.ndim not in (3, 4, 5) or any(map(any, pads[:2])), f"{mode} padding of these axes")
    added = w.ints(range(2, 7 - x.ndim))
    amounts = [each for pair in pads[:1:-1] for each in pair] + [0, 0] * (5 - x.ndim)
    mode = {"edge": "replicate", "wrap": "circular"}.get(mode, mode)
    padded = w.op(
        "pad3d",
        w.op("unsqueeze", x, added) if x.ndim < 5 else x,
        w.ints(amounts),
        mode=mode,
        pad_value=0.0,
        data_format="NCDHW",
    )
    return w.op("squeeze", padded, added) if x.ndim < 5 else padded


@rule
def _random(w: Writer, a: Any, b: Any, *, kind: str, shape: Any, dtype: Any, seed: int) -> Any:
    if kind == "permutation":
        refuse_if(isinstance(shape[0], Late), "a length that only a run can tell")
        return w.op("randperm", n=shape[0], dtype=dtype, place=None)
    if kind == "integer":
        refuse_if(isinstance(a, Tensor) or isinstance(b, Tensor), "bounds that are tensors")
        return w.op("randint", w.ints(shape), low=int(a), high=int(b), dtype=dtype, place=None)
    if kind == "uniform":
        bounds = w.tensor(a, np.float64), w.tensor(b, np.float64)
        return w.op("uniform", w.ints(shape), *bounds, dtype=dtype, seed=seed, place=None)
    attrs = {"mean": 0.0, "std": 1.0, "seed": seed, "dtype": dtype, "place": None}
    spread = w.op("multiply", w.op("gaussian", w.ints(shape), **attrs), w.tensor(b, dtype))
    return w.op("add", spread, w.tensor(a, dtype))


@expansion
def _fill(x: Tensor, value: Any) -> Any:
    return ops.full_like(x, value)


@rule
def _linspace(w: Writer, start: Any, stop: Any, base: Any, *, num: Any, dtype: Any) -> Any:
    refuse_if(base is not None, "a base")
    operands = [w.tensor(start, dtype), w.tensor(stop, dtype), w.tensor(num, np.int32)]
    flat = [w.op("reshape", each, w.ints([1])) for each in operands]
    return w.direct("linspace", *flat, dtype=dtype, place=None)


@rule
def _eye(w: Writer, *, shape: Any, dtype: Any) -> Any:
    return w.direct("eye", *(w.ints([each]) for each in shape), dtype=dtype, place=None)


@rule
def _diag(w: Writer, x: Any, *, offset: int, padding: float) -> Any:
    return w.direct("diag", x, offset=offset, padding_value=float(padding))


@expansion
def _broadcast_tensors(*inputs: Tensor) -> Any:
    shape = ops.shape(functools.reduce(ops.add, [each.astype("float32") for each in inputs]))
    return tuple(each.expand(shape) for each in inputs)


@expansion
def _meshgrid(*vectors: Tensor, indexing: str) -> Any:
    axes = list(range(len(vectors)))
    axes[:2] = axes[:2][:: -1 if indexing == "xy" else 1]
    sizes = [vectors[axis].numel() for axis in axes]
    return tuple(
        vector.reshape([-1 if at == axis else 1 for at in range(len(axes))]).expand(sizes)
        for vector, axis in zip(vectors, axes, strict=True)
    )


@expansion
def _is_empty(x: Tensor) -> Any:
    return x.numel() == 0


@expansion
def _agreed_sizes(sizes: Tensor) -> Any:
    return sizes[0]


@rule
def _random_key(w: Hint[Writer], *_: Any) -> Any:
    """Paddle's operators draw their own numbers, so no rule reads a key."""
    return ...


RULES["fold_key"] = _random_key
