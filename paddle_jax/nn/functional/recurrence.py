"""The built-in recurrent cells: one step, and a scan over a sequence."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from ..._core.base.varying import varying_like
from ..._core.engine.kernel import kernel
from ...tensor.linalg.products import product
from .cells import States, gates_of, next_states
from .recurrence_forms import SCAN


def _advance(
    mode: str,
    projected: Array,
    states: States,
    recurrent: Array,
    b_hh: Array | None,
    w_ho: Array | None,
) -> States:
    """`projected` is the input's share of the gates, and `recurrent` is the transposed weight."""
    carried = states[0] @ recurrent
    carried = carried if b_hh is None else carried + b_hh
    hidden, *others = next_states(mode, *gates_of(mode, projected, carried), *states)
    return hidden if w_ho is None else hidden @ w_ho, *others


def _projected(x: Array, w_ih: Array, b_ih: Array | None) -> Array:
    return product(x, w_ih.T) if b_ih is None else product(x, w_ih.T) + b_ih


@kernel(name="rnn_cell")
def cell_kernel(
    x: Array,
    w_ih: Array,
    w_hh: Array,
    b_ih: Array | None,
    b_hh: Array | None,
    w_ho: Array | None,
    *states: Array,
    mode: str,
) -> States:
    return _advance(mode, _projected(x, w_ih, b_ih), states, w_hh.T, b_hh, w_ho)


def _plain_scan(
    mode: str, reverse: bool, projected: Array, states: States, recurrent: Array
) -> tuple[States, Array]:
    def step(states: States, now: Array) -> tuple[States, Array]:
        new = _advance(mode, now, states, recurrent, None, None)
        return new, new[0]

    return lax.scan(step, states, projected, reverse=reverse)


_scan = jax.custom_jvp(_plain_scan, nondiff_argnums=(0, 1))


@_scan.defjvp
def _scan_jvp(mode: str, reverse: bool, primals: Any, tangents: Any) -> Any:
    """The weight's share enters outside the loop, so its gradient is one matrix product."""
    projected, states, recurrent = primals
    result, linear = jax.linearize(
        lambda *given: _plain_scan(mode, reverse, *given, recurrent),  # type: ignore[call-arg]
        projected,
        states,
    )
    first = states[0][None]
    earlier = jnp.concatenate([result[1][1:], first] if reverse else [first, result[1][:-1]])
    return result, linear(tangents[0] + product(earlier, tangents[2]), tangents[1])


@kernel(name="rnn", residuals=True, in_numpy=SCAN)
def scan_kernel(
    x: Array,
    lengths: Array | None,
    w_ih: Array,
    w_hh: Array,
    b_ih: Array | None,
    b_hh: Array | None,
    w_ho: Array | None,
    *states: Array,
    mode: str,
    reverse: bool,
    time_major: bool,
    zero_padding: bool,
) -> States:
    """The outputs, then the last states. Past its length a sequence keeps its state."""
    x = x if time_major else x.swapaxes(0, 1)
    active = None if lengths is None else (jnp.arange(x.shape[0])[:, None] < lengths)[..., None]
    recurrent = w_hh.T

    def step(states: States, now: tuple[Array, Array | None]) -> tuple[States, Array]:
        new = _advance(mode, now[0], states, recurrent, b_hh, w_ho)
        if now[1] is None:
            return new, new[0]
        return tuple(jnp.where(now[1], a, b) for a, b in zip(new, states, strict=True)), jnp.where(
            now[1], new[0], 0
        ) if zero_padding else new[0]

    first, projected = tuple(each.astype(x.dtype) for each in states), _projected(x, w_ih, b_ih)
    first = varying_like(first, projected, recurrent, b_hh, w_ho, active)
    if mode != "GRU" and lengths is None and w_ho is None and x.shape[0] != 0:
        last, outputs = _scan(
            mode, reverse, projected if b_hh is None else projected + b_hh, first, recurrent
        )
    else:
        last, outputs = lax.scan(step, first, (projected, active), reverse=reverse)
    return outputs if time_major else outputs.swapaxes(0, 1), *last
