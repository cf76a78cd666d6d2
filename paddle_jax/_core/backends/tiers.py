"""When work on a CPU moves from NumPy to XLA: once it has lost about what compiling it costs.

Both amounts are estimated from shapes and counts of calls. The clock is never read, so a script
takes the same tiers, and gives the same bits, on every run.
"""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Iterator

COMPILE_VARIABLE = "PADDLE_JAX_COMPILE"
CHOICES = ("auto", "always", "never")

SECONDS_PER_CALL = 10e-6
SECONDS_PER_ELEMENT = 0.25e-9
SECONDS_PER_MULTIPLICATION = 0.01e-9
COMPILE_SECONDS = 0.1
"""What compiling a simple op on its own takes."""
LEAST_CALLS = 8
"""The estimates are rough, so even the largest work must come this often."""


class _Setting:
    compile = os.environ.get(COMPILE_VARIABLE) or "auto"


setting = _Setting()
if setting.compile not in CHOICES:
    raise ValueError(f"{COMPILE_VARIABLE} must be auto, always or never, got {setting.compile!r}")


@contextlib.contextmanager
def compiling(when: str) -> Iterator[None]:
    """Inside the block, in all threads, compile "auto", "always" or "never"."""
    before, setting.compile = setting.compile, when
    try:
        yield
    finally:
        setting.compile = before


def estimated_loss(elements: float, multiplications: float = 0, calls: float = 1) -> float:
    """The seconds by which NumPy is slower than XLA, for this much work."""
    return (
        calls * SECONDS_PER_CALL
        + elements * SECONDS_PER_ELEMENT
        + multiplications * SECONDS_PER_MULTIPLICATION
    )


class Heat:
    """What one op, recording or graph has lost below XLA, at one set of shapes."""

    __slots__ = ("calls", "lost", "price")

    def __init__(self, price: float) -> None:
        self.price, self.lost, self.calls = price, 0.0, 0

    def is_hot(self) -> bool:
        return self.lost >= self.price and self.calls >= LEAST_CALLS and setting.compile == "auto"

    def charge(self, loss: float) -> None:
        """Count a call. A part of something that repeats counts only for that whole: compiling the
        part as well would be wasted."""
        whole = _running.whole
        if whole is not None:
            whole.lost += loss
        if whole is None or not whole.calls:
            self.lost += loss
            self.calls += 1

    @contextlib.contextmanager
    def in_parts(self) -> Iterator[None]:
        """Around a run of a recording or a graph op by op: count what its ops lose."""
        outer = _running.whole
        run = _running.whole = Heat(0)
        run.calls = self.calls or (outer.calls if outer else 0)
        try:
            yield
        finally:
            _running.whole = outer
        self.charge(run.lost)


class _Running(threading.local):
    whole: Heat | None = None


_running = _Running()


def charge_for_dispatch() -> None:
    """A compiled op that is started on its own still costs its whole the call."""
    if (whole := _running.whole) is not None:
        whole.lost += SECONDS_PER_CALL
