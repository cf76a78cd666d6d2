"""This process's JAX devices, by the kinds that Paddle code knows them as."""

from __future__ import annotations

import functools
import os
from typing import Any

import jax

AS_GPU_VARIABLE = "PADDLE_JAX_AS_GPU"
KINDS = {"cpu": "cpu", "gpu": "gpu", "cuda": "gpu", "rocm": "gpu", "tpu": "tpu"}


class _Machine:
    as_gpu = False
    """The default devices are the GPUs of a CUDA build, whatever they really are."""

    @functools.cached_property
    def host(self) -> Any:
        """The host's device if there is also an accelerator, else None."""
        has_accelerator = devices_of("gpu") or devices_of("tpu")
        return next(iter(devices_of("cpu")), None) if has_accelerator else None

    @property
    def is_simulated(self) -> bool:
        """XLA's CPU devices stand for GPUs, all but the last, which is the host."""
        return self.as_gpu and jax.default_backend() == "cpu"


machine = _Machine()


def present_as_gpu() -> None:
    """For this process, in which JAX must not have started, and for its children."""
    if machine.as_gpu:
        return
    _, _, flagged = os.environ.get("XLA_FLAGS", "").partition("host_platform_device_count=")
    count = max(jax.config.values["jax_num_cpu_devices"], int([*flagged.split(), "1"][0]))
    try:
        jax.config.update("jax_num_cpu_devices", count + 1)
    except RuntimeError:
        if jax.default_backend() == "cpu" and jax.local_device_count() < 2:
            raise RuntimeError(
                f"{AS_GPU_VARIABLE} needs a second CPU device: import paddle_jax before JAX is used"
            ) from None
    machine.as_gpu, os.environ[AS_GPU_VARIABLE] = True, "1"


def present_if_asked() -> None:
    if os.environ.get(AS_GPU_VARIABLE, "").lower() in ("1", "true"):
        present_as_gpu()


def devices_of(kind: str) -> list[Any]:
    """Those of one kind; none if JAX has no such backend."""
    if machine.is_simulated:
        return {"gpu": jax.local_devices()[:-1], "cpu": jax.local_devices()[-1:]}.get(kind, [])
    if machine.as_gpu and kind != "cpu":
        return jax.local_devices() if kind == "gpu" else []
    try:
        return jax.local_devices(backend=kind) if kind in KINDS else []
    except RuntimeError:
        return []


def kind_of(device: Any) -> str:
    if machine.as_gpu:
        return "cpu" if device in devices_of("cpu") else "gpu"
    return KINDS[device.platform]


def job_devices() -> list[Any]:
    """The default devices of all processes."""
    if not machine.is_simulated:
        return jax.devices()
    return [each for rank in range(jax.process_count()) for each in jax.local_devices(rank)[:-1]]


def has_cuda() -> bool:
    """Whether Paddle code is told that it runs in a CUDA build."""
    return bool(devices_of("gpu"))
