"""Recurrent cells, and layers that run them along sequences."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
from flax import nnx
from jax import Array


class Cell(nnx.Module):
    """Maps an input and a state to an output and the next state."""

    gates = 1

    def __init__(self, input_size: int, hidden_size: int, *, rngs: nnx.Rngs) -> None:
        def uniform(*shape: int) -> nnx.Param:
            bound = hidden_size**-0.5
            return nnx.Param(jax.random.uniform(rngs.params(), shape, minval=-bound, maxval=bound))

        rows = self.gates * hidden_size
        self.weight_ih, self.weight_hh = uniform(rows, input_size), uniform(rows, hidden_size)
        self.bias_ih, self.bias_hh = uniform(rows), uniform(rows)
        self.hidden_size = hidden_size

    def initial_state(self, inputs: Array) -> Any:
        return jnp.zeros((len(inputs), self.hidden_size), inputs.dtype)

    def projections(self, inputs: Array, hidden: Array) -> tuple[Array, Array]:
        return (
            inputs @ self.weight_ih[...].T + self.bias_ih[...],
            hidden @ self.weight_hh[...].T + self.bias_hh[...],
        )

    def step(self, inputs: Array, states: Any) -> tuple[Array, Any]:
        raise NotImplementedError

    def __call__(self, inputs: Array, states: Any = None) -> tuple[Array, Any]:
        return self.step(inputs, self.initial_state(inputs) if states is None else states)


class SimpleCell(Cell):
    def __init__(self, *sizes: int, activation: str = "tanh", rngs: nnx.Rngs) -> None:
        super().__init__(*sizes, rngs=rngs)
        self.activation = getattr(nnx, activation)

    def step(self, inputs: Array, states: Array) -> tuple[Array, Array]:
        hidden = self.activation(sum(self.projections(inputs, states)))
        return hidden, hidden


class LSTMCell(Cell):
    gates = 4

    def initial_state(self, inputs: Array) -> Any:
        return (super().initial_state(inputs),) * 2

    def step(self, inputs: Array, states: Any) -> tuple[Array, Any]:
        hidden, memory = states
        write, keep, candidate, read = jnp.split(jnp.add(*self.projections(inputs, hidden)), 4, -1)
        memory = nnx.sigmoid(keep) * memory + nnx.sigmoid(write) * jnp.tanh(candidate)
        hidden = nnx.sigmoid(read) * jnp.tanh(memory)
        return hidden, (hidden, memory)


class GRUCell(Cell):
    gates = 3

    def step(self, inputs: Array, states: Array) -> tuple[Array, Array]:
        new, old = (jnp.split(each, 3, -1) for each in self.projections(inputs, states))
        reset, keep = nnx.sigmoid(new[0] + old[0]), nnx.sigmoid(new[1] + old[1])
        hidden = keep * states + (1 - keep) * jnp.tanh(new[2] + reset * old[2])
        return hidden, hidden


def run_cell(
    cell: Cell, inputs: Array, states: Any, lengths: Array | None, reverse: bool, time_major: bool
) -> tuple[Array, Any]:
    """The outputs and the last state. Past a sample's length, its state stays as it is."""

    def step(old: Any, now: tuple[Array, Array]) -> tuple[Any, Array]:
        output, new = cell(now[1], old)
        new = tuple(new) if isinstance(new, list) else new
        if lengths is not None:
            new = jax.tree.map(lambda a, b: jnp.where(now[0] < lengths[:, None], a, b), new, old)
        return new, output

    inputs = inputs if time_major else inputs.swapaxes(0, 1)
    states = cell.initial_state(inputs[0]) if states is None else states
    states = tuple(states) if isinstance(states, list) else states
    states, outputs = jax.lax.scan(step, states, (jnp.arange(len(inputs)), inputs), reverse=reverse)
    return outputs if time_major else outputs.swapaxes(0, 1), states


class RNN(nnx.Module):
    """A cell that is no `Cell` starts from zeros of `state_shape`, and must hold no state."""

    def __init__(
        self,
        *,
        cell: Any,
        is_reverse: bool = False,
        time_major: bool = False,
        state_shape: Any = None,
    ) -> None:
        self.cell, self.is_reverse, self.time_major = cell, is_reverse, time_major
        self.state_shape = state_shape

    def __call__(
        self, inputs: Array, initial_states: Any = None, sequence_length: Array | None = None
    ) -> tuple[Array, Any]:
        def zeros(shape: Any) -> Any:
            if not isinstance(shape[0], int):
                return tuple(map(zeros, shape))
            return jnp.zeros(
                (inputs.shape[self.time_major], *shape[shape[0] == -1 :]), inputs.dtype
            )

        if initial_states is None and self.state_shape is not None:
            initial_states = zeros(self.state_shape)
        return run_cell(
            self.cell, inputs, initial_states, sequence_length, self.is_reverse, self.time_major
        )


class BiRNN(nnx.Module):
    def __init__(self, *, cell_fw: Cell, cell_bw: Cell, time_major: bool = False) -> None:
        self.cell_fw, self.cell_bw, self.time_major = cell_fw, cell_bw, time_major

    def __call__(
        self, inputs: Array, initial_states: Any = None, sequence_length: Array | None = None
    ) -> tuple[Array, Any]:
        first, second = initial_states or (None, None)
        ahead, first = run_cell(
            self.cell_fw, inputs, first, sequence_length, False, self.time_major
        )
        back, second = run_cell(
            self.cell_bw, inputs, second, sequence_length, True, self.time_major
        )
        return jnp.concatenate([ahead, back], -1), (first, second)


class Recurrent(nnx.Module):
    """Stacked cells. A state is [cells, batch, size], and outputs past a length are zeros."""

    def __init__(
        self,
        *,
        cells: Sequence[Cell],
        bidirectional: bool = False,
        time_major: bool = False,
        dropout: float = 0.0,
        rngs: nnx.Rngs,
    ) -> None:
        self.cells = nnx.List(cells)
        self.dropout = nnx.Dropout(dropout, rngs=rngs)
        self.directions, self.time_major = 1 + bidirectional, time_major

    def __call__(
        self, inputs: Array, initial_states: Any = None, sequence_length: Array | None = None
    ) -> tuple[Array, Any]:
        x, lasts = inputs if self.time_major else inputs.swapaxes(0, 1), []
        for start in range(0, len(self.cells), self.directions):
            x, parts = self.dropout(x) if start else x, []
            for at in range(start, start + self.directions):
                states = jax.tree.map(lambda each, at=at: each[at], initial_states)
                part, last = run_cell(self.cells[at], x, states, sequence_length, at > start, True)
                parts.append(part)
                lasts.append(last)
            x = jnp.concatenate(parts, -1)
            if sequence_length is not None:
                x = jnp.where((jnp.arange(len(x))[:, None] < sequence_length)[..., None], x, 0)
        states = jax.tree.map(lambda *each: jnp.stack(each), *lasts)
        return x if self.time_major else x.swapaxes(0, 1), states
