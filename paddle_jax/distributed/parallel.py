"""Data parallelism with a process for each device."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

from .. import nn
from .. import tensor as ops
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.engine.state import tracking
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_state
from .communication.collectives import broadcast
from .communication.group import Group, _get_global_group
from .communication.primitives import ReduceOp, reduced, run_pending


def copy_from_first(tensors: Iterable[Tensor], group: Group) -> None:
    """Give every member the values of the group's first."""
    chosen = list(dict.fromkeys(tensors))
    if group.nranks > 1:
        with tracking(False):
            for tensor, value in zip(
                chosen,
                reduced([ops.zeros_like(each) if group.rank else each for each in chosen], group),
                strict=True,
            ):
                set_state(tensor, value)
        run_pending()


def sync_params_buffers(
    model: nn.Layer,
    comm_group: Group | None = None,
    src_rank: int = 0,
    is_model_parallel: bool = False,
    fuse_params: Hint[bool] = True,
) -> None:
    """Give every rank the state of `src_rank`, but for what is marked as its own."""
    for each in model.state_dict().values():
        is_split = is_model_parallel and getattr(each, "is_distributed", False)
        if not (is_split or getattr(each, "no_sync", False)):
            with tracking(False):
                broadcast(each, src_rank, comm_group)


def average_gradients(parameters: Iterable[Any], group: Group, may_be_unused: bool = False) -> None:
    """With `may_be_unused`, ranks may differ in which parameters have a gradient."""
    trainable = [each for each in parameters if not each.stop_gradient]
    if may_be_unused and group.nranks > 1:
        used = reduced([ops.to_tensor([each.grad is not None for each in trainable])], group)[
            0
        ].tolist()
        for parameter, anywhere in zip(trainable, used, strict=True):
            if anywhere and parameter.grad is None:
                parameter.grad = ops.zeros_like(parameter)
    gradients = [each.grad for each in trainable if each.grad is not None]
    for gradient, mean in zip(gradients, reduced(gradients, group, ReduceOp.AVG), strict=True):
        set_state(gradient, mean)


@export
class DataParallel(nn.Layer):
    """The layer, with its gradients averaged over the ranks at the end of each backward pass.

    They travel in one buffer, whatever the buffer sizes say.
    """

    def __init__(
        self,
        layers: nn.Layer,
        strategy: Hint[Any] = None,
        comm_buffer_size: Hint[int] = 25,
        last_comm_buffer_size: Hint[float] = 1,
        find_unused_parameters: bool = False,
        group: Group | None = None,
    ) -> None:
        super().__init__(f"{layers.full_name()}_data_parallel")
        self._layers, self.find_unused_parameters = layers, find_unused_parameters
        self.group, self.grad_need_sync = group or _get_global_group(), True
        copy_from_first(
            [each for each in layers.state_dict().values() if not getattr(each, "no_sync", False)],
            self.group,
        )

    def _average(self) -> None:
        if self.grad_need_sync:
            average_gradients(self._layers.parameters(), self.group, self.find_unused_parameters)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if self.group.nranks > 1:
            for parameter in self._layers.parameters():
                if parameter._live is not None:
                    parameter._live.at_end = self._average
        return self._layers(*inputs, **kwargs)

    @contextlib.contextmanager
    def no_sync(self) -> Iterator[None]:
        """Let gradients accumulate on each rank, until a backward pass outside the block."""
        before, self.grad_need_sync = self.grad_need_sync, False
        try:
            yield
        finally:
            self.grad_need_sync = before

    def state_dict(self, *args: Any, **kwargs: Any) -> Any:
        return self._layers.state_dict(*args, **kwargs)

    def set_state_dict(self, *args: Any, **kwargs: Any) -> Any:
        return self._layers.set_state_dict(*args, **kwargs)

    set_dict = load_dict = set_state_dict
