"""Where the user's code compiles and where its graphs break, by source line."""

from __future__ import annotations

import collections
import linecache
import sys
import warnings
from dataclasses import dataclass
from typing import Any

from .errors import LIBRARIES, Site

WARN_AFTER = 8
TRACING = "/jax/core/compile/jaxpr_trace_duration"
LOWERING = "/jax/core/compile/jaxpr_to_mlir_module_duration"
COMPILING = "/jax/core/compile/backend_compile_duration"


@dataclass
class Tally:
    graphs: int = 0
    ops: int = 0
    breaks: int = 0
    misses: float = 0
    """New graphs, less a share of the runs of known ones."""
    last: Any = None
    warned: bool = False


tallies: dict[Site, Tally] = collections.defaultdict(Tally)


def running_line() -> Site:
    """The innermost line of the user's code that is running."""
    frame: Any = sys._getframe(1)
    while frame.f_back is not None and frame.f_code.co_filename.startswith(LIBRARIES):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


def warn_once(where: Site, reason: str, consequence: str) -> None:
    if not tallies[where].warned:
        tallies[where].warned = True
        warnings.warn_explicit(
            f"this code keeps compiling, because {reason}. {consequence}", RuntimeWarning, *where
        )


def report() -> str:
    """A table of the graphs and single ops that each line has compiled, and its graph breaks."""
    rows = sorted(tallies.items(), key=lambda row: (-row[1].graphs, -row[1].breaks, -row[1].ops))
    lines = [
        f"{tally.graphs:6} {tally.ops:6} {tally.breaks:6}  {file}:{line}  "
        f"{linecache.getline(file, line).strip()}"
        for (file, line), tally in rows
        if tally.graphs or tally.ops or tally.breaks
    ]
    return "\n".join(["graphs    ops breaks  line", *lines])
