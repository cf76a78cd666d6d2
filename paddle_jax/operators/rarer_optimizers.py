"""Single steps of the optimizers other than SGD, Momentum, Adagrad and Adam."""

from __future__ import annotations

from typing import Any

from .. import linalg
from .. import tensor as ops
from .._core.base.hints import Hint
from .._core.engine.tensor import Tensor
from ..optimizer import rules
from .table import op
from .training import Optional, stepped

Steps = tuple[Tensor, ...]


@op(
    """* Param Grad AvgSquaredGrad AvgSquaredUpdate LearningRate MasterParam
    -> ParamOut AvgSquaredGradOut AvgSquaredUpdateOut MasterParamOut""",
    writes="param avg_squared_grad avg_squared_update master_param",
)
def adadelta(
    param: Tensor,
    grad: Tensor,
    avg_squared_grad: Tensor,
    avg_squared_update: Tensor,
    learning_rate: Tensor,
    master_param: Optional = None,
    rho: float = 0.95,
    epsilon: float = 1e-6,
    multi_precision: Hint[bool] = False,
) -> Steps:
    weights, slots = (param, master_param), (avg_squared_grad, avg_squared_update)
    return stepped(rules.adadelta, weights, grad, learning_rate, slots, rho=rho, epsilon=epsilon)


@op(
    """* Param Grad LearningRate Moment InfNorm Beta1Pow MasterParam
    -> ParamOut MomentOut InfNormOut MasterParamOut""",
    writes="param moment inf_norm master_param",
)
def adamax(
    param: Tensor,
    grad: Tensor,
    learning_rate: Tensor,
    moment: Tensor,
    inf_norm: Tensor,
    beta1_pow: Tensor,
    master_param: Optional = None,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    multi_precision: Hint[bool] = False,
) -> Steps:
    slots, settings = (moment, inf_norm, beta1_pow), _betas(beta1, beta2, epsilon)
    found = stepped(rules.adamax, (param, master_param), grad, learning_rate, slots, **settings)
    return *found[:3], found[4]


def _betas(beta1: float, beta2: float, epsilon: float, **more: Any) -> dict[str, Any]:
    return {"beta1": beta1, "beta2": beta2, "epsilon": epsilon, **more}


@op(
    """* Param Grad LearningRate Moment1 Moment2 Beta1Pow Beta2Pow MasterParam SkipUpdate
    -> ParamOut Moment1Out Moment2Out Beta1PowOut Beta2PowOut MasterParamOut""",
    writes="param moment1 moment2 beta1_pow beta2_pow master_param",
)
def lamb(
    param: Tensor,
    grad: Tensor,
    learning_rate: Tensor,
    moment1: Tensor,
    moment2: Tensor,
    beta1_pow: Tensor,
    beta2_pow: Tensor,
    master_param: Optional = None,
    skip_update: Optional = None,
    weight_decay: float = 0.01,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-6,
    always_adapt: bool = False,
    multi_precision: Hint[bool] = False,
) -> Steps:
    weights, slots = (param, master_param), (moment1, moment2, beta1_pow, beta2_pow)
    settings = _betas(beta1, beta2, epsilon, decay=weight_decay, always_adapt=always_adapt)
    return stepped(rules.lamb, weights, grad, learning_rate, slots, skip_update, **settings)


@op(
    """* param -> param_out momentum_decay_pow_out beta2_pow_out mu_product_out moment1_out
    moment2_out master_param_out""",
    writes="param momentum_decay_pow beta2_pow mu_product moment1 moment2 master_param",
)
def nadam(
    param: Tensor,
    grad: Tensor,
    learning_rate: Tensor,
    momentum_decay_pow: Tensor,
    beta2_pow: Tensor,
    mu_product: Tensor,
    moment1: Tensor,
    moment2: Tensor,
    master_param: Optional = None,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    momentum_decay: float = 0.004,
    multi_precision: Hint[bool] = False,
) -> Steps:
    slots = momentum_decay_pow, beta2_pow, mu_product, moment1, moment2
    settings = _betas(beta1, beta2, epsilon, momentum_decay=momentum_decay)
    return stepped(rules.nadam, (param, master_param), grad, learning_rate, slots, **settings)


@op(
    """* param -> param_out beta1_pow_out beta2_pow_out rho_out moment1_out moment2_out
    master_param_out""",
    writes="param beta1_pow beta2_pow rho moment1 moment2 master_param",
)
def radam(
    param: Tensor,
    grad: Tensor,
    learning_rate: Tensor,
    beta1_pow: Tensor,
    beta2_pow: Tensor,
    rho: Tensor,
    moment1: Tensor,
    moment2: Tensor,
    master_param: Optional = None,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    multi_precision: Hint[bool] = False,
) -> Steps:
    slots, settings = (beta1_pow, beta2_pow, rho, moment1, moment2), _betas(beta1, beta2, epsilon)
    return stepped(rules.radam, (param, master_param), grad, learning_rate, slots, **settings)


