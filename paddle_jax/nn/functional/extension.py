"""Helpers for sequences and videos."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array, lax

from ... import tensor as ops
from ..._core.authoring.api import api
from ..._core.authoring.args import IntLike, Name
from ..._core.base.dtype import DTypeLike
from ..._core.base.errors import require
from ..._core.base.faults import fault
from ..._core.engine.kernel import kernel
from ..._core.engine.tensor import Tensor
from ...tensor.creation.matrices import diag_embed
from .layout import check_rank, from_last, is_channels_last, to_last

__all__ = ["diag_embed"]


@api
def sequence_mask(
    x: Tensor, maxlen: IntLike | None = None, dtype: DTypeLike = "int64", name: Name = None
) -> Tensor:
    """For each length, that many ones followed by zeros."""
    if maxlen is None or (isinstance(maxlen, int) and maxlen < 0):
        maxlen = x.max() if x.size else 0
    return (ops.arange(maxlen).astype(x.dtype) < x.unsqueeze(-1)).astype(dtype)


@kernel(differentiable=False)
def _gather_tree(ids: Array, parents: Array) -> Array:
    beams = ids.shape[2]
    fault(
        (parents[1:] < 0) | (parents[1:] >= beams),
        f"gather_tree got the parent {{}}, outside [0, {beams})",
        parents[1:],
    )

    def back(beam: Array, step: tuple[Array, Array]) -> tuple[Array, Array]:
        return jnp.take_along_axis(step[1], beam, 1), jnp.take_along_axis(step[0], beam, 1)

    return lax.scan(
        back, lax.broadcasted_iota(parents.dtype, ids.shape[1:], 1), (ids, parents), reverse=True
    )[1]


@api(in_graphs="ids parents: int")
def gather_tree(ids: Tensor, parents: Tensor) -> Tensor:
    """Whole sequences from a beam search's choices, which are [time, batch, beam]."""
    require(
        ids.ndim == parents.ndim == 3,
        f"gather_tree takes 3-D tensors, got shapes {ids.shape} and {parents.shape}",
    )
    return _gather_tree(ids, parents)


@kernel
def _temporal_shift(x: Array, *, frames: int, ratio: float, last: bool) -> Array:
    x = to_last(x, last)
    first, second = int(x.shape[-1] * ratio), int(x.shape[-1] * 2 * ratio)
    video = jnp.pad(
        x.reshape(x.shape[0] // frames, frames, *x.shape[1:]),
        [(0, 0), (1, 1), (0, 0), (0, 0), (0, 0)],
    )
    parts = [
        video[:, :-2, ..., :first],
        video[:, 2:, ..., first:second],
        video[:, 1:-1, ..., second:],
    ]
    return from_last(jnp.concatenate(parts, -1).reshape(x.shape), last)


@api
def temporal_shift(
    x: Tensor, seg_num: int, shift_ratio: float = 0.25, name: Name = None, data_format: str = "NCHW"
) -> Tensor:
    """Take some channels from the frame before, and as many from the frame after."""
    check_rank(x, 2, "temporal_shift")
    require(isinstance(seg_num, int), f"seg_num must be an int, got {seg_num!r}", TypeError)
    require(
        seg_num > 0 and 0 < shift_ratio < 0.5,
        f"temporal_shift needs seg_num > 0 and shift_ratio in (0, 0.5), got {seg_num} and "
        f"{shift_ratio}",
    )
    return _temporal_shift(
        x, frames=seg_num, ratio=shift_ratio, last=is_channels_last(data_format, 2)
    )
