"""The operators of loss scaling."""

from __future__ import annotations

from ..static.amp import amp_nn
from .table import register

register("check_finite_and_unscale", amp_nn.unscaled, "* X Scale -> Out FoundInfinite", writes="x")
register(
    "update_loss_scaling",
    amp_nn.next_scaling,
    "* X FoundInfinite PrevLossScaling InGoodSteps InBadSteps StopUpdate=stop_update -> Out "
    "LossScaling OutGoodSteps OutBadSteps",
    writes="x prev_loss_scaling in_good_steps in_bad_steps",
)
