"""Operators on sequences of several lengths, stored one after another.

Paddle keeps the lengths with the tensor, as its "LoD". Here they are an attribute of the operator,
declared as `Input@LOD`. Without them a tensor is one sequence, or a padded batch.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .. import tensor as ops
from .._core.authoring.args import one_of
from .._core.base.errors import require, unsupported
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from .table import op

Lengths = Sequence[int] | None


def pieces(x: Tensor, lengths: Lengths) -> list[Tensor]:
    """The sequences, each as a tensor."""
    if lengths is None:
        return [x]
    require(sum(lengths) == x.shape[0], f"the lengths {lengths} do not add up to {x.shape[0]} rows")
    return [x[end - size : end] for size, end in zip(lengths, np.cumsum(lengths), strict=True)]


def padded(x: Tensor, lengths: Lengths) -> tuple[Tensor, Tensor]:
    """The sequences as a batch, filled up with zeros, and their lengths."""
    parts = pieces(x, lengths)
    sizes = [each.shape[0] for each in parts]
    rows = [F.pad(each, [0, max(sizes) - len(each)] + [0, 0] * (x.ndim - 1)) for each in parts]
    return ops.stack(rows), ops.to_tensor(sizes, "int64")


def unpadded(batch: Tensor, lengths: Sequence[int]) -> Tensor:
    return ops.concat([batch[at, :size] for at, size in enumerate(lengths)])


def _window(x: Tensor, start: int, size: int) -> Tensor:
    """For each step of [..., steps, width], the `size` steps from `start` on, as a last axis."""
    before, after = max(-start, 0), max(start + size - 1, 0)
    filled = F.pad(x, [0, 0] * (x.ndim - 2) + [before, after, 0, 0])
    first = start + before
    return ops.stack([filled[..., first + k : first + k + x.shape[-2], :] for k in range(size)], -1)


@op("* X X@LOD=lengths")
def add_position_encoding(
    x: Tensor, alpha: float = 1.0, beta: float = 1.0, *, lengths: Lengths = None
) -> Tensor:
    half = x.shape[-1] // 2
    steps = np.concatenate([np.arange(size) for size in lengths or [x.shape[-2]]])
    angles = steps[:, None] / (1e4 ** np.linspace(0, 1, half) if half > 1 else 1e4)
    waves = np.concatenate([np.sin(angles), np.cos(angles)], 1)
    return x * alpha + ops.to_tensor(waves * beta, x.dtype)


@op("* X Filter X@LOD=lengths")
def row_conv(x: Tensor, filter: Tensor, *, lengths: Lengths = None) -> Tensor:
    ahead = [_window(each, 0, filter.shape[0]) for each in pieces(x, lengths)]
    return (ops.concat(ahead) * filter.t()).sum(-1)


@op(
    "* X PaddingData Filter X@LOD=lengths contextLength=context_length contextStart=context_start "
    "contextStride=context_stride paddingTrainable=padding_trainable"
)
def sequence_conv(
    x: Tensor,
    padding_data: Hint[Tensor | None] = None,
    filter: Tensor | None = None,
    context_length: int = 3,
    padding_trainable: bool = False,
    context_start: int = 0,
    context_stride: int = 1,
    *,
    lengths: Lengths = None,
) -> Tensor:
    if padding_trainable:
        raise unsupported("sequence_conv(padding_trainable=True)", "it pads with zeros")
    one_of(context_stride, (1,), "context_stride")
    near = ops.concat([_window(each, context_start, context_length) for each in pieces(x, lengths)])
    return near.transpose([0, 2, 1]).flatten(1) @ filter


@op("* X X@LOD=lengths", shown=1)
def sequence_pool(
    x: Tensor,
    is_test: Hint[bool] = False,
    pooltype: str = "AVERAGE",
    pad_value: float = 0.0,
    *,
    lengths: Lengths = None,
) -> Tensor:
    pools = {
        "AVERAGE": lambda rows: rows.mean(0),
        "SUM": lambda rows: rows.sum(0),
        "SQRT": lambda rows: rows.sum(0) / len(rows) ** 0.5,
        "MAX": lambda rows: rows.max(0),
        "FIRST": lambda rows: rows[0],
        "LAST": lambda rows: rows[-1],
    }
    pool, empty = (
        pools[one_of(pooltype, pools, "pooltype")],
        ops.full(x.shape[1:], pad_value, x.dtype),
    )
    return ops.stack([pool(each) if len(each) else empty for each in pieces(x, lengths)])


@op("* X X@LOD=lengths")
def sequence_softmax(x: Tensor, *, lengths: Lengths = None) -> Tensor:
    return ops.concat([F.softmax(each, 0) for each in pieces(x, lengths) if len(each)])


@op("* X Y W X@LOD=x_lengths Y@LOD=y_lengths -> Out Tmp")
def match_matrix_tensor(
    x: Tensor,
    y: Tensor,
    w: Tensor,
    dim_t: Hint[int] = 1,
    *,
    x_lengths: Lengths = None,
    y_lengths: Lengths = None,
) -> tuple[Tensor, Tensor]:
    mapped = ops.einsum("ih,htk->itk", x, w)
    pairs = zip(pieces(mapped, x_lengths), pieces(y, y_lengths), strict=True)
    scores = [ops.einsum("itk,jk->tij", *pair).flatten() for pair in pairs]
    return ops.concat(scores).unsqueeze(1), mapped.reshape([-1, 1])


@op("* X Y")
def im2sequence(
    x: Tensor,
    y: Tensor | None = None,
    kernels: Sequence[int] = (),
    strides: Sequence[int] = (1, 1),
    paddings: Sequence[int] = (0, 0, 0, 0),
    out_stride: Hint[Sequence[int]] = (1, 1),
) -> Tensor:
    if y is not None and x.shape[0] > 1:
        raise unsupported("im2sequence with a size for each image", "crop the images first")
    return (
        F.unfold(x, list(kernels), list(strides), list(paddings)).transpose([0, 2, 1]).flatten(0, 1)
    )
