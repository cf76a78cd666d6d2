"""The Tensor: a value, its place on the tape, and the storage that it shares with views."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.dtype import BY_NUMPY, DType, bfloat16
from ..base.errors import invalid_type
from ..base.hints import Hint
from ..base.late_faults import late, raise_late_faults
from ..base.place import CUDAPinnedPlace, Place, place_of
from ..base.size import ElementCount, Size
from ..base.spec import Symbol
from .methods import TensorMethods
from .state import state

if TYPE_CHECKING:
    from weakref import WeakValueDictionary

    from .node import Node
    from .views import Storage, View

_serial = itertools.count()


class Edge:
    """Where the gradients of one tensor meet: at output `index` of `node`, or at a leaf."""

    hooks: dict[int, Callable[[Tensor], Tensor | None]] | None = None
    after: dict[int, Callable[[], Any]] | None = None
    """Called once a leaf's gradient has been accumulated."""
    at_end: Callable[[], None] | None = None
    """Called once, however many leaves share it, after a backward pass that reached one."""
    grad: Tensor | None = None
    zeros: Any = None
    """The value of a cleared gradient: zeros that take no memory and need not be added."""
    keeps_float32 = False
    """The gradients of a 16-bit leaf are widened before they add up."""
    lookups: Any = None
    """For a table of embeddings: what tells whether its gradient is sparse."""

    def __init__(self, node: Node | None = None, index: int = 0) -> None:
        self.node, self.index = node, index

    @property
    def _value(self) -> Any:
        return None if self.grad is None else self.grad._value

    def _restore(self, value: Any) -> None:
        if value is None or self.grad is None:
            self.grad = None if value is None else wrap(value)
        else:
            self.grad._restore(value)


class Tensor(TensorMethods):
    """An n-dimensional array with Paddle's methods. `paddle.to_tensor` makes one."""

    _value: Any
    """A jax.Array, a NumPy array that nothing writes to, or a Symbol. See `_current`."""
    _edge: Edge | None = None
    _live: Edge | None = None
    """`_edge`, or None while `stop_gradient` is true."""
    _twins: WeakValueDictionary[int, Tensor] | None = None
    """By id, the tensors that are one on the tape with this one, itself included."""
    _storage: Storage | None = None
    _view: View | None = None
    """The recipe from the storage's value to this one; None if they are the same."""
    _stamp = 0
    _detached = False
    """It shares the storage's values but not its gradients."""
    _version: list[int] | None = None
    """The count of in-place writes, in a cell that aliases and the tape share."""
    _was_cleared = False
    """For a `.grad`: the next gradient replaces it, even after in-place ops, as in Paddle."""
    _name: str | None = None
    _pinned: Any = None
    """The value that it had when it was put in pinned memory."""
    persistable = False

    __array_ufunc__ = None  # `ndarray + tensor` then goes to the tensor's reflected operator.
    __hash__ = object.__hash__

    def _sync(self) -> None:
        """Catch up with writes made through other views."""
        storage = self._storage
        if storage is not None and storage.stamp != self._stamp:
            storage.refresh(self)

    def _current(self) -> Any:
        """The value as an operand in the current mode; it may be a Symbol."""
        if self._storage is not None:
            self._sync()
        mode = state.mode
        return mode.read(self) if mode is not None and mode.captures else self._value

    def _array(self) -> Any:
        """The value itself, computed now if it was pending. Do not write to it."""
        self._sync()
        mode = state.mode
        value = self._value if mode is None else mode.inspect(self)
        value = value.force() if isinstance(value, Symbol) else value
        if late.waiting:
            raise_late_faults()
        return value

    def _restore(self, value: Any) -> None:
        self._value, self._was_cleared = value, False

    def _set_edge(self, edge: Edge | None, live: bool = True) -> None:
        for each in (self,) if self._twins is None else self._twins.values():
            each._edge, each._live = edge, edge if live else None

    def _version_cell(self) -> list[int]:
        if self._version is None:
            self._version = [0]
        return self._version

    @property
    def shape(self) -> Size:
        return Size(self._value.shape)

    @property
    def ndim(self) -> int:
        return len(self._value.shape)

    @property
    def size(self) -> ElementCount:
        shape = self._value.shape
        count = ElementCount(-1 if -1 in shape else math.prod(shape))
        count.shape = shape
        return count

    @property
    def dtype(self) -> DType:
        return BY_NUMPY[self._value.dtype]

    @property
    def place(self) -> Place:
        is_pinned = self._pinned is not None and self._pinned is self._value
        return CUDAPinnedPlace() if is_pinned else place_of(self._value)

    @property
    def name(self) -> str:
        if self._name is None:
            self._name = f"generated_tensor_{next(_serial)}"
        if isinstance(self._value, Symbol):
            self._value.note_name(self)
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name
        if isinstance(self._value, Symbol):
            self._value.note_name(self)

    @property
    def stop_gradient(self) -> bool:
        self._sync()
        return self._live is None

    @stop_gradient.setter
    def stop_gradient(self, stop: bool) -> None:
        if not isinstance(stop, bool | np.bool_ | int):
            raise invalid_type(f"stop_gradient must be a bool, got {type(stop).__name__}")
        if bool(stop) == self.stop_gradient:
            return
        self._set_edge(self._edge or Edge(), live=not stop)
        if isinstance(self._value, Symbol):  # `append_backward` finds it by its value.
            self._value.note_name(self)
        if self._view is not None:
            self._detached = True
        elif self._storage is not None and not self._detached:
            self._storage.edge = self._live

    @property
    def is_leaf(self) -> bool:
        self._sync()
        return self._edge is None or self._edge.node is None

    @property
    def inplace_version(self) -> int:
        return self._version[0] if self._version else 0

    def numpy(self, force: Hint[bool] = True) -> np.ndarray[Any, Any]:
        """A copy as a NumPy array. bfloat16 comes as its bits, in uint16."""
        array = np.array(self._array(), order="C")
        return array.view(np.uint16) if array.dtype == bfloat16.np else array


def wrap(value: Any, edge: Edge | None = None, cls: type[Any] = Tensor) -> Tensor:
    """A new Tensor around a value, without a copy."""
    tensor: Tensor = object.__new__(cls)
    tensor._value = value
    if edge is not None:
        tensor._edge = tensor._live = edge
    return tensor


def constant(value: Any) -> Tensor:
    """A new Tensor around an array that the program has just made, in the current mode."""
    mode = state.mode
    return wrap(value if mode is None else mode.constant(value))
