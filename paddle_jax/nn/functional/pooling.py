"""Pooling with a fixed window, and its inverse."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api, declared
from ..._core.authoring.args import Name, as_ints, check_kind, one_of, spread
from ..._core.backends.rewriting.storing import stored
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.engine.basics import widened
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from .layout import (
    Pads,
    as_padding,
    check_rank,
    from_last,
    is_channels_last,
    positive,
    settled_pads,
    taps,
    to_last,
    vector_axis_last,
    window_counts,
)
from .maxima_numpy import max_pool_form
from .separable_numpy import ranges, separable_form
from .windows_numpy import Sizes, Sliding


def _extended(sizes: Sizes, window: Sizes, strides: Sizes, padding: str | Pads, ceil: bool) -> Pads:
    """The paddings, with what is added for a last, partial window.

    That counts under `ceil_mode`, and always if it is the only one.
    """
    pads = settled_pads(padding, sizes, window, strides)
    return tuple(
        (
            low,
            high
            + (
                -(size + low + high - width) % stride
                if ceil or (type(size) is int and 0 < size < width - low - high)
                else 0
            ),
        )
        for size, width, stride, (low, high) in zip(sizes, window, strides, pads, strict=True)
    )


def _sliding(
    sizes: Sizes, window: Sizes, strides: Sizes, padding: str | Pads, ceil: bool
) -> Sliding:
    pads, ones = _extended(sizes, window, strides, padding, ceil), (1,) * len(window)
    counts = tuple(window_counts(sizes, window, strides, pads, ones))
    return Sliding(window, strides, ones, tuple(-low for low, _ in pads), counts)


def _tiles(x: Array, window: tuple[int, ...]) -> Array:
    """Each spatial axis as two: whole windows, side by side, and positions within one."""
    pairs = [(size // width, width) for size, width in zip(x.shape[1:-1], window, strict=True)]
    x = x[(slice(None), *(slice(count * width) for count, width in pairs))]
    return x.reshape(x.shape[0], *itertools.chain(*pairs), x.shape[-1])


def _window_sum(x: Array, window: tuple[int, ...], strides: tuple[int, ...], pads: Pads) -> Array:
    window_counts(x.shape[1:-1], window, strides, pads, (1,) * len(window))
    if window == strides and not any(map(any, pads)):
        return _tiles(x, window).sum(range(2, 2 * len(window) + 1, 2))
    return lax.reduce_window(
        x,
        np.zeros((), x.dtype),
        lax.add,
        (1, *window, 1),
        (1, *strides, 1),
        ((0, 0), *pads, (0, 0)),
    )


def _averaged(sizes: Sizes, sliding: Sliding, exclusive: bool) -> tuple[list[Any], Any]:
    """Along each axis, where the windows start and end in the input; and each window's count."""
    bounds, spans = [], []
    for size, width, stride, _, start, count in zip(sizes, *sliding, strict=True):
        starts = np.arange(count) * stride + start
        low, high = np.maximum(starts, 0), np.minimum(starts + width, size)
        bounds.append((low, high))
        spans.append(high - low if exclusive else np.minimum(starts + width, size - start) - starts)
    return bounds, functools.reduce(np.multiply.outer, spans)


def _average_plan(sizes: Sizes, exclusive: bool, divisor: float | None = None, **attrs: Any) -> Any:
    sliding = _sliding(sizes, **attrs)
    bounds, counts = _averaged(sizes, sliding, exclusive)
    if any((low >= high).any() for low, high in bounds):
        raise ValueError("a window that holds only padding is left to the kernel")
    factor = divisor / math.prod(sliding.window) if divisor else 1
    return [ranges(*each) for each in bounds], counts * factor


