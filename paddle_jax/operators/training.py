"""Single steps of optimizers and of loss scaling, with their state passed explicitly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from .. import tensor as ops
from .._core.authoring.args import as_number
from .._core.base.hints import Hint
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor
from ..optimizer import rules
from .table import op

Optional = Tensor | None


def _master(param: Tensor, master_param: Optional) -> Tensor:
    if master_param is not None:
        return master_param
    return param if param.element_size() > 2 else param.astype("float32")


@kernel(name="optimizer_rule", differentiable=False)
def _by_rule(
    p: Array,
    *operands: Array,
    rule: Callable[..., rules.Updated],
    numbers: tuple[str, ...] = (),
    **keywords: Any,
) -> list[Array]:
    """The new `p` and slots, in its dtype.

    The operands are the gradient, the rate, the keywords that `numbers` names, and the slots.
    """
    g, rate, *rest = (jnp.asarray(each, p.dtype) for each in operands)
    keywords |= {name: each.reshape(()) for name, each in zip(numbers, rest, strict=False)}
    new, slots = rule(p, g, rate.reshape(()), rest[len(numbers) :], **keywords)
    return [new, *slots]


@op("* Param LearningRate Grad MasterParam -> ParamOut MasterParamOut", writes="param master_param")
def sgd(
    param: Tensor,
    learning_rate: Tensor,
    grad: Tensor,
    master_param: Optional = None,
    multi_precision: Hint[bool] = False,
) -> tuple[Tensor, ...]:
    [new] = _by_rule(_master(param, master_param), grad, learning_rate, rule=rules.sgd)
    return new.astype(param.dtype), new


@op(
    "* Param Grad Velocity LearningRate MasterParam -> ParamOut VelocityOut MasterParamOut",
    writes="param velocity master_param",
)
def momentum(
    param: Tensor,
    grad: Tensor,
    velocity: Tensor,
    learning_rate: Tensor,
    master_param: Optional = None,
    mu: float = 0.9,
    use_nesterov: bool = False,
    regularization_method: str = "",
    regularization_coeff: float = 0.0,
    multi_precision: Hint[bool] = False,
    rescale_grad: float = 1.0,
) -> tuple[Tensor, ...]:
    old = _master(param, master_param)
    grad = grad.astype(old.dtype) * rescale_grad + old * (
        regularization_coeff * (regularization_method == "l2_decay")
    )
    new, speed = _by_rule(
        old,
        grad,
        learning_rate,
        velocity,
        rule=rules.momentum,
        momentum=mu,
        use_nesterov=use_nesterov,
    )
    return new.astype(param.dtype), speed.astype(velocity.dtype), new


@op(
    "* Param Grad Moment LearningRate MasterParam -> ParamOut MomentOut MasterParamOut",
    writes="param moment master_param",
)
def adagrad(
    param: Tensor,
    grad: Tensor,
    moment: Tensor,
    learning_rate: Tensor,
    master_param: Optional = None,
    epsilon: float = 1e-6,
    multi_precision: Hint[bool] = False,
) -> tuple[Tensor, ...]:
    new, total = _by_rule(
        _master(param, master_param),
        grad,
        learning_rate,
        moment,
        rule=rules.adagrad,
        epsilon=epsilon,
    )
    return new.astype(param.dtype), total.astype(moment.dtype), new


_ADAM = """* Param Grad LearningRate Moment1 Moment2 Moment2Max Beta1Pow Beta2Pow
    MasterParam SkipUpdate
    Beta1Tensor Beta2Tensor EpsilonTensor
    -> ParamOut Moment1Out Moment2Out Moment2MaxOut Beta1PowOut Beta2PowOut MasterParamOut"""
_ADAM_STATE = "param moment1 moment2 moment2_max beta1_pow beta2_pow master_param"


@op(_ADAM, writes=_ADAM_STATE)
def adamw(
    param: Tensor,
    grad: Tensor,
    learning_rate: Tensor,
    moment1: Tensor,
    moment2: Tensor,
    moment2_max: Any = None,
    beta1_pow: Any = None,
    beta2_pow: Any = None,
    master_param: Optional = None,
    skip_update: Optional = None,
    beta1: Any = 0.9,
    beta2: Any = 0.999,
    epsilon: Any = 1e-8,
    lr_ratio: float = 1.0,
    coeff: float = 0.01,
    with_decay: bool = False,
    lazy_mode: Hint[bool] = False,
    min_row_size_to_use_multithread: Hint[int] = 1000,
    multi_precision: Hint[bool] = False,
    use_global_beta_pow: bool = False,
    amsgrad: bool = False,
) -> tuple[Any, ...]:
    old = _master(param, master_param)
    rate, b1, b2, eps, pow1, pow2 = (
        ops.full([], each, old.dtype)
        for each in (learning_rate, beta1, beta2, epsilon, beta1_pow, beta2_pow)
    )
    powers = pow1.reshape([1]), pow2.reshape([1])
    slots = moment1, moment2, *powers, *([moment2_max] if amsgrad else [])
    new, first, second, *after = _by_rule(
        old,
        grad,
        rate * lr_ratio,
        b1,
        b2,
        eps,
        *slots,
        rule=rules.adam,
        numbers=("beta1", "beta2", "epsilon"),
        decay=coeff * with_decay,
    )
    peak = after[2] if amsgrad else second
    if not use_global_beta_pow:
        powers = after[0], after[1]
    before = param, moment1, moment2, moment2_max, beta1_pow, beta2_pow, old
    skip = ops.full([], False if skip_update is None else skip_update, "bool")
    return tuple(
        None if was is None else ops.where(skip, was, now.astype(was.dtype).reshape(was.shape))
        for was, now in zip(before, (new, first, second, peak, *powers, new), strict=True)
    )


@op(_ADAM, writes=_ADAM_STATE)
def adam(
    param: Tensor,
    grad: Tensor,
    learning_rate: Tensor,
    moment1: Tensor,
    moment2: Tensor,
    moment2_max: Optional = None,
    beta1_pow: Optional = None,
    beta2_pow: Optional = None,
    master_param: Optional = None,
    skip_update: Optional = None,
    beta1: Any = 0.9,
    beta2: Any = 0.999,
    epsilon: Any = 1e-8,
    lazy_mode: Hint[bool] = False,
    min_row_size_to_use_multithread: Hint[int] = 1000,
    multi_precision: Hint[bool] = False,
    use_global_beta_pow: bool = False,
    amsgrad: bool = False,
) -> tuple[Any, ...]:
    return adamw(
        param,
        grad,
        learning_rate,
        moment1,
        moment2,
        moment2_max,
        beta1_pow,
        beta2_pow,
        master_param,
        skip_update,
        beta1,
        beta2,
        epsilon,
        use_global_beta_pow=use_global_beta_pow,
        amsgrad=amsgrad,
    )


@op("* X Scale -> Out FoundInfinite", writes="x")
def check_finite_and_unscale(x: Sequence[Tensor], scale: Tensor) -> tuple[list[Tensor], Tensor]:
    found = ~ops.stack([each.isfinite().all() for each in x]).all(keepdim=True)
    return [(each.astype(scale.dtype) / as_number(scale)).astype(each.dtype) for each in x], found


@op(
    "* X FoundInfinite PrevLossScaling InGoodSteps InBadSteps StopUpdate=stop_update -> Out "
    "LossScaling OutGoodSteps OutBadSteps",
    writes="x prev_loss_scaling in_good_steps in_bad_steps",
)
def update_loss_scaling(
    x: Sequence[Tensor],
    found_infinite: Tensor,
    prev_loss_scaling: Tensor,
    in_good_steps: Tensor,
    in_bad_steps: Tensor,
    incr_every_n_steps: int,
    decr_every_n_nan_or_inf: int,
    incr_ratio: float,
    decr_ratio: float,
    stop_update: Any = False,
) -> tuple[Any, ...]:
    found, stop = as_number(found_infinite), ops.full([], stop_update, "bool")
    good, bad = ops.where(found, 0, in_good_steps + 1), ops.where(found, in_bad_steps + 1, 0)
    grown = prev_loss_scaling * incr_ratio
    scaling = ops.where((good == incr_every_n_steps) & grown.isfinite(), grown, prev_loss_scaling)
    scaling = ops.where(
        bad == decr_every_n_nan_or_inf, (prev_loss_scaling * decr_ratio).clip(min=1), scaling
    )
    states = zip(
        (prev_loss_scaling, in_good_steps, in_bad_steps),
        (scaling, good % incr_every_n_steps, bad % decr_every_n_nan_or_inf),
        strict=True,
    )
    return [ops.where(found, ops.zeros_like(each), each) for each in x], *(
        ops.where(stop, old, new.astype(old.dtype)) for old, new in states
    )
