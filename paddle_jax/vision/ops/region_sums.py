"""Weighted sums over small regions of large images, which read little outside the regions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from paddle_jax._core.backends.threads import one_blas_thread
from paddle_jax._core.base.varying import varying_like

TILE = 16


class Weights(NamedTuple):
    """Bin (i, j) of region r is `rows[r, i] @ x[images[r], channel] @ columns[r, j]`."""

    images: Any
    rows: Any
    columns: Any

    def bins(self, channels: int) -> tuple[int, ...]:
        return len(self.images), channels, self.rows.shape[1], self.columns.shape[1]


def _spans(weights: Any) -> tuple[Any, Any]:
    """For each region, the first cell that has a weight, and the one after the last."""
    used = (weights != 0).any(1)
    return used.argmax(1), (used.shape[1] - used[:, ::-1].argmax(1)) * used.any(1)


def _over_tiles(weights: Weights, step: Callable[..., Array], start: Array) -> Array:
    """A fold of `step(total, region, corner, rows, columns)` over the tiles that have weights."""
    axes = weights.rows, weights.columns
    sides = [jax.core.min_dim(TILE, each.shape[2]) for each in axes]
    spans = list(map(_spans, axes))

    def of_region(region: Array, total: Array) -> Array:
        down, across = (-((low[region] - high[region]) // TILE) for low, high in spans)

        def of_tile(number: Array, total: Array) -> Array:
            corner, parts = [weights.images[region].astype(int)], []
            places = jnp.divmod(number, across)
            for whole, side, (low, _), place in zip(axes, sides, spans, places, strict=True):
                first = low[region] + place * TILE
                corner.append(jnp.minimum(first, whole.shape[2] - side))
                part = lax.dynamic_slice_in_dim(whole[region], corner[-1], side, 1)
                # At the image's edge a tile overlaps the one before it.
                parts.append(jnp.where(corner[-1] + jnp.arange(side) >= first, part, 0))
            return step(total, region, (*corner, 0), *parts)

        return lax.fori_loop(0, down * across, of_tile, total)

    return lax.fori_loop(0, weights.images.shape[0], of_region, varying_like(start, *weights))


def _tile(x: Array, corner: Any, rows: Array, columns: Array) -> Array:
    return lax.dynamic_slice(x, corner, (1, rows.shape[1], columns.shape[1], x.shape[3]))[0]


def _gathered(weights: Weights, x: Array) -> Array:
    def add(bins: Array, region: Array, corner: Any, rows: Array, columns: Array) -> Array:
        found = columns @ jnp.tensordot(rows, _tile(x, corner, rows, columns), 1)
        return lax.dynamic_update_index_in_dim(bins, bins[region] + found, region, 0)

    shape = *weights.rows.shape[:2], weights.columns.shape[1], x.shape[3]
    return _over_tiles(weights, add, varying_like(jnp.zeros(shape, x.dtype), x))


def _scattered(shape: tuple[int, ...], weights: Weights, bins: Array) -> Array:
    def add(x: Array, region: Array, corner: Any, rows: Array, columns: Array) -> Array:
        found = _tile(x, corner, rows, columns) + jnp.tensordot(rows.T, columns.T @ bins[region], 1)
        return lax.dynamic_update_slice(x, found[None], corner)

    return _over_tiles(weights, add, varying_like(jnp.zeros(shape, bins.dtype), bins))


_sums = jax.custom_jvp(_gathered)


@_sums.defjvp
def _sums_jvp(primals: Any, tangents: Any) -> tuple[Array, Array]:
    """JAX cannot transpose a loop whose length depends on the data, so it is told the transpose.
    `linear_call` would do, but not under `vmap`. A solver may be any square linear map: this one
    is of vectors that hold the images and then the bins."""
    weights, x = lax.stop_gradient(primals[0]), primals[1]
    y = _sums(weights, x)

    def forward(_: Any, both: Array) -> Array:
        return jnp.pad(_gathered(weights, both[: x.size].reshape(x.shape)).ravel(), (x.size, 0))

    def backward(_: Any, both: Array) -> Array:
        images = _scattered(x.shape, weights, both[x.size :].reshape(y.shape))
        return jnp.pad(images.ravel(), (0, y.size))

    given = jnp.pad(tangents[1].ravel(), (0, y.size))
    found = lax.custom_linear_solve(lambda both: both, given, forward, backward)
    return y, found[x.size :].reshape(y.shape)


def region_sums(x: Array, weights: Weights) -> Array:
    """[regions, channels, rows, columns], from an NCHW array. The weights get no gradient."""
    return jnp.moveaxis(_sums(weights, jnp.moveaxis(x, 1, -1)), -1, 1)


def _patches(weights: Weights) -> Iterator[tuple[int, Any, Any, Any]]:
    """Each region that has weights, the index of its patch, and the weights of that."""
    spans = zip(weights.images, *_spans(weights.rows), *_spans(weights.columns), strict=True)
    for region, (image, top, bottom, left, right) in enumerate(spans):
        if top < bottom and left < right:
            rows, columns = (
                weights.rows[region, :, top:bottom],
                weights.columns[region, :, left:right],
            )
            yield region, np.s_[image, :, top:bottom, left:right], rows, columns


def _between(rows: Any, planes: Any, columns: Any) -> Any:
    """`rows @ planes @ columns.T`, as two products and not two for each plane."""
    return np.tensordot(np.tensordot(planes, rows, (1, 1)), columns, (1, 1))


def sums_in_numpy(x: Any, weights: Weights) -> Any:
    bins = np.zeros(weights.bins(x.shape[1]), x.dtype)
    with one_blas_thread:
        for region, patch, rows, columns in _patches(weights):
            bins[region] = _between(rows, x[patch], columns)
    return bins


def gradient_in_numpy(dy: Any, x: Any, weights: Weights) -> Any:
    dx = np.zeros(x.shape, x.dtype)
    with one_blas_thread:
        for region, patch, rows, columns in _patches(weights):
            dx[patch] += _between(rows.T, dy[region], columns.T)
    return dx
