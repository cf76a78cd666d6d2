"""What trainers call around a step."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from typing import Any

from ...._core.base.hints import Hint
from ...._core.engine.tensor import Tensor
from ...._core.engine.writes import set_state
from ...communication.group import _get_global_group
from ...communication.primitives import reduced
from ...parallel import average_gradients

logger = logging.getLogger("paddle_jax.fleet")


def fused_allreduce_gradients(parameter_list: Iterable[Tensor], hcg: Any) -> None:
    """Average the gradients over the data-parallel ranks."""
    average_gradients(
        parameter_list, _get_global_group() if hcg is None else hcg.get_data_parallel_group()
    )


def obtain_optimizer_parameters_list(optimizer: Any) -> list[Tensor]:
    return optimizer._all_parameters()


def fused_allreduce_gradients_with_group(
    parameter_list: Iterable[Tensor], group: Any, bucket_size: Hint[int] = 0, scale: Any = None
) -> None:
    """Sum the gradients over the group, and multiply by `scale`. By default that averages."""
    group = group or _get_global_group()
    found = [getattr(each, "main_grad", each.grad) for each in parameter_list]
    gradients = [each for each in found if each is not None]
    for gradient, total in zip(gradients, reduced(gradients, group), strict=True):
        set_state(gradient, total * (1 / group.nranks if scale is None else scale))


def unwrap_optimizer(optimizer: Any, optimizer_instances: Any = ()) -> Any:
    while isinstance(optimizer, optimizer_instances):
        optimizer = optimizer._inner_opt
    return optimizer
