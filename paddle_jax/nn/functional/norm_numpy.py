"""Normalisations in NumPy, a block at a time so that every pass but the first is in the cache.

They see an array as [samples, channels, plane], with statistics for each channel.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.backends.arrays import total
from ..._core.backends.threads import blocks, in_parallel
from ..._core.base.hints import Hint
from . import formulas
from .windows_numpy import channels_first, in_layout

BLOCK_ELEMENTS = 1 << 17
FEW_ELEMENTS = 1 << 12
"""BLAS starts no threads for these."""
SHORT_PLANE, LONG_PLANE = 64, 512
LONGEST_DOT = 1 << 14
"""BLAS adds in only a few running sums, so its error grows with the length."""


def _in_blocks(function: Callable[[slice], Any], x: Any) -> list[Any]:
    """Call it for slices of the channels, and join each of the vectors that it gives."""

    def run(some: slice) -> Any:
        np.setbufsize(LONG_PLANE)  # Or NumPy copies what it broadcasts. `in_parallel` resets it.
        return function(some)

    if x.size <= FEW_ELEMENTS:
        return function(slice(None))
    samples, channels, plane = x.shape
    least = -(-LONG_PLANE // plane) if samples > 1 else 1
    found = in_parallel(run, blocks(channels, max(BLOCK_ELEMENTS // (samples * plane), least)))
    return found[0] if len(found) == 1 else list(map(np.concatenate, zip(*found, strict=True)))


def _sums(x: Any, y: Any = None) -> Any:
    """Of `x`, or of `x * y`, for each channel."""
    samples, _, plane = x.shape
    if plane < SHORT_PLANE and samples > 1:
        return _over_samples(x if y is None else x * y) @ _ones(plane, x.dtype)
    if plane > LONGEST_DOT:
        parts = blocks(plane, LONGEST_DOT)
        return sum(_sums(x[..., at], y if y is None else y[..., at]) for at in parts)
    return _over_samples(x @ _ones(plane, x.dtype) if y is None else np.vecdot(x, y))


def _over_samples(x: Any) -> Any:
    return x[0] if len(x) == 1 else np.add.reduce(x) if len(x) <= 64 else total(x, [0])


_ones = functools.lru_cache(64)(np.ones)


def _along(vector: Any, x: Any) -> Any:
    """A value for each channel, in the shape that broadcasts the quickest."""
    samples, _, plane = x.shape
    is_short = 1 < plane < LONG_PLANE and samples > 1
    return vector.repeat(plane).reshape(-1, plane) if is_short else vector[:, None]


def _centred(x: Any, out: Any, centre: bool = True) -> tuple[Any, Any, Any]:
    """`x` less its mean, in `out`; that mean; and the biased variance."""
    count, mean = len(x) * x.shape[2], None
    if centre:
        mean = _sums(x) / count
        x = np.subtract(x, _along(mean, x), out=out)
    return x, mean, _sums(x, x) / count


def _pull(dy: Any, centred: Any, out: Any, scale: Any, gain: Any, centre: bool = True) -> Any:
    """Put the gradient of `x` in `out`, if there is one. Give those of the gain and the shift."""
    count, dgain, dshift = len(dy) * dy.shape[2], _sums(dy, centred) * scale, _sums(dy)
    if out is not None:
        np.multiply(centred, _along(dgain * scale / -count, dy), out=out)
        out += dy
        if centre:
            out -= _along(dshift / count, dy)
        out *= _along(scale * gain, dy)
    return dgain, dshift


def _by_channel(x: Any, last: bool) -> Any:
    return x.reshape(-1, x.shape[-1], 1) if last else x.reshape(*x.shape[:2], -1)


def _vectors(x: Any, weight: Any, bias: Any = None) -> tuple[Any, Any]:
    size = x.shape[1]
    return (
        np.ones(size, x.dtype) if weight is None else weight.reshape(size),
        np.zeros(size, x.dtype) if bias is None else bias.reshape(size),
    )


def channel_sums(x: Any) -> Any:
    x = _by_channel(x, False)
    return _in_blocks(lambda some: [_sums(x[:, some])], x)[0]


def batch_norm(
    x: Any,
    old_mean: Any,
    old_variance: Any,
    weight: Any,
    bias: Any,
    *,
    momentum: float,
    epsilon: float,
    last: bool,
) -> Any:
    shape, x = x.shape, _by_channel(x, last)
    if not old_mean.shape == old_variance.shape == x.shape[1:2] or x.size == x.shape[1]:
        return None
    y, (gain, shift) = np.empty(x.shape, x.dtype), _vectors(x, weight, bias)

    def run(some: slice) -> Any:
        out, mean, variance = _centred(x[:, some], y[:, some])
        out *= _along(gain[some] / np.sqrt(variance + float(epsilon)), out)
        out += _along(shift[some], out)
        return mean, variance

    pairs, kept = zip((old_mean, old_variance), _in_blocks(run, x), strict=True), float(momentum)
    return y.reshape(shape), *[old * kept + new * (1 - kept) for old, new in pairs]


def batch_norm_gradient(
    wanted: Any, seeds: Any, x: Any, *others: Any, momentum: Hint[float], epsilon: float, last: bool
) -> Any:
    x = _by_channel(x, last)
    if seeds[0] is None or x.size == x.shape[1]:
        return None
    dy, dx, (gain, _) = seeds[0].reshape(x.shape), np.empty_like(x), _vectors(x, others[2])

    def run(some: slice) -> Any:
        centred, _, variance = _centred(x[:, some], dx[:, some])
        scale = 1 / np.sqrt(variance + float(epsilon))
        return _pull(dy[:, some], centred, centred if wanted[0] else None, scale, gain[some])

    return dx, None, None, *_in_blocks(run, x)


def frozen_batch_norm(
    x: Any, mean: Any, variance: Any, weight: Any, bias: Any, *, epsilon: float, last: bool
) -> Any:
    shape, x = x.shape, _by_channel(x, last)
    if not mean.shape == variance.shape == x.shape[1:2]:
        return None
    y, (gain, shift) = np.empty(x.shape, x.dtype), _vectors(x, weight, bias)
    gain = gain / np.sqrt(variance + float(epsilon))

    def run(some: slice) -> Any:
        out = np.subtract(x[:, some], _along(mean[some], x), out=y[:, some])
        out *= _along(gain[some], x)
        out += _along(shift[some], x)
        return ()

    _in_blocks(run, x)
    return y.reshape(shape)


def frozen_batch_norm_gradient(
    wanted: Any, dy: Any, x: Any, mean: Any, variance: Any, *affine: Any, epsilon: float, last: bool
) -> Any:
    x, dy = _by_channel(x, last), _by_channel(dy, last)
    dx, scale = np.empty_like(x), 1 / np.sqrt(variance + float(epsilon))
    gain = scale * _vectors(x, affine[0])[0]

    def run(some: slice) -> Any:
        found = ()
        if any(wanted[3:]):
            centred = np.subtract(x[:, some], _along(mean[some], x), out=dx[:, some])
            found = _pull(dy[:, some], centred, None, scale[some], None)
        np.multiply(dy[:, some], _along(gain[some], x), out=dx[:, some])
        return found

    return dx, None, None, *_in_blocks(run, x)


def _row_norm(x: Any, weight: Any, bias: Any, epsilon: float, centre: bool = True) -> Any:
    """Normalise each row of a matrix. Give the result, and the inverse standard deviations."""
    x = x[None]
    y = np.empty(x.shape, x.dtype)

    def run(some: slice) -> Any:
        out = y[:, some]
        centred, _, variance = _centred(x[:, some], out, centre)
        scale = 1 / np.sqrt(variance + float(epsilon))
        np.multiply(centred, scale[:, None], out=out)
        if weight is not None:
            out *= weight.reshape(x.shape[2])
        if bias is not None:
            out += bias.reshape(x.shape[2])
        return [scale]

    return y[0], *_in_blocks(run, x)


def _row_norm_gradient(dy: Any, x: Any, weight: Any, epsilon: float, centre: bool = True) -> Any:
    """Of the matrix, the weight and the bias."""
    x, dy = x[None], dy.reshape(1, *x.shape)
    dx = np.empty(x.shape, x.dtype)

    def run(some: slice) -> Any:
        seeds, out = dy[:, some], dx[:, some]
        centred, _, variance = _centred(x[:, some], out, centre)
        scale = 1 / np.sqrt(variance + float(epsilon))
        sums = scale @ (seeds * centred), np.ones_like(scale) @ seeds
        _pull(seeds if weight is None else seeds * weight.ravel(), centred, out, scale, 1, centre)
        return sums

    return dx, *map(_over_samples, _in_blocks(run, x))


def _as_rows(x: Any, start: int) -> Any:
    return x.reshape(-1, math.prod(x.shape[start:]))


def layer_norm(x: Any, weight: Any, bias: Any, *, start: int, epsilon: float) -> Any:
    rows = _as_rows(x, start)
    if len(rows) > 1 or x.size > FEW_ELEMENTS:
        return _row_norm(rows, weight, bias, epsilon)[0].reshape(x.shape)
    # One token's statistics are numbers, which cost far less than arrays of one element.
    y = rows[0] - float(np.add.reduce(rows[0])) / x.size
    y /= np.sqrt(y.dot(y) / x.size + float(epsilon))
    return formulas.affine(y, weight, bias, y.shape).reshape(x.shape)


def layer_norm_gradient(
    wanted: Hint[Any], dy: Any, x: Any, *affine: Any, start: int, epsilon: float
) -> Any:
    return _row_norm_gradient(dy, _as_rows(x, start), affine[0], epsilon)


def rms_norm(x: Any, weight: Any, bias: Any, *, start: int, epsilon: float) -> Any:
    y, scale = _row_norm(_as_rows(x, start), weight, bias, epsilon, centre=False)
    return y.reshape(x.shape), scale.reshape(x.shape[:start])


def rms_norm_gradient(
    wanted: Hint[Any], seeds: Any, x: Any, *affine: Any, start: int, epsilon: float
) -> Any:
    if seeds[1] is not None:
        return None
    return _row_norm_gradient(seeds[0], _as_rows(x, start), affine[0], epsilon, centre=False)


def _as_groups(x: Any, groups: int | None) -> Any:
    groups = groups or x.shape[1]
    return x.reshape(len(x), groups, x.shape[1] // groups, *x.shape[2:])


def group_norm(
    x: Any, weight: Any, bias: Any, *, groups: int | None, epsilon: float, last: bool
) -> Any:
    x = channels_first(x, last)
    y = _by_channel(_standardized_groups(x, groups, epsilon), False)
    gain, shift = _vectors(y, weight, bias)
    y *= _along(gain, y)
    y += _along(shift, y)
    return in_layout(y.reshape(x.shape), last)


def _standardized_groups(x: Any, groups: int | None, epsilon: float) -> Any:
    return layer_norm(_as_groups(x, groups), None, None, start=2, epsilon=epsilon).reshape(x.shape)


def group_norm_gradient(
    wanted: Hint[Any], dy: Any, x: Any, *affine: Any, groups: int | None, epsilon: float, last: bool
) -> Any:
    x, dy = channels_first(x, last), _by_channel(channels_first(dy, last), False)
    scaled, rows = dy * _along(_vectors(x, affine[0])[0], dy), _as_rows(_as_groups(x, groups), 2)
    dx = _row_norm_gradient(scaled, rows, None, epsilon)[0].reshape(x.shape)
    dgain = channel_sums(dy * _standardized_groups(x, groups, epsilon).reshape(dy.shape))
    return in_layout(dx, last), dgain, channel_sums(dy)
