"""Cells applied along sequences."""

from __future__ import annotations

import functools
from typing import Any

import jax

from ... import tensor as ops
from ..._core.authoring.args import Name, one_of
from ..._core.base.errors import require, unimplemented
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor
from ...tensor.linalg.products import check_factors
from .. import functional as F
from ..functional.recurrence import scan_kernel
from .container import LayerList
from .layers import Layer
from .rnn_cells import BuiltinCell, GRUCell, LSTMCell, SimpleRNNCell
from .rnn_cells import RNNCellBase as RNNCellBase


def select_rows(chosen: Tensor, new: Any, old: Any) -> Any:
    """Two structures of tensors merged sample by sample."""
    leaves, structure = jax.tree.flatten(new)
    return structure.unflatten(  # type: ignore[attr-defined]
        ops.where(chosen[(..., *[None] * (a.ndim - chosen.ndim))], a, b)
        for a, b in zip(leaves, jax.tree.leaves(old), strict=True)
    )


def _first_states(cell: Any, inputs: Any, given: Any, time_major: bool) -> Any:
    if given is not None:
        return given
    return cell.get_initial_states(inputs, batch_dim_idx=int(bool(time_major)))


def _scanned(
    cell: Any,
    inputs: Tensor,
    states: Any,
    lengths: Tensor | None,
    time_major: bool,
    reverse: bool,
    zero_padding: bool = False,
) -> tuple[Tensor, Any]:
    """A built-in cell along a whole sequence, as one op that never calls the cell."""
    require(inputs.ndim == 3, f"a recurrent layer takes a 3-D tensor, got shape {inputs.shape}")
    check_factors("rnn", inputs, cell.weight_ih)
    outputs, *last = scan_kernel(
        inputs,
        lengths,
        *cell._weights(),
        *jax.tree.leaves(_first_states(cell, inputs, states, time_major)),
        mode=cell._mode,
        reverse=bool(reverse),
        time_major=bool(time_major),
        zero_padding=zero_padding,
    )
    return outputs, tuple(last) if len(last) > 1 else last[0]


def _stepwise(
    cell: Any,
    inputs: Any,
    states: Any,
    lengths: Tensor | None,
    time_major: bool,
    reverse: bool,
    kwargs: dict[str, Any],
) -> tuple[Any, Any]:
    states = _first_states(cell, inputs, states, time_major)
    axis, outputs = int(not time_major), []
    leaves, structure = jax.tree.flatten(inputs)
    require(
        leaves[0].shape[axis] >= 0,
        "a custom cell needs a sequence length that is not -1",
        unimplemented,
    )
    steps = list(enumerate(zip(*(each.unbind(axis) for each in leaves), strict=True)))
    for time, step in steps[:: -1 if reverse else 1]:
        output, new = cell(structure.unflatten(step), states, **kwargs)  # type: ignore[attr-defined]
        states = new if lengths is None else select_rows(lengths > time, new, states)
        outputs.append(output)
    return jax.tree.map(
        lambda *each: ops.stack(each[:: -1 if reverse else 1], axis), *outputs
    ), states


def rnn(
    cell: Any,
    inputs: Any,
    initial_states: Any = None,
    sequence_length: Tensor | None = None,
    time_major: bool = False,
    is_reverse: bool = False,
    **kwargs: Any,
) -> tuple[Any, Any]:
    """The outputs of a cell at every step, and its last states."""
    arguments = cell, inputs, initial_states, sequence_length, time_major, is_reverse
    if (
        type(cell).forward is not BuiltinCell.forward
        or cell._forward_pre_hooks
        or cell._forward_post_hooks
    ):
        return _stepwise(*arguments, kwargs)
    return _scanned(*arguments)


def birnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    initial_states: Any = None,
    sequence_length: Tensor | None = None,
    time_major: bool = False,
    **kwargs: Any,
) -> tuple[Any, Any]:
    require(
        initial_states is None or len(initial_states) == 2,
        "a bidirectional layer takes a pair of states",
        AssertionError,
    )
    first = initial_states or (None, None)
    ahead, last_ahead = rnn(cell_fw, inputs, first[0], sequence_length, time_major, False, **kwargs)
    back, last_back = rnn(cell_bw, inputs, first[1], sequence_length, time_major, True, **kwargs)
    return jax.tree.map(lambda a, b: ops.concat([a, b], -1), ahead, back), (last_ahead, last_back)


@export
class RNN(Layer):
    """Runs a cell along a sequence."""

    def __init__(self, cell: Any, is_reverse: bool = False, time_major: bool = False) -> None:
        super().__init__()
        self.cell, self.is_reverse, self.time_major = cell, is_reverse, time_major

    def forward(
        self,
        inputs: Any,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, Any]:
        return rnn(
            self.cell,
            inputs,
            initial_states,
            sequence_length,
            self.time_major,
            self.is_reverse,
            **kwargs,
        )


@export
class BiRNN(Layer):
    """Runs one cell forwards and one backwards, and joins their outputs."""

    def __init__(self, cell_fw: Any, cell_bw: Any, time_major: bool = False) -> None:
        super().__init__()
        require(
            cell_fw.input_size == cell_bw.input_size,
            f"the cells take inputs of size {cell_fw.input_size} and {cell_bw.input_size}",
        )
        self.cell_fw, self.cell_bw, self.time_major = cell_fw, cell_bw, time_major

    def forward(
        self,
        inputs: Any,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, Any]:
        return birnn(
            self.cell_fw,
            self.cell_bw,
            inputs,
            initial_states,
            sequence_length,
            self.time_major,
            **kwargs,
        )


