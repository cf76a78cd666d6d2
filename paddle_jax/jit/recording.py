"""Recording a whole function as one graph."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from .._core.base.errors import UnknownValueError, users_line
from .._core.base.flags import flag
from .._core.base.size import Size
from .._core.base.spec import Spec, spec_of
from .._core.engine.state import state, without_autocast
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.writes import overwrite, set_states
from .._core.graph.block import Block
from .._core.graph.fixed_run import FixedRun, fixed_run
from .._core.graph.plan import Plan
from ..static.input import InputSpec
from ..tensor.manipulation.growing_lists import GrowingList
from .conversion.functions import converted


def flatten(value: Any) -> tuple[list[Any], Any]:
    """The leaves of nested containers, and their structure. Dicts keep their order."""
    if isinstance(value, dict):
        parts, rebuild = list(value.values()), (type(value), tuple(value))
    elif isinstance(value, list | tuple) and type(value) is not Size:
        parts, rebuild = list(value), (type(value), None)  # type: ignore[assignment]
    elif isinstance(value, GrowingList):
        parts, rebuild = [value.stacked()], (_unstacked, None)  # type: ignore[assignment]
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        parts, rebuild = list(vars(value).values()), (type(value), tuple(vars(value)))  # type: ignore[assignment]
    else:
        return [value], None
    flat = list(map(flatten, parts))
    return [leaf for leaves, _ in flat for leaf in leaves], (
        *rebuild,
        tuple(structure for _, structure in flat),
    )


def in_export_order(structure: Any, leaves: Iterable[Any]) -> list[Any]:
    """The leaves from `flatten`, with those of each dict sorted by key, as Paddle has them."""
    remaining = iter(leaves)
    if structure is None:
        return [next(remaining)]
    kind, keys, children = structure
    parts = [in_export_order(each, remaining) for each in children]
    if keys is not None and issubclass(kind, dict):
        parts = [parts[keys.index(key)] for key in sorted(keys)]
    return [leaf for part in parts for leaf in part]


def _unstacked(parts: list[Tensor]) -> list[Tensor]:
    return parts[0].unstack()


def unflatten(structure: Any, leaves: Iterator[Any]) -> Any:
    if structure is None:
        return next(leaves)
    kind, keys, children = structure
    parts = [unflatten(each, leaves) for each in children]
    if keys is None:
        return kind(*parts) if hasattr(kind, "_fields") else kind(parts)
    items = dict(zip(keys, parts, strict=True))
    if not dataclasses.is_dataclass(kind):
        return items if kind is defaultdict else kind(items)
    if issubclass(kind, dict):  # type: ignore[arg-type]
        return kind(**items)  # type: ignore[operator]
    instance = object.__new__(kind)  # type: ignore[arg-type]
    vars(instance).update(items)
    return instance


def leaf_key(leaf: Any) -> Hashable:
    """What a recording made with this argument depends on."""
    if isinstance(leaf, Tensor):
        return leaf._value.shape, leaf._value.dtype, leaf.stop_gradient
    if isinstance(leaf, np.ndarray):
        return leaf.shape, leaf.dtype, leaf.tobytes()
    return (type(leaf), leaf) if isinstance(leaf, Hashable) else (id(leaf), repr(leaf))


class Recording(Block):
    """A call, with placeholders for the Tensors and InputSpecs among its arguments."""

    pure = False
    converts = True

    def __init__(self) -> None:
        super().__init__()
        self.layers: dict[Any, bool] = {}

    def forward_of(self, layer: Any) -> Callable[..., Any]:
        self.layers[layer] = layer.training
        return self.converted(layer.forward)

    def converted(self, hook: Callable[..., Any]) -> Callable[..., Any]:
        return converted(hook) if self.converts else hook

    def record(
        self, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> Self:
        leaves, structure = flatten((tuple(args), dict(kwargs)))
        with self.recording():
            inside = [self._placeholder_for(each) for each in leaves]
            arguments = [new for new, old in zip(inside, leaves, strict=True) if new is not old]
            args, kwargs = unflatten(structure, iter(inside))
            try:
                result = self.converted(function)(*args, **kwargs)
            except UnknownValueError as error:
                raise UnknownValueError(f"{users_line(error)}\n{self.advice}") from error
            self.returned, self.structure = flatten(result)
            tensors = [each for each in self.returned if isinstance(each, Tensor)]
            self.outputs = [self.result(each) for each in tensors]
            self.live = [not each.stop_gradient for each in tensors]
            self.overwritten = {
                at: self.result(each) for at, each in enumerate(arguments) if each.inplace_version
            }
        return self

    advice = (
        "This line needs the value of a tensor, which a whole graph does not have while it is "
        "recorded. Compute with the tensor itself, or use to_static(full_graph=False)."
    )

    def _placeholder_for(self, leaf: Any) -> Any:
        if isinstance(leaf, InputSpec):
            return self.parameter(Spec(leaf.shape, leaf.dtype.np), not leaf.stop_gradient)
        return (
            self.parameter(spec_of(leaf._value), not leaf.stop_gradient)
            if isinstance(leaf, Tensor)
            else leaf
        )

    def rebuild(self, outputs: Iterable[Any]) -> Any:
        """The function's result, with these in the place of its tensors."""
        found = iter(outputs)
        return unflatten(
            self.structure,
            (next(found) if isinstance(each, Tensor) else each for each in self.returned),
        )


class WholeGraph:
    """A recording that runs on Tensors, as one differentiable op."""

    _fixed_run: FixedRun | None = None

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._plans: dict[bool, Plan] = {}
        self._captured = {variable: tensor for tensor, variable in recording.captured.items()}
        self._frozen = [(tensor, tensor.stop_gradient) for tensor in recording.captured]

    def _plan(self) -> Plan:
        """Op by op while NaNs are checked for, so that the gradient which makes one has a name."""
        recording, stepwise = self.recording, bool(flag("FLAGS_check_nan_inf"))
        if stepwise not in self._plans:
            self._plans[stepwise] = Plan(
                recording.nodes,
                [*recording.outputs, *recording.overwritten.values(), *recording.written.values()],
                differentiable=True,
                stepwise=stepwise,
            )
        return self._plans[stepwise]

    def is_current(self) -> bool:
        if any(layer.training != training for layer, training in self.recording.layers.items()):
            return False
        if self._fixed_run is not None and self._fixed_run.applies():
            return True
        return all(tensor.stop_gradient == frozen for tensor, frozen in self._frozen)

    def __call__(self, arguments: Sequence[Tensor]) -> Any:
        recording, plan = self.recording, self._plan()
        if self._fixed_run is not None and self._fixed_run.applies():
            return recording.rebuild(self._fixed_run(arguments))
        tensors = self._captured | dict(zip(recording.parameters, arguments, strict=True))
        with without_autocast():
            results = iter(plan.apply([tensors[each] for each in plan.inputs]))
        outputs = [
            wrap(each._current(), each._live if live else None)
            for live, each in zip(recording.live, results, strict=False)
        ]
        for position in recording.overwritten:
            overwrite(arguments[position], next(results))
        set_states(list(recording.written), list(results))
        if not (recording.written or recording.overwritten or state.grad_enabled):
            self._fixed_run = fixed_run(plan, recording.parameters, tensors)
        return recording.rebuild(outputs)
