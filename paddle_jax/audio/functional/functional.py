"""The mel scale, its filters, and decibels."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from paddle_jax import tensor as ops
from paddle_jax._core.authoring.args import one_of
from paddle_jax._core.base.dtype import DTypeLike, as_dtype
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.namespace import export
from paddle_jax._core.engine.convert import from_host
from paddle_jax._core.engine.tensor import Tensor
from paddle_jax.nn import functional as F

# Slaney's scale is linear up to 1000 Hz, which is 15 mels, and logarithmic beyond.
_HZ_PER_MEL, _KNEE_HZ, _KNEE_MEL, _LOG_STEP = 200 / 3, 1000.0, 15.0, math.log(6.4) / 27


@export
def hz_to_mel(freq: Any, htk: bool = False) -> Any:
    if not isinstance(freq, Tensor):
        return float(hz_to_mel(from_host(np.float64(freq)), htk))
    if htk:
        return 2595 * ops.log10(1 + freq / 700)
    return ops.where(
        freq > _KNEE_HZ,
        _KNEE_MEL + ops.log(freq / _KNEE_HZ + 1e-10) / _LOG_STEP,
        freq / _HZ_PER_MEL,
    )


@export
def mel_to_hz(mel: Any, htk: bool = False) -> Any:
    if not isinstance(mel, Tensor):
        return float(mel_to_hz(from_host(np.float64(mel)), htk))
    if htk:
        return 700 * (10.0 ** (mel / 2595) - 1)
    return ops.where(
        mel > _KNEE_MEL, _KNEE_HZ * ops.exp(_LOG_STEP * (mel - _KNEE_MEL)), mel * _HZ_PER_MEL
    )


@export
def mel_frequencies(
    n_mels: int = 64,
    f_min: float = 0.0,
    f_max: float = 11025.0,
    htk: bool = False,
    dtype: DTypeLike = "float32",
) -> Tensor:
    """Frequencies in Hz that are evenly spaced in mels."""
    return mel_to_hz(ops.linspace(hz_to_mel(f_min, htk), hz_to_mel(f_max, htk), n_mels, dtype), htk)


@export
def fft_frequencies(sr: int, n_fft: int, dtype: DTypeLike = "float32") -> Tensor:
    return ops.linspace(0, sr / 2, 1 + n_fft // 2, dtype)


@export
def compute_fbank_matrix(
    sr: int,
    n_fft: int,
    n_mels: int = 64,
    f_min: float = 0.0,
    f_max: float | None = None,
    htk: bool = False,
    norm: Any = "slaney",
    dtype: DTypeLike = "float32",
) -> Tensor:
    """Triangular mel filters, of shape [n_mels, n_fft // 2 + 1]."""
    knots = mel_frequencies(
        n_mels + 2, f_min, sr / 2 if f_max is None else f_max, htk, dtype
    ).unsqueeze(1)
    low, middle, high, bins = knots[:-2], knots[1:-1], knots[2:], fft_frequencies(sr, n_fft, dtype)
    weights = ops.minimum((bins - low) / (middle - low), (high - bins) / (high - middle)).clip(
        min=0
    )
    if norm == "slaney":
        return weights * 2 / (high - low)
    return F.normalize(weights, norm, -1) if isinstance(norm, int | float) else weights


@export
def power_to_db(
    spect: Tensor, ref_value: float = 1.0, amin: float = 1e-10, top_db: float | None = 80.0
) -> Tensor:
    require(
        amin > 0 and ref_value > 0 and (top_db or 0) >= 0,
        "amin and ref_value must be positive, and top_db not negative",
    )
    level = 10 * ops.log10(spect.clip(min=amin)) - 10 * math.log10(max(ref_value, amin))
    return level if top_db is None else ops.maximum(level, level.max() - top_db)


@export
def create_dct(
    n_mfcc: int, n_mels: int, norm: str | None = "ortho", dtype: DTypeLike = "float32"
) -> Tensor:
    """The DCT-II matrix, of shape [n_mels, n_mfcc]."""
    basis = np.cos(np.pi / n_mels * np.outer(np.arange(n_mels) + 0.5, np.arange(n_mfcc)))
    scale = (
        np.sqrt(np.where(np.arange(n_mfcc), 2, 1) / n_mels)
        if one_of(norm, ("ortho", None), "norm")
        else 2
    )
    return from_host(basis * scale, as_dtype(dtype))
