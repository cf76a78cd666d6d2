"""The version of Paddle that this package stands for."""

from __future__ import annotations

full_version = "3.3.1"
major, minor, patch = full_version.split(".")
rc = "0"
commit = "paddle_jax"
is_tagged = istaged = True
with_mkl = with_pip_cuda_libraries = "OFF"
cuda_version = cudnn_version = nccl_version = xpu_xre_version = "False"


def _absent() -> str:
    """Paddle's answer for a library that it was not built with."""
    return "False"


cuda = cudnn = nccl = xpu = xpu_xre = xpu_xccl = xpu_xhpc = cinn = tensorrt = _absent


def mkl() -> str:
    return with_mkl


def show() -> None:
    """Print the version."""
    for name in ("full_version", "major", "minor", "patch", "rc"):
        print(f"{name}: {globals()[name]}")
