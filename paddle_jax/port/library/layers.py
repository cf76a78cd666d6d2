"""Layers that Flax lacks, or has in another layout."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import jax.numpy as jnp
from flax import nnx
from jax import Array

from .functions import dropout, layer_norm, value_of
from .images import convolve_transposed, padding_pairs, per_axis


class Sequential(nnx.Sequential):
    """Unlike Flax's, it hands a tuple or a dict to the next layer as one argument."""

    def __call__(self, x: Any) -> Any:  # type: ignore[override]
        for layer in self.layers:
            x = layer(x)
        return x


class OrderedDict(nnx.Module):
    """Unlike `nnx.Dict`, it keeps its order through JAX's transformations."""

    def __init__(self, entries: Mapping[str, Any]) -> None:
        self.names = tuple(entries)
        self.entries = nnx.List(entries.values())

    def __getitem__(self, name: str) -> Any:
        return dict(self.items())[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def keys(self) -> tuple[str, ...]:
        return self.names

    def values(self) -> list[Any]:
        return list(self.entries)

    def items(self) -> list[tuple[str, Any]]:
        return list(zip(self.names, self.entries, strict=True))


class Unported(nnx.Module):
    """Holds the weights of a layer that has no translation."""

    def __init__(self, reason: str, weights: list[nnx.Variable]) -> None:
        self.reason = reason
        self.weights = nnx.List(weights)

    def __call__(self, *_: Any, **__: Any) -> Any:
        raise NotImplementedError(f"not ported: {self.reason}")


class Conv(nnx.Conv):
    """A convolution of inputs with their channels on axis 1."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        kernel_size: Any,
        *,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        use_bias: bool = True,
        rank: int = 2,
        padding_mode: str = "zeros",
        channels_last: bool = False,
        rngs: nnx.Rngs,
    ) -> None:
        pads = padding_pairs(padding, rank)
        super().__init__(
            in_features,
            out_features,
            per_axis(kernel_size, rank),
            per_axis(stride, rank),
            padding=pads if padding_mode == "zeros" else "VALID",
            kernel_dilation=per_axis(dilation, rank),
            feature_group_count=groups,
            use_bias=use_bias,
            rngs=rngs,
        )
        self.pads = pads
        self.padding_mode = {"replicate": "edge", "circular": "wrap"}.get(
            padding_mode, padding_mode
        )
        self.channels_last = channels_last

    @property
    def weight(self) -> Array:
        """The kernel as [out, in / groups, *window]."""
        return jnp.moveaxis(self.kernel[...], (-1, -2), (0, 1))

    def __call__(self, x: Array) -> Array:  # type: ignore[override]
        x = x if self.channels_last else jnp.moveaxis(x, 1, -1)
        if self.padding_mode != "zeros":
            x = jnp.pad(x, [(0, 0), *self.pads, (0, 0)], self.padding_mode)
        x = super().__call__(x)
        return x if self.channels_last else jnp.moveaxis(x, -1, 1)


class ConvTranspose(nnx.Module):
    """The channels are on axis 1, and the weight is [in, out / groups, *window]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        kernel_size: Any,
        *,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        use_bias: bool = True,
        rank: int = 2,
        output_padding: Any = 0,
        rngs: nnx.Rngs,
    ) -> None:
        shape = (in_features, out_features // groups, *per_axis(kernel_size, rank))
        initialize = nnx.initializers.lecun_normal(in_axis=0, out_axis=1)
        self.weight = nnx.Param(initialize(rngs.params(), shape))
        self.bias = nnx.Param(jnp.zeros(out_features)) if use_bias else None
        self.geometry = stride, padding, output_padding, dilation, groups

    def __call__(self, x: Array) -> Array:
        return convolve_transposed(x, self.weight[...], value_of(self.bias), *self.geometry)


class PaddedEmbed(nnx.Embed):
    """It gives zeros for one index."""

    def __init__(self, *sizes: int, padding_idx: int, rngs: nnx.Rngs) -> None:
        super().__init__(*sizes, rngs=rngs)
        self.padding_idx = padding_idx % self.num_embeddings

    def __call__(self, ids: Array) -> Array:  # type: ignore[override]
        return jnp.where((ids == self.padding_idx)[..., None], 0, super().__call__(ids))


class BatchNorm(nnx.BatchNorm):
    """With `statistics`, it uses the "running" or the "batch" ones in either mode."""

    def __init__(
        self,
        num_features: int,
        *,
        statistics: str | None = None,
        activation: Callable[[Array], Array] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(num_features, **options)
        self.statistics = statistics
        self.activation = activation

    def __call__(self, x: Array) -> Array:  # type: ignore[override]
        x = super().__call__(x, None if self.statistics is None else self.statistics == "running")
        return x if self.activation is None else self.activation(x)


class GroupNorm(nnx.GroupNorm):
    """The channels are on axis 1."""

    def __call__(self, x: Array) -> Array:  # type: ignore[override]
        return jnp.moveaxis(super().__call__(jnp.moveaxis(x, 1, -1)), -1, 1)


class LayerNorm(nnx.LayerNorm):
    """Over several axes. Its scale and bias are flat."""

    def __init__(self, shape: Sequence[int], **options: Any) -> None:
        super().__init__(math.prod(shape), **options)
        self.shape = tuple(shape)

    def __call__(self, x: Array) -> Array:  # type: ignore[override]
        return layer_norm(x, self.shape, value_of(self.scale), value_of(self.bias), self.epsilon)


class Dropout(nnx.Module):
    def __init__(
        self, rate: float, *, axis: Any = None, mode: str = "upscale_in_train", rngs: nnx.Rngs
    ) -> None:
        self.rate, self.axis, self.mode = rate, axis, mode
        self.deterministic = False
        self.rng = rngs.dropout.fork()

    def __call__(self, x: Array) -> Array:
        return dropout(x, self.rate, self.rng(), not self.deterministic, self.axis, self.mode)


class PReLU(nnx.Module):
    def __init__(self, num_features: int, *, axis: int = 1) -> None:
        self.slope = nnx.Param(jnp.full(num_features, 0.25, jnp.float32))
        self.axis = axis

    def __call__(self, x: Array) -> Array:
        slope = self.slope[...].reshape(-1, *[1] * (x.ndim - self.axis % x.ndim - 1))
        return jnp.where(x > 0, x, x * slope)
