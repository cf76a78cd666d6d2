"""Making, reshaping and indexing tensors."""

from __future__ import annotations

from typing import Any

import numpy as np

from ... import tensor as ops
from ..._core.base.hints import Hint
from ..._core.engine.late import Late, lates_in
from ..._core.engine.tensor import Tensor
from ..writer import Writer, refuse_if
from .registry import each_of, expansion, rule

END = 2**31 - 1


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
    if isinstance(sections, int):
        return w.op("split_with_num", x, w.ints([axis]), num=sections)
    return w.op("split", x, w.ints(sections), w.ints([axis]))


@rule
def _slice(w: Writer, x: Any, *given: Any, entries: Any) -> Any:
    starts = iter(given)
    axis = 0
    for kind, *bounds in entries:
        if kind == "new":
            x = w.op("unsqueeze", x, w.ints([axis]))
        elif kind == "window":
            start = int(next(starts))
            x = w.sliced(x, [axis], [start], [start + bounds[0]], [])
        elif kind != "slice":
            x = _select(w, x, axis, next(starts))
            continue
        elif bounds[2] not in (None, 1):
            refuse_if(isinstance(bounds[2], Late), "a step from a tensor")
            defaults = (0, END) if bounds[2] > 0 else (END, -END)
            filled = [
                default if bound is None else bound
                for bound, default in zip(bounds, (*defaults, 1), strict=True)
            ]
            x = w.op("strided_slice", x, *(w.ints([each]) for each in filled), axes=[axis])
        elif bounds[:2] != [None, None]:
            x = w.sliced(x, [axis], [bounds[0] or 0], [END if bounds[1] is None else bounds[1]], [])
        axis += 1
    return x


def _select(w: Writer, x: Any, axis: int, index: Any) -> Any:
    if not isinstance(index, Tensor):
        return w.sliced(x, [axis], [int(index)], [int(index) + 1 or END], [axis])
    size = w.sliced(w.op("shape64", x), [0], [axis], [axis + 1], [0])
    return w.op("gather", x, w.op("remainder", w.tensor(index, np.int64), size), w.ints([axis]))


@rule
def _gather(w: Writer, x: Any, index: Any, *, axis: Any) -> Any:
    return w.op("gather", x, index, w.ints([axis]))


@rule
def _gather_nd(w: Writer, x: Any, index: Any) -> Any:
    return w.op("gather_nd", x, index)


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
        pad_value=np.float64(0),
        data_format="NCDHW",
    )
    return w.op("squeeze", padded, added) if x.ndim < 5 else padded


@rule
def _take_along_axis(w: Writer, arr: Any, indices: Any, *, axis: int, broadcast: bool) -> Any:
    arr, indices = w.tensor(arr), w.tensor(indices)
    sizes = enumerate(zip(arr.shape, indices.shape, strict=True))
    refuse_if(broadcast and any(a != b for at, (a, b) in sizes if at != axis), "broadcasting")
    return w.op("take_along_axis", arr, indices, axis=axis)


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
