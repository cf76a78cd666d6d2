"""A recording of deferred mode as one op. If it faults, the inputs that it was given survive."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from ..backends.xla_options import tuned_options
from ..base.faults import collect_faults, forward_faults, locating
from ..base.place import is_only_for_cpu
from ..base.spec import Spec
from ..engine.op import Op, as_tuple


class Structure(NamedTuple):
    """A recording without its data. Slot `~i` is input i, and outputs are numbered as they come."""

    ops: tuple[Op, ...]
    operands: tuple[tuple[int, ...], ...]
    """The slots that each op reads."""
    specs: tuple[Spec | None, ...]
    wanted: tuple[int, ...]
    donations: tuple[tuple[int, int], ...]
    """Inputs' positions, each with the slot that takes its memory, and its value on a fault."""

    def replay(self, inputs: Sequence[Any], run: Callable[[int, Op, list[Any]], Any]) -> list[Any]:
        """The value of every output slot. `run` takes a step's number, op and operands."""
        values: list[Any] = []
        for step, (op, slots) in enumerate(zip(self.ops, self.operands, strict=True)):
            operands = [inputs[~slot] if slot < 0 else values[slot] for slot in slots]
            values += as_tuple(run(step, op, operands))
        return values


def executable(structure: Structure, scopes: Sequence[str], examples: Sequence[Any]) -> Op:
    """The op from the recording's inputs, and then False, to the wanted slots."""
    across = next((op.traits.across for op in structure.ops if op.traits.across), None)
    # On an accelerator a loop waits for the host, and flat arrays would lose their sharding.
    on_one_cpu = is_only_for_cpu() and jax.device_count() == 1 and across is None

    def run(*inputs: Any) -> list[Any]:
        kept: dict[int, tuple[Any, int]] = {}
        """For outputs of skippable ops: the old value, and how many faults the op knew of."""

        def inline(step: int, op: Op, operands: Sequence[Any]) -> Any:
            if op.traits.skippable is None or not on_one_cpu:
                with locating(scopes[step], step=step):
                    return op.inline(operands)
            # XLA would unroll the op's loop if it knew the flag.
            skip = inputs[-1] | faults.fired()
            outputs = op.traits.skippable.bind(op.attrs).inline([skip, *operands])
            for new, old in zip(outputs, operands[-len(outputs) :], strict=True):
                kept[id(new)] = old, len(faults.reports)
            return outputs

        with collect_faults() as faults:
            values = structure.replay(inputs, inline)
        if faults.reports:
            forward_faults(faults.attach(None))
            failed = faults.fired()
            for position, slot in structure.donations:
                old, known = kept.get(id(values[slot]), (None, 0))
                if old is not inputs[position] or known < len(faults.reports):
                    values[slot] = jnp.where(failed, inputs[position], values[slot])
        return [values[slot] for slot in structure.wanted]

    return Op(
        "deferred",
        run,
        composite=True,
        across=across,
        xla_only=True,
        donated=tuple(position for position, _ in structure.donations),
        options=tuned_options(run, [*examples, False]) if on_one_cpu else None,
    )
