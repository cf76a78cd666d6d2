"""Moving averages of a Program's parameters."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from .. import tensor as ops
from .._core.base import names
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.engine.state import running, tracking
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.writes import set_state
from .input import create_global_var
from .program import building_update, default_main_program
from .scope import global_scope


@export
class ExponentialMovingAverage:
    """`update()` records the averaging; `apply()` swaps the averages in for a while."""

    def __init__(
        self, decay: float = 0.999, thres_steps: Tensor | None = None, name: str | None = None
    ) -> None:
        self._decay, self._thres_steps = decay, thres_steps
        chosen = [
            each
            for each in default_main_program().all_parameters()
            if getattr(each, "do_model_average", None) is not False
        ]
        self._averages = {
            each: create_global_var(
                each.shape, 0, each.dtype, name=names.generate(f"{name or ''}{each.name}_ema")
            )
            for each in chosen
        }
        self._steps = create_global_var([], 0, "int64", name=names.generate("ema_step_counter"))
        self._used_decay = create_global_var(
            [], decay, "float32", name=names.generate("scheduled_ema_decay_rate")
        )
        self._backup: dict[Tensor, Any] = {}

    def update(self) -> None:
        with building_update(self._steps), tracking(False):
            decay: Any = self._decay
            if self._thres_steps is not None:
                steps = self._thres_steps.astype("float32").reshape([])
                decay = ops.clip((steps + 1) / (steps + 10), max=decay)
                set_state(self._used_decay, decay)
            set_state(self._steps, self._steps + 1)
            for parameter, average in self._averages.items():
                set_state(average, average * decay + parameter * (1 - decay))

    @contextlib.contextmanager
    def apply(self, executor: Any, need_restore: bool = True) -> Iterator[None]:
        scope = global_scope()
        correction = 1 - float(scope.value_of(self._used_decay)) ** int(scope.value_of(self._steps))
        self._backup = {each: scope.value_of(each) for each in self._averages}
        with running(None):
            for parameter, average in self._averages.items():
                scope.assign(
                    parameter, (wrap(scope.value_of(average)) / (correction or 1.0))._array()
                )
        try:
            yield
        finally:
            if need_restore:
                self.restore(executor)

    def restore(self, executor: Hint[Any]) -> None:
        for parameter, value in self._backup.items():
            global_scope().assign(parameter, value)
