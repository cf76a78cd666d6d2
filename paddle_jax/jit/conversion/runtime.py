"""What converted code calls. On anything but a graph's tensors, each does what Python would."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import itertools
import sys
import threading
import types
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ... import nn
from ... import tensor as ops
from ..._core.base.errors import users_line
from ..._core.base.size import Size
from ..._core.base.spec import spec_of
from ..._core.engine.convert import as_tensor, from_host
from ..._core.engine.state import in_dynamic_mode
from ..._core.engine.tensor import Tensor, wrap
from ..._core.graph.control import UNDEFINED, Values, is_unknown, record_branch, record_loop
from ...static.host_ops import on_each_run
from ...static.nn.control_flow import Assert
from ...tensor.manipulation.growing_lists import GrowingList
from .functions import converted
from .jumps import RESULT

Thunk = Callable[[], Any]
Names = tuple[str, ...]


class ConversionError(RuntimeError):
    """Python code that a whole graph cannot express."""


def _refusal(what: str) -> ConversionError:
    return ConversionError(
        f"{users_line()}\n{what} cannot be part of a whole graph. Keep what changes in local "
        "tensors, or use to_static(full_graph=False)."
    )


class _Recording(threading.local):
    inside = False
    """A branch or a loop on a tensor is being recorded, so its Python effects would be wrong."""
    fresh: set[int] = set()
    """The ids of objects that it has made itself, and so may change. No older one can get them."""


_recording = _Recording()


def _owners(container: Any, key: Any) -> int:
    return sys.getrefcount(container[key])


_ONLY_THE_CONTAINER = _owners([[]], 0)


def _note_fresh(container: Any) -> None:
    for key in container if type(container) is dict else range(len(container)):
        if _owners(container, key) == _ONLY_THE_CONTAINER:
            _recording.fresh.add(id(container[key]))
            if type(container[key]) in (list, tuple, dict):
                _note_fresh(container[key])


def assigned(holder: list[Any]) -> Any:
    """The value in `holder`. If nothing else refers to it, the running block has just made it."""
    if _recording.inside:
        _note_fresh(holder)
    return holder[0]


def mutated(target: Any) -> Any:
    if _recording.inside and not isinstance(target, Tensor) and id(target) not in _recording.fresh:
        raise _refusal(f"Changing a {type(target).__name__} in a branch or a loop on a tensor")
    return target


def mutated_container(target: Any) -> Any:
    return mutated(target) if isinstance(target, list | dict | set | deque) else target


def _cells(block: Any) -> dict[str, types.CellType]:
    return dict(zip(block.__code__.co_freevars, block.__closure__ or (), strict=True))


def growing(*names: str) -> Callable[[Any], Any]:
    """Marks a block with the variables whose length it may change."""

    def mark(block: Any) -> Any:
        block.grows = names
        return block

    return mark


def _references(cell: types.CellType) -> int:
    return sys.getrefcount(cell.cell_contents)


_SOLE_OWNER = _references(types.CellType([]))


def _let_lists_grow(block: Any) -> None:
    """Replace the lists that the block grows. One that has a second name stays, and is refused."""
    for name, cell in _cells(block).items():
        with contextlib.suppress(ValueError):  # The variable may have no value yet.
            if (
                name in getattr(block, "grows", ())
                and _is_uniform_list(cell.cell_contents)
                and _references(cell) == _SOLE_OWNER
            ):
                cell.cell_contents = GrowingList(cell.cell_contents)


def _is_uniform_list(value: Any) -> bool:
    return (
        type(value) is list
        and all(isinstance(each, Tensor) for each in value)
        and len({spec_of(each._value) for each in value}) <= 1
    )


class _Locals:
    """The variables that a block of converted code binds."""

    def __init__(self, block: Any, carried: Names, *others: Any) -> None:
        for each in (block, *others):
            _let_lists_grow(each)
        self.cells = _cells(block)
        if outside := [name for name in carried if name not in self.cells]:
            raise _refusal(f"Assigning {outside[0]} in a branch or a loop on a tensor")
        self.labels = {("the returned value" if name == RESULT else name): name for name in carried}
        self.start = {name: self._get(name) for name in self.cells}

    def _get(self, name: str) -> Any:
        try:
            return self.cells[name].cell_contents
        except ValueError:
            return UNDEFINED

    def get(self) -> Values:
        return {label: self._get(name) for label, name in self.labels.items()}

    def set(self, values: Values) -> None:
        """Go back to the start, but for these values."""
        for name, value in (
            self.start | {self.labels[label]: value for label, value in values.items()}
        ).items():
            self.cells[name].cell_contents = value
            if value is UNDEFINED:
                del self.cells[name].cell_contents


@contextlib.contextmanager
def _recorded() -> Iterator[None]:
    before, _recording.inside = _recording.inside, True
    outer, _recording.fresh = _recording.fresh, set()
    try:
        yield
    except Exception as error:
        if not before and not isinstance(error, ConversionError):
            error.add_note(
                f"{users_line()}\nRaised while recording this branch or loop on a tensor; both "
                "sides of a branch are recorded."
            )
        raise
    finally:
        _recording.inside, _recording.fresh = before, outer


def branch(test: Any, first: Thunk, second: Thunk, carried: Names) -> None:
    if not is_unknown(test):
        (first if test else second)()
        return
    variables = _Locals(first, carried, second)

    def side(block: Thunk) -> Values:
        variables.set({})
        block()
        return variables.get()

    with _recorded():
        variables.set(record_branch(test, lambda: side(first), lambda: side(second)))


def choose(test: Any, first: Thunk, second: Thunk) -> Any:
    if not is_unknown(test):
        return first() if test else second()
    with _recorded():
        return record_branch(
            test, lambda: {"the result": first()}, lambda: {"the result": second()}
        )["the result"]


def _truth(value: Any) -> Any:
    return value.astype("bool").reshape([]) if is_unknown(value) else bool(value)


def both(first: Thunk, *rest: Thunk) -> Any:
    value = first()
    if rest and is_unknown(value):
        return choose(value, lambda: _truth(both(*rest)), lambda: False)
    return value and both(*rest) if rest else value


def either(first: Thunk, *rest: Thunk) -> Any:
    value = first()
    if rest and is_unknown(value):
        return choose(value, lambda: True, lambda: _truth(either(*rest)))
    return value or either(*rest) if rest else value


def negated(value: Any) -> Any:
    return ops.logical_not(_truth(value)) if is_unknown(value) else not value


def asserted(value: Any) -> Any:
    if not is_unknown(value):
        return value
    Assert(value, name=users_line())
    return True


_MOST_UNROLLED = 64


def loop_while(test: Thunk, stop: Thunk, body: Thunk, carried: Names) -> None:
    def go_on() -> Any:
        return both(lambda: negated(stop()), test)

    # A short loop on constants is unrolled, so that it may append to lists.
    for passes in itertools.count():
        again = go_on()
        if is_unknown(again) or (
            passes >= _MOST_UNROLLED
            and isinstance(again, Tensor)
            and "mutated_container" not in body.__code__.co_names
            and not in_dynamic_mode()
        ):
            break
        if not again:
            return
        body()
    variables = _Locals(body, carried)

    def step(values: Values) -> tuple[Any, Values]:
        variables.set(values)
        body()
        return _truth(go_on()), variables.get()

    with _recorded():
        variables.set(
            record_loop(_truth(again) if is_unknown(again) else again, variables.get(), step)
        )


@dataclasses.dataclass
class _Counted:
    """An iterable whose length only a run of the graph can tell."""

    length: Any
    item: Callable[[Any], Any]

    def __iter__(self) -> Any:
        raise _refusal("Iterating over an unknown number of items, except in a for statement,")


def _counted(items: Any) -> _Counted | None:
    if isinstance(items, Tensor) and items.shape[:1] == [-1]:
        return _Counted(ops.shape(items)[0], items.__getitem__)
    if isinstance(items, GrowingList):
        return _Counted(items.length, items.__getitem__)
    return items if isinstance(items, _Counted) else None


def loop_over(items: Any, stop: Thunk, body: Callable[[Any], None], carried: Names) -> None:
    counted = _counted(items)
    if counted is None:
        stopped = False
        for item in items:
            if is_unknown(stopped):
                _unless(stopped, body, item, carried)  # type: ignore[arg-type]
            else:
                body(item)
            stopped = stop()
            if not is_unknown(stopped) and stopped:
                break
        return
    variables = _Locals(body, carried)

    def step(values: Values) -> tuple[Any, Values]:
        values = dict(values)
        position = values.pop("the position")
        variables.set(values)
        body(counted.item(position))
        return both(lambda: negated(stop()), lambda: position + 1 < counted.length), {
            "the position": position + 1,
            **variables.get(),
        }

    with _recorded():
        final = record_loop(
            counted.length > 0, {"the position": from_host(0), **variables.get()}, step
        )
    del final["the position"]
    variables.set(final)


def _unless(stopped: Tensor, body: Callable[[Any], None], item: Any, carried: Names) -> None:
    variables = _Locals(body, carried)
    skipped = variables.get()
    with _recorded():
        variables.set(
            record_branch(stopped, lambda: skipped, lambda: body(item) or variables.get())  # type: ignore[func-returns-value]
        )


def shape_of(value: Any) -> Any:
    if not isinstance(value, Tensor) or -1 not in value.shape:
        return value.shape
    sizes = ops.shape(value)
    found: list[Any] = [
        sizes[axis] if size == -1 else size for axis, size in enumerate(value.shape)
    ]
    return Size(found)


class _OpenCount(Tensor):
    """Like an ElementCount, it is the number of elements, and gives the shape when called."""

    counted: Tensor

    def __call__(self, dim: int | None = None) -> Any:
        return shape_of(self.counted)[slice(None) if dim is None else dim]


def size_of(value: Any) -> Any:
    if not isinstance(value, Tensor) or -1 not in value.shape:
        return value.size
    count: Any = wrap(ops.shape(value).prod()._value, cls=_OpenCount)
    count.counted = value
    return count


def _range(*bounds: Any) -> Any:
    if not any(map(is_unknown, bounds)):
        return range(*bounds)
    start, stop, step = (
        as_tensor(each).astype("int64").reshape([])
        for each in ((0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3])
    )
    return _Counted(-((start - stop) // step), lambda position: start + position * step)


def _enumerate(iterable: Any, start: int = 0) -> Any:
    counted = _counted(iterable)
    return (
        enumerate(iterable, start)
        if counted is None
        else _Counted(counted.length, lambda position: (position + start, counted.item(position)))
    )


def _length(items: Any) -> Any:
    return len(items) if (counted := _counted(items)) is None else counted.length


def _converting(kind: type, dtype: str) -> Callable[..., Any]:
    def convert(*args: Any, **kwargs: Any) -> Any:
        x = args[0] if args else None
        if is_unknown(x) or (isinstance(x, Tensor) and x.size != 1 and not in_dynamic_mode()):
            return x.astype(dtype).reshape([]) if x.size == 1 else x.astype(dtype)  # type: ignore[union-attr]
        return kind(*args, **kwargs)

    return convert


def _complex(*parts: Any, **named: Any) -> Any:
    if in_dynamic_mode() or not any(isinstance(each, Tensor) for each in (*parts, *named.values())):
        return complex(*parts, **named)
    given = dict(zip(("real", "imag"), parts, strict=False)) | named
    real, imag = (as_tensor(given.get(each, 0)).astype("complex64") for each in ("real", "imag"))
    return real + imag * 1j


def _extreme(builtin: Callable[..., Any], pairwise: Callable[..., Tensor]) -> Callable[..., Any]:
    return lambda *args, **kwargs: (
        functools.reduce(pairwise, map(as_tensor, args))
        if len(args) > 1 and any(map(is_unknown, args)) and not kwargs
        else builtin(*args, **kwargs)
    )


def _print(*values: Any, **options: Any) -> None:
    if in_dynamic_mode() or not any(isinstance(each, Tensor) for each in values):
        return print(*values, **options)

    def show(*arrays: Any) -> None:
        found = map(wrap, arrays)
        print(*(next(found) if isinstance(each, Tensor) else each for each in values), **options)

    return on_each_run(show, [each for each in values if isinstance(each, Tensor)])


def _item(tensor: Tensor, *index: int) -> Any:
    return (
        (
            tensor[index]
            if len(index) > 1
            else tensor.flatten()[index[0]]
            if index
            else tensor.reshape([])
        ).detach()
        if is_unknown(tensor)
        else tensor.item(*index)
    )


_BUILTINS: dict[int, Callable[..., Any]] = {
    id(range): _range,
    id(enumerate): _enumerate,
    id(len): _length,
    id(print): _print,
    id(int): _converting(int, "int64"),
    id(float): _converting(float, "float32"),
    id(bool): _converting(bool, "bool"),
    id(complex): _complex,
    id(min): _extreme(min, ops.minimum),
    id(max): _extreme(max, ops.maximum),
}


def _on_graphs(name: str) -> Callable[..., Any]:
    """NumPy's function, or Paddle's where it is given sizes that only a run can tell."""
    ours = getattr(ops, {"array": "assign", "asarray": "assign"}.get(name, name))

    def call(*args: Any, **kwargs: Any) -> Any:
        x = args[0] if len(args) == 1 and not kwargs else None
        if isinstance(x, list | tuple) and any(map(is_unknown, x)):
            parts = list(map(as_tensor, x))
            dtype = next((each.dtype for each in parts if each.dtype.is_inexact), "int64")
            x = ops.stack([each.astype(dtype) for each in parts])
        return ours(x) if is_unknown(x) else getattr(np, name)(*args, **kwargs)

    return call


_BUILTINS |= {
    id(getattr(np, name)): _on_graphs(name)
    for name in "array asarray ceil floor max min prod sqrt sum".split()
}


def _numpy(tensor: Tensor) -> Any:
    if not is_unknown(tensor):
        return tensor.numpy()
    warnings.warn("in a whole graph, numpy() gives the tensor itself, as in Paddle", stacklevel=2)
    return tensor


def callee(function: Any) -> Any:
    if isinstance(function, types.MethodType) and function.__func__ is Tensor.numpy:
        return functools.partial(_numpy, function.__self__)  # type: ignore[arg-type]
    if isinstance(function, types.MethodType) and function.__func__ is Tensor.item:
        return functools.partial(_item, function.__self__)  # type: ignore[arg-type]
    if not isinstance(function, type | nn.Layer) and isinstance(
        type(function).__call__, types.FunctionType
    ):
        return converted(function.__call__)
    return _BUILTINS.get(id(function)) or converted(function)
