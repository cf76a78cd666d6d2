"""Softmax, normalisation and attention, each written once over a Namespace `xp`.

Kernels, their NumPy forms, decompositions, export rules and fused layers all call these.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..._core.base.errors import invalid_argument
from .namespaces import Namespace


def softmax(xp: Namespace, x: Any, axes: Any) -> Any:
    return _shares(xp, xp.floored(x - xp.peak(x, axes)), axes)


def _shares(xp: Namespace, shifted: Any, axes: Any) -> Any:
    shares = xp.exp(shifted)
    return shares / xp.sum(shares, axes)


def log_softmax_terms(xp: Namespace, x: Any, axes: Any) -> tuple[Any, Any]:
    """Two terms whose difference is the log-softmax. The second is constant along the axes."""
    shifted = xp.floored(xp.widened(x) - xp.peak(x, axes))
    return shifted, xp.log(xp.sum(xp.exp(shifted), axes))


def log_softmax(xp: Namespace, x: Any, axes: Any) -> Any:
    shifted, normalizer = log_softmax_terms(xp, xp.widened(x), axes)
    return shifted - normalizer


class Standardized(NamedTuple):
    y: Any
    mean: Any
    variance: Any
    scale: Any
    """The inverse of the standard deviation."""


def moments(xp: Namespace, x: Any, axes: Any) -> tuple[Any, Any, Any]:
    """`x` less its mean, that mean, and the biased variance."""
    mean = xp.mean(x, axes)
    centred = x - mean
    return centred, mean, xp.mean(xp.square(centred), axes)


def standardize(
    xp: Namespace, x: Any, axes: Any, epsilon: float, centre: bool = True
) -> Standardized:
    """In at least float32. Without `centre`, the mean is taken to be 0, as in an RMS norm."""
    x = xp.widened(x)
    x, mean, variance = moments(xp, x, axes) if centre else (x, None, xp.mean(xp.square(x), axes))
    scale = xp.rsqrt(variance + epsilon)
    return Standardized(x * scale, mean, variance, scale)


def affine(y: Any, weight: Any, bias: Any, shape: Sequence[int]) -> Any:
    size = math.prod(shape)
    for each in (weight, bias):
        if each is not None and each.size != size and -1 not in shape:
            raise invalid_argument(f"the weight and the bias need {size} elements, got {each.size}")
    y = y if weight is None else y * weight.reshape(shape)
    return y if bias is None else y + bias.reshape(shape)


def layer_norm(
    xp: Namespace, x: Any, weight: Any, bias: Any, start: int, epsilon: float, centre: bool = True
) -> Standardized:
    """Over the axes from `start` on. The caller casts `y` back to half precision."""
    y, *statistics = standardize(xp, x, tuple(range(x.ndim)[start:]), epsilon, centre)
    return Standardized(affine(y, weight, bias, x.shape[start:]), *statistics)


def attention(
    xp: Namespace,
    q: Any,
    k: Any,
    v: Any,
    masks: Sequence[Any] = (),
    *,
    scale: float | None = None,
    as_bias: Callable[[Any, Any], Any] | None = None,
    visible: Any = None,
    zero_if_blind: bool = False,
    finish: Callable[[Any], Any] | None = None,
) -> tuple[Any, Any]:
    """softmax(q @ k.mT * scale + masks) @ v, and the weights, [batch, heads, queries, keys].

    Args:
        masks: added to the scores. None stands for no mask.
        as_bias: from a mask and the scores' dtype to what is added, since the APIs disagree on
            what a boolean mask means.
        visible: false where a query may not look at a key.
        zero_if_blind: a query that may see nothing gives zeros, not NaN.
        finish: changes the weights before they are used, as dropout does.
    """
    scores = xp.row_products(q * attention_scale(q, scale), k)
    for mask in masks:
        if mask is not None:
            scores = scores + (as_bias(mask, scores.dtype) if as_bias else mask)
    if visible is not None:
        scores = xp.fill_outside(scores, visible, -math.inf)
    if zero_if_blind:
        sees = xp.any(scores > -math.inf, (-1,))
        scores = xp.fill_outside(scores, sees, 0)
    if xp.fused_softmax:
        weights = xp.fused_softmax(scores)
    else:
        weights = _shares(xp, scores - xp.peak(scores, (-1,)), (-1,))
    if zero_if_blind:
        weights = weights * sees.astype(weights.dtype)
    weights = finish(weights) if finish else weights
    return xp.matmul(weights, v), weights


def attention_scale(q: Any, scale: float | None) -> float:
    return max(q.shape[-1], 1) ** -0.5 if scale is None else scale
