"""The switches of Paddle's bytecode translator. Here Python itself runs the bytecode."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.namespace import inner_paths
from .._core.deferred.recorder import deferring
from ..utils.environments import BooleanEnvironmentVariable

ENV_ENABLE_SOT = BooleanEnvironmentVariable("ENABLE_FALL_BACK", True)
"""If it is false, `to_static` takes `full_graph=True` by default."""


def symbolic_translate(
    fn: Callable[..., Any],
    build_strategy: Hint[Any] = None,
    backend: Hint[Any] = None,
    training: Hint[bool] = True,
) -> Callable[..., Any]:
    """`fn` with its ops recorded and fused, as under `to_static`."""

    @functools.wraps(fn, updated=())
    def translated(*args: Any, **kwargs: Any) -> Any:
        with deferring():
            return fn(*args, **kwargs)

    return translated


class OpcodeExecutorCache:
    """It is always empty: no translation is kept, so none can be stale."""

    def clear(self) -> None:
        """There is nothing to forget."""

    def dump_state(self) -> dict[str, Any]:
        return {}

    def load_state(self, state: Hint[Any]) -> None:
        """There is nothing to restore."""


@contextlib.contextmanager
def min_graph_size_guard(size: Hint[int]) -> Iterator[None]:
    """Which ops are compiled together changes no result, and the tiers choose that."""
    yield


strict_mode_guard = faster_guard_guard = with_control_flow_guard = min_graph_size_guard
allow_dynamic_shape_guard = cost_model_guard = min_graph_size_guard


def breakgraph() -> None:
    """A mark for Paddle's translator. A recording ends where Python reads a value."""


fallback = breakgraph


def check_no_breakgraph(fn: Callable[..., Any]) -> Callable[..., Any]:
    """A mark for Paddle's translator. No code is left untranslated here, so it is `fn` itself."""
    return fn


check_no_fallback = check_no_breakgraph


def assert_true(input: Any) -> None:
    require(input, "the condition is false", AssertionError)


inner_paths(
    __name__,
    """psdb utils utils.envs opcode_translator opcode_translator.executor
    opcode_translator.executor.executor_cache""",
)
