"""Optimizers that scale each element by running moments of its gradient."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.tensor import Tensor
from ..nn.functional.sparse_gradient import gradient_rows
from . import rules
from .optimizer import Clip, Decay, Optimizer, Parameters, Rate
from .slots import Slot

Beta = float | Tensor


class _WithMoments(Optimizer):
    _hyper_names: tuple[str, ...] = ("beta1", "beta2", "epsilon")
    _moment1_acc_str, _moment2_acc_str, _moment2_acc_max_str = "moment1", "moment2", "moment2_max"
    _beta1_pow_acc_str, _beta2_pow_acc_str = "beta1_pow_acc", "beta2_pow_acc"

    def _set_betas(self, beta1: Beta, beta2: Beta, epsilon: Beta) -> None:
        for name, beta in (("beta1", beta1), ("beta2", beta2)):
            require(
                isinstance(beta, Tensor) or 0 <= beta < 1,
                f"{name} must be in [0, 1), got {beta}",
                ValueError,
            )
        require(
            isinstance(epsilon, Tensor) or epsilon >= 0,
            f"epsilon must not be negative, got {epsilon}",
            ValueError,
        )
        self._beta1, self._beta2, self._epsilon = beta1, beta2, epsilon

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        dtype = "float32" if self._is_dtype_fp16_or_bf16(parameter.dtype) else None
        beta1, beta2 = self._option("beta1", parameter), self._option("beta2", parameter)
        return (
            Slot("moment1", 0, None, dtype),
            Slot("moment2", 0, None, dtype),
            # Paddle starts the powers from the default rates when those are tensors.
            Slot("beta1_pow_acc", 0.9 if isinstance(beta1, Tensor) else beta1, [1], dtype),
            Slot(
                "beta2_pow_acc",
                0.999 if isinstance(beta2, Tensor) else beta2,
                [1],
                dtype,
            ),
        )


@export
class Adam(_WithMoments):
    """All parameters are updated by one kernel, whatever `use_multi_tensor` says."""

    _rule = staticmethod(rules.adam)
    _has_sparse_cpu_kernel = True

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: Beta = 0.9,
        beta2: Beta = 0.999,
        epsilon: Beta = 1e-08,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        use_multi_tensor: bool = False,
        amsgrad: bool = False,
        name: str | None = None,
    ) -> None:
        self._set_betas(beta1, beta2, epsilon)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._lazy_mode, self._multi_precision, self._amsgrad = lazy_mode, multi_precision, amsgrad
        self._use_multi_tensor = use_multi_tensor

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        slots = super()._slots(parameter)
        return (*slots, slots[1]._replace(name="moment2_max")) if self._amsgrad else slots

    def _for_sparse_gradient(
        self, parameter: Tensor, group: Mapping[str, Any]
    ) -> tuple[dict[str, Any], list[Tensor]]:
        sparse = rules.Sparse(
            lazy=self._skips_absent_rows(group),
            as_on_cpu=self._has_sparse_cpu_kernel and parameter.place.is_cpu_place(),
        )
        return {"sparse": sparse}, [gradient_rows(parameter)]

    def _skips_absent_rows(self, group: Mapping[str, Any]) -> bool:
        return bool(group.get("lazy_mode", self._lazy_mode))


@export
class AdamW(Adam):
    """Adam with weight decay that is apart from the gradient."""

    _has_sparse_cpu_kernel = False

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: Beta = 0.9,
        beta2: Beta = 0.999,
        epsilon: Beta = 1e-08,
        parameters: Parameters = None,
        weight_decay: float | Tensor = 0.01,
        use_lowprecision_moment: bool = False,
        lr_ratio: Callable[[Tensor], float] | None = None,
        apply_decay_param_fun: Callable[[str], bool] | None = None,
        grad_clip: Clip = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        amsgrad: bool = False,
        name: str | None = None,
    ) -> None:
        require(
            isinstance(weight_decay, int | float | Tensor),
            f"weight_decay must be a number or a Tensor, got {type(weight_decay).__name__}",
            TypeError,
        )
        super().__init__(
            learning_rate,
            beta1,
            beta2,
            epsilon,
            parameters,
            None,
            grad_clip,
            lazy_mode,
            multi_precision,
            False,
            amsgrad,
            name,
        )
        self._weight_decay, self._lr_ratio, self._apply_decay_param_fun = (
            weight_decay,
            lr_ratio,
            apply_decay_param_fun,
        )
        self._use_lowprecision_moment = use_lowprecision_moment

    def _adopt(self, parameter: Any, group: dict[str, Any]) -> None:
        parameter.optimize_attr = {"learning_rate": group.get("learning_rate", 1.0)}

    def _multiplier(self, parameter: Tensor) -> float:
        return super()._multiplier(parameter) * (
            float(self._lr_ratio(parameter)) if self._lr_ratio else 1.0
        )

    def _held(self, parameter: Tensor) -> list[Tensor]:
        if self._use_lowprecision_moment and self._is_dtype_fp16_or_bf16(parameter.dtype):
            owner = (
                self._create_master_weight(parameter) if self._has_master(parameter) else parameter
            )
            for name in ("moment1", "moment2"):
                self._add_accumulator(name, owner, parameter.dtype)
        return super()._held(parameter)

    def _hyper(
        self, parameter: Tensor, shared: dict[str, Any], group: Mapping[str, Any]
    ) -> dict[str, Any]:
        decays = self._apply_decay_param_fun is None or self._apply_decay_param_fun(parameter.name)
        decay = float(group.get("weight_decay", self._weight_decay)) if decays else 0.0
        return {**shared, "decay": decay}


@export
class Adamax(_WithMoments):
    _rule = staticmethod(rules.adamax)

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: Beta = 0.9,
        beta2: Beta = 0.999,
        epsilon: Beta = 1e-08,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        self._set_betas(beta1, beta2, epsilon)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return (
            Slot("moment"),
            Slot("inf_norm"),
            Slot("beta1_pow_acc", float(self._option("beta1", parameter)), [1]),
        )


@export
class Lamb(_WithMoments):
    _rule = staticmethod(rules.lamb)
    _hyper_names = (*_WithMoments._hyper_names, "always_adapt")

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        lamb_weight_decay: float = 0.01,
        beta1: Beta = 0.9,
        beta2: Beta = 0.999,
        epsilon: Beta = 1e-06,
        parameters: Parameters = None,
        grad_clip: Clip = None,
        exclude_from_weight_decay_fn: Callable[[Tensor], bool] | None = None,
        multi_precision: bool = False,
        always_adapt: bool = False,
        name: str | None = None,
    ) -> None:
        self._set_betas(beta1, beta2, epsilon)
        super().__init__(learning_rate, parameters, None, grad_clip, name)
        self._lamb_weight_decay, self._exclude_from_weight_decay_fn = (
            lamb_weight_decay,
            exclude_from_weight_decay_fn,
        )
        self._multi_precision, self._always_adapt = multi_precision, always_adapt

    def _hyper(
        self, parameter: Tensor, shared: dict[str, Any], group: Mapping[str, Any]
    ) -> dict[str, Any]:
        excluded = (
            self._exclude_from_weight_decay_fn is not None
            and self._exclude_from_weight_decay_fn(parameter)
        )
        return {
            **shared,
            "decay": 0.0 if excluded else group.get("lamb_weight_decay", self._lamb_weight_decay),
        }


@export
class NAdam(_WithMoments):
    _rule = staticmethod(rules.nadam)
    _hyper_names = (*_WithMoments._hyper_names, "momentum_decay")

    def __init__(
        self,
        learning_rate: Rate = 0.002,
        beta1: Beta = 0.9,
        beta2: Beta = 0.999,
        epsilon: Beta = 1e-08,
        momentum_decay: float = 0.004,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        self._set_betas(beta1, beta2, epsilon)
        is_negative = isinstance(learning_rate, int | float) and learning_rate < 0
        require(not is_negative, f"learning_rate cannot be {learning_rate}", ValueError)
        require(
            momentum_decay >= 0,
            f"momentum_decay must not be negative, got {momentum_decay}",
            ValueError,
        )
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._momentum_decay = momentum_decay

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return (
            Slot("momentum_decay_pow", 1),
            Slot("beta2_pow", 1),
            Slot("mu_product", 1),
            Slot("moment1"),
            Slot("moment2"),
        )


@export
class RAdam(_WithMoments):
    _rule = staticmethod(rules.radam)

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: Beta = 0.9,
        beta2: Beta = 0.999,
        epsilon: Beta = 1e-08,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        self._set_betas(beta1, beta2, epsilon)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return (
            Slot("beta1_pow", 1),
            Slot("beta2_pow", 1),
            Slot("rho", 1),
            Slot("moment1"),
            Slot("moment2"),
        )


@export
class Adagrad(Optimizer):
    _rule = staticmethod(rules.adagrad)
    _hyper_names = ("epsilon",)

    def __init__(
        self,
        learning_rate: Rate,
        epsilon: float = 1e-06,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
        initial_accumulator_value: float = 0.0,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._epsilon, self.initial_accumulator_value = epsilon, initial_accumulator_value

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return (Slot("moment", self.initial_accumulator_value),)


@export
class Adadelta(Optimizer):
    _rule = staticmethod(rules.adadelta)
    _hyper_names = ("rho", "epsilon")

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        epsilon: float = 1e-06,
        rho: float = 0.95,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        require(None not in (epsilon, rho), "epsilon and rho must be set", ValueError)
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._epsilon, self._rho = epsilon, rho

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return Slot("_avg_squared_grad"), Slot("_avg_squared_update")


@export
class RMSProp(Optimizer):
    _rule = staticmethod(rules.rmsprop)
    _hyper_names = ("rho", "epsilon", "momentum", "centered")

    def __init__(
        self,
        learning_rate: Rate,
        rho: float = 0.95,
        epsilon: float = 1e-06,
        momentum: float = 0.0,
        centered: bool = False,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        for label, value in (("rho", rho), ("epsilon", epsilon), ("momentum", momentum)):
            require(
                value is not None and value >= 0,
                f"{label} must be at least 0, got {value}",
                ValueError,
            )
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._rho, self._epsilon, self._momentum, self._centered = rho, epsilon, momentum, centered

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return Slot("momentum"), Slot("mean_square"), Slot("mean_grad")
