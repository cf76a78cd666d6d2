"""The ops behind loss scaling in a Program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax

from ... import tensor as ops
from ..._core.authoring.args import Name, as_number
from ..._core.base.hints import Hint
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_states


def unscaled(x: Sequence[Tensor], scale: Tensor) -> tuple[list[Tensor], Tensor]:
    found = ~ops.stack([each.isfinite().all() for each in x]).all(keepdim=True)
    return [(each.astype(scale.dtype) / as_number(scale)).astype(each.dtype) for each in x], found


def next_scaling(
    x: Sequence[Tensor],
    found_infinite: Tensor,
    prev_loss_scaling: Tensor,
    in_good_steps: Tensor,
    in_bad_steps: Tensor,
    incr_every_n_steps: int,
    decr_every_n_nan_or_inf: int,
    incr_ratio: float,
    decr_ratio: float,
    stop_update: Any = False,
) -> tuple[Any, ...]:
    found, stop = as_number(found_infinite), ops.full([], stop_update, "bool")
    good, bad = ops.where(found, 0, in_good_steps + 1), ops.where(found, in_bad_steps + 1, 0)
    grown = prev_loss_scaling * incr_ratio
    scaling = ops.where((good == incr_every_n_steps) & grown.isfinite(), grown, prev_loss_scaling)
    scaling = ops.where(
        bad == decr_every_n_nan_or_inf, (prev_loss_scaling * decr_ratio).clip(min=1), scaling
    )
    states = zip(
        (prev_loss_scaling, in_good_steps, in_bad_steps),
        (scaling, good % incr_every_n_steps, bad % decr_every_n_nan_or_inf),
        strict=True,
    )
    return [ops.where(found, ops.zeros_like(each), each) for each in x], *(
        ops.where(stop, old, new.astype(old.dtype)) for old, new in states
    )


def check_finite_and_unscale(
    x: Sequence[Tensor], scale: Tensor, name: Name = None, float_status: Hint[Any] = None
) -> tuple[list[Tensor], Tensor]:
    """The tensors divided by `scale`, and whether any has a value that is not finite."""
    return unscaled(jax.tree.leaves(x), scale)


def update_loss_scaling(
    x: Sequence[Tensor],
    found_inf: Tensor,
    prev_loss_scaling: Tensor,
    num_good_steps: Tensor,
    num_bad_steps: Tensor,
    incr_every_n_steps: int,
    decr_every_n_nan_or_inf: int,
    incr_ratio: float,
    decr_ratio: float,
    stop_update: Any = False,
    name: Name = None,
) -> Sequence[Tensor]:
    """Advance the scale and its two counts in place, and zero `x` if `found_inf`."""
    states = prev_loss_scaling, num_good_steps, num_bad_steps
    steps = incr_every_n_steps, decr_every_n_nan_or_inf
    cleared, *after = next_scaling(
        x, found_inf, *states, *steps, incr_ratio, decr_ratio, stop_update
    )
    set_states([*x, *states], [*cleared, *after])
    return x
