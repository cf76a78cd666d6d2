"""Paddle's switches for tuning. XLA chooses kernels and layouts itself, so they are only kept."""

from __future__ import annotations

import json
import warnings
from pathlib import Path
from typing import Any

from .._core.base.flags import set_flags

_FLAGS = {
    "kernel": "FLAGS_use_autotune",
    "layout": "FLAGS_layout_autotune",
    "dataloader": "FLAGS_dataloader_autotune",
}
_TYPES = {"enable": bool, "tuning_range": list, "tuning_steps": int}


def set_config(config: dict[str, Any] | str | None = None) -> None:
    """From a dict or a JSON file with a section for each of kernel, layout and dataloader."""
    sections = json.loads(Path(config).read_bytes()) if isinstance(config, str) else config
    if sections is None:
        sections = {name: {"enable": True} for name in _FLAGS}
    for name in _FLAGS.keys() & sections.keys():
        for key, value in sections[name].items():
            if not isinstance(value, _TYPES.get(key, object)):
                message = f"the {key} of {name} must be a {_TYPES[key].__name__}, so it is ignored"
                warnings.warn(message, stacklevel=2)
            elif key == "enable":
                set_flags({_FLAGS[name]: value})
