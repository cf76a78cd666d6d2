"""One kernel that updates every parameter."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from .._core.backends.forms import Form
from .._core.backends.interpreter.elementwise import for_any_shape
from .._core.backends.interpreter.evaluation import evaluator
from .._core.base.spec import Spec, spec_of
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
    by_rows: bool = False
    """The last slot holds the ids of the only rows that can change. The gradient has just those."""


@partial(jax.jit, static_argnums=(0, 1))  # Parameters that are alike share one trace.
def updated(
    rule: Callable[..., Any], setting: Setting, rate: Any, gradient: Array, held: list[Array]
) -> list[Array]:
    """The new values of `held`: a parameter, any master weight, and its slots."""
    if setting.by_rows:
        return _updated_rows(rule, setting, rate, gradient, held)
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


def _updated_rows(
    rule: Callable[..., Any], setting: Setting, rate: Any, gradient: Array, held: list[Array]
) -> list[Array]:
    """A repeated id writes the same values again."""
    *whole, ids = held
    has_rows = [each.shape[:1] == whole[0].shape[:1] for each in whole]
    rows = [each[ids] if chosen else each for each, chosen in zip(whole, has_rows, strict=True)]
    # Unless all the rows are read first, XLA copies the tables that it is about to write to.
    rows = lax.optimization_barrier(rows)
    new = updated(rule, setting._replace(by_rows=False), rate, gradient, rows)
    parts = zip(whole, new, has_rows, strict=True)
    return [*(old.at[ids].set(each) if chosen else each for old, each, chosen in parts), ids]


def _of_leaves(rule: Callable[..., Any], setting: Setting) -> Callable[..., list[Array]]:
    return lambda rate, gradient, *held: updated(rule, setting, rate, gradient, list(held))


@lru_cache(1024)
def _for_any_parameter(
    rule: Callable[..., Any], setting: Setting, specs: tuple[Spec, ...], free: tuple[bool, ...]
) -> Callable[..., Any] | None:
    try:
        return for_any_shape(_of_leaves(rule, setting), specs, free)
    except (TypeError, ValueError):  # A slot has some of the parameter's axes.
        return None


@lru_cache(4096)
def _for_parameter(
    rule: Callable[..., Any], setting: Setting, rate: Spec, *arrays: tuple[Any, Any]
) -> Callable[..., Any] | None:
    """`updated` in NumPy, for a gradient and held arrays of these shapes and dtypes."""
    specs = rate, *[Spec(*each) for each in arrays]
    # The slots of a parameter with one element could not be told from the powers of the betas.
    if specs[2].size > 1 and not setting.by_rows:
        free = False, *[each.shape == specs[2].shape for each in specs[1:]]
        kinds = [e._replace(shape=()) if f else e for e, f in zip(specs, free, strict=True)]
        if (found := _for_any_parameter(rule, setting, tuple(kinds), free)) is not None:
            return found
    with jax.enable_x64(True), jax.default_matmul_precision("highest"):
        traced = jax.make_jaxpr(_of_leaves(rule, setting))(*[each.abstract() for each in specs])
    return evaluator(traced)


def _updated_in_numpy(
    rule: Callable[..., Any], setting: Setting, rate: Any, gradient: Any, held: list[Any]
) -> Any:
    kinds = [(each.shape, each.dtype) for each in (gradient, *held)]
    update = _for_parameter(rule, setting, spec_of(rate), *kinds)
    return update and update(rate, gradient, *held)


def _by_parameter(positions: Sequence[int], settings: Sequence[Setting]) -> list[list[int]]:
    given = iter(positions)
    return [[next(given) for _ in range(1 + each.has_master + each.slots)] for each in settings]


def _update_parameters(
    rate: Any,
    *arrays: Array,
    rule: Callable[..., Any],
    settings: tuple[Setting, ...],
    positions: tuple[int, ...],
    update: Callable[..., Any] = updated,
) -> Any:
    """`arrays` has the gradients and then the state, whose new values are the result.

    `positions` finds in the state each parameter, followed by any master weight and its slots.
    """
    old = arrays[len(settings) :]
    new = list(old)
    for setting, gradient, own in zip(
        settings, arrays, _by_parameter(positions, settings), strict=False
    ):
        values = update(rule, setting, rate, gradient, [old[at] for at in own])
        if values is None:
            return None
        for at, value in zip(own, values, strict=True):
            new[at] = value
    return new


_in_numpy = partial(_update_parameters, update=_updated_in_numpy)


def _unless_in_numpy(skip: Any, rate: Any, *arrays: Any, **attrs: Any) -> Any:
    return arrays[len(attrs["settings"]) :] if skip else _in_numpy(rate, *arrays, **attrs)


@kernel(
    name="update_parameters_unless",
    differentiable=False,
    in_numpy=Form(_unless_in_numpy, dtypes=None),
)
def _update_unless(skip: Array, rate: Any, *arrays: Array, **attrs: Any) -> list[Array]:
    """A loop that runs once or not at all: unlike a select or a branch, it copies nothing.

    It also keeps arrays flat. XLA's CPU code does not vectorise over the last axis of a filter.
    """
    settings = attrs["settings"]
    gradients, old = list(arrays[: len(settings)]), arrays[len(settings) :]
    flat = list(old)
    for number, own in enumerate(_by_parameter(attrs["positions"], settings)):
        looks_at_rows = settings[number].by_rows or "sparse" in dict(settings[number].hyper)
        if not looks_at_rows:
            shape = old[own[0]].shape
            gradients[number] = _flattened(gradients[number], shape)
            for at in own:
                flat[at] = _flattened(old[at], shape)

    def update(carried: tuple[Array, list[Array]]) -> tuple[Array, list[Array]]:
        return jnp.array(True), _update_parameters(rate, *gradients, *carried[1], **attrs)

    _, new = lax.while_loop(lambda carried: ~carried[0], update, (skip, flat))
    return [each.reshape(like.shape) for each, like in zip(new, old, strict=True)]


update_parameters = kernel(
    _update_parameters,
    differentiable=False,
    skippable=_update_unless,
    in_numpy=Form(_in_numpy, dtypes=None, passes=3),
)


def _flattened(x: Array, shape: tuple[int, ...]) -> Array:
    """`x` with a parameter's axes as one, if it ends in them."""
    start = x.ndim - len(shape)
    if len(shape) < 2 or x.shape[start:] != shape:
        return x
    return x.reshape(*x.shape[:start], math.prod(shape))
