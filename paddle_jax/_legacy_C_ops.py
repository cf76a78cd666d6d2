"""Paddle's older raw operators: the inputs in order, then attribute names and values in turn."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ._core.authoring.args import as_list
from ._core.base.errors import unsupported
from ._core.base.namespace import missing
from ._core.engine.writes import overwrite, set_state
from .operators import LEGACY, Legacy


def _given_outputs(legacy: Legacy, tensors: tuple[Any, ...]) -> tuple[Any, ...]:
    """An operator that updates its first input may be given its outputs too, after the inputs."""
    last = tensors[-len(legacy.outputs) :]
    if not legacy.operator.writes or len(tensors) <= len(last):
        return ()
    return last if list(map(id, as_list(last[0]))) == list(map(id, as_list(tensors[0]))) else ()


def __getattr__(name: str) -> Callable[..., Any]:
    legacy = LEGACY.get(name.removesuffix("_"))
    if legacy is None:
        raise missing(__name__, name)

    def function(*args: Any) -> Any:
        count = next((at for at, each in enumerate(args) if isinstance(each, str)), len(args))
        attrs = dict(zip(args[count::2], args[count + 1 :: 2], strict=True))
        if unknown := legacy.operator.unknown(attrs.keys() - legacy.inputs.keys()):
            raise unsupported(f"the attribute {unknown[0]} of {name}", "use the public function")
        targets = _given_outputs(legacy, args[:count])
        inputs = dict(zip(legacy.inputs, args[: count - len(targets)], strict=False))
        results = list(legacy(inputs, attrs).values())
        for pair in zip(targets, results, strict=False):
            for target, result in zip(*map(as_list, pair), strict=False):
                set_state(target, result)
        if name.endswith("_"):
            results[0] = overwrite(args[0], results[0])
        if name.removesuffix("_") in (
            "reshape2",
            "squeeze2",
            "unsqueeze2",
            "transpose2",
            "flatten_contiguous_range",
        ):
            results.append(None)  # XShape, which only Paddle's backward pass reads
        return results[0] if len(results) == 1 else tuple(results)

    function.__name__ = name
    return function
