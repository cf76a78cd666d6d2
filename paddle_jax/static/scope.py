"""Where a Program's parameters live, by name."""

from __future__ import annotations

import contextlib
import itertools
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from .._core.base.dtype import BY_NUMPY, DType
from .._core.base.errors import precondition_not_met, require, unsupported
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.residence import resident
from .._core.engine.convert import host_array
from .._core.engine.state import running
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.writes import store
from .._core.graph.variable import Variable


class DenseTensor:
    """A holder of one array: a variable of a Scope, a feed, or a result."""

    def __init__(self, array: Any = None) -> None:
        self.array = array
        self._lengths: list[list[int]] = []

    def get_tensor(self) -> DenseTensor:
        return self

    def set(self, array: Any, place: Hint[Any] = None) -> None:
        self.array = resident(host_array(np.asarray(array)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        require(self.array is not None, "this variable has no value yet", precondition_not_met)
        return np.asarray(wrap(self.array).numpy(), dtype)

    def _copy_from(self, tensor: DenseTensor, place: Any, batch_size: int = -1) -> None:
        self.set(np.asarray(tensor)[: None if batch_size < 0 else batch_size], place)

    def set_int(self, value: int) -> None:
        self.set(value)

    def is_int(self) -> bool:
        return self.array is not None and self.array.shape == () and self.array.dtype.kind == "i"

    def get_int(self) -> int:
        return int(self.array)

    def get_selected_rows(self) -> Any:
        raise unsupported("SelectedRows in a Scope")

    def shape(self) -> list[int]:
        return list(self.array.shape)

    def _dtype(self) -> DType:
        return BY_NUMPY[self.array.dtype]

    def _is_initialized(self) -> bool:
        return self.array is not None

    def set_recursive_sequence_lengths(self, lengths: Sequence[Sequence[int]]) -> None:
        self._lengths = [list(level) for level in lengths]

    def recursive_sequence_lengths(self) -> list[list[int]]:
        return self._lengths

    def lod(self) -> list[list[int]]:
        return [[0, *itertools.accumulate(level)] for level in self._lengths]


@export
class Scope:
    def __init__(self) -> None:
        self.variables: dict[str, DenseTensor] = {}
        self._parent: Scope | None = None

    def var(self, name: str) -> DenseTensor:
        """The variable of that name, made if there is none."""
        return self.find_var(name) or self.variables.setdefault(name, DenseTensor())

    def find_var(self, name: str) -> DenseTensor | None:
        return self.variables.get(name) or (self._parent.find_var(name) if self._parent else None)

    def new_scope(self) -> Scope:
        child = Scope()
        child._parent = self
        return child

    def size(self) -> int:
        return len(self.variables)

    def local_var_names(self) -> list[str]:
        return list(self.variables)

    def erase(self, names: Iterable[str]) -> None:
        for name in names:
            self.variables.pop(name, None)

    def value_of(self, tensor: Tensor) -> Any:
        """The array of a tensor that a Program reads from outside itself."""
        if not isinstance(tensor._value, Variable):
            with running(None):
                return tensor._array()
        found = self.find_var(tensor.name)
        if found is None or found.array is None:
            require(tensor.persistable, f"{tensor.name} belongs to another Program")
            raise precondition_not_met(
                f"{tensor.name} has no value in this Scope: run the startup program first"
            )
        return found.array

    def assign(self, tensor: Tensor, array: Any) -> None:
        if isinstance(tensor._value, Variable):
            self.var(tensor.name).array = array
        else:
            with running(None):
                store(tensor, array)


class _Current(threading.local):
    scope = Scope()
    """Every thread starts with this one."""


_current = _Current()


@export
def global_scope() -> Scope:
    return _current.scope


@export
@contextlib.contextmanager
def scope_guard(scope: Scope) -> Iterator[None]:
    """Make `scope` the global one inside the block, for this thread."""
    before, _current.scope = _current.scope, scope
    try:
        yield
    finally:
        _current.scope = before


def get_value(var: Tensor, scope: Scope | None = None) -> DenseTensor:
    """The value that a Program's parameter has in a Scope."""
    return DenseTensor((scope or global_scope()).value_of(var))


def set_value(var: Tensor, value: Any, scope: Scope | None = None) -> None:
    array = host_array(np.asarray(value))
    require(list(array.shape) == var.shape, f"{var.name} has shape {var.shape}, not {array.shape}")
    (scope or global_scope()).assign(var, resident(array))


def is_pir_fetch_var(value: Hint[Tensor]) -> bool:
    """A Program here has no ops that fetch."""
    return False
