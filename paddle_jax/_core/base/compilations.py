"""Where the user's code compiles and where its graphs break, by source line.

JAX's events say when a function is traced, lowered and compiled.
"""

from __future__ import annotations

import collections
import contextlib
import linecache
import os
import sys
import threading
import time
import warnings
from dataclasses import dataclass
from typing import Any

import jax

from .errors import LIBRARIES, Site, quoted
from .heap import heap
from .hints import Hint
from .residence import xla

WARN_AFTER = 8
ANNOUNCE_AFTER_SECONDS = 3.0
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


def _is_ours() -> bool:
    """In a listener: whether we called JAX, rather than the user's code did."""
    package, *others = LIBRARIES
    frame: Any = sys._getframe(2)
    while frame.f_back is not None and frame.f_code.co_filename.startswith(tuple(others)):
        frame = frame.f_back
    return bool(frame.f_code.co_filename.startswith(package))


@dataclass
class _Compilation:
    name: str
    where: Site
    seconds: float = 0
    """What its finished phases took."""
    is_announced: bool = False


class _Announcer:
    """Says why the program is waiting. One thread watches, and sleeps while nothing compiles."""

    def __init__(self) -> None:
        self._running: dict[tuple[int, str], tuple[_Compilation, float]] = {}
        """By thread and phase, with the time at which the phase began."""
        self._latest = threading.local()
        self._is_busy = threading.Event()
        self._watcher: threading.Thread | None = None

    def begin(self, phase: str, name: str) -> None:
        latest = getattr(self._latest, "compilation", None)
        if latest is None or phase == TRACING or latest.name != name:
            latest = _Compilation(name, running_line())
        self._running[threading.get_ident(), phase] = latest, time.monotonic()
        self._is_busy.set()
        if self._watcher is None:
            self._watcher = threading.Thread(target=self._watch, name="paddle_jax", daemon=True)
            with contextlib.suppress(RuntimeError):  # Python is shutting down.
                self._watcher.start()

    def end(self, phase: str, seconds: float) -> None:
        if found := self._running.pop((threading.get_ident(), phase), None):
            found[0].seconds += seconds
            self._latest.compilation = None if phase == COMPILING else found[0]

    def _watch(self) -> None:
        while self._is_busy.wait():
            time.sleep(ANNOUNCE_AFTER_SECONDS / 10)
            self._is_busy.clear()
            for each, began in list(self._running.values()):
                if each.is_announced:
                    continue
                self._is_busy.set()
                if each.seconds + time.monotonic() - began >= ANNOUNCE_AFTER_SECONDS:
                    each.is_announced = True
                    what = each.name if _kind(each.name) == "op" else "a graph"
                    text = f"paddle_jax: still compiling {what} for {quoted(each.where)}\n"
                    # Not through the stream, whose lock a fork or an exit could find taken.
                    with contextlib.suppress(AttributeError, OSError, ValueError):
                        os.write(sys.stderr.fileno(), text.encode(errors="replace"))


def _bare(name: Any) -> str:
    return str(name).removeprefix("jit(").removesuffix(")")


def _kind(name: str) -> str:
    base = name.partition("_grad")[0]
    return base if base in ("deferred", "graph") else "op"


def _shows_on_a_terminal() -> bool:
    try:
        return os.isatty(sys.stderr.fileno())
    except (AttributeError, OSError, ValueError):
        return False


def _on_begin(event: str, value: Hint[float], fun_name: Any = "", **_: Any) -> None:
    is_phase = event in (TRACING, LOWERING, COMPILING) and not xla.is_lost
    if is_phase and _shows_on_a_terminal() and _is_ours():
        _announcer.begin(event, _bare(fun_name))


def _on_end(event: str, duration_secs: float, fun_name: Any = "", **_: Any) -> None:
    _announcer.end(event, duration_secs)
    if event == COMPILING and _is_ours():
        heap.return_holes()  # The compiler's memory is free, but in pieces too small for a step.
        kind, tally = _kind(_bare(fun_name)), tallies[running_line()]
        tally.ops += kind == "op"
        tally.graphs += kind == "graph"  # A recording counts itself.


_announcer = _Announcer()
jax.monitoring.register_scalar_listener(_on_begin)
jax.monitoring.register_event_duration_secs_listener(_on_end)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _Announcer.__init__(_announcer))
