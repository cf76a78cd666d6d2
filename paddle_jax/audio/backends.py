"""16-bit PCM WAV files."""

from __future__ import annotations

import os
import wave
from dataclasses import dataclass
from typing import Any

import numpy as np

from paddle_jax._core.authoring.args import one_of
from paddle_jax._core.base.errors import require
from paddle_jax._core.base.files import replacing
from paddle_jax._core.base.namespace import export
from paddle_jax._core.engine.convert import from_host
from paddle_jax._core.engine.tensor import Tensor

_FULL_SCALE = 2**15


@dataclass
class AudioInfo:
    sample_rate: int
    num_samples: int
    num_channels: int
    bits_per_sample: int
    encoding: str


@export
def list_available_backends() -> list[str]:
    return ["wave_backend"]


@export
def get_current_backend() -> str:
    return list_available_backends()[0]


@export
def set_backend(backend_name: str) -> None:
    require(
        backend_name in list_available_backends(),
        f"the only audio backend is wave_backend, not {backend_name}",
        NotImplementedError,
    )


def _opened(file: Any) -> wave.Wave_read:
    try:
        return wave.open(file if hasattr(file, "read") else os.fspath(file), "rb")
    except (wave.Error, EOFError) as error:
        raise NotImplementedError(f"{file} is not a PCM WAV file: {error}") from None


def info(filepath: Any) -> AudioInfo:
    with _opened(filepath) as file:
        return AudioInfo(
            file.getframerate(),
            file.getnframes(),
            file.getnchannels(),
            file.getsampwidth() * 8,
            "PCM_S",
        )


def load(
    filepath: Any,
    frame_offset: int = 0,
    num_frames: int = -1,
    normalize: bool = True,
    channels_first: bool = True,
) -> tuple[Tensor, int]:
    """The samples as float32, scaled to [-1, 1) if `normalize`, and the sample rate."""
    with _opened(filepath) as file:
        require(
            file.getsampwidth() == 2,
            f"{filepath} has {file.getsampwidth() * 8}-bit samples; only 16 bits are read",
            NotImplementedError,
        )
        file.setpos(frame_offset)
        frames = np.frombuffer(
            file.readframes(file.getnframes() if num_frames == -1 else num_frames), np.int16
        ).reshape(-1, file.getnchannels())
        samples = frames.astype(np.float32) / (_FULL_SCALE if normalize else 1)
        return from_host(samples.T if channels_first else samples), file.getframerate()


def save(
    filepath: Any,
    src: Tensor,
    sample_rate: int,
    channels_first: bool = True,
    encoding: str | None = None,
    bits_per_sample: int | None = 16,
) -> None:
    """Write samples that are int16, or floats in [-1, 1]."""
    require(src.ndim == 2, f"src must be 2-D, got {src.shape}", AssertionError)
    one_of(bits_per_sample, (None, 16), "bits_per_sample")
    one_of(encoding, (None, "PCM_S", "PCM_16"), "encoding")
    frames = src.numpy().T if channels_first else src.numpy()
    if frames.dtype != np.int16:
        frames = (frames * _FULL_SCALE).clip(-_FULL_SCALE, _FULL_SCALE - 1).astype(np.int16)
    with replacing(filepath) as target, wave.open(str(target), "wb") as file:
        file.setparams((frames.shape[1], 2, sample_rate, 0, "NONE", ""))
        file.writeframes(frames.tobytes())
