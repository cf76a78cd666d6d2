"""What all initializers share."""

from __future__ import annotations

import math
import re
from typing import Any

from ..._core.authoring.args import one_of
from ..._core.base.dtype import DType
from ..._core.base.errors import require
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.engine.state import tracking
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state
from ...framework.parameter import settings


@export
class Initializer:
    """Gives a parameter its first value. A subclass defines `values`, or `forward` to write."""

    def values(self, shape: tuple[int, ...], dtype: DType) -> Tensor:
        raise NotImplementedError

    def forward(self, param: Tensor, block: Hint[Any] = None) -> None:
        with tracking(False):
            set_state(param, self.values(tuple(param.shape), param.dtype))

    def __call__(self, param: Tensor, block: Any = None) -> None:
        self.forward(param, block)

    def _compute_fans(self, var: Tensor) -> tuple[int, int]:
        return fans(tuple(var.shape))


def fans(shape: tuple[int, ...]) -> tuple[int, int]:
    """Inputs and outputs per unit. A matrix is [in, out], and a filter [out, in, ...]."""
    if len(shape) <= 2:
        return (shape[0], shape[-1]) if shape else (1, 1)
    field = math.prod(shape[2:])
    return shape[1] * field, shape[0] * field


@export
def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor that keeps the variance of a signal through an activation."""
    require(
        param is None or isinstance(param, int | float),
        f"param must be a number, got {param!r}",
        AssertionError,
    )
    if re.fullmatch(r"sigmoid|linear|conv[123]d(_transpose)?|conv_transpose[123]d", nonlinearity):
        return 1
    slope = 0.01 if param is None else param
    gains = {
        "tanh": 5 / 3,
        "relu": math.sqrt(2),
        "leaky_relu": math.sqrt(2 / (1 + slope**2)),
        "selu": 3 / 4,
    }
    return gains[one_of(nonlinearity, gains, "nonlinearity")]


@export
def set_global_initializer(
    weight_init: Initializer | None, bias_init: Initializer | None = None
) -> None:
    """Replace the layers' default initializers. None restores them."""
    for each in (weight_init, bias_init):
        require(
            each is None or isinstance(each, Initializer),
            f"{each!r} is not an initializer",
            TypeError,
        )
    settings.weight_initializer, settings.bias_initializer = weight_init, bias_init
