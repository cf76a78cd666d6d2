"""Single steps of optimizers, with their state passed explicitly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from .. import tensor as ops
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
    keywords |= {name: each.squeeze() for name, each in zip(numbers, rest, strict=False)}
    new, slots = rule(p, g, rate.reshape(()), rest[len(numbers) :], **keywords)
    return [new, *slots]


def _unless(skip: Optional, before: Sequence[Any], after: Sequence[Tensor]) -> tuple[Any, ...]:
    """The new states in the dtypes and shapes of the old ones; or, on `skip`, the old ones."""
    flag = ops.full([], False if skip is None else skip, "bool")
    return tuple(
        None if was is None else ops.where(flag, was, now.astype(was.dtype).reshape(was.shape))
        for was, now in zip(before, after, strict=True)
    )


def stepped(
    rule: Callable[..., rules.Updated],
    weights: tuple[Tensor, Optional],
    grad: Tensor,
    rate: Any,
    slots: Sequence[Tensor],
    skip: Optional = None,
    **keywords: Any,
) -> tuple[Tensor, ...]:
    """The parameter, the slots and the master weight after one step."""
    old = _master(*weights)
    numbers = {name: each for name, each in keywords.items() if isinstance(each, Tensor)}
    plain = {name: each for name, each in keywords.items() if name not in numbers}
    operands = grad, rate, *numbers.values(), *slots
    new, *after = _by_rule(old, *operands, rule=rule, numbers=tuple(numbers), **plain)
    return _unless(skip, (weights[0], *slots, weights[1]), (new, *after, new))


@op("* Param LearningRate Grad MasterParam -> ParamOut MasterParamOut", writes="param master_param")
def sgd(
    param: Tensor,
    learning_rate: Tensor,
    grad: Tensor,
    master_param: Optional = None,
    multi_precision: Hint[bool] = False,
) -> tuple[Tensor, ...]:
    return stepped(rules.sgd, (param, master_param), grad, learning_rate, ())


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
    return _unless(None, (param, velocity, master_param), (new, speed, new))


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
    weights = param, master_param
    return stepped(rules.adagrad, weights, grad, learning_rate, [moment], epsilon=epsilon)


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
    powers = after[0], after[1]
    before = param, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param
    found = list(_unless(skip_update, before, (new, first, second, peak, *powers, new)))
    if use_global_beta_pow:  # Another op advances the powers.
        found[4:6] = None, None
    return tuple(found)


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


@op(writes=_ADAM_STATE)
def merged_adam(
    param: Sequence[Tensor],
    grad: Sequence[Tensor],
    learning_rate: Sequence[Tensor],
    moment1: Sequence[Tensor],
    moment2: Sequence[Tensor],
    moment2_max: Any,
    beta1_pow: Sequence[Tensor],
    beta2_pow: Sequence[Tensor],
    master_param: Any,
    beta1: Any = 0.9,
    beta2: Any = 0.999,
    epsilon: Any = 1e-8,
    multi_precision: bool = False,
    use_global_beta_pow: bool = False,
    amsgrad: bool = False,
) -> tuple[Any, ...]:
    nothing = [None] * len(param)
    masters = master_param or nothing
    given = param, grad, learning_rate, moment1, moment2, moment2_max or nothing, beta1_pow
    settings = None, beta1, beta2, epsilon, False, 0, multi_precision, use_global_beta_pow, amsgrad
    steps = [adam(*each, *settings) for each in zip(*given, beta2_pow, masters, strict=True)]  # type: ignore[call-arg]
    return tuple(map(list, zip(*steps, strict=True)))
