"""Paddle's older recurrent operators, whose inputs are sequences stored one after another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .. import tensor as ops
from .._core.authoring.args import one_of
from .._core.engine.tensor import Tensor
from ..nn import functional as F
from .sequences import Lengths, pieces
from .table import op

Optional = Tensor | None
_ACTIVATIONS: dict[str, Any] = {
    "identity": ops.assign,
    "sigmoid": F.sigmoid,
    "tanh": ops.tanh,
    "relu": F.relu,
}


def _activation(name: str | int) -> Callable[[Tensor], Tensor]:
    """`gru_unit` gives its position in the table."""
    name = list(_ACTIVATIONS)[name] if isinstance(name, int) else name
    return _ACTIVATIONS[one_of(name, _ACTIVATIONS, "the activation")]


def _unrolled(
    cell: Callable[..., Sequence[Tensor]],
    x: Tensor,
    lengths: Lengths,
    initial: Sequence[Optional],
    width: int,
    reverse: bool,
) -> list[Tensor]:
    """Each of the cell's states at every row of `x`."""
    rows = []
    for at, sequence in enumerate(pieces(x, lengths)):
        states: Sequence[Tensor] = [
            ops.zeros([1, width], x.dtype) if each is None else each[at : at + 1]
            for each in initial
        ]
        steps, order = [], -1 if reverse else 1
        for step in range(len(sequence))[::order]:
            steps.append(states := cell(sequence[step : step + 1], *states))
        rows += steps[::order]
    return [ops.concat(list(each)) for each in zip(*rows, strict=True)]


@op("* Input HiddenPrev Weight Bias -> Gate ResetHiddenPrev Hidden")
def gru_unit(
    input: Tensor,
    hidden_prev: Tensor,
    weight: Tensor,
    bias: Optional = None,
    activation: str | int = 2,
    gate_activation: str | int = 1,
    origin_mode: bool = False,
) -> tuple[Tensor, Tensor, Tensor]:
    """`weight` holds the gates' matrix, and after it the candidate's."""
    width, given = weight.shape[0], input if bias is None else input + bias
    to_gates, to_candidate = (
        each.reshape([width, -1]) for each in weight.flatten().split([2 * width**2, width**2])
    )
    gates = _activation(gate_activation)(given[:, : 2 * width] + hidden_prev @ to_gates)
    update, reset = gates.chunk(2, 1)
    kept = reset * hidden_prev
    candidate = _activation(activation)(given[:, 2 * width :] + kept @ to_candidate)
    ends = (candidate, hidden_prev) if origin_mode else (hidden_prev, candidate)
    return ops.concat([gates, candidate], 1), kept, ops.lerp(*ends, update)


@op(
    """*,fusion_gru Input H0 Weight Bias X=input WeightH=weight WeightX=weight_x
    Input@LOD=lengths X@LOD=lengths -> Hidden"""
)
def gru(
    input: Tensor,
    h0: Optional = None,
    weight: Any = None,
    bias: Optional = None,
    activation: str = "tanh",
    gate_activation: str = "sigmoid",
    is_reverse: bool = False,
    origin_mode: bool = False,
    *,
    weight_x: Optional = None,
    lengths: Lengths = None,
) -> Tensor:
    def cell(x: Tensor, h: Tensor) -> Sequence[Tensor]:
        return gru_unit(x, h, weight, bias, activation, gate_activation, origin_mode)[2:]

    given = input if weight_x is None else input @ weight_x
    return _unrolled(cell, given, lengths, [h0], weight.shape[0], is_reverse)[0]


@op(
    """*,fusion_lstm,fused_embedding_fc_lstm Input H0 C0 Weight Bias X=input Ids=input
    WeightH=weight WeightX=weight_x Embeddings=embeddings Input@LOD=lengths X@LOD=lengths
    Ids@LOD=lengths -> Hidden Cell"""
)
def lstm(
    input: Tensor,
    h0: Optional = None,
    c0: Optional = None,
    weight: Any = None,
    bias: Any = None,
    use_peepholes: bool = True,
    is_reverse: bool = False,
    gate_activation: str = "sigmoid",
    cell_activation: str = "tanh",
    candidate_activation: str = "tanh",
    *,
    weight_x: Optional = None,
    embeddings: Optional = None,
    lengths: Lengths = None,
) -> tuple[Tensor, ...]:
    """`bias` ends in the three peepholes. `embeddings` have its other part added already."""
    width, gate = weight.shape[0], _activation(gate_activation)
    peep_in, peep_forget, peep_out = bias[:, 4 * width :].chunk(3, 1) if use_peepholes else [0] * 3

    def cell(x: Tensor, h: Tensor, c: Tensor) -> Sequence[Tensor]:
        candidate, let_in, forget, let_out = (x + h @ weight).chunk(4, 1)
        added = gate(let_in + peep_in * c) * _activation(candidate_activation)(candidate)
        c = gate(forget + peep_forget * c) * c + added
        return gate(let_out + peep_out * c) * _activation(cell_activation)(c), c

    if embeddings is not None:
        given = F.embedding(input.flatten(), embeddings)
    else:
        given = (input if weight_x is None else input @ weight_x) + bias[:, : 4 * width]
    return tuple(_unrolled(cell, given, lengths, [h0, c0], width, is_reverse))
