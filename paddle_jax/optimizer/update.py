"""One kernel that updates every parameter."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from .._core.engine.basics import widened
from .._core.engine.kernel import kernel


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


def _by_parameter(positions: Sequence[int], settings: Sequence[Setting]) -> list[list[int]]:
    given = iter(positions)
    return [[next(given) for _ in range(1 + each.has_master + each.slots)] for each in settings]


def _update_parameters(
    rate: Any,
    *arrays: Array,
    rule: Callable[..., Any],
    settings: tuple[Setting, ...],
    positions: tuple[int, ...],
) -> list[Array]:
    """`arrays` has the gradients and then the state, whose new values are the result.

    `positions` finds in the state each parameter, followed by any master weight and its slots.
    """
    old = arrays[len(settings) :]
    new = list(old)
    for setting, gradient, own in zip(
        settings, arrays, _by_parameter(positions, settings), strict=False
    ):
        values = updated(rule, setting, rate, gradient, [old[at] for at in own])
        for at, value in zip(own, values, strict=True):
            new[at] = value
    return new


@kernel(name="update_parameters_unless", differentiable=False)
def _update_unless(skip: Array, rate: Any, *arrays: Array, **attrs: Any) -> list[Array]:
    """A loop that runs once or not at all: unlike a select or a branch, it copies nothing.

    It also keeps arrays flat. XLA's CPU code does not vectorise over the last axis of a filter.
    """
    settings = attrs["settings"]
    gradients, old = list(arrays[: len(settings)]), arrays[len(settings) :]
    flat = list(old)
    for number, own in enumerate(_by_parameter(attrs["positions"], settings)):
        if "sparse" not in dict(settings[number].hyper):  # That update looks at rows.
            shape = old[own[0]].shape
            gradients[number] = _flattened(gradients[number], shape)
            for at in own:
                flat[at] = _flattened(old[at], shape)

    def update(carried: tuple[Array, list[Array]]) -> tuple[Array, list[Array]]:
        return jnp.array(True), _update_parameters(rate, *gradients, *carried[1], **attrs)

    _, new = lax.while_loop(lambda carried: ~carried[0], update, (skip, flat))
    return [each.reshape(like.shape) for each, like in zip(new, old, strict=True)]


update_parameters = kernel(_update_parameters, differentiable=False, skippable=_update_unless)


def _flattened(x: Array, shape: tuple[int, ...]) -> Array:
    """`x` with a parameter's axes as one, if it ends in them."""
    start = x.ndim - len(shape)
    if len(shape) < 2 or x.shape[start:] != shape:
        return x
    return x.reshape(*x.shape[:start], math.prod(shape))
