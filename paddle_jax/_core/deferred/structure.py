"""A recording without its data: the key to its executable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..backends.tiers import price_together
from ..base.spec import Spec
from ..engine.op import Op, as_tuple


class Structure(NamedTuple):
    """Slot `~i` is input i, and outputs are numbered as they come."""

    ops: tuple[Op, ...]
    operands: tuple[tuple[int, ...], ...]
    """The slots that each op reads."""
    specs: tuple[Spec | None, ...]
    wanted: tuple[int, ...]
    donations: tuple[tuple[int, int], ...]
    """Inputs' positions, each with the slot that takes its memory, and its value on a fault."""

    def replay(self, inputs: Sequence[Any], run: Callable[[int, Op, list[Any]], Any]) -> list[Any]:
        """The values by slot, of which those that are read but not wanted have been freed.

        `run` takes a step's number, op and operands.
        """
        values: list[Any] = []
        last_reads = self.last_reads()
        for step, (op, slots) in enumerate(zip(self.ops, self.operands, strict=True)):
            values += as_tuple(
                run(step, op, [inputs[~slot] if slot < 0 else values[slot] for slot in slots])
            )
            for slot in slots:
                if slot >= 0 and last_reads[slot] == step:
                    values[slot] = None
        return values

    def last_reads(self) -> dict[int, int]:
        """By slot, the last step that needs it. A wanted one is needed after all the steps."""
        found = {slot: step for step, slots in enumerate(self.operands) for slot in slots}
        return found | dict.fromkeys(self.wanted, len(self.ops))

    def price(self) -> float:
        return price_together(self.ops, sum(map(len, self.operands)))
