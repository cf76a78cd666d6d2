"""Places, and the settings of Paddle's own compiler, which XLA has no use for."""

from __future__ import annotations

import contextlib
import enum
import os
from collections.abc import Iterator, Sequence
from typing import Any

from .._core.authoring.args import one_of
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.base.place import CPUPlace, CUDAPlace, Place
from .._core.engine.state import in_dynamic_mode
from ..device.selection import device_count
from ..framework.param_attr import ParamAttr


@export
class BuildStrategy:
    """Takes Paddle's switches for fusion and memory. XLA makes those choices itself."""

    ReduceStrategy = enum.Enum("ReduceStrategy", "AllReduce Reduce")
    build_cinn_pass = enable_inplace = memory_optimize = False


@export
def cpu_places(device_count: int | None = None) -> list[Place]:
    return [CPUPlace()] * (device_count or int(os.environ.get("CPU_NUM", "1")))


@export
def cuda_places(device_ids: Sequence[int] | None = None) -> list[Place]:
    return [CUDAPlace(each) for each in device_ids or range(max(device_count(), 1))]


@export
@contextlib.contextmanager
def name_scope(prefix: str | None = None) -> Iterator[None]:
    """Paddle's label for the ops of the block. It changes no name and no result."""
    require(prefix or in_dynamic_mode(), "namescope prefix can not be empty", AssertionError)
    yield


@export
@contextlib.contextmanager
def device_guard(device: str | None = None) -> Iterator[None]:
    """Paddle's hint for where ops run. A Program runs on its Executor's device as a whole."""
    one_of(device and device.partition(":")[0], (None, "", "cpu", "gpu", "xpu"), "device")
    yield


@export
class WeightNormParamAttr(ParamAttr):
    """Makes a layer of `static.nn` learn its weight's direction and length apart."""

    def __init__(
        self,
        dim: int | None = None,
        name: str | None = None,
        initializer: Any = None,
        learning_rate: float = 1.0,
        regularizer: Any = None,
        trainable: bool = True,
        do_model_average: bool = False,
        need_clip: bool = True,
    ) -> None:
        super().__init__(
            name, initializer, learning_rate, regularizer, trainable, do_model_average, need_clip
        )
        self.dim = dim
