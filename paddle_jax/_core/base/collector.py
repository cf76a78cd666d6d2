"""Keeping Python's cycle collector out of the middle of a step.

A recording makes thousands of objects that all go when it has run. A collection before that finds
no garbage among them, and takes them for long-lived, which soon brings on a full collection.
"""

from __future__ import annotations

import gc
import os

OBJECTS_WHILE_POSTPONED = 100_003
"""An unusual number, so that it is not taken for a threshold of the user's own."""


class _Collector:
    _usual = 0

    def postpone(self) -> None:
        usual = gc.get_threshold()[0]
        if 0 < usual < OBJECTS_WHILE_POSTPONED:
            self._usual = usual
            gc.set_threshold(OBJECTS_WHILE_POSTPONED)

    def resume(self) -> None:
        """If enough objects are left by now, the next one starts a collection."""
        if self._usual and gc.get_threshold()[0] == OBJECTS_WHILE_POSTPONED:
            gc.set_threshold(self._usual)


collector = _Collector()
if hasattr(os, "register_at_fork"):  # A loader's worker never runs its parent's recording.
    os.register_at_fork(after_in_child=collector.resume)
