"""Paddle's learning-rate schedulers as functions of the number of steps."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from .._core.base.errors import unsupported
from ..optimizer import lr

Schedule = Callable[[Any], Any]
_STEPS_CHECKED = 3


def _cosine(start: Any, end: Any, progress: Any) -> Any:
    return end + (start - end) * (1 + jnp.cos(jnp.pi * progress)) / 2


def _warmup(s: Any, epoch: Any) -> Any:
    inner = s.learning_rate
    if isinstance(inner, lr.LRScheduler):
        inner = _FORMULAS[type(inner)](inner, jnp.maximum(epoch - s.warmup_steps, 0))
    rising = s.start_lr + (s.end_lr - s.start_lr) * epoch / s.warmup_steps
    return jnp.where(epoch < s.warmup_steps, rising, inner)


def _polynomial(s: Any, epoch: Any) -> Any:
    span = s.decay_steps * (jnp.maximum(1, -(-epoch // s.decay_steps)) if s.cycle else 1)
    return (s.base_lr - s.end_lr) * (1 - jnp.minimum(epoch, span) / span) ** s.power + s.end_lr


def _restarts(s: Any, epoch: Any) -> Any:
    if s.T_mult == 1:
        return _cosine(s.base_lr, s.eta_min, epoch % s.T_0 / s.T_0)
    lengths = s.T_0 * float(s.T_mult) ** np.arange(int(32 / np.log2(s.T_mult)) + 1)
    starts = jnp.asarray(np.cumsum(lengths) - lengths)
    at = (starts <= epoch).sum() - 1
    return _cosine(s.base_lr, s.eta_min, (epoch - starts[at]) / jnp.asarray(lengths)[at])


def _one_cycle(s: Any, epoch: Any) -> Any:
    steps, rates = jnp.asarray(s._knots, np.float32).T
    at = (steps[1:-1] < epoch).sum()
    progress = (jnp.minimum(epoch, s.total_steps) - steps[at]) / (steps[at + 1] - steps[at])
    anneal = _cosine if s.anneal_func.__name__ == "_cosine" else s.anneal_func
    return anneal(rates[at], rates[at + 1], progress)


def _cyclic(s: Any, epoch: Any) -> Any:
    done, position = jnp.divmod(epoch, s._up + s._down)
    height = jnp.minimum(position / s._up, 1 - (position - s._up) / s._down)
    scale = s.scale_fn(done + 1 if s.scale_mode == "cycle" else epoch)
    return s.base_lr + (s.max_lr - s.base_lr) * height * scale


def _passed(bounds: Any, epoch: Any) -> Any:
    return (jnp.asarray(bounds) <= epoch).sum()


# A scheduler's own `get_lr` branches in Python, and may build on its last value.
_FORMULAS: dict[type, Callable[[Any, Any], Any]] = {
    lr.CosineAnnealingDecay: lambda s, epoch: _cosine(s.base_lr, s.eta_min, epoch / s.T_max),
    lr.CosineAnnealingWarmRestarts: _restarts,
    lr.CyclicLR: _cyclic,
    lr.ExponentialDecay: lambda s, epoch: s.base_lr * jnp.exp(np.log(s.gamma) * epoch),
    lr.InverseTimeDecay: lambda s, epoch: s.base_lr / (1 + s.gamma * epoch),
    lr.LambdaDecay: lambda s, epoch: s.base_lr * s.lr_lambda(epoch),
    lr.LinearLR: lambda s, epoch: s.base_lr * s._factor(jnp.minimum(epoch, s.total_steps)),
    lr.LinearWarmup: _warmup,
    lr.MultiStepDecay: lambda s, epoch: s.base_lr * s.gamma ** _passed(s.milestones, epoch),
    lr.NaturalExpDecay: lambda s, epoch: s.base_lr * jnp.exp(-s.gamma * epoch),
    lr.NoamDecay: lambda s, epoch: (
        s.base_lr * s.d_model**-0.5 * jnp.minimum(epoch**-0.5, s.warmup_steps**-1.5 * epoch)
    ),
    lr.OneCycleLR: _one_cycle,
    lr.PiecewiseDecay: lambda s, epoch: jnp.asarray(s.values, np.float32)[
        jnp.where(epoch < s.boundaries[-1], _passed(s.boundaries, epoch), -1)
    ],
    lr.PolynomialDecay: _polynomial,
    lr.StepDecay: lambda s, epoch: s.base_lr * s.gamma ** (epoch // s.step_size),
}


class _Stepped:
    """The rates that a copy of a scheduler gives, as far as they have been asked for."""

    def __init__(self, scheduler: lr.LRScheduler) -> None:
        self.scheduler, self.rates = copy.deepcopy(scheduler), [scheduler()]
        self.scheduler.verbose = False

    def __call__(self, count: Any) -> Any:
        while len(self.rates) <= int(count):
            self.scheduler.step()
            self.rates.append(self.scheduler())
        return np.float32(self.rates[int(count)])


def _by_formula(scheduler: lr.LRScheduler) -> Schedule | None:
    """None without one that JAX can trace, or if the scheduler was moved off its course."""
    frozen, stepped = copy.deepcopy(scheduler), _Stepped(scheduler)

    def schedule(count: Any) -> Any:
        epoch = jnp.asarray(count + frozen.last_epoch, np.int32)
        return jnp.asarray(_FORMULAS[type(frozen)](frozen, epoch), np.float32)

    with contextlib.suppress(KeyError, TypeError, ValueError), jax.ensure_compile_time_eval():
        rates = jax.jit(jax.vmap(schedule))(np.arange(_STEPS_CHECKED))
        wanted = np.array(list(map(stepped, range(_STEPS_CHECKED))))
        if np.allclose(rates, wanted, 1e-4, 1e-6 * scheduler.base_lr):
            return schedule
    return None


def schedule_of(rate: Any, steps: int | None) -> Schedule:
    """The rate after a number of calls of `step()`. With `steps`, a table of that many."""
    if not isinstance(rate, lr.LRScheduler):
        return lambda count: rate
    if isinstance(rate, lr.ReduceOnPlateau):
        raise unsupported("ReduceOnPlateau in to_optax", "chain optax.contrib.reduce_on_plateau")
    stepped = _Stepped(rate)
    if steps is not None:
        table = np.array(list(map(stepped, range(steps + 1))))
        return lambda count: jnp.take(table, count, mode="clip")
    result = jax.ShapeDtypeStruct((), np.float32)
    return _by_formula(rate) or (
        lambda count: jax.pure_callback(stepped, result, count, vmap_method="sequential")
    )
