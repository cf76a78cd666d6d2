"""Losses that compare two tensors element by element."""

from __future__ import annotations

import math
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from .... import tensor as ops
from ...._core.authoring.api import api
from ...._core.authoring.args import Name, check_same_dtype
from ...._core.backends.forms import Form
from ...._core.base.errors import require
from ...._core.base.faults import fault
from ...._core.engine.kernel import kernel
from ...._core.engine.tensor import Tensor
from ..activation import log_sigmoid
from .reduction import legacy_reduction, reduced


def _check_same_shape(input: Tensor, label: Tensor, op: str) -> None:
    require(
        input.ndim == label.ndim
        and all(a == b or -1 in (a, b) for a, b in zip(input.shape, label.shape, strict=True)),
        f"{op} needs an input and a label of one shape, got {input.shape} and {label.shape}",
    )


@api
def square_error_cost(input: Tensor, label: Tensor) -> Tensor:
    """(input - label) ** 2."""
    return (input - label).square()


@api
@legacy_reduction
def mse_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    """The squared error."""
    return reduced(square_error_cost(input, label), reduction)


@api
@legacy_reduction
def l1_loss(input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None) -> Tensor:
    """The absolute error."""
    return reduced((input - label).abs(), reduction)


@kernel(name="huber_loss", autocast="float32", elementwise=True)
def huber_kernel(x: Array, y: Array, *, delta: float) -> Array:
    size = jnp.abs(x - y)
    return jnp.where(size <= delta, 0.5 * (x - y) ** 2, delta * (size - 0.5 * delta))


@api
@legacy_reduction
def smooth_l1_loss(
    input: Tensor,
    label: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    is_huber: bool = True,
    name: Name = None,
    *,
    beta: float | None = None,
) -> Tensor:
    """Huber's loss: squared within `delta`, then linear. Unless `is_huber`, divided by `delta`."""
    _check_same_shape(input, label, "smooth_l1_loss")
    if beta is not None:
        delta, is_huber = beta, False
    loss = huber_kernel(input, label, delta=delta)
    return reduced(
        loss if is_huber else loss / delta if delta else (input - label).abs(), reduction
    )


def _entropy(xp: Any, p: Array, label: Array) -> Array:
    return (label - 1) * xp.maximum(xp.log1p(-p), -100) - label * xp.maximum(xp.log(p), -100)


def _entropy_slope(xp: Any, dp: Array, p: Array, label: Array) -> Array:
    return dp * (p - label) / xp.maximum(p * (1 - p), 1e-12)


_binary_entropy = jax.custom_jvp(lambda p, label: _entropy(jnp, p, label))
_binary_entropy.defjvps(lambda dp, _, p, label: _entropy_slope(jnp, dp, p, label), None)


def _bce_in_numpy(p: Any, label: Any) -> Any:
    return _entropy(np, p, label) if p.min() >= 0 and p.max() <= 1 else None


@kernel(in_numpy=Form(_bce_in_numpy, lambda _, dy, *given: [_entropy_slope(np, dy, *given)]))
def _bce(p: Array, label: Array) -> Array:
    fault((p < 0) | (p > 1), "binary_cross_entropy takes probabilities within [0, 1]")
    return _binary_entropy(p, label)