@kernel(name="avg_pool", in_numpy=separable_form(_average_plan))
def avg_pool_kernel(
    x: Array,
    *,
    window: tuple[int, ...],
    strides: tuple[int, ...],
    padding: str | Pads,
    ceil: bool,
    last: bool,
    exclusive: bool,
    divisor: float | None = None,
) -> Array:
    x, channels = vector_axis_last(to_last(x, last))
    sizes = x.shape[1:-1]
    total = _window_sum(
        widened(x), window, strides, _extended(sizes, window, strides, padding, ceil)
    )
    _, counts = _averaged(sizes, _sliding(sizes, window, strides, padding, ceil), exclusive)
    counts = counts[..., None].astype(total.dtype)
    y = total / counts * (math.prod(window) / divisor if divisor else 1)
    return from_last(y.astype(x.dtype).swapaxes(channels, -1), last)


MOST_TAPS = 27
"""A wider window is left to XLA: one slice for each position would be slow to compile."""
MOST_TAPS_AT_ONCE = 16


def _lowest(dtype: Any) -> Any:
    return np.array(-np.inf if jnp.issubdtype(dtype, jnp.floating) else np.iinfo(dtype).min, dtype)


def _first_largest(a: tuple[Array, Array], b: tuple[Array, Array]) -> tuple[Array, Array]:
    keep = (a[0] > b[0]) | ((a[0] == b[0]) & (a[1] < b[1])) | (a[0] != a[0])
    return jnp.where(keep, a[0], b[0]), jnp.where(keep, a[1], b[1])


def at_positions(x: Array, positions: Array) -> Array:
    """Elements of a channels-last array, by their flat spatial positions."""
    flat = (x.shape[0], math.prod(positions.shape[1:-1]), x.shape[-1])
    return jnp.take_along_axis(
        x.reshape(x.shape[0], math.prod(x.shape[1:-1]), x.shape[-1]),
        positions.reshape(flat),
        1,
        mode="clip",
    ).reshape(positions.shape)


@partial(jax.custom_jvp, nondiff_argnums=(1,))
def _maxima(x: Array, geometry: Any) -> Array:
    return functools.reduce(jnp.maximum, taps(x, *geometry, _lowest(x.dtype)))  # type: ignore[call-arg]


@_maxima.defjvp
def _maxima_jvp(
    geometry: Any, primals: tuple[Array], tangents: tuple[Array]
) -> tuple[Array, Array]:
    """The first of equal elements takes the whole gradient, by a mask or a gather."""
    [x], y = primals, _maxima(*primals, geometry)
    positions = jnp.arange(math.prod(x.shape[1:-1]), dtype=np.int32).reshape(1, *x.shape[1:-1], 1)
    chosen = jnp.zeros(y.shape, np.int32)
    for each, position in zip(
        taps(x, *geometry, _lowest(x.dtype))[::-1],  # type: ignore[call-arg]
        taps(positions, *geometry, -1)[::-1],  # type: ignore[call-arg]
        strict=True,
    ):
        chosen = jnp.where(((each == y) | (each != each)) & (position >= 0), position, chosen)
    window, strides, pads, _ = geometry
    if window != strides or any(map(any, pads)):
        return y, at_positions(tangents[0], chosen)
    spread_out = jnp.expand_dims(chosen, range(2, 2 * len(window) + 1, 2))
    picked = jnp.where(_tiles(positions, window) == spread_out, _tiles(tangents[0], window), 0)
    return y, picked.sum(range(2, picked.ndim, 2))


def _passes(window: Sizes, strides: Sizes, pads: Pads) -> list[Any]:
    """A large window goes one axis at a time. From the last, so that the same element is first."""
    if math.prod(window) <= MOST_TAPS_AT_ONCE:
        return [(window, strides, pads)]
    axes, idle = list(zip(window, strides, pads, strict=True)), (1, 1, (0, 0))
    return [
        tuple(zip(*[each if at == chosen else idle for at, each in enumerate(axes)], strict=True))
        for chosen in reversed(range(len(axes)))
    ]


