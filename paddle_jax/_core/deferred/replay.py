"""Running recorded ops inside one trace."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..engine.op import Op, as_tuple

Step = tuple[Op, tuple[int, ...]]
"""An op and the slots of its operands: `~i` is input i, and outputs are numbered as they come."""


def replay(steps: Sequence[Step], inputs: Sequence[Any], run: Any = Op.inline) -> list[Any]:
    """The value of every output slot."""
    values: list[Any] = []
    for op, slots in steps:
        values += as_tuple(run(op, [inputs[~slot] if slot < 0 else values[slot] for slot in slots]))
    return values
