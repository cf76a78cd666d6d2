"""A part of a graph whose activations JAX's backward pass computes again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax

from ..base.faults import forward_faults
from ..engine.dispatch import apply
from ..engine.op import Op
from ..engine.tensor import Tensor, wrap
from ..engine.writes import set_states
from .block import Block, Routine, outside_of


def checkpointed(compute: Callable[[], Sequence[Tensor]]) -> list[Tensor]:
    """In a block that is one JAX trace: `compute()`, as one op under `jax.checkpoint`."""
    block = Block()
    with block.recording():
        tensors = compute()
        outputs = [block.result(each) for each in tensors]
        live = [each._live is not None for each in tensors]
    outputs += block.written.values()
    outside = outside_of(block)
    routine = Routine(block, outputs, outside)

    def traced(*values: Any) -> Any:
        return forward_faults(jax.checkpoint(routine.op.launcher.compiled)(*values))

    results = apply(Op("recompute", traced, composite=True, results=outputs), outside)
    set_states(list(block.written), results[len(live) :])
    return [each if on else wrap(each._current()) for each, on in zip(results, live, strict=False)]
