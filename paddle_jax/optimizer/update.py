"""One kernel that updates every parameter."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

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


@partial(jax.jit, static_argnums=(0, 1))  # Parameters that are alike share one trace.
def updated(
    rule: Callable[..., Any], setting: Setting, rate: Any, gradient: Array, held: list[Array]
) -> list[Array]:
    """The new values of `held`: a parameter, any master weight, and its slots."""
    slots = held[1 + setting.has_master :]
    p = widened(held[setting.has_master])
    g = gradient.astype(p.dtype) * setting.rescale
    if setting.l1:
        g = g + setting.l1 * jnp.sign(p)
    if setting.l2:
        g = g + setting.l2 * p
    lr = jnp.asarray(rate * setting.multiplier).reshape(()).astype(p.real.dtype)
    p, after = rule(p, g, lr, [widened(each) for each in slots], **dict(setting.hyper))
    new = [p] * (1 + setting.has_master) + list(after)
    return [each.astype(old.dtype) for each, old in zip(new, held, strict=True)]


def _by_parameter(arrays: tuple[Array, ...], settings: tuple[Setting, ...]) -> list[list[Array]]:
    given = iter(arrays[len(settings) :])
    return [[next(given) for _ in range(1 + each.has_master + each.slots)] for each in settings]


@kernel(name="update_parameters", differentiable=False)
def _update_unless(
    skip: Array, rate: Any, *arrays: Array, rule: Callable[..., Any], settings: tuple[Setting, ...]
) -> list[Array]:
    """A loop that runs once or not at all: unlike a select or a branch, it copies nothing.

    It also keeps arrays flat. XLA's CPU code does not vectorise over the last axis of a filter.
    """
    gradients, held = list(arrays[: len(settings)]), _by_parameter(arrays, settings)
    for at, setting in enumerate(settings):
        if not dict(setting.hyper).get("lazy"):  # That update looks at rows.
            shape = gradients[at].shape
            gradients[at], held[at] = jax.tree.map(
                partial(_flattened, shape=shape), (gradients[at], held[at])
            )

    def update(carried: tuple[Array, Any]) -> tuple[Array, Any]:
        return jnp.array(True), [
            updated(rule, setting, rate, *each)
            for setting, *each in zip(settings, gradients, carried[1], strict=True)
        ]

    _, held = lax.while_loop(lambda carried: ~carried[0], update, (skip, held))
    pairs = zip(jax.tree.leaves(held), arrays[len(settings) :], strict=True)
    return [new.reshape(old.shape) for new, old in pairs]


def _flattened(x: Array, shape: tuple[int, ...]) -> Array:
    """`x` with a parameter's axes as one, if it ends in them."""
    start = x.ndim - len(shape)
    if len(shape) < 2 or x.shape[start:] != shape:
        return x
    return x.reshape(*x.shape[:start], math.prod(shape))


@kernel(differentiable=False, skippable=lambda **attrs: _update_unless.bind(attrs))
def update_parameters(
    rate: Any, *arrays: Array, rule: Callable[..., Any], settings: tuple[Setting, ...]
) -> list[Array]:
    """`arrays` has the gradients, then each parameter with its master weight and slots.

    The result has the same without the gradients.
    """
    return [
        new
        for setting, *each in zip(settings, arrays, _by_parameter(arrays, settings), strict=False)
        for new in updated(rule, setting, rate, *each)
    ]
