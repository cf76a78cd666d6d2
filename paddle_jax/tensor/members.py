"""Tensor's constructor, its conversions to Python and NumPy, and facts about its layout."""

from __future__ import annotations

import copy
import hashlib
import math
import sys
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np
from jax import Array

from .._core.authoring import view_kernels
from .._core.authoring.api import add_method, api, method, read_only
from .._core.authoring.args import axis_index
from .._core.base import names
from .._core.base.dtype import DType, VarType, float32
from .._core.base.errors import UnknownValueError, require
from .._core.base.hints import Hint
from .._core.base.place import Place
from .._core.base.residence import as_jax_array, resident
from .._core.base.upward import forwarding, from_above
from .._core.deferred.donation import never_donate
from .._core.engine import views
from .._core.engine.convert import from_host
from .._core.engine.dispatch import apply
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.writes import move, rebind, snapshot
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
    place = given.pop("place", given.pop("device", None))
    self._value = to_tensor(data, dtype, place)._value
    if isinstance(data, Tensor) and dtype is None and place is None:
        rebind(self, data)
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


@method
def __float__(self: Tensor) -> float:
    return float(_scalar(self, "float"))


@method
def __int__(self: Tensor) -> int:
    return int(_scalar(self, "int"))


@method
def __complex__(self: Tensor) -> complex:
    return complex(_scalar(self, "complex"))


@method
def __bool__(self: Tensor) -> bool:
    return _scalar(self, "bool").real > 0  # Paddle's rule: -1 is false.


add_method("__nonzero__", __bool__)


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


def _is_result_of_a_program(x: Tensor) -> bool:
    value = x._value
    return isinstance(value, Variable) and hasattr(value.graph, "feeds") and not value.is_constant


