"""Keeping Ctrl-C, and other signals' handlers, out of code that must not stop half-way."""

from __future__ import annotations

import _signal  # `signal` converts every handler to an enum, which costs ten times the call.
import signal
import threading
from typing import Any

_NAMES = ("SIGINT", "SIGTERM", "SIGALRM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGBREAK")
_SIGNALS = [int(getattr(signal, name)) for name in _NAMES if hasattr(signal, name)]


class uninterrupted:
    """Signals that arrive in the block are handled when it ends."""

    def __init__(self) -> None:
        self._handlers: dict[int, Any] = {}
        self._arrived: list[tuple[int, Any]] = []
        self._holding = False

    def __enter__(self) -> None:
        if threading.current_thread() is threading.main_thread():  # No other runs handlers.
            for number in _SIGNALS:
                if callable(handler := _signal.getsignal(number)):
                    self._handlers[number] = handler
                    _signal.signal(number, self._receive)
        self._holding = True

    def _receive(self, number: int, frame: Any) -> None:
        if self._holding:
            self._arrived.append((number, frame))
        else:  # A handler that raised has cut short the swapping of the others.
            self._handlers[number](number, frame)

    def __exit__(self, *_: object) -> None:
        self._holding = False
        for number, handler in self._handlers.items():
            _signal.signal(number, handler)
        for number, frame in self._arrived:
            self._handlers[number](number, frame)
