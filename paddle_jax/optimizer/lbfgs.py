"""Limited-memory BFGS."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import jax.numpy as jnp
from jax import Array, lax

from .. import tensor as ops
from .._core.backends.forms import Form
from .._core.base.errors import require
from .._core.base.namespace import export
from .._core.deferred.recorder import deferring
from .._core.engine.kernel import kernel
from .._core.engine.state import tracking
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_state
from .line_search import Trial, strong_wolfe
from .optimizer import Clip, Decay, Optimizer, Parameters


def _two_loops(scan: Callable[..., Any], gradient: Array, scale: Any, *history: Any) -> Array:
    """The search direction, from the changes of the gradient, the steps and their `ro`."""

    def back(direction: Array, known: Any) -> tuple[Array, Array]:
        y, s, ro = known
        weight = (s * direction).sum() * ro
        return direction - weight * y, weight

    def forth(direction: Array, known: Any) -> tuple[Array, None]:
        y, s, ro, weight = known
        return direction + s * (weight - (y * direction).sum() * ro), None

    direction, weights = scan(back, -gradient, history, reverse=True)
    return scan(forth, direction * scale, (*history, weights))[0]


def _python_scan(step: Callable[..., Any], carry: Any, columns: Any, reverse: bool = False) -> Any:
    order, found = -1 if reverse else 1, []
    for row in list(zip(*columns, strict=True))[::order]:
        carry, output = step(carry, row)
        found.append(output)
    return carry, found[::order]


def _direction_in_numpy(gradient: Any, scale: Any, *history: Any) -> Any:
    return _two_loops(_python_scan, gradient, scale, *[history[at::3] for at in range(3)])


@kernel(differentiable=False, in_numpy=Form(_direction_in_numpy, compile_seconds=1))
def _lbfgs_direction(gradient: Array, scale: Any, *history: Array) -> Array:
    return _two_loops(lax.scan, gradient, scale, *[jnp.stack(history[at::3]) for at in range(3)])


@export
class LBFGS(Optimizer):
    """`step(closure)` calls the closure, which must clear and compute gradients, many times."""

    def __init__(
        self,
        learning_rate: float = 1.0,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-07,
        tolerance_change: float = 1e-09,
        history_size: int = 100,
        line_search_fn: str | None = None,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        require(
            line_search_fn in (None, "strong_wolfe"),
            f"only 'strong_wolfe' is a line search, got {line_search_fn!r}",
            RuntimeError,
        )
        super().__init__(1.0, parameters, weight_decay, grad_clip, name)
        self.learning_rate, self.max_iter, self.line_search_fn = (
            learning_rate,
            max_iter,
            line_search_fn,
        )
        self.max_eval = max_iter * 5 // 4 if max_eval is None else max_eval
        self.tolerance_grad, self.tolerance_change, self.history_size = (
            tolerance_grad,
            tolerance_change,
            history_size,
        )
        self.state: dict[str, Any] = {"func_evals": 0, "n_iter": 0}

    def state_dict(self) -> dict[str, Any]:
        return {"state": dict(self.state)}

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self.state = dict(state_dict["state"])

    def _gradient(self) -> Tensor:
        return ops.concat(
            [
                (ops.zeros_like(each) if each.grad is None else each.grad).flatten()
                for each in self._all_parameters()
            ]
        )

    def _move_to(self, point: Tensor) -> None:
        parameters = self._all_parameters()
        with deferring():
            for parameter, part in zip(
                parameters, ops.split(point, [each.size for each in parameters]), strict=True
            ):
                set_state(parameter, part.reshape(parameter.shape).astype(parameter.dtype))

    def _direction(self, gradient: Tensor) -> Tensor:
        """The two-loop recursion, after learning from the last step."""
        memory = self.state
        if memory["n_iter"] == 1:
            memory.update(old_yk=[], old_sk=[], ro=[], H_diag=1.0)
            return -gradient
        change, step = gradient - memory["prev_flat_grad"], memory["d"] * memory["alpha"]
        curvature = change.dot(step)
        if curvature > 1e-10:
            for key, value in (("old_yk", change), ("old_sk", step), ("ro", 1 / curvature)):
                memory[key] = [*memory[key], value][-self.history_size :]
            memory["H_diag"] = curvature / change.dot(change)
        history = list(zip(memory["old_yk"], memory["old_sk"], memory["ro"], strict=True))
        # Zeros, which change nothing, round the length up, so that few lengths are ever compiled.
        length = min(1 << max(len(history) - 1, 0).bit_length(), self.history_size)
        zeros = ops.zeros_like(gradient)
        history += [(zeros, zeros, ops.zeros_like(curvature))] * (length - len(history))
        return _lbfgs_direction(gradient, memory["H_diag"], *itertools.chain(*history))

    def step(self, closure: Callable[[], Tensor]) -> Tensor:  # type: ignore[override]
        """Iterate until a limit or a tolerance is reached, and return the first loss."""
        memory = self.state
        last_evaluation = memory["func_evals"] + self.max_eval

        def evaluate() -> Tensor:
            memory["func_evals"] += 1
            with tracking(True):
                return closure()

        def attempt(origin: Tensor, direction: Tensor, length: float) -> Trial:
            self._move_to(origin + direction * length)
            loss, gradient = float(evaluate()), self._gradient()
            return Trial(length, loss, float(gradient.dot(direction)), gradient)

        with tracking(False):
            first = evaluate()
            loss, gradient = float(first), self._gradient()
            for iteration in range(1, self.max_iter + 1):
                if gradient.abs().max() <= self.tolerance_grad:
                    break
                memory["n_iter"] += 1
                direction, length = self._direction(gradient), float(self.learning_rate)
                if memory["n_iter"] == 1:
                    length *= min(1.0, 1 / float(gradient.abs().sum()))
                memory.update(d=direction, alpha=length, prev_flat_grad=gradient, prev_loss=loss)
                start = Trial(0.0, loss, float(gradient.dot(direction)), gradient)
                if start.slope > -self.tolerance_change:
                    break
                origin, reach = (
                    ops.concat([each.flatten() for each in self._all_parameters()]),
                    float(direction.abs().max()),
                )
                along = functools.partial(attempt, origin, direction)
                if self.line_search_fn:
                    trial = strong_wolfe(along, start, length, 1e-9 / reach)
                else:
                    trial = (
                        start._replace(length=length)
                        if iteration == self.max_iter
                        else along(length)
                    )
                self._move_to(origin + direction * trial.length)
                memory["alpha"], loss, gradient = trial.length, trial.loss, trial.gradient
                stalled = (
                    reach * trial.length <= self.tolerance_change
                    or abs(loss - start.loss) < self.tolerance_change
                )
                if stalled or memory["func_evals"] >= last_evaluation:
                    break
        return first

    def minimize(
        self,
        loss: Tensor,
        startup_program: Any = None,
        parameters: Any = None,
        no_grad_set: Any = None,
    ) -> NoReturn:
        raise NotImplementedError("LBFGS needs a closure: call step(closure)")
