"""Choosing when ops are compiled: by the user, or by default where XLA is under test."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator

from .._core.backends.tiers import COMPILE_VARIABLE, compiling, setting


def choose(when: str) -> None:
    """Compile "auto", "always" or "never", here and in child processes."""
    setting.compile = os.environ[COMPILE_VARIABLE] = when


def for_tests() -> str:
    """Whoever runs tests on JAX means to test XLA, unless they say otherwise."""
    is_chosen = os.environ.get(COMPILE_VARIABLE) or setting.compile != "auto"
    return setting.compile if is_chosen else "always"


@contextlib.contextmanager
def testing_xla() -> Iterator[None]:
    with compiling(for_tests()):
        yield
