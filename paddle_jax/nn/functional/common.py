"""Linear maps, padding and patches."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ... import tensor as ops
from ..._core.authoring.api import api
from ..._core.authoring.args import Name, as_ints, as_number, check_kind, spread
from ..._core.backends import arrays
from ..._core.backends.forms import Form
from ..._core.base.errors import require, unimplemented
from ..._core.engine.kernel import Kernel, kernel
from ..._core.engine.tensor import Tensor
from ...tensor.linalg.products import (
    check_factors,
    product,
    product_gradients,
    product_multiplications,
)
from .layout import Pads, from_last, is_channels_last, positive, taps, to_last


def _linear_in_numpy(x: Any, weight: Any, bias: Any) -> Any:
    y: Any = product(x, weight, arrays.matmul)
    if bias is not None:
        y += bias  # A bias that would enlarge the product is left to the kernel.
    return y


def _linear_gradients(wanted: Sequence[bool], dy: Any, x: Any, weight: Any, bias: Any) -> Any:
    if bias is not None and bias.shape != weight.shape[1:]:
        return None
    of_bias = arrays.sum_to(dy, bias.shape) if wanted[2] else None
    return *product_gradients(wanted, dy, x, weight), of_bias


@kernel(
    name="linear",
    autocast="low",
    saves="inputs",
    in_numpy=Form(_linear_in_numpy, _linear_gradients, multiplications=product_multiplications),
)
def linear_kernel(x: Array, weight: Array, bias: Array | None) -> Array:
    y = product(x, weight)
    return y if bias is None else y + bias


@api
def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None) -> Tensor:
    """`x @ weight + bias`. The weight is [in, out]."""
    check_factors("linear", x, weight)
    return linear_kernel(x, weight, bias)


@api(alias={"input1": "x1", "input2": "x2"})
def bilinear(
    x1: Tensor, x2: Tensor, weight: Tensor, bias: Tensor | None = None, name: Name = None
) -> Tensor:
    """`x1 @ weight[k] @ x2 + bias[k]` for each output k."""
    y = ops.einsum("bi,kij,bj->bk", x1, weight, x2)
    return y if bias is None else y + bias


_PAD_MODES = {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def _unpadded(x: Any, pads: Pads, mode: str) -> tuple[slice, ...] | None:
    """Where `x` lies in its padded copy, if that only adds a constant around it."""
    if mode != "constant" or any(min(pair) < 0 for pair in pads):
        return None
    return tuple(slice(low, low + size) for (low, _), size in zip(pads, x.shape, strict=True))


def _pad_in_numpy(x: Any, value: Any, *, pads: Pads, mode: str) -> Any:
    if (inside := _unpadded(x, pads, mode)) is None or np.ndim(value):
        return None
    y = np.full(
        [size + sum(pair) for size, pair in zip(x.shape, pads, strict=True)], value, x.dtype
    )
    y[inside] = x
    return y


def _pad_gradient(wanted: Sequence[bool], dy: Any, x: Any, _value: Any, **attrs: Any) -> Any:
    inside = _unpadded(x, **attrs)
    return None if inside is None or wanted[1] else [dy[inside]]


@kernel(name="pad", in_numpy=Form(_pad_in_numpy, _pad_gradient))
def pad_kernel(x: Array, value: Array, *, pads: Pads, mode: str) -> Array:
    if mode == "constant":
        return lax.pad(x, jnp.asarray(value).astype(x.dtype), [(*pair, 0) for pair in pads])
    require(
        mode != "reflect"
        or all(max(pair) < size or not any(pair) for pair, size in zip(pads, x.shape, strict=True)),
        f"reflection needs paddings below the sizes, got {list(pads)} for shape {list(x.shape)}",
    )
    x = jnp.pad(x, [(max(low, 0), max(high, 0)) for low, high in pads], _PAD_MODES[mode])
    return lax.pad(
        x, jnp.zeros((), x.dtype), [(min(low, 0), min(high, 0), 0) for low, high in pads]
    )


@api
def pad(
    x: Tensor,
    pad: Any,
    mode: str = "constant",
    value: float = 0.0,
    data_format: str | None = None,
    pad_from_left_axis: bool = True,
    name: Name = None,
) -> Tensor:
    """Pad by (before, after) pairs, which start at the last spatial axis.

    In constant mode a pair for every axis starts at the first one, if `pad_from_left_axis`.
    """
    require(
        mode in _PAD_MODES, f"mode is one of {', '.join(_PAD_MODES)}, not {mode!r}", AssertionError
    )
    sizes = as_ints(pad)
    require(
        len(sizes) % 2 == 0 and len(sizes) <= 2 * x.ndim,
        f"pad takes up to {x.ndim} pairs, got {len(sizes)} numbers",
        AssertionError,
    )
    pairs = tuple(zip(sizes[::2], sizes[1::2], strict=True))
    spatial = len(pairs) == x.ndim - 2
    require(
        mode == "constant" or (len(pairs) <= x.ndim - 2 and x.ndim <= 5),
        f"{mode} padding takes a 3-D to 5-D tensor and a pair for each spatial axis, got shape "
        f"{x.shape} and {len(pairs)} pairs",
        AssertionError,
    )
    if len(pairs) < x.ndim or not pad_from_left_axis:
        channels = (
            ((0, 0),)
            if (spatial or mode != "constant")
            and data_format
            and is_channels_last(data_format.upper())
            else ()
        )
        pairs = (((0, 0),) * x.ndim + pairs[::-1] + channels)[-x.ndim :] if x.ndim else ()
    return pad_kernel(x, as_number(value or 0), pads=pairs, mode=mode)


@api
def zeropad2d(x: Tensor, padding: Any, data_format: str = "NCHW", name: Name = None) -> Tensor:
    """Pad images with zeros: [left, right, top, bottom]."""
    return pad(x, padding, data_format=data_format)


def _patches(
    x: Array,
    *,
    window: tuple[int, ...],
    strides: tuple[int, ...],
    pads: Pads,
    dilations: tuple[int, ...],
) -> Array:
    found = jnp.stack(
        [
            from_last(each, False)
            for each in taps(to_last(x, False), window, strides, pads, dilations)
        ],
        2,
    )
    return found.reshape(x.shape[0], x.shape[1] * math.prod(window), math.prod(found.shape[3:]))


_unfold = Kernel(_patches, "unfold")


@kernel
def _fold(x: Array, *, size: tuple[int, ...], **geometry: Any) -> Array:
    area = math.prod(geometry["window"])
    image = jax.ShapeDtypeStruct((x.shape[0], x.shape[1] // area, *size), x.dtype)
    unfolded = functools.partial(_patches, **geometry)
    expected = jax.eval_shape(unfolded, image).shape
    require(
        expected == x.shape,
        f"fold to {list(size)} takes shape {list(expected)}, got {list(x.shape)}",
    )
    return jax.linear_transpose(unfolded, image)(x)[0]


def _patch_geometry(
    kernel_sizes: Any, strides: Any, paddings: Any, dilations: Any
) -> dict[str, Any]:
    sizes = as_ints(paddings)
    top, left, bottom, right = sizes if len(sizes) == 4 else spread(sizes, 2, "paddings") * 2
    return {
        "window": positive(kernel_sizes, 2, "kernel_sizes"),
        "strides": positive(strides, 2, "strides"),
        "pads": ((top, bottom), (left, right)),
        "dilations": positive(dilations, 2, "dilations"),
    }


PATCH_ALIASES = {
    "kernel_size": "kernel_sizes",
    "stride": "strides",
    "padding": "paddings",
    "dilation": "dilations",
    "output_size": "output_sizes",
}


@api(alias=PATCH_ALIASES)
def unfold(
    x: Tensor,
    kernel_sizes: Any,
    strides: Any = 1,
    paddings: Any = 0,
    dilations: Any = 1,
    name: Name = None,
) -> Tensor:
    """The windows of images as columns: [batch, channels * window, positions]."""
    require(x.ndim == 4, f"unfold takes a 4-D tensor, got shape {x.shape}", AssertionError)
    return _unfold(x, **_patch_geometry(kernel_sizes, strides, paddings, dilations))


@api(alias=PATCH_ALIASES)
def fold(
    x: Tensor,
    output_sizes: Any,
    kernel_sizes: Any,
    strides: Any = 1,
    paddings: Any = 0,
    dilations: Any = 1,
    name: Name = None,
) -> Tensor:
    """Add columns back into images; the transpose of `unfold`."""
    require(x.ndim == 3, f"fold takes a 3-D tensor, got shape {x.shape}", AssertionError)
    return _fold(
        x,
        size=positive(output_sizes, 2, "output_sizes"),
        **_patch_geometry(kernel_sizes, strides, paddings, dilations),
    )


@kernel(in_numpy=Form())
def _label_smooth(label: Array, prior: Array | None, epsilon: Array) -> Array:
    return (1 - epsilon) * label + epsilon * (
        1 / max(label.shape[-1], 1) if prior is None else prior.reshape(-1)
    )


@api
def label_smooth(
    label: Tensor, prior_dist: Tensor | None = None, epsilon: float = 0.1, name: Name = None
) -> Tensor:
    """Mix one-hot labels with a prior, which is uniform by default."""
    require(0 <= epsilon <= 1, f"epsilon must be within [0, 1], got {epsilon}")
    check_kind(label, "f", "label_smooth")
    return _label_smooth(label, prior_dist, epsilon)


@api
def class_center_sample(
    label: Tensor, num_classes: int, num_samples: int, group: Any = None
) -> tuple[Tensor, Tensor]:
    """The labels as positions among sampled classes, and those: all in `label`, then others."""
    require(
        label.size and group is not True, "class_center_sample takes labels, and a Group or none"
    )
    require(
        group in (None, False),
        "class_center_sample does not take a group of processes",
        unimplemented,
    )
    require(
        label.ndim == 1 and num_samples <= num_classes,
        f"class_center_sample takes 1-D labels and at most {num_classes} samples",
    )
    present, remapped = ops.unique(label, return_inverse=True)
    order = ops.randperm(num_classes, label.dtype)
    others = order[~ops.isin(order, present)]
    return remapped.astype(label.dtype), ops.concat(
        [present, others[: ops.clip(num_samples - ops.numel(present), 0)]]
    )
