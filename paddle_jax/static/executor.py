"""Running Programs."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import jax
import numpy as np

from .._core.base.dtype import bfloat16
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.late_faults import raise_late_faults
from .._core.base.namespace import export
from .._core.base.place import PlaceLike, as_place, current_place
from .._core.base.residence import on_device
from .._core.base.spec import Spec
from .._core.engine.state import running
from .._core.engine.tensor import Tensor, wrap
from .._core.graph.plan import Plan
from .._core.graph.variable import Variable
from ..tensor.array import TensorArray
from .input import check_input, fits
from .program import Program, default_main_program
from .scope import DenseTensor, Scope, global_scope

PLANS_PER_PROGRAM = 32


@export
class CompiledProgram:
    """Every Program is compiled, so this only holds one."""

    def __init__(self, program_or_graph: Program, build_strategy: Any = None) -> None:
        require(
            isinstance(program_or_graph, Program),
            f"expected a Program, got {type(program_or_graph).__name__}",
            TypeError,
        )
        self._program, self._build_strategy = program_or_graph, build_strategy


class _Prepared:
    """A Plan, and where each of its inputs comes from."""

    def __init__(
        self, program: Program, fetched: Sequence[Variable], written: Mapping[Tensor, Variable]
    ) -> None:
        self.plan, self.written = Plan(program.nodes, [*fetched, *written.values()]), list(written)
        source_of: dict[Variable, Any] = {
            variable: name for name, variable in program.feeds.items()
        } | {variable: tensor for tensor, variable in program.captured.items()}
        require(
            all(each in source_of for each in self.plan.inputs),
            "a fetched value depends on a placeholder that a later data() of the same name "
            "replaced",
        )
        self.any_shape = all(node.op.traits.elementwise for node in self.plan.nodes)
        """Paddle only warns of a wrong shape. Here other ops may have the declared one built in."""
        self.sources = [(source_of[each], each.spec) for each in self.plan.inputs]


def _fed(name: str, spec: Spec, feed: Mapping[str, Any], any_shape: bool) -> Any:
    require(
        name in feed,
        f"the Program needs the feed {name!r} ({spec}), but was given only {list(feed)}",
    )
    value = feed[name]
    if isinstance(value, Tensor | DenseTensor):
        value = value._array() if isinstance(value, Tensor) else value.array
    elif not isinstance(value, np.ndarray | jax.Array):
        value = np.asarray(value, spec.dtype)
        value = value.reshape(spec.shape) if value.ndim == 0 and spec.shape == (1,) else value
    elif value.dtype == np.uint16 and spec.dtype == bfloat16.np:
        value = value.view(spec.dtype)
    if any_shape and not fits(spec, value.shape):
        warnings.warn(f"{name!r} is {spec}, but is fed shape {list(value.shape)}", stacklevel=4)
        spec = spec._replace(shape=value.shape)
    check_input(name, spec, value)
    return value


def _fetched(program: Program, item: Any) -> Any:
    """A Variable, or a list of them for a tensor array."""
    if isinstance(item, str):
        item = program.global_block().var(item)
    if isinstance(item, TensorArray):
        return (
            program.read(item.rows)
            if item.rows is not None
            else [program.read(each) for each in item]
        )
    require(
        isinstance(item, Tensor),
        f"fetch_list holds Tensors or their names, not {type(item).__name__}",
        TypeError,
    )
    return program.read(item)


def _flattened(items: Any) -> Iterator[Any]:
    if isinstance(items, list | tuple) and not isinstance(items, TensorArray):
        for item in items:
            yield from _flattened(item)
    else:
        yield items


@export
class Executor:
    def __init__(self, place: PlaceLike | None = None) -> None:
        self.place = current_place() if place is None else as_place(place)
        self._closed = False

    def close(self) -> None:
        self._closed = True

    def run(
        self,
        program: Program | CompiledProgram | None = None,
        feed: Any = None,
        fetch_list: Any = None,
        feed_var_name: Hint[str] = "feed",
        fetch_var_name: Hint[str] = "fetch",
        scope: Scope | None = None,
        return_numpy: bool = True,
        use_program_cache: Hint[bool] = False,
        use_prune: bool = False,
    ) -> list[Any]:
        """Run the Program, update its state, and return the fetched values.

        With `use_prune` the state is left as it is.
        """
        require(not self._closed, "Attempted to use a closed Executor", RuntimeError)
        program = (
            program._program
            if isinstance(program, CompiledProgram)
            else program or default_main_program()
        )
        require(
            isinstance(program, Program),
            f"Executor.run takes a Program, got {type(program).__name__}",
            TypeError,
        )
        feed = feed[0] if isinstance(feed, list | tuple) and len(feed) == 1 else feed or {}
        require(
            isinstance(feed, dict), f"feed must be a dict, got {type(feed).__name__}", TypeError
        )
        scope = scope or global_scope()
        fetched = [
            _fetched(program, item) for item in _flattened(() if fetch_list is None else fetch_list)
        ]
        variables = list(_flattened(fetched))
        prepared = self._prepare(program, variables, {} if use_prune else program.written)
        with running(None):
            inputs = [
                _fed(source, spec, feed, prepared.any_shape)
                if type(source) is str
                else scope.value_of(source)
                for source, spec in prepared.sources
            ]
            if self.place != current_place():
                inputs = [on_device(each, self.place.device) for each in inputs]
            results = prepared.plan.run(inputs)
            raise_late_faults()
            for tensor, value in zip(prepared.written, results[len(variables) :], strict=True):
                scope.assign(tensor, value.copy() if isinstance(value, np.ndarray) else value)
            found = iter(
                [
                    wrap(value).numpy() if return_numpy else DenseTensor(value)
                    for value in results[: len(variables)]
                ]
            )
        return [
            [next(found) for _ in each] if isinstance(each, list) else next(found)
            for each in fetched
        ]

    def _prepare(
        self, program: Program, fetched: list[Variable], written: Mapping[Tensor, Variable]
    ) -> _Prepared:
        key = (len(program.nodes), len(fetched), *fetched, *written.values())
        prepared = program.plans.get(key)
        if prepared is None:
            if len(program.plans) >= PLANS_PER_PROGRAM:
                program.plans.pop(next(iter(program.plans)))
            prepared = program.plans[key] = _Prepared(program, fetched, written)
        return prepared
