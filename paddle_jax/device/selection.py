"""Which devices there are, and which is current."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .. import version
from .._core.authoring.api import declared
from .._core.base.hints import Hint
from .._core.base.machine import devices_of, has_cuda
from .._core.base.namespace import export
from .._core.base.place import (
    Place,
    PlaceLike,
    as_place,
    current_place,
    numbered_place,
    set_current_place,
)
from .._core.engine.tensor import Tensor
from .._core.random.generator import GeneratorState
from ..framework import random as _random
from ..tensor.conversion import Device


def _accelerators() -> list[str]:
    return [f"{kind}:{index}" for kind in ("gpu", "tpu") for index in range(len(devices_of(kind)))]


@export
def set_device(device: PlaceLike | int) -> Place:
    """Make new tensors on this device: "cpu", "gpu", "gpu:1", "tpu" or a Place."""
    return set_current_place(numbered_place(device))


@export
def get_device(input: Tensor | None = None) -> Any:
    """The name of the current device; or the number of a tensor's, with -1 for the CPU."""
    return current_place().label() if input is None else input.get_device()


@export
def set_default_device(device: PlaceLike | int) -> None:
    """`set_device`, by PyTorch's name."""
    set_device(device)


@export
def get_default_device() -> Device:
    """The current device, by PyTorch's spelling."""
    return Device()


@export
class device_guard:
    """Make `device` current inside the block."""

    def __init__(self, device: PlaceLike) -> None:
        self._place = as_place(device)

    def __enter__(self) -> None:
        self._before = current_place()
        set_current_place(self._place)

    def __exit__(self, *_: object) -> None:
        set_current_place(self._before)


@export
class device(device_guard):
    """Like `device_guard`, but it takes a number, and None for no change."""

    def __init__(self, device: PlaceLike | int | None = None) -> None:
        super().__init__(numbered_place(device))


@export
def is_compiled_with_cuda() -> bool:
    """Whether JAX finds a GPU, or `--as-gpu` is on. Scripts ask this before they choose "gpu"."""
    return has_cuda()


@export
def is_compiled_with_custom_device(device_type: str) -> bool:
    """Whether `device_type` is "tpu" and JAX finds one."""
    return device_type == "tpu" and bool(devices_of("tpu"))


def _built_with(feature: str, answer: bool) -> Callable[[], bool]:
    return declared(lambda: answer, f"is_compiled_with_{feature}", __name__, f"Always {answer}.")


is_compiled_with_cinn = _built_with("cinn", False)
is_compiled_with_distribute = _built_with("distribute", True)
is_compiled_with_ipu = _built_with("ipu", False)
is_compiled_with_rocm = _built_with("rocm", False)
is_compiled_with_xpu = _built_with("xpu", False)


@export
def get_cudnn_version() -> int | None:
    """In a CUDA build, `version.cudnn()` as a number."""
    if not has_cuda():
        return None
    major, minor, patch = map(int, version.cudnn().split("."))
    return major * 10000 + minor * 100 + patch


@export
def get_available_device() -> list[str]:
    """The accelerators of this process."""
    return _accelerators()


@export
def get_available_custom_device() -> list[str]:
    """The TPUs of this process."""
    return [name for name in _accelerators() if name.startswith("tpu")]


@export
def get_all_device_type() -> list[str]:
    """The kinds of accelerator that JAX finds."""
    return [kind for kind in ("gpu", "tpu") if devices_of(kind)]


@export
def get_all_custom_device_type() -> list[str]:
    """["tpu"] if JAX finds one."""
    return [kind for kind in get_all_device_type() if kind == "tpu"]


@export
def device_count(dev_type: str | None = None) -> int:
    """The number of accelerators."""
    return len(devices_of(dev_type) if dev_type else _accelerators())


@export
def is_available() -> bool:
    """Whether there is an accelerator."""
    return bool(_accelerators())


@export
def is_bf16_supported(including_emulation: Hint[bool] = True) -> bool:
    """False on a CPU, as in Paddle, although XLA emulates bfloat16 there."""
    return not current_place().is_cpu_place()


@export
def manual_seed(seed: int) -> None:
    """`paddle.seed`."""
    _random.seed(seed)


@export
def get_rng_state(device: PlaceLike | None = None) -> GeneratorState:
    """The random state, as one object."""
    return _random.get_rng_state(device)[0]


@export
def set_rng_state(new_state: GeneratorState, device: PlaceLike | None = None) -> None:
    """Go back to a state from `get_rng_state`."""
    _random.set_rng_state([new_state], device)
