"""A function's graph as a Program that can be looked at."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from .._core.engine.state import running
from .._core.engine.tensor import Tensor
from ..static.input import InputSpec, data
from ..static.program import Program, program_guard
from .conversion.functions import converted
from .recording import flatten, in_export_order, unflatten


def _labels(structure: Any, label: str) -> Iterator[str]:
    """For each leaf, its key, or its position after the label of its list."""
    if structure is None:
        yield label
        return
    _, keys, children = structure
    for at, child in enumerate(children):
        yield from _labels(child, f"{label}_{at}" if keys is None else str(keys[at]))


def with_named_specs(
    function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> tuple[list[Any], Any]:
    """`flatten((args, kwargs))`, with an InputSpec of its own name for each tensor or spec."""
    parameters = inspect.signature(function).parameters.values()
    positional = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    names = [*positional, *["x"] * len(args)][: len(args)] + list(kwargs)
    leaves, structure = flatten((tuple(args), dict(kwargs)))
    labels = [
        label
        for name, value in zip(names, [*args, *kwargs.values()], strict=True)
        for label in _labels(flatten(value)[1], name)
    ]
    taken: set[str] = set()
    for at, leaf in enumerate(leaves):
        if isinstance(leaf, InputSpec | Tensor):
            name = (leaf.name if isinstance(leaf, InputSpec) else None) or labels[at]
            taken.add(name := f"{name}_{len(taken)}" if name in taken else name)
            leaves[at] = InputSpec(leaf.shape, leaf.dtype, name)
    return leaves, structure


class _Converting(Program):
    def forward_of(self, layer: Any) -> Callable[..., Any]:
        return converted(layer.forward)

    def converted(self, hook: Callable[..., Any]) -> Callable[..., Any]:
        return converted(hook)


class ConcreteProgram:
    def __init__(
        self, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> None:
        self.function, self.main_program = function, _Converting()
        leaves, structure = with_named_specs(function, args, kwargs)
        with program_guard(self.main_program), running(self.main_program):
            leaves = [
                data(each.name or "", each.shape, each.dtype)
                if isinstance(each, InputSpec)
                else each
                for each in leaves
            ]
            args, kwargs = unflatten(structure, iter(leaves))
            returned, returned_structure = flatten(converted(function)(*args, **kwargs))
        self.inputs = in_export_order(structure, leaves)
        self.outputs = in_export_order(returned_structure, returned)
        self.parameters = self.main_program.all_parameters()
