"""On an accelerator the host does not wait for an op's faults: the next read of a value does."""

from __future__ import annotations

import collections
import os
import threading
from typing import Any

from .compilations import running_line
from .errors import Site
from .faults import Checked
from .flags import FLAGS
from .machine import kind_of, machine

MOST_WAITING = 256
"""The host runs no further ahead than this many ops that check their values."""


class _Late(threading.local):
    def __init__(self) -> None:
        self.waiting: collections.deque[tuple[Checked, Site]] = collections.deque()


late = _Late()


def postponed(result: Checked) -> bool:
    """Whether its faults will be raised later. If not, the caller must read them now."""
    if machine.host is None or FLAGS["FLAGS_check_nan_inf"]:
        return False
    sharding: Any = getattr(result.status, "sharding", None)
    if sharding is None or os.environ.get("CUDA_LAUNCH_BLOCKING") == "1":
        return False
    if kind_of(next(iter(sharding.device_set))) == "cpu":
        return False
    late.waiting.append((Checked(None, result.status, result.reports), running_line()))
    if len(late.waiting) > MOST_WAITING:
        raise_late_faults(keep=MOST_WAITING // 2)
    return True


def raise_late_faults(keep: int = 0) -> None:
    """Raise the earliest that has fired. Later ones may only follow from it, and are dropped."""
    while len(late.waiting) > keep:
        result, line = late.waiting.popleft()
        if fired := result.fired():
            late.waiting.clear()
            raise fired.raised(line)