class RNNBase(LayerList):
    """Stacked recurrent layers. A state is [layers * directions, batch, size]."""

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        proj_size: int = 0,
    ) -> None:
        super().__init__()
        self.num_directions = (
            1
            if one_of(direction, ("forward", "bidirect", "bidirectional"), "direction") == "forward"
            else 2
        )
        self.mode, self.input_size, self.hidden_size, self.num_layers = (
            mode,
            input_size,
            hidden_size,
            num_layers,
        )
        self.time_major, self.dropout, self.proj_size, self.state_components = (
            time_major,
            dropout,
            proj_size,
            1 + (mode == "LSTM"),
        )
        kind: Any = (
            functools.partial(LSTMCell, proj_size=proj_size)
            if mode == "LSTM"
            else GRUCell
            if mode == "GRU"
            else functools.partial(SimpleRNNCell, activation=mode[4:].lower())
        )
        self.could_use_cudnn = not proj_size
        for depth in range(num_layers):
            size = (proj_size or hidden_size) * self.num_directions if depth else input_size
            cells = [
                kind(
                    size,
                    hidden_size,
                    weight_ih_attr=weight_ih_attr,
                    weight_hh_attr=weight_hh_attr,
                    bias_ih_attr=bias_ih_attr,
                    bias_hh_attr=bias_hh_attr,
                )
                for _ in range(self.num_directions)
            ]
            self.append(
                BiRNN(cells[0], cells[1], time_major)
                if len(cells) == 2
                else RNN(cells[0], False, time_major)
            )
            for cell, suffix in zip(cells, ("", "_reverse"), strict=False):
                for name, parameter in cell.named_parameters():
                    setattr(self, f"{name}_l{depth}{suffix}", parameter)

    def flatten_parameters(self) -> None:
        """In Paddle this packs the weights for cuDNN. XLA lays them out itself."""

    def _through(
        self, layer: Any, inputs: Tensor, firsts: list[Any], lengths: Tensor | None
    ) -> tuple[Tensor, list[Any]]:
        """The outputs of one layer of the stack, and its last states in each direction."""
        both = self.num_directions == 2
        if not self.could_use_cudnn:
            outputs, last = layer(inputs, firsts if both else firsts[0], lengths)
            return outputs, list(last) if both else [last]
        # Like Paddle's fused kernel, this calls no sublayer and gives zeros past a length.
        cells = (layer.cell_fw, layer.cell_bw) if both else (layer.cell,)
        parts, lasts = zip(
            *(
                _scanned(cell, inputs, first, lengths, self.time_major, at == 1, zero_padding=True)
                for at, (cell, first) in enumerate(zip(cells, firsts, strict=True))
            ),
            strict=True,
        )
        return ops.concat(parts, -1) if both else parts[0], list(lasts)

    def forward(
        self, inputs: Tensor, initial_states: Any = None, sequence_length: Tensor | None = None
    ) -> tuple[Tensor, Any]:
        count, ways = self.num_layers * self.num_directions, self.num_directions
        firsts: list[Any] = [None] * count
        if initial_states is not None:
            parts = jax.tree.leaves(initial_states)
            require(
                len(parts) == self.state_components
                and all(part.shape[0] == count for part in parts),
                f"the initial state is {self.state_components} tensor(s) of shape [{count}, "
                "batch, size]",
            )
            firsts = (
                list(zip(*(part.unbind() for part in parts), strict=True))
                if len(parts) > 1
                else parts[0].unbind()
            )
        lasts: list[Any] = []
        for depth, layer in enumerate(self):
            inputs = F.dropout(inputs, self.dropout, training=self.training) if depth else inputs
            inputs, last = self._through(
                layer, inputs, firsts[ways * depth : ways * (depth + 1)], sequence_length
            )
            lasts += last
        return inputs, jax.tree.map(lambda *each: ops.stack(each), *lasts)

    def extra_repr(self) -> str:
        usual = {"num_layers": 1, "time_major": False, "dropout": 0}
        return f"{self.input_size}, {self.hidden_size}" + "".join(
            f", {key}={getattr(self, key)}" for key in usual if getattr(self, key) != usual[key]
        )


@export
class SimpleRNN(RNNBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        activation: str = "tanh",
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__(
            f"RNN_{activation.upper()}",
            input_size,
            hidden_size,
            num_layers,
            direction,
            time_major,
            dropout,
            weight_ih_attr,
            weight_hh_attr,
            bias_ih_attr,
            bias_hh_attr,
        )
        self.activation = activation


@export
class LSTM(RNNBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        proj_size: int = 0,
        name: Name = None,
    ) -> None:
        super().__init__(
            "LSTM",
            input_size,
            hidden_size,
            num_layers,
            direction,
            time_major,
            dropout,
            weight_ih_attr,
            weight_hh_attr,
            bias_ih_attr,
            bias_hh_attr,
            proj_size,
        )


@export
class GRU(RNNBase):
    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: Any = None,
        weight_hh_attr: Any = None,
        bias_ih_attr: Any = None,
        bias_hh_attr: Any = None,
        name: Name = None,
    ) -> None:
        super().__init__(
            "GRU",
            input_size,
            hidden_size,
            num_layers,
            direction,
            time_major,
            dropout,
            weight_ih_attr,
            weight_hh_attr,
            bias_ih_attr,
            bias_hh_attr,
        )
