"""The version of Paddle that this package stands for."""

from __future__ import annotations

from typing import Any

from ._core.base.machine import has_cuda

full_version = "3.3.1"
major, minor, patch = full_version.split(".")
rc = "0"
commit = "paddle_jax"
is_tagged = istaged = True
with_mkl = with_pip_cuda_libraries = "OFF"
nccl_version = xpu_xre_version = "False"
_CUDA, _CUDNN = "12.6", "9.5.1"
"""What a CUDA build reports: those of one of Paddle's wheels. XLA brings its own libraries."""


def _absent() -> str:
    """Paddle's answer for a library that it was not built with."""
    return "False"


nccl = xpu = xpu_xre = xpu_xccl = xpu_xhpc = cinn = tensorrt = _absent


class CudaVersion(str):
    """As in Paddle, `version.cuda` is both the text and a function that gives it."""

    def __call__(self) -> str:
        return str(self)


def cudnn() -> str:
    return _CUDNN if has_cuda() else _absent()


def __getattr__(name: str) -> Any:
    """These start JAX, so they wait until they are asked for."""
    if name in ("cuda", "cuda_version"):
        return CudaVersion(_CUDA if has_cuda() else _absent())
    if name == "cudnn_version":
        return cudnn()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def mkl() -> str:
    return with_mkl


def show() -> None:
    """Print the version."""
    for name in ("full_version", "major", "minor", "patch", "rc"):
        print(f"{name}: {globals()[name]}")
