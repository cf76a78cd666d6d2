"""Cross-entropy and its relatives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from .... import tensor as ops
from ...._core.authoring.api import api
from ...._core.authoring.args import Name, axis_index, check_kind
from ...._core.backends.forms import NUMBERS, Form
from ...._core.base.errors import require, unimplemented
from ...._core.base.faults import fault
from ...._core.base.hints import Hint
from ...._core.engine.kernel import kernel
from ...._core.engine.tensor import Tensor
from .. import formulas
from ..activation import softmax_kernel
from ..activation_forms import LOG_SOFTMAX, SOFTMAX
from ..input import one_hot
from ..namespaces import JAX, NUMPY
from .reduction import check_reduction, reduced


def _of_class(scores: Array, label: Array, axis: int, ignore: int) -> tuple[Array, Array, Array]:
    """Each label's score (0 if it is ignored), whether it counts, and it as a safe index."""
    classes, counted = scores.shape[axis], label != ignore
    fault(
        counted & ((label < 0) | (label >= classes)),
        f"the label {{}} is outside [0, {classes})",
        label,
    )
    index = jnp.where(counted, label, 0).astype(np.int32)
    chosen = lax.broadcasted_iota(np.int32, scores.shape, axis) == index
    return jnp.where(chosen & counted, scores, 0).sum(axis, keepdims=True), counted, index


def _mean_by(total: Array, count: Array) -> Array:
    return total / jnp.where(count == 0, 1, count).astype(total.dtype)


def _targets(
    xp: Any, x: Array, label: Array, weight: Array | None, axis: int, soft: bool, smoothing: float
) -> Array:
    """The labels, checked and with the class axis. Smoothing makes them soft."""
    classes = x.shape[axis]
    if label.ndim == x.ndim - 1:
        label = xp.expand_dims(label, axis)
    if smoothing:
        if label.shape != x.shape:
            label = xp.moveaxis(label.squeeze(axis)[..., None] == xp.arange(classes), -1, axis)
        label = (1 - smoothing) * label.astype(x.dtype) + smoothing / classes
    expected = x.shape if soft or smoothing else (*x.shape[:axis], 1, *x.shape[axis + 1 :])
    require(
        label.shape == expected,
        f"for scores of shape {list(x.shape)} the labels need shape {list(expected)}, got "
        f"{list(label.shape)}",
    )
    require(
        weight is None or weight.shape == (classes,),
        f"the weight needs one value for each of {classes} classes",
    )
    return label


def _are_distributions(x: Array, label: Array, axis: int) -> bool:
    return label.shape == x.shape or (label.ndim < x.ndim and x.shape[axis] == 1)


class _Rows(NamedTuple):
    """What the NumPy form of `cross_entropy` needs in both directions."""

    axis: int
    label: Any
    """Distributions, or classes with 0 for the ignored ones."""
    counted: Any
    """None for distributions."""
    weights: Any
    divisor: float


def _rows(
    x: Any,
    label: Any,
    weight: Any,
    *,
    axis: int,
    ignore: int,
    reduction: str,
    soft: bool,
    softmax: bool = True,
    smoothing: float = 0.0,
) -> _Rows | None:
    axis = axis_index(axis, x.ndim)
    label, counted = _targets(np, x, label, weight, axis, soft, float(smoothing)), None
    if not softmax or (weight is not None and weight.dtype != x.dtype):
        return None
    if soft or smoothing:
        if label.dtype != x.dtype or weight is not None or ignore >= 0:
            return None
        weights, count = x.dtype.type(1), x.size // x.shape[axis]
    else:
        counted = label != ignore
        label = label * counted
        if label.dtype.kind != "i" or not 0 <= label.min() <= label.max() < x.shape[axis]:
            return None
        weights = counted if weight is None else weight[label] * counted
        count = label.size if weight is None and ignore < 0 else weights.sum()
    return _Rows(axis, label, counted, weights, float(count or 1) if reduction == "mean" else 1)


def _cross_entropy_in_numpy(x: Any, label: Any, weight: Any, **attrs: Any) -> Any:
    if (rows := _rows(x, label, weight, **attrs)) is None:
        return None
    scores = LOG_SOFTMAX.forward(x, axis=rows.axis)  # type: ignore[misc]
    if rows.counted is None:
        loss = -NUMPY.sum(np.where(rows.label == 0, 0, rows.label * scores), (rows.axis,))
    else:
        own = np.take_along_axis(scores, rows.label, rows.axis)
        loss = np.where(rows.counted, 0 - own, 0) * rows.weights
    if attrs["reduction"] != "none":
        return loss.sum() / rows.divisor
    return loss if label.ndim == x.ndim or attrs.get("smoothing") else loss.squeeze(rows.axis)


