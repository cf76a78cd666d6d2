"""Counting values in bins."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from ..._core.authoring.api import api
from ..._core.authoring.args import IntLike, Name, as_int, spread
from ..._core.base.dtype import float32, float64, int64
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.base.spec import Spec
from ..._core.engine.kernel import host_kernel, kernel
from ..._core.engine.tensor import Tensor


def _edges(x: Array, bins: int, low: float, high: float) -> tuple[Any, Any]:
    require(bins >= 1 and low <= high, f"cannot make {bins} bins from {low} to {high}")
    bounds: Any = (x.min(), x.max()) if low == high and x.size else (low, high)
    return jnp.asarray(bounds[0], float), jnp.asarray(bounds[1], float)


@kernel(differentiable=False)
def _histogram(
    x: Array, weight: Array | None, *, bins: int, low: float, high: float, density: bool
) -> Array:
    first, last = _edges(x, bins, low, high)
    fault(~jnp.isfinite(last - first), "the range of a histogram must be finite")
    first, last = first - (first == last), last + (first == last)
    values = x.ravel().astype(float)
    index = jnp.minimum(((values - first) * bins / (last - first)).astype(int), bins - 1)
    index = jnp.where((values >= first) & (values <= last), index, bins)
    amounts = jnp.ones(values.shape, int) if weight is None else weight.ravel().astype(jnp.float32)
    counts = jnp.zeros(bins, amounts.dtype).at[index].add(amounts, mode="drop")
    return (
        (counts / counts.sum() * bins / (last - first)).astype(jnp.float32) if density else counts
    )


@api(method=True)
def histogram(
    input: Tensor,
    bins: int = 100,
    min: float = 0.0,
    max: float = 0.0,
    weight: Tensor | None = None,
    density: bool = False,
    name: Name = None,
) -> Tensor:
    """Counts in equal bins from `min` to `max`; if those are equal, over the data's range."""
    return _histogram(
        input, weight, bins=bins, low=float(min), high=float(max), density=bool(density)
    )


@kernel(differentiable=False)
def _bin_edges(x: Array, *, bins: int, low: float, high: float) -> Array:
    first, last = _edges(x, bins, low, high) if low == high == 0 else (low, high)
    margin = 0.5 * (first == last)
    return jnp.linspace(first - margin, last + margin, bins + 1).astype(jnp.float32)


@api(method=True)
def histogram_bin_edges(
    input: Tensor, bins: int = 100, min: float = 0.0, max: float = 0.0, name: Name = None
) -> Tensor:
    """The edges of the bins of `histogram`."""
    require(min <= max, f"max must not be below min, got {min} and {max}")
    return _bin_edges(input, bins=bins, low=float(min), high=float(max))


@kernel(differentiable=False)
def _histogramdd(
    x: Array, weights: Array | None, *edges: Array, bins: Any, ranges: Any, density: bool
) -> list[Array]:
    points = x.reshape(-1, x.shape[-1])
    limits = None if ranges is None else list(zip(ranges[::2], ranges[1::2], strict=True))
    amounts = None if weights is None else weights.ravel()
    counts, found = jnp.histogramdd(points, list(edges or bins), limits, amounts, density)
    return [
        counts.astype(x.dtype if weights is None else weights.dtype),
        *(each.astype(x.dtype) for each in found),
    ]


@api(method=True)
def histogramdd(
    x: Tensor,
    bins: Any = 10,
    ranges: Sequence[float] | None = None,
    density: bool = False,
    weights: Tensor | None = None,
    name: Name = None,
) -> tuple[Tensor, list[Tensor]]:
    """A histogram of the points along the last axis, and its edges."""
    require(x.ndim >= 2, f"histogramdd takes at least 2 axes, got shape {x.shape}", AssertionError)
    explicit = not isinstance(bins, int) and isinstance(bins[0], Tensor)
    counts = None if explicit else spread(bins, x.shape[-1], "bins")
    found, *edges = _histogramdd(
        x, weights, *(bins if explicit else ()), bins=counts, ranges=ranges, density=bool(density)
    )
    return found, edges


@host_kernel(lambda x, weights, minlength: Spec((-1,), _count_dtype(weights)))
def _bincount(x: Any, weights: Any, *, minlength: int) -> Any:
    require(x.ndim == 1 and not (x < 0).any(), "bincount takes a vector with no negative value")
    require(minlength >= 0, f"minlength cannot be negative, got {minlength}")
    return np.bincount(x, weights, minlength).astype(_count_dtype(weights))


def _count_dtype(weights: Any) -> np.dtype[Any]:
    if weights is None:
        return int64.np
    return float32.np if weights.dtype == np.float32 else float64.np


@api(method=True)
def bincount(
    x: Tensor, weights: Tensor | None = None, minlength: IntLike = 0, name: Name = None
) -> Tensor:
    """How often each integer from 0 up occurs, or the sum of its weights."""
    require(x.dtype.is_integer, f"bincount takes integers, got {x.dtype.label}", TypeError)
    return _bincount(x, weights, minlength=as_int(minlength))
