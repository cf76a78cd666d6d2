"""The base of the schedules."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..._core.base.errors import require
from ..._core.base.namespace import export
from ..._core.engine.tensor import Tensor


@export
class LRScheduler:
    """A subclass defines `get_lr`, from `last_epoch` and `base_lr`."""

    def __init__(
        self, learning_rate: float = 0.1, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        check_rate(learning_rate, "learning_rate")
        self.base_lr = self.last_lr = float(learning_rate)
        self.last_epoch, self.verbose = last_epoch, verbose
        self.step()

    def __call__(self) -> float:
        return self.last_lr

    def get_lr(self) -> float:
        raise NotImplementedError

    def step(self, epoch: int | None = None) -> None:
        """Move on by one, or to `epoch`."""
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self._set(
            self.get_lr() if epoch is None else getattr(self, "_get_closed_form_lr", self.get_lr)()
        )

    def _set(self, rate: float) -> None:
        self.last_lr = rate
        if self.verbose:
            print(f"Epoch {self.last_epoch}: {type(self).__name__} set learning rate to {rate}.")

    def state_keys(self) -> None:
        """Name, in `self.keys`, the attributes that a checkpoint holds."""
        self.keys = ["last_epoch", "last_lr"]

    def state_dict(self) -> dict[str, Any]:
        self.state_keys()
        values = {key: vars(self)[key] for key in self.keys if key in vars(self)}
        return {
            key: float(value) if isinstance(value, Tensor) else value
            for key, value in values.items()
        }

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self.state_keys()
        for key in self.keys:
            require(key in state_dict, f"the scheduler's state has no {key}", RuntimeError)
        vars(self).update({key: state_dict[key] for key in self.keys})

    def set_dict(self, state_dict: Mapping[str, Any]) -> None:
        self.set_state_dict(state_dict)


def check_rate(rate: Any, name: str) -> None:
    require(
        isinstance(rate, int | float),
        f"{name} must be a float, got {type(rate).__name__}",
        TypeError,
    )
    require(rate >= 0, f"{name} must not be negative, got {rate}", ValueError)


def check_count(count: Any, name: str, error: type[Exception] = ValueError) -> None:
    require(isinstance(count, int), f"{name} must be an int, got {type(count).__name__}", TypeError)
    require(count > 0, f"{name} must be positive, got {count}", error)
