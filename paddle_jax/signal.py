"""Framing and the short-time Fourier transform."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array

from ._core.authoring.api import api
from ._core.authoring.args import Name, one_of
from ._core.base.errors import require
from ._core.base.faults import fault
from ._core.base.namespace import lazy_attributes
from ._core.engine.kernel import kernel
from ._core.engine.tensor import Tensor


def _positions(length: int, count: int, hop: int) -> Array:
    return jnp.arange(length)[:, None] + hop * jnp.arange(count)


def _frames(x: Array, length: int, hop: int) -> Array:
    require(0 < length <= x.shape[-1], f"cannot cut frames of {length} from {x.shape[-1]} samples")
    return x[..., _positions(length, (x.shape[-1] - length) // hop + 1, hop)]


def _overlapped(frames: Array, hop: int) -> Array:
    *batch, length, count = frames.shape
    return (
        jnp.zeros((*batch, length + hop * (count - 1)), frames.dtype)
        .at[..., _positions(length, count, hop)]
        .add(frames)
    )


@kernel
def _frame(x: Array, *, length: int, hop: int, axis: int) -> Array:
    return _frames(x, length, hop) if axis else _frames(x.T, length, hop).T


@kernel
def _overlap_add(x: Array, *, hop: int, axis: int) -> Array:
    return _overlapped(x, hop) if axis else _overlapped(x.T, hop).T


def _hop(hop: Any) -> int:
    require(isinstance(hop, int) and hop > 0, f"hop_length must be a positive int, got {hop}")
    return hop


@api
def frame(
    x: Tensor, frame_length: int, hop_length: int, axis: int = -1, name: Name = None
) -> Tensor:
    """Overlapping frames of the first or the last axis."""
    return _frame(x, length=frame_length, hop=_hop(hop_length), axis=one_of(axis, (0, -1), "axis"))


@api
def overlap_add(x: Tensor, hop_length: int, axis: int = -1, name: Name = None) -> Tensor:
    """The sum of overlapping frames, which undoes the layout of `frame`."""
    return _overlap_add(x, hop=_hop(hop_length), axis=one_of(axis, (0, -1), "axis"))


def _window(window: Array | None, length: int, n_fft: int, dtype: Any) -> Array:
    window = jnp.ones(length, dtype) if window is None else window
    require(
        window.shape == (length,) and 0 < length <= n_fft,
        f"expected a window of {length} <= {n_fft} values, got {list(window.shape)}",
        AssertionError,
    )
    return jnp.pad(window, ((n_fft - length) // 2, (n_fft - length + 1) // 2))[:, None]


@kernel
def _stft(
    x: Array,
    window: Array | None,
    *,
    n_fft: int,
    hop: int,
    length: int,
    pad: str | None,
    norm: str,
    onesided: bool,
) -> Array:
    if pad is not None:
        x = jnp.pad(x, [(0, 0)] * (x.ndim - 1) + [(n_fft // 2, n_fft // 2)], pad)
    frames = _frames(x, n_fft, hop) * _window(window, length, n_fft, x.dtype)
    return (jnp.fft.rfft if onesided else jnp.fft.fft)(frames, axis=-2, norm=norm)


@api(method=True)
def stft(
    x: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    name: Name = None,
) -> Tensor:
    """The spectra of windowed frames, as [..., frequencies, frames]."""
    require(x.ndim in (1, 2), f"stft takes 1 or 2 axes, got shape {x.shape}", AssertionError)
    is_real = not (x.dtype.is_complex or (window is not None and window.dtype.is_complex))
    require(is_real or not onesided, "a complex signal has no one-sided spectrum", AssertionError)
    return _stft(
        x,
        window,
        n_fft=n_fft,
        hop=_hop(n_fft // 4 if hop_length is None else hop_length),
        length=n_fft if win_length is None else win_length,
        pad=one_of(pad_mode, ("reflect", "constant"), "pad_mode") if center else None,
        norm="ortho" if normalized else "backward",
        onesided=is_real if onesided is None else bool(onesided),
    )


@kernel
def _istft(
    x: Array,
    window: Array | None,
    *,
    n_fft: int,
    hop: int,
    width: int,
    center: bool,
    norm: str,
    onesided: bool,
    length: int | None,
    real: bool,
) -> Array:
    wanted = n_fft // 2 + 1 if onesided else n_fft
    require(
        x.shape[-2] == wanted, f"expected {wanted} frequencies, got {x.shape[-2]}", AssertionError
    )
    frames = (
        jnp.fft.irfft(x[..., : n_fft // 2 + 1, :], n_fft, -2, norm)
        if real
        else jnp.fft.ifft(x, n_fft, -2, norm)
    )
    weights = _window(window, width, n_fft, x.real.dtype)
    start = n_fft // 2 if center else 0
    kept = slice(start, -start or None if length is None else start + length)
    envelope = _overlapped(jnp.broadcast_to(weights * weights, frames.shape[-2:]), hop)[kept]
    fault(
        jnp.abs(envelope) < 1e-11, "the windows do not overlap everywhere, so there is no inverse"
    )
    return _overlapped(frames * weights, hop)[..., kept] / envelope


@api(method=True)
def istft(
    x: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool = True,
    length: int | None = None,
    return_complex: bool = False,
    name: Name = None,
) -> Tensor:
    """The signal whose `stft` is nearest to `x`."""
    require(x.dtype.is_complex, f"istft takes complex values, got {x.dtype.label}", TypeError)
    require(
        x.ndim in (2, 3) and not (onesided and return_complex),
        "istft takes 2 or 3 axes, and a two-sided spectrum for a complex result",
        AssertionError,
    )
    return _istft(
        x,
        window,
        n_fft=n_fft,
        hop=_hop(n_fft // 4 if hop_length is None else hop_length),
        width=n_fft if win_length is None else win_length,
        center=bool(center),
        norm="ortho" if normalized else "backward",
        onesided=bool(onesided),
        length=length,
        real=not return_complex,
    )


__getattr__ = lazy_attributes(__name__)
