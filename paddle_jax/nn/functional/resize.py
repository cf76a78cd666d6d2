"""Interpolation, one spatial axis at a time. Sources and weights are worked out on the host."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..._core.authoring.api import api
from ..._core.authoring.args import Name, as_float, as_ints, one_of
from ..._core.backends.rewriting.storing import stored
from ..._core.base.errors import require
from ..._core.base.place import is_only_for_cpu
from ..._core.base.spec import Spec
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from .adaptive_pooling import adaptive_avg_kernel
from .layout import from_last, is_channels_last, to_last
from .separable_numpy import Taps, separable_form

MOST_SHIFTS = 16
_RANKS = {
    "nearest": (1, 2, 3),
    "linear": (1,),
    "bilinear": (2,),
    "bicubic": (2,),
    "trilinear": (3,),
    "area": (1, 2, 3),
}


def _scaled(length: int, scale: float) -> int:
    """A scale that has been through float32 may be a little short of what was meant."""
    return int(length * scale + 1e-6 * (float(np.float32(scale)) == scale))


def _cubic(distance: Any, a: float) -> Any:
    t = abs(distance)
    return np.where(
        t <= 1,
        ((a + 2) * t - (a + 3)) * t * t + 1,
        np.where(t < 2, ((a * t - 5 * a) * t + 8 * a) * t - 4 * a, 0),
    )


def _antialiased(length: int, count: int, ratio: float, cubic: bool) -> Taps:
    stretch = max(ratio, 1)
    support, centres = (2 if cubic else 1) * stretch, ratio * (np.arange(count)[:, None] + 0.5)
    sources = np.maximum(centres - support + 0.5, 0).astype(int) + np.arange(
        2 * math.ceil(support) + 1
    )
    distances = (sources - centres + 0.5) / stretch
    weights = (_cubic(distances, -0.5) if cubic else np.maximum(1 - abs(distances), 0)) * (
        sources < length
    )
    return sources, weights / weights.sum(1, keepdims=True)


def _taps(
    length: int,
    count: int,
    scale: float | None,
    mode: str,
    corners: bool,
    align_mode: int,
    antialias: bool,
    real: Any,
) -> Taps:
    ratio = real(
        0
        if count == 1 and (corners or not antialias)
        else (length - 1) / (count - 1)
        if corners
        else 1 / scale
        if scale
        else length / count
    )
    if antialias:
        return _antialiased(length, count, ratio, mode == "bicubic")
    at = np.arange(count, dtype=real)[:, None]
    if mode == "nearest":
        return (ratio * at + real(0.5 * corners)).astype(int), np.ones((count, 1))
    centres = (
        ratio * at
        if corners or (align_mode == 1 and mode != "bicubic")
        else ratio * (at + real(0.5)) - real(0.5)
    )
    if mode == "bicubic":
        sources = np.floor(centres).astype(int) + np.arange(-1, 3)
        return sources, _cubic(sources - centres, -0.75)
    centres = np.maximum(centres, 0)
    sources = centres.astype(int) + np.arange(2)
    return sources, 1 - abs(sources - centres)


def _resized_spec(x: Spec, *, size: tuple[int, ...] | None, last: bool, **_: Any) -> Spec:
    sizes = size or (-1,) * (x.ndim - 2)
    return Spec((x.shape[0], *sizes, x.shape[-1]) if last else (*x.shape[:2], *sizes), x.dtype)


def _taps_by_axis(
    sizes: tuple[int, ...],
    size: tuple[int, ...] | None,
    scales: tuple[float, ...] | None,
    mode: str,
    corners: bool,
    align_mode: int,
    antialias: bool = False,
    recompute: bool = False,
) -> list[Taps | None]:
    """None for an axis that stays as it is."""
    found: list[Taps | None] = []
    for position, length in enumerate(sizes):
        scale = scales[position] if scales else None
        count = size[position] if size else _scaled(length, scale or 0)
        require(count > 0 and length > 0, f"cannot interpolate an axis of size {length} to {count}")
        scale = None if recompute else scale
        sources, weights = _taps(
            length, count, scale, mode, corners, align_mode, antialias, np.float32
        )
        stays = count == length and mode != "nearest"
        found.append(None if stays else (np.clip(sources, 0, length - 1), weights))
    return found


@kernel(
    name="interpolate",
    autocast="float32_always",
    infer=_resized_spec,
    in_numpy=separable_form(lambda sizes, **attrs: (_taps_by_axis(sizes, **attrs), None)),
)
def interpolate_kernel(
    x: Array,
    *,
    size: tuple[int, ...] | None,
    scales: tuple[float, ...] | None,
    mode: str,
    corners: bool,
    align_mode: int,
    last: bool,
    antialias: bool = False,
    recompute: bool = False,
) -> Array:
    y = x if mode == "nearest" else x.astype(jnp.promote_types(x.dtype, np.float32))
    y = to_last(y, last)
    sizes = y.shape[1:-1]
    by_axis = _taps_by_axis(sizes, size, scales, mode, corners, align_mode, antialias, recompute)
    for axis, taps in reversed(list(enumerate(by_axis, 1))):
        if taps is None:
            continue
        (sources, weights), length, count = taps, y.shape[axis], len(taps[0])
        if mode == "nearest":
            whole = count % length == 0 and np.array_equal(
                sources[:, 0], np.arange(count) // (count // length)
            )
            y = jnp.repeat(y, count // length, axis) if whole else jnp.take(y, sources[:, 0], axis)
        elif is_only_for_cpu() and _is_small_enlargement(length, sources):
            y = _enlarged(y, axis, sources, weights)
        else:
            y = _weighted([jnp.take(y, at, axis, mode="clip") for at in sources.T], weights, axis)
    return from_last(y.astype(x.dtype), last)


def _weighted(terms: Sequence[Array], weights: Any, axis: int) -> Array:
    shape = (len(weights),) + (1,) * (terms[0].ndim - axis - 1)
    factors = weights.T.astype(terms[0].dtype).reshape(-1, *shape)
    return functools.reduce(jnp.add, map(jnp.multiply, terms, factors))


def _is_small_enlargement(length: int, sources: Any) -> bool:
    return len(sources) % length == 0 and len(sources) // length * sources.shape[1] <= MOST_SHIFTS


def _enlarged(x: Array, axis: int, sources: Any, weights: Any) -> Array:
    """By a whole factor, from shifted copies: on a CPU, gathering and its gradient are slow."""
    length, x = x.shape[axis], stored(x)
    factor, along = len(sources) // length, (length,) + (1,) * (x.ndim - axis - 1)

    def shifted(by: int) -> Array:
        pads = [(-by, by, 0) if at == axis else (0, 0, 0) for at in range(x.ndim)]
        return lax.pad(x, np.zeros((), x.dtype), pads)

    def taken(positions: Any) -> Array:
        offsets = (positions - np.arange(length)).reshape(along)
        first, *others = np.unique(offsets).tolist()
        found = shifted(first)
        for by in others:
            found = jnp.where(offsets == by, shifted(by), found)
        return found

    phases = [
        _weighted(list(map(taken, sources[at::factor].T)), weights[at::factor], axis)
        for at in range(factor)
    ]
    y = jnp.stack(phases, axis + 1).reshape(*x.shape[:axis], -1, *x.shape[axis + 1 :])
    return stored(y)


def _torch_order(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    if len(args) > 5 and type(args[5]) is not int:
        kwargs.update(zip(("recompute_scale_factor", "antialias"), args[5:], strict=False))
        return args[:5]
    return args


def _scale_factors(scale: Any, rank: int) -> tuple[Any, ...]:
    given = (
        [scale]
        if (scale.size == 1 if isinstance(scale, Tensor) else np.isscalar(scale))
        else list(scale)
    )
    scales = tuple(map(as_float, given))
    require(len(scales) in (1, rank), f"scale_factor takes 1 or {rank} numbers, got {len(scales)}")
    require(
        all(type(each) is not float or each > 0 for each in scales),
        f"scale_factor must be positive, got {scale}",
    )
    return scales * (rank // len(scales))


@api(overload=_torch_order)
def interpolate(
    x: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
    name: Name = None,
) -> Tensor:
    """Resize the spatial axes, to `size` or by `scale_factor`."""
    mode, rank = one_of(mode.lower(), _RANKS, "mode"), x.ndim - 2
    require(rank in _RANKS[mode], f"{mode} interpolation cannot take shape {x.shape}")
    require((size is None) != (scale_factor is None), "give one of size and scale_factor")
    require(
        isinstance(align_corners, bool | None),
        f"align_corners must be a bool, got {align_corners!r}",
        TypeError,
    )
    require(
        not (align_corners and mode == "nearest"),
        "align_corners does not apply to nearest interpolation",
    )
    require(
        not antialias or (rank == 2 and mode[:2] == "bi"),
        "antialias applies to bilinear and bicubic interpolation",
    )
    require(
        not (recompute_scale_factor and size is not None),
        "recompute_scale_factor needs scale_factor",
    )
    last = data_format is not None and is_channels_last(data_format.upper(), rank)
    sizes = None if size is None else as_ints(size)
    if sizes is not None:
        sizes = sizes * rank if isinstance(size, int) else sizes
        require(
            len(sizes) == rank, f"size needs {rank} numbers for shape {x.shape}, got {len(sizes)}"
        )
    scales = None if scale_factor is None else _scale_factors(scale_factor, rank)
    if mode == "area":
        return adaptive_avg_kernel(
            x,
            size=sizes
            or tuple(
                int(length * scale)
                for length, scale in zip(x.shape[2 - last :], scales or (), strict=False)
            ),
            last=last,
        )
    return interpolate_kernel(
        x,
        size=sizes,
        scales=scales,
        mode=mode,
        corners=bool(align_corners),
        align_mode=one_of(align_mode, (0, 1), "align_mode"),
        last=last,
        antialias=antialias,
        recompute=bool(recompute_scale_factor),
    )


@api
def upsample(
    x: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    name: Name = None,
) -> Tensor:
    """`interpolate`."""
    return interpolate(x, size, scale_factor, mode, align_corners, align_mode, data_format)
