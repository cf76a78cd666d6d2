"""Stand-ins for a Python list of tensors whose length only a run of the graph can tell."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from ..._core.authoring.args import IntLike, axis_index, check_same_dtype
from ..._core.base.errors import UnknownValueError, require
from ..._core.base.faults import fault
from ..._core.base.spec import Spec
from ..._core.engine.basics import copy_kernel
from ..._core.engine.convert import as_tensor, from_host
from ..._core.engine.kernel import kernel
from ..._core.engine.state import running, state
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import overwrite
from ..._core.graph.control import shaped_like
from ..._core.graph.variable import Variable
from ..array import as_rows, concat_kernel, write_row
from .shape import shape


class _Rows:
    """Items of one known shape, as the rows of a tensor."""

    def __init__(self, like: Tensor) -> None:
        self.rows = as_rows((), like)

    def put(self, x: Tensor, at: Tensor) -> None:
        check_same_dtype("a list that grows in a graph", self.rows, x)
        overwrite(self.rows, write_row(self.rows, x, at))

    def item(self, at: Any, count: Tensor) -> Tensor:
        return self.rows[:count][at]

    def stacked(self, count: Tensor) -> Tensor:
        return self.rows[:count]

    def joined(self, axis: int, count: Tensor) -> Tensor:
        axis = axis_index(axis, self.rows.ndim - 1)
        return self.stacked(count).moveaxis(0, axis).flatten(axis, axis + 1)


@kernel(differentiable=False)
def _agreed_sizes(sizes: Any) -> Any:
    """The first row, which the others must equal."""
    fault(sizes != sizes[:1], "the tensors of this list differ in a size that must be the same")
    return sizes[0]


class _Ragged:
    """Items whose shapes may differ: all their elements in a row, and a table of the shapes.

    A dummy item of one element comes first, since Paddle's operators fail on some empty tensors.
    """

    def __init__(self, like: Tensor) -> None:
        self.like = like._value.spec
        element, sizes = from_host(0, like.dtype), from_host(np.ones(like.ndim, np.int64))
        self.flat, self.shapes = as_rows([element], element), as_rows([sizes], sizes)

    def _before(self, at: Any) -> Tensor:
        return self.flat[: self.shapes[: at + 1].prod(1).sum()]

    def _shaped(self, flat: Tensor, sizes: Sequence[Any], first: Sequence[int] = ()) -> Tensor:
        known = (*first, *self.like.shape[len(self.like.shape) + len(first) - len(sizes) :])
        return shaped_like(flat.reshape(sizes), Variable(Spec(known, self.like.dtype)))

    def put(self, x: Tensor, at: Tensor) -> None:
        check_same_dtype("a list that grows in a graph", self.flat, x)
        sizes = zip(self.like.shape, x.shape, strict=False)
        require(x.ndim == self.like.ndim, "a list that grows in a graph holds tensors of one rank")
        self.like = self.like._replace(shape=tuple(a if a == b else -1 for a, b in sizes))
        overwrite(self.flat, concat_kernel(self._before(at), x.flatten(), axis=0))
        overwrite(self.shapes, write_row(self.shapes, shape(x), at + 1))

    def item(self, at: Any, count: Tensor) -> Tensor:
        sizes, at = self.shapes[1 : count + 1][at], at % count
        return self._shaped(self._before(at + 1)[self._before(at).numel() :], sizes.unbind())

    def stacked(self, count: Tensor) -> Tensor:
        sizes = _agreed_sizes(self.shapes[1 : count + 1]).unbind()
        return self._shaped(self._before(count)[1:], [count, *sizes], [-1])

    def joined(self, axis: int, count: Tensor) -> Tensor:
        axis, shapes = axis_index(axis, self.like.ndim), self.shapes[1 : count + 1]
        if axis:
            return self.stacked(count).moveaxis(0, axis).flatten(axis, axis + 1)
        others = _agreed_sizes(shapes[:, 1:]).unbind() if self.like.ndim > 1 else ()
        return self._shaped(self._before(count)[1:], [shapes[:, 0].sum(), *others], [-1])


class GrowingList:
    def __init__(self, items: Sequence[Tensor]) -> None:
        self._home = state.mode
        self._held: _Rows | _Ragged | None = None
        self._count = copy_kernel(from_host(0))
        self.extend(items)

    @property
    def length(self) -> Tensor:
        return copy_kernel(self._count)

    def _filled(self) -> _Rows | _Ragged:
        if self._held is None:
            raise UnknownValueError("this list is read before anything has been appended to it")
        return self._held

    def stacked(self) -> Tensor:
        return self._filled().stacked(self.length)

    def joined(self, axis: int) -> Tensor:
        return self._filled().joined(axis, self.length)

    def append(self, item: Any) -> None:
        x = as_tensor(item)
        if self._held is None:
            with running(self._home):
                self._held = _Ragged(x) if -1 in x.shape else _Rows(x)
        self._held.put(x, self.length)
        overwrite(self._count, self._count + 1)

    def extend(self, items: Iterable[Any]) -> None:
        for item in items:
            self.append(item)

    def __iadd__(self, items: Iterable[Any]) -> Self:
        self.extend(items)
        return self

    def pop(self) -> Tensor:
        last = self[-1]
        overwrite(self._count, self._count - 1)
        return last

    def __getitem__(self, index: IntLike) -> Tensor:
        if isinstance(index, slice):
            raise UnknownValueError("a list that grows in a graph cannot be sliced; stack it first")
        return self._filled().item(index, self.length)

    def __len__(self) -> int:
        raise UnknownValueError("the length of this list is not known until the graph runs")

    def __iter__(self) -> Iterator[Tensor]:
        return map(self.__getitem__, range(len(self)))
