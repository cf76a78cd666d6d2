"""The dropout family. Masks come from a counter-based key, so a pullback can draw them again."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, as_ints, as_number, check_kind, one_of
from ..._core.backends.forms import FLOATS, Form
from ..._core.base.errors import invalid_argument, require
from ..._core.base.hints import Hint
from ..._core.engine.basics import copied
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import overwrite, snapshot
from ..._core.random.generator import next_key
from .layout import check_rank, is_channels_last


def keep_mask(key: Array, p: Any, shape: tuple[int, ...], xp: Any = jnp) -> Array:
    """In a kernel, or with `np` in a form: True with probability 1 - p.

    Each element hashes its position with the key, which is far cheaper than Threefry on a CPU.
    """
    bits = (
        xp.arange(math.prod(shape), dtype=np.uint32).reshape(shape) * np.uint32(0x9E3779B9) + key[0]
    )
    bits = (bits ^ (bits >> 16)) * np.uint32(0x7FEB352D)
    bits = ((bits ^ (bits >> 15)) + key[1]) * np.uint32(0x846CA68B)
    bits = (bits ^ (bits >> 16)) * np.uint32(0x7FEB352D)
    return (bits >> 8).astype(np.float32) >= xp.asarray(p, np.float32) * 2**24


def _mask_shape(x: Array, axes: tuple[int, ...] | None) -> tuple[int, ...]:
    return tuple(size if axes is None or axis in axes else 1 for axis, size in enumerate(x.shape))


@kernel(name="dropout_infer")
def _expectation(
    x: Array, key: Hint[Array], p: Array, *, axes: Hint[tuple[int, ...] | None], upscale: bool
) -> Array:
    return x if upscale else x * jnp.asarray(1 - p).astype(x.dtype)


def _dropout_in_numpy(
    x: Any, key: Any, p: Any, *, axes: tuple[int, ...] | None, upscale: bool
) -> Any:
    if np.ndim(p):
        return None
    scale = (1 / (1 - p) if p < 1 else 0) if upscale else 1
    return x * (keep_mask(key, p, _mask_shape(x, axes), np) * x.dtype.type(scale))


def _dropout_gradient(wanted: Sequence[bool], dy: Any, _x: Any, *others: Any, **attrs: Any) -> Any:
    dx = None if wanted[2] else _dropout_in_numpy(dy, *others, **attrs)
    return None if dx is None else [dx]


@kernel(
    name="dropout",
    for_test=_expectation,
    in_numpy=Form(_dropout_in_numpy, _dropout_gradient, dtypes=FLOATS | {np.dtype(np.uint32)}),
)
def dropout_kernel(
    x: Array, key: Array, p: Array, *, axes: tuple[int, ...] | None, upscale: bool
) -> Array:
    scale = jnp.asarray(jnp.where(p < 1, 1 / (1 - p), 0) if upscale else 1).astype(x.dtype)
    return x * jnp.where(keep_mask(key, p, _mask_shape(x, axes)), scale, 0)


def _check_probability(p: Any) -> None:
    if type(p) is float and 0 <= p <= 1:
        return
    require(
        isinstance(p, int | float | Tensor),
        f"p must be a number or a Tensor, got {type(p).__name__}",
        TypeError,
    )
    require(isinstance(p, Tensor) or 0 <= p <= 1, f"p must be within [0, 1], got {p}")


@api
def dropout(
    x: Tensor,
    p: float = 0.5,
    axis: Any = None,
    training: bool = True,
    inplace: bool = False,
    mode: str = "upscale_in_train",
    name: Name = None,
) -> Tensor:
    """Zero each element with probability `p`. With `axis`, the mask varies only along those."""
    _check_probability(p)
    upscale = one_of(mode, ("upscale_in_train", "downscale_in_infer"), "mode") == "upscale_in_train"
    axes = None if axis is None else as_ints(axis)
    if axes and not all(0 <= each < x.ndim for each in axes):
        raise invalid_argument(f"axis {axis} is outside [0, {x.ndim})")
    if not isinstance(p, Tensor) and p == 0:
        return x
    if upscale and not training:
        return x if inplace or axes is not None else copied(x)
    check_kind(x, "f", "dropout")
    source = snapshot(x) if inplace else x
    result = (
        dropout_kernel(source, next_key(), as_number(p), axes=axes, upscale=upscale)
        if training
        else source * (1 - as_number(p))
    )
    return overwrite(x, result) if inplace else result


@api
def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """Zero whole channels. As in Paddle, the samples of a batch share the mask."""
    require(
        input.ndim in (2, 3),
        f"dropout1d takes a 2-D or 3-D tensor, got shape {input.shape}",
        RuntimeError,
    )
    return dropout(input, p, input.ndim - 2, training, inplace)


@api
def dropout2d(
    x: Tensor, p: float = 0.5, training: bool = True, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """Zero whole channels of images."""
    check_rank(x, 2, "dropout2d")
    return dropout(x, p, [0, 3 if is_channels_last(data_format, 2) else 1], training)


@api
def dropout3d(
    x: Tensor, p: float = 0.5, training: bool = True, data_format: str = "NCDHW", name: Name = None
) -> Tensor:
    """Zero whole channels of volumes."""
    check_rank(x, 3, "dropout3d")
    return dropout(x, p, [0, 4 if is_channels_last(data_format, 3) else 1], training)


@kernel
def _alpha_dropout(x: Array, key: Array, *, p: float, axes: tuple[int, ...] | None) -> Array:
    floor = -1.7580993408473766  # The limit of selu.
    scale = ((1 - p) * (1 + p * floor**2)) ** -0.5 if p < 1 else 0.0
    return scale * (jnp.where(keep_mask(key, p, _mask_shape(x, axes)), x, floor) - floor * p)


@api(in_graphs="float")
def alpha_dropout(x: Tensor, p: float = 0.5, training: bool = True, name: Name = None) -> Tensor:
    """Dropout that keeps the mean and the variance of `selu` activations."""
    _check_probability(p)
    check_kind(x, "f", "alpha_dropout")
    return _alpha_dropout(x, next_key(), p=p, axes=None) if training else x


@api(in_graphs="float")
def feature_alpha_dropout(
    x: Tensor, p: float = 0.5, training: bool = True, name: Name = None
) -> Tensor:
    """`alpha_dropout` of whole channels."""
    _check_probability(p)
    require(x.ndim >= 2, f"feature_alpha_dropout needs a channel axis, got shape {x.shape}")
    return _alpha_dropout(x, next_key(), p=p, axes=(0, 1)) if training else x
