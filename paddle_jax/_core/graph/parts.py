"""Running a segment, a branch or a loop below XLA: op by op, on a tape of its own."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..backends.forms import Form
from ..backends.tiers import later_parts
from ..base.spec import NUMBER_SPECS
from ..engine.op import Mask
from ..engine.state import running, tracking, without_autocast
from ..engine.tape import run_backward
from ..engine.tensor import Edge, Tensor, wrap


def form_in_parts(function: Callable[..., Sequence[Any]], compile_seconds: float) -> Form:
    """The Form of an op that `function` computes on Tensors. Numbers and None stay as they are."""

    def forward(*values: Any, **_: Any) -> tuple[Any, ...]:
        with _at_once(taping=False):
            return tuple(map(value_of, function(*[_tensor(each, None) for each in values])))

    def taped(wanted: Mask, *values: Any, **_: Any) -> tuple[Any, Callable[..., list[Any]]]:
        edges = [Edge() if each else None for each in wanted]
        with _at_once(taping=True):
            outputs = function(*map(_tensor, values, edges))
        in_parts = later_parts()

        def pull(seeds: Sequence[Any]) -> list[Any]:
            pairs = [
                (output, wrap(seed))
                for output, seed in zip(outputs, seeds, strict=True)
                if seed is not None and isinstance(output, Tensor)
            ]
            with running(None), in_parts():
                found = run_backward(
                    [output for output, _ in pairs],
                    [seed for _, seed in pairs],
                    [edge for edge in edges if edge is not None],
                    retain_graph=True,
                )
            return [found[edge]._value if edge in found else None for edge in edges]

        return tuple(map(value_of, outputs)), pull

    return Form(forward, taped=taped, compile_seconds=compile_seconds, in_parts=True)


@contextlib.contextmanager
def _at_once(taping: bool) -> Iterator[None]:
    with running(None), tracking(taping), without_autocast():
        yield


def _tensor(value: Any, edge: Edge | None) -> Any:
    return value if value is None or type(value) in NUMBER_SPECS else wrap(value, edge)


def value_of(operand: Any) -> Any:
    """The array that a Tensor, an array or a number stands for."""
    value = operand._value if isinstance(operand, Tensor) else operand
    return np.asarray(value) if type(value) in NUMBER_SPECS else value
