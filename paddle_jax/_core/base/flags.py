"""Paddle's `FLAGS_*` settings. An environment variable of the same name sets the first value."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

_flags: dict[str, Any] = {
    "FLAGS_call_stack_level": int(os.environ.get("FLAGS_call_stack_level", "1")),  # noqa: SIM112
    "FLAGS_amp_on_cpu": os.environ.get("FLAGS_amp_on_cpu", "").lower() in ("1", "true"),  # noqa: SIM112
}


def flag(name: str, default: Any = None) -> Any:
    return _flags.get(name, default)


def set_flags(flags: Mapping[str, Any]) -> None:
    """Store flags. Those that tune Paddle's C++ runtime are remembered and have no effect."""
    if not isinstance(flags, dict):
        raise TypeError(f"set_flags takes a dict, got {type(flags).__name__}")
    for name in flags:
        _check_name(name)
    _flags.update(flags)


def get_flags(flags: str | Sequence[str]) -> dict[str, Any]:
    """The values of the named flags; one that was never set is False."""
    if not isinstance(flags, str | list | tuple):
        raise TypeError(f"get_flags takes a name or a list of names, got {type(flags).__name__}")
    names = [flags] if isinstance(flags, str) else flags
    for name in names:
        _check_name(name)
    return {name: flag(name, False) for name in names}


def _check_name(name: str) -> None:
    if not (isinstance(name, str) and name.startswith("FLAGS_")):
        raise ValueError(f"{name!r} is not a flag: flags' names start with FLAGS_")
