"""Loss scaling, which keeps small float16 gradients from vanishing."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from .._core.authoring.args import check_tensor
from .._core.backends.forms import Form
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.engine.basics import widened
from .._core.engine.kernel import kernel
from .._core.engine.state import without_autocast
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_state
from ..optimizer.optimizer import with_gradients
from .casting import available


def _unscale(xp: Any, scale: Any, *gradients: Array) -> list[Array]:
    finite = xp.stack([xp.isfinite(each).all() for each in gradients]).all()
    return [~finite, *(xp.asarray(widened(each) / scale, each.dtype) for each in gradients)]


_unscaled = kernel(
    partial(_unscale, jnp),
    name="unscaled",
    differentiable=False,
    in_numpy=Form(partial(_unscale, np)),
)


@export
class GradScaler:
    """Scales the loss, unscales the gradients, and skips a step in which they overflowed."""

    def __init__(
        self,
        enable: bool = True,
        init_loss_scaling: float = 65536.0,
        incr_ratio: float = 2.0,
        decr_ratio: float = 0.5,
        incr_every_n_steps: int = 2000,
        decr_every_n_nan_or_inf: int = 1,
        use_dynamic_loss_scaling: bool = True,
    ) -> None:
        self._enable = enable and available()
        require(
            not self._enable or incr_ratio > 1 > decr_ratio,
            "incr_ratio must be over 1, and decr_ratio under 1",
            AssertionError,
        )
        self._init_loss_scaling = self._scale = float(init_loss_scaling) if self._enable else 1.0
        self._incr_ratio, self._decr_ratio = incr_ratio, decr_ratio
        self._incr_every_n_steps, self._decr_every_n_nan_or_inf = (
            incr_every_n_steps,
            decr_every_n_nan_or_inf,
        )
        self._use_dynamic_loss_scaling = self._enable and use_dynamic_loss_scaling
        self._incr_count = self._decr_count = 0
        self._overflowed: dict[int, bool] = {}
        """For each optimizer whose gradients have been unscaled since the last update."""
        self._stepped: set[int] = set()

    def scale(self, var: Tensor) -> Tensor:
        check_tensor(var, "var", "GradScaler.scale")
        return var * self._scale if self._enable else var

    def unscale_(self, optimizer: Any) -> None:
        """Divide the gradients by the scale, so that they can be inspected or clipped."""
        if not self._enable:
            return
        require(
            id(optimizer) not in self._overflowed,
            "unscale_() or step() has already been called on this optimizer since the last "
            "update()",
            RuntimeError,
        )
        gradients = [gradient for _, gradient in with_gradients(optimizer._all_parameters())]
        with without_autocast():
            overflowed, *results = _unscaled(self._scale, *gradients) if gradients else (False,)
        for gradient, result in zip(gradients, results, strict=True):
            set_state(gradient, result)
        self._overflowed[id(optimizer)] = bool(overflowed)

    def _may_step(self, optimizer: Any) -> bool:
        if not self._enable:
            return True
        require(
            id(optimizer) not in self._stepped,
            "step() has already been called since the last update()",
            RuntimeError,
        )
        if id(optimizer) not in self._overflowed:
            self.unscale_(optimizer)
        self._stepped.add(id(optimizer))
        return not self._overflowed[id(optimizer)]

    def step(self, optimizer: Any) -> None:
        if self._may_step(optimizer):
            optimizer.step()
        if not self._use_dynamic_loss_scaling:
            self.update()

    def minimize(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        """`step` and `update` in one."""
        result = optimizer.minimize(*args, **kwargs) if self._may_step(optimizer) else (None, None)
        self.update()
        return result

    def update(self) -> None:
        """Lower the scale after overflows, and raise it after a run of steps without."""
        if self._use_dynamic_loss_scaling:
            if any(self._overflowed.values()):
                self._incr_count, self._decr_count = 0, self._decr_count + 1
                if self._decr_count == self._decr_every_n_nan_or_inf:
                    self._scale, self._decr_count = self._scale * self._decr_ratio, 0
            else:
                self._incr_count, self._decr_count = self._incr_count + 1, 0
                if self._incr_count == self._incr_every_n_steps:
                    self._scale, self._incr_count = self._scale * self._incr_ratio, 0
        self._overflowed.clear()
        self._stepped.clear()

    def is_enable(self) -> bool:
        return self._enable

    def is_use_dynamic_loss_scaling(self) -> bool:
        return self._use_dynamic_loss_scaling

    def get_init_loss_scaling(self) -> float:
        return self._init_loss_scaling

    def set_init_loss_scaling(self, new_init_loss_scaling: float) -> None:
        self._init_loss_scaling = self._scale = float(new_init_loss_scaling)

    def get_incr_ratio(self) -> float:
        return self._incr_ratio

    def set_incr_ratio(self, new_incr_ratio: float) -> None:
        require(new_incr_ratio > 1, "incr_ratio must be over 1", AssertionError)
        self._incr_ratio = new_incr_ratio

    def get_decr_ratio(self) -> float:
        return self._decr_ratio

    def set_decr_ratio(self, new_decr_ratio: float) -> None:
        require(new_decr_ratio < 1, "decr_ratio must be under 1", AssertionError)
        self._decr_ratio = new_decr_ratio

    def get_incr_every_n_steps(self) -> int:
        return self._incr_every_n_steps

    def set_incr_every_n_steps(self, new_incr_every_n_steps: int) -> None:
        self._incr_every_n_steps = new_incr_every_n_steps

    def get_decr_every_n_nan_or_inf(self) -> int:
        return self._decr_every_n_nan_or_inf

    def set_decr_every_n_nan_or_inf(self, new_decr_every_n_nan_or_inf: int) -> None:
        self._decr_every_n_nan_or_inf = new_decr_every_n_nan_or_inf

    def state_dict(self) -> dict[str, Any]:
        if not self._enable:
            return {}
        return {
            "scale": np.array([self._scale], np.float32),
            **{key: getattr(self, f"_{key}") for key in _SAVED},
        }

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        if self._enable:
            require(
                bool(state_dict), "the state is empty: a disabled GradScaler saved it", RuntimeError
            )
            self.set_init_loss_scaling(np.asarray(state_dict["scale"]).item())
            vars(self).update({f"_{key}": state_dict[key] for key in _SAVED})


_SAVED = (
    "incr_ratio",
    "decr_ratio",
    "incr_every_n_steps",
    "decr_every_n_nan_or_inf",
    "incr_count",
    "decr_count",
    "use_dynamic_loss_scaling",
)
