"""Batch normalisation with the statistics of all ranks."""

from __future__ import annotations

from typing import Any

from .. import tensor as ops
from .._core.engine.state import tracking
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_state
from ..nn.functional import formulas
from ..nn.functional.namespaces import TENSORS
from .communication.group import _get_global_group
from .communication.primitives import reduced
from .fleet.layers.mpu.exchanges import _c_identity, _mp_allreduce


def normalize(layer: Any, x: Tensor) -> Tensor:
    group = _get_global_group()
    channels = x.ndim - 1 if layer._data_format.endswith("C") else 1
    axes = [axis for axis in range(x.ndim) if axis != channels]
    shape = [-1 if axis == channels else 1 for axis in range(x.ndim)]
    wide = x.astype(layer._mean.dtype)
    [count] = reduced([ops.full([], x.size // x.shape[channels], wide.dtype)], group)

    def mean_of(values: Tensor, axes: list[int]) -> Tensor:
        # Every rank uses the sum, so the gradient is summed as well.
        total = _mp_allreduce(values.sum(axes, keepdim=True), group=group)
        return _c_identity(total, group) / count

    y, mean, variance, _ = formulas.standardize(
        TENSORS._replace(mean=mean_of), wide, axes, layer._epsilon
    )
    with tracking(False):
        for old, now in ((layer._mean, mean), (layer._variance, variance)):
            set_state(old, old * layer._momentum + now.flatten() * (1 - layer._momentum))
    return formulas.affine(y, layer.weight, layer.bias, shape).astype(x.dtype)
