"""Forms of `nonzero`, `masked_select` and `nms` whose shapes do not depend on the data.

Each gives `size` results and a bool vector that tells the real ones from the padding.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from jax import Array

from .._core.base.errors import require
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor
from . import padded_arrays


def _checked(size: Any) -> int:
    require(
        isinstance(size, int | np.integer) and size >= 0,
        f"size must be an int that is not negative, got {size!r}",
    )
    return int(size)


@kernel(name="padded_nonzero", differentiable=False)
def _nonzero(x: Array, *, size: int) -> tuple[Array, Array]:
    return padded_arrays.padded_nonzero(x, size)


@kernel(name="padded_masked_select")
def _masked_select(x: Array, mask: Array, *, size: int, fill: float) -> tuple[Array, Array]:
    return padded_arrays.padded_masked_select(x, mask, size, fill)


@kernel(name="padded_nms", differentiable=False)
def _nms(
    boxes: Array, scores: Array | None, categories: Array | None, *, size: int, threshold: float
) -> tuple[Array, Array]:
    return padded_arrays.padded_nms(boxes, size, threshold, scores, categories)


def padded_nonzero(x: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """The first `size` rows of `nonzero(x)`, padded with zeros, and which of them count."""
    require(x.ndim > 0, "x must have at least one axis")
    return _nonzero(x, size=_checked(size))


def padded_masked_select(
    x: Tensor, mask: Tensor, size: int, fill_value: float = 0
) -> tuple[Tensor, Tensor]:
    """The first `size` elements of `masked_select(x, mask)`, padded, and which of them count."""
    require(mask.dtype.kind == "b", f"mask must be bool, got {mask.dtype}", TypeError)
    return _masked_select(x, mask, size=_checked(size), fill=fill_value)


def padded_nms(
    boxes: Tensor,
    size: int,
    iou_threshold: float = 0.3,
    scores: Tensor | None = None,
    category_idxs: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The first `size` indices of `vision.ops.nms`, padded with zeros, and which of them count.

    A box whose score is -inf is left out, which is how to apply a threshold to the scores.
    """
    require(boxes.shape[1:] == [4], f"boxes must have the shape [n, 4], got {boxes.shape}")
    for name, each in (("scores", scores), ("category_idxs", category_idxs)):
        require(
            each is None or each.shape == boxes.shape[:1], f"{name} needs one entry for each box"
        )
    return _nms(boxes, scores, category_idxs, size=_checked(size), threshold=float(iou_threshold))
