"""Paddle's raw operators as functions. A trailing underscore writes the result in place."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ._core.base.namespace import missing
from ._core.engine.state import state, tracking
from ._core.engine.tensor import Tensor
from ._core.engine.writes import overwrite, snapshot
from .operators import OPERATORS, Operator


def _write(target: Any, result: Any) -> Any:
    if result is None:
        return target
    if isinstance(target, list | tuple):
        return [_write(*pair) for pair in zip(target, result, strict=True)]
    return (
        overwrite(target, result) if isinstance(target, Tensor) and target is not result else result
    )


def call(
    operator: Operator, operands: Sequence[Any], attrs: Mapping[str, Any], in_place: bool
) -> tuple[Any, ...]:
    """Every output of the operator."""
    if not in_place:
        return operator(operands, attrs)
    given = dict(
        zip((each for each in operator.parameters if each not in attrs), operands, strict=False)
    )
    targets = [given.get(name) for name in operator.writes or list(given)[:1]]
    with tracking(state.grad_enabled and "param" not in given):
        results = operator(
            [
                snapshot(each) if isinstance(each, Tensor) and each is targets[0] else each  # type: ignore[arg-type]
                for each in operands
            ],
            attrs,
        )
        return (*map(_write, targets, results), *results[len(targets) :])


def __getattr__(name: str) -> Callable[..., Any]:
    operator = OPERATORS.get(name.removeprefix("final_state_").removesuffix("_"))  # As up to 2.3.
    if operator is None:
        raise missing(__name__, name)

    def function(*args: Any, **attrs: Any) -> Any:
        if unknown := operator.unknown(attrs):
            raise TypeError(f"{name}() got an unexpected keyword argument {unknown[0]!r}")
        results = call(operator, args, attrs, name.endswith("_"))[: operator.shown]
        return results[0] if len(results) == 1 else results

    function.__name__ = name
    return function


def __dir__() -> list[str]:
    return sorted(OPERATORS)
