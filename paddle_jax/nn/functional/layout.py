"""Channel orders and paddings of the windowed ops. Their kernels work channels-last."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from ..._core.authoring.args import as_ints, one_of, spread
from ..._core.base.errors import invalid_argument, require
from ..._core.base.place import is_only_for_cpu
from ..._core.engine.tensor import Tensor

Pads = tuple[tuple[int, int], ...]
_FIRST = {1: ("NCL", "NCW", "NCHW"), 2: ("NCHW",), 3: ("NCDHW", "NCHW")}
_LAST = {1: ("NLC", "NWC", "NHWC"), 2: ("NHWC",), 3: ("NDHWC", "NHWC")}


def is_channels_last(data_format: str, rank: int | None = None) -> bool:
    """`rank` is the number of spatial axes, if the op fixes it."""
    choices = (
        ("NC", "NCL", "NCW", "NCHW", "NCDHW", "NLC", "NWC", "NHWC", "NDHWC")
        if rank is None
        else _FIRST[rank] + _LAST[rank]
    )
    return one_of(data_format, choices, "data_format")[1] != "C"


def check_rank(x: Tensor, rank: int, op: str) -> None:
    if x.ndim != rank + 2:
        raise invalid_argument(f"{op} takes a {rank + 2}-D tensor, got shape {x.shape}")


def to_last(x: Array, last: bool) -> Array:
    return x if last else jnp.moveaxis(x, 1, -1)


def from_last(x: Array, last: bool) -> Array:
    return x if last else jnp.moveaxis(x, -1, 1)


FEW_CHANNELS, LEAST_BATCH = 8, 16


def prefers_batch_last(batch: Any, channels: Any) -> bool:
    """Whether a CPU should vectorise over the batch, as the channels are too few.

    Kernels then swap the first and last axes. Between two that do, XLA drops both swaps.
    """
    is_known = is_only_for_cpu() and type(batch) is type(channels) is int
    return is_known and channels <= FEW_CHANNELS and batch >= LEAST_BATCH


def vector_axis_last(x: Array) -> tuple[Array, int]:
    """A channels-last array in the order that suits a CPU, and the axis of its channels."""
    swaps = x.ndim > 2 and prefers_batch_last(x.shape[0], x.shape[-1])
    return (x.swapaxes(0, -1), 0) if swaps else (x, -1)


def as_padding(padding: Any, rank: int, last: bool = False) -> str | Pads:
    """Any of Paddle's spellings as "SAME", or as a pair for each spatial axis."""
    if isinstance(padding, str):
        return (
            "SAME"
            if one_of(padding.upper(), ("SAME", "VALID"), "padding") == "SAME"
            else ((0, 0),) * rank
        )
    if isinstance(padding, list | tuple) and padding and isinstance(padding[0], list | tuple):
        require(
            len(padding) == rank + 2
            and not any(padding[0])
            and not any(padding[-1 if last else 1]),
            f"padding {padding} must have a pair for every axis, with zeros for the batch and "
            "the channels",
        )
        padding = [size for pair in (padding[1:-1] if last else padding[2:]) for size in pair]
    sizes = as_ints(padding)
    require(all(size >= 0 for size in sizes), f"padding cannot be negative, got {padding}")
    if len(sizes) == 2 * rank:
        return tuple(zip(sizes[::2], sizes[1::2], strict=True))
    return tuple((size, size) for size in spread(sizes, rank, "padding"))


def settled_pads(
    padding: str | Pads, sizes: Sequence[int], window: Sequence[int], strides: Sequence[int]
) -> Pads:
    if isinstance(padding, str):
        return tuple(
            (int(low), int(high))
            for low, high in lax.padtype_to_pads(sizes, window, strides, padding)
        )
    return padding


def positive(value: Any, rank: int, argument: str) -> tuple[int, ...]:
    sizes = spread(value, rank, argument)
    require(
        all(type(size) is not int or size > 0 for size in sizes),
        f"{argument} must be positive, got {value}",
    )
    return sizes


def window_counts(
    sizes: Sequence[int],
    window: Sequence[int],
    strides: Sequence[int],
    pads: Pads,
    dilations: Sequence[int],
) -> list[int]:
    counts = [
        (size + sum(pad) - dilation * (width - 1) - 1) // stride + 1
        for size, width, stride, pad, dilation in zip(
            sizes, window, strides, pads, dilations, strict=True
        )
    ]
    require(
        all(count > 0 or size == 0 for count, size in zip(counts, sizes, strict=True)),
        f"a window of {list(window)} does not fit in {list(sizes)} with padding {list(pads)}",
    )
    return [max(count, 0) for count in counts]


def taps(
    x: Array,
    window: Sequence[int],
    strides: Sequence[int],
    pads: Pads,
    dilations: Sequence[int],
    fill: Any = 0,
) -> list[Array]:
    """For each position in the window, the elements of a channels-last array that it meets."""
    counts = window_counts(x.shape[1:-1], window, strides, pads, dilations)
    x = lax.pad(x, jnp.asarray(fill, x.dtype), [(0, 0, 0), *((*pad, 0) for pad in pads), (0, 0, 0)])
    found = []
    for offsets in itertools.product(*map(range, window)):
        starts = [offset * dilation for offset, dilation in zip(offsets, dilations, strict=True)]
        ends = [
            start + (count - 1) * stride + 1
            for start, count, stride in zip(starts, counts, strides, strict=True)
        ]
        found.append(
            lax.slice(x, (0, *starts, 0), (x.shape[0], *ends, x.shape[-1]), (1, *strides, 1))
        )
    return found
