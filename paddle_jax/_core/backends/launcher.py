"""Starting a function on arrays: on which device, and in NumPy or in XLA."""

from __future__ import annotations

import collections
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import jax

from ..base.compilations import running_line, tallies
from ..base.faults import is_collecting
from ..base.place import current, current_place
from . import tiering
from .tiering import CALM_LAUNCHES, SHAPES_BEFORE_CHURN, watch


class Launchable(Protocol):
    """What a backend needs to know of an op."""

    name: str
    function: Callable[..., Any]
    attrs: Mapping[str, Any]
    traits: Any

    def trace(self, *values: Any) -> Any: ...

    def on_host(self, *values: Any) -> Any: ...


_shapes_met: collections.Counter[str] = collections.Counter()
"""How often the ops of each name have been traced on their own."""


class Launcher:
    """The compiled code of one op, and the counts that choose its tier."""

    def __init__(self, op: Launchable) -> None:
        self.op = op
        self.interpreted: dict[Any, Any] = {}

        def named(*values: Any) -> Any:
            if not (is_collecting() or op.traits.composite):  # Else nothing is compiled for it.
                self._note_new_shape()
            return op.trace(*values)

        named.__name__ = named.__qualname__ = op.name
        self.compiled: Any = jax.jit(
            named, donate_argnums=op.traits.donated, compiler_options=op.traits.options
        )

    def _note_new_shape(self) -> None:
        tallies[running_line()].ops += not watch.launches > 0
        _shapes_met[self.op.name] += 1
        if (
            _shapes_met[self.op.name] > SHAPES_BEFORE_CHURN
            and current.device is None
            and current_place().kind == "cpu"
        ):
            watch.launches = CALM_LAUNCHES

    def launch(self, values: Sequence[Any]) -> Any:
        traits = self.op.traits
        if traits.in_numpy and watch.launches > 0 and current.device is None:
            result = tiering.directly(self, values)
            if result is not None:
                return result
        with jax.enable_x64(True):
            if traits.across is not None:
                return traits.across(self.op, values)
            function = self.op.on_host if traits.host else self.compiled
            if current.place is None:
                current_place()
            if current.device is None:
                if watch.launches > 0 and not traits.host:
                    return tiering.launch(self, values)
                return function(*values)
            with jax.default_device(current.device):
                return function(*values)
