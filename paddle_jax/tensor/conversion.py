"""Methods that move a tensor or change its dtype."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from .._core.authoring.api import add_method, method, read_only
from .._core.authoring.args import one_of
from .._core.base.dtype import (
    DType,
    as_dtype,
    bfloat16,
    bool_,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
)
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.place import CUDAPlace, Place, as_place, current_place, set_current_place
from .._core.base.upward import forwarding, supplied_to
from .._core.engine.basics import cast_to, copied, moved
from .._core.engine.state import in_dynamic_mode
from .._core.engine.tensor import Tensor

__all__: list[str] = []


class Device(str):
    """A device by PyTorch's spelling, such as "cuda:1". As a context, it is the current place."""

    type: str
    index: int | None  # type: ignore[assignment]

    def __new__(cls, type: Any = None, index: int | None = None) -> Self:
        if isinstance(type, int):
            type, index = "cuda", type
        label = type if isinstance(type, str) else as_place(type).label()
        kind, _, number = (
            label.lower().replace("gpu_pinned", "cpu").replace("gpu", "cuda").partition(":")
        )
        one_of(kind, ("cpu", "cuda", "tpu", "xpu"), "a device")
        index = int(number) if number else None if kind == "cpu" else index
        device = super().__new__(cls, kind if index is None else f"{kind}:{index}")
        device.type, device.index = kind, index
        return device

    def __enter__(self) -> Self:
        self._before = current_place()
        set_current_place(self)
        return self

    def __exit__(self, *_: object) -> None:
        set_current_place(self._before)


class Target(NamedTuple):
    place: Place | None
    dtype: DType | None
    copy: bool


def _names_dtype(value: Any) -> bool:
    if isinstance(value, str):
        return hasattr(DType, value.upper())
    return isinstance(value, DType | np.dtype | type)


def parse_target(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Target:
    """The arguments of `to`: (device, dtype), (dtype) or (other), then blocking and copy."""
    order = ["device", "dtype", "blocking", "copy"]
    if args and (isinstance(args[0], Tensor) or _names_dtype(args[0])):
        order = ["other" if isinstance(args[0], Tensor) else "dtype", "blocking", "copy"]
    require(
        len(args) <= len(order),
        f"to() takes at most {len(order)} arguments here, got {len(args)}",
        TypeError,
    )
    given = dict(zip(order, args, strict=False))
    unknown = kwargs.keys() - {
        "device",
        "dtype",
        "blocking",
        "non_blocking",
        "copy",
        "other",
        "tensor",
    }
    require(not unknown, f"to() got an unexpected keyword argument {', '.join(unknown)}", TypeError)
    require(not given.keys() & kwargs.keys(), "to() got multiple values for an argument", TypeError)
    given = {name: value for name, value in (given | kwargs).items() if value is not None}
    require(
        not {"blocking", "non_blocking"} <= given.keys(),
        "give blocking or non_blocking, not both",
        TypeError,
    )
    for name in ("blocking", "non_blocking", "copy"):
        require(
            isinstance(given.get(name, False), bool),
            f"{name} must be a bool, got {given.get(name)!r}",
            TypeError,
        )
    other = given.get("other", given.get("tensor"))
    if other is not None:
        return Target(other.place, other.dtype, given.get("copy", False))
    place = as_place(given["device"]) if "device" in given else None
    return Target(
        place, as_dtype(given["dtype"]) if "dtype" in given else None, given.get("copy", False)
    )


@method
def to(self: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    """The tensor on a device, in a dtype, or like another; itself if nothing changes."""
    target = parse_target(args, kwargs)
    result = moved(cast_to(self, target.dtype or self.dtype), target.place)
    # Paddle takes a dtype given by name for another than the tensor's.
    by_name = any(
        isinstance(each, str) and _names_dtype(each) for each in (*args, *kwargs.values())
    )
    return copied(self) if (target.copy or by_name) and result is self else result


@method
def cuda(self: Tensor, device_id: Any = None, blocking: Hint[bool] = True) -> Tensor:
    """The tensor on a GPU."""
    if not in_dynamic_mode():  # A graph runs on its Executor's device.
        return self
    return moved(
        self, device_id if isinstance(device_id, str | Place) else CUDAPlace(device_id or 0)
    )


@method
def pin_memory(self: Tensor, blocking: Hint[bool] = True) -> Tensor:
    """The tensor in host memory. XLA pins its own transfers."""
    return moved(self, "gpu_pinned")


@method
def cpu(self: Tensor) -> Tensor:
    """The tensor in host memory."""
    return moved(self, "cpu")


add_method("_to", to)


@method
def _copy_to(self: Tensor, place: Place | str, blocking: Hint[bool] = True) -> Tensor:
    return to(self, place, copy=True)


@method
def type_as(self: Tensor, other: Tensor) -> Tensor:
    """The tensor in the dtype of `other`."""
    return cast_to(self, other.dtype)


@read_only
def device(self: Tensor) -> Device:
    """`place`, by PyTorch's spelling."""
    return Device(self.place)


def _caster(dtype: DType) -> Callable[[Tensor], Tensor]:
    def cast(self: Tensor) -> Tensor:
        return cast_to(self, dtype)

    cast.__doc__ = f"The tensor in {dtype.label}."
    return cast


_SHORTHANDS = {
    "half": float16,
    "float": float32,
    "double": float64,
    "char": int8,
    "short": int16,
    "int": int32,
    "long": int64,
    "byte": uint8,
    "cfloat": complex64,
    "cdouble": complex128,
}
_NAMED = (
    bool_,
    bfloat16,
    float16,
    float32,
    float64,
    uint8,
    int8,
    int16,
    int32,
    int64,
    complex64,
    complex128,
)
for _name, _dtype in (_SHORTHANDS | {each.label: each for each in _NAMED}).items():
    add_method(_name, _caster(_dtype))

for _name in supplied_to(__name__):
    add_method(_name, forwarding(__name__, _name))
