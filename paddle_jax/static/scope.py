"""Where a Program's parameters live, by name."""

from __future__ import annotations

from typing import Any

from .._core.namespace import export


@export
class Scope:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}


_scope = Scope()


@export
def global_scope() -> Scope:
    return _scope
