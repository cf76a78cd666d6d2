"""The operators behind `fft` and `signal`."""

from __future__ import annotations

from collections.abc import Sequence

from .. import fft, signal
from .._core.engine.tensor import Tensor
from .table import op, public

public(signal, "frame overlap_add: * X")


@op("* X")
def fft_c2c(x: Tensor, axes: Sequence[int], normalization: str, forward: bool) -> Tensor:
    return (fft.fftn if forward else fft.ifftn)(x, None, axes, normalization)


@op("* X")
def fft_r2c(
    x: Tensor, axes: Sequence[int], normalization: str, forward: bool, onesided: bool
) -> Tensor:
    if not onesided:
        return fft_c2c(x, axes, normalization, forward)
    return (fft.rfftn if forward else fft.ihfftn)(x, None, axes, normalization)


@op("* X")
def fft_c2r(
    x: Tensor, axes: Sequence[int], normalization: str, forward: bool, last_dim_size: int = 0
) -> Tensor:
    sizes = [*(x.shape[each] for each in axes[:-1]), last_dim_size] if last_dim_size else None
    return (fft.hfftn if forward else fft.irfftn)(x, sizes, axes, normalization)


@op("* X Window")
def stft(
    x: Tensor,
    window: Tensor,
    n_fft: int,
    hop_length: int,
    normalized: bool = False,
    onesided: bool = True,
) -> Tensor:
    return signal.stft(x, n_fft, hop_length, None, window, False, "reflect", normalized, onesided)
