"""A step length that meets the strong Wolfe conditions (Nocedal and Wright, section 3.5)."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

SUFFICIENT_DECREASE, CURVATURE, MOST_TRIALS = 1e-4, 0.9, 25


class Trial(NamedTuple):
    length: float
    loss: float
    slope: float
    gradient: Any


def _cubic_minimum(a: Trial, b: Trial, bounds: Sequence[float] | None = None) -> float:
    low, high = bounds or sorted((a.length, b.length))
    bend = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.length - b.length)
    square = bend * bend - a.slope * b.slope
    if square >= 0:
        a, b = sorted((a, b), key=lambda trial: trial.length)
        root = math.sqrt(square)
        if divisor := b.slope - a.slope + 2 * root:
            return min(
                max(b.length - (b.length - a.length) * (b.slope + root - bend) / divisor, low), high
            )
    return (low + high) / 2


def strong_wolfe(
    attempt: Callable[[float], Trial], start: Trial, length: float, shortest: float
) -> Trial:
    """The accepted trial. The search ends once its bracket is narrower than `shortest`."""

    def too_high(trial: Trial) -> bool:
        return trial.loss > start.loss + SUFFICIENT_DECREASE * trial.length * start.slope

    def flat(trial: Trial) -> bool:
        return abs(trial.slope) <= -CURVATURE * start.slope

    before, trial, count = start, attempt(length), 0
    while not (too_high(trial) or (count > 1 and trial.loss >= before.loss)):
        if flat(trial):
            return trial
        if trial.slope >= 0:
            break
        bounds = trial.length + 0.01 * (trial.length - before.length), trial.length * 10
        before, trial, count = trial, attempt(_cubic_minimum(before, trial, bounds)), count + 1
        if count == MOST_TRIALS:
            before = start
            break
    best, other = (before, trial) if before.loss <= trial.loss else (trial, before)
    crowded = False
    for _ in range(count, MOST_TRIALS):
        low, high = sorted((best.length, other.length))
        if high - low < shortest:
            break
        length, margin = _cubic_minimum(best, other), 0.1 * (high - low)
        if min(high - length, length - low) >= margin:
            crowded = False
        elif crowded or not low < length < high:
            length, crowded = high - margin if high - length < length - low else low + margin, False
        else:
            crowded = True
        trial = attempt(length)
        if too_high(trial) or trial.loss >= best.loss:
            best, other = (best, trial) if best.loss <= trial.loss else (trial, best)
        elif flat(trial):
            return trial
        else:
            best, other = trial, best if trial.slope * (other.length - best.length) >= 0 else other
    return best
