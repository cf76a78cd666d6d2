"""Tensor's constructor, its conversions to Python and NumPy, and facts about its layout."""

from __future__ import annotations

import copy
import hashlib
import importlib
import math
import sys
from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np
from jax import Array

from .._core.authoring.api import add_method, api, method
from .._core.authoring.args import axis_index
from .._core.base import names
from .._core.base.dtype import VarType, float32
from .._core.base.errors import UnknownValueError, require
from .._core.base.residence import on_device, resident
from .._core.deferred.recorder import never_donate
from .._core.engine.convert import from_host
from .._core.engine.dispatch import apply
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.views import is_contiguous, layout_of, share, view_steps
from .._core.graph.variable import Variable
from .creation.from_data import to_tensor
from .subscripts import may_index_array

__all__: list[str] = []


@method
def __init__(self: Tensor, *args: Any, **kwargs: Any) -> None:
    """From data or from sizes. Unlike in `to_tensor`, lists become float32."""
    if args and all(type(each) is int for each in args):
        args = (np.zeros(args, np.float32),)
    given = (
        dict(
            zip(
                ("value", "place", "persistable", "zero_copy", "name", "stop_gradient"),
                args,
                strict=False,
            )
        )
        | kwargs
    )
    data = given.pop("value", np.zeros(given.pop("dims", 0), np.float32))
    dtype = given.pop("dtype", float32 if isinstance(data, list | tuple) else None)
    self._value = to_tensor(data, dtype, given.pop("place", given.pop("device", None)))._value
    self._name, self.persistable = given.pop("name", None), given.pop("persistable", False)
    self.stop_gradient = given.pop("stop_gradient", True)
    require(set(given) <= {"zero_copy"}, f"Tensor does not take {', '.join(given)}", TypeError)


def _host(x: Tensor) -> Any:
    """The values in NumPy, with the dtypes that it lacks as float32."""
    array = np.asarray(x._array())
    return (
        array.astype(np.float32) if x.dtype.is_floating_point and array.dtype.kind != "f" else array
    )


@method
def item(self: Tensor, *args: int) -> Any:
    """One element as a Python number: the only one, or that at a flat index or at coordinates."""
    require(args or self.size == 1, f"item() needs one element or an index, got shape {self.shape}")
    sizes = self.shape if len(args) > 1 else [self.size]
    valid = not args or (
        len(args) == len(sizes)
        and all(0 <= at < size for at, size in zip(args, sizes, strict=True))
    )
    require(valid, f"{args} is not an index into shape {self.shape}")
    return _host(self).item(*args)


@api(method=True)
def tolist(x: Tensor) -> Any:
    """The values as nested lists."""
    return _host(x).tolist()


def _scalar(self: Tensor, target: str) -> Any:
    require(
        self.size == 1,
        f"only a tensor with one element converts to {target}, got shape {self.shape}",
        AssertionError,
    )
    return _host(self).item()


add_method("__float__", lambda self: float(_scalar(self, "float")))
add_method("__int__", lambda self: int(_scalar(self, "int")))
add_method("__complex__", lambda self: complex(_scalar(self, "complex")))
add_method("__bool__", lambda self: _scalar(self, "bool").real > 0)  # Paddle's rule: -1 is false.
add_method("__nonzero__", lambda self: bool(self))


@method
def __index__(self: Tensor) -> int:
    if self.ndim and self.size == 1 and may_index_array(sys._getframe(1), self):
        # NumPy catches this, and goes on to take the tensor for an array.
        raise TypeError(f"a tensor of shape {list(self.shape)} is no integer here; use .item()")
    return int(_scalar(self, "an index"))


@method
def __len__(self: Tensor) -> int:
    require(self.ndim > 0, "a 0-D tensor has no len()", AssertionError)
    if self.shape[0] < 0:
        raise UnknownValueError(
            "the length of this tensor is not known yet; use paddle.shape(x)[0]"
        )
    return self.shape[0]


@method
def __iter__(self: Tensor) -> Iterator[Tensor]:
    require(self.ndim > 0, "cannot iterate over a 0-D tensor", TypeError)
    return (self[row] for row in range(len(self)))


