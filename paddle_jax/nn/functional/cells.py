"""What the built-in recurrent cells do between their matrix products, element by element."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

States = tuple[Array, ...]
GATES = {"LSTM": 4, "GRU": 3}
"""Other cells have one."""


def gates_of(mode: str, projected: Any, carried: Any, split: Any = jnp.split) -> list[Any]:
    """From the input's share and the state's. A GRU keeps the two apart, the input's first."""
    if mode == "GRU":
        return [*split(projected, 3, -1), *split(carried, 3, -1)]
    return split(projected + carried, 4, -1) if mode == "LSTM" else [projected + carried]


def next_states(mode: str, *gates_and_states: Array) -> States:
    if mode == "LSTM":
        write, forget, candidate, read, _, cell = gates_and_states
        cell = lax.logistic(forget) * cell + lax.logistic(write) * jnp.tanh(candidate)
        return lax.logistic(read) * jnp.tanh(cell), cell
    if mode == "GRU":
        new, old, hidden = gates_and_states[:3], gates_and_states[3:6], gates_and_states[6]
        candidate = jnp.tanh(new[2] + lax.logistic(new[0] + old[0]) * old[2])
        return ((hidden - candidate) * lax.logistic(new[1] + old[1]) + candidate,)
    return ((jnp.tanh if mode == "RNN_TANH" else jax.nn.relu)(gates_and_states[0]),)
