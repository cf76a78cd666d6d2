"""Batch normalisation with the statistics of all ranks."""

from __future__ import annotations

from typing import Any

from .. import tensor as ops
from .._core.engine.state import tracking
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_state
from .communication.group import _get_global_group
from .communication.primitives import reduced
from .fleet.layers.mpu.mp_ops import _c_identity, _mp_allreduce


def normalize(layer: Any, x: Tensor) -> Tensor:
    group = _get_global_group()
    channels = x.ndim - 1 if layer._data_format.endswith("C") else 1
    axes = [axis for axis in range(x.ndim) if axis != channels]
    shape = [-1 if axis == channels else 1 for axis in range(x.ndim)]
    wide = x.astype(layer._mean.dtype)
    [count] = reduced([ops.full([], x.size // x.shape[channels], wide.dtype)], group)

    def mean_of(values: Tensor) -> Tensor:
        # Every rank uses the sum, so the gradient is summed as well.
        return _c_identity(_mp_allreduce(values.sum(axes), group=group), group) / count

    mean = mean_of(wide)
    centred = wide - mean.reshape(shape)
    variance = mean_of(centred.square())
    with tracking(False):
        for running_value, now in ((layer._mean, mean), (layer._variance, variance)):
            set_state(running_value, running_value * layer._momentum + now * (1 - layer._momentum))
    y = centred * (variance + layer._epsilon).rsqrt().reshape(shape)
    y = y if layer.weight is None else y * layer.weight.reshape(shape)
    return (y if layer.bias is None else y + layer.bias.reshape(shape)).astype(x.dtype)
