"""Layers whose weights are computed from other parameters."""

from typing import Any

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array

from .functions import normalize
from .weights import Buffer


class Reparametrized(nnx.Module):
    """A layer whose weight is computed for each call."""

    def __init__(self, layer: Any) -> None:
        self.name = next(each for each in ("kernel", "weight", "embedding") if hasattr(layer, each))
        self.layer = layer
        setattr(layer, self.name, nnx.data(None))

    def weight(self) -> Array:
        raise NotImplementedError

    def __call__(self, x: Array) -> Array:
        layer, weight = nnx.clone(self.layer), self.weight()
        weight = jnp.moveaxis(weight, (0, 1), (-1, -2)) if isinstance(layer, nnx.Conv) else weight
        setattr(layer, self.name, nnx.data(nnx.Param(weight)))
        return layer(x)


def _first_weight(layer: Any) -> Array:
    return next(getattr(layer, e) for e in ("weight", "kernel", "embedding") if hasattr(layer, e))[
        ...
    ]


class WeightNorm(Reparametrized):
    """The weight is a direction, with a length for each index of the axis `dim`."""

    def __init__(self, layer: Any, *, dim: int | None = 0) -> None:
        self.dim = dim
        self.weight_v = nnx.Param(_first_weight(layer))
        self.weight_g = nnx.Param(self.norm().reshape(() if dim is None else -1))
        super().__init__(layer)

    def norm(self) -> Array:
        axes = [each for each in range(self.weight_v.ndim) if each != self.dim]
        return jnp.sqrt(jnp.square(self.weight_v[...]).sum(axes, keepdims=True) + 1e-12)

    def weight(self) -> Array:
        norm = self.norm()
        return self.weight_v[...] * (self.weight_g[...].reshape(norm.shape) / norm)


class SpectralNorm(Reparametrized):
    """The weight is divided by its largest singular value, which training keeps estimating."""

    def __init__(
        self, layer: Any, *, dim: int = 0, steps: int = 1, epsilon: float = 1e-12, rngs: nnx.Rngs
    ) -> None:
        self.weight_orig = nnx.Param(weight := _first_weight(layer))
        self.weight_u, self.weight_v = (
            Buffer(normalize(jax.random.normal(rngs.params(), (size,)), axis=0))
            for size in (weight.shape[dim], weight.size // weight.shape[dim])
        )
        self.dim, self.steps, self.epsilon, self.deterministic = dim, steps, epsilon, False
        super().__init__(layer)

    def weight(self) -> Array:
        matrix = jax.lax.collapse(jnp.moveaxis(self.weight_orig[...], self.dim, 0), 1)
        fixed = jax.lax.stop_gradient(matrix)
        for _ in range(0 if self.deterministic else self.steps):
            self.weight_v[...] = normalize(self.weight_u[...] @ fixed, 2, 0, self.epsilon)
            self.weight_u[...] = normalize(fixed @ self.weight_v[...], 2, 0, self.epsilon)
        return self.weight_orig[...] / (self.weight_u[...] @ matrix @ self.weight_v[...])
