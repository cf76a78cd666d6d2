"""Initializers as in-place functions, by PyTorch's names."""

from __future__ import annotations

import numpy as np

from .._core.base.errors import require
from .._core.engine.tensor import Tensor
from . import initializer as init
from .initializer import calculate_gain
from .initializer.initializer import Initializer, fans


def _filled(tensor: Tensor, initializer: Initializer) -> Tensor:
    initializer(tensor)
    return tensor


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    return fans(tuple(tensor.shape))


def constant_(tensor: Tensor, val: float) -> Tensor:
    return _filled(tensor, init.Constant(val))


def ones_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 1)


def zeros_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 0)


def eye_(tensor: Tensor) -> Tensor:
    require(tensor.ndim == 2, f"eye_ takes a matrix, got shape {tensor.shape}", AssertionError)
    return _filled(tensor, init.Assign(np.eye(*tensor.shape)))


def dirac_(tensor: Tensor, groups: int = 1) -> Tensor:
    return _filled(tensor, init.Dirac(groups))


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0) -> Tensor:
    return _filled(tensor, init.Uniform(a, b))


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0) -> Tensor:
    return _filled(tensor, init.Normal(mean, std))


def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0
) -> Tensor:
    return _filled(tensor, init.TruncatedNormal(mean, std, a, b))


def orthogonal_(tensor: Tensor, gain: float = 1) -> Tensor:
    return _filled(tensor, init.Orthogonal(gain))


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> Tensor:
    return _filled(tensor, init.XavierUniform(fan_in, fan_out, gain))


def xavier_normal_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> Tensor:
    return _filled(tensor, init.XavierNormal(fan_in, fan_out, gain))


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> Tensor:
    return _filled(tensor, init.KaimingUniform(None, a, nonlinearity, mode))


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> Tensor:
    return _filled(tensor, init.KaimingNormal(None, a, nonlinearity, mode))


__all__ = ["calculate_gain", *(name for name in dir() if name.endswith("_") and name[0] != "_")]
