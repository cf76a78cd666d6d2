"""Functions of images, and of sequences and volumes, with the channels on axis 1."""

import math
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jax import Array


def per_axis(value: Any, rank: int) -> tuple:
    values = tuple(value) if isinstance(value, list | tuple) else (value,)
    return values * (rank // len(values))


def padding_pairs(padding: Any, rank: int) -> Any:
    """A (before, after) pair for each spatial axis. "SAME" and "VALID" stay as they are."""
    if isinstance(padding, str):
        return padding.upper()
    sizes = np.ravel(padding).tolist()[-2 * rank :]
    if len(sizes) == 2 * rank:
        return list(zip(sizes[::2], sizes[1::2], strict=True))
    return [(size, size) for size in per_axis(sizes, rank)]


def convolve(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Array:
    """The weight is [out, in / groups, *window]."""
    rank = x.ndim - 2
    y = jax.lax.conv_general_dilated(
        x,
        weight,
        per_axis(stride, rank),
        padding_pairs(padding, rank),
        rhs_dilation=per_axis(dilation, rank),
        feature_group_count=groups,
    )
    return y if bias is None else y + bias.reshape(-1, *[1] * rank)


def convolve_transposed(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    stride: Any = 1,
    padding: Any = 0,
    output_padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Array:
    """The weight is [in, out / groups, *window]."""
    # It is a convolution by the mirrored kernel, of the input with zeros between its pixels.
    in_features, out_per_group, *window = weight.shape
    kernel = weight.reshape(groups, -1, out_per_group, *window).swapaxes(1, 2)
    kernel = jnp.flip(kernel.reshape(-1, in_features // groups, *window), range(2, x.ndim))
    settings = (per_axis(each, len(window)) for each in (stride, dilation, output_padding))
    gaps = [(0, 0, 0), (0, 0, 0)]
    for width, (before, after), step, spacing, extra in zip(
        window, padding_pairs(padding, len(window)), *settings, strict=True
    ):
        reach = spacing * (width - 1)
        gaps.append((reach - before, reach - after + extra, step - 1))
    x = jax.lax.pad(x, jnp.zeros((), x.dtype), gaps)
    return convolve(x, kernel, bias, dilation=dilation, groups=groups)


def patches(x: Array, size: Any, strides: Any = 1, paddings: Any = 0, dilations: Any = 1) -> Array:
    """Each window as a column: [batch, channels * pixels of a window, windows]."""
    geometry = per_axis(size, 2), per_axis(strides, 2), padding_pairs(paddings, 2)
    found = jax.lax.conv_general_dilated_patches(x, *geometry, rhs_dilation=per_axis(dilations, 2))
    return jax.lax.collapse(found, 2)


def _by_channel(x: Array, weight: Array | None, bias: Array | None) -> Array:
    shape = (-1, *[1] * (x.ndim - 2))
    x = x if weight is None else x * weight.reshape(shape)
    return x if bias is None else x + bias.reshape(shape)


def batch_norm(
    x: Array,
    mean: Array,
    variance: Array,
    weight: Array | None = None,
    bias: Array | None = None,
    epsilon: float = 1e-5,
) -> Array:
    x = _by_channel(_by_channel(x, None, -mean), jax.lax.rsqrt(variance + epsilon), None)
    return _by_channel(x, weight, bias)


def group_norm(
    x: Array,
    groups: int,
    weight: Array | None = None,
    bias: Array | None = None,
    epsilon: float = 1e-5,
) -> Array:
    rows = x.reshape(len(x), groups, -1)
    rows = jax.nn.standardize(rows, variance=rows.var(-1, keepdims=True), epsilon=epsilon)
    return _by_channel(rows.reshape(x.shape), weight, bias)


def grid_sample(
    x: Array, grid: Array, padding_mode: str = "zeros", align_corners: bool = True
) -> Array:
    """Bilinear samples at the (x, y) points of `grid`, which spans the image from -1 to 1."""
    sizes = jnp.array(x.shape[:1:-1])
    points = (grid + 1) * (sizes - 1) / 2 if align_corners else ((grid + 1) * sizes - 1) / 2
    mode = "constant" if padding_mode == "zeros" else "nearest"

    def sample(plane: Array, at: Array) -> Array:
        return jax.scipy.ndimage.map_coordinates(plane, [at[..., 1], at[..., 0]], 1, mode)

    return jax.vmap(jax.vmap(sample, (0, None)))(x, points)


def _windows(x: Array, kernel_size: Any, stride: Any, padding: Any, ceil_mode: bool) -> tuple:
    """The window, the strides, the padding, and the padding with room for a partial window."""
    sizes = x.shape[2:]
    window = per_axis(kernel_size, len(sizes))
    strides = per_axis(stride or kernel_size, len(sizes))
    pads = padding_pairs(padding, len(sizes))
    if isinstance(pads, str):
        pads = jax.lax.padtype_to_pads(sizes, window, strides, pads)
    wider = []
    for size, width, step, (before, after) in zip(sizes, window, strides, pads, strict=True):
        spare = size + before + after - width
        wider.append((before, after + (-spare % step if ceil_mode or spare < 0 else 0)))
    return window, strides, pads, wider


def max_pool(
    x: Array, kernel_size: Any, stride: Any = None, padding: Any = 0, ceil_mode: bool = False
) -> Array:
    window, strides, _, pads = _windows(x, kernel_size, stride, padding, ceil_mode)
    return jnp.moveaxis(nnx.max_pool(jnp.moveaxis(x, 1, -1), window, strides, pads), -1, 1)


def avg_pool(
    x: Array,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
) -> Array:
    """If `exclusive`, the padding does not count towards the mean."""
    window, strides, pads, wider = _windows(x, kernel_size, stride, padding, ceil_mode)
    y = jnp.moveaxis(nnx.avg_pool(jnp.moveaxis(x, 1, -1), window, strides, wider), -1, 1)
    for axis, (width, step, (before, _)) in enumerate(zip(window, strides, pads, strict=True), 2):
        margin = 0 if exclusive else before
        starts = np.arange(y.shape[axis]) * step - before
        counts = np.minimum(starts + width, x.shape[axis] + margin) - np.maximum(starts, -margin)
        y = y * jnp.asarray(width / counts, y.dtype).reshape(-1, *[1] * (x.ndim - axis - 1))
    return y


def _adaptive_pool(x: Array, output_size: Any, reduce: Any) -> Array:
    for axis, count in enumerate(per_axis(output_size, x.ndim - 2), 2):
        size = x.shape[axis]
        count = count or size
        if size % count == 0:
            x = reduce(x.reshape(*x.shape[:axis], count, -1, *x.shape[axis + 1 :]), axis + 1)
        else:
            bounds = [(at * size // count, -(-(at + 1) * size // count)) for at in range(count)]
            parts = [jax.lax.slice_in_dim(x, *each, axis=axis) for each in bounds]
            x = jnp.stack([reduce(each, axis) for each in parts], axis)
    return x


def adaptive_avg_pool(x: Array, output_size: Any) -> Array:
    return _adaptive_pool(x, output_size, jnp.mean)


def adaptive_max_pool(x: Array, output_size: Any) -> Array:
    return _adaptive_pool(x, output_size, jnp.max)


def _sampled(x: Array, axis: int, centres: np.ndarray, cubic: bool) -> Array:
    terms = []
    for shift in range(-1, 3) if cubic else range(2):
        sources = np.floor(centres).astype(int) + shift
        t = abs(sources - centres)
        near, far = (1.25 * t - 2.25) * t * t + 1, -0.75 * (t - 1) * (t - 2) ** 2
        weights = jnp.asarray(np.where(t <= 1, near, far) if cubic else 1 - t, x.dtype)
        pixels = jnp.take(x, sources.clip(0, x.shape[axis] - 1), axis)
        terms.append(pixels * weights.reshape(-1, *[1] * (x.ndim - axis - 1)))
    return sum(terms[1:], terms[0])


def resize(
    x: Array,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
) -> Array:
    """With `align_mode` 1, the linear modes sample the pixels' corners, not their centres."""
    for axis in range(2, x.ndim):
        length = x.shape[axis]
        if size is None:
            scale = per_axis(scale_factor, x.ndim - 2)[axis - 2]
            count, step = int(length * scale), 1 / scale
        else:
            count = int(np.broadcast_to(size, x.ndim - 2)[axis - 2])
            step = length / count
        if align_corners or count == 1:
            step = (length - 1) / (count - 1) if count > 1 else 0
        at = np.arange(count, dtype=np.float32)
        if mode == "nearest":
            sources = (at * step + 0.5 * align_corners).astype(int)
            x = jnp.take(x, sources, axis, mode="clip")
        elif count != length:
            offset = 0 if align_corners or (align_mode == 1 and mode != "bicubic") else 0.5
            x = _sampled(x, axis, (at + offset) * step - offset, mode == "bicubic")
    return x


def pad(
    x: Array,
    sizes: int | Sequence[int],
    mode: str = "constant",
    value: float = 0,
    channels_last: bool = False,
) -> Array:
    """Pairs of sizes from the last spatial axis back, or for every axis from the first on."""
    sizes = [sizes] * 2 * (x.ndim - 2) if isinstance(sizes, int) else sizes
    pairs = list(zip(sizes[::2], sizes[1::2], strict=True))
    if len(pairs) < x.ndim:
        pairs = ([(0, 0)] * x.ndim + pairs[::-1] + [(0, 0)] * channels_last)[-x.ndim :]
    if mode == "constant":
        return jax.lax.pad(x, jnp.asarray(value, x.dtype), [(*pair, 0) for pair in pairs])
    return jnp.pad(x, pairs, {"replicate": "edge", "circular": "wrap"}.get(mode, mode))


def pixel_shuffle(x: Array, factor: int) -> Array:
    batch, _, height, width = x.shape
    x = x.reshape(batch, -1, factor, factor, height, width).transpose(0, 1, 4, 2, 5, 3)
    return x.reshape(batch, -1, height * factor, width * factor)


def pixel_unshuffle(x: Array, factor: int) -> Array:
    batch, _, height, width = x.shape
    x = x.reshape(batch, -1, height // factor, factor, width // factor, factor)
    return x.transpose(0, 1, 3, 5, 2, 4).reshape(batch, -1, height // factor, width // factor)


def channel_shuffle(x: Array, groups: int) -> Array:
    return x.reshape(len(x), groups, -1, math.prod(x.shape[2:])).swapaxes(1, 2).reshape(x.shape)
