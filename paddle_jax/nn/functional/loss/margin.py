"""Losses that ask for a margin between scores or distances."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from .... import tensor as ops
from ...._core.authoring.api import api
from ...._core.authoring.args import Name
from ...._core.base.errors import require
from ...._core.base.faults import fault
from ...._core.engine.kernel import kernel
from ...._core.engine.tensor import Tensor
from ..activation import relu
from ..distance import pairwise_distance
from .reduction import legacy_reduction, reduced


@api(alias={"input1": "input", "input2": "other"})
@legacy_reduction
def margin_ranking_loss(
    input: Tensor,
    other: Tensor,
    label: Tensor,
    margin: float = 0.0,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """max(0, margin - label * (input - other))."""
    return reduced(relu((other - input) * label + margin), reduction)


@api
@legacy_reduction
def hinge_embedding_loss(
    input: Tensor, label: Tensor, margin: float = 1.0, reduction: str = "mean", name: Name = None
) -> Tensor:
    """`input` where the label is 1, and max(0, margin - input) where it is -1."""
    return reduced(
        ops.where(label == 1, input, 0.0) + ops.where(label == -1, relu(margin - input), 0.0),
        reduction,
    )


@api
@legacy_reduction
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    label: Tensor,
    margin: float = 0,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """1 - cosine where the label is 1, and max(0, cosine - margin) where it is -1."""
    require(
        label.ndim == 1 and input1.shape == input2.shape and input1.ndim <= 2,
        "cosine_embedding_loss takes two 1-D or 2-D inputs of one shape and 1-D labels, got "
        f"{input1.shape}, {input2.shape} and {label.shape}",
    )
    require(
        input1.dtype.kind == "f", f"the inputs must be floating-point, got {input1.dtype.label}"
    )
    require(
        label.dtype.kind in "if" and label.dtype.itemsize >= 4,
        f"the labels cannot be {label.dtype.label}",
    )
    cosine = (input1 * input2).sum(-1) / (
        (input1.square().sum(-1) + 1e-11) * (input2.square().sum(-1) + 1e-11)
    ).sqrt()
    return reduced(
        ops.where(label == 1, 1 - cosine, 0.0)
        + ops.where(label == -1, (cosine - margin).clip(0), 0.0),
        reduction,
    )


@api(alias={"anchor": "input"})
def triplet_margin_with_distance_loss(
    input: Tensor,
    positive: Tensor,
    negative: Tensor,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """max(0, d(input, positive) - d(input, negative) + margin)."""
    require(margin >= 0, f"the margin cannot be negative, got {margin}")
    require(
        input.shape == positive.shape == negative.shape,
        f"a triplet needs one shape, got {input.shape}, {positive.shape} and {negative.shape}",
    )
    distance: Any = distance_function or pairwise_distance
    near, far = distance(input, positive), distance(input, negative)
    if swap:
        far = ops.minimum(far, distance(positive, negative))
    return reduced((near - far + margin).clip(0), reduction)


@api(alias={"anchor": "input"})
@legacy_reduction
def triplet_margin_loss(
    input: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    epsilon: float = 1e-6,
    swap: bool = False,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """`triplet_margin_with_distance_loss` with a p-norm."""
    return triplet_margin_with_distance_loss(
        input,
        positive,
        negative,
        functools.partial(pairwise_distance, p=p, epsilon=epsilon),
        margin,
        swap,
        reduction,
    )


@api
@legacy_reduction
def multi_margin_loss(
    input: Tensor,
    label: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """The hinge loss of each other class against the label's, averaged over the classes."""
    require(
        input.shape[0] == label.shape[0],
        f"{label.shape[0]} labels do not fit {input.shape[0]} samples",
    )
    require(
        weight is None or weight.shape[0] == input.shape[1],
        f"the weight needs one value for each of {input.shape[1]} classes",
    )
    loss = ((margin - ops.index_sample(input, label.reshape([-1, 1])) + input).clip(0) ** p).mean(
        1
    ) - margin**p / max(input.shape[1], 1)
    return reduced(
        loss if weight is None else loss * ops.gather(weight, label.flatten()), reduction
    )


@kernel
def _multi_label_margin(x: Array, label: Array) -> Array:
    classes = x.shape[1]
    fault((label < -1) | (label >= classes), f"the label {{}} is outside [-1, {classes})", label)
    listed = jnp.cumsum(label == -1, 1) == 0
    is_target = (
        jnp.zeros(x.shape, bool)
        .at[jnp.arange(x.shape[0])[:, None], jnp.where(listed, label, classes)]
        .set(True, mode="drop")
    )
    hinges = jax.nn.relu(
        1 - jnp.take_along_axis(x, jnp.where(listed, label, 0), 1)[:, :, None] + x[:, None]
    )
    return jnp.where(listed[:, :, None] & ~is_target[:, None], hinges, 0).sum((1, 2)) / classes


@api
@legacy_reduction
def multi_label_margin_loss(
    input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None
) -> Tensor:
    """The hinge loss of each other class against each label. A row of labels ends at -1."""
    require(
        input.ndim == label.ndim == 2,
        f"multi_label_margin_loss takes matrices, got shapes {input.shape} and {label.shape}",
    )
    return reduced(_multi_label_margin(input, label), reduction)
