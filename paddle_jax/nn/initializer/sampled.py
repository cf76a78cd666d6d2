"""Random initializers."""

from __future__ import annotations

import math
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from ... import tensor as ops
from ..._core.authoring.args import Name, one_of
from ..._core.base.dtype import DType, float32, float64
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ...tensor.random.noise import draw
from .initializer import Initializer, calculate_gain, fans


@export
class Uniform(Initializer):
    def __init__(self, low: float = -1.0, high: float = 1.0, name: Name = None) -> None:
        require(high >= low, f"high ({high}) is below low ({low})", AssertionError)
        self._low, self._high = low, high

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        return draw("uniform", shape, dtype, self._low, self._high)


@export
class Normal(Initializer):
    def __init__(self, mean: float = 0.0, std: float = 1.0, name: Name = None) -> None:
        require(
            mean is not None and std is not None, "mean and std must be numbers", AssertionError
        )
        self._mean, self._std_dev = mean, std

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        if dtype.kind == "c":
            return ops.normal(complex(self._mean), self._std_dev, shape).astype(dtype)
        return draw("normal", shape, dtype, self._mean, self._std_dev)


@kernel(differentiable=False)
def _from_quantiles(u: Array, mean: Array, std: Array, a: Array, b: Array, *, dtype: Any) -> Array:
    return jnp.clip(lax.erf_inv(u) * (std * math.sqrt(2)) + mean, a, b).astype(dtype)


@export
class TruncatedNormal(Initializer):
    """Normal values within [a, b]. The bounds are values, not multiples of `std`."""

    def __init__(
        self,
        mean: float = 0.0,
        std: float = 1.0,
        a: float = -2.0,
        b: float = 2.0,
        name: Name = None,
    ) -> None:
        self._mean, self._std_dev, self._a, self._b = float(mean), float(std), float(a), float(b)

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        mean, std = self._mean, self._std_dev
        if std == 0:
            return ops.full(shape, mean, dtype)
        low, high = (math.erf((bound - mean) / std / math.sqrt(2)) for bound in (self._a, self._b))
        return _from_quantiles(
            draw("uniform", shape, float64 if dtype is float64 else float32, low, high),
            mean,
            std,
            self._a,
            self._b,
            dtype=dtype,
        )


class _Scaled(Initializer):
    """Zero-mean noise with a deviation of `gain / sqrt(fan)`."""

    _uniform = True

    def _gain_and_fan(self, shape: tuple[int, ...]) -> tuple[float, float]:
        raise NotImplementedError

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        gain, fan = self._gain_and_fan(shape)
        std = gain / math.sqrt(fan) if fan else 0.0
        if self._uniform:
            return draw("uniform", shape, dtype, -std * math.sqrt(3), std * math.sqrt(3))
        return draw("normal", shape, dtype, 0.0, std)


@export
class XavierUniform(_Scaled):
    def __init__(
        self,
        fan_in: float | None = None,
        fan_out: float | None = None,
        gain: float = 1.0,
        name: Name = None,
    ) -> None:
        self._fan_in, self._fan_out, self._gain = fan_in, fan_out, gain

    def _gain_and_fan(self, shape: tuple[int, ...]) -> tuple[float, float]:
        fan_in, fan_out = fans(shape)
        return self._gain, ((self._fan_in or fan_in) + (self._fan_out or fan_out)) / 2


@export
class XavierNormal(XavierUniform):
    _uniform = False


@export
class KaimingUniform(_Scaled):
    def __init__(
        self,
        fan_in: float | None = None,
        negative_slope: float = 0.0,
        nonlinearity: str = "relu",
        mode: str = "fan_in",
    ) -> None:
        self._mode = one_of(mode, ("fan_in", "fan_out"), "mode")
        require(fan_in is None or mode == "fan_in", "fan_in cannot be given with mode='fan_out'")
        self._fan_in, self._negative_slope, self._nonlinearity = (
            fan_in,
            negative_slope,
            nonlinearity,
        )

    def _gain_and_fan(self, shape: tuple[int, ...]) -> tuple[float, float]:
        return calculate_gain(self._nonlinearity, self._negative_slope), self._fan_in or fans(
            shape
        )[self._mode == "fan_out"]


@export
class KaimingNormal(KaimingUniform):
    _uniform = False


@export
class Orthogonal(Initializer):
    """Orthonormal rows or columns, with the axes after the first taken as one."""

    def __init__(self, gain: float = 1.0, name: Name = None) -> None:
        self._gain = gain

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        require(
            len(shape) >= 2,
            f"Orthogonal needs 2 or more axes, got shape {list(shape)}",
            AssertionError,
        )
        rows, columns = shape[0], math.prod(shape[1:])
        q, r = ops.qr(
            draw(
                "normal",
                (max(rows, columns), min(rows, columns)),
                float64 if dtype is float64 else float32,
            )
        )
        q = q * ops.sign(ops.diagonal(r)) * self._gain
        return (q.T if rows < columns else q).reshape(shape).astype(dtype)


def XavierInitializer(
    uniform: bool = True, fan_in: float | None = None, fan_out: float | None = None
) -> Initializer:
    return (XavierUniform if uniform else XavierNormal)(fan_in, fan_out)


def MSRAInitializer(
    uniform: bool = True, fan_in: float | None = None, **options: Any
) -> Initializer:
    return (KaimingUniform if uniform else KaimingNormal)(fan_in, **options)


def NormalInitializer(loc: float = 0.0, scale: float = 1.0) -> Initializer:
    return Normal(loc, scale)


UniformInitializer = Uniform
