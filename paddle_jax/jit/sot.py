"""The switches of Paddle's bytecode translator. Here Python itself runs the bytecode."""

from __future__ import annotations

import contextlib

from .._core.base.hints import Hint
from .._core.base.namespace import inner_paths
from ..utils.environments import BooleanEnvironmentVariable

ENV_ENABLE_SOT = BooleanEnvironmentVariable("ENABLE_FALL_BACK", True)
"""If it is false, `to_static` takes `full_graph=True` by default."""


class OpcodeExecutorCache:
    """It is always empty: no translation is kept, so none can be stale."""

    def clear(self) -> None:
        """There is nothing to forget."""


def min_graph_size_guard(size: Hint[int]) -> contextlib.AbstractContextManager[None]:
    """Which ops are compiled together changes no result, and the tiers choose that."""
    return contextlib.nullcontext()


inner_paths(
    __name__,
    """utils utils.envs opcode_translator opcode_translator.executor
    opcode_translator.executor.executor_cache""",
)