@method
def __array__(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    if dtype is None and _is_result_of_a_program(self):  # To NumPy it is one object, as in Paddle.
        holder = np.empty((), object)
        holder[()] = self
        return holder
    return self.numpy() if dtype is None else _host(self).astype(dtype)


@method
def __dlpack__(self: Tensor, **options: Any) -> Any:
    require(
        self.stop_gradient, "cannot export a tensor that needs a gradient; detach() it", BufferError
    )
    value = self._array()
    if isinstance(value, np.ndarray):  # Other tensors may share it, and the consumer may write.
        return as_jax_array(value.copy()).__dlpack__(**options)
    return shared_array(self).__dlpack__(**options)


def shared_array(x: Tensor) -> Array:
    """The value as a jax.Array that stays valid whatever is donated later."""
    value = x._array()
    value = value if isinstance(value, jax.Array) else as_jax_array(value)
    if not isinstance(value, jax.core.Tracer):
        never_donate(value)
    return value


@method
def __dlpack_device__(self: Tensor) -> tuple[int, int | None]:
    kind, index = shared_array(self).__dlpack_device__()  # type: ignore[attr-defined]
    return kind, None if self.is_cpu else index


def _restored(cls: type[Tensor], array: Any, stop_gradient: bool) -> Tensor:
    tensor = wrap(resident(array), cls=cls)
    tensor.stop_gradient = stop_gradient
    return tensor


def public_attributes(x: Tensor) -> dict[str, Any]:
    """What users and subclasses have set on the tensor."""
    return {name: value for name, value in vars(x).items() if name not in _INTERNAL}


_INTERNAL = frozenset(
    (
        "_value",
        "_edge",
        "_live",
        "_twins",
        "_was_cleared",
        "_storage",
        "_view",
        "_stamp",
        "_detached",
        "_version",
    )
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
    strides = list(view_kernels.layout_of(self)[1] if self.size else self.shape)  # As in Paddle.
    return strides if dim is None else strides[axis_index(dim, self.ndim)]


@method
def contiguous(self: Tensor) -> Tensor:
    """The tensor itself, which stops being a view if its strides were not dense."""
    if not view_kernels.is_contiguous(self):
        move(self, snapshot(self))
    return self


@read_only
def offset(self: Tensor) -> int:
    """Bytes from the start of the storage to the first element."""
    if self._storage is None or self._view is None or not self.size:
        return 0
    shape = self._storage._value.shape
    positions = from_host(np.arange(math.prod(shape)).reshape(shape))
    for step in views.view_steps(self._view):
        positions = apply(step.op, (positions, *step.operands))
    return positions.item(0) * self.dtype.itemsize


@method
def data_ptr(self: Tensor) -> int:
    """The address of the first element in a copy on the host, which each call brings up to date.

    Libraries read tensors through it. What they write there does not reach the tensor.
    """
    if not self.size:
        return 0
    require(in_dynamic_mode(), "a tensor of a graph has no address", UnknownValueError)
    views.share(self, wrap(self._value), None, detached=True)
    storage: Any = self._storage
    content = np.asarray(wrap(storage._value)._array(), order="C").reshape(-1).view(np.uint8)
    if storage.mirror is None or storage.mirror.size != content.size:
        storage.mirror = np.empty_like(content)
    storage.mirror[:] = content
    return int(storage.mirror.ctypes.data) + offset(self)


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


@method
def dim(self: Tensor) -> int:
    """The number of axes."""
    return self.ndim


@method
def element_size(self: Tensor) -> int:
    """The bytes in one element."""
    return self.dtype.itemsize


@method
def is_contiguous(x: Tensor) -> bool:
    """Whether the elements lie in row-major order, without gaps."""
    return view_kernels.is_contiguous(x)


@method
def is_same_shape(self: Tensor, y: Tensor) -> bool:
    """Whether `y` has this shape."""
    return self.shape == y.shape


@method
def is_dense(self: Tensor) -> bool:
    """Whether every element is stored."""
    return True


@method
def is_sparse(self: Tensor) -> bool:
    """Whether it is a sparse tensor, in either format."""
    return False


@method
def is_sparse_coo(self: Tensor) -> bool:
    """Whether it is a sparse tensor of coordinates."""
    return False


@method
def is_sparse_csr(self: Tensor) -> bool:
    """Whether it is a sparse tensor of compressed rows."""
    return False


@method
def is_selected_rows(self: Tensor) -> bool:
    """False: gradients are always dense here."""
    return False


@method
def is_dist(self: Tensor) -> bool:
    """Whether it is laid out over a mesh."""
    return self.process_mesh is not None


@method
def sparse_dim(self: Tensor) -> int:
    """The number of sparse axes."""
    return 0


@method
def dense_dim(self: Tensor) -> int:
    """The number of dense axes."""
    return self.ndim


@method
def get_device(self: Tensor) -> int:
    """The index of its device, or -1 on the CPU."""
    return -1 if self.place.is_cpu_place() else self.place.index


@method
def value(self: Tensor) -> Tensor:
    """The tensor itself, which is its own variable and storage here."""
    return self


@method
def _numel(self: Tensor) -> int:
    return int(self.size)


@method
def _dtype(self: Tensor) -> DType:
    return self.dtype


@method
def _place(self: Tensor) -> Place:
    return self.place


@method
def _is_initialized(self: Tensor) -> bool:
    return not isinstance(self._value, Variable)


@method
def _grad_ivar(self: Tensor) -> Tensor | None:
    return self.grad


@method
def _zero_grads(self: Tensor) -> None:
    self.clear_gradient()


@method
def _use_gpudnn(self: Tensor, use_gpudnn: Hint[bool]) -> Tensor:
    """XLA chooses its kernels itself."""
    return self


@method
def _inplace_assign(self: Tensor, other: Tensor) -> Tensor:
    move(self, snapshot(other))
    self._set_edge(other._live)
    return self


@method
def get_defining_op(self: Tensor) -> Any:
    """The operation of a graph that computes it."""
    node = getattr(self._value, "node", None)
    require(node, f"{self.name} is not the result of an op in a graph")
    return from_above(__name__, "Operation")(node)


@method
def is_same(self: Tensor, other: Tensor) -> bool:
    """Whether both stand for one value of a graph."""
    return isinstance(other, Tensor) and self._value is other._value


@method
def _md5sum(self: Tensor) -> str:
    return hashlib.md5(self.numpy().tobytes()).hexdigest()


@method
def _is_shared_buffer_with(self: Tensor, other: Tensor) -> bool:
    return self is other or (self._storage is not None and self._storage is other._storage)


@read_only
def strides(self: Tensor) -> list[int]:
    """The strides that the tensor has in Paddle, in elements."""
    return stride(self)


@read_only
def layout(self: Tensor) -> str:
    """The order of its axes, which is never changed here."""
    return "NCHW"


@read_only
def is_cuda(self: Tensor) -> bool:
    """Whether it is on a GPU."""
    return self.place.is_gpu_place()


@read_only
def is_cpu(self: Tensor) -> bool:
    """Whether it is in host memory."""
    return self.place.is_cpu_place()


@read_only
def block(self: Tensor) -> Any:
    """The default Program's global block."""
    return from_above(__name__, "default_main_program")().global_block()


def _distribution(self: Tensor) -> tuple[Any, Any]:
    find = from_above(__name__, "layout_of", load=False)
    return (None, None) if find is None else find(self)


@read_only
def process_mesh(self: Tensor) -> Any:
    """The ProcessMesh that it is laid out over, or None."""
    return _distribution(self)[0]


@read_only
def placements(self: Tensor) -> Any:
    """Its Placement along each dimension of the mesh, or None."""
    return _distribution(self)[1]


@read_only
def num_shard(self: Tensor) -> int | None:
    """How many parts the mesh splits it into."""
    if self.process_mesh is None:
        return None
    pairs = zip(self.process_mesh.shape, self.placements, strict=True)
    return math.prod(size for size, each in pairs if each.is_shard())


def _var_type(self: Tensor) -> str:
    """The kind of variable that it is."""
    return VarType.DENSE_TENSOR


def _requires_grad(self: Tensor) -> bool:
    """The opposite of `stop_gradient`."""
    return not self.stop_gradient


def _set_grad(self: Tensor, value: Tensor | None) -> None:
    self.grad = value


add_method("ndimension", dim)
add_method("get_strides", stride)
add_method("get_tensor", value)
add_method("itemsize", property(element_size))
add_method("type", property(_var_type))
add_method("grad_", property(_grad_ivar, _set_grad))
add_method("requires_grad", property(_requires_grad, requires_grad_))  # type: ignore[arg-type]
add_method("is_distributed", False)
add_method("is_parameter", False)
add_method("create_parameter", forwarding(__name__, "create_parameter"))
add_method("softmax", forwarding(__name__, "softmax"))
