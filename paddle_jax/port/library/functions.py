"""Functions of arrays that JAX spells in more than a line."""

from collections.abc import Sequence
from typing import Any, NoReturn

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array


def not_ported(reason: str) -> NoReturn:
    raise NotImplementedError(f"not ported: {reason}")


def identity(x: Any) -> Any:
    return x


def value_of(variable: nnx.Variable | None) -> Array | None:
    return None if variable is None else variable[...]


@jax.tree_util.register_pytree_node_class
class Record(dict):
    """Named results. As a sequence, it has those that are not None."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return super().__getitem__(key)
        return tuple(each for each in self.values() if each is not None)[key]

    def tree_flatten(self) -> tuple[tuple, tuple]:
        return tuple(self.values()), tuple(self)

    @classmethod
    def tree_unflatten(cls, names: tuple, values: tuple) -> "Record":
        return cls(zip(names, values, strict=True))


def lerp(start: Array, end: Array, weight: Any) -> Array:
    return start + weight * (end - start)


def topk(x: Array, k: int, axis: int = -1, largest: bool = True) -> tuple[Array, Array]:
    order = jnp.argsort(x, axis, descending=largest)
    indices = jax.lax.slice_in_dim(order, 0, k, axis=axis)
    return jnp.take_along_axis(x, indices, axis), indices


def reshape(x: Array, shape: Sequence[int]) -> Array:
    """A 0 keeps the size of its axis."""
    return x.reshape([size or x.shape[axis] for axis, size in enumerate(shape)])


def flatten(x: Array, start_axis: int, stop_axis: int) -> Array:
    return jax.lax.collapse(x, start_axis % x.ndim, stop_axis % x.ndim + 1)


def squeeze(x: Array, axis: int | Sequence[int]) -> Array:
    """An axis whose size is not 1 stays."""
    return x.squeeze(tuple(int(each) for each in np.ravel(axis) if x.shape[each] == 1))


def split(x: Array, sizes: int | Sequence[int], axis: int = 0) -> list[Array]:
    """A -1 takes what the other parts leave."""
    if isinstance(sizes, int):
        return jnp.split(x, sizes, axis)
    rest = x.shape[axis] - sum(sizes) - 1
    return jnp.split(x, np.cumsum([rest if each < 0 else each for each in sizes])[:-1], axis)


def expand(x: Array, shape: Sequence[int]) -> Array:
    """A -1 keeps the size of its axis."""
    sizes = [x.shape[axis] if size < 0 else size for axis, size in enumerate(shape, -len(shape))]
    return jnp.broadcast_to(x, sizes)


def unflatten(x: Array, axis: int, shape: Sequence[int]) -> Array:
    return x.reshape(*x.shape[:axis], *shape, *x.shape[axis:][1:])


def slice_axes(x: Array, axes: Sequence[int], *bounds: Sequence[int]) -> Array:
    """`bounds` are the starts, the ends and perhaps the strides."""
    index = [slice(None)] * x.ndim
    for axis, *parts in zip(axes, *bounds, strict=True):
        index[axis] = slice(*parts)
    return x[tuple(index)]


def put_along_axis(x: Array, indices: Array, values: Any, axis: int) -> Array:
    return jnp.put_along_axis(x, indices, jnp.asarray(values, x.dtype), axis, inplace=False)


def hard_sigmoid(x: Array, slope: float, offset: float) -> Array:
    return jnp.clip(x * slope + offset, 0, 1)


def linear(x: Array, weight: Array, bias: Array | None) -> Array:
    return x @ weight if bias is None else x @ weight + bias


def normalize(x: Array, p: float = 2, axis: int = 1, epsilon: float = 1e-12) -> Array:
    # The floor comes before the root, whose gradient at zero is not finite.
    total = jnp.sum(jnp.abs(x) ** p, axis, keepdims=True)
    return x / jnp.maximum(total, epsilon**p) ** (1 / p)


def layer_norm(
    x: Array,
    shape: int | Sequence[int],
    weight: Array | None = None,
    bias: Array | None = None,
    epsilon: float = 1e-5,
) -> Array:
    axes = tuple(range(-np.size(shape), 0))
    x = (x - x.mean(axes, keepdims=True)) * jax.lax.rsqrt(x.var(axes, keepdims=True) + epsilon)
    x = x if weight is None else x * weight.reshape(shape)
    return x if bias is None else x + bias.reshape(shape)


def dropout(
    x: Array,
    rate: float,
    key: Array,
    training: bool = True,
    axis: int | Sequence[int] | None = None,
    mode: str = "upscale_in_train",
) -> Array:
    """The mask varies only along `axis`, if that is given."""
    upscales = mode == "upscale_in_train"
    if not training or rate == 0:
        return x if upscales else x * (1 - rate)
    varying = range(x.ndim) if axis is None else np.ravel(axis) % x.ndim
    shape = [size if at in varying else 1 for at, size in enumerate(x.shape)]
    kept = jax.random.bernoulli(key, 1 - rate, shape)
    return jnp.where(kept, x / (1 - rate) if upscales and rate < 1 else x, 0)


def attention(
    query: Array,
    key: Array,
    value: Array,
    mask: Array | None = None,
    is_causal: bool = False,
    scale: float | None = None,
) -> Array:
    """On [batch, length, heads, depth]. A float mask is added to the scores."""
    bias = None
    if mask is not None and mask.dtype != bool:
        bias, mask = mask, None
    return jax.nn.dot_product_attention(
        query, key, value, bias, mask, scale=scale, is_causal=is_causal
    )


def cross_entropy(
    logits: Array, labels: Array, ignore_index: int = -100, reduction: str = "mean"
) -> Array:
    indices = labels if labels.ndim == logits.ndim else labels[..., None]
    counts = indices != ignore_index
    picked = jnp.take_along_axis(nnx.log_softmax(logits), jnp.where(counts, indices, 0), -1)
    losses = jnp.where(counts, -picked, 0).reshape(labels.shape)
    if reduction == "none":
        return losses
    return losses.sum() / (jnp.maximum(counts.sum(), 1) if reduction == "mean" else 1)
