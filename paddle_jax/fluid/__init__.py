"""`paddle.fluid`: the name that `paddle.base` had up to Paddle 2.5."""

from __future__ import annotations

from .. import base
from .._core.base.namespace import inner_paths, lazy_attributes
from . import layers

for _name in ("core", "framework", "dygraph", "data_feeder", "executor", "backward", "unique_name"):
    inner_paths(__name__, _name, f"..base.{_name}")
inner_paths(__name__, "dygraph.base", "..base.dygraph")


def __getattr__(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(base, name)
