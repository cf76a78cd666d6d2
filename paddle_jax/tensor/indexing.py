"""`x[index]` and `x[index] = value`.

As in Paddle, integers and slices apply first and give a view; arrays and masks then index that.
Integers and the starts of slices are operands, so a loop over them compiles once.
"""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from .._core.authoring.api import method
from .._core.authoring.args import as_int
from .._core.authoring.view_kernels import view_kernel
from .._core.backends.arrays import sum_to
from .._core.backends.forms import PLAIN, Form
from .._core.base.dtype import int64
from .._core.base.errors import invalid_argument, out_of_range, require
from .._core.base.faults import fault
from .._core.base.spec import Spec
from .._core.deferred.recorder import deferring
from .._core.engine.basics import cast_to
from .._core.engine.convert import from_host
from .._core.engine.kernel import host_kernel, kernel
from .._core.engine.state import in_dynamic_mode, state
from .._core.engine.tensor import Tensor
from .._core.engine.views import View, share, twin
from .._core.engine.writes import check_writable, overwrite
from .creation import to_tensor
from .forms import assigned, assignment_gradients, gathering

__all__: list[str] = []

Entry = tuple[Any, ...]
"""What happens to one axis. AT, CHECKED and ("window", size) each take a start as an operand."""
NEW, ALL, AT, CHECKED = ("new",), ("slice", None, None, None), ("at",), ("checked",)
_PLAIN_BOUNDS = frozenset((int, type(None)))
DONATE_BYTES = 1 << 17
"""Above this, an assignment reuses the tensor's memory, which takes longer to set up."""


class Index(NamedTuple):
    entries: tuple[Entry, ...]
    starts: list[Any]
    arrays: list[tuple[int, Tensor]]
    """Integer arrays and masks, each with the first axis of the view that it indexes."""


def _item(item: Any) -> Any:
    """An item of an index as None, Ellipsis, an int, a slice or a Tensor."""
    if item is None or item is Ellipsis or type(item) in (int, slice):
        return item
    if isinstance(item, np.integer):
        return int(item)
    if isinstance(item, list | tuple | range | np.ndarray | bool | np.bool_):
        item = list(item) if isinstance(item, range) else item
        item = to_tensor(item, int64 if isinstance(item, list | tuple) and not item else None)
    if isinstance(item, Tensor):
        require(not item.dtype.is_inexact, f"an index tensor cannot be {item.dtype.label}")
        return item
    if hasattr(item, "__index__"):
        return operator.index(item)
    raise invalid_argument(
        "a tensor is indexed by integers, slices, Ellipsis, None, and integer or bool arrays; "
        f"got {type(item).__name__}"
    )


def _is_mask(item: Any) -> bool:
    return isinstance(item, Tensor) and item.dtype.kind == "b"


def _width(item: Any) -> int:
    """How many axes the item uses up."""
    if item is None or item is Ellipsis:
        return 0
    return item.ndim if _is_mask(item) else 1


def parse(shape: tuple[int, ...], index: Any) -> Index:
    if type(index) is int and shape and 0 <= index < shape[0]:  # The commonest, as in a loop.
        return Index((AT,), [index], [])
    if type(index) is list and any(i is None or i is Ellipsis or type(i) is slice for i in index):
        index = tuple(index)
    items = [_item(item) for item in index] if isinstance(index, tuple) else [_item(index)]
    spare = len(shape) - sum(map(_width, items))
    if spare < 0:
        raise out_of_range(f"too many indices for a tensor of shape {list(shape)}")
    entries: list[Entry] = []
    starts: list[Any] = []
    arrays: list[tuple[int, Tensor]] = []
    axis = dropped = 0
    for item in items:
        if item is None:
            entries.append(NEW)
        elif item is Ellipsis:
            require(sum(each is Ellipsis for each in items) == 1, "two Ellipses", out_of_range)
            entries += [ALL] * spare
            axis += spare
        elif type(item) is slice:
            entries.append(_slice_entry(item, shape[axis], starts))
        elif type(item) is int and shape[axis] >= 0:
            if not -shape[axis] <= item < shape[axis]:
                raise out_of_range(
                    f"index {item} is out of bounds for axis {axis} of {list(shape)}"
                )
            entries.append(AT)
            starts.append(item % shape[axis])
            dropped += 1
        elif type(item) is int or (item.ndim == 0 and not _is_mask(item)):
            entries.append(CHECKED)
            starts.append(item)
            dropped += 1
        else:
            arrays.append((len(entries) - dropped, item if item.ndim else item.reshape([1])))
            entries += [ALL] * _width(item) or [NEW]
            _check_mask(item, shape, axis)
        axis += _width(item)
    while entries and entries[-1] == ALL:
        entries.pop()
    return Index(tuple(entries), starts, arrays)


