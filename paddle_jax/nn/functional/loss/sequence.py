"""Losses over all alignments of two sequences."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
import optax
from jax import Array, lax

from .... import tensor as ops
from ...._core.authoring.api import api
from ...._core.authoring.args import Name
from ...._core.base.errors import require
from ...._core.base.faults import fault
from ...._core.base.spec import Spec
from ...._core.base.varying import varying_like
from ...._core.engine.basics import widened
from ...._core.engine.kernel import host_kernel, kernel
from ...._core.engine.tensor import Tensor
from ..activation import log_softmax
from .reduction import reduced

_IMPOSSIBLE = -1e30


def _gradient_scaled(value: Array, factor: Any) -> Array:
    frozen = lax.stop_gradient(value)
    return frozen + (value - frozen) * factor


@kernel(name="ctc_loss", residuals=True)
def ctc_kernel(
    logits: Array, labels: Array, frames: Array, lengths: Array, *, blank: int, by_time: bool
) -> Array:
    steps, _, classes = logits.shape
    require(0 <= blank < classes, f"blank {blank} is outside [0, {classes})")
    frames, lengths = frames.reshape(-1, 1), lengths.reshape(-1, 1)
    padding = jnp.arange(labels.shape[1]) >= lengths
    fault(
        ~padding & ((labels < 0) | (labels >= classes)),
        f"the label {{}} is outside [0, {classes})",
        labels,
    )
    fault(
        (frames > steps) | (lengths > labels.shape[1]),
        "a length is greater than its padded sequence",
    )
    loss = optax.ctc_loss(
        widened(logits).swapaxes(0, 1),
        (jnp.arange(steps) >= frames).astype(np.float32),
        jnp.where(padding, 0, labels),
        padding.astype(np.float32),
        blank_id=blank,
        log_epsilon=-1e8,
    )
    repeats = ((labels[:, 1:] == labels[:, :-1]) & ~padding[:, 1:]).sum(1, keepdims=True)
    loss = jnp.where((lengths + repeats > frames)[:, 0], 0, loss)  # No alignment: warp-ctc gives 0.
    return (_gradient_scaled(loss, 1 / frames[:, 0]) if by_time else loss).astype(logits.dtype)


@api(alias={"targets": "labels", "target_lengths": "label_lengths"})
def ctc_loss(
    log_probs: Tensor,
    labels: Tensor,
    input_lengths: Tensor,
    label_lengths: Tensor,
    blank: int = 0,
    reduction: str = "mean",
    norm_by_times: bool = False,
    zero_infinity: bool = False,
) -> Tensor:
    """Connectionist temporal classification, of scores that are [time, batch, classes].

    The softmax is applied here. The mean first divides each loss by its number of labels.
    """
    require(
        log_probs.ndim == 3 and labels.ndim == 2,
        f"ctc_loss takes 3-D scores and 2-D labels, got shapes {log_probs.shape} and "
        f"{labels.shape}",
    )
    loss = ctc_kernel(
        log_probs, labels, input_lengths, label_lengths, blank=blank, by_time=norm_by_times
    )
    if zero_infinity:
        loss = ops.where(loss.isinf(), 0.0, loss)
    return reduced(
        loss / label_lengths.astype(loss.dtype) if reduction == "mean" else loss, reduction
    )


@kernel(residuals=True)
def _rnnt(
    scores: Array, labels: Array, frames: Array, lengths: Array, *, blank: int, fastemit: float
) -> Array:
    batch, _, states, _ = scores.shape
    stay = scores[..., blank]
    emit = _gradient_scaled(
        jnp.take_along_axis(scores[:, :, :-1], labels[:, None, : states - 1, None], 3, mode="clip")[
            ..., 0
        ],
        1 + fastemit,
    )
    emitted = jnp.pad(jnp.cumsum(emit, 2), ((0, 0), (0, 0), (1, 0)))

    def frame(arrived: Array, now: tuple[Array, Array]) -> tuple[Array, Array]:
        left = lax.cumlogsumexp(arrived - now[0], 1) + now[0] + now[1]
        return left, left

    start = jnp.full((batch, states), _IMPOSSIBLE, scores.dtype).at[:, 0].set(0)
    totals = lax.scan(
        frame, varying_like(start, emitted, stay), (emitted.swapaxes(0, 1), stay.swapaxes(0, 1))
    )[1]
    return -totals[frames - 1, jnp.arange(batch), lengths]


@api(in_graphs="input: float; label input_lengths label_lengths: int32")
def rnnt_loss(
    input: Tensor,
    label: Tensor,
    input_lengths: Tensor,
    label_lengths: Tensor,
    blank: int = 0,
    fastemit_lambda: float = 0.001,
    reduction: str = "mean",
    name: Name = None,
) -> Tensor:
    """The transducer loss, of scores that are [batch, time, labels + 1, classes].

    As in Paddle, they are log-probabilities on a CPU, and logits elsewhere.
    """
    input = input if input.place.is_cpu_place() else log_softmax(input)
    require(input.ndim == 4, f"rnnt_loss takes 4-D scores, got shape {input.shape}")
    return reduced(
        _rnnt(input, label, input_lengths, label_lengths, blank=blank, fastemit=fastemit_lambda),
        reduction,
    )


@host_kernel(lambda x, *_, **__: Spec((x.shape[0], 1), np.dtype(np.float32)))
def _edit_distances(
    x: Any, y: Any, x_sizes: Any, y_sizes: Any, *, normalized: bool, ignored: tuple[int, ...]
) -> Any:
    found = np.zeros((len(x), 1), np.float32)
    for at in range(len(x)):
        guess, truth = (
            rows[at, : None if sizes is None else sizes.flat[at]]
            for rows, sizes in ((x, x_sizes), (y, y_sizes))
        )
        guess, truth = (each[~np.isin(each, ignored)] for each in (guess, truth))
        require(len(truth) or not normalized, f"label {at} is empty, so it cannot normalize")
        costs = steps = np.arange(len(truth) + 1)
        for token in guess:
            costs = np.append(
                costs[0] + 1, np.minimum(costs[1:] + 1, costs[:-1] + (truth != token))
            )
            costs = np.minimum.accumulate(costs - steps) + steps  # Insertions.
        found[at] = costs[-1] / (len(truth) if normalized else 1)
    return found


def edit_distance(
    input: Tensor,
    label: Tensor,
    normalized: bool = True,
    ignored_tokens: Sequence[int] | None = None,
    input_length: Tensor | None = None,
    label_length: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The Levenshtein distance between each pair of rows, and the number of rows."""
    settings = {"normalized": normalized, "ignored": tuple(ignored_tokens or ())}
    distances = _edit_distances(input, label, input_length, label_length, **settings)
    return distances, ops.shape(input)[:1].astype("int64")
