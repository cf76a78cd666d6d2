"""One kernel that updates every parameter."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array

from .._core.basics import widened
from .._core.dispatch import kernel


class Setting(NamedTuple):
    """What the update of one parameter depends on, besides arrays."""

    multiplier: float
    l1: float
    l2: float
    rescale: float
    has_master: bool
    slots: int
    hyper: tuple[tuple[str, Any], ...]


@kernel(differentiable=False)
def update_parameters(
    rate: Any, *arrays: Array, rule: Callable[..., Any], settings: tuple[Setting, ...]
) -> list[Array]:
    """`arrays` has, for each parameter: itself, its gradient, any master weight, and its slots.

    The result has the same without the gradients.
    """
    given, results = iter(arrays), []
    for setting in settings:
        parameter, gradient = next(given), next(given)
        master = next(given) if setting.has_master else parameter
        slots = [next(given) for _ in range(setting.slots)]
        p = widened(master)
        g = gradient.astype(p.dtype) * setting.rescale
        if setting.l1:
            g = g + setting.l1 * jnp.sign(p)
        if setting.l2:
            g = g + setting.l2 * p
        lr = jnp.asarray(rate * setting.multiplier).reshape(()).astype(p.real.dtype)
        p, after = rule(p, g, lr, [widened(each) for each in slots], **dict(setting.hyper))
        results += [p.astype(parameter.dtype), *([p] if setting.has_master else [])]
        results += [new.astype(old.dtype) for new, old in zip(after, slots, strict=True)]
    return results
