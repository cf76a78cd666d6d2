"""Optimizers that follow the gradient, or its sign."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from . import rules
from .optimizer import Clip, Decay, Optimizer, Parameters, Rate
from .slots import Slot


@export
class SGD(Optimizer):
    _rule = staticmethod(rules.sgd)

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._multi_precision = multi_precision

    def _skips_absent_rows(self, group: Mapping[str, Any]) -> bool:
        return True


@export
class Momentum(Optimizer):
    """All parameters are updated by one kernel, whatever `use_multi_tensor` says."""

    _rule = staticmethod(rules.momentum)
    _hyper_names = ("momentum", "use_nesterov")
    _velocity_acc_str = "velocity"

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        momentum: float = 0.9,
        parameters: Parameters = None,
        use_nesterov: bool = False,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        multi_precision: bool = False,
        rescale_grad: float = 1.0,
        use_multi_tensor: bool = False,
        name: str | None = None,
    ) -> None:
        require(momentum is not None, "momentum is not set", ValueError)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._momentum, self._use_nesterov, self._rescale_grad = (
            momentum,
            bool(use_nesterov),
            rescale_grad,
        )
        self._multi_precision, self._use_multi_tensor = multi_precision, use_multi_tensor

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return (Slot("velocity"),)


@export
class ASGD(Optimizer):
    """Follows the mean of the last `batch_num` gradients."""

    _rule = staticmethod(rules.asgd)

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        batch_num: int = 1,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        require(
            batch_num is not None and batch_num > 0,
            f"batch_num must be positive, got {batch_num}",
            ValueError,
        )
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._n, self._multi_precision = batch_num, multi_precision

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return Slot("d"), Slot("y", 0, [self._n, *parameter.shape]), Slot("m", 0, [1], "int64")


@export
class Rprop(Optimizer):
    """Each element has its own rate, which grows while its gradient keeps its sign."""

    _rule = staticmethod(rules.rprop)
    _hyper_names = ("learning_rate_range", "etas")

    def __init__(
        self,
        learning_rate: float = 0.001,
        learning_rate_range: tuple[float, float] = (1e-05, 50),
        parameters: Parameters = None,
        etas: tuple[float, float] = (0.5, 1.2),
        grad_clip: Clip = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, None, grad_clip, name)
        require(
            0 < learning_rate_range[0] <= learning_rate <= learning_rate_range[1],
            f"learning_rate {learning_rate} must be positive and within {learning_rate_range}",
            ValueError,
        )
        require(
            0 < etas[0] < 1 < etas[1],
            f"etas must satisfy 0 < etas[0] < 1 < etas[1], got {etas}",
            ValueError,
        )
        self._learning_rate_range, self._etas, self._multi_precision = (
            tuple(learning_rate_range),
            tuple(etas),
            multi_precision,
        )

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return Slot("prevs"), Slot("learning_rates", self.get_lr())