@method
def __array__(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    return self.numpy() if dtype is None else _host(self).astype(dtype)


@method
def __dlpack__(self: Tensor, **options: Any) -> Any:
    require(
        self.stop_gradient, "cannot export a tensor that needs a gradient; detach() it", BufferError
    )
    return shared_array(self).__dlpack__(**options)


def shared_array(x: Tensor) -> Array:
    """The value as a jax.Array that stays valid whatever is donated later."""
    value = x._array()
    value = value if isinstance(value, jax.Array) else on_device(value)
    if not isinstance(value, jax.core.Tracer):
        never_donate(value)
    return value


add_method("__dlpack_device__", lambda self: shared_array(self).__dlpack_device__())  # type: ignore[attr-defined]


def _restored(cls: type[Tensor], array: Any, stop_gradient: bool) -> Tensor:
    tensor = wrap(resident(array), cls=cls)
    tensor.stop_gradient = stop_gradient
    return tensor


def public_attributes(x: Tensor) -> dict[str, Any]:
    """What users and subclasses have set on the tensor."""
    return {name: value for name, value in vars(x).items() if name not in _INTERNAL}


_INTERNAL = frozenset(
    ("_value", "_edge", "_live", "_storage", "_view", "_stamp", "_detached", "_version")
)


@method
def __reduce__(self: Tensor) -> tuple[Any, ...]:
    return (
        _restored,
        (type(self), np.asarray(self._array()), self.stop_gradient),
        public_attributes(self),
    )


@method
def __deepcopy__(self: Tensor, memo: dict[int, Any]) -> Tensor:
    twin = memo[id(self)] = wrap(self._current(), cls=type(self))
    vars(twin).update(copy.deepcopy(public_attributes(self), memo))
    twin.name, twin.stop_gradient = self.name + names.generate("_deepcopy"), self.stop_gradient
    return twin


@method
def stride(self: Tensor, dim: int | None = None, /) -> Any:
    """The strides that the tensor has in Paddle, in elements; or that of one axis."""
    strides = list(layout_of(self)[1])
    return strides if dim is None else strides[axis_index(dim, self.ndim)]


@method
def contiguous(self: Tensor) -> Tensor:
    """The tensor itself, which stops being a view if its strides were not dense."""
    if not is_contiguous(self):
        self._sync()
        self._storage = self._view = None
    return self


def _offset(self: Tensor) -> int:
    """Bytes from the start of the storage to the first element."""
    if self._storage is None or self._view is None or not self.size:
        return 0
    shape = self._storage._value.shape
    positions = from_host(np.arange(math.prod(shape)).reshape(shape))
    for step in view_steps(self._view):
        positions = apply(step.op, (positions, *step.operands))
    return positions.item(0) * self.dtype.itemsize


@method
def data_ptr(self: Tensor) -> int:
    """A number that tensors share if they start at the same place in one storage."""
    share(self, wrap(self._value), None, detached=True)
    return id(self._storage) + _offset(self)


@method
def gradient(self: Tensor) -> Any:
    """`.grad` as a NumPy array, or None."""
    return None if self.grad is None else self.grad.numpy()


@method
def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    """Set `stop_gradient` to the opposite."""
    require(
        isinstance(requires_grad, bool),
        f"requires_grad must be a bool, got {requires_grad!r}",
        TypeError,
    )
    self.stop_gradient = not requires_grad
    return self


_METHODS: dict[str, Callable[..., Any]] = {
    "dim": lambda self: self.ndim,
    "ndimension": lambda self: self.ndim,
    "element_size": lambda self: self.dtype.itemsize,
    "get_strides": stride,
    "is_contiguous": is_contiguous,
    "is_same_shape": lambda self, y: self.shape == y.shape,
    "is_dense": lambda self: True,
    "is_sparse": lambda self: False,
    "is_sparse_coo": lambda self: False,
    "is_sparse_csr": lambda self: False,
    "is_selected_rows": lambda self: False,
    "is_dist": lambda self: self.process_mesh is not None,
    "sparse_dim": lambda self: 0,
    "dense_dim": lambda self: self.ndim,
    "get_device": lambda self: -1 if self.place.is_cpu_place() else self.place.index,
    "value": lambda self: self,
    "get_tensor": lambda self: self,
    "_numel": lambda self: int(self.size),
    "_dtype": lambda self: self.dtype,
    "_place": lambda self: self.place,
    "_is_initialized": lambda self: not isinstance(self._value, Variable),
    "_grad_ivar": lambda self: self.grad,
    "_md5sum": lambda self: hashlib.md5(self.numpy().tobytes()).hexdigest(),
    "_is_shared_buffer_with": lambda self, other: (
        self is other or (self._storage is not None and self._storage is other._storage)
    ),
}
_PROPERTIES: dict[str, property] = {
    "itemsize": property(lambda self: self.dtype.itemsize),
    "strides": property(stride),
    "offset": property(_offset),
    "layout": property(lambda self: "NCHW"),
    "type": property(lambda self: VarType.DENSE_TENSOR),
    "is_cuda": property(lambda self: self.place.is_gpu_place()),
    "is_cpu": property(lambda self: self.place.is_cpu_place()),
    "grad_": property(lambda self: self.grad, lambda self, value: setattr(self, "grad", value)),
    "requires_grad": property(lambda self: not self.stop_gradient, requires_grad_),  # type: ignore[arg-type]
    "block": property(
        lambda self: (
            importlib.import_module("paddle_jax.static").default_main_program().global_block()
        )
    ),
}


def _layout(self: Tensor) -> tuple[Any, Any]:
    meshes = sys.modules.get("paddle_jax.distributed.auto_parallel.mesh")
    return (None, None) if meshes is None else meshes.layout_of(self)


_PLAIN = {
    "process_mesh": property(lambda self: _layout(self)[0]),
    "placements": property(lambda self: _layout(self)[1]),
    "num_shard": property(
        lambda self: (
            self.process_mesh
            and math.prod(
                size
                for size, each in zip(self.process_mesh.shape, self.placements, strict=True)
                if each.is_shard()
            )
        )
    ),
    "is_distributed": False,
    "softmax": lambda self, *args, **kwargs: importlib.import_module("paddle_jax.special").softmax(
        self, *args, **kwargs
    ),
}
for _name, _member in (_METHODS | _PROPERTIES | _PLAIN).items():
    add_method(_name, _member)
