"""Cheaper stand-ins for a softmax over very many classes."""

from __future__ import annotations

from collections.abc import Sequence

import jax
import jax.numpy as jnp
from jax import Array

from .... import tensor as ops
from ...._core.authoring.api import api
from ...._core.authoring.args import Name
from ...._core.base.errors import require
from ...._core.base.hints import Hint
from ...._core.engine.kernel import kernel
from ...._core.engine.tensor import Tensor
from ....tensor.math.rescaling import clipped
from ..activation import log_softmax
from ..common import linear
from .classification import nll_loss


@kernel(autocast="float32")
def _hsigmoid(
    x: Array,
    label: Array,
    weight: Array,
    bias: Array | None,
    nodes: Array | None,
    turns: Array | None,
    *,
    classes: int,
) -> Array:
    if nodes is None or turns is None:
        code, depth = label.reshape(-1, 1) + classes, jnp.arange((classes - 1).bit_length())
        nodes, turns = (code >> (depth + 1)) - 1, (code >> depth) & 1
    on_path = jnp.cumsum(nodes < 0, 1) == 0
    logits = jnp.einsum("nd,nkd->nk", x, weight[nodes]) + (
        0 if bias is None else bias.reshape(-1)[nodes]
    )
    logits = jnp.where(
        on_path, clipped(logits, -40, 40), 0
    )  # As in Paddle, a short path adds log 2.
    return (jax.nn.softplus(logits) - turns.astype(x.dtype) * logits).sum(1, keepdims=True)


@api
def hsigmoid_loss(
    input: Tensor,
    label: Tensor,
    num_classes: int,
    weight: Tensor,
    bias: Tensor | None = None,
    path_table: Tensor | None = None,
    path_code: Tensor | None = None,
    is_sparse: Hint[bool] = False,
    name: Name = None,
) -> Tensor:
    """Binary losses along each label's path in a tree: a complete one, or that of the tables."""
    require(num_classes >= 2, f"hsigmoid_loss needs 2 or more classes, got {num_classes}")
    return _hsigmoid(input, label, weight, bias, path_table, path_code, classes=num_classes)


def adaptive_log_probabilities(
    input: Tensor,
    head_weight: Tensor,
    tail_weights: Sequence[Sequence[Tensor]],
    shortlist: int,
    head_bias: Tensor | None,
) -> Tensor:
    head = log_softmax(linear(input, head_weight, head_bias))
    tails = [
        log_softmax(input @ projection @ weight) + head[..., shortlist + at, None]
        for at, (projection, weight) in enumerate(tail_weights)
    ]
    return ops.concat([head[..., :shortlist], *tails], -1)


@api
def adaptive_log_softmax_with_loss(
    input: Tensor,
    label: Tensor,
    head_weight: Tensor,
    tail_weights: Sequence[Sequence[Tensor]],
    cutoffs: Sequence[int],
    head_bias: Tensor | None = None,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """Each label's log-probability under a softmax with clusters of rare classes, and the loss."""
    require(
        label.ndim <= 1 and input.shape[:-1] == label.shape,
        f"labels of shape {label.shape} do not fit an input of shape {input.shape}",
    )
    scores = adaptive_log_probabilities(input, head_weight, tail_weights, cutoffs[0], head_bias)
    output = -nll_loss(scores.reshape([-1, scores.shape[-1]]), label.flatten(), reduction="none")
    return output if label.ndim else output[0], -output.mean()