@kernel(name="max_pool", in_numpy=max_pool_form(_sliding))
def max_pool_kernel(
    x: Array,
    *,
    window: tuple[int, ...],
    strides: tuple[int, ...],
    padding: str | Pads,
    ceil: bool,
    last: bool,
    mask: bool = False,
) -> Any:
    x = to_last(x, last)
    sizes, ones = x.shape[1:-1], (1,) * len(window)
    pads = _extended(sizes, window, strides, padding, ceil)
    window_counts(sizes, window, strides, pads, ones)
    geometry = (1, *window, 1), (1, *strides, 1), ((0, 0), *pads, (0, 0))
    if mask:
        positions = jnp.broadcast_to(
            jnp.arange(math.prod(sizes), dtype=np.int32).reshape(*sizes, 1), x.shape
        )
        _, chosen = lax.reduce_window(
            (lax.stop_gradient(x), positions),
            (_lowest(x.dtype), np.int32(2**31 - 1)),
            _first_largest,
            *geometry,
        )
        return from_last(at_positions(x, chosen), last), from_last(chosen, last)
    if max(window) > MOST_TAPS or 0 in x.shape:
        return from_last(lax.reduce_window(x, _lowest(x.dtype), lax.max, *geometry), last)
    x, channels = vector_axis_last(x)
    first, *later = _passes(window, strides, pads)
    x = _maxima(x, (*first, ones))
    for each in later:
        x = _maxima(stored(x), (*each, ones))
    return from_last(x.swapaxes(channels, -1), last)


def _geometry(
    x: Tensor,
    rank: int,
    kernel_size: Any,
    stride: Any,
    padding: Any,
    ceil_mode: bool,
    data_format: str,
) -> dict[str, Any]:
    check_rank(x, rank, f"{rank}-D pooling")
    check_kind(x, "f", "pooling")
    require(
        not (ceil_mode and isinstance(padding, str) and padding.upper() == "VALID"),
        "ceil_mode cannot go with VALID padding",
    )
    last, window = is_channels_last(data_format, rank), positive(kernel_size, rank, "kernel_size")
    return {
        "window": window,
        "strides": window if stride is None else positive(stride, rank, "stride"),
        "padding": as_padding(padding, rank, last),
        "ceil": bool(ceil_mode),
        "last": last,
    }


@api
def avg_pool1d(
    x: Tensor,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    exclusive: bool = True,
    ceil_mode: bool = False,
    name: Name = None,
) -> Tensor:
    """The mean of each window. `exclusive` leaves the padding out of the count."""
    return avg_pool_kernel(
        x, exclusive=exclusive, **_geometry(x, 1, kernel_size, stride, padding, ceil_mode, "NCL")
    )


def _average(rank: int, default_format: str) -> Callable[..., Tensor]:
    def pool(
        x: Tensor,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        exclusive: bool = True,
        divisor_override: float | None = None,
        data_format: str = default_format,
        name: Name = None,
    ) -> Tensor:
        require(
            divisor_override is None or divisor_override > 0,
            f"divisor_override must be positive, got {divisor_override}",
        )
        return avg_pool_kernel(
            x,
            exclusive=exclusive,
            divisor=divisor_override,
            **_geometry(x, rank, kernel_size, stride, padding, ceil_mode, data_format),
        )

    return declared(pool, f"avg_pool{rank}d", __name__, avg_pool1d.__doc__ or "")


avg_pool2d, avg_pool3d = _average(2, "NCHW"), _average(3, "NCDHW")


@api
def max_pool1d(
    x: Tensor,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    name: Name = None,
) -> Any:
    """The largest of each window and, with `return_mask`, its flat position in the input."""
    return max_pool_kernel(
        x, mask=return_mask, **_geometry(x, 1, kernel_size, stride, padding, ceil_mode, "NCL")
    )


def _largest(rank: int, default_format: str) -> Callable[..., Any]:
    def pool(
        x: Tensor,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        return_mask: bool = False,
        ceil_mode: bool = False,
        data_format: str = default_format,
        name: Name = None,
    ) -> Any:
        require(
            not return_mask or data_format == default_format,
            f"return_mask needs data_format {default_format}",
        )
        return max_pool_kernel(
            x,
            mask=return_mask,
            **_geometry(x, rank, kernel_size, stride, padding, ceil_mode, data_format),
        )

    return declared(pool, f"max_pool{rank}d", __name__, max_pool1d.__doc__ or "")