def _cross_entropy_gradient(
    wanted: Sequence[bool], dy: Any, x: Any, label: Any, weight: Any, **attrs: Any
) -> Any:
    if wanted[2] or (rows := _rows(x, label, weight, **attrs)) is None:
        return None
    axis, dx = rows.axis, SOFTMAX.forward(x, axis=rows.axis)  # type: ignore[misc]
    if rows.counted is not None:
        np.put_along_axis(dx, rows.label, np.take_along_axis(dx, rows.label, axis) - 1, axis)
    else:
        if not _are_distributions(x, label, axis):
            dx *= NUMPY.sum(rows.label, (axis,))
        dx -= rows.label
    if attrs["reduction"] == "none":
        dy = dy.reshape(*x.shape[:axis], 1, *x.shape[axis + 1 :])
    dy = dy / rows.divisor * rows.weights
    dx *= dy if rows.counted is None else np.where(rows.counted, dy, 0)
    return [dx]


@kernel(
    name="cross_entropy",
    autocast="float32",
    in_numpy=Form(_cross_entropy_in_numpy, _cross_entropy_gradient, dtypes=NUMBERS),
)
def cross_entropy_kernel(
    x: Array,
    label: Array,
    weight: Array | None,
    *,
    axis: int,
    ignore: int,
    reduction: str,
    soft: bool,
    softmax: bool = True,
    smoothing: float = 0.0,
) -> Array:
    axis = axis_index(axis, x.ndim)
    keeps_axis, distributions = (
        label.ndim == x.ndim or smoothing,
        _are_distributions(x, label, axis),
    )
    label = _targets(jnp, x, label, weight, axis, soft, smoothing)
    if softmax:
        shifted, normalizer = formulas.log_softmax_terms(JAX, x, (axis,))
    shares: Any = None
    if soft or smoothing:
        label = lax.stop_gradient(label)
        scores = shifted - normalizer if softmax else jnp.log(jnp.where(label == 0, 1, x))
        loss = -jnp.where(label == 0, 0, label * scores).sum(axis, keepdims=True)
        if softmax and distributions:
            # Paddle's gradient is softmax - label, even if the labels do not add up to 1.
            missing = 1 - label.sum(axis, keepdims=True)
            loss = loss + missing * (normalizer - lax.stop_gradient(normalizer))
        if weight is not None:
            shares = jnp.expand_dims(jnp.moveaxis(label, axis, -1) @ weight, axis)
            loss = loss * shares
        if ignore >= 0:  # Paddle's mean then counts the elements of the soft labels.
            shares = (label != ignore) * (1 if shares is None else shares)
    else:
        score, counted, index = _of_class(shifted if softmax else x, label, axis, ignore)
        loss = jnp.where(
            counted, normalizer - score if softmax else -jnp.log(jnp.where(counted, score, 1)), 0
        )
        if weight is not None:
            shares = weight[index] * counted
            loss = loss * shares
        elif ignore >= 0:  # With a negative ignore_index, Paddle's mean counts the ignored too.
            shares = counted
    if reduction == "none":
        return (loss if keeps_axis else loss.squeeze(axis)).astype(x.dtype)
    return (
        loss.sum()
        if reduction == "sum"
        else loss.mean()
        if shares is None or 0 in loss.shape
        else _mean_by(loss.sum(), shares.sum())
    ).astype(x.dtype)


@api
def cross_entropy(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    soft_label: bool = False,
    axis: int = -1,
    use_softmax: bool = True,
    label_smoothing: float = 0.0,
    name: Name = None,
) -> Tensor:
    """The cross-entropy of scores with classes or, with `soft_label`, with distributions."""
    require(ignore_index <= 0 or not soft_label, "ignore_index does not apply to soft labels")
    require(
        input.ndim and label.ndim in (input.ndim, input.ndim - 1),
        f"labels of shape {label.shape} do not fit scores of shape {input.shape}",
    )
    check_kind(input, "f", "cross_entropy")
    if not (soft_label or label_smoothing):
        require(
            label.dtype.is_integer,
            f"labels must be integers unless soft_label=True, got {label.dtype.label}",
        )
    return cross_entropy_kernel(
        input,
        label if label.stop_gradient else label.detach(),
        weight,
        axis=axis,
        ignore=ignore_index,
        reduction=check_reduction(reduction),
        soft=soft_label,
        softmax=use_softmax,
        smoothing=label_smoothing,
    )