@api
def binary_cross_entropy(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """The cross-entropy of probabilities with labels between 0 and 1."""
    _check_same_shape(input, label, "binary_cross_entropy")
    check_same_dtype("binary_cross_entropy", input, label)
    loss = _bce(input, label.detach())
    return reduced(loss if weight is None else loss * weight, reduction)


@kernel(name="bce_with_logits", autocast="float32", elementwise=True)
def logit_entropy(
    x: Array, label: Array, positive_weight: Array | None, *, ignore: int = -100
) -> Array:
    label = lax.stop_gradient(label).astype(x.dtype)
    loss = (1 - label) * x - jax.nn.log_sigmoid(x) * (
        1 if positive_weight is None else (lax.stop_gradient(positive_weight) - 1) * label + 1
    )
    return jnp.where(label == ignore, 0, loss)


@api(alias={"input": "logit"})
def binary_cross_entropy_with_logits(
    logit: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """`binary_cross_entropy` of `sigmoid(logit)`, without overflow."""
    _check_same_shape(logit, label, "binary_cross_entropy_with_logits")
    loss = logit_entropy(logit, label.detach(), pos_weight)
    return reduced(loss if weight is None else loss * weight, reduction)


@api
def sigmoid_focal_loss(
    logit: Tensor,
    label: Tensor,
    normalizer: Tensor | None = None,
    alpha: float = 0.25,
    gamma: float = 2.0,
    reduction: str = "sum",
    name: Name = None,
) -> Tensor:
    """Binary cross-entropy, scaled down where the prediction is good already."""
    require(normalizer is None or normalizer.ndim <= 1, "the normalizer must be 0-D or 1-D")
    p = logit.sigmoid()
    loss = (
        logit_entropy(logit, label, None)
        * (alpha * label + (1 - alpha) * (1 - label))
        * (1 - (p * label + (1 - p) * (1 - label))) ** gamma
    )
    return reduced(loss if normalizer is None else loss / normalizer, reduction)


@api
def log_loss(input: Tensor, label: Tensor, epsilon: float = 1e-4, name: Name = None) -> Tensor:
    """The unreduced binary cross-entropy, with `epsilon` inside the logarithms."""
    label = label.detach()
    return -label * (input + epsilon).log() - (1 - label) * (1 - input + epsilon).log()


@kernel(elementwise=True)
def _kl_div(x: Array, target: Array, *, log_target: bool) -> Array:
    return (
        jnp.exp(target) * (target - x)
        if log_target
        else jnp.where(target > 0, target * (jnp.log(jnp.where(target > 0, target, 1)) - x), 0)
    )


@api
@legacy_reduction
def kl_div(
    input: Tensor,
    label: Tensor,
    reduction: str = "mean",
    log_target: bool = False,
    name: Name = None,
) -> Tensor:
    """The Kullback-Leibler divergence of log-probabilities `input` from `label`."""
    _check_same_shape(input, label, "kl_div")
    loss = _kl_div(input, label.detach(), log_target=log_target)
    if reduction == "batchmean":
        return loss.sum() / ops.shape(input)[0].astype(loss.dtype) if input.ndim else loss
    return reduced(loss, reduction)


@api
def poisson_nll_loss(
    input: Tensor,
    label: Tensor,
    log_input: bool = True,
    full: bool = False,
    epsilon: float = 1e-8,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """Minus the Poisson log-likelihood. `full` adds Stirling's term for the label's factorial."""
    require(epsilon > 0, f"epsilon must be positive, got {epsilon}")
    _check_same_shape(input, label, "poisson_nll_loss")
    loss = input.exp() - label * input if log_input else input - label * (input + epsilon).log()
    if full:
        count = label.clip(1)
        loss = loss + ops.where(
            label > 1, count * count.log() - count + 0.5 * (2 * math.pi * count).log(), 0.0
        )
    return reduced(loss, reduction)


@kernel
def _gaussian_nll(x: Array, label: Array, variance: Array, *, epsilon: float) -> Array:
    if variance.shape == x.shape[:-1] != x.shape:
        variance = variance[..., None]
    require(
        variance.shape in (x.shape, (*x.shape[:-1], 1)),
        f"a variance of shape {list(variance.shape)} does not fit an input of shape "
        f"{list(x.shape)}",
    )
    fault(variance < 0, "a variance cannot be negative")
    variance = jnp.maximum(variance, epsilon)
    return 0.5 * (jnp.log(variance) + (x - label) ** 2 / variance)


@api(alias={"var": "variance"})
def gaussian_nll_loss(
    input: Tensor,
    label: Tensor,
    variance: Tensor,
    full: bool = False,
    epsilon: float = 1e-6,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """Minus the normal log-likelihood. `full` adds the constant term."""
    require(
        all(each.dtype.kind == "f" for each in (input, label, variance)),
        "gaussian_nll_loss takes floating-point tensors",
    )
    # Paddle gives the variance no gradient.
    loss = _gaussian_nll(input, label, variance.detach(), epsilon=epsilon)
    return reduced(loss + 0.5 * math.log(2 * math.pi) if full else loss, reduction)


@api
@legacy_reduction
def soft_margin_loss(
    input: Tensor, label: Tensor, reduction: str = "mean", name: Name = None
) -> Tensor:
    """log(1 + exp(-label * input)), for labels of 1 and -1."""
    _check_same_shape(input, label, "soft_margin_loss")
    return reduced(-log_sigmoid(label.astype(input.dtype) * input), reduction)


@api
@legacy_reduction
def multi_label_soft_margin_loss(
    input: Tensor,
    label: Tensor,
    weight: Tensor | None = None,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """Binary cross-entropy of logits, averaged over the classes."""
    _check_same_shape(input, label, "multi_label_soft_margin_loss")
    loss = -(label * log_sigmoid(input) + (1 - label) * log_sigmoid(-input))
    return reduced((loss if weight is None else loss * weight).mean(-1), reduction)