def _check_mask(item: Tensor, shape: tuple[int, ...], axis: int) -> None:
    pairs = zip(item.shape, shape[axis:], strict=False) if _is_mask(item) else ()
    if any(size != wanted and -1 not in (size, wanted) for size, wanted in pairs):
        raise out_of_range(
            f"a mask of shape {list(item.shape)} does not match {list(shape)} from axis {axis}"
        )


def _slice_entry(item: slice, size: int, starts: list[Any]) -> Entry:
    bounds = [item.start, item.stop, item.step]
    if not (plain := _PLAIN_BOUNDS.issuperset(map(type, bounds))):
        bounds = [None if each is None else as_int(each) for each in bounds]
        plain = _PLAIN_BOUNDS.issuperset(map(type, bounds))
    if bounds[2] == 0:
        raise invalid_argument("the step of a slice cannot be 0")
    if not plain or size < 0 or bounds[2] not in (None, 1):
        return ("slice", *bounds)
    if not bounds[0] or bounds[0] <= -size:
        return ("slice", None, bounds[1], None)
    start, stop, _ = slice(*bounds).indices(size)
    starts.append(start)
    return ("window", max(stop - start, 0))


def _static_index(entries: Sequence[Entry]) -> tuple[Any, ...]:
    """What is left of the index once `_window` has moved every start to 0."""
    simple = {"new": None, "at": 0, "checked": 0}
    return (*(simple[e[0]] if e[0] in simple else slice(*e[1:]) for e in entries), ...)


def _window(
    x: Array, starts: Sequence[Any], entries: Sequence[Entry]
) -> tuple[Array, list[Any] | None]:
    """The block of `x` that the operands select, and its corner; None if they select nothing."""
    if not starts:
        return x, None
    given, corner, sizes = iter(starts), [], list(x.shape)
    for axis, (kind, *rest) in enumerate(entry for entry in entries if entry != NEW):
        start = jnp.asarray(0 if kind == "slice" else next(given), int)
        if kind == "checked":
            start = checked_indices(start, x.shape[axis], f"axis {axis} of {list(x.shape)}")
        if kind != "slice":
            sizes[axis] = rest[0] if rest else 1
        corner.append(start)
    corner += [jnp.zeros((), int)] * (x.ndim - len(corner))
    return lax.dynamic_slice(x, corner, sizes, allow_negative_indices=False), corner


def checked_indices(index: Array, size: int, what: str) -> Array:
    """In a kernel: indices counted from the front. One that is out of range raises IndexError."""
    index = index.astype(int)
    message = f"index {{}} is out of bounds for {what}"
    fault((index < -size) | (index >= size), message, index, out_of_range)
    return jnp.where(index < 0, index + size, index)


def _write_view(x: Array, new: Array, *starts: Any, entries: tuple[Entry, ...]) -> Array:
    block, corner = _window(x, starts, entries)
    if new.size == block.size and not any(e[0] == "slice" and e[3] for e in entries):
        block = new.reshape(block.shape)
    else:
        block = block.at[_static_index(entries)].set(new)
    if corner is None:
        return block
    return lax.dynamic_update_slice(x, block, corner, allow_negative_indices=False)


def _numpy_index(starts: Sequence[Any], entries: Sequence[Entry]) -> tuple[Any, ...]:
    """The index that gives the view in NumPy."""
    given, index = iter(starts), list[Any]()
    for entry in entries:
        kind = entry[0]
        if kind == "slice":
            index.append(slice(*entry[1:]))
        elif kind == "new":
            index.append(None)
        else:
            start = int(next(given))
            index.append(slice(start, start + entry[1]) if kind == "window" else start)
    return (*index, ...)


def _slice_gradient(_: Any, dy: Any, x: Any, *starts: Any, entries: tuple[Entry, ...]) -> Any:
    dx = np.zeros(x.shape, x.dtype)
    dx[_numpy_index(starts, entries)] = dy
    return (dx,)


