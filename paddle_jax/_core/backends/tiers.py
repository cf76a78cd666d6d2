"""When work on a CPU moves from NumPy to XLA: once it has lost about what compiling it costs.

Both amounts are estimated from shapes and counts of calls. The clock is never read, so a script
takes the same tiers, and gives the same bits, on every run.
"""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..base.place import current

COMPILE_VARIABLE = "PADDLE_JAX_COMPILE"
CHOICES = ("auto", "always", "never")

SECONDS_PER_CALL = 10e-6
SECONDS_PER_LAUNCH = 20e-6
"""What starting one op in XLA takes. An op that loses less is never worth compiling alone."""
SECONDS_PER_WAIT = 300e-6
SECONDS_PER_ELEMENT = 0.25e-9
SECONDS_PER_MULTIPLICATION = 0.01e-9
COMPILE_SECONDS = 0.1
"""What compiling a simple op on its own takes."""
SHARE_WHEN_TOGETHER = 0.12
"""Among other ops it takes this share of that."""
COMPILE_SECONDS_PER_OPERAND = 0.002
ADVANCE_WHEN_TOGETHER = 3
"""Ops that keep coming together are a loop's step, which mostly goes on for long. So it is compiled
this many times sooner than its loss so far would pay for."""
CALLS_PER_ADVANCE, MOST_ADVANCE = 80, 6
"""Likewise for one op, the more often it has come."""
LEAST_CALLS = 8
"""The estimates are rough, so work must come this often, or lose this many times its price."""
LEAST_CALLS_UNASKED = 32
"""How often an eager backward pass must come: a short trial run must not stall to compile."""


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


def is_tiered() -> bool:
    """Whether work may start below XLA. On an accelerator it never does."""
    return setting.compile != "always" and current.is_host


def estimated_loss(elements: float, multiplications: float = 0, calls: float = 1) -> float:
    """The seconds by which NumPy is slower than XLA, for this much work."""
    return (
        calls * SECONDS_PER_CALL
        + elements * SECONDS_PER_ELEMENT
        + multiplications * SECONDS_PER_MULTIPLICATION
    )


def price_together(ops: Iterable[Any], operands: int) -> float:
    """What these ops must lose before they are compiled as one. They have so many operands."""
    shares = SHARE_WHEN_TOGETHER * sum(op.compile_seconds for op in ops)
    seconds = COMPILE_SECONDS + shares + COMPILE_SECONDS_PER_OPERAND * operands
    return seconds / ADVANCE_WHEN_TOGETHER


class Heat:
    """What one op, recording or graph has lost below XLA, at one set of shapes."""

    __slots__ = ("calls", "least_calls", "lost", "price")

    def __init__(self, price: float, least_calls: int = LEAST_CALLS) -> None:
        self.price, self.least_calls, self.lost, self.calls = price, least_calls, 0.0, 0

    def is_hot(self) -> bool:
        if self.lost < self.price or setting.compile != "auto":
            return False
        return self.calls >= self.least_calls or self.lost >= LEAST_CALLS * self.price

    def hasten(self) -> None:
        """Be hot from now on."""
        self.lost = float("inf")

    def charge(self, loss: float, own_loss: float | None = None) -> None:
        """Count a call. A part of something that repeats counts only for that whole: compiling the
        part as well would be wasted. `own_loss` is what compiling it alone would save."""
        whole = _running.whole
        if whole is not None:
            whole.lost += loss
        if whole is None or not whole.calls:
            self.lost += loss if own_loss is None else own_loss
            self.calls += 1

    def charge_one_op(self, loss: float, is_steady: bool) -> None:
        """Compiled alone, it would pay for a launch, and unless its shapes are steady, for its
        reader's wait. A call that is better off in NumPy counts against the op's rare waits."""
        net = loss - (SECONDS_PER_LAUNCH if is_steady else SECONDS_PER_LAUNCH + SECONDS_PER_WAIT)
        self.charge(loss, max(self._advance() * net, -self.lost) if net > 0 or self.lost else 0)

    def charge_for_waiting(self) -> None:
        """The call has stopped Python from running ahead of XLA."""
        if _running.whole is None:
            self.lost += self._advance() * SECONDS_PER_WAIT

    def _advance(self) -> float:
        return min(max(self.calls / CALLS_PER_ADVANCE, 1), MOST_ADVANCE)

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


def later_parts() -> Callable[[], contextlib.AbstractContextManager[None]]:
    """For the backward pass of the whole that is running: its ops count as these do."""
    heat = Heat(0)
    heat.calls = _running.whole.calls if _running.whole else 0
    return heat.in_parts


def charge_for_dispatch() -> None:
    """A compiled op that is started on its own still costs its whole the call."""
    if (whole := _running.whole) is not None:
        whole.lost += SECONDS_PER_CALL
