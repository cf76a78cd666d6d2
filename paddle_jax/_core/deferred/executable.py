"""A recording of deferred mode as one op. If it faults, the inputs that it was given survive."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp

from ..backends.xla_options import tuned_options
from ..base.faults import collect_faults, forward_faults
from ..base.place import is_only_for_cpu
from ..base.spec import Spec, spec_of
from ..engine.op import Op
from .replay import Step, replay


def executable(
    steps: tuple[Step, ...],
    specs: tuple[Spec | None, ...],
    wanted: tuple[int, ...],
    donations: tuple[tuple[int, int], ...],
) -> Op:
    """The op from the recording's inputs, and then False, to the `wanted` slots.

    Each donation is an input's position and the slot that has its value after a fault.
    """
    across = next((op.traits.across for op, _ in steps if op.traits.across), None)
    # On an accelerator a loop waits for the host, and flat arrays would lose their sharding.
    on_one_cpu = is_only_for_cpu() and jax.device_count() == 1 and across is None

    def run(*inputs: Any) -> list[Any]:
        kept: dict[int, tuple[Any, int]] = {}
        """For outputs of skippable ops: the old value, and how many faults the op knew of."""

        def inline(op: Op, operands: Sequence[Any]) -> Any:
            if op.traits.skippable is None or not on_one_cpu:
                return op.inline(operands)
            # XLA would unroll the op's loop if it knew the flag.
            skip = inputs[-1] | faults.fired()
            outputs = op.traits.skippable.bind(op.attrs).inline([skip, *operands])
            for new, old in zip(outputs, operands[-len(outputs) :], strict=True):
                kept[id(new)] = old, len(faults.reports)
            return outputs

        with collect_faults() as faults:
            values = replay(steps, inputs, inline)
        if faults.reports:
            forward_faults(faults.attach(None))
            failed = faults.fired()
            for position, slot in donations:
                old, known = kept.get(id(values[slot]), (None, 0))
                if old is not inputs[position] or known < len(faults.reports):
                    values[slot] = jnp.where(failed, inputs[position], values[slot])
        return [values[slot] for slot in wanted]

    return Op(
        "deferred",
        run,
        composite=True,
        across=across,
        donated=tuple(position for position, _ in donations),
        options=tuned_options(run, (*specs, spec_of(False))) if on_one_cpu else None,
    )
