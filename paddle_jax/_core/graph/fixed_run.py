"""Starting a compiled Plan without looking at its weights, when those cannot change.

For a small model, handing hundreds of them through the dispatcher takes a fifth of a call.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import jax

from ..backends.launcher import may_start_xla
from ..backends.rewriting.fixed_weights import FixedWeights, current_weights
from ..base.faults import raise_faults
from ..base.flags import FLAGS
from ..engine.tensor import Tensor, wrap
from .plan import Plan, Segment
from .variable import Variable


class FixedRun(NamedTuple):
    weights: FixedWeights
    function: Callable[..., Any]
    reads: Sequence[int]
    """The arguments that the function takes."""
    gives: Sequence[int]
    """For each of the plan's outputs, its place among the function's."""

    def applies(self) -> bool:
        in_use = current_weights.fixed is self.weights
        return in_use and may_start_xla() and not FLAGS["FLAGS_check_nan_inf"]

    def __call__(self, arguments: Sequence[Tensor]) -> list[Tensor]:
        arrays = [arguments[at]._array() for at in self.reads]
        with jax.enable_x64(True):
            found = raise_faults(self.function(*arrays))
        return [wrap(found[at]) for at in self.gives]


def fixed_run(
    plan: Plan, parameters: Sequence[Variable], tensors: Mapping[Variable, Tensor]
) -> FixedRun | None:
    """None unless the plan is one executable, which has run on these tensors, and all of them but
    the parameters' are fixed weights."""
    weights = current_weights.fixed
    if weights is None or len(plan.stages) != 1 or not plan.traceable:
        return None
    [segment] = plan.stages
    assert isinstance(segment, Segment)
    rewritten = segment.op(()).launcher.rewritten
    if rewritten is None or not set(plan.outputs) <= set(segment.outputs):
        return None
    values = [tensors[each]._array() for each in segment.inputs]
    others = [e for e, value in zip(segment.inputs, values, strict=True) if value not in weights]
    function = weights.known(rewritten, values)
    if function is None or set(others) != set(parameters) & set(segment.inputs):
        return None
    reads, gives = map(parameters.index, others), map(segment.outputs.index, plan.outputs)
    return FixedRun(weights, function, list(reads), list(gives))
