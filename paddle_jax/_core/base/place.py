"""Paddle's places, as JAX devices."""

from __future__ import annotations

import functools
import os
from typing import Any

import jax
import numpy as np

from .errors import invalid_argument
from .machine import KINDS, devices_of, has_cuda, kind_of, machine

DEVICE_VARIABLE = "PADDLE_JAX_DEVICE"
"""The environment variable that names the first current place; `--device` sets it."""


class Place:
    """A kind of device and its number among those of this process."""

    def __init__(self, kind: str = "cpu", index: int = 0) -> None:
        self.kind, self.index = kind, index

    @property
    def device(self) -> Any:
        return _device("cpu" if self.is_cuda_pinned_place() else self.kind, self.index)

    def label(self) -> str:
        is_only = self.kind in ("cpu", "gpu_pinned") and not self.index
        return self.kind if is_only else f"{self.kind}:{self.index}"

    def __repr__(self) -> str:
        return f"Place({self.label()})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Place) and self.label() == other.label()

    def __hash__(self) -> int:
        return hash(self.label())

    _equals = __eq__

    def set_place(self, place: Place) -> None:
        self.kind, self.index = place.kind, place.index

    def is_cpu_place(self) -> bool:
        return self.kind == "cpu"

    def is_gpu_place(self) -> bool:
        return self.kind == "gpu"

    def is_custom_place(self) -> bool:
        return self.kind == "tpu"

    def is_xpu_place(self) -> bool:
        return False

    def is_cuda_pinned_place(self) -> bool:
        return self.kind == "gpu_pinned"

    is_ipu_place = is_xpu_pinned_place = is_xpu_place

    def get_device_id(self) -> int:
        return self.index

    gpu_device_id = custom_device_id = get_device_id

    def get_device_type(self) -> str:
        return self.kind

    custom_device_type = get_device_type


class CPUPlace(Place):
    def __init__(self) -> None:
        super().__init__("cpu")


class CUDAPinnedPlace(CPUPlace):
    """Host memory. XLA pins its own transfers, so only a CUDA build tells it from the CPU."""

    def __init__(self) -> None:
        Place.__init__(self, "gpu_pinned" if has_cuda() else "cpu")


class CUDAPlace(Place):
    def __init__(self, id: int = 0, /) -> None:
        super().__init__("gpu", id)
        _device("gpu", id)


class CustomPlace(Place):
    """`CustomPlace("tpu", 0)` is a TPU."""

    def __init__(self, type: str, id: int = 0, /) -> None:
        super().__init__(type, id)
        _device(type, id)


class XPUPlace(Place):
    def __init__(self, id: int = 0, /) -> None:
        super().__init__("xpu", id)
        _device("xpu", id)


PlaceLike = Place | str


@functools.cache
def _device(kind: str, index: int) -> Any:
    devices = devices_of(kind)
    if not 0 <= index < len(devices):
        hint = f" Install the extra {'tpu' if kind == 'tpu' else 'cuda'}, or use --as-gpu."
        raise invalid_argument(
            f"there is no device {kind}:{index}: JAX finds {len(devices)} of that kind."
            + (hint if kind in ("gpu", "tpu") and not devices else "")
        )
    return devices[index]


def _place(kind: str, index: int) -> Place:
    if kind == "cpu":
        _device(kind, index)
        return Place(kind, index) if index else CPUPlace()
    return CUDAPlace(index) if kind == "gpu" else CustomPlace(kind, index)


def as_place(place: PlaceLike | None) -> Place:
    """A Place from "cpu", "gpu:1" and the like. None means the current one."""
    if place is None:
        return current_place()
    if isinstance(place, Place):
        return place
    if not isinstance(place, str):
        raise ValueError(f"a place is a Place or a string such as 'gpu:0', got {place!r}")
    kind, _, index = place.lower().partition(":")
    if kind == "gpu_pinned":
        return CUDAPinnedPlace()
    if kind not in KINDS or not (index or "0").isdigit():
        raise ValueError(f"{place!r} is not a device; use 'cpu', 'gpu', 'gpu:N', 'tpu' or 'tpu:N'")
    return _place(KINDS[kind], int(index or 0))


def numbered_place(place: PlaceLike | int | None) -> Place:
    """Like `as_place`, but a number is that of a GPU."""
    return as_place(f"gpu:{place}" if isinstance(place, int) else place)


def place_of(value: Any) -> Place:
    """Where an array lives. One that is pending or traced is on the current place."""
    if isinstance(value, np.ndarray):
        return CPUPlace()
    if not isinstance(value, jax.Array) or isinstance(value, jax.core.Tracer):
        return current_place()
    devices: Any = value.sharding.addressable_devices
    device = min(devices, key=lambda each: each.id)
    kind = kind_of(device)
    return _place(kind, devices_of(kind).index(device))


class _Current:
    place: Place | None = None
    device: Any = None
    """The current place's device where it is not JAX's own default, else None."""

    @property
    def is_host(self) -> bool:
        """Whether it is the CPU on which NumPy's arrays are."""
        place = self.place or current_place()
        return place.kind == "cpu" and not place.index


current = _Current()


def current_place() -> Place:
    return current.place or set_current_place(
        os.environ.get(DEVICE_VARIABLE) or kind_of(jax.local_devices()[0])
    )


def set_current_place(place: PlaceLike) -> Place:
    current.place = chosen = as_place(place)
    current.device = None if chosen.device == jax.local_devices()[0] else chosen.device
    return chosen


for_any_platform = jax.make_user_context(False)
"""True while tracing for an export. It is part of the key of JAX's caches."""


def has_one_cpu() -> bool:
    """Whether compiled code runs on a CPU, and is not sharded."""
    return is_only_for_cpu() and jax.device_count() == 1


def is_only_for_cpu() -> bool:
    """In a kernel: whether tracing other platforms' lowerings would be wasted time."""
    return computes_as_on_cpu() and not for_any_platform.value


@functools.cache
def computes_as_on_cpu() -> bool:
    """Whether the process has neither an accelerator nor a stand-in for one."""
    return jax.default_backend() == "cpu" and not machine.as_gpu