@view_kernel(
    lambda array, entries: array[_static_index(entries)],
    _write_view,
    on_sizes="moves_first",
    in_numpy=Form(
        lambda x, *starts, entries: x[_numpy_index(starts, entries)], _slice_gradient, dtypes=None
    ),
)
def _slice(x: Array, *starts: Any, entries: tuple[Entry, ...]) -> Array:
    return _window(x, starts, entries)[0][_static_index(entries)]


@host_kernel(lambda mask: (Spec((-1,), int64.np),) * mask.ndim)
def true_positions(mask: np.ndarray[Any, Any]) -> tuple[np.ndarray[Any, Any], ...]:
    return np.nonzero(mask)


def _integer_arrays(arrays: list[tuple[int, Tensor]]) -> tuple[tuple[int, ...], list[Tensor]]:
    by_axis: dict[int, Tensor] = {}
    for axis, array in arrays:
        by_axis.update(enumerate(true_positions(array) if _is_mask(array) else [array], axis))
    return tuple(by_axis), list(by_axis.values())


def _array_index(x: Array, indices: Sequence[Array], axes: tuple[int, ...]) -> tuple[Any, ...]:
    by_axis = {
        axis: checked_indices(index, x.shape[axis], f"axis {axis} of {list(x.shape)}")
        for axis, index in zip(axes, indices, strict=True)
    }
    return tuple(by_axis.get(axis, slice(None)) for axis in range(x.ndim))


def pick(x: Array, index: tuple[Any, ...]) -> Array:
    """In a kernel: `x[index]`, for an index with one item for each axis."""
    if x.size == 0:  # JAX refuses to gather from an empty axis, even nothing.
        padded = jnp.zeros(
            [size or type(i) is not slice for size, i in zip(x.shape, index, strict=True)], x.dtype
        )
        return padded[index]
    return x[index]


def _numpy_array_index(indices: Sequence[Any], axes: tuple[int, ...]) -> Any:
    by_axis = dict(zip(axes, indices, strict=True))
    return tuple([by_axis.get(axis, slice(None)) for axis in range(axes[-1] + 1)]) if axes else ...


@kernel(in_numpy=gathering(lambda x, *indices, axes: x[_numpy_array_index(indices, axes)]))
def _index_by_arrays(x: Array, *indices: Array, axes: tuple[int, ...]) -> Array:
    return pick(x, _array_index(x, indices, axes))


def sliced(x: Tensor, index: tuple[slice, ...]) -> Tensor:
    """The view that slices select. Unlike `x[:]`, it is a step on the tape even if it has all."""
    entries, starts, _ = parse(x._value.shape, index)
    return _slice(x, *starts, entries=entries)


def _takes_all(entries: Sequence[Entry], shape: tuple[int, ...]) -> bool:
    return NEW not in entries and all(
        slice(*entry[1:]).indices(size) == (0, size, 1)
        for entry, size in zip(entries, shape, strict=False)
    )


@method
def __getitem__(self: Tensor, index: Any) -> Tensor:
    entries, starts, arrays = parse(self._value.shape, index)
    if not (arrays or starts) and in_dynamic_mode() and _takes_all(entries, self._value.shape):
        return twin(self)
    view = _slice(self, *starts, entries=entries) if entries or not arrays else self
    if not arrays:
        return view
    axes, indices = _integer_arrays(arrays)
    return _index_by_arrays(view, *indices, axes=axes)


def _fitted(value: Array, target: Array) -> Array:
    value, shape = jnp.asarray(value).astype(target.dtype), jnp.shape(value)
    while value.ndim > target.ndim and value.shape[0] == 1:
        value = value[0]
    pairs = zip(value.shape[::-1], target.shape[::-1], strict=False)
    require(
        value.ndim <= target.ndim and all(size in (1, wanted) for size, wanted in pairs),
        f"cannot assign a value of shape {list(shape)} to a part of shape {list(target.shape)}",
    )
    return jnp.broadcast_to(value, target.shape)


def _place(operands: Sequence[Any], entries: Sequence[Entry], axes: tuple[int, ...]) -> Any:
    count = len(operands) - len(axes)
    return _numpy_array_index(operands[count:], axes), _numpy_index(operands[:count], entries)