@api
def softmax_with_cross_entropy(
    logits: Tensor,
    label: Tensor,
    soft_label: bool = False,
    ignore_index: int = -100,
    numeric_stable_mode: Hint[bool] = True,
    return_softmax: bool = False,
    axis: int = -1,
) -> Any:
    """The unreduced `cross_entropy`, which keeps the class axis."""
    label = label.unsqueeze(axis) if label.ndim < logits.ndim else label
    loss = cross_entropy_kernel(
        logits, label, None, axis=axis, ignore=ignore_index, reduction="none", soft=soft_label
    )
    return (loss, softmax_kernel(logits, axis=axis)) if return_softmax else loss


@kernel(autocast="float32")
def _nll_loss(
    x: Array, label: Array, weight: Array | None, *, ignore: int, reduction: str
) -> Array:
    if x.ndim == label.ndim == 2 and label.shape[1] == 1:
        label = label[:, 0]
    require(
        label.shape == (x.shape[0], *x.shape[2:]),
        f"labels of shape {list(label.shape)} do not fit an input of shape {list(x.shape)}",
    )
    require(
        weight is None or weight.shape == x.shape[1:2],
        f"the weight needs one value for each of {x.shape[1]} classes",
    )
    score, counted, index = _of_class(x, label[:, None], 1, ignore)
    shares = counted if weight is None else lax.stop_gradient(weight)[index] * counted
    loss = (0 - score * shares)[:, 0]
    return (
        loss
        if reduction == "none"
        else loss.sum()
        if reduction == "sum"
        else _mean_by(loss.sum(), shares.sum())
    )


@api
def nll_loss(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """Minus the log-probability of each label. The classes are on axis 1."""
    require(input.ndim >= 2, f"nll_loss needs 2 or more axes, got shape {input.shape}")
    return _nll_loss(
        input, label, weight, ignore=ignore_index, reduction=check_reduction(reduction)
    )


@kernel
def _with_margin(
    cosines: Array, label: Array, *, m1: float, m2: float, m3: float, scale: float
) -> Array:
    own = label.reshape(-1, 1) == jnp.arange(cosines.shape[1])
    moved = (
        jnp.cos(m1 * jnp.arccos(jnp.where(own, cosines, 0)) + m2) if (m1, m2) != (1, 0) else cosines
    )
    return jnp.where(own, moved - m3, cosines) * scale


@api
def margin_cross_entropy(
    logits: Tensor,
    label: Tensor,
    margin1: float = 1.0,
    margin2: float = 0.5,
    margin3: float = 0.0,
    scale: float = 64.0,
    group: Any = None,
    return_softmax: bool = False,
    reduction: str | None = "mean",
) -> Any:
    """ArcFace: the label's cosine becomes cos(margin1 * angle + margin2) - margin3."""
    require(
        group in (None, False),
        "margin_cross_entropy does not take a group of processes",
        unimplemented,
    )
    loss, probabilities = softmax_with_cross_entropy(
        _with_margin(logits, label, m1=margin1, m2=margin2, m3=margin3, scale=scale),
        label,
        return_softmax=True,
    )
    loss = reduced(loss, reduction or "none")
    return (loss, probabilities) if return_softmax else loss


@api
def dice_loss(input: Tensor, label: Tensor, epsilon: float = 1e-5, name: Name = None) -> Tensor:
    """One minus the overlap of probabilities with labels, whose last axis has size 1."""
    require(
        input.ndim >= 2 and label.shape == [*input.shape[:-1], 1],
        f"labels of shape {label.shape} do not fit an input of shape {input.shape}",
        AssertionError,
    )
    truth, axes = (
        one_hot(label.squeeze(-1), input.shape[-1]).astype(input.dtype),
        list(range(1, input.ndim)),
    )
    return (
        1 - 2 * (input * truth).sum(axes) / (input.sum(axes) + truth.sum(axes) + epsilon)
    ).mean()


@api
def npair_loss(anchor: Tensor, positive: Tensor, labels: Tensor, l2_reg: float = 0.002) -> Tensor:
    """Cross-entropy of the similarities between pairs, with an L2 penalty on the embeddings."""
    require(anchor.size and positive.size, "npair_loss cannot take empty embeddings")
    same = (labels.reshape([-1, 1]) == labels.reshape([1, -1])).astype(anchor.dtype)
    shares = same / same.sum(1, keepdim=True)
    entropy = softmax_with_cross_entropy(
        ops.matmul(anchor, positive, transpose_y=True), shares, True
    )
    return (anchor.square().sum(1).mean() + positive.square().sum(1).mean()) * (l2_reg / 4) + (
        shares * entropy
    ).sum(0).mean()
