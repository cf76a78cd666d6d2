"""Activations as layers."""

from __future__ import annotations

from typing import Any

from ..._core.authoring.args import Name
from ..._core.base.dtype import DTypeLike
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.base.place import PlaceLike
from ..._core.engine.tensor import Tensor
from .. import functional as F
from ..initializer.fixed import Constant
from .layers import Layer
from .wrapping import function_layer

CELU = function_layer("CELU", F.celu)
ELU = function_layer("ELU", F.elu)
GELU = function_layer("GELU", F.gelu)
GLU = function_layer("GLU", F.glu)
Hardshrink = function_layer("Hardshrink", F.hardshrink, alias={"lambd": "threshold"})
Hardsigmoid = function_layer("Hardsigmoid", F.hardsigmoid, "name")
Hardswish = function_layer("Hardswish", F.hardswish)
Hardtanh = function_layer("Hardtanh", F.hardtanh, alias={"min_val": "min", "max_val": "max"})
LeakyReLU = function_layer("LeakyReLU", F.leaky_relu)
LogSigmoid = function_layer("LogSigmoid", F.log_sigmoid)
LogSoftmax = function_layer("LogSoftmax", F.log_softmax, "axis name")
Maxout = function_layer("Maxout", F.maxout)
Mish = function_layer("Mish", F.mish)
RReLU = function_layer("RReLU", F.rrelu)
ReLU = function_layer("ReLU", F.relu)
ReLU6 = function_layer("ReLU6", F.relu6)
SELU = function_layer("SELU", F.selu)
Sigmoid = function_layer("Sigmoid", F.sigmoid)
Silu = function_layer("Silu", F.silu, also="SiLU")
Softmax = function_layer("Softmax", F.softmax, "axis name")
Softplus = function_layer("Softplus", F.softplus)
Softshrink = function_layer("Softshrink", F.softshrink, alias={"lambd": "threshold"})
Softsign = function_layer("Softsign", F.softsign)
Swish = function_layer("Swish", F.swish)
Tanh = function_layer("Tanh", F.tanh)
Tanhshrink = function_layer("Tanhshrink", F.tanhshrink)
ThresholdedReLU = function_layer("ThresholdedReLU", F.thresholded_relu)


@export
class Softmax2D(Layer):
    """A softmax over the channels of images."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__()
        self._name = name

    def extra_repr(self) -> str:
        return f"name={self._name}" if self._name else ""

    def forward(self, x: Tensor) -> Tensor:
        require(
            x.ndim in (3, 4),
            f"Softmax2D takes a 3-D or 4-D tensor, got shape {x.shape}",
            AssertionError,
        )
        return F.softmax(x, -3)


@export
class PReLU(Layer):
    """A leaky ReLU with one learnt slope, or one for each channel."""

    def __init__(
        self,
        num_parameters: int = 1,
        init: float = 0.25,
        weight_attr: Any = None,
        data_format: str = "NCHW",
        name: Name = None,
        *,
        device: PlaceLike | None = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__()
        self._num_parameters, self._init, self._data_format = num_parameters, init, data_format
        self._weight = self.create_parameter(
            [num_parameters], weight_attr, dtype, False, Constant(init), device
        )

    def forward(self, x: Tensor) -> Tensor:
        return F.prelu(x, self._weight, self._data_format)

    def extra_repr(self) -> str:
        return (
            f"num_parameters={self._num_parameters}, data_format={self._data_format}, "
            f"init={self._init}, dtype={self._dtype}"
        )