@op("* param -> param_out d_out y_out master_param_out", writes="param d y master_param")
def asgd(
    param: Tensor,
    grad: Tensor,
    learning_rate: Tensor,
    d: Tensor,
    y: Tensor,
    n: Tensor,
    master_param: Optional = None,
    multi_precision: Hint[bool] = False,
) -> Steps:
    """`d` sums the last `n` gradients, of which `y` is the one that `grad` replaces."""
    total = d - y + grad
    rate = learning_rate / n.astype(learning_rate.dtype)
    new, master = stepped(rules.sgd, (param, master_param), total, rate, ())
    return new, total, grad.clone(), master


@op(
    "* param -> param_out prev_out learning_rate_out master_param_out",
    writes="param prev learning_rate master_param",
)
def rprop(
    param: Tensor,
    grad: Tensor,
    prev: Tensor,
    learning_rate: Tensor,
    master_param: Optional = None,
    learning_rate_range: Any = (1e-5, 50),
    etas: Any = (0.5, 1.2),
    multi_precision: Hint[bool] = False,
) -> Steps:
    numbers = {
        "learning_rate_range": ops.to_tensor(learning_rate_range),
        "etas": ops.to_tensor(etas),
    }
    return stepped(rules.rprop, (param, master_param), grad, 0.0, (prev, learning_rate), **numbers)


@op("* Param Grad Moment LearningRate -> ParamOut MomentOut")
def decayed_adagrad(
    param: Tensor,
    grad: Tensor,
    moment: Tensor,
    learning_rate: Tensor,
    decay: float = 0.95,
    epsilon: float = 1e-6,
) -> Steps:
    moment = ops.lerp(grad.square(), moment, decay)
    return param - learning_rate * grad / (moment.sqrt() + epsilon), moment


@op("* Param Grad LearningRate -> ParamOut")
def dpsgd(
    param: Tensor,
    grad: Tensor,
    learning_rate: Tensor,
    clip: float = 10.0,
    batch_size: float = 16.0,
    sigma: float = 1.0,
    seed: int = 0,
) -> Tensor:
    """One number of noise is added to the whole clipped gradient."""
    noise = ops.gaussian([], 0.0, 1.0, seed, param.dtype) * (sigma / batch_size)
    return param - learning_rate * (grad / (linalg.vector_norm(grad) / clip).clip(min=1) + noise)


@op(
    """* Param SquaredAccumulator LinearAccumulator Grad LearningRate
    -> ParamOut SquaredAccumOut LinearAccumOut"""
)
def ftrl(
    param: Tensor,
    squared_accumulator: Tensor,
    linear_accumulator: Tensor,
    grad: Tensor,
    learning_rate: Tensor,
    l1: float = 0.0,
    l2: float = 0.0,
    lr_power: float = -0.5,
) -> Steps:
    squared = squared_accumulator + grad.square()
    before, after = (each**-lr_power / learning_rate for each in (squared_accumulator, squared))
    linear = linear_accumulator + grad - (after - before) * param
    shrunk = -linear.sign() * (linear.abs() - (l1 + 1e-10)).clip(min=0)
    return shrunk / (after + 2 * (l2 + 1e-10)), squared, linear


@op("* Param Grad Velocity LearningRate -> ParamOut VelocityOut")
def lars_momentum(
    param: Any,
    grad: Any,
    velocity: Any,
    learning_rate: Any,
    mu: float,
    lars_coeff: float = 0.001,
    lars_weight_decay: Any = (0.0005,),
    epsilon: float = 0.0,
) -> tuple[Any, ...]:
    if not isinstance(param, Tensor):
        groups = zip(param, grad, velocity, learning_rate, lars_weight_decay, strict=True)
        steps = [
            lars_momentum(p, g, v, lr, mu, lars_coeff, [wd], epsilon) for p, g, v, lr, wd in groups
        ]
        return tuple(map(list, zip(*steps, strict=True)))
    decay, size, slope = lars_weight_decay[0], linalg.vector_norm(param), linalg.vector_norm(grad)
    trust = lars_coeff * size / (slope + decay * size + epsilon)
    rate = learning_rate * ops.where((size > 0) & (slope > 0), trust, ops.ones_like(trust))
    velocity = mu * velocity + rate * (grad + decay * param)
    return param - velocity, velocity
