"""Recurrent cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax

from ... import tensor as ops
from ..._core.authoring.args import Name, one_of
from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...framework.param_attr import ParamAttr
from .. import initializer as init
from ..functional.recurrence import cell_kernel
from .layers import Layer


def _is_shape(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, int) for each in value)


@export
class RNNCellBase(Layer):
    """A cell maps (inputs, states) to (outputs, new states), and declares `state_shape`."""

    def get_initial_states(
        self,
        batch_ref: Any,
        shape: Any = None,
        dtype: Any = None,
        init_value: float = 0.0,
        batch_dim_idx: int = 0,
    ) -> Any:
        """Constant states for the batch of `batch_ref`."""
        example = jax.tree.leaves(batch_ref)[0]
        batch = (
            example.shape[batch_dim_idx]
            if example.shape[batch_dim_idx] >= 0
            else ops.shape(example)[batch_dim_idx]
        )
        dtype = dtype or getattr(
            self, "state_dtype", example.dtype if example.dtype.kind == "f" else None
        )
        return jax.tree.map(
            lambda sizes: ops.full(
                [batch, *(sizes[1:] if sizes[0] == -1 else sizes)], init_value, dtype
            ),
            self.state_shape if shape is None else shape,
            is_leaf=_is_shape,
        )


class BuiltinCell(RNNCellBase):
    """A cell whose whole sequence can run as one scan."""

    weight_ho: Any

    def _build(
        self, mode: str, input_size: int, hidden_size: int, attrs: Sequence[Any], proj_size: int = 0
    ) -> None:
        require(hidden_size > 0, f"hidden_size must be positive, got {hidden_size}")
        require(
            0 <= proj_size < hidden_size,
            f"proj_size must be within [0, {hidden_size}), got {proj_size}",
        )
        self._mode, self.input_size, self.hidden_size, self.proj_size = (
            mode,
            input_size,
            hidden_size,
            proj_size,
        )
        rows, bound = hidden_size * {"LSTM": 4, "GRU": 3}.get(mode, 1), hidden_size**-0.5
        shapes = {
            "weight_ih": [rows, input_size],
            "weight_hh": [rows, proj_size or hidden_size],
            "bias_ih": [rows],
            "bias_hh": [rows],
        }
        for (name, shape), attr in zip(shapes.items(), attrs, strict=True):
            is_bias = name.startswith("bias")
            if attr is False:  # Paddle keeps a frozen parameter in its place.
                attr = ParamAttr(initializer=init.Constant(float(not is_bias)), trainable=False)
            setattr(
                self,
                name,
                self.create_parameter(shape, attr, None, is_bias, init.Uniform(-bound, bound)),
            )
        self.weight_ho = (
            self.create_parameter(
                [hidden_size, proj_size], attrs[1], None, False, init.Uniform(-bound, bound)
            )
            if proj_size
            else None
        )

    @property
    def state_shape(self) -> Any:
        return (
            ((self.proj_size or self.hidden_size,), (self.hidden_size,))
            if self._mode == "LSTM"
            else (self.hidden_size,)
        )

    def _weights(self) -> tuple[Any, ...]:
        return self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh, self.weight_ho

    def forward(self, inputs: Tensor, states: Any = None) -> tuple[Tensor, Any]:
        states = self.get_initial_states(inputs) if states is None else states
        new = cell_kernel(inputs, *self._weights(), *jax.tree.leaves(states), mode=self._mode)
        return new[0], new if self._mode == "LSTM" else new[0]

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}"


@export
class SimpleRNNCell(BuiltinCell):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        activation: str = "tanh",
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        self.activation = one_of(activation, ("tanh", "relu"), "activation")
        self._build(
            f"RNN_{activation.upper()}",
            input_size,
            hidden_size,
            (weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr),
        )


@export
class LSTMCell(BuiltinCell):
    """The gates are in the order input, forget, candidate, output; the states are (h, c)."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        proj_size: int = 0,
        name: Name = None,
    ) -> None:
        super().__init__()
        self._build(
            "LSTM",
            input_size,
            hidden_size,
            (weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr),
            proj_size,
        )


@export
class GRUCell(BuiltinCell):
    """The gates are in the order reset, update, candidate."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        self._build(
            "GRU",
            input_size,
            hidden_size,
            (weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr),
        )
