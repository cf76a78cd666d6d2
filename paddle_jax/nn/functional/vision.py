"""Sampling grids, and moving pixels between space and channels."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, as_ints, one_of
from ..._core.base.errors import require
from ..._core.engine.basics import widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from .layout import check_rank, from_last, is_channels_last, to_last


@kernel
def _affine_grid(theta: Array, *, sizes: tuple[int, ...], corners: bool) -> Array:
    rank = len(sizes)
    require(
        theta.shape[1:] == (rank, rank + 1),
        f"theta must be [batch, {rank}, {rank + 1}], got shape {list(theta.shape)}",
    )
    lines = [
        np.linspace(-1, 1, size) * (1 if corners else (size - 1) / max(size, 1)) for size in sizes
    ]
    points = np.stack([*np.meshgrid(*lines, indexing="ij")[::-1], np.ones(sizes)], -1)
    return jnp.einsum("...k,njk->n...j", points.astype(theta.dtype), theta)


@api(alias={"size": "out_shape"})
def affine_grid(
    theta: Tensor, out_shape: Any, align_corners: bool = True, name: Name = None
) -> Tensor:
    """The grid with which `grid_sample` applies a batch of affine maps."""
    return _affine_grid(theta, sizes=as_ints(out_shape)[2:], corners=align_corners)


def _pixel(at: Array, size: int, padding: str, corners: bool) -> Array:
    at = (at + 1) * ((size - 1) / 2) if corners else (at + 1) * (size / 2) - 0.5
    if padding == "reflection":
        period, shift = (2 * (size - 1), 0) if corners else (2 * size, 0.5)
        at = jnp.abs(at + shift) % max(period, 1)
        at = jnp.minimum(at, period - at) - shift
    return (
        at if padding == "zeros" else jnp.where(at <= 0, 0, jnp.where(at >= size - 1, size - 1, at))
    )


def sampled(image: Array, coordinates: Sequence[Array]) -> Array:
    """In a kernel: a channels-last image interpolated at points, with zeros around it."""
    total: Any = 0
    for offsets in itertools.product((0, 1), repeat=len(coordinates)):
        floors = [lax.stop_gradient(jnp.floor(at)) for at in coordinates]
        weights = [
            at - floor if offset else 1 - (at - floor)
            for at, floor, offset in zip(coordinates, floors, offsets, strict=True)
        ]
        total += (
            _pixels(image, list(map(operator.add, floors, offsets)))
            * functools.reduce(jnp.multiply, weights)[..., None]
        )
    return total


def _pixels(image: Array, coordinates: Sequence[Array]) -> Array:
    return image.at[tuple(at.astype(np.int32) for at in coordinates)].get(
        mode="fill", fill_value=0, wrap_negative_indices=False
    )


@kernel(saves="inputs")
def _grid_sample(x: Array, grid: Array, *, mode: str, padding: str, corners: bool) -> Array:
    rank = x.ndim - 2
    require(
        grid.ndim == x.ndim and grid.shape[-1] == rank and grid.shape[0] == x.shape[0],
        f"a grid of shape {list(grid.shape)} does not fit an input of shape {list(x.shape)}",
    )
    coordinates = [
        _pixel(widened(grid[..., rank - 1 - axis]), size, padding, corners)
        for axis, size in enumerate(x.shape[2:])
    ]
    if mode == "nearest":
        coordinates = [jnp.round(at) for at in coordinates]
    return from_last(
        jax.vmap(_pixels if mode == "nearest" else sampled)(to_last(x, False), coordinates).astype(
            x.dtype
        ),
        False,
    )


@api
def grid_sample(
    x: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool = True,
    name: Name = None,
) -> Tensor:
    """Images or volumes at the points (x, y[, z]) of a grid, which spans them from -1 to 1."""
    require(isinstance(align_corners, bool), f"align_corners must be a bool, got {align_corners!r}")
    return _grid_sample(
        x,
        grid,
        mode=one_of(mode, ("bilinear", "nearest"), "mode"),
        padding=one_of(padding_mode, ("zeros", "border", "reflection"), "padding_mode"),
        corners=align_corners,
    )


@kernel(name="shuffle")
def shuffle_kernel(x: Array, *, kind: str, factor: int, last: bool) -> Array:
    x = from_last(x, not last)
    n, c, h, w = x.shape
    divided = {
        "pixel_shuffle": c % factor**2,
        "pixel_unshuffle": h % factor + w % factor,
        "channel_shuffle": c % factor,
    }
    require(divided[kind] == 0, f"{kind} cannot divide {c} channels of {h} x {w} by {factor}")
    if kind == "pixel_shuffle":
        y = (
            x.reshape(n, c // factor**2, factor, factor, h, w)
            .transpose(0, 1, 4, 2, 5, 3)
            .reshape(n, c // factor**2, h * factor, w * factor)
        )
    elif kind == "pixel_unshuffle":
        y = (
            x.reshape(n, c, h // factor, factor, w // factor, factor)
            .transpose(0, 1, 3, 5, 2, 4)
            .reshape(n, c * factor**2, h // factor, w // factor)
        )
    else:
        y = x.reshape(n, factor, c // factor, h, w).swapaxes(1, 2).reshape(x.shape)
    return to_last(y, not last)


def _shuffled(kind: str, x: Tensor, factor: int, data_format: str) -> Tensor:
    check_rank(x, 2, kind)
    require(isinstance(factor, int), f"{kind} takes an int, got {factor!r}", TypeError)
    require(factor > 0, f"{kind} takes a positive number, got {factor}")
    return shuffle_kernel(x, kind=kind, factor=factor, last=is_channels_last(data_format, 2))


@api
def pixel_shuffle(
    x: Tensor, upscale_factor: int, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """Spread channels over squares of pixels."""
    return _shuffled("pixel_shuffle", x, upscale_factor, data_format)


@api
def pixel_unshuffle(
    x: Tensor, downscale_factor: int, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """Gather squares of pixels into channels."""
    return _shuffled("pixel_unshuffle", x, downscale_factor, data_format)


@api
def channel_shuffle(x: Tensor, groups: int, data_format: str = "NCHW", name: Name = None) -> Tensor:
    """Interleave groups of channels."""
    return _shuffled("channel_shuffle", x, groups, data_format)
