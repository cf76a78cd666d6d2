"""The steps of `paddle-jax port`. It needs the `flax` extra."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .. import nn
from .origins import Origins
from .package import Package
from .proof import Proof, Trial
from .spelled_out import spelled_out
from .translation import Problem
from .watching import Watch


class Outcome(NamedTuple):
    problems: list[Problem]
    trials: list[Trial]
    """There are none if code that ran has no translation."""

    @property
    def failures(self) -> list[str]:
        count = sum(not each.is_unreached for each in self.problems)
        found = [f"it raises where the original has no translation ({count})"] * bool(count)
        return found + [each.failure for each in self.trials if each.failure]


def port(
    build: Callable[[], tuple[nn.Layer, Sequence[Any]]], folder: Path, tolerance: float = 1e-3
) -> Outcome:
    with (origins := Origins()).noting():
        model, inputs = build()
    with spelled_out(model):
        (watch := Watch(model)).run(inputs)
        (package := Package(watch, origins)).write(folder)
    outcome = Outcome(package.problems, [])
    if not outcome.failures:
        outcome.trials.extend(Proof(package.description, tolerance).trials(folder, inputs))
    return outcome