def _set_value_in_numpy(x: Any, value: Any, *operands: Any, **attrs: Any) -> Any:
    at, window = _place(operands, **attrs)
    # NumPy does not check the indices of an assignment to nothing.
    return assigned(x, at, value, window) if x[window].size else None


def _set_value_gradient(
    wanted: Any, dy: Any, _: Any, value: Any, *operands: Any, **attrs: Any
) -> Any:
    at, window = _place(operands, **attrs)
    return assignment_gradients(wanted, dy, at, value, window)


@kernel(in_numpy=Form(_set_value_in_numpy, _set_value_gradient, dtypes=PLAIN))
def _set_value(
    x: Array, value: Array, *operands: Array, entries: tuple[Entry, ...], axes: tuple[int, ...]
) -> Array:
    starts, indices = operands[: len(operands) - len(axes)], operands[len(operands) - len(axes) :]
    view = _slice.function(x, *starts, entries=entries)
    if axes:
        index = _array_index(view, indices, axes)
        value = _fitted(value, pick(view, index))
        view = view.at[index].set(value) if view.size else view
    else:
        view = _fitted(value, view)
    return _write_view(x, view, *starts, entries=entries)


def _aligned(mask: Any, view: Any, axis: int) -> Any:
    return mask.reshape(*mask.shape, *[1] * (view.ndim - axis - mask.ndim))


def _set_where_in_numpy(
    x: Any, value: Any, mask: Any, *starts: Any, entries: Any, axis: int
) -> Any:
    out = x.copy()
    view = out[_numpy_index(starts, entries)]
    np.copyto(view, value, where=_aligned(mask, view, axis))
    return out


def _set_where_gradient(
    wanted: Any, dy: Any, _: Any, value: Any, mask: Any, *starts: Any, entries: Any, axis: int
) -> Any:
    dx = _set_where_in_numpy(dy, 0, mask, *starts, entries=entries, axis=axis)
    if not wanted[1]:
        return (dx,)
    view = dy[_numpy_index(starts, entries)]
    chosen = np.where(_aligned(mask, view, axis), view, 0)
    return dx, sum_to(chosen, () if value.size == 1 else value.shape)


@kernel(in_numpy=Form(_set_where_in_numpy, _set_where_gradient, dtypes=PLAIN))
def _set_where(
    x: Array, value: Array, mask: Array, *starts: Array, entries: tuple[Entry, ...], axis: int
) -> Array:
    view = _slice.function(x, *starts, entries=entries)
    mask = _aligned(mask, view, axis)
    value = value.reshape(()) if value.size == 1 else value
    return _write_view(x, jnp.where(mask, _fitted(value, view), view), *starts, entries=entries)


def with_item(x: Tensor, index: Any, value: Any) -> Tensor:
    """A copy of `x` in which `x[index]` is `value`."""
    entries, starts, arrays = parse(x._value.shape, index)
    if not isinstance(value, Tensor):
        value = to_tensor(value, x.dtype) if type(value) is list else from_host(value, x.dtype)
    value = cast_to(value, x.dtype)
    if len(arrays) == 1 and _is_mask(arrays[0][1]):
        axis, mask = arrays[0]
        view_ndim = x.ndim + entries.count(NEW) - entries.count(AT) - entries.count(CHECKED)
        if value.size == 1 or value.ndim <= view_ndim - axis - mask.ndim:
            # The value is the same for every selected place, so their number does not matter.
            return _set_where(x, value, mask, *starts, entries=entries, axis=axis)
    axes, indices = _integer_arrays(arrays)
    return _set_value(x, value, *starts, *indices, entries=entries, axes=axes)


@method
def __setitem__(self: Tensor, index: Any, value: Any) -> None:
    check_writable(self)
    large = self.size * self.dtype.itemsize > DONATE_BYTES and self._live is None
    with deferring() if large else contextlib.nullcontext():
        overwrite(self, with_item(self, index, value))
    if not state.grad_enabled and isinstance(value, Tensor) and not value.stop_gradient:
        self.stop_gradient = not self.dtype.is_inexact  # Paddle passes it on, even under no_grad.


def alias_part(x: Tensor, part: Tensor, index: Any) -> None:
    """Make `part`, which already has the value of `x[index]`, that view."""
    entries, starts, _ = parse(x._value.shape, index)
    view = View(x._view, _slice.bind({"entries": entries}), starts, _slice.inverse)
    share(x, part, view, detached=x._live is not None and part._live is None)
