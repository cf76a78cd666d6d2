"""The update of one parameter, as pure functions of (parameter, gradient, rate, slots).

Each returns the new parameter and slots. The slots are Paddle's, so checkpoints move both ways.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from .._core.base.hints import Hint

Slots = Sequence[Array]
Updated = tuple[Array, Slots]

# Paddle keeps powers of the betas, not a count. At this count optax's own correction is 1.
_FOREVER = np.int32(np.iinfo(np.int32).max)


def sgd(p: Array, g: Array, lr: Array, slots: Hint[Slots]) -> Updated:
    return p - lr * g, ()


def momentum(
    p: Array, g: Array, lr: Array, slots: Slots, *, momentum: float, use_nesterov: bool
) -> Updated:
    step, after = optax.trace(momentum, use_nesterov).update(g, optax.TraceState(*slots))
    return p - lr * step, after


def _moments(g: Array, m: Array, v: Array, beta1: float, beta2: float) -> tuple[Array, Array]:
    return optax.tree.update_moment(g, m, beta1, 1), optax.tree.update_moment(g, v, beta2, 2)


class Sparse(NamedTuple):
    """How Adam treats a sparse gradient."""

    lazy: bool
    """Rows that the gradient lacks stay as they are."""
    as_on_cpu: bool
    """Paddle's kernel for CPUs corrects the bias with the next step's powers of the betas, and
    does not correct epsilon in the rows that the gradient lacks."""


def adam(
    p: Array,
    g: Array,
    lr: Array,
    slots: Slots,
    *,
    beta1: float,
    beta2: float,
    epsilon: float,
    decay: float = 0.0,
    sparse: Sparse | None = None,
) -> Updated:
    """With `sparse`, a mask of the gradient's rows follows the slots."""
    slots, rows = (slots[:-1], slots[-1:]) if sparse else (slots, ())
    m, v, power1, power2, *peak = slots
    advanced = power1 * beta1, power2 * beta2
    if sparse and sparse.as_on_cpu:
        power1, power2 = advanced
    root = jnp.sqrt(1 - power2[0]).astype(p.dtype)
    floor = epsilon * root
    if sparse:
        # The rows that other ranks looked up show only in the gradient.
        present = (rows[0] | (g != 0).any(-1))[:, None]
        floor = jnp.where(present, floor, epsilon) if sparse.as_on_cpu else floor
    if peak:
        step, after = optax.scale_by_amsgrad(beta1, beta2, floor).update(
            g, optax.ScaleByAmsgradState(_FOREVER, m, v, *peak)
        )
    else:
        step, after = optax.scale_by_adam(beta1, beta2, floor).update(
            g, optax.ScaleByAdamState(_FOREVER, m, v)
        )
    new = [p * (1 - lr * decay) - lr * root / (1 - power1[0]) * step, *after[1:]]
    if sparse and sparse.lazy:
        new = [jnp.where(present, *pair) for pair in zip(new, (p, m, v, *peak), strict=True)]
    return new[0], (*new[1:3], *advanced, *new[3:], *rows)


def adamax(
    p: Array, g: Array, lr: Array, slots: Slots, *, beta1: float, beta2: float, epsilon: float
) -> Updated:
    m, norm, power = slots
    m, norm = (
        optax.tree.update_moment(g, m, beta1, 1),
        jnp.maximum(jnp.abs(g), beta2 * norm + epsilon),
    )
    return p - lr / (1 - power[0]) * m / norm, (m, norm, power * beta1)


def lamb(
    p: Array,
    g: Array,
    lr: Array,
    slots: Slots,
    *,
    beta1: float,
    beta2: float,
    epsilon: float,
    decay: float,
    always_adapt: bool,
) -> Updated:
    m, v, power1, power2 = slots
    m, v = _moments(g, m, v, beta1, beta2)
    step = m / (1 - power1[0]) / (jnp.sqrt(v / (1 - power2[0])) + epsilon) + decay * p
    if decay > 0 or always_adapt:
        step, _ = optax.scale_by_trust_ratio().update(step, optax.EmptyState(), p)
    return p - lr * step, (m, v, power1 * beta1, power2 * beta2)


def nadam(
    p: Array,
    g: Array,
    lr: Array,
    slots: Slots,
    *,
    beta1: float,
    beta2: float,
    epsilon: float,
    momentum_decay: float,
) -> Updated:
    fading, power2, product, m, v = slots
    fading, power2 = fading * 0.96, power2 * beta2
    now, later = (beta1 * (1 - 0.5 * each**momentum_decay) for each in (fading, fading * 0.96))
    product = product * now
    m, v = _moments(g, m, v, beta1, beta2)
    ahead = later * m / (1 - product * later) + (1 - now) * g / (1 - product)
    return p - lr * ahead / (jnp.sqrt(v / (1 - power2)) + epsilon), (fading, power2, product, m, v)


def radam(
    p: Array, g: Array, lr: Array, slots: Slots, *, beta1: float, beta2: float, epsilon: float
) -> Updated:
    power1, power2, rho, m, v = slots
    power1, power2 = power1 * beta1, power2 * beta2
    rho = (rho * (beta2 - power2) + power2) / (1 - power2)
    m, v = _moments(g, m, v, beta1, beta2)
    limit = 2 / (1 - beta2) - 1
    length = limit - 2 * rho
    rectified = jnp.sqrt((length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length))
    scale = jnp.where(length > 5, rectified * jnp.sqrt(1 - power2) / (jnp.sqrt(v) + epsilon), 1)
    return p - lr * m / (1 - power1) * scale, (power1, power2, rho, m, v)


def adagrad(p: Array, g: Array, lr: Array, slots: Slots, *, epsilon: float) -> Updated:
    total = slots[0] + g * g
    return p - lr * g / (jnp.sqrt(total) + epsilon), (total,)


def adadelta(p: Array, g: Array, lr: Array, slots: Slots, *, rho: float, epsilon: float) -> Updated:
    step, after = optax.scale_by_adadelta(rho, epsilon).update(
        g, optax.ScaleByAdaDeltaState(*slots)
    )
    return p - lr * step, after


def rmsprop(
    p: Array,
    g: Array,
    lr: Array,
    slots: Slots,
    *,
    rho: float,
    epsilon: float,
    momentum: float,
    centered: bool,
) -> Updated:
    velocity, square, mean = slots
    if centered:
        step, (mean, square) = optax.scale_by_stddev(rho, epsilon).update(
            g, optax.ScaleByRStdDevState(mean, square)
        )
    else:
        step, (square,) = optax.scale_by_rms(rho, epsilon).update(g, optax.ScaleByRmsState(square))
    velocity = momentum * velocity + lr * step
    return p - velocity, (velocity, square, mean)


def asgd(p: Array, g: Array, lr: Array, slots: Slots) -> Updated:
    total, recent, count = slots
    at = count[0] % len(recent)
    total = total - recent[at] + g
    return p - lr * total / jnp.minimum(count[0] + 1, len(recent)), (
        total,
        recent.at[at].set(g),
        count + 1,
    )


def rprop(
    p: Array,
    g: Array,
    lr: Hint[Array],
    slots: Slots,
    *,
    learning_rate_range: tuple[float, float],
    etas: tuple[float, float],
) -> Updated:
    previous, rates = slots
    agreement = g * previous
    rates = jnp.clip(
        rates * jnp.where(agreement > 0, etas[1], jnp.where(agreement < 0, etas[0], 1)),
        *learning_rate_range,
    )
    g = jnp.where(agreement < 0, 0, g)
    return p - jnp.sign(g) * rates, (g, rates)
