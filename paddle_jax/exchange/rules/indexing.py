"""Reading and writing parts of tensors, at positions that other tensors hold."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ... import tensor as ops
from ..._core.engine.late import Late
from ..._core.engine.tensor import Tensor
from ..writer import Writer, refuse_if
from .registry import each_of, expansion, rule

END = 2**31 - 1


def _bounds(start: Any, stop: Any, step: Any) -> tuple[Any, Any, Any]:
    refuse_if(isinstance(step, Late), "a step from a tensor")
    first, last = (0, END) if (step or 1) > 0 else (END, -END)
    return first if start is None else start, last if stop is None else stop, step or 1


def _position(w: Writer, x: Any, axis: int, index: Tensor) -> Tensor:
    """An index that counts from the front."""
    size = w.sliced(w.op("shape64", x), [0], [axis], [axis + 1], [0])
    return w.op("remainder", w.tensor(index, np.int64), size)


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
            x = w.op("strided_slice", x, *(w.ints([e]) for e in _bounds(*bounds)), axes=[axis])
        elif bounds[:2] != [None, None]:
            start, stop, _ = _bounds(*bounds)
            x = w.sliced(x, [axis], [start], [stop], [])
        axis += 1
    return x


def _select(w: Writer, x: Any, axis: int, index: Any) -> Any:
    if not isinstance(index, Tensor):
        return w.sliced(x, [axis], [int(index)], [int(index) + 1 or END], [axis])
    start = _position(w, x, axis, index)
    return w.sliced(x, [axis], [start], [w.op("add", start, w.tensor(1, np.int64))], [axis])


def _slice_write(w: Writer, x: Any, new: Any, *given: Any, entries: Any) -> Any:
    x, new, starts = w.tensor(x), w.tensor(new, w.expected[0].dtype), iter(given)
    kinds = [kind for kind, *_ in entries]
    rank = x.ndim + kinds.count("new") - kinds.count("at") - kinds.count("checked")
    if extra := new.ndim - rank:
        new = w.op("squeeze" if extra > 0 else "unsqueeze", new, w.ints(range(abs(extra))))
    spans: list[tuple[Any, ...]] = []
    for kind, *bounds in entries:  # `new` gets the axes of `x` on the way.
        axis = len(spans)
        if kind == "new":
            new = w.op("squeeze", new, w.ints([axis]))
        elif kind == "slice":
            spans.append(_bounds(*bounds))
        elif kind == "window":
            spans.append((start := int(next(starts)), start + bounds[0], 1))
        else:
            new, index = w.op("unsqueeze", new, w.ints([axis])), next(starts)
            if isinstance(index, Tensor):
                index = _position(w, x, axis, index)
                spans.append((index, w.op("add", index, w.tensor(1, np.int64)), 1))
            else:
                spans.append((int(index), int(index) + 1 or END, 1))
    if not spans:
        return w.op("expand", new, w.op("shape64", x))
    lists = [w.ints(each) for each in zip(*spans, strict=True)]
    attrs = {"axes": np.arange(len(spans)), "decrease_axes": [], "none_axes": []}
    return w.direct("set_value_with_tensor", x, new, *lists, **attrs)


def _nd_index(x: Tensor, indices: Sequence[Tensor], axes: Sequence[int]) -> Tensor:
    sizes = ops.shape(x)
    wrapped = [
        index.astype("int64") + (index < 0).astype("int64") * sizes[axis]
        for index, axis in zip(indices, axes, strict=True)
    ]
    return ops.stack(ops.broadcast_tensors(wrapped) if len(axes) > 1 else wrapped, -1)


@expansion
def _index_by_arrays(x: Tensor, *indices: Tensor, axes: Any) -> Any:
    index = _nd_index(x, indices, axes)
    others = [axis for axis in range(x.ndim) if axis not in axes]
    found = ops.gather_nd(x.transpose([*axes, *others]), index)
    # As in NumPy, the indices' axes stay in place if the indexed ones are next to each other.
    before = axes[0] if axes[-1] - axes[0] == len(axes) - 1 else 0
    own = range(index.ndim - 1)
    return found.moveaxis(list(own), [before + each for each in own]) if before and own else found


@rule
def _set_value(w: Writer, x: Any, value: Any, *operands: Any, entries: Any, axes: Any) -> Any:
    starts, indices = operands[: len(operands) - len(axes)], operands[len(operands) - len(axes) :]
    if axes:
        view = _slice(w, x, *starts, entries=entries)
        [value] = w.expand(_put, [view, w.tensor(value), *indices], {"axes": axes})
    return _slice_write(w, x, value, *starts, entries=entries) if entries or not axes else value


def _put(x: Tensor, value: Tensor, *indices: Tensor, axes: Any, how: str = "assign") -> Tensor:
    """Through the flat positions of the chosen elements, which need no rules of layout."""
    by_axis = dict(zip(axes, indices, strict=True))
    positions = ops.arange(x.numel()).reshape(ops.shape(x))
    chosen = positions[tuple(by_axis.get(axis, slice(None)) for axis in range(x.ndim))]
    spread = (ops.zeros_like(chosen, x.dtype) + value.astype(x.dtype)).flatten()
    if how == "add":
        flat = ops.scatter_nd_add(x.flatten(), chosen.reshape([-1, 1]), spread)
    else:
        flat = ops.scatter(x.flatten(), chosen.flatten(), spread)
    return flat.reshape(ops.shape(x))


@expansion
def _index_put(x: Tensor, value: Tensor, *indices: Tensor, how: str) -> Any:
    return _put(x, value, *indices, axes=range(len(indices)), how=how)


@rule
def _update_slices(w: Writer, x: Any, index: Any, value: Any, *, axis: int, how: str) -> Any:
    return w.expand(_put, [x, w.tensor(value), index], {"axes": [axis], "how": how})


@rule
def _set_where(
    w: Writer, x: Any, value: Any, mask: Any, *starts: Any, entries: Any, axis: int
) -> Any:
    def chosen(view: Tensor, value: Tensor, mask: Tensor) -> Tensor:
        aligned = mask[(..., *[None] * (view.ndim - axis - mask.ndim))]
        return ops.where(aligned, value.reshape([]) if value.size == 1 else value, view)

    [new] = w.expand(chosen, [_slice(w, x, *starts, entries=entries), w.tensor(value), mask], {})
    return _slice_write(w, x, new, *starts, entries=entries) if entries else new


@expansion
def _true_positions(mask: Tensor) -> Any:
    return ops.nonzero(mask, as_tuple=True)


@expansion
def _take(x: Tensor, index: Tensor, *, mode: str) -> Any:
    refuse_if(mode != "raise", f"mode={mode}")
    return x.flatten()[index]


@expansion
def _not_negative(index: Tensor) -> Any:
    return index.clone()


def _as_it_is(name: str, w: Writer, *operands: Any, **attrs: Any) -> Any:
    return w.direct(name, *operands, **attrs)


each_of("gather_nd gather_tree nonzero scatter scatter_nd_add", _as_it_is)


@rule
def _gather(w: Writer, x: Any, index: Any, *, axis: Any) -> Any:
    return w.op("gather", x, index, w.ints([axis]))


def _along(w: Writer, x: Any, index: Any, axis: int, broadcast: bool) -> Any:
    """With `broadcast`, the index takes the sizes of `x` in every other axis."""
    if not broadcast or all(a == b != -1 for a, b in np.delete([x.shape, index.shape], axis, 1).T):
        return index

    def spread(x: Tensor, index: Tensor) -> Tensor:
        sizes = list(ops.maximum(ops.shape(x), ops.shape(index)).unbind())
        sizes[axis] = ops.shape(index)[axis]
        return index.expand(sizes)

    return w.expand(spread, [x, index], {})[0]


@rule
def _take_along_axis(w: Writer, arr: Any, indices: Any, *, axis: int, broadcast: bool) -> Any:
    arr = w.tensor(arr)
    indices = _along(w, arr, w.tensor(indices), axis, broadcast)
    if broadcast:
        arr = _along(w, indices, arr, axis, True)
    return w.direct("take_along_axis", arr, indices, axis=axis)


@rule
def _put_along_axis(
    w: Writer,
    x: Any,
    index: Any,
    values: Any,
    *,
    axis: int,
    how: str,
    include_self: bool,
    broadcast: bool,
) -> Any:
    x = w.tensor(x)
    index, values = _along(w, x, w.tensor(index), axis, broadcast), w.tensor(values, x._value.dtype)
    if broadcast or values.size == 1:
        values = w.op("expand", values, w.op("shape64", index))
    attrs = {"axis": axis, "reduce": how, "include_self": include_self}
    return w.direct("put_along_axis", x, index, values, **attrs)


@rule
def _repeat_interleave(w: Writer, x: Any, *, times: Any, axis: int) -> Any:
    if isinstance(times, Late):
        size = w.sliced(w.op("shape64", x), [0], [axis], [axis + 1], [])
        counts = w.op("expand", w.tensor(times, np.int64), size)
        return w.direct("repeat_interleave_with_tensor_index", x, counts, axis=axis)
    return w.direct("repeat_interleave", x, repeats=times, axis=axis)


@rule
def _repeated_positions(w: Writer, times: Any, *, length: Any) -> Any:
    first, end, step = (w.tensor(each, np.int64) for each in (0, length, 1))
    positions = w.op("arange", first, end, step, dtype=np.dtype(np.int64), place=None)
    counts = w.op("expand", times, w.ints([length]))
    return w.direct("repeat_interleave_with_tensor_index", positions, counts, axis=0)


@expansion
def _array_write(rows: Tensor, x: Tensor, index: Any) -> Any:
    """Flat, since `rows` has no sizes yet while it is empty."""
    at, size = ops.assign(index).astype("int64").reshape([]), x.numel()
    count = ops.maximum(ops.shape(rows)[0], at + 1)
    flat = ops.concat([rows.flatten(), ops.zeros([count * size - rows.numel()], x.dtype)])
    written = ops.concat([flat[: at * size], x.flatten(), flat[(at + 1) * size :]])
    return written.reshape([count, *ops.shape(x).unbind()])


@expansion
def _array_length(rows: Tensor) -> Any:
    return ops.shape(rows)[:1]
