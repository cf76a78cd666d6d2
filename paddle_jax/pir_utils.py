"""Guards for tests that choose between Paddle's two kinds of graph. Here there is one."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from ._core.engine.state import running
from .static.program import Program, program_guard


@contextlib.contextmanager
def IrGuard() -> Iterator[None]:
    """Static mode, with empty Programs."""
    main = Program()
    with program_guard(main, Program()), running(main):
        yield


OldIrGuard = IrGuard
DygraphPirGuard = DygraphOldIrGuard = contextlib.nullcontext


def test_with_pir_api(func: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator: the test runs in `IrGuard`."""
    return IrGuard()(func)


vars(test_with_pir_api)["__test__"] = False  # Or pytest collects it from the files that import it.
