"""What trainers call around a step."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from typing import Any

from ...._core.engine.tensor import Tensor
from ...communication.group import _get_global_group
from ...parallel import average_gradients

logger = logging.getLogger("paddle_jax.fleet")


def fused_allreduce_gradients(parameter_list: Iterable[Tensor], hcg: Any) -> None:
    """Average the gradients over the data-parallel ranks."""
    average_gradients(
        parameter_list, _get_global_group() if hcg is None else hcg.get_data_parallel_group()
    )


def obtain_optimizer_parameters_list(optimizer: Any) -> list[Tensor]:
    return optimizer._all_parameters()
