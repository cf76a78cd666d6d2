"""Accuracy, precision, recall and the area under the ROC curve."""

from __future__ import annotations

import abc
import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from .. import tensor as ops
from .._core.authoring.args import Name, as_int, one_of
from .._core.backends.forms import NUMBERS, Form
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.kernel import kernel
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_state


def _host(value: Any, argument: str) -> np.ndarray[Any, Any]:
    require(
        isinstance(value, Tensor | np.ndarray | np.generic),
        f"{argument} must be a NumPy array or a Tensor, got {type(value).__name__}",
    )
    return np.asarray(value)


@export
class Metric(abc.ABC):
    """`compute` runs on tensors in the compiled step, and `update` on its results."""

    @abc.abstractmethod
    def reset(self) -> None: ...

    @abc.abstractmethod
    def update(self, *args: Any) -> Any: ...

    @abc.abstractmethod
    def accumulate(self) -> Any: ...

    @abc.abstractmethod
    def name(self) -> Any: ...

    def compute(self, *args: Any) -> Any:
        return args


@export
class Accuracy(Metric):
    """How often the label is among the `topk` highest scores."""

    def __init__(
        self, topk: Sequence[int] = (1,), name: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.topk, self.maxk = topk, max(topk)
        self._name = (
            [name or "acc"] if self.maxk == 1 else [f"{name or 'acc'}_top{k}" for k in topk]
        )
        self.reset()

    def compute(self, pred: Tensor, label: Tensor, *args: Any) -> Tensor:
        best = ops.topk(pred.detach(), min(self.maxk, pred.shape[-1]))[1]
        label = (
            label.unsqueeze(1)
            if label.ndim == 1
            else label
            if label.shape[-1] == 1
            else label.argmax(-1, keepdim=True)
        )
        return (best == label.astype(best.dtype)).astype("float32")

    def update(self, correct: Any, *args: Any) -> Any:
        hits = _host(correct, "correct")
        count, found = math.prod(hits.shape[:-1]), [float(hits[..., :k].sum()) for k in self.topk]
        self.total = [old + new for old, new in zip(self.total, found, strict=True)]  # type: ignore[has-type]
        self.count = [old + count for old in self.count]  # type: ignore[has-type]
        return self._rates(found, count)

    def _rates(self, hits: list[float], count: int) -> Any:
        rates = [each / count if count else 0.0 for each in hits]
        return rates[0] if len(rates) == 1 else rates

    def reset(self) -> None:
        self.total, self.count = [0.0] * len(self.topk), [0] * len(self.topk)

    def accumulate(self) -> Any:
        return self._rates(self.total, self.count[0])

    def name(self) -> list[str]:
        return self._name


class _Binary(Metric):
    def __init__(self, name: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._name = name
        self.reset()

    def reset(self) -> None:
        self.tp = self.fp = self.fn = 0

    def _count(self, predicted: Any, labels: Any) -> None:
        said, true = np.ravel(predicted) == 1, _host(labels, "labels").ravel() == 1
        require(said.size == true.size, f"there are {said.size} predictions for {true.size} labels")
        self.tp += int((said & true).sum())
        self.fp += int((said & ~true).sum())
        self.fn += int((~said & true).sum())

    def name(self) -> str:
        return self._name


@export
class Precision(_Binary):
    """The share of positive predictions that are right."""

    def __init__(self, name: str = "precision", *args: Any, **kwargs: Any) -> None:
        super().__init__(name, *args, **kwargs)

    def update(self, preds: Any, labels: Any) -> None:
        self._count(np.floor(_host(preds, "preds") + 0.5), labels)

    def accumulate(self) -> float:
        return self.tp / max(self.tp + self.fp, 1)


@export
class Recall(_Binary):
    """The share of positive labels that are found."""

    def __init__(self, name: str = "recall", *args: Any, **kwargs: Any) -> None:
        super().__init__(name, *args, **kwargs)

    def update(self, preds: Any, labels: Any) -> None:
        self._count(np.rint(_host(preds, "preds")), labels)

    def accumulate(self) -> float:
        return self.tp / max(self.tp + self.fn, 1)


@export
class Auc(Metric):
    """The area under the ROC curve, from two-column probabilities."""

    def __init__(
        self,
        curve: str = "ROC",
        num_thresholds: int = 4095,
        name: str = "auc",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self._curve, self._num_thresholds, self._name = (
            one_of(curve, ("ROC",), "curve"),
            num_thresholds,
            name,
        )
        self.reset()

    def reset(self) -> None:
        self._stat_neg, self._stat_pos = np.zeros((2, self._num_thresholds + 1))

    def update(self, preds: Any, labels: Any) -> None:
        bins, true = (
            (_host(preds, "preds")[:, 1] * self._num_thresholds).astype(int),
            _host(labels, "labels").ravel() != 0,
        )
        require(
            ((bins >= 0) & (bins <= self._num_thresholds)).all(),
            "preds must be probabilities",
            AssertionError,
        )
        np.add.at(self._stat_pos, bins[true], 1)
        np.add.at(self._stat_neg, bins[~true], 1)

    @staticmethod
    def trapezoid_area(x1: float, x2: float, y1: float, y2: float) -> float:
        return abs(x1 - x2) * (y1 + y2) / 2

    def accumulate(self) -> float:
        false, true = (
            np.append(0, each[::-1].cumsum()) for each in (self._stat_neg, self._stat_pos)
        )
        return float(np.trapezoid(true, false) / max(false[-1] * true[-1], 1))

    def name(self) -> str:
        return self._name


def _hits_in_numpy(scores: Any, label: Any, *, k: int) -> Any:
    """A label's rank is the number of scores above its own, and of equal ones before it."""
    (count, classes), label = scores.shape, label.reshape(len(scores), 1)
    if not (0 < k <= classes and 0 <= label.min() <= label.max() < classes):
        return None
    if np.isnan(scores).any():
        return None
    own = np.take_along_axis(scores, label, 1)
    ahead = (scores > own) | ((scores == own) & (np.arange(classes) < label))
    hits = np.count_nonzero(ahead.sum(1) < k)
    return np.float32(hits / count), np.int32(hits), np.int32(count)


@kernel(differentiable=False, name="accuracy", in_numpy=Form(_hits_in_numpy, dtypes=NUMBERS))
def _hits(scores: Array, label: Array, *, k: int) -> tuple[Array, Array, Array]:
    count = scores.shape[0]  # Unlike `len`, it may be an open size of an export.
    hits = (lax.top_k(scores, k)[1] == label.reshape(count, 1)).any(-1).sum(dtype=jnp.int32)
    total = jnp.asarray(count, jnp.int32)
    return (hits / jnp.maximum(total, 1)).astype(jnp.float32), hits, total


@export
def accuracy(
    input: Tensor,
    label: Tensor,
    k: int = 1,
    correct: Tensor | None = None,
    total: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """The share of rows whose label is among the `k` highest scores."""
    rate, *counts = _hits(input, label, k=as_int(k))
    for target, count in zip((correct, total), counts, strict=True):
        if target is not None:
            set_state(target, count)
    return rate