max_pool2d, max_pool3d = _largest(2, "NCHW"), _largest(3, "NCDHW")


@kernel
def _lp_pool(
    x: Array,
    *,
    p: float,
    window: tuple[int, ...],
    strides: tuple[int, ...],
    padding: str | Pads,
    ceil: bool,
    last: bool,
) -> Array:
    x = to_last(x, last)
    pads = _extended(x.shape[1:-1], window, strides, padding, ceil)
    return from_last(
        (_window_sum(widened(x) ** p, window, strides, pads) ** (1 / p)).astype(x.dtype), last
    )


def _power_mean(rank: int, default_format: str) -> Callable[..., Tensor]:
    def pool(
        x: Tensor,
        norm_type: float,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        data_format: str = default_format,
        name: Name = None,
    ) -> Tensor:
        require(norm_type != 0, "norm_type cannot be 0")
        geometry = _geometry(x, rank, kernel_size, stride, padding, ceil_mode, data_format)
        return (
            max_pool_kernel(x, **geometry)
            if norm_type == math.inf
            else _lp_pool(x, p=float(norm_type), **geometry)
        )

    return declared(pool, f"lp_pool{rank}d", __name__, "`sum(x ** p) ** (1 / p)` over each window.")


lp_pool1d, lp_pool2d = _power_mean(1, "NCL"), _power_mean(2, "NCHW")


@kernel
def _unpool(
    x: Array,
    indices: Array,
    *,
    window: tuple[int, ...],
    strides: tuple[int, ...],
    pads: tuple[int, ...],
    size: tuple[int, ...] | None,
) -> Array:
    usual = tuple(
        (count - 1) * stride + width - 2 * pad
        for count, stride, width, pad in zip(x.shape[2:], strides, window, pads, strict=True)
    )
    size = size or usual
    require(
        all(abs(a - b) < stride for a, b, stride in zip(size, usual, strides, strict=True)),
        f"output_size {list(size)} must be within a stride of {list(usual)}",
    )
    require(
        x.shape == indices.shape,
        f"the indices have shape {list(indices.shape)}, but the values {list(x.shape)}",
    )
    area, flat = math.prod(size), (x.shape[0] * x.shape[1], math.prod(x.shape[2:]))
    fault(
        (indices < 0) | (indices >= area),
        f"the index {{}} is outside an output of size {list(size)}",
        indices,
    )
    where = jnp.arange(flat[0])[:, None], indices.reshape(flat)
    blank, values = jnp.zeros((flat[0], area), x.dtype), x.reshape(flat)
    frozen = lax.stop_gradient(
        values
    )  # Values with one index share its place but not its gradient.
    return blank.at[where].set(frozen).at[where].add(values - frozen).reshape(*x.shape[:2], *size)


def _unpooling(rank: int, default_format: str) -> Callable[..., Tensor]:
    def unpool(
        x: Tensor,
        indices: Tensor,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        data_format: str = default_format,
        output_size: Any = None,
        name: Name = None,
    ) -> Tensor:
        check_rank(x, rank, unpool.__name__)
        one_of(data_format, (default_format,), "data_format")
        window = positive(kernel_size, rank, "kernel_size")
        return _unpool(
            x,
            indices,
            window=window,
            strides=positive(stride or window, rank, "stride"),
            pads=spread(padding, rank, "padding"),
            size=None if output_size is None else as_ints(output_size)[-rank:],
        )

    return declared(
        unpool,
        f"max_unpool{rank}d",
        __name__,
        "Put pooled values back at their positions, among zeros.",
    )


max_unpool1d, max_unpool2d, max_unpool3d = (
    _unpooling(1, "NCL"),
    _unpooling(2, "NCHW"),
    _unpooling(3, "NCDHW"),
)
