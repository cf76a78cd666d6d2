"""Generated names, such as `linear_0.w_0`. Checkpoints of optimizers are keyed by them."""

from __future__ import annotations

import collections
import contextlib
from collections.abc import Iterator


class UniqueNameGenerator:
    def __init__(self, prefix: str | None = None) -> None:
        self.prefix = prefix or ""
        self.ids: dict[str, int] = collections.defaultdict(int)

    def __call__(self, key: str) -> str:
        self.ids[key] += 1
        return f"{self.prefix}{key}_{self.ids[key] - 1}"


_generator = UniqueNameGenerator()


def generate(key: str) -> str:
    """`key` followed by the number of times that it has been asked for."""
    return _generator(key)


def switch(
    new_generator: UniqueNameGenerator | None = None, new_para_name_checker: None = None
) -> tuple[UniqueNameGenerator, None]:
    """Start counting afresh, or with `new_generator`. The result, unpacked, switches back."""
    global _generator
    before, _generator = _generator, new_generator or UniqueNameGenerator()
    return before, new_para_name_checker


@contextlib.contextmanager
def guard(new_generator: UniqueNameGenerator | str | bytes | None = None) -> Iterator[None]:
    """Count afresh inside the block. A string is a prefix for every name."""
    if isinstance(new_generator, bytes):
        new_generator = new_generator.decode()
    if isinstance(new_generator, str):
        new_generator = UniqueNameGenerator(new_generator)
    before = switch(new_generator)
    try:
        yield
    finally:
        switch(*before)
