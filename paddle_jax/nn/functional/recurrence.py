"""The built-in recurrent cells: one step, and a scan over a sequence."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from ..._core.backends.rewriting.storing import stored
from ..._core.base.varying import varying_like
from ..._core.engine.kernel import kernel
from ...tensor.linalg.products import product
from .cells import GATES, States, gates_of, next_states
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
    carried = _plus(states[0] @ recurrent, b_hh)
    hidden, *others = next_states(mode, *gates_of(mode, projected, carried), *states)
    return hidden if w_ho is None else hidden @ w_ho, *others


def _projected(x: Array, w_ih: Array, b_ih: Array | None) -> Array:
    return _plus(product(x, w_ih.T), b_ih)


def _plus(x: Array, bias: Array | None) -> Array:
    return x if bias is None else x + bias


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


class _Sweep(NamedTuple):
    mode: str
    reverse: bool
    zero_padding: bool

    def joined(self, projected: Array, carried: Array) -> tuple[Array, ...]:
        """The gates before their activations. Only a GRU needs the two shares apart."""
        return (projected, carried) if self.mode == "GRU" else (projected + carried,)

    def cell(
        self, active: Array | None, gates: Sequence[Array], states: States
    ) -> tuple[States, Array]:
        parts = [part for each in gates for part in jnp.split(each, GATES.get(self.mode, 1), -1)]
        return self.masked(active, next_states(self.mode, *parts, *states), states)

    def masked(self, active: Array | None, new: States, old: States) -> tuple[States, Array]:
        """The next states and the output. Past its length a sequence keeps its state."""
        if active is None:
            return new, new[0]
        kept = tuple(jnp.where(active, a, b) for a, b in zip(new, old, strict=True))
        return kept, jnp.where(active, new[0], 0) if self.zero_padding else new[0]


def _taped_scan(
    sweep: _Sweep,
    projected: Array,
    states: States,
    recurrent: Array,
    bias: Array | None,
    active: Array | None,
) -> Any:
    """The last states; and for each step its output, gates and earlier states."""

    def step(states: States, now: tuple[Array, Array | None]) -> Any:
        gates = tuple(map(stored, sweep.joined(now[0], _plus(states[0] @ recurrent, bias))))
        new, output = sweep.cell(now[1], gates, states)
        return new, (output, gates, states)

    return lax.scan(step, states, (projected, active), reverse=sweep.reverse)


@partial(jax.custom_jvp, nondiff_argnums=(0,))
def _scan(sweep: _Sweep, *operands: Any) -> tuple[States, Array]:
    last, (outputs, *_) = _taped_scan(sweep, *operands)
    return last, outputs


@_scan.defjvp
def _scan_jvp(sweep: _Sweep, primals: Any, tangents: Any) -> Any:
    """The weight's share enters outside the loop, so its gradient is one matrix product. The
    activations are computed again, which is faster than storing all that lies between them."""
    last, (outputs, gates, earlier) = _taped_scan(sweep, *primals)
    recurrent, active = primals[2], primals[4]
    of_projected, of_first, of_recurrent, of_bias, _ = tangents
    entering = sweep.joined(of_projected, _plus(product(earlier[0], of_recurrent), of_bias))

    @partial(jax.checkpoint, prevent_cse=False)
    def step(of_states: States, now: Any) -> Any:
        (*of_input, of_carried), active, *given = now
        of_gates = *of_input, of_carried + of_states[0] @ recurrent
        return jax.jvp(partial(sweep.cell, active), tuple(given), (of_gates, of_states))[1]

    steps = entering, active, gates, earlier
    return (last, outputs), lax.scan(step, of_first, steps, reverse=sweep.reverse)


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
    sweep, recurrent = _Sweep(mode, reverse, zero_padding), w_hh.T

    def step(states: States, now: tuple[Array, Array | None]) -> tuple[States, Array]:
        return sweep.masked(now[1], _advance(mode, now[0], states, recurrent, b_hh, w_ho), states)

    first, projected = tuple(each.astype(x.dtype) for each in states), _projected(x, w_ih, b_ih)
    first = varying_like(first, projected, recurrent, b_hh, w_ho, active)
    if w_ho is None and x.shape[0] != 0:
        last, outputs = _scan(sweep, projected, first, recurrent, b_hh, active)
    else:
        last, outputs = lax.scan(step, first, (projected, active), reverse=reverse)
    return outputs if time_major else outputs.swapaxes(0, 1), *last
