"""Pooling to a given output size, with windows that vary."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ... import tensor as ops
from ..._core.authoring.api import api, declared
from ..._core.authoring.args import Name, as_int, check_kind, spread
from ..._core.backends.forms import Form
from ..._core.base.errors import require
from ..._core.base.spec import Spec
from ..._core.engine.basics import widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from .layout import check_rank, from_last, is_channels_last, to_last
from .norm_numpy import channel_sums
from .pooling import at_positions
from .separable_numpy import ranges, separable_form

Bounds = tuple[np.ndarray[Any, Any], np.ndarray[Any, Any]]


def _even_bounds(size: int, count: int) -> Bounds:
    at = np.arange(count)
    return at * size // count, -(-(at + 1) * size // count)


def _fractional_bounds(size: int, count: int, width: int, u: Array) -> tuple[Array, Array]:
    alpha = np.float32((size - width) / max(count - (width > 0), 1))
    if not width:
        base = size // count
        u = u * min((base + 2) / alpha - 1, (size + 1 - base) / alpha - (count - 1))
    edges = (
        jnp.floor((np.arange(count + 1, dtype=np.float32) + u) * alpha) - jnp.floor(u * alpha)
    ).astype(np.int32)
    return edges[:-1], jnp.minimum(edges[:-1] + width if width else edges[1:], size)


def _counts(sizes: Sequence[int], wanted: Sequence[int | None]) -> list[int]:
    counts = [size if count is None else count for size, count in zip(sizes, wanted, strict=True)]
    require(all(count >= 0 for count in counts), f"output_size cannot be negative, got {counts}")
    return counts


def _pooled_spec(x: Spec, *, size: tuple[int | None, ...], last: bool) -> Spec:
    sizes = [-1 if count is None else count for count in size]
    return Spec((x.shape[0], *sizes, x.shape[-1]) if last else (*x.shape[:2], *sizes), x.dtype)


def _average_plan(sizes: Sequence[int], size: Sequence[int | None]) -> Any:
    bounds = list(map(_even_bounds, sizes, _counts(sizes, size)))
    counts = functools.reduce(np.multiply.outer, [ends - starts for starts, ends in bounds])
    return [ranges(*each) for each in bounds], counts


_BY_AXIS: Any = separable_form(_average_plan)


def _average_in_numpy(x: Any, *, size: tuple[int | None, ...], last: bool) -> Any:
    if last or size != (1,) * (x.ndim - 2):
        return _BY_AXIS.forward(x, size=size, last=last)
    area = x[0, 0].size
    return channel_sums(x.reshape(1, -1, area)).reshape(x.shape[:2] + size) / area


def _average_gradient(wanted: Any, dy: Any, x: Any, *, size: Any, last: bool) -> Any:
    if last or size != (1,) * (x.ndim - 2):
        return _BY_AXIS.gradient(wanted, dy, x, size=size, last=last)
    return [(dy / x[0, 0].size).repeat(x[0, 0].size)]


@kernel(
    name="adaptive_avg_pool",
    infer=_pooled_spec,
    in_numpy=Form(_average_in_numpy, _average_gradient, calls=4),
)
def adaptive_avg_kernel(x: Array, *, size: tuple[int | None, ...], last: bool) -> Array:
    y = widened(to_last(x, last))
    for axis, count in enumerate(_counts(y.shape[1:-1], size), 1):
        length = y.shape[axis]
        if count and length % count == 0:
            y = y.reshape(*y.shape[:axis], count, length // count, *y.shape[axis + 1 :]).mean(
                axis + 1
            )
        else:
            starts, ends = _even_bounds(length, count)
            at = starts[:, None] + np.arange((ends - starts).max(initial=0))
            windows = jnp.moveaxis(y, axis, -1)[..., np.minimum(at, length - 1)]
            y = jnp.moveaxis(
                jnp.where(at < ends[:, None], windows, 0).sum(-1) / (ends - starts).astype(y.dtype),
                -1,
                axis,
            )
    return from_last(y.astype(x.dtype), last)


def _largest_within(
    x: Array, bounds: Sequence[tuple[Any, Any]], widths: Sequence[int]
) -> tuple[Array, Array]:
    """The first largest of each box, and its flat position: one axis at a time, from the last."""
    x = to_last(x, False)
    sizes, values = x.shape[1:-1], lax.stop_gradient(x)
    positions = jnp.arange(math.prod(sizes), dtype=np.int32).reshape(1, *sizes, 1)
    for axis in reversed(range(1, x.ndim - 1)):
        starts, ends = bounds[axis - 1]
        at = jnp.minimum(starts[:, None] + np.arange(widths[axis - 1]), ends[:, None] - 1)
        values, positions = (jnp.take(each, at, axis, mode="clip") for each in (values, positions))
        peak = values.max(axis + 1, keepdims=True)
        is_peak = (values == peak) | (values != values)
        values = peak.squeeze(axis + 1)
        positions = jnp.where(is_peak, positions, np.iinfo(np.int32).max).min(axis + 1)
    return from_last(at_positions(x, positions), False), from_last(positions, False)


@kernel(name="adaptive_max_pool")
def adaptive_max_kernel(x: Array, *, size: tuple[int | None, ...]) -> tuple[Array, Array]:
    counts = _counts(x.shape[2:], size)
    if not x.size:  # An empty window has no maximum.
        shape = (*x.shape[:2], *counts)
        return jnp.full(shape, jnp.nan, x.dtype), jnp.zeros(shape, jnp.int32)
    bounds = list(map(_even_bounds, x.shape[2:], counts))
    return _largest_within(x, bounds, [(ends - starts).max(initial=1) for starts, ends in bounds])


@kernel
def _fractional_max_pool(
    x: Array, u: Array, *, size: tuple[int | None, ...], window: tuple[int, ...]
) -> tuple[Array, Array]:
    axes = list(zip(x.shape[2:], _counts(x.shape[2:], size), window, strict=True))
    require(
        all(0 < count <= length - width + (width > 0) for length, count, width in axes),
        f"cannot pool {list(x.shape[2:])} to {list(size)} with a window of {list(window)}",
    )
    return _largest_within(
        x,
        [_fractional_bounds(*axis, jnp.asarray(u, np.float32)) for axis in axes],
        [width or length // count + 2 for length, count, width in axes],
    )


def _output_size(x: Tensor, output_size: Any, rank: int) -> tuple[Any, ...]:
    check_rank(x, rank, f"{rank}-D pooling")
    check_kind(x, "f", "pooling")
    if isinstance(output_size, list | tuple) and any(each is None for each in output_size):
        return tuple(None if each is None else as_int(each) for each in output_size)
    return spread(output_size, rank, "output_size")


@api
def adaptive_avg_pool1d(x: Tensor, output_size: Any, name: Name = None) -> Tensor:
    """Means over windows that give `output_size`."""
    return adaptive_avg_kernel(x, size=_output_size(x, output_size, 1), last=False)


@api
def adaptive_avg_pool2d(
    x: Tensor, output_size: Any, data_format: str = "NCHW", name: Name = None
) -> Tensor:
    """Means over windows that give `output_size`. None keeps an axis as it is."""
    return adaptive_avg_kernel(
        x, size=_output_size(x, output_size, 2), last=is_channels_last(data_format, 2)
    )


@api
def adaptive_avg_pool3d(
    x: Tensor, output_size: Any, data_format: str = "NCDHW", name: Name = None
) -> Tensor:
    """Means over windows that give `output_size`. None keeps an axis as it is."""
    return adaptive_avg_kernel(
        x, size=_output_size(x, output_size, 3), last=is_channels_last(data_format, 3)
    )


def _adaptive_max(rank: int) -> Callable[..., Any]:
    def pool(x: Tensor, output_size: Any, return_mask: bool = False, name: Name = None) -> Any:
        result = adaptive_max_kernel(x, size=_output_size(x, output_size, rank))
        return result if return_mask else result[0]

    return declared(
        pool, f"adaptive_max_pool{rank}d", __name__, "Maxima over windows that give `output_size`."
    )


def _fractional_max(rank: int) -> Callable[..., Any]:
    def pool(
        x: Tensor,
        output_size: Any,
        kernel_size: Any = None,
        random_u: float | None = None,
        return_mask: bool = False,
        name: Name = None,
    ) -> Any:
        require(
            random_u is None or 0 < random_u < 1, f"random_u must be within (0, 1), got {random_u}"
        )
        result = _fractional_max_pool(
            x,
            random_u or ops.rand([]),
            size=_output_size(x, output_size, rank),
            window=spread(kernel_size or 0, rank, "kernel_size"),
        )
        return result if return_mask else result[0]

    return declared(
        pool,
        f"fractional_max_pool{rank}d",
        __name__,
        "Maxima over pseudo-random windows that give `output_size`.",
    )


adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d = map(_adaptive_max, (1, 2, 3))
fractional_max_pool2d, fractional_max_pool3d = map(_fractional_max, (2, 3))
