"""The ops behind loss scaling in a Program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ... import tensor as ops
from ..._core.authoring.args import Name
from ..._core.base.hints import Hint
from ..._core.base.namespace import inner_paths
from ..._core.engine.tensor import Tensor


def check_finite_and_unscale(
    x: Sequence[Tensor], scale: Tensor, name: Name = None, float_status: Hint[Any] = None
) -> tuple[list[Tensor], Tensor]:
    """The tensors divided by `scale`, and whether any has a value that is not finite."""
    found = ops.stack([~each.isfinite().all() for each in x]).any().reshape([1])
    return [each / scale.reshape([]).astype(each.dtype) for each in x], found


inner_paths(__name__, "amp_nn")
