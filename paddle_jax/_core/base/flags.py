"""Paddle's `FLAGS_*` settings. An environment variable of the same name sets the first value."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from . import precision


def _first_value(name: str, default: float) -> float:
    text = os.environ.get(name)
    if not text:
        return default
    return text.lower() in ("1", "true") if isinstance(default, bool) else type(default)(text)


_DEFAULTS = {
    "FLAGS_amp_on_cpu": False,
    "FLAGS_call_stack_level": 1,
    "FLAGS_check_nan_inf": False,
    "FLAGS_check_nan_inf_level": 0,
    "FLAGS_eager_delete_tensor_gb": 0.0,
    **precision.DEFAULTS,
}
FLAGS: dict[str, Any] = {name: _first_value(name, value) for name, value in _DEFAULTS.items()}


def _follow_precision() -> None:
    precision.allowed.set_global(tuple(bool(FLAGS[name]) for name in precision.DEFAULTS))


_follow_precision()


def flag(name: str, default: Any = None) -> Any:
    return FLAGS.get(name, default)


def set_flags(flags: Mapping[str, Any]) -> None:
    """Store flags. Those that tune Paddle's C++ runtime are remembered and have no effect."""
    if not isinstance(flags, dict):
        raise TypeError(f"set_flags takes a dict, got {type(flags).__name__}")
    for name in flags:
        _check_name(name)
    FLAGS.update(flags)
    _follow_precision()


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
